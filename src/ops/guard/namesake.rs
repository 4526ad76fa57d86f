//! Telling a damaged catalog from another program's file of the same name.

use std::collections::HashSet;

use crate::ops::Workspace;
use crate::repo::{Commit, Snapshot};
use crate::text::{decode, read_bytes};

/// A property of every catalog, which no other format is likely to have.
const MARK: &str = "next_claim_seq";
/// A repository with a namesake pays for this search in every commit.
const MAX_COMMITS: usize = 200;

/// Whether the file is a catalog, however damaged, or lately was one.
pub(super) fn was_ever_ours(ws: &Workspace, staged: Snapshot, parents: &[Commit]) -> bool {
    // A filter may store a catalog as something else.
    if read_bytes(&ws.file.path).is_ok_and(|bytes| has_mark(&bytes)) {
        return true;
    }
    let history = |parent: &Commit| ws.repo.first_parents(parent.clone()).take(MAX_COMMITS);
    let committed = parents
        .iter()
        .flat_map(history)
        .map(|commit| commit.snapshot);
    let mut seen = HashSet::new();
    for snapshot in [staged].into_iter().chain(committed) {
        // What cannot be read may be ours.
        let Ok(blob) = ws.catalog_blob(snapshot) else {
            return true;
        };
        if let Some(blob) = blob
            && seen.insert(blob)
            && ws.repo.blob(blob).ok().is_none_or(|bytes| has_mark(&bytes))
        {
            return true;
        }
    }
    false
}

fn has_mark(bytes: &[u8]) -> bool {
    decode(bytes).contains(MARK)
}
