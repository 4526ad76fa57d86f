//! Which files are the plan, and what kind of document each is, going by their paths.

use super::document::{Genre, format_of};
use super::formats::Usage;
use super::layouts;
use super::path::DocumentPath;
use crate::audit::words::re;
use crate::code::FileClass;

/// Whether the plan may read this file.
pub fn is_document(path: &str) -> bool {
    if FileClass::of(path) == FileClass::Document {
        return true;
    }
    let path = DocumentPath::new(path);
    layouts::ask(|layout| layout.own_format(&path)).is_some()
}

/// Whether this file is read when no document is named.
pub fn is_in_plan(path: &str) -> bool {
    if !is_document(path) {
        return false;
    }
    let path = DocumentPath::new(path);
    let has_usual_format = is_authored(&path) || format_of(&path).usage == Usage::Office;
    (has_usual_format || layouts::is_named_like_a_plan(&path))
        && layouts::owner(&path).includes(&path)
        && !only_looks_like_a_plan(&path)
        && !is_about_other_code(&path)
}

pub(super) fn genre_of(path: &DocumentPath) -> Genre {
    if format_of(path).usage == Usage::Tickets {
        return Genre::Tickets;
    }
    let owner = layouts::owner(path);
    owner
        .genre_by_place(path)
        .or_else(|| layouts::ask(|layout| layout.genre_by_name(path)))
        .unwrap_or_else(|| owner.fallback_genre(path, is_authored(path)))
}

/// Whether its format is one that a guide would be written in.
fn is_authored(path: &DocumentPath) -> bool {
    match format_of(path).usage {
        Usage::Authored => true,
        Usage::Notes => !path.is_within("docs/"),
        Usage::Office | Usage::Derived | Usage::Tickets => false,
    }
}

/// Such files are full of "must" and of names, and promise nothing about the product.
fn only_looks_like_a_plan(path: &DocumentPath) -> bool {
    let for_agents = re!(r"^(agents?|claude|gemini|skill|llms.*)$");
    let of_the_past = re!(r"^(changelog.*|changes|history|news|release.?notes.*)$");
    let legal = re!(r"^(license.*|copying|code.of.conduct)$");
    let stem = path.stem();
    for_agents.is_match(stem)
        || of_the_past.is_match(stem)
        || legal.is_match(stem)
        || stem.contains("template")
        || re!(r"(^|/)(templates?|blog)/").is_match(path.folder())
}

/// Whether it comes with tests, examples, a tool's settings or other people's code.
fn is_about_other_code(path: &DocumentPath) -> bool {
    let folder = path.folder();
    let home = layouts::owner(path).home(path).unwrap_or_default();
    let above_home = &folder[..home.start];
    let below_home = folder.get(home.end..).unwrap_or_default();
    // Within a layout's home, folders are named after features and kinds of work. There `tests/`
    // holds a plan for testing, and no tests.
    class_of_folder(above_home) != FileClass::Product
        || class_of_folder(below_home) == FileClass::Vendored
        || is_hidden(above_home)
        || is_hidden(below_home)
}

fn class_of_folder(folder: &str) -> FileClass {
    // Code in `spec/` is a test, but prose there is a specification.
    let parts = folder.split_inclusive('/');
    FileClass::of(&String::from_iter(parts.filter(|&part| part != "spec/")))
}

fn is_hidden(folder: &str) -> bool {
    folder.split('/').any(|part| part.starts_with('.'))
}
