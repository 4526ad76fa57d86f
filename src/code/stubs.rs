//! Functions that look finished and are not.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::{CodeFile, Codebase};
use crate::syntax::{Definition, Effect, Language};

/// A longer body does real work, whatever its comments say.
const MAX_BODY_BYTES: usize = 1500;
/// A note further above a function than this is about something else.
const MAX_LINES_ABOVE: usize = 3;
/// With one of these in its name, or in what it extends, a type is there to be extended.
const BASE_WORDS: [&str; 7] = [
    "Base",
    "Abstract",
    "ABC",
    "Protocol",
    "Interface",
    "Mixin",
    "Port",
];

/// The words in which people say that code is not written yet. "TODO" is also what a to-do list
/// shows its users, so it has to open its note, or be followed as a marker is.
static ADMISSION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        (?-u:\b) (TODO|FIXME) \s* [:(]
        | (//|\#|\*|""") \s* (TODO|FIXME|XXX) (?-u:\b)
        | ["'] (TODO|FIXME) ["']
        | NotImplemented
        | (?i-u: (//|\#|\*|"""|\() \s* (a\ )? stub(bed)? \b
             | \b stub\ (implementation|for\ now|until)
             | not\ (yet\ )?implemented
             | \b placeholder\ (implementation|for\ now|until)
             | \(placeholder\)
             | unimplemented
             | todo! )"#;
    Regex::new(pattern).expect("the pattern is fixed")
});

/// The words that say why a function is meant to stay as it is.
static EXCUSE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?i-u)subclass|overrid|derived class|intentional|deliberate|no-?op\b|\bplatform";
    Regex::new(pattern).expect("the pattern is fixed")
});

/// The names of the types that another of the product's types extends.
pub struct BaseTypes<'c>(FxHashSet<&'c str>);

impl<'c> BaseTypes<'c> {
    pub fn of(code: &'c Codebase) -> Self {
        let mut names = FxHashSet::default();
        for file in code.files.iter().filter(|file| file.is_product_source()) {
            for found in &file.outline.definitions {
                names.extend(found.supertypes.iter().map(String::as_str));
                let mut related = found.supertypes.iter().chain(found.path.last());
                if related.any(|name| BASE_WORDS.iter().any(|word| name.contains(word))) {
                    names.insert(found.name());
                }
            }
        }
        Self(names)
    }

    /// Whether the function is a method that another type may override.
    pub fn hold(&self, function: &Definition) -> bool {
        let owner = function.owners().last();
        owner.is_some_and(|owner| self.0.contains(owner.as_str()))
    }
}

/// If the function is a stub, the line in which it admits that.
///
/// A stub needs both signs, since a body that does nothing is often meant so, and a note often
/// stands in code that works. `may_be_overridden` is true of the methods of a base type.
pub fn stub_admission(
    file: &CodeFile,
    function: &Definition,
    may_be_overridden: bool,
) -> Option<String> {
    let body = function.body.as_ref()?;
    if body.effect == Effect::Works || body.bytes.len() > MAX_BODY_BYTES || function.is_abstract {
        return None;
    }
    let code = file.text.get(function.bytes.start..body.bytes.end)?;
    let asks_for_override = body.effect == Effect::GivesUp
        && may_be_overridden
        && file.language.is_some_and(Language::throwing_means_abstract);
    let is_marked = code.contains("TODO") || code.contains("FIXME");
    if !is_marked && (asks_for_override || EXCUSE.is_match(code)) {
        return None;
    }
    let mut lines = code.lines().chain(comment_lines_above(file, function));
    let admission = lines.find(|line| ADMISSION.is_match(line))?.trim();
    Some(admission.trim_start_matches(['/', '#', '*', ' ']).into())
}

/// The lines of the comments that lead directly to a definition, nearest first.
fn comment_lines_above<'f>(file: &'f CodeFile, definition: &Definition) -> Vec<&'f str> {
    let comments = &file.outline.comments;
    let mut top = definition.lines.start;
    let earlier = &comments[..comments.partition_point(|comment| comment.line < top)];
    let mut lines = Vec::new();
    for comment in earlier.iter().rev() {
        let own_lines = comment.text.lines().count() as u32;
        if !comment.stands_alone
            || comment.line + own_lines != top
            || lines.len() >= MAX_LINES_ABOVE
        {
            break;
        }
        lines.extend(comment.text.lines().rev());
        top = comment.line;
    }
    lines.truncate(MAX_LINES_ABOVE);
    lines
}
