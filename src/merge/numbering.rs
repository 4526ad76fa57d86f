//! Gives every record its id in the result, and rewrites references to match.

use std::collections::HashMap;

use serde::Serialize;

use super::*;
use crate::catalog::{Anchor, EvidenceId, Ext, Key, replace_ids};

/// The ids that a record had before merges renumbered it, oldest first.
pub const FORMERLY: Key<Vec<String>> = Key::new("formerly");

/// Records that do not survive are numbered from here, so that a reference to one can be told.
const FIRST_PHANTOM: u32 = 4_000_000_000;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Renumbered {
    pub side: Side,
    pub old: RecordId,
    pub new: RecordId,
}

pub type Renaming = HashMap<RecordId, RecordId>;

pub fn is_phantom(id: RecordId) -> bool {
    let (RecordId::Claim(ClaimId(number)) | RecordId::Evidence(EvidenceId(number))) = id;
    number >= FIRST_PHANTOM
}

/// Takes the next number for a record of this kind. The claims' counter comes first.
fn allot(counters: &mut [u32; 2], like: RecordId) -> RecordId {
    let counter = &mut counters[usize::from(matches!(like, RecordId::Evidence(_)))];
    let number = std::mem::replace(counter, counter.saturating_add(1));
    match like {
        RecordId::Claim(_) => RecordId::Claim(ClaimId(number)),
        RecordId::Evidence(_) => RecordId::Evidence(EvidenceId(number)),
    }
}

/// From one catalog's ids to another's. Records that the other lacks become phantoms.
pub fn renaming(from: &Index, to: &Index) -> Renaming {
    let mut phantoms = [FIRST_PHANTOM; 2];
    let pairs = from
        .records
        .iter()
        .map(|&(id, key)| (id, to.id(key).unwrap_or_else(|| allot(&mut phantoms, id))));
    pairs.filter(|(old, new)| old != new).collect()
}

type Record = (RecordId, RecordKey);

/// Published ids come first, then the keeper's, and whatever is left is numbered from the keeper's counters.
///
/// The keeper nearly always has every published id that the other side has. After cherry-picks it may not.
fn assign<'r>(
    published: impl Iterator<Item = &'r Record>,
    kept: &'r [Record],
    arriving: impl Iterator<Item = &'r Record>,
    counters: &mut [u32; 2],
) -> HashMap<RecordKey, RecordId> {
    let mut ids: HashMap<RecordKey, RecordId> = published.map(|&(id, key)| (key, id)).collect();
    let mut taken: HashSet<RecordId> = ids.values().copied().collect();
    // Claim ids have no gaps and keep their order, so after one is displaced the rest are numbered again.
    let mut displaced = None;
    for &(id, key) in kept {
        let stays = ids
            .get(&key)
            .map_or(!taken.contains(&id), |&published| published == id);
        match id {
            RecordId::Claim(ClaimId(number)) if !stays || displaced.is_some() => {
                counters[0] = *displaced.get_or_insert(number)
            }
            _ if stays => _ = (ids.insert(key, id), taken.insert(id)),
            _ => {}
        }
    }
    for &(old, key) in kept.iter().chain(arriving) {
        let free = || {
            std::iter::repeat_with(|| allot(counters, old))
                .find(|id| !taken.contains(id))
                .expect("the iterator has no end")
        };
        ids.entry(key).or_insert_with(free);
    }
    for id in taken {
        let (counter, number) = match id {
            RecordId::Claim(ClaimId(number)) => (&mut counters[0], number),
            RecordId::Evidence(EvidenceId(number)) => (&mut counters[1], number),
        };
        *counter = number.saturating_add(1).max(*counter);
    }
    ids
}

pub(super) struct Numbering {
    pub keeper: Side,
    pub counters: [u32; 2],
    pub renumbered: Vec<Renumbered>,
    pub has_phantoms: bool,
    keys: HashMap<RecordId, RecordKey>,
    /// For the base, ours and theirs.
    renamings: [Renaming; 3],
    /// Each id that neither side had for its record, with the old one.
    arrivals: Renaming,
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
        let whole = theirs.records.iter().all(|&(_, key)| survives(key));
        let (published, keeper) = (
            &keeper.published,
            if whole { keeper.side } else { Side::Ours },
        );
        let (kept, other, catalog) = keeper.pick(
            (&ours, &theirs, &sides.ours),
            (&theirs, &ours, &sides.theirs),
        );
        let mut counters = [catalog.next_claim_seq, catalog.next_evidence_seq];
        let pins = [&ours, &theirs]
            .into_iter()
            .zip(published)
            .take(if whole { 2 } else { 1 });
        let pins = pins.flat_map(|(side, published)| {
            side.records.iter().filter(|(id, _)| published.contains(id))
        });
        let arriving = other.records.iter().filter(|&&(_, key)| survives(key));
        let mut ids = assign(pins, &kept.records, arriving, &mut counters);

        let (mut renumbered, mut arrivals) = (Vec::new(), Renaming::new());
        for (side, own, opposite) in [(keeper.other(), other, kept), (keeper, kept, other)] {
            for (old, key, new) in own.records.iter().filter_map(|&(old, key)| {
                Some((old, key, *ids.get(&key).filter(|&&new| new != old)?))
            }) {
                let is_news = opposite.id(key) != Some(new);
                arrivals.extend(is_news.then_some((new, old)));
                // Each later pick of a rebase would otherwise report the earlier ones' records again.
                renumbered.extend((is_news || mode != Mode::Replay).then_some(Renumbered {
                    side,
                    old,
                    new,
                }));
            }
        }
        let mut phantoms = [FIRST_PHANTOM; 2];
        let renamings = [&base, &ours, &theirs].map(|side| {
            let pairs = side.records.iter().map(|&(id, key)| {
                (
                    id,
                    *ids.entry(key).or_insert_with(|| allot(&mut phantoms, id)),
                )
            });
            pairs.filter(|(old, new)| old != new).collect()
        });
        let keys = ids.into_iter().map(|(key, id)| (id, key)).collect();
        Self {
            keeper,
            counters,
            renumbered,
            has_phantoms: phantoms != [FIRST_PHANTOM; 2],
            keys,
            renamings,
            arrivals,
        }
    }

    pub fn key(&self, id: RecordId) -> RecordKey {
        self.keys[&id]
    }

    /// What their side calls a record.
    pub fn their_id(&self, id: RecordId) -> Option<RecordId> {
        self.renamings[2]
            .iter()
            .find(|&(_, &new)| new == id)
            .map(|(&old, _)| old)
    }

    /// The catalogs' claims are no longer in order of id afterwards.
    pub fn apply(&self, mut sides: Sides) -> Sides {
        for (catalog, renaming) in [&mut sides.base, &mut sides.ours, &mut sides.theirs]
            .into_iter()
            .zip(&self.renamings)
        {
            catalog
                .claims
                .iter_mut()
                .filter(|_| !renaming.is_empty())
                .for_each(|claim| rewrite(claim, renaming));
        }
        for claim in sides.ours.claims.iter_mut().chain(&mut sides.theirs.claims) {
            let evidence = claim
                .evidence
                .iter_mut()
                .map(|item| (RecordId::Evidence(item.id), &mut item.ext));
            for (id, ext) in evidence.chain([(RecordId::Claim(claim.id), &mut claim.ext)]) {
                self.arrivals
                    .get(&id)
                    .into_iter()
                    .for_each(|&old| remember(ext, old));
            }
        }
        sides
    }
}

pub fn remember(ext: &mut Ext, old: RecordId) {
    let mut names = ext.get(FORMERLY).unwrap_or_default();
    names.push(old.to_string());
    ext.set(FORMERLY, &names);
}

pub fn rewrite(claim: &mut Claim, renaming: &Renaming) {
    for_each_id(claim, &mut |id| renaming.get(&id).copied());
}

/// Visits every id in a claim, its own too, and replaces those for which `visit` has another.
pub fn for_each_id(claim: &mut Claim, visit: &mut impl FnMut(RecordId) -> Option<RecordId>) {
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

    // An id that is quoted from an anchor's pattern or path is text in the repository.
    let mut prose = |text: &mut String, quoted: &str| {
        let mut literal = Vec::new();
        replace_ids(quoted, |id| {
            literal.push(id);
            None
        });
        let renamed = replace_ids(text, |id| {
            if literal.contains(&id) {
                None
            } else {
                visit(id).map(|new| new.to_string())
            }
        });
        if let std::borrow::Cow::Owned(renamed) = renamed {
            *text = renamed;
        }
    };
    let rationales = claim
        .verdicts
        .iter_mut()
        .map(|verdict| &mut verdict.rationale);
    for text in rationales
        .chain(&mut claim.source)
        .chain(&mut claim.status.reason)
        .chain([&mut claim.statement])
    {
        prose(text, "");
    }
    for item in &mut claim.evidence {
        let (locator, summary) = match &item.anchor {
            Some(Anchor::Search(search)) => {
                (format!("{} {}", search.pattern, search.scope.join(" ")), "")
            }
            Some(Anchor::File(file)) => (file.path.clone(), file.path.as_str()),
            None => (String::new(), ""),
        };
        prose(&mut item.locator, &locator);
        prose(&mut item.summary, summary);
    }
}
