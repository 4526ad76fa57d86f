//! The files that a repository lacks on purpose, because a build, a submodule or its user has them.

use crate::audit::inventory::untracked::{UntrackedMatcher, UntrackedPaths};
use crate::audit::words::parts;
use crate::code::paths::{extension_of, folders_around, name_of};
use crate::code::{CodeFile, Codebase, FileClass};
use crate::text::is_listed;

/// Words in the paths of what tools write.
const OUTPUT_WORDS: &str = "gen generated autogen codegen dist build built out output target obj \
    publish compiled bundle pb pb2 proto protos grpc wasm wasi bindings version secrets local env \
    venv vendor tmp standalone wailsjs amplify";
const OUTPUT_NAMES: &str = "node_modules .next .nuxt .output .svelte-kit .prisma $types +types";
/// Markup and styles have no grammar either, and set nothing up.
const PAGE_EXTENSIONS: &str = "vue svelte astro css scss";

pub struct Supplied<'c> {
    code: &'c Codebase,
    untracked: UntrackedMatcher,
    settings: Vec<&'c CodeFile>,
}

impl<'c> Supplied<'c> {
    pub fn new(code: &'c Codebase, untracked: &[UntrackedPaths]) -> Self {
        Self {
            code,
            untracked: UntrackedMatcher::new(untracked),
            settings: code.files.iter().filter(|it| is_setting(it)).collect(),
        }
    }

    /// Whether git ignores the path, or it leads into a submodule or through a link.
    pub fn has(&self, path: &str) -> bool {
        let mut as_file_or_folder = [path.to_owned(), format!("{path}/file")].into_iter();
        as_file_or_folder.any(|it| self.untracked.keeps_out(&it).is_some())
            || folders_around(path).any(|folder| self.code.paths.contains(folder))
    }

    /// The manifests, settings and shell scripts that have this text.
    pub fn settings_naming(&self, text: &str) -> Vec<&'c CodeFile> {
        let settings = self.settings.iter().copied();
        settings.filter(|file| file.text.contains(text)).collect()
    }
}

/// Whether a path, as a reference writes it, looks like that of a tool's output.
pub fn looks_generated(written: &str) -> bool {
    parts(written).iter().any(|it| is_listed(it, OUTPUT_WORDS))
        || written.split('/').any(|it| is_listed(it, OUTPUT_NAMES))
}

fn is_setting(file: &CodeFile) -> bool {
    let name = name_of(&file.path);
    let is_data = file.language.is_none() && !is_listed(extension_of(name), PAGE_EXTENSIONS);
    let sets_up = file.language_name() == "shell"
        || name.contains(".config.")
        || name.starts_with("setup.")
        || name.starts_with("webpack.");
    // A compiler's record of its last run lists the imports that it could not resolve, too.
    file.class == FileClass::Product && (is_data || sets_up) && !name.ends_with(".tsbuildinfo")
}
