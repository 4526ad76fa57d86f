//! Dead code that was once in use. Whoever took the use away most likely meant to.

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::FileChange;
use crate::audit::inventory::{DeadCode, is_source, text_of};
use crate::code::FileClass;
use crate::code::paths::name_of;
use crate::repo::{ObjectId, Repo};

/// Lines that begin so use nothing.
const NOT_USES: [&str; 8] = [
    "//", "#", "*", "/*", "import ", "from ", "export {", "pub use ",
];
/// The newest so many old versions are read, which takes about a second.
const MAX_VERSIONS: usize = 5000;

/// Notes the latest commit that took a use of each piece away.
pub(super) fn mark(repo: &Repo, changes: &[FileChange], dead: &mut [DeadCode]) {
    if dead.is_empty() {
        return;
    }
    let places = DeadCode::places_by_name(dead);
    let dead_names_in = |blob: Option<ObjectId>| -> FxHashSet<&String> {
        let text = blob.and_then(|it| text_of(repo, it)).unwrap_or_default();
        let known = used_words(&text).filter_map(|word| places.get_key_value(word));
        known.map(|(name, _)| name).collect()
    };
    let dropped_by = |change: &&FileChange| {
        let mut names = dead_names_in(change.old);
        if !names.is_empty() {
            let kept = dead_names_in(change.new);
            names.retain(|name| !kept.contains(name));
        }
        names
    };
    let versions = changes.iter().filter(|it| replaces_product_code(it));
    let versions: Vec<&FileChange> = versions.take(MAX_VERSIONS).collect();
    let dropped: Vec<FxHashSet<&String>> = versions.par_iter().map(dropped_by).collect();
    for (change, names) in versions.into_iter().zip(dropped) {
        for &index in names.into_iter().flat_map(|name| &places[name]) {
            let code = &mut dead[index];
            // A file that is moved takes its own definitions away.
            if code.dropped_in.is_none() && name_of(&code.path) != name_of(&change.path) {
                code.dropped_in = change.commit.map(|commit| commit.to_string());
            }
        }
    }
}

/// A use that is lost by what is not yet committed is still worth a word.
fn replaces_product_code(change: &FileChange) -> bool {
    change.commit.is_some()
        && change.old.is_some()
        && is_source(&change.path)
        && FileClass::of(&change.path) == FileClass::Product
}

fn used_words(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(str::trim_start);
    lines
        .filter(|line| !NOT_USES.iter().any(|start| line.starts_with(start)))
        .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
}
