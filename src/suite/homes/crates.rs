//! The crates that a Rust file is built into, and its path of modules in each.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Home;
use crate::code::paths::{folder_of, follow, lies_in, name_of, without_extension};
use crate::suite::naming::Fit;
use crate::suite::sources::Sources;
use crate::suite::test::Test;
use crate::syntax::{Outline, SymbolKind};

/// The kinds of target besides the library, each with the folder where Cargo finds them by itself.
const TARGET_FOLDERS: [(&str, &str); 4] = [
    ("bin", "src/bin"),
    ("test", "tests"),
    ("bench", "benches"),
    ("example", "examples"),
];

pub fn find(tests: &mut [&mut Test], sources: &Sources) {
    let roots = roots(sources);
    let mut declared: HashMap<String, Vec<Home>> = HashMap::new();
    for root in &roots {
        for (file, names) in modules_of(&root.file, sources) {
            let home = Home {
                names,
                ..root.clone()
            };
            declared.entry(file).or_default().push(home);
        }
    }
    for test in tests {
        let mut homes = match declared.get(&test.file) {
            Some(homes) => homes.clone(),
            None => Vec::from_iter(roots.iter().filter_map(|root| guess(root, &test.file))),
        };
        for home in &mut homes {
            home.names.extend_from_slice(test.outer_names());
        }
        test.homes = homes;
    }
}

/// A macro may declare a module, which then has the name of its file.
fn guess(root: &Home, file: &str) -> Option<Home> {
    let folder = folder_of(&root.file);
    let inside = lies_in(file, folder).then(|| &file[folder.len()..])?;
    let path = without_extension(inside).trim_end_matches("/mod");
    let names = path.split('/').filter(|name| !name.is_empty());
    Some(Home {
        names: names.map(String::from).collect(),
        fit: Fit::Likely,
        ..root.clone()
    })
}

/// A home at the root of each target of each package.
fn roots(sources: &Sources) -> Vec<Home> {
    let mut roots = Vec::new();
    for path in sources.paths().filter(|path| name_of(path) == "Cargo.toml") {
        let text = sources.text(path).unwrap_or_default();
        let manifest: Value = toml::from_str(&text).unwrap_or_default();
        roots.extend(targets(folder_of(path), &manifest, sources));
    }
    if roots.is_empty() {
        // Another build tool, such as Bazel, mostly keeps to Cargo's layout.
        return targets("", &Value::Null, sources);
    }
    roots
}

fn targets(folder: &str, manifest: &Value, sources: &Sources) -> Vec<Home> {
    let package = manifest["package"]["name"].as_str().unwrap_or_default();
    let library = &manifest["lib"];
    let library_name = library["name"].as_str().unwrap_or(package);
    let library_path = library["path"].as_str().unwrap_or("src/lib.rs");
    // The first name that a file is given counts.
    let mut found = vec![("lib", library_name, library_path)];
    let own_paths: Vec<&str> = sources
        .paths()
        .filter(|path| lies_in(path, folder))
        .map(|path| path[folder.len()..].trim_start_matches('/'))
        .collect();
    for (kind, usual_folder) in TARGET_FOLDERS {
        for target in manifest[kind].as_array().into_iter().flatten() {
            if let (Some(name), Some(path)) = (target["name"].as_str(), target["path"].as_str()) {
                found.push((kind, name, path));
            }
        }
        for &path in &own_paths {
            found.extend(target_name(path, usual_folder).map(|name| (kind, name, path)));
        }
    }
    found.push(("bin", package, "src/main.rs"));

    let mut roots: Vec<Home> = Vec::new();
    for (kind, name, path) in found {
        let file = follow(folder, path).unwrap_or_default();
        if sources.has(&file) && roots.iter().all(|root| root.file != file) {
            roots.push(Home {
                package: package.into(),
                target: format!("{kind}/{name}"),
                ..Home::new(&file, Vec::new())
            });
        }
    }
    roots
}

/// `NAME` from `FOLDER/NAME.rs` or `FOLDER/NAME/main.rs`.
fn target_name<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let inside = path.strip_prefix(folder)?.strip_prefix('/')?;
    let name = inside.strip_suffix("/main.rs");
    let name = name.or_else(|| inside.strip_suffix(".rs"))?;
    (!name.contains('/')).then_some(name)
}

/// A file that is a module of some crate.
struct Module {
    file: String,
    names: Vec<String>,
    /// Where the files of its own modules lie.
    folder: String,
}

/// Each file of a crate, with its path of modules.
fn modules_of(root: &str, sources: &Sources) -> Vec<(String, Vec<String>)> {
    let mut pending = vec![Module {
        file: root.into(),
        names: Vec::new(),
        folder: folder_of(root).into(),
    }];
    let mut seen = HashSet::new();
    let mut modules = Vec::new();
    while let Some(module) = pending.pop() {
        if seen.insert(module.file.clone()) {
            let inner = sources.with_file(&module.file, |it| module.inner(&it.outline, sources));
            pending.extend(inner.into_iter().flatten());
        }
        modules.push((module.file, module.names));
    }
    modules
}

impl Module {
    /// The modules that it declares, and whose code is in other files.
    fn inner(&self, outline: &Outline, sources: &Sources) -> Vec<Self> {
        let mut modules = Vec::new();
        for found in &outline.definitions {
            let is_elsewhere = outline.submodules.iter().any(|name| name == found.name());
            if found.kind != SymbolKind::Module || !is_elsewhere {
                continue;
            }
            let lines = found.lines.start..=found.lines.end;
            let mut own = outline
                .literals
                .iter()
                .filter(|it| lines.contains(&it.line));
            modules.extend(match own.find(|it| it.key.as_deref() == Some("path")) {
                Some(path) => self.at_given_path(&found.path, &path.text),
                None => self.at_usual_path(&found.path, sources),
            });
        }
        // Those that are declared inside a macro, such as `cfg_if!`.
        for name in &outline.submodules {
            if modules.iter().all(|known| known.names.last() != Some(name)) {
                modules.extend(self.at_usual_path(std::slice::from_ref(name), sources));
            }
        }
        modules
    }

    fn at_usual_path(&self, names: &[String], sources: &Sources) -> Option<Self> {
        let folder = follow(&self.folder, &names.join("/").replace("r#", ""))?;
        let files = [format!("{folder}.rs"), format!("{folder}/mod.rs")];
        Some(Self {
            file: files.into_iter().find(|file| sources.has(file))?,
            names: [&self.names[..], names].concat(),
            folder,
        })
    }

    /// `#[path]` starts beside the declaring file, unless it stands in an inline module.
    fn at_given_path(&self, names: &[String], path: &str) -> Option<Self> {
        let file = match names.split_last()? {
            (_, []) => follow(folder_of(&self.file), path)?,
            (_, inline) => follow(&self.folder, &format!("{}/{path}", inline.join("/")))?,
        };
        Some(Self {
            names: [&self.names[..], names].concat(),
            folder: folder_of(&file).into(),
            file,
        })
    }
}
