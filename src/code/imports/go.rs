//! Go: a package is a folder, named from the module that `go.mod` declares.

use super::ImportTarget;
use crate::code::Codebase;
use crate::code::paths::{folder_of, follow, lies_in, name_of};

/// Each module's name, with its folder.
pub(super) struct GoModules<'c>(Vec<(&'c str, &'c str)>);

impl<'c> GoModules<'c> {
    pub(super) fn new(code: &'c Codebase) -> Self {
        let mut modules = Vec::new();
        for file in code.files.iter().filter(|it| name_of(&it.path) == "go.mod") {
            let mut lines = file.text.lines();
            let declared = lines.find_map(|line| line.strip_prefix("module "));
            if let Some(name) = declared.and_then(|rest| rest.split_whitespace().next()) {
                modules.push((name, folder_of(&file.path)));
            }
        }
        Self(modules)
    }

    pub(super) fn resolve(&self, code: &Codebase, package: &str) -> ImportTarget {
        let ours = self.0.iter().filter(|(name, _)| lies_in(package, name));
        let Some((name, root)) = ours.max_by_key(|(name, _)| name.len()) else {
            return ImportTarget::Package(package.into());
        };
        let folder = follow(root, &package[name.len()..]).unwrap_or_default();
        if !code.has_folder(&folder) {
            return ImportTarget::Missing;
        }
        let in_package = code.ids_in(&folder).filter(|&id| {
            let file = &code.files[id];
            folder_of(&file.path) == folder && file.language_name() == "go"
        });
        ImportTarget::Local(in_package.collect())
    }
}
