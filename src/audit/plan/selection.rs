//! Which files are the plan, and what kind of document each is, going by their paths.

use std::collections::{BTreeSet, HashSet};

use super::document::{Genre, format_of};
use super::formats::Usage;
use super::layouts::{self, Layout};
use super::path::DocumentPath;
use crate::audit::words::re;
use crate::code::FileClass;

/// Whether the plan may read this file.
pub fn is_document(path: &str) -> bool {
    FileClass::of(path) == FileClass::Document || has_own_format(&DocumentPath::new(path))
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

/// Of all of a repository's paths: the folders that seem to hold plans, and of which nothing is
/// read when no document is named.
pub fn unread_plan_folders(paths: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let mut unread = BTreeSet::new();
    let mut read = HashSet::new();
    for path in paths {
        let path = path.as_ref();
        let Some(folder) = plan_folder(path) else {
            continue;
        };
        let is_tool_data = re!(r"(^|/)\.[^/]+/.*\.(jsonl?|ya?ml)$").is_match(path);
        // Storybook keeps its pages in `stories/`.
        let is_prose = is_document(path) && !path.ends_with(".mdx");
        if is_in_plan(path) {
            read.insert(folder.to_owned());
        } else if is_prose || is_tool_data {
            unread.insert(folder.to_owned());
        }
    }
    unread.retain(|folder| !read.contains(folder));
    unread.into_iter().collect()
}

/// The outermost one around a file.
fn plan_folder(path: &str) -> Option<&str> {
    let folder = re!(concat!(
        r"(?i)(?:^|/)(",
        r"\.?(?:plans?|planning|specs|tasks|todos?|stories|epics|tickets|issues|backlog|prds?)",
        r"|requirements|roadmap|milestones|sprints|proposals|rfcs",
        r"|\.(?:claude|cursor|github)/(?:plans|specs|tasks|epics|prds)",
        // Planning tools.
        r"|\.?agent-os|\.beads|conductor|\.gsd|memory-bank|prps|\.spec-workflow|\.taskmaster",
        r")/",
    ));
    let found = folder.captures(path)?.get(1)?;
    let above = &path[..found.start()];
    let is_own = class_of_folder(above) == FileClass::Product && !is_hidden(above);
    is_own.then(|| &path[..found.end()])
}

pub(super) fn genre_of(path: &DocumentPath) -> Genre {
    if format_of(path).usage == Usage::Tickets {
        return Genre::Tickets;
    }
    // Whoever names such a document has it read, but not as a promise about today.
    if tells_of_the_past(path) {
        return Genre::Design;
    }
    let owner = layouts::owner(path);
    owner
        .genre_by_place(path)
        .or_else(|| layouts::ask(|layout| layout.genre_by_name(path)))
        .unwrap_or_else(|| owner.fallback_genre(path, is_authored(path)))
}

fn has_own_format(path: &DocumentPath) -> bool {
    layouts::ask(|layout| layout.own_format(path)).is_some()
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
    let stem = path.stem();
    let for_agents = re!(r"^(agents?|claude|gemini|skill|llms.*)$").is_match(stem)
        && layouts::owner(path).layout() != Layout::AgentInstructions;
    // With a number in front, it is a story or a task about templates.
    let is_template = stem.contains("template") && !re!(r"^([a-z]+-)?\d").is_match(stem);
    for_agents
        || is_template
        || tells_of_the_past(path)
        || re!(r"^(license.*|copying|code.of.conduct)$").is_match(stem)
        || re!(r"(^|/)(_?templates?|_build|_themes?|blog|_posts)/").is_match(path.folder())
}

/// Changelogs, release notes, guides to upgrading, and the manuals of earlier versions.
fn tells_of_the_past(path: &DocumentPath) -> bool {
    let stem = path.stem();
    if re!(r"^(changelog.*|changes|history|news|release.?notes.*)$").is_match(stem) {
        return true;
    }
    // In a plan, a migration or a release is work to do.
    if layouts::owner(path).layout() != Layout::Plain || layouts::is_named_like_a_plan(path) {
        return false;
    }
    let name = re!(concat!(
        r"change.?log|release.?notes|what.?s.?new|breaking.?changes",
        r"|^(releases|deprecat(ed|ions)|migrat(ing|ion)|upgrad(e|ing))$",
        r"|^(v\d+\.\d+|v?\d+\.\d+\.[\dx]+)$",
        r"|(migrat|upgrad)[a-z]*.(guide|notes|from|to\b|v?\d)|\d.(migration|upgrade)$",
    ));
    let folder = re!(concat!(
        r"(^|/)(change.?logs?(\.d)?|changes|news|releases|rel(ease.?)?notes|what.?s.?new",
        r"|(migrat(ing|ion)|upgrad(e|ing))(.guides?)?|versioned_docs)/",
    ));
    name.is_match(stem) || folder.is_match(path.folder())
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
