//! What a catalog has lost since an earlier one. Recomputing seals hides none of it.

use std::collections::HashMap;
use std::fmt::{self, Display};

use super::index::verdict_marks;
use super::renaming::{Renaming, is_phantom, renaming, rewrite};
use super::{FORMERLY, Index, RecordKey};
use crate::catalog::{
    Catalog, Claim, Evidence, Ext, Identity, MAC, RecordId, Stamp, ids_in, vocabulary,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Claim,
    Evidence(RecordKey),
    Verdict(Stamp),
    Retirement,
}

vocabulary! {
    LossKind {
        Deleted = "deleted",
        Altered = "altered",
        ExtAltered = "ext_altered",
        Moved = "moved",
    }
}

#[derive(Clone, Debug)]
pub struct Loss {
    pub claim: Identity,
    pub part: Part,
    pub kind: LossKind,
    /// What the earlier catalog called the claim or evidence item, and what the later one does.
    pub id: RecordId,
    pub new_id: Option<RecordId>,
    pub record: String,
}

impl Loss {
    fn new(claim: Identity, id: RecordId, part: Part, kind: LossKind) -> Self {
        Self {
            claim,
            part,
            kind,
            id,
            new_id: None,
            record: id.to_string(),
        }
    }

    pub fn is_of_same_record(&self, other: &Self) -> bool {
        (self.claim, self.part) == (other.claim, other.part)
    }

    pub fn is_retirement(&self) -> bool {
        self.part == Part::Retirement
    }

    /// Whether this catalog has what was lost. For a moved id, it has to have the old one.
    pub fn is_in(&self, catalog: &Catalog, index: &Index) -> bool {
        let Some(claim) = index.claim(catalog, self.claim) else {
            return false;
        };
        let has = |id: Option<RecordId>| {
            id.is_some_and(|id| self.kind != LossKind::Moved || id == self.id)
        };
        match self.part {
            Part::Claim => has(Some(RecordId::Claim(claim.id))),
            Part::Evidence(key) => has(index.id(key)),
            Part::Verdict(at) => claim
                .verdicts
                .iter()
                .any(|verdict| verdict.recorded_at == at),
            Part::Retirement => !claim.is_active(),
        }
    }
}

impl Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let record = &self.record;
        match (self.kind, self.new_id) {
            (LossKind::Moved, Some(new)) => write!(f, "{record} has become {new}"),
            (LossKind::Deleted, _) => write!(f, "{record} was deleted"),
            (LossKind::ExtAltered, _) => write!(f, "the ext of {record} was altered or dropped"),
            _ => write!(f, "{record} was altered"),
        }
    }
}

/// A merge that renumbers a record changes its `mac` and `formerly`, and nothing else.
fn same_ext(a: &Ext, b: &Ext) -> bool {
    let lasting = |(key, _): &(&String, _)| *key != MAC.name && *key != FORMERLY.name;
    a.0.iter().filter(lasting).eq(b.0.iter().filter(lasting))
}

/// Whether a text that `was` is `now` the same but for its ids. `renamed` is how it should read.
fn same_text(was: &str, renamed: &str, now: &str) -> bool {
    // A mention of a record that is gone has no right id, and that loss is reported by itself.
    now == renamed || (now == was && ids_in(renamed).into_iter().any(is_phantom))
}

/// Two versions of a catalog, with what it takes to find a record of one in the other.
pub(super) struct Pair<'c> {
    pub old: &'c Catalog,
    pub new: &'c Catalog,
    pub old_index: Index,
    pub new_index: Index,
    /// From the old ids to the new ones.
    pub renaming: Renaming,
}

impl<'c> Pair<'c> {
    pub fn of(old: &'c Catalog, new: &'c Catalog) -> Self {
        let (old_index, new_index) = rayon::join(|| Index::new(old), || Index::new(new));
        Self {
            old,
            new,
            renaming: renaming(&old_index, &new_index),
            old_index,
            new_index,
        }
    }
}

pub fn losses(old: &Catalog, new: &Catalog) -> Vec<Loss> {
    losses_in(&Pair::of(old, new))
}

pub(super) fn losses_in(pair: &Pair) -> Vec<Loss> {
    let keys: HashMap<RecordId, RecordKey> = pair.old_index.records.iter().copied().collect();
    let mut losses = Vec::new();
    for before in &pair.old.claims {
        let id = RecordId::Claim(before.id);
        let claim = keys[&id].claim();
        let loss = |part, kind| Loss::new(claim, id, part, kind);
        let Some(after) = pair.new_index.claim(pair.new, claim) else {
            losses.push(loss(Part::Claim, LossKind::Deleted));
            continue;
        };
        if after.id != before.id {
            let new_id = Some(RecordId::Claim(after.id));
            losses.push(Loss {
                new_id,
                ..loss(Part::Claim, LossKind::Moved)
            });
        } else if pair.renaming.is_empty() && before == after {
            continue;
        }
        let mut expected = before.clone();
        rewrite(&mut expected, &pair.renaming);
        let comparison = Comparison {
            claim,
            before,
            expected,
            after,
        };
        comparison.evidence(&keys, &mut losses);
        comparison.verdicts(&mut losses);
        if let Some(kind) = comparison.retirement() {
            let record = format!("the retirement of {id}");
            losses.push(Loss {
                record,
                ..loss(Part::Retirement, kind)
            });
        }
    }
    losses
}

/// One claim in the earlier catalog and in the later one.
struct Comparison<'c> {
    claim: Identity,
    before: &'c Claim,
    /// The earlier version with the later catalog's ids.
    expected: Claim,
    after: &'c Claim,
}

impl Comparison<'_> {
    fn evidence(&self, keys: &HashMap<RecordId, RecordKey>, losses: &mut Vec<Loss>) {
        for (was, renamed) in self.before.evidence.iter().zip(&self.expected.evidence) {
            if let Some(kind) = self.item_loss(was, renamed) {
                let id = RecordId::Evidence(was.id);
                let loss = Loss::new(self.claim, id, Part::Evidence(keys[&id]), kind);
                let new_id = Some(RecordId::Evidence(renamed.id));
                losses.push(Loss { new_id, ..loss });
            }
        }
    }

    fn item_loss(&self, was: &Evidence, renamed: &Evidence) -> Option<LossKind> {
        let Some(now) = self.after.item(renamed.id) else {
            let mut items = self.after.evidence.iter();
            return Some(missing(
                items.any(|item| item.recorded_at == was.recorded_at),
            ));
        };
        if !same_text(&was.locator, &renamed.locator, &now.locator)
            || !same_text(&was.summary, &renamed.summary, &now.summary)
        {
            Some(LossKind::Altered)
        } else if !same_ext(&was.ext, &now.ext) {
            Some(LossKind::ExtAltered)
        } else if now.id != was.id {
            Some(LossKind::Moved)
        } else {
            None
        }
    }

    fn verdicts(&self, losses: &mut Vec<Loss>) {
        let id = RecordId::Claim(self.before.id);
        let marks = verdict_marks(self.after);
        let mut last_place = None;
        for (index, mark) in verdict_marks(self.before).into_iter().enumerate() {
            let place = marks.iter().position(|other| *other == mark);
            let kind = match place {
                Some(place) => self.verdict_loss(index, place, last_place),
                None => Some(missing(marks.iter().any(|other| other.at == mark.at))),
            };
            if let Some(kind) = kind {
                let loss = Loss::new(self.claim, id, Part::Verdict(mark.at), kind);
                let record = format!("verdict {} of {id}", index + 1);
                losses.push(Loss { record, ..loss });
            }
            last_place = last_place.max(place);
        }
    }

    /// The verdict was at `index` and is at `place`. Those before it now reach to `last_place`.
    fn verdict_loss(
        &self,
        index: usize,
        place: usize,
        last_place: Option<usize>,
    ) -> Option<LossKind> {
        let was = &self.before.verdicts[index];
        let renamed = &self.expected.verdicts[index];
        let now = &self.after.verdicts[place];
        // Putting an old verdict after the current one would make it count again.
        let was_current = index + 1 == self.before.verdicts.len();
        let is_overruled =
            |last: usize| place < last && self.after.verdicts[last].verdict != now.verdict;
        if now.evidence_ids != renamed.evidence_ids
            || !same_text(&was.rationale, &renamed.rationale, &now.rationale)
            || (was_current && last_place.is_some_and(is_overruled))
        {
            Some(LossKind::Altered)
        } else if !same_ext(&was.ext, &now.ext) {
            Some(LossKind::ExtAltered)
        } else {
            None
        }
    }

    fn retirement(&self) -> Option<LossKind> {
        if self.before.is_active() {
            return None;
        }
        let was = self.before.status.reason.as_ref()?;
        let renamed = self.expected.status.reason.as_ref()?;
        if self.after.is_active() {
            return Some(LossKind::Deleted);
        }
        let now = &self.after.status;
        let is_intact = now.retired_at == self.before.status.retired_at
            && now
                .reason
                .as_ref()
                .is_some_and(|now| same_text(was, renamed, now));
        (!is_intact).then_some(LossKind::Altered)
    }
}

/// A record that cannot be found was altered if another from the same instant stands in its place.
fn missing(has_stand_in: bool) -> LossKind {
    if has_stand_in {
        LossKind::Altered
    } else {
        LossKind::Deleted
    }
}
