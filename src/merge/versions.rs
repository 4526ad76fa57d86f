//! Three versions of one claim, and which side has the newer value of a field.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use super::Side;
use crate::catalog::{Claim, EDITS, Edits, Key, Stamp};

/// Only in a virtual merge base: the fields on which the real bases disagreed.
pub const DISPUTED: Key<BTreeSet<String>> = Key::new("disputed");

/// The side that changed a value, unless both did.
pub fn changed_side<T: PartialEq>(base: Option<T>, ours: T, theirs: T) -> Option<Side> {
    if ours == theirs || base.as_ref() == Some(&theirs) {
        Some(Side::Ours)
    } else if base == Some(ours) {
        Some(Side::Theirs)
    } else {
        None
    }
}

pub fn disputed_in(claim: &Claim) -> BTreeSet<String> {
    claim.ext.get(DISPUTED).unwrap_or_default()
}

pub struct Versions<'c> {
    pub base: Option<&'c Claim>,
    pub ours: &'c Claim,
    pub theirs: &'c Claim,
    /// The edits that the base, ours and theirs have seen.
    logs: [Edits; 3],
    /// The fields whose value in the base means nothing.
    unknown_in_base: BTreeSet<String>,
}

impl<'c> Versions<'c> {
    pub fn new(base: Option<&'c Claim>, ours: &'c Claim, theirs: &'c Claim) -> Self {
        let log = |claim: &Claim| claim.ext.get(EDITS).unwrap_or_default();
        Self {
            base,
            ours,
            theirs,
            logs: [base.map(log).unwrap_or_default(), log(ours), log(theirs)],
            unknown_in_base: base.map(disputed_in).unwrap_or_default(),
        }
    }

    /// When the base, ours and theirs saw a field edited.
    fn edits_of(&self, field: &str) -> [&BTreeSet<Stamp>; 3] {
        static NEVER: BTreeSet<Stamp> = BTreeSet::new();
        self.logs
            .each_ref()
            .map(|log| log.get(field).unwrap_or(&NEVER))
    }

    /// Like [`changed_side`], but not misled by a squash.
    ///
    /// After one, both sides have edits that the base lacks, so its value is older than the last
    /// that they shared. The side that has seen more edits is then the newer.
    pub fn changed_side<T: PartialEq>(
        &self,
        field: &str,
        get: impl Fn(&'c Claim) -> T,
    ) -> Option<Side> {
        let [base, ours, theirs] = self.edits_of(field);
        let has_more = |side: &BTreeSet<Stamp>, other: &BTreeSet<Stamp>| {
            side.difference(other).any(|at| !base.contains(at))
        };
        let mut old = self.base.filter(|_| !self.unknown_in_base.contains(field));
        if old.is_none() || ours.intersection(theirs).any(|at| !base.contains(at)) {
            match (has_more(ours, theirs), has_more(theirs, ours)) {
                (true, false) => return Some(Side::Ours),
                (false, true) => return Some(Side::Theirs),
                (true, true) => old = None,
                (false, false) => {}
            }
        }
        changed_side(old.map(&get), get(self.ours), get(self.theirs))
    }

    /// Joins a list as a set. `field` gives an item's name in the log of edits.
    pub fn joined_set<T: Clone + Ord + Hash + 'c>(
        &self,
        get: impl Fn(&'c Claim) -> &'c [T],
        field: impl Fn(&T) -> String,
    ) -> Vec<T> {
        let old = self.base.map(&get).unwrap_or_default();
        let ours = get(self.ours);
        let theirs = get(self.theirs);
        if ours == theirs {
            return ours.to_vec();
        }
        let stays = |item: &T| {
            let field = field(item);
            match self.changed_side(&field, |claim| get(claim).contains(item)) {
                Some(side) => side.pick(ours, theirs).contains(item),
                // Both touched it and one removed it, or nothing tells that anyone did.
                None => !self.logs.iter().any(|log| log.contains_key(&field)),
            }
        };
        // The order must not depend on which side is ours: a changed list leads, then the greater.
        let (first, second) = if (ours != old, ours) > (theirs != old, theirs) {
            (ours, theirs)
        } else {
            (theirs, ours)
        };
        let mut seen = HashSet::new();
        let items = first.iter().chain(second);
        items
            .filter(|&item| seen.insert(item) && stays(item))
            .cloned()
            .collect()
    }

    /// Every edit of either side, but those that one of them has reverted since the base.
    pub fn joined_log(&self) -> Edits {
        let [_, our_log, their_log] = &self.logs;
        let mut log = Edits::new();
        for field in our_log.keys().chain(their_log.keys()) {
            let [base, ours, theirs] = self.edits_of(field);
            for at in ours.union(theirs) {
                if !base.contains(at) || (ours.contains(at) && theirs.contains(at)) {
                    log.entry(field.clone()).or_default().insert(*at);
                }
            }
        }
        log
    }
}
