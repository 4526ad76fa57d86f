//! Gives every record of a join its id in the result.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::index::Indexed;
use super::renaming::{Counters, Renaming, remember, rewrite};
use super::{Index, Keeper, Mode, RecordKey, Selection, Side, Sides};
use crate::catalog::{Catalog, ClaimId, RecordId};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Renumbered {
    pub side: Side,
    pub old: RecordId,
    pub new: RecordId,
}

/// Each record's id in the result.
type Ids = HashMap<RecordKey, RecordId>;

/// Published ids come first, then the keeper's, and the rest get numbers from its counters.
///
/// The keeper nearly always has every published id that the other side has. After cherry-picks it
/// may not.
fn assign<'r>(
    published: Ids,
    kept: &'r [Indexed],
    arriving: impl Iterator<Item = &'r Indexed>,
    counters: &mut Counters,
) -> Ids {
    let mut ids = published;
    let mut taken: HashSet<RecordId> = ids.values().copied().collect();
    // Claim ids keep their order and have no gaps, so a displaced one takes the later ones along.
    let mut first_displaced = None;
    for &(id, key) in kept {
        let stays = match ids.get(&key) {
            Some(&published) => published == id,
            None => !taken.contains(&id),
        };
        if let RecordId::Claim(ClaimId(number)) = id
            && (!stays || first_displaced.is_some())
        {
            counters.claim = *first_displaced.get_or_insert(number);
        } else if stays {
            ids.insert(key, id);
            taken.insert(id);
        }
    }
    for &(old, key) in kept.iter().chain(arriving) {
        ids.entry(key).or_insert_with(|| {
            let mut id = counters.allot(old);
            while taken.contains(&id) {
                id = counters.allot(old);
            }
            id
        });
    }
    for id in taken {
        counters.pass(id);
    }
    ids
}

fn published_ids<'s>(
    side: &'s Index,
    published: &'s HashSet<RecordId>,
) -> impl Iterator<Item = (RecordKey, RecordId)> {
    let records = side.records.iter().filter(|(id, _)| published.contains(id));
    records.map(|&(id, key)| (key, id))
}

/// From a side's ids to the result's. A record that has none there yet becomes a phantom.
fn renaming_into(side: &Index, ids: &mut Ids, phantoms: &mut Counters) -> Renaming {
    let mut renaming = Renaming::new();
    for &(old, key) in &side.records {
        let new = *ids.entry(key).or_insert_with(|| phantoms.allot(old));
        if new != old {
            renaming.insert(old, new);
        }
    }
    renaming
}

/// The records whose ids change.
#[derive(Default)]
struct Moves {
    reported: Vec<Renumbered>,
    /// Each id that neither side had for its record, with the old one.
    formerly: HashMap<RecordId, RecordId>,
}

impl Moves {
    fn note(&mut self, side: Side, own: &Index, opposite: &Index, ids: &Ids, mode: Mode) {
        for &(old, key) in &own.records {
            let Some(&new) = ids.get(&key).filter(|&&new| new != old) else {
                continue;
            };
            let is_news = opposite.id(key) != Some(new);
            if is_news {
                self.formerly.insert(new, old);
            }
            // Each later pick of a rebase would otherwise report the earlier ones' records again.
            if is_news || mode != Mode::Replay {
                self.reported.push(Renumbered { side, old, new });
            }
        }
    }
}

pub(super) struct Numbering {
    pub keeper: Side,
    pub counters: Counters,
    pub has_phantoms: bool,
    moves: Moves,
    /// By id in the result.
    keys: HashMap<RecordId, RecordKey>,
    base: Renaming,
    ours: Renaming,
    theirs: Renaming,
}

impl Numbering {
    pub fn new(sides: &Sides, mode: Mode, keeper: &Keeper, selection: &Selection) -> Self {
        let (base, (ours, theirs)) = rayon::join(
            || Index::new(&sides.base),
            || rayon::join(|| Index::new(&sides.ours), || Index::new(&sides.theirs)),
        );
        let survives = |key: RecordKey| {
            let wanted = mode != Mode::Replay || !base.has(key) || selection.brought.contains(&key);
            ours.has(key) || (wanted && !selection.dropped.contains(&key.claim()))
        };
        // Their ids can stay only if all their records do, or the result would have gaps.
        let [our_published, their_published] = &keeper.published;
        let mut published: Ids = published_ids(&ours, our_published).collect();
        let keeper = if theirs.records.iter().all(|&(_, key)| survives(key)) {
            published.extend(published_ids(&theirs, their_published));
            keeper.side
        } else {
            Side::Ours
        };
        let (kept, other) = keeper.first(&ours, &theirs);
        let catalog = keeper.pick(&sides.ours, &sides.theirs);
        let mut counters = Counters {
            claim: catalog.next_claim_seq,
            evidence: catalog.next_evidence_seq,
        };
        let arriving = other.records.iter().filter(|&&(_, key)| survives(key));
        let mut ids = assign(published, &kept.records, arriving, &mut counters);

        let mut moves = Moves::default();
        moves.note(keeper.other(), other, kept, &ids, mode);
        moves.note(keeper, kept, other, &ids, mode);
        let mut phantoms = Counters::PHANTOMS;
        Self {
            keeper,
            counters,
            moves,
            base: renaming_into(&base, &mut ids, &mut phantoms),
            ours: renaming_into(&ours, &mut ids, &mut phantoms),
            theirs: renaming_into(&theirs, &mut ids, &mut phantoms),
            has_phantoms: phantoms != Counters::PHANTOMS,
            keys: ids.into_iter().map(|(key, id)| (id, key)).collect(),
        }
    }

    pub fn key(&self, id: RecordId) -> RecordKey {
        self.keys[&id]
    }

    /// What their side calls a record that has another id in the result.
    pub fn their_id(&self, id: RecordId) -> Option<RecordId> {
        let (&old, _) = self.theirs.iter().find(|&(_, &new)| new == id)?;
        Some(old)
    }

    /// The catalogs' claims are no longer in order of id afterwards.
    pub fn apply(&self, mut sides: Sides) -> Sides {
        rewrite_all(&mut sides.base, &self.base);
        rewrite_all(&mut sides.ours, &self.ours);
        rewrite_all(&mut sides.theirs, &self.theirs);
        let formerly = &self.moves.formerly;
        for claim in sides.ours.claims.iter_mut().chain(&mut sides.theirs.claims) {
            if let Some(&old) = formerly.get(&RecordId::Claim(claim.id)) {
                remember(&mut claim.ext, old);
            }
            for item in &mut claim.evidence {
                if let Some(&old) = formerly.get(&RecordId::Evidence(item.id)) {
                    remember(&mut item.ext, old);
                }
            }
        }
        sides
    }

    pub fn into_renumbered(self) -> Vec<Renumbered> {
        self.moves.reported
    }
}

fn rewrite_all(catalog: &mut Catalog, renaming: &Renaming) {
    if renaming.is_empty() {
        return;
    }
    for claim in &mut catalog.claims {
        rewrite(claim, renaming);
    }
}
