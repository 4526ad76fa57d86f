//! Where each import leads, with one file for each way of naming a module.
//!
//! Build tools can be told to look anywhere. So an import leads to every file that it may mean, and
//! is missing only if no setting could make it mean one.

mod by_name;
mod by_path;
mod go;
mod javascript;
mod python;
mod rust;
#[cfg(test)]
mod tests;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashMap;

use super::paths::{ends_in, folder_of, name_of, without_extension};
use super::{CodeFile, Codebase, FileId};
use crate::syntax::Import;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImportTarget {
    /// The files that it may mean. There are none if it means one that is not read, such as a
    /// picture.
    Local(Vec<FileId>),
    /// It can only mean a file of ours, and there is none. A build may still make one.
    Missing,
    /// Something from outside the repository, by the name of its package.
    Package(String),
    /// It is computed, or its language does not tie modules to files.
    Unknown,
}

/// For each file, a target for each of its imports.
pub(super) fn resolve_all(code: &Codebase) -> Vec<Vec<ImportTarget>> {
    let resolver = Resolver {
        modules: Modules::new(code),
        packages: javascript::Packages::new(code),
        libraries: python::Libraries::new(code),
        go_modules: go::GoModules::new(code),
        crates: rust::Crates::new(code),
        namespaces: by_name::Namespaces::new(code),
    };
    let of_file = |file: &CodeFile| {
        let imports = file.outline.imports.iter();
        imports.map(|it| resolver.resolve(file, it)).collect()
    };
    code.files.par_iter().map(of_file).collect()
}

struct Resolver<'c> {
    modules: Modules<'c>,
    packages: javascript::Packages<'c>,
    libraries: python::Libraries,
    go_modules: go::GoModules<'c>,
    crates: rust::Crates<'c>,
    namespaces: by_name::Namespaces<'c>,
}

impl Resolver<'_> {
    fn resolve(&self, file: &CodeFile, import: &Import) -> ImportTarget {
        let Some(module) = import.module.as_deref() else {
            return ImportTarget::Unknown;
        };
        let modules = &self.modules;
        match file.language_name() {
            "javascript" | "typescript" => {
                javascript::resolve(modules, &self.packages, file, module)
            }
            "python" => python::resolve(modules, &self.libraries, file, import, module),
            "go" => self.go_modules.resolve(modules.code, module),
            "rust" => self.crates.resolve(modules, file, module),
            // Only its build settings say which files a Swift module has.
            "swift" => ImportTarget::Package(module.into()),
            "java" | "kotlin" | "csharp" => self.namespaces.resolve(module),
            "php" if module.contains('\\') => self.namespaces.resolve(module),
            _ => by_path::resolve(modules, file, import, module),
        }
    }
}

/// Every file under the name that imports give it: its path without the extension, and its folder
/// if it stands for that.
pub(super) struct Modules<'c> {
    code: &'c Codebase,
    /// By the last part of that name.
    by_name: FxHashMap<&'c str, Vec<Module<'c>>>,
}

#[derive(Clone, Copy)]
pub(super) struct Module<'c> {
    pub name: &'c str,
    pub path: &'c str,
}

impl<'c> Modules<'c> {
    pub(super) fn new(code: &'c Codebase) -> Self {
        let mut by_name: FxHashMap<&str, Vec<Module>> = FxHashMap::default();
        for path in &code.paths {
            for name in module_names(path) {
                let namesakes = by_name.entry(name_of(name)).or_default();
                namesakes.push(Module { name, path });
            }
        }
        Self { code, by_name }
    }

    /// The modules whose names end in these parts.
    pub(super) fn ending_in(&self, tail: &str) -> Vec<Module<'c>> {
        let namesakes = self.by_name.get(name_of(tail)).into_iter().flatten();
        let fitting = namesakes.filter(|module| ends_in(module.name, tail));
        fitting.copied().collect()
    }

    pub(super) fn named(&self, name: &str) -> Vec<Module<'c>> {
        let mut modules = self.ending_in(name);
        modules.retain(|module| module.name == name);
        modules
    }

    /// `None` if there are no modules.
    fn local(&self, modules: &[Module]) -> Option<ImportTarget> {
        let ids = modules.iter().filter_map(|it| self.code.id_of(it.path));
        (!modules.is_empty()).then(|| ImportTarget::Local(ids.collect()))
    }
}

fn module_names(path: &str) -> Vec<&str> {
    // As in `types.d.ts`, and React Native's `Button.ios.tsx`.
    const VARIANTS: [&str; 5] = [".d", ".ios", ".android", ".native", ".web"];
    let mut names = vec![without_extension(path)];
    for variant in VARIANTS {
        names.extend(names[0].strip_suffix(variant));
    }
    let stem = names[names.len() - 1];
    if matches!(name_of(stem), "index" | "__init__" | "mod") {
        names.push(folder_of(stem));
    }
    names
}
