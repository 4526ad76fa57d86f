//! Dead code that was once in use. Whoever took the use away most likely meant to.

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::{FxHashMap, FxHashSet};

use super::FileChange;
use crate::audit::inventory::{DeadCode, is_source, text_of};
use crate::code::FileClass;
use crate::code::paths::name_of;
use crate::repo::{ObjectId, Repo};
use crate::text::identifiers;

const COMMENT_STARTS: [&str; 4] = ["//", "#", "*", "/*"];
const IMPORT_STARTS: [&str; 4] = ["import ", "from ", "export {", "pub use "];
/// The newest so many old versions are read, which takes about a second.
const MAX_VERSIONS: usize = 5000;

/// Notes the latest commit that took a use of each piece away.
pub(super) fn mark(repo: &Repo, changes: &[FileChange], dead: &mut [DeadCode]) {
    if dead.is_empty() {
        return;
    }
    let places = DeadCode::places_by_name(dead);
    let names_in = |blob: Option<ObjectId>| {
        let text = blob.and_then(|it| text_of(repo, it)).unwrap_or_default();
        DeadNames::in_text(&text, &places)
    };
    let dropped_by = |change: &&FileChange| {
        let DeadNames { mut used, imported } = names_in(change.old);
        if !used.is_empty() {
            let now = names_in(change.new);
            // A common word may stay on in strings after its import has gone.
            let lost_import = |name| imported.contains(name) && !now.imported.contains(name);
            used.retain(|&name| !now.used.contains(name) || lost_import(name));
        }
        used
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

/// Which of today's dead names one version of a file has.
#[derive(Default)]
struct DeadNames<'d> {
    used: FxHashSet<&'d String>,
    imported: FxHashSet<&'d String>,
}

impl<'d> DeadNames<'d> {
    fn in_text(text: &str, dead: &'d FxHashMap<String, Vec<usize>>) -> Self {
        let mut names = Self::default();
        for line in text.lines().map(str::trim_start) {
            let begins = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
            if begins(&COMMENT_STARTS) {
                continue;
            }
            let known = identifiers(line).filter_map(|word| dead.get_key_value(word));
            let known = known.map(|(name, _)| name);
            if begins(&IMPORT_STARTS) {
                names.imported.extend(known);
            } else {
                names.used.extend(known);
            }
        }
        names
    }
}
