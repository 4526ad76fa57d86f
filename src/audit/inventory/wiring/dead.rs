//! The functions and classes that cannot run, each with what speaks for and against it mattering.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::setters::starves_live_code;
use super::twins::note_twins;
use crate::catalog::{Lines, Place};
use crate::code::{CodeFile, Codebase, FileId, Reach};
use crate::syntax::{Definition, Effect, SymbolKind};
use crate::text::identifiers;

#[derive(Clone, Serialize, Deserialize)]
pub struct DeadCode {
    pub name: String,
    /// The type that it is a method of.
    pub owner: Option<String>,
    pub path: String,
    pub lines: Lines,
    /// How many lines of functions it has, or is.
    pub size: u32,
    /// Nothing in its file is live.
    pub fills_its_file: bool,
    /// It would hand live code something that this checks for, and so never gets.
    pub starves_live_code: bool,
    /// The places in the list of the other dead code that uses it.
    pub dead_users: Vec<usize>,
    /// A use of it that live code has, but only in a comment.
    pub commented_out: Option<Place>,
    /// Live code whose name says the same.
    pub twin: Option<String>,
    /// The commit that took away a use of it.
    pub dropped_in: Option<String>,
}

impl DeadCode {
    pub fn places_by_name(all: &[Self]) -> FxHashMap<String, Vec<usize>> {
        let mut places: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, found) in all.iter().enumerate() {
            places.entry(found.name.clone()).or_default().push(index);
        }
        places
    }

    pub fn place(&self) -> Place {
        Place {
            path: self.path.clone(),
            lines: Some(self.lines),
        }
    }
}

pub(super) fn find(code: &Codebase, reach: &Reach) -> Vec<DeadCode> {
    let mut dead = Vec::new();
    for (id, file) in code.files.iter().enumerate() {
        let definitions = &file.outline.definitions;
        let is_live = |found: &Definition| does_work(found) && reach.is_live(id, found.lines.end);
        let fills_its_file = !definitions.iter().any(is_live);
        let sizes = sizes_by_owner(file);
        for &index in reach.outermost_dead(id) {
            let found = &definitions[index];
            let size = match found.kind {
                SymbolKind::Type => sizes.get(found.name()).copied().unwrap_or_default(),
                SymbolKind::Function if !does_work(found) => 0,
                SymbolKind::Value if found.value.is_some() => 0,
                _ => length(found),
            };
            if size > 0 && !is_deprecated(found) {
                dead.push(DeadCode {
                    name: found.name().into(),
                    owner: found.owners().last().cloned(),
                    path: file.path.clone(),
                    lines: found.lines,
                    size,
                    fills_its_file,
                    starves_live_code: starves_live_code(file, found, |it| reach.is_live(id, it)),
                    dead_users: Vec::new(),
                    commented_out: None,
                    twin: None,
                    dropped_in: None,
                });
            }
        }
    }
    if !dead.is_empty() {
        note_uses(code, reach, &mut dead);
        note_twins(code, reach, &mut dead);
    }
    dead
}

pub(super) fn does_work(found: &Definition) -> bool {
    let effect = found.body.as_ref().map(|body| body.effect);
    found.kind != SymbolKind::Test && effect == Some(Effect::Works)
}

fn length(found: &Definition) -> u32 {
    found.lines.end - found.lines.start + 1
}

fn is_deprecated(found: &Definition) -> bool {
    let mut attributes = found.attributes.iter();
    attributes.any(|attribute| attribute.name.eq_ignore_ascii_case("deprecated"))
}

fn sizes_by_owner(file: &CodeFile) -> FxHashMap<&str, u32> {
    let mut sizes = FxHashMap::default();
    // In Swift, what a view does is in its computed properties.
    let is_computed = |it: &Definition| {
        file.language_name() == "swift" && it.kind != SymbolKind::Type && length(it) > 2
    };
    let definitions = file.outline.definitions.iter();
    for method in definitions.filter(|it| does_work(it) || is_computed(it)) {
        for owner in method.owners() {
            *sizes.entry(owner.as_str()).or_default() += length(method);
        }
    }
    sizes
}

fn note_uses(code: &Codebase, reach: &Reach, dead: &mut [DeadCode]) {
    let places = DeadCode::places_by_name(dead);
    let named = |name: &str| places.get(name).into_iter().flatten().copied();
    for (id, file) in code.files.iter().enumerate() {
        if !reach.is_judged(id) {
            continue;
        }
        let own: Vec<usize> = in_file(dead, &file.path).collect();
        for reference in &file.outline.references {
            for index in named(&reference.name) {
                let mut users = own.clone();
                users.retain(|&user| {
                    user != index
                        && reference
                            .lines
                            .iter()
                            .any(|&it| dead[user].lines.contains(it))
                });
                dead[index].dead_users.extend(users);
            }
        }
        for (name, line) in commented_out_uses(file, id, reach) {
            for index in named(name) {
                if dead[index].path != file.path {
                    dead[index].commented_out.get_or_insert(Place {
                        path: file.path.clone(),
                        lines: Some(Lines::only(line)),
                    });
                }
            }
        }
    }
}

/// The list is in the order of the paths.
fn in_file(dead: &[DeadCode], path: &str) -> std::ops::Range<usize> {
    let start = dead.partition_point(|found| found.path.as_str() < path);
    start..dead.partition_point(|found| found.path.as_str() <= path)
}

/// The words of comments in live code that are written as an import, a call or a tag.
fn commented_out_uses<'f>(file: &'f CodeFile, id: FileId, reach: &Reach) -> Vec<(&'f str, u32)> {
    let mut uses = Vec::new();
    for comment in &file.outline.comments {
        let text = comment.text.trim_start_matches(['/', '#', '*', ' ']);
        let is_code = text.starts_with("import ")
            || text.starts_with('<')
            || (text.starts_with("from ") && text.contains(" import "))
            || text.trim_end().ends_with(");");
        if is_code && reach.is_live(id, comment.line) {
            uses.extend(identifiers(text).map(|word| (word, comment.line)));
        }
    }
    uses
}
