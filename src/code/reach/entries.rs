//! Where running begins: scripts, and the files that a framework or a manifest picks up.

use super::projects::Projects;
use super::starts::family_of;
use super::units::{TOP, Units};
use super::{conventions, is_shipped};
use crate::code::paths::{folder_of, lies_in, name_of};
use crate::code::{CodeFile, Codebase, FileId, ImportTarget};
use crate::syntax::SymbolKind;
use crate::text::identifiers;

/// A file that uses one of these loads modules whose names it finds out as it runs.
const LOADERS: [&str; 6] = [
    "import_module",
    "__import__",
    "iter_modules",
    "walk_packages",
    "spec_from_file_location",
    "load_extension",
];
/// The same, for bundlers: `import.meta.glob` and `require.context`.
const BUNDLER_LOADERS: [(&str, &str); 2] = [("meta", "glob"), ("require", "context")];
/// A file that imports one of these is handed to that tool by its path.
const RUNNERS: [&str; 9] = [
    "locust",
    "k6",
    "streamlit",
    "chainlit",
    "airflow",
    "prefect",
    "modal",
    "invoke",
    "manim",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// Its top level runs.
    Load,
    /// Anything in it may be called from outside.
    Open,
}

pub fn entry_of(file: &CodeFile, units: &Units, projects: &Projects) -> Option<Entry> {
    if conventions::picks_up(file, projects) || is_for_a_runner(file) {
        return Some(Entry::Open);
    }
    // In other languages, every file of the project is part of the program.
    let is_loaded = match family_of(file) {
        "javascript" => !file.text.contains("export") || runs_by_itself(file, units),
        "python" => file.text.contains("__main__") || runs_by_itself(file, units),
        _ => true,
    };
    // Whatever calls `main` may be outside the repository.
    let has_main = file
        .outline
        .definitions
        .iter()
        .any(|it| it.path == ["main"]);
    (is_loaded || has_main).then_some(Entry::Load)
}

fn is_for_a_runner(file: &CodeFile) -> bool {
    let mut targets = file.targets.iter();
    targets.any(|it| matches!(it, ImportTarget::Package(name) if RUNNERS.contains(&name.as_str())))
}

/// How a file is entered when a setting or a string names it.
pub fn when_named(file: &CodeFile) -> Entry {
    // A build file lists every source file of the other languages.
    match family_of(file) {
        "javascript" | "python" | "php" | "ruby" | "shell" => Entry::Open,
        _ => Entry::Load,
    }
}

/// Whether a statement at its top level calls something, as the last lines of a script do.
fn runs_by_itself(file: &CodeFile, units: &Units) -> bool {
    let mut is_statement = vec![false; units.of_line.len()];
    for reference in &file.outline.references {
        for &line in &reference.lines {
            is_statement[line as usize] = units.of_line[line as usize] == TOP;
        }
    }
    for found in &file.outline.definitions {
        if found.kind == SymbolKind::Value {
            is_statement[found.lines.start as usize] = false;
        }
    }
    let mut lines = file.text.lines().zip(&is_statement[1..]);
    lines.any(|(line, &is_statement)| {
        let first_word = identifiers(line).next().unwrap_or_default();
        // A router does nothing until a server mounts it.
        let only_declares = ["export", "module", "const", "let", "var"].contains(&first_word)
            || first_word.to_lowercase().ends_with("router");
        is_statement && !line.starts_with([' ', '\t']) && line.contains('(') && !only_declares
    })
}

/// If the file loads modules by computed names: those beside it, and in the folders that it names.
pub fn loaded_by_computed_name(code: &Codebase, file: &CodeFile) -> Vec<FileId> {
    let family = family_of(file);
    if !matches!(family, "javascript" | "python") || !has_loader(file) {
        return Vec::new();
    }
    let literals = file.outline.literals.iter();
    let paths = literals.filter(|literal| !literal.text.contains(char::is_whitespace));
    let mut folders: Vec<&str> = paths.flat_map(|it| identifiers(&it.text)).collect();
    folders.retain(|name| *name != "src");
    let own_folder = folder_of(&file.path);
    let is_package = name_of(&file.path).starts_with("__init__");
    let is_meant = |other: &CodeFile| {
        let folder = folder_of(&other.path);
        folder == own_folder
            || (is_package && lies_in(folder, own_folder))
            || folder.split('/').any(|name| folders.contains(&name))
    };
    let all = code.files.iter().enumerate();
    all.filter(|(_, other)| family_of(other) == family && is_shipped(other) && is_meant(other))
        .map(|(id, _)| id)
        .collect()
}

fn has_loader(file: &CodeFile) -> bool {
    let outline = &file.outline;
    outline.imports.iter().any(|import| import.module.is_none())
        || outline.references.iter().any(|reference| {
            let receiver = reference.receiver.as_deref().unwrap_or_default();
            LOADERS.contains(&reference.name.as_str())
                || BUNDLER_LOADERS.contains(&(receiver, reference.name.as_str()))
        })
}
