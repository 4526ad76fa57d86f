//! The claims for which changed lines block, whatever the change itself did to their level.

use std::collections::HashSet;

use crate::catalog::{Catalog, ClaimId, Identities, Identity};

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
