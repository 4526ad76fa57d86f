//! The claims for which changed lines block, whatever the change itself did to their level.

use std::collections::HashSet;

use crate::anchor::{self, Anchored};
use crate::catalog::{Catalog, ClaimId, Identities, Identity};
use crate::ops::Workspace;
use crate::repo::{Cache, Commit};

/// Those that are critical now, or were in one of the earlier catalogs.
pub(super) fn critical_claims<'c>(
    catalog: &'c Catalog,
    earlier: impl IntoIterator<Item = &'c Catalog>,
) -> HashSet<ClaimId> {
    let mut ever_critical: HashSet<Identity> = HashSet::new();
    for version in earlier.into_iter().chain([catalog]) {
        for (claim, &identity) in version.claims.iter().zip(Identities::new(version).claims()) {
            if claim.is_critical() {
                ever_critical.insert(identity);
            }
        }
    }
    let identities = Identities::new(catalog);
    let claims = catalog.claims.iter().zip(identities.claims());
    let critical = claims.filter(|(_, identity)| ever_critical.contains(identity));
    critical.map(|(claim, _)| claim.id).collect()
}

/// Once a lower level is published, the old one guards only the code of the commit that lowered it.
pub(super) fn release_lowered(
    ws: &Workspace,
    cache: &Cache,
    catalog: &Catalog,
    lowered_in: &Commit,
    critical: &mut HashSet<ClaimId>,
) {
    let mut anchors = Vec::new();
    for claim in catalog.active_claims() {
        if !claim.is_critical() && critical.remove(&claim.id) {
            anchors.extend(Anchored::all(claim));
        }
    }
    for item in anchor::recheck(&ws.repo, cache, &anchors, lowered_in.snapshot) {
        if !item.status.holds() {
            critical.insert(item.claim);
        }
    }
}
