//! JavaScript and TypeScript: relative paths, aliases, and the packages of a workspace.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ImportTarget, Module, Modules};
use crate::code::paths::{extension_of, folder_of, follow, lies_in, name_of, without_extension};
use crate::code::{CodeFile, Codebase};

/// No package's name begins so, and by custom each means a folder of the project.
const ROOT_ALIASES: [&str; 3] = ["@/", "~/", "$lib/"];
/// TypeScript is imported by the name that it has once it is compiled.
const SCRIPT_EXTENSIONS: [&str; 8] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];
const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "devDependencies", "peerDependencies"];

/// What the repository's `package.json` files say.
#[derive(Default)]
pub(super) struct Packages<'c> {
    /// By the package's name.
    folders: FxHashMap<String, &'c str>,
    dependencies: FxHashSet<String>,
}

impl<'c> Packages<'c> {
    pub(super) fn new(code: &'c Codebase) -> Self {
        let mut packages = Self::default();
        for file in &code.files {
            if name_of(&file.path) != "package.json" {
                continue;
            }
            let manifest = file.json();
            if let Some(name) = manifest["name"].as_str() {
                packages.folders.insert(name.into(), folder_of(&file.path));
            }
            for table in DEPENDENCY_TABLES {
                let names = manifest[table].as_object().into_iter().flatten();
                let names = names.map(|(name, _)| name.clone());
                packages.dependencies.extend(names);
            }
        }
        packages
    }
}

pub(super) fn resolve(
    modules: &Modules,
    packages: &Packages,
    file: &CodeFile,
    written: &str,
) -> ImportTarget {
    // A bundler's query, as in `./logo.svg?url`.
    let module = written.split('?').next().unwrap_or_default();
    let module = module.trim_end_matches('/');
    if module == "." || module == ".." || module.starts_with("./") || module.starts_with("../") {
        return relative(modules, file, module);
    }
    let mut aliases = ROOT_ALIASES.iter();
    if let Some(tail) = aliases.find_map(|alias| module.strip_prefix(alias)) {
        // As in any path, `a//b` and `a/./b` are `a/b`. `../` leads wherever the alias's folder is.
        let Some(tail) = follow("", tail) else {
            return ImportTarget::Unknown;
        };
        let found = ending_in(modules, &tail);
        return modules.local(&found).unwrap_or(ImportTarget::Missing);
    }
    let (package, inner) = split_package(module);
    if let Some(folder) = packages.folders.get(package) {
        let tail = if inner.is_empty() { "index" } else { inner };
        let mut found = ending_in(modules, tail);
        found.retain(|module| lies_in(module.path, folder));
        return modules.local(&found).unwrap_or(ImportTarget::Unknown);
    }
    if !packages.dependencies.contains(package)
        && let Some(target) = through_any_alias(modules, module)
    {
        return target;
    }
    ImportTarget::Package(package.into())
}

fn relative(modules: &Modules, file: &CodeFile, module: &str) -> ImportTarget {
    let Some(path) = follow(folder_of(&file.path), module) else {
        return ImportTarget::Unknown;
    };
    let mut found = modules.named(without_script_extension(&path));
    if let Some(exact) = modules.code.paths.get(&path) {
        found.push(Module {
            name: exact,
            path: exact,
        });
    }
    match modules.local(&found) {
        Some(target) => target,
        // Its `main` says which file is meant.
        None if has_manifest(modules.code, &path) => ImportTarget::Unknown,
        None => ImportTarget::Missing,
    }
}

fn has_manifest(code: &Codebase, folder: &str) -> bool {
    follow(folder, "package.json").is_some_and(|path| code.paths.contains(&path))
}

/// An alias may stand for any folder, so the path is tried whole and then without its first parts.
fn through_any_alias(modules: &Modules, module: &str) -> Option<ImportTarget> {
    if module.contains(':') {
        return None;
    }
    let whole = module.trim_start_matches(['@', '#', '~', '$', '/']);
    let mut tails = vec![whole];
    if whole.len() < module.len() {
        tails.extend(whole.match_indices('/').map(|(at, _)| &whole[at + 1..]));
    }
    let mut found = tails.into_iter().map(|tail| ending_in(modules, tail));
    modules.local(&found.find(|found| !found.is_empty())?)
}

fn ending_in<'c>(modules: &Modules<'c>, tail: &str) -> Vec<Module<'c>> {
    let tail = tail.trim_start_matches("../");
    let mut found = modules.ending_in(without_script_extension(tail));
    let mut assets = modules.ending_in(without_extension(tail));
    assets.retain(|module| module.path.ends_with(tail));
    found.extend(assets);
    found
}

fn without_script_extension(path: &str) -> &str {
    if SCRIPT_EXTENSIONS.contains(&extension_of(path)) {
        without_extension(path)
    } else {
        path
    }
}

/// `@scope/name` and `inner/path`.
fn split_package(module: &str) -> (&str, &str) {
    let slashes_in_name = usize::from(module.starts_with('@'));
    match module.match_indices('/').nth(slashes_in_name) {
        Some((slash, _)) => (&module[..slash], &module[slash + 1..]),
        None => (module, ""),
    }
}
