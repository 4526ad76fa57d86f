//! Files and folders, such as `src/index.rs`.

use super::{Mention, NameIndex, NameKind, Presence, Resolution, SkipReason};
use crate::audit::plan::Class;
use crate::code::is_named_like_a_test;
use crate::code::paths::{extension_of, name_of, without_extension};
use crate::syntax::Language;
use crate::text::is_listed;

/// What may follow a module's stem once it has become a folder, or changed its dialect.
const OTHER_ENDINGS: [&str; 7] = [
    "/mod.rs",
    "/__init__.py",
    "/index.ts",
    ".ts",
    ".tsx",
    ".js",
    ".mdx",
];

/// Data, settings and pictures, which are often made at run time or by whoever deploys.
const NOT_SOURCE: &str = "json jsonl yml yaml toml ini cfg conf env local example properties xml \
    plist txt csv tsv log lock db sqlite html png jpg jpeg gif ico svg webp pdf zip gz pem key";

/// What plans write for the part of a name that a tool makes up, as it does for a migration.
const GENERATED_PARTS: [&str; 4] = ["YYYY", "TIMESTAMP", "XXX", "NNN"];

pub(super) fn resolve<'a>(mention: &Mention<'_, 'a>, path: &str) -> Resolution<'a> {
    let index = mention.index;
    let removal = index.removed_file(path);
    let existing = index
        .path(path)
        .or_else(|| in_another_form(index, path))
        .or_else(|| removal?.moved_to.as_deref());
    if let Some(found) = existing {
        return Ok(mention.found(NameKind::File, found, Presence::FileExists(found)));
    }

    let presence = if let Some(removal) = removal {
        // A bare file name in passing may well be the reader's own file.
        if !is_promised(mention, path) && !path.contains('/') {
            return Err(SkipReason::NotPromised);
        }
        Presence::Removed(removal)
    } else if let Some(namesake) = only_namesake(index, path) {
        Presence::MentionedIn(namesake)
    } else {
        require_ours(mention, path)?;
        Presence::Undefined
    };
    Ok(mention.found(NameKind::File, path, presence))
}

fn in_another_form<'a>(index: &NameIndex<'a>, path: &str) -> Option<&'a str> {
    Language::of(path)?;
    let stem = without_extension(path);
    OTHER_ENDINGS
        .iter()
        .find_map(|ending| index.path(&format!("{stem}{ending}")))
}

/// The one file of this name, in whatever folder.
fn only_namesake<'a>(index: &NameIndex<'a>, path: &str) -> Option<&'a str> {
    let name = name_of(path);
    match index.paths_named(name) {
        // Only its folder says which module a `mod.rs` is.
        [only] if !name.starts_with("mod.") => Some(only),
        _ => None,
    }
}

/// A task promises the files that it names, and a line to type promises the script that it runs.
fn is_promised(mention: &Mention, path: &str) -> bool {
    let statement = mention.statement;
    statement.class == Class::Task || (statement.opens_with_code() && is_script(path))
}

/// A line that runs `app.py` may mean the reader's own file, but hardly one in `scripts/`.
pub fn is_script(path: &str) -> bool {
    path.ends_with(".sh") || path.split('/').rev().skip(1).any(|it| it == "scripts")
}

/// In a language that is not read, a file is source if the repository has others of its kind.
fn is_source(index: &NameIndex, path: &str) -> bool {
    if let Some(language) = Language::of(path) {
        return language.is_code();
    }
    let extension = extension_of(path);
    let is_data = is_listed(extension, NOT_SOURCE);
    !is_data && !extension.is_empty() && index.has_extension(extension)
}

/// Promised source in one of the repository's folders is its own.
fn require_ours(mention: &Mention, path: &str) -> Result<(), SkipReason> {
    if !is_promised(mention, path) {
        return Err(SkipReason::NotPromised);
    }
    if GENERATED_PARTS.iter().any(|part| path.contains(part)) {
        return Err(SkipReason::Placeholder);
    }
    if !is_source(mention.index, path) {
        return Err(SkipReason::NotSource);
    }
    let top_folder = path.split_once('/').map(|(top, _)| top);
    let is_in_our_folder = top_folder.is_some_and(|top| mention.index.path(top).is_some());
    // If no test was ever written, there is no folder for them either.
    let is_test = top_folder.is_some() && is_named_like_a_test(name_of(path));
    if !is_in_our_folder && !is_test && !mention.is_subject() {
        return Err(SkipReason::ForeignFolder);
    }
    Ok(())
}
