//! Decides which side keeps its ids.

use std::borrow::Borrow;
use std::collections::HashSet;

use super::Side;
use crate::catalog::{Catalog, Claim, EvidenceId, RecordId, Stamp};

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
            published: Default::default(),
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
            let [our, their] = [ours, theirs].map(|side| agreement(side, published.borrow()));
            let order = (our.0.len(), our.1, ours == published.borrow()).cmp(&(
                their.0.len(),
                their.1,
                theirs == published.borrow(),
            ));
            if rank == 0 {
                keeper.published = [our.0, their.0];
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

/// The ids that name the same record in both, and how many verdicts and retirements are in the same place.
fn agreement(side: &Catalog, published: &Catalog) -> (HashSet<RecordId>, usize) {
    let (mut ids, mut others) = (HashSet::new(), 0);
    let twin = |claim: &Claim| {
        side.get(claim.id)
            .filter(|own| own.created_at == claim.created_at)
    };
    for (claim, own) in published
        .claims
        .iter()
        .filter_map(|claim| Some((claim, twin(claim)?)))
    {
        ids.insert(RecordId::Claim(claim.id));
        others += claim
            .verdicts
            .iter()
            .zip(&own.verdicts)
            .filter(|(a, b)| a.recorded_at == b.recorded_at)
            .count();
        others +=
            usize::from(!claim.is_active() && claim.status.retired_at == own.status.retired_at);
    }
    let known: HashSet<_> = evidence_of(published).collect();
    ids.extend(
        evidence_of(side)
            .filter(|item| known.contains(item))
            .map(|(id, ..)| RecordId::Evidence(id)),
    );
    (ids, others)
}

fn evidence_of(catalog: &Catalog) -> impl Iterator<Item = (EvidenceId, Stamp, Stamp)> {
    catalog.claims.iter().flat_map(|claim| {
        claim
            .evidence
            .iter()
            .map(|item| (item.id, claim.created_at, item.recorded_at))
    })
}
