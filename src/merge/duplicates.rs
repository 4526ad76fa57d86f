//! Repairs a catalog in which a merge of plain text gave two evidence items one id.

use super::numbering::{remember, rewrite};
use super::*;
use crate::catalog::EvidenceId;

/// Every seal in `catalog` must be good. Items that `published` has keep their id.
pub fn separate_duplicates(mut catalog: Catalog, published: &Catalog) -> Joined {
    let is_published = |claim: &Claim, id| {
        published
            .get(claim.id)
            .is_some_and(|claim| claim.item(id).is_some())
    };
    let mut taken: HashSet<EvidenceId> = published
        .claims
        .iter()
        .flat_map(|claim| &claim.evidence)
        .map(|item| item.id)
        .collect();
    let mut renumbered = Vec::new();
    for claim in &mut catalog.claims {
        let mut renaming = HashMap::new();
        for position in 0..claim.evidence.len() {
            let old = claim.evidence[position].id;
            if !is_published(claim, old) && !taken.insert(old) {
                let (old, new) = (
                    RecordId::Evidence(old),
                    RecordId::Evidence(EvidenceId(catalog.next_evidence_seq)),
                );
                catalog.next_evidence_seq = catalog.next_evidence_seq.saturating_add(1);
                remember(&mut claim.evidence[position].ext, old);
                renaming.insert(old, new);
                renumbered.push(Renumbered {
                    side: Side::Theirs,
                    old,
                    new,
                });
            }
        }
        rewrite(claim, &renaming);
    }
    catalog.reseal(Sealer::Merger);
    Joined {
        catalog,
        renumbered,
    }
}
