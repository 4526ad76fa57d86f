//! What a catalog has lost since an earlier one. Recomputing seals hides none of it.

use std::fmt::{self, Display};

use super::index::verdict_marks;
use super::numbering::{renaming, rewrite};
use super::*;
use crate::catalog::{Ext, MAC, Stamp, vocabulary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Claim,
    Evidence(RecordKey),
    Verdict(Stamp),
    Retirement,
}

vocabulary! {
    LossKind { Deleted = "deleted", Altered = "altered", ExtAltered = "ext_altered", Moved = "moved" }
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

pub fn losses(old: &Catalog, new: &Catalog) -> Vec<Loss> {
    let (old_index, new_index) = rayon::join(|| Index::new(old), || Index::new(new));
    let renaming = renaming(&old_index, &new_index);
    let keys: HashMap<RecordId, RecordKey> = old_index.records.iter().copied().collect();
    let mut losses = Vec::new();
    for before in &old.claims {
        let own_id = RecordId::Claim(before.id);
        let claim = keys[&own_id].claim();
        let mut lose = |part, kind, id, new_id, record| {
            losses.push(Loss {
                claim,
                part,
                kind,
                id,
                new_id,
                record,
            })
        };
        let Some(after) = new_index.claim(new, claim) else {
            lose(
                Part::Claim,
                LossKind::Deleted,
                own_id,
                None,
                own_id.to_string(),
            );
            continue;
        };
        if after.id != before.id {
            lose(
                Part::Claim,
                LossKind::Moved,
                own_id,
                Some(RecordId::Claim(after.id)),
                own_id.to_string(),
            );
        } else if renaming.is_empty() && before == after {
            continue;
        }
        let mut expected = before.clone();
        rewrite(&mut expected, &renaming);
        // A mention of a record that is gone has no right id any more, and the loss of that record is reported.
        let same_text = |was: &str, renamed: &str, now: &str| {
            now == renamed || (now == was && mentions_phantom(renamed))
        };

        for (was, renamed) in before.evidence.iter().zip(&expected.evidence) {
            let id = RecordId::Evidence(was.id);
            let mut lose = |kind| {
                lose(
                    Part::Evidence(keys[&id]),
                    kind,
                    id,
                    Some(RecordId::Evidence(renamed.id)),
                    id.to_string(),
                )
            };
            match after.item(renamed.id) {
                None if after
                    .evidence
                    .iter()
                    .any(|item| item.recorded_at == was.recorded_at) =>
                {
                    lose(LossKind::Altered)
                }
                None => lose(LossKind::Deleted),
                Some(now)
                    if !same_text(&was.locator, &renamed.locator, &now.locator)
                        || !same_text(&was.summary, &renamed.summary, &now.summary) =>
                {
                    lose(LossKind::Altered)
                }
                Some(now) if !same_ext(&was.ext, &now.ext) => lose(LossKind::ExtAltered),
                Some(now) if now.id != was.id => lose(LossKind::Moved),
                Some(_) => {}
            }
        }

        let marks = verdict_marks(after);
        let mut last_place = None;
        for (index, mark) in verdict_marks(before).into_iter().enumerate() {
            let (was, renamed, place) = (
                &before.verdicts[index],
                &expected.verdicts[index],
                marks.iter().position(|other| *other == mark),
            );
            let mut lose = |kind| {
                lose(
                    Part::Verdict(mark.at),
                    kind,
                    own_id,
                    None,
                    format!("verdict {} of {own_id}", index + 1),
                )
            };
            let is_current = index + 1 == before.verdicts.len();
            match place.map(|place| &after.verdicts[place]) {
                None if marks.iter().any(|other| other.at == mark.at) => lose(LossKind::Altered),
                None => lose(LossKind::Deleted),
                Some(now)
                    if now.evidence_ids != renamed.evidence_ids
                        || !same_text(&was.rationale, &renamed.rationale, &now.rationale) =>
                {
                    lose(LossKind::Altered)
                }
                // Putting an old verdict after the current one would make it count again.
                Some(now)
                    if is_current
                        && place < last_place
                        && last_place
                            .is_some_and(|last| after.verdicts[last].verdict != now.verdict) =>
                {
                    lose(LossKind::Altered)
                }
                Some(now) if !same_ext(&was.ext, &now.ext) => lose(LossKind::ExtAltered),
                Some(_) => {}
            }
            last_place = last_place.max(place);
        }

        if let (false, Some(was), Some(renamed)) = (
            before.is_active(),
            &before.status.reason,
            &expected.status.reason,
        ) {
            let intact = after.status.retired_at == before.status.retired_at
                && after
                    .status
                    .reason
                    .as_ref()
                    .is_some_and(|now| same_text(was, renamed, now));
            if after.is_active() || !intact {
                let kind = if after.is_active() {
                    LossKind::Deleted
                } else {
                    LossKind::Altered
                };
                lose(
                    Part::Retirement,
                    kind,
                    own_id,
                    None,
                    format!("the retirement of {own_id}"),
                );
            }
        }
    }
    losses
}

fn mentions_phantom(text: &str) -> bool {
    crate::catalog::replace_ids(text, |id| {
        super::numbering::is_phantom(id).then(String::new)
    }) != text
}
