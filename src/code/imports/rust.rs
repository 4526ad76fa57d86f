//! Rust: a path of modules in this crate or another of the workspace.
//!
//! A module can also be declared in place or by a macro, so none is called missing.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{ImportTarget, Modules};
use crate::code::paths::{extension_of, folder_of, lies_in, name_of};
use crate::code::{CodeFile, Codebase};

/// Each crate's folder, by the name that code gives it.
pub(super) struct Crates<'c>(FxHashMap<String, &'c str>);

impl<'c> Crates<'c> {
    pub(super) fn new(code: &'c Codebase) -> Self {
        let mut folders = FxHashMap::default();
        for file in &code.files {
            if name_of(&file.path) != "Cargo.toml" {
                continue;
            }
            let manifest: Value = toml::from_str(&file.text).unwrap_or_default();
            for table in ["package", "lib"] {
                if let Some(name) = manifest[table]["name"].as_str() {
                    folders.insert(name.replace('-', "_"), folder_of(&file.path));
                }
            }
        }
        Self(folders)
    }

    pub(super) fn resolve(&self, modules: &Modules, file: &CodeFile, path: &str) -> ImportTarget {
        let plain = path.split(['{', '*']).next().unwrap_or_default();
        let mut names = plain.split("::").filter(|name| !name.is_empty());
        let first = names.next().unwrap_or_default();
        let inner: Vec<&str> = names.collect();
        let folder = match (first, self.0.get(first)) {
            ("crate" | "super" | "self", _) => self.folder_around(&file.path),
            (_, Some(folder)) => folder,
            (_, None) => return ImportTarget::Package(first.into()),
        };
        for length in (1..=inner.len()).rev() {
            let mut found = modules.ending_in(&inner[..length].join("/"));
            found.retain(|it| extension_of(it.path) == "rs" && lies_in(it.path, folder));
            if let Some(target) = modules.local(&found) {
                return target;
            }
        }
        ImportTarget::Local(Vec::new())
    }

    fn folder_around(&self, path: &str) -> &'c str {
        let around = self.0.values().filter(|folder| lies_in(path, folder));
        around.max_by_key(|folder| folder.len()).unwrap_or(&"")
    }
}
