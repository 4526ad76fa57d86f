//! Decides which side keeps its ids.

use std::borrow::Borrow;
use std::collections::HashSet;

use super::Side;
use crate::catalog::{Catalog, RecordId, Stamp};

#[derive(Clone)]
pub struct Keeper {
    pub side: Side,
    /// The ids on our side and on theirs that the default branch has for the same records.
    pub published: [HashSet<RecordId>; 2],
}

impl Keeper {
    pub fn ours() -> Self {
        Self {
            side: Side::Ours,
            published: [HashSet::new(), HashSet::new()],
        }
    }

    /// The side that agrees more with the first of these published catalogs that tells them apart.
    pub fn choose(
        ours: &Catalog,
        theirs: &Catalog,
        published: impl Iterator<Item = impl Borrow<Catalog>>,
    ) -> Self {
        let mut keeper = Self::ours();
        for (rank, published) in published.enumerate() {
            let our = Agreement::of(ours, published.borrow());
            let their = Agreement::of(theirs, published.borrow());
            let order = (our.ids.len().cmp(&their.ids.len()))
                .then(our.others.cmp(&their.others))
                .then(our.is_total.cmp(&their.is_total));
            if rank == 0 {
                keeper.published = [our.ids, their.ids];
            }
            if order.is_ne() {
                keeper.side = if order.is_gt() {
                    Side::Ours
                } else {
                    Side::Theirs
                };
                break;
            }
        }
        keeper
    }
}

/// How far a side agrees with a published catalog.
struct Agreement {
    /// The ids that name the same record in both.
    ids: HashSet<RecordId>,
    /// How many verdicts and retirements are in the same place.
    others: usize,
    is_total: bool,
}

impl Agreement {
    fn of(side: &Catalog, published: &Catalog) -> Self {
        let mut ids = HashSet::new();
        let mut others = 0;
        for claim in &published.claims {
            let Some(own) = side
                .get(claim.id)
                .filter(|own| own.created_at == claim.created_at)
            else {
                continue;
            };
            ids.insert(RecordId::Claim(claim.id));
            let verdicts = claim.verdicts.iter().zip(&own.verdicts);
            others += verdicts
                .filter(|(a, b)| a.recorded_at == b.recorded_at)
                .count();
            if !claim.is_active() && claim.status.retired_at == own.status.retired_at {
                others += 1;
            }
        }
        let known: HashSet<DatedEvidence> = evidence_of(published).collect();
        let shared = evidence_of(side).filter(|item| known.contains(item));
        ids.extend(shared.map(|item| item.id));
        Self {
            ids,
            others,
            is_total: side == published,
        }
    }
}

/// Goes by the time of its claim, which may have another id on each side.
#[derive(PartialEq, Eq, Hash)]
struct DatedEvidence {
    id: RecordId,
    claim_created_at: Stamp,
    recorded_at: Stamp,
}

fn evidence_of(catalog: &Catalog) -> impl Iterator<Item = DatedEvidence> {
    catalog.claims.iter().flat_map(|claim| {
        claim.evidence.iter().map(|item| DatedEvidence {
            id: RecordId::Evidence(item.id),
            claim_created_at: claim.created_at,
            recorded_at: item.recorded_at,
        })
    })
}
