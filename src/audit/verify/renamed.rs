//! Is the missing file there under another spelling, folder or extension, or inside another file?

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use super::work_index::{is_test, subject_of};
use super::{Case, Doubt, Verifier};
use crate::audit::inventory::DefinitionKind;
use crate::audit::words::folded;
use crate::code::FileClass;
use crate::syntax::Language;

/// The first file with each [`key`].
pub(super) type FilesByStem = HashMap<(Discriminant<FileClass>, String), String>;

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    let path = case.missing_file()?;
    // A line to type fails wherever else its script may be.
    if case.description().is_some_and(|it| it.opens_with_code()) && path.ends_with(".sh") {
        return None;
    }
    let files = verifier
        .files_by_stem
        .get_or_init(|| files_by_stem(verifier));
    if let Some(to) = files
        .get(&key(path))
        .filter(|to| is_in_same_language(path, to))
    {
        return Some(Doubt::Renamed { to: to.clone() });
    }
    let index = &verifier.comparison.index;
    let mut namesakes = index.named(DefinitionKind::Symbol, subject_of(path)).iter();
    let definition = namesakes
        .find(|it| is_test(&it.path) == is_test(path) && is_in_same_language(path, &it.path))?;
    let path = definition.path.clone();
    Some(Doubt::FoldedInto { path })
}

/// A server and its client name their files alike, and neither stands in for the other.
fn is_in_same_language(path: &str, other: &str) -> bool {
    let language = |path| Language::of(path).map(|it| it.name());
    language(path) == language(other)
}

fn files_by_stem(verifier: &Verifier) -> FilesByStem {
    let mut files = FilesByStem::new();
    // Hidden folders hold tools' own templates.
    let all = verifier.comparison.inventory.files.iter();
    for path in all.filter(|path| !path.starts_with('.')) {
        files.entry(key(path)).or_insert_with(|| path.clone());
    }
    files
}

/// A file's test, or its document, is not that file.
fn key(path: &str) -> (Discriminant<FileClass>, String) {
    (discriminant(&FileClass::of(path)), folded(subject_of(path)))
}
