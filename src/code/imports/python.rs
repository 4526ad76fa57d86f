//! Python: dotted modules, from the importing file or from a folder on the search path.

use rustc_hash::FxHashSet;

use super::{ImportTarget, Module, Modules};
use crate::code::paths::{extension_of, folder_of, folders_around, follow, lies_in};
use crate::code::{CodeFile, Codebase, Declared, ecosystems};
use crate::syntax::Import;

const MODULE_EXTENSIONS: [&str; 4] = ["py", "pyi", "pyx", "so"];

/// What the repository's manifests depend on, as it would be imported.
pub(super) struct Libraries(FxHashSet<String>);

impl Libraries {
    pub(super) fn new(code: &Codebase) -> Self {
        let mut names = FxHashSet::default();
        for file in &code.files {
            for declared in ecosystems::declarations(&file.path, &file.text) {
                if declared.what == Declared::Dependency {
                    names.insert(declared.name.to_lowercase().replace('-', "_"));
                }
            }
        }
        Self(names)
    }
}

pub(super) fn resolve(
    modules: &Modules,
    libraries: &Libraries,
    file: &CodeFile,
    import: &Import,
    module: &str,
) -> ImportTarget {
    let dotted = module.trim_start_matches('.');
    let relative = dotted.replace('.', "/");
    let top = dotted.split('.').next().unwrap_or_default();
    let is_absolute = module == dotted;
    let mut roots = match module.len() - dotted.len() {
        0 => roots_with(modules, file, top),
        dots => Vec::from_iter(folders_around(&file.path).nth(dots - 1).map(String::from)),
    };
    // A package is seldom on the search path, and one in it is often named after what it wraps.
    let is_package = |root: &String| is_absolute && !named(modules, root).is_empty();
    if libraries.0.contains(top) {
        roots.retain(|root| !is_package(root));
    }
    if roots.is_empty() {
        return ImportTarget::Package(top.into());
    }
    let mut found = Vec::new();
    let mut exists = false;
    for root in &roots {
        let Some(name) = follow(root, &relative) else {
            continue;
        };
        exists |= !named(modules, &name).is_empty() || modules.code.has_folder(&name);
        found.extend(named(modules, &name));
        // `from package import name` may mean a module, and runs each `__init__.py` on the way.
        for binding in &import.bindings {
            let inner = follow(&name, &binding.name).unwrap_or_default();
            found.extend(named(modules, &inner));
        }
        for package in folders_around(&name).take_while(|folder| folder.len() > root.len()) {
            found.extend(named(modules, package));
        }
    }
    if !exists && roots.iter().all(is_package) {
        return ImportTarget::Unknown;
    }
    if !exists {
        return ImportTarget::Missing;
    }
    let without_files = ImportTarget::Local(Vec::new());
    modules.local(&found).unwrap_or(without_files)
}

fn named<'c>(modules: &Modules<'c>, name: &str) -> Vec<Module<'c>> {
    let mut found = modules.named(name);
    found.retain(is_python);
    found
}

fn is_python(module: &Module) -> bool {
    MODULE_EXTENSIONS.contains(&extension_of(module.path))
}

/// The folders that may be on the search path, and hold a module or a package of this name.
fn roots_with(modules: &Modules, file: &CodeFile, top: &str) -> Vec<String> {
    let code = modules.code;
    let mut roots = Vec::new();
    for folder in folders_around(&file.path) {
        // A package needs no `__init__.py`.
        for root in [folder.to_owned(), follow(folder, "src").unwrap_or_default()] {
            let mut inside = code.ids_in(&follow(&root, top).unwrap_or_default());
            if inside.any(|id| code.files[id].language_name() == "python") {
                roots.push(root);
            }
        }
    }
    for module in modules.ending_in(top).into_iter().filter(is_python) {
        let root = folder_of(module.name);
        // `tool/json.py` is not what `import json` means outside `tool`.
        let is_package = !named(modules, root).is_empty();
        if module.path != file.path && (!is_package || lies_in(&file.path, root)) {
            roots.push(root.to_owned());
        }
    }
    roots.sort();
    roots.dedup();
    roots
}
