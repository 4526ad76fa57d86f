//! The names that the changed files defined, and no longer have.

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::change::{Change, ChangedFile};
use super::words::is_compound;
use super::{Defined, DriftKind, definitions, files, flags};
use crate::audit::words::folded;
use crate::code::{Declared, Outlines, ecosystems};
use crate::error::Result;
use crate::repo::Repo;

/// Each name once, as the first file that lost it had it.
pub fn find(repo: &Repo, change: &Change, outlines: &Outlines) -> Result<Vec<Defined>> {
    let dependencies = added_dependencies(change);
    let mut removed: Vec<Defined> = change
        .files
        .par_iter()
        .filter(|file| file.is_product() && !file.lost.is_empty())
        .filter(|file| !is_handed_to(file, &dependencies))
        .filter(|file| !file.is_deleted() || !files::is_linked(repo, change.new, &file.path))
        .flat_map_iter(|file| removed_from(file, outlines))
        .collect();
    removed.extend(files::deleted(repo, change)?);

    // A name that was both a symbol and a setting is called by the kind that is listed first.
    removed.sort_by_key(|it| it.kind);
    let mut seen = FxHashSet::default();
    removed.retain(|it| seen.insert(it.name.clone()));
    Ok(removed)
}

fn removed_from(file: &ChangedFile, outlines: &Outlines) -> Vec<Defined> {
    let mut removed = definitions::scripts(&file.path, &file.old_text);
    // A pattern rule is no name.
    removed.retain(|script| !script.name.contains('%'));
    if may_have_lost_a_name(file) {
        let mut defined = definitions::read(outlines, &file.path, &file.old_text);
        // A flag has too many spellings to go by one word. The search for survivors knows them.
        defined.retain(|it| it.kind == DriftKind::Flag || file.lost.contains(&it.name));
        removed.extend(defined);
    }
    removed
}

/// Most edits lose no word, or only plain ones, and then nothing is parsed.
fn may_have_lost_a_name(file: &ChangedFile) -> bool {
    let is_name = |word: &String| is_compound(word) || word.starts_with(['-', '"', '\'']);
    file.lost.iter().any(is_name) || flags::derives_flags(&file.old_text)
}

/// The last part of each one's name, folded.
fn added_dependencies(change: &Change) -> FxHashSet<String> {
    let (mut old, mut new) = (FxHashSet::default(), FxHashSet::default());
    for file in &change.files {
        old.extend(dependencies(&file.path, &file.old_text));
        new.extend(dependencies(&file.path, &file.new_text));
    }
    &new - &old
}

fn dependencies(path: &str, text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for declared in ecosystems::declarations(path, text) {
        if declared.what == Declared::Dependency {
            names.extend(declared.name.rsplit('/').next().map(folded));
        }
    }
    names
}

/// Whether a dependency that the same change adds has taken over this file's work: the file now
/// names it, or is gone and was named after it. What the file defined may live on there.
fn is_handed_to(file: &ChangedFile, dependencies: &FxHashSet<String>) -> bool {
    if dependencies.is_empty() || !definitions::scripts(&file.path, &file.old_text).is_empty() {
        return false;
    }
    let is_dependency = |word: &str| dependencies.contains(&folded(word));
    if file.is_deleted() {
        return file.path.split(['/', '.']).any(is_dependency);
    }
    file.gained.iter().any(|word| is_dependency(word))
}
