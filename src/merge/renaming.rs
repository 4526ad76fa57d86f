//! Writes new ids into a claim: its own, those that it refers to, and those in its prose.

use std::borrow::Cow;
use std::collections::HashMap;

use super::Index;
use crate::catalog::{Anchor, Claim, ClaimId, EvidenceId, Ext, Key, RecordId, ids_in, replace_ids};

/// The ids that a record had before merges renumbered it, oldest first.
pub const FORMERLY: Key<Vec<String>> = Key::new("formerly");

/// Far above any real id, with room below `u32::MAX` for more records than a catalog can hold.
const FIRST_PHANTOM: u32 = 4_000_000_000;

/// From old ids to new ones. An id that stays is not in it.
pub type Renaming = HashMap<RecordId, RecordId>;

/// A phantom is a record that the result lacks. It still gets an id, so that a reference to it can
/// be told from one to whatever has its old id now.
pub fn is_phantom(id: RecordId) -> bool {
    id.number() >= FIRST_PHANTOM
}

/// The next number for each kind of record.
#[derive(Clone, Copy, PartialEq)]
pub struct Counters {
    pub claim: u32,
    pub evidence: u32,
}

impl Counters {
    pub const PHANTOMS: Self = Self {
        claim: FIRST_PHANTOM,
        evidence: FIRST_PHANTOM,
    };

    fn counter(&mut self, like: RecordId) -> &mut u32 {
        match like {
            RecordId::Claim(_) => &mut self.claim,
            RecordId::Evidence(_) => &mut self.evidence,
        }
    }

    /// Takes the next id for a record of this kind.
    pub fn allot(&mut self, like: RecordId) -> RecordId {
        let counter = self.counter(like);
        let number = *counter;
        *counter = number.saturating_add(1);
        match like {
            RecordId::Claim(_) => RecordId::Claim(ClaimId(number)),
            RecordId::Evidence(_) => RecordId::Evidence(EvidenceId(number)),
        }
    }

    /// Makes sure that this id is never handed out.
    pub fn pass(&mut self, id: RecordId) {
        let counter = self.counter(id);
        *counter = id.number().saturating_add(1).max(*counter);
    }
}

/// From one catalog's ids to another's. Records that the other lacks become phantoms.
pub fn renaming(from: &Index, to: &Index) -> Renaming {
    let mut phantoms = Counters::PHANTOMS;
    let mut renaming = Renaming::new();
    for &(old, key) in &from.records {
        let new = to.id(key).unwrap_or_else(|| phantoms.allot(old));
        if new != old {
            renaming.insert(old, new);
        }
    }
    renaming
}

/// Notes the id that a record is losing.
pub fn remember(ext: &mut Ext, old: RecordId) {
    let mut names = ext.get(FORMERLY).unwrap_or_default();
    names.push(old.to_string());
    ext.set(FORMERLY, &names);
}

pub fn rewrite(claim: &mut Claim, renaming: &Renaming) {
    visit_ids(claim, &mut |id| renaming.get(&id).copied());
}

/// Visits every id in a claim, its own too, and replaces those for which `visit` has another.
pub fn visit_ids(claim: &mut Claim, visit: &mut impl FnMut(RecordId) -> Option<RecordId>) {
    for id in claim.derived_from.iter_mut().chain([&mut claim.id]) {
        if let Some(RecordId::Claim(new)) = visit(RecordId::Claim(*id)) {
            *id = new;
        }
    }
    let cited = claim
        .verdicts
        .iter_mut()
        .flat_map(|verdict| &mut verdict.evidence_ids);
    for id in cited.chain(claim.evidence.iter_mut().map(|item| &mut item.id)) {
        if let Some(RecordId::Evidence(new)) = visit(RecordId::Evidence(*id)) {
            *id = new;
        }
    }

    for verdict in &mut claim.verdicts {
        visit_prose(&mut verdict.rationale, &[], visit);
    }
    for text in claim.source.iter_mut().chain(&mut claim.status.reason) {
        visit_prose(text, &[], visit);
    }
    visit_prose(&mut claim.statement, &[], visit);
    for item in &mut claim.evidence {
        let quoted = match &item.anchor {
            Some(Anchor::Search(search)) => {
                ids_in(&format!("{} {}", search.pattern, search.scope.join(" ")))
            }
            Some(Anchor::File(file)) => ids_in(&file.path),
            None => Vec::new(),
        };
        visit_prose(&mut item.locator, &quoted, visit);
        match item.anchor {
            Some(Anchor::File(_)) => visit_prose(&mut item.summary, &quoted, visit),
            _ => visit_prose(&mut item.summary, &[], visit),
        }
    }
}

/// An id that is `quoted` from an anchor's pattern or path is text in the repository, and stays.
fn visit_prose(
    text: &mut String,
    quoted: &[RecordId],
    visit: &mut impl FnMut(RecordId) -> Option<RecordId>,
) {
    let renamed = replace_ids(text, |id| {
        if quoted.contains(&id) {
            return None;
        }
        visit(id).map(|new| new.to_string())
    });
    if let Cow::Owned(renamed) = renamed {
        *text = renamed;
    }
}
