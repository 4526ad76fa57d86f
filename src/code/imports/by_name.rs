//! Languages whose imports name a type or a namespace, wherever its file is.

use rustc_hash::FxHashMap;

use super::ImportTarget;
use crate::code::{Codebase, FileId};
use crate::syntax::SymbolKind;

/// The files that define each full name, with dots between its parts.
pub(super) struct Namespaces<'c> {
    code: &'c Codebase,
    definitions: FxHashMap<String, Vec<FileId>>,
    packages: FxHashMap<String, Vec<FileId>>,
}

impl<'c> Namespaces<'c> {
    pub(super) fn new(code: &'c Codebase) -> Self {
        let mut definitions: FxHashMap<String, Vec<FileId>> = FxHashMap::default();
        let mut packages: FxHashMap<String, Vec<FileId>> = FxHashMap::default();
        for (id, file) in code.files.iter().enumerate() {
            if !matches!(file.language_name(), "java" | "kotlin" | "csharp" | "php") {
                continue;
            }
            let package = &file.outline.package;
            packages.entry(package.join(".")).or_default().push(id);
            for definition in &file.outline.definitions {
                let table = match definition.kind {
                    SymbolKind::Module => &mut packages,
                    SymbolKind::Type | SymbolKind::Value => &mut definitions,
                    _ if definition.owners().is_empty() => &mut definitions,
                    _ => continue,
                };
                let name = [&package[..], &definition.path].concat().join(".");
                table.entry(name).or_default().push(id);
            }
        }
        Self {
            code,
            definitions,
            packages,
        }
    }

    pub(super) fn resolve(&self, written: &str) -> ImportTarget {
        let name = written.trim_start_matches('\\').replace('\\', ".");
        // What follows a type's name is a member of it.
        let ends = name.rmatch_indices('.').map(|(dot, _)| dot);
        let mut prefixes = std::iter::once(name.len()).chain(ends);
        let defined = prefixes.find_map(|end| self.definitions.get(&name[..end]));
        if let Some(files) = defined.or(self.packages.get(&name)) {
            return ImportTarget::Local(files.clone());
        }
        let (package, _) = name.rsplit_once('.').unwrap_or_default();
        match self.packages.get(package) {
            Some(files) if !package.is_empty() && self.has_only_types(files) => {
                ImportTarget::Missing
            }
            Some(_) => ImportTarget::Unknown,
            None => ImportTarget::Package(package.into()),
        }
    }

    /// Kotlin also imports extensions, and C# imports namespaces that a generator fills.
    fn has_only_types(&self, files: &[FileId]) -> bool {
        files.iter().map(|&id| &self.code.files[id]).all(|file| {
            matches!(file.language_name(), "java" | "php") && file.outline.error_line.is_none()
        })
    }
}
