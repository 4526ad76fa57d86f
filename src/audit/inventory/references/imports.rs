//! Imports of a file of ours that is not there.

use super::packages::is_in_python_library;
use super::supplied::looks_generated;
use super::{BrokenReference, Search, Target, indent_of};
use crate::code::paths::{folder_of, folders_around, follow, name_of, without_extension};
use crate::code::{CodeFile, Codebase, FileId, ImportTarget};
use crate::syntax::Import;
use crate::text::{identifiers, is_listed};

/// What an import may leave off a file's name.
const ENDINGS: [&str; 6] = ["", ".js", ".ts", ".tsx", ".json", ".py"];
/// A block that begins so may never run, or is ready for its import to fail.
const GUARDS: &str = "try except catch if elif else with case";
/// Several Python distributions fill each of these.
const SHARED_NAMESPACES: &str = "google azure opentelemetry llama_index airflow zope";

pub(super) fn find(search: &Search) -> Vec<BrokenReference> {
    let mut found = Vec::new();
    for (id, file) in search.program.files() {
        for (import, target) in file.outline.imports.iter().zip(&file.targets) {
            let line = import.lines.start;
            if let (Some(module), ImportTarget::Missing) = (&import.module, target)
                && is_needed(search, id, import)
                && !is_supplied(search, file, module)
            {
                let is_central = search.program.is_central(id) && !is_for_types(file, import);
                let target = Target::Module(module.clone());
                found.push(BrokenReference::new(target, file, line, is_central));
            }
        }
    }
    found
}

/// Whether the import runs whenever its file or its live function does, and nothing is ready for
/// it to fail.
pub(super) fn is_needed(search: &Search, id: FileId, import: &Import) -> bool {
    let line = import.lines.start;
    let lines: Vec<&str> = search.code.files[id]
        .text
        .lines()
        .take(line as usize)
        .collect();
    let mut depth = usize::MAX;
    for text in lines.iter().rev().filter(|it| !it.trim().is_empty()) {
        let code = text.trim_start();
        let indent = indent_of(text);
        if indent >= depth || code.starts_with(['#', '/']) {
            continue;
        }
        depth = indent;
        let first_word = identifiers(code).next().unwrap_or_default();
        if is_listed(first_word, GUARDS) {
            return false;
        }
    }
    let is_at_top = lines.last().is_some_and(|it| !it.starts_with([' ', '\t']));
    is_at_top || search.program.runs(id, line)
}

/// A bundler drops such an import unread.
pub(super) fn is_for_types(file: &CodeFile, import: &Import) -> bool {
    let line = file.line(import.lines.start);
    line.starts_with("import type") || line.starts_with("export type") || file.path.contains(".d.")
}

fn is_supplied(search: &Search, file: &CodeFile, module: &str) -> bool {
    let Some(path) = as_path(search.code, file, module) else {
        return true;
    };
    let mut places = Vec::new();
    for folder in folders_around(&file.path) {
        places.extend(follow(folder, &path));
        if path.starts_with('.') {
            break;
        }
        places.extend(follow(folder, &format!("src/{path}")));
    }
    let is_left_out = |place: &String| {
        let mut names = ENDINGS.iter().map(|ending| format!("{place}{ending}"));
        names.any(|name| search.supplied.has(&name))
    };
    // A generator is told the name of the file that it writes.
    let stem = without_extension(name_of(&path));
    let mut mentions = [
        format!("/{stem}."),
        format!(" {stem}."),
        format!("\"{stem}."),
    ]
    .into_iter();
    looks_generated(&path)
        || places.iter().any(is_left_out)
        || mentions.any(|text| !search.supplied.settings_naming(&text).is_empty())
}

/// From the importing file if it begins with a dot, and else from some folder around that. `None`
/// if it need not be a file of ours.
fn as_path(code: &Codebase, file: &CodeFile, module: &str) -> Option<String> {
    match file.language_name() {
        "python" => {
            let dotted = module.trim_start_matches('.');
            let path = dotted.replace('.', "/");
            match module.len() - dotted.len() {
                0 => is_own_package(code, module).then_some(path),
                dots => Some(format!("./{}{path}", "../".repeat(dots - 1))),
            }
        }
        "go" => {
            let mut tails = module.match_indices('/').map(|(at, _)| &module[at + 1..]);
            let has_parent = |tail: &&str| {
                let parent = |root| follow(root, folder_of(tail));
                let mut parents = folders_around(&file.path).filter_map(parent);
                parents.any(|it| code.has_folder(&it))
            };
            // Any other path may be a module of its own, which is published apart.
            let path = tails.find(has_parent)?;
            path.starts_with("internal/").then(|| path.to_owned())
        }
        _ if !file.is_javascript() => None,
        // A framework or a bundler's loader supplies these.
        _ if module.contains(['$', '!']) && !module.starts_with("$lib/") => None,
        _ => {
            let module = module.split('?').next()?;
            match module.split_once('/') {
                Some(("@" | "~", path)) => Some(path.into()),
                Some(("$lib", path)) => Some(format!("lib/{path}")),
                _ => Some(module.into()),
            }
        }
    }
}

/// A folder of ours may only share its name with a library. So some import must lead into it.
pub(super) fn is_own_package(code: &Codebase, module: &str) -> bool {
    let top = module.split('.').next().unwrap_or_default();
    let prefix = format!("{top}.");
    let leads_into_it = |(import, target): (&Import, &ImportTarget)| {
        let module = import.module.as_deref().unwrap_or_default();
        module.starts_with(&prefix) && matches!(target, ImportTarget::Local(it) if !it.is_empty())
    };
    let has_one = |file: &CodeFile| {
        let mut imports = file.outline.imports.iter().zip(&file.targets);
        file.language_name() == "python" && imports.any(leads_into_it)
    };
    let is_shared = is_listed(top, SHARED_NAMESPACES);
    !is_shared && !is_in_python_library(top) && code.files.iter().any(has_one)
}
