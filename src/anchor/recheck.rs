//! Rechecks many anchors at once, so that they share their passes over the repository.

use std::collections::HashMap;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::anchored::{Anchored, Pin};
use super::files;
use super::item::Item;
use super::kinds::{AnchorKind, Family};
use super::searches;
use crate::code::Outlines;
use crate::repo::{Cache, Repo, Snapshot};

/// What every part of a recheck shares.
pub struct RecheckContext<'a> {
    pub repo: &'a Repo,
    pub cache: &'a Cache,
    pub outlines: Outlines<'a>,
    pub target: Snapshot,
    /// By the id of the commit, as the anchors spell it.
    pinned: HashMap<&'a str, Option<Snapshot>>,
}

impl<'a> RecheckContext<'a> {
    fn new(repo: &'a Repo, cache: &'a Cache, anchors: &[Anchored<'a>], target: Snapshot) -> Self {
        let mut pinned = HashMap::new();
        for commit in anchors.iter().map(Anchored::commit) {
            let snapshot = || Some(repo.commit(repo.parse_id(commit)?)?.snapshot);
            pinned.entry(commit).or_insert_with(snapshot);
        }
        Self {
            repo,
            cache,
            outlines: Outlines::new(repo),
            target,
            pinned,
        }
    }

    /// `None` if this clone lacks the commit.
    pub fn pinned_snapshot(&self, commit: &str) -> Option<Snapshot> {
        *self.pinned.get(commit)?
    }
}

/// One item for each anchor, in the same order.
pub fn recheck(repo: &Repo, cache: &Cache, anchors: &[Anchored], target: Snapshot) -> Vec<Item> {
    let context = RecheckContext::new(repo, cache, anchors, target);
    let decode = |anchored| AnchorKind::decode(anchored, &context.outlines);
    let kinds: Vec<AnchorKind> = anchors.par_iter().map(decode).collect();
    let mut file_kinds = Vec::new();
    let mut search_kinds = Vec::new();
    for kind in &kinds {
        match kind.family() {
            Family::File(file) => file_kinds.push(file),
            Family::Search(search) => search_kinds.push(search),
        }
    }
    let (file_items, search_items) = rayon::join(
        || files::recheck(&context, &file_kinds),
        || searches::recheck(&context, &search_kinds),
    );
    let mut file_items = file_items.into_iter();
    let mut search_items = search_items.into_iter();
    let next_item = |anchored: &Anchored| match anchored.pin {
        Pin::File(_) => file_items.next(),
        Pin::Search(_) => search_items.next(),
    };
    anchors.iter().filter_map(next_item).collect()
}
