//! Repairs a catalog in which a merge of plain text gave two evidence items one id.

use std::collections::HashSet;

use super::renaming::{Renaming, remember, rewrite};
use super::{Joined, Renumbered, Side};
use crate::catalog::{Catalog, EvidenceId, RecordId, Sealer};

/// Every seal in `catalog` must be good. Items that `published` has keep their id.
pub fn separate_duplicates(mut catalog: Catalog, published: &Catalog) -> Joined {
    let mut taken: HashSet<EvidenceId> = published
        .claims
        .iter()
        .flat_map(|claim| &claim.evidence)
        .map(|item| item.id)
        .collect();
    let mut renumbered = Vec::new();
    for claim in &mut catalog.claims {
        let twin = published.get(claim.id);
        let mut renaming = Renaming::new();
        for item in &mut claim.evidence {
            let is_published = twin.is_some_and(|twin| twin.item(item.id).is_some());
            if is_published || taken.insert(item.id) {
                continue;
            }
            let old = RecordId::Evidence(item.id);
            let new = RecordId::Evidence(EvidenceId(catalog.next_evidence_seq));
            catalog.next_evidence_seq = catalog.next_evidence_seq.saturating_add(1);
            remember(&mut item.ext, old);
            renaming.insert(old, new);
            renumbered.push(Renumbered {
                side: Side::Theirs,
                old,
                new,
            });
        }
        rewrite(claim, &renaming);
    }
    catalog.reseal(Sealer::Merger);
    Joined {
        catalog,
        renumbered,
    }
}
