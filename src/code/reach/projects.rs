//! The projects in a repository, each of which is a folder with a manifest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::starts::family_of;
use crate::code::paths::{extension_of, folder_of, folders_around, follow, name_of};
use crate::code::{CodeFile, Codebase};

/// By the name or the extension of a manifest: its family of languages, and the words with which
/// it says that it publishes a library.
const MANIFESTS: [(&str, &str, &[&str]); 14] = [
    ("package.json", "javascript", &[]),
    (
        "pyproject.toml",
        "python",
        &["Libraries", "Typing :: Typed"],
    ),
    ("setup.py", "python", &["Libraries", "Typing :: Typed"]),
    ("requirements.txt", "python", &[]),
    ("Cargo.toml", "rust", &["docs.rs", "crate-type"]),
    ("go.mod", "go", &[]),
    ("pom.xml", "java", &["<distributionManagement>"]),
    ("build.gradle", "java", &["maven-publish", "java-library"]),
    ("build.gradle.kts", "java", &["publish", "java-library"]),
    ("csproj", "csharp", &["<PackageId>", "<PackageTags>"]),
    ("Package.swift", "c", &[".library("]),
    ("composer.json", "php", &["\"library\""]),
    ("gemspec", "ruby", &["Gem::Specification"]),
    ("Gemfile", "ruby", &[]),
];

/// A folder, and a family of languages.
type Project<'c> = (&'c str, &'static str);

#[derive(Default)]
pub struct Projects<'c> {
    /// The texts of each one's manifests, in lower case.
    manifests: FxHashMap<Project<'c>, String>,
    libraries: FxHashSet<Project<'c>>,
}

impl<'c> Projects<'c> {
    pub fn of(code: &'c Codebase) -> Self {
        let mut projects = Self::default();
        for file in &code.files {
            let names = [name_of(&file.path), extension_of(&file.path)];
            let Some((_, family, signs)) = MANIFESTS.iter().find(|row| names.contains(&row.0))
            else {
                continue;
            };
            let project = (folder_of(&file.path), *family);
            let text = projects.manifests.entry(project).or_default();
            text.push_str(&file.text.to_lowercase());
            if signs.iter().any(|sign| file.text.contains(sign)) || is_only_imported(code, file) {
                projects.libraries.insert(project);
            }
        }
        projects
    }

    /// The innermost one of the file's language, or the root.
    pub fn folder_of(&self, file: &'c CodeFile) -> &'c str {
        let mut folders = folders_around(&file.path);
        let has_manifest = |folder: &&str| self.manifests.contains_key(&(*folder, family_of(file)));
        folders.find(has_manifest).unwrap_or_default()
    }

    /// Whether others may use any part of the file's project.
    pub fn is_library(&self, file: &'c CodeFile) -> bool {
        let project = (self.folder_of(file), family_of(file));
        self.libraries.contains(&project)
    }

    /// Whether a manifest around the file has one of these words.
    pub fn names_any(&self, file: &'c CodeFile, words: &[&str]) -> bool {
        let folders = folders_around(&file.path);
        let mut texts = folders.filter_map(|folder| self.manifests.get(&(folder, family_of(file))));
        texts.any(|text| words.iter().any(|word| text.contains(word)))
    }
}

/// Whether a manifest offers code to import, and does not keep that to its own repository.
fn is_only_imported(code: &Codebase, manifest: &CodeFile) -> bool {
    let has =
        |path| follow(folder_of(&manifest.path), path).is_some_and(|it| code.paths.contains(&it));
    match name_of(&manifest.path) {
        "package.json" => {
            let package = manifest.json();
            let keys = ["exports", "types", "typings", "module"];
            package["private"] != true && keys.iter().any(|key| !package[key].is_null())
        }
        "Cargo.toml" => {
            has("src/lib.rs") && !has("src/main.rs") && manifest.text.contains("keywords")
        }
        _ => false,
    }
}
