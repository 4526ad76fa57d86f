//! Names that are taken from a file of ours which does not have them, not even in a comment.

use super::imports::{is_for_types, is_needed, is_own_package};
use super::supplied::looks_generated;
use super::{BrokenReference, Search, Target, methods};
use crate::code::paths::{folder_of, name_of, without_extension};
use crate::code::{CodeFile, ImportTarget};
use crate::syntax::Binding;

/// With one of these, a file may offer names that it does not spell.
const OPEN_ENDED: [&str; 15] = [
    "export *",
    "export type *",
    "export =",
    "module.exports",
    "exports[",
    "import *",
    "__getattr__",
    "globals()",
    "locals()",
    "setattr(",
    "sys.modules",
    "Object.assign(this",
    "new Proxy",
    "__new__",
    ".prototype",
];

pub(super) fn find(search: &Search) -> Vec<BrokenReference> {
    let mut found = Vec::new();
    for (id, file) in search.program.files() {
        for (import, target) in file.outline.imports.iter().zip(&file.targets) {
            let (Some(module), ImportTarget::Local(ids)) = (&import.module, target) else {
                continue;
            };
            let sources: Vec<&CodeFile> = ids.iter().map(|&it| &search.code.files[it]).collect();
            let source = sources.iter().find(|it| is_named_by(module, it));
            let Some(source) = source.filter(|_| are_read(file, module, &sources)) else {
                continue;
            };
            for binding in &import.bindings {
                if sources.iter().any(|source| offers(search, source, binding)) {
                    // With several, the class may be another one of that name.
                    if sources.iter().filter(|it| is_named_by(module, it)).count() == 1 {
                        found.extend(methods::missing(search, id, binding, source));
                    }
                } else if is_ours(search, file, module, source)
                    && !sources.iter().any(|it| is_open_ended(it))
                    && is_needed(search, id, import)
                {
                    let target = Target::Export {
                        name: binding.name.clone(),
                        file: source.path.clone(),
                    };
                    // TypeScript drops the import of a name that is not used.
                    let is_dropped = file.language_name() == "typescript"
                        && !import.is_reexport
                        && file.text.matches(binding.local.as_str()).count() == 1;
                    let is_central =
                        search.program.is_central(id) && !is_for_types(file, import) && !is_dropped;
                    let line = import.lines.start;
                    found.push(BrokenReference::new(target, file, line, is_central));
                }
            }
        }
    }
    found
}

/// A Python import also leads to the packages around its module, and to the modules in it.
fn is_named_by(module: &str, source: &CodeFile) -> bool {
    let name = without_extension(&source.path);
    let last = module.rsplit('.').next().unwrap_or_default();
    match name.strip_suffix("/__init__") {
        _ if source.is_javascript() => true,
        Some(package) => last.is_empty() || name_of(package) == last,
        None => name_of(name) == last,
    }
}

/// A bundler makes up the exports of anything but a script.
fn are_read(file: &CodeFile, module: &str, sources: &[&CodeFile]) -> bool {
    if file.language_name() == "python" {
        // A type stub may declare only a part of what it describes.
        let is_whole =
            |it: &&CodeFile| it.language_name() == "python" && !it.path.ends_with(".pyi");
        return sources.iter().all(is_whole);
    }
    let is_module = |source: &&CodeFile| source.is_javascript() && source.text.contains("export ");
    file.is_javascript() && !module.contains('?') && sources.iter().all(is_module)
}

/// Any other module was only guessed to be ours, from a file of that name.
fn is_ours(search: &Search, file: &CodeFile, module: &str, source: &CodeFile) -> bool {
    let projects = &search.program.projects;
    let is_near = projects.folder_of(file) == projects.folder_of(source);
    let is_plainly_ours = module.starts_with('.') || (module.starts_with("@/") && is_near);
    let is_package = || file.language_name() == "python" && is_own_package(search.code, module);
    !looks_generated(module) && (is_plainly_ours || is_package())
}

pub(super) fn is_open_ended(source: &CodeFile) -> bool {
    let has = |sign: &&str| source.text.contains(sign);
    // In JavaScript, this one passes nothing on.
    let mut signs = OPEN_ENDED
        .iter()
        .filter(|it| **it != "import *" || !source.is_javascript());
    signs.any(has)
}

fn offers(search: &Search, source: &CodeFile, binding: &Binding) -> bool {
    let name = &binding.name;
    if source.text.contains(name.as_str()) && has_word(source, name) {
        return true;
    }
    // From a package, a name may be a module or a folder.
    let inner = format!("{}/{name}", folder_of(&source.path));
    let mut later = search.code.paths.range(inner.clone()..);
    let is_module = name_of(&source.path).starts_with(&format!("{name}."));
    is_module
        || (name_of(&source.path).starts_with("__init__.")
            && (later.next().is_some_and(|path| path.starts_with(&inner))
                || looks_generated(name)
                || name.starts_with('_')
                || search.supplied.has(&format!("{inner}.py"))))
}

pub(super) fn has_word(file: &CodeFile, word: &str) -> bool {
    let is_inside = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    file.text.split(|it| !is_inside(it)).any(|it| it == word)
}
