//! What the baseline says of the claims, which a branch cannot take back.

use std::collections::{HashMap, HashSet};

use crate::catalog::{Catalog, Claim, Identities, Identity, Stamp, Verdict};
use crate::ops::baseline::BaseCatalogs;
use crate::ops::signatures::seen::source_digest;

#[derive(Default)]
pub(super) struct PublishedClaims(HashMap<Identity, PublishedClaim>);

#[derive(Default)]
struct PublishedClaim {
    /// The highest that it has had.
    level: Option<u8>,
    is_retired: bool,
    verdicts: HashSet<Stamp>,
    /// The digest of the source that its current verdict stood beside, where the branch began.
    sources: HashMap<Stamp, String>,
}

impl PublishedClaims {
    pub fn read(catalogs: &BaseCatalogs) -> Self {
        let mut published = Self::default();
        for catalog in catalogs.all() {
            published.add(catalog);
        }
        for catalog in &catalogs.at_bases {
            published.add_sources(catalog);
        }
        published
    }

    fn add(&mut self, catalog: &Catalog) {
        for (claim, &identity) in catalog.claims.iter().zip(Identities::new(catalog).claims()) {
            let known = self.0.entry(identity).or_default();
            known.level = known.level.max(claim.integrity_level);
            known.is_retired |= !claim.is_active();
            let times = claim.verdicts.iter().map(|verdict| verdict.recorded_at);
            known.verdicts.extend(times);
        }
    }

    fn add_sources(&mut self, catalog: &Catalog) {
        let identities = Identities::new(catalog);
        for (claim, &identity) in catalog.claims.iter().zip(identities.claims()) {
            if let Some(verdict) = claim.verdicts.last() {
                let digest = source_digest(claim, &identities, verdict.recorded_at);
                let sources = &mut self.0.entry(identity).or_default().sources;
                sources.entry(verdict.recorded_at).or_insert(digest);
            }
        }
    }

    /// Neither lowering its level on the branch nor retiring it there lifts the requirement.
    pub fn needs_signature(&self, claim: &Claim, identity: Identity, from_level: u8) -> bool {
        let known = self.0.get(&identity);
        let was_active = known.is_some_and(|known| !known.is_retired);
        let level = claim
            .integrity_level
            .max(known.and_then(|known| known.level));
        (claim.is_active() || was_active) && level >= Some(from_level)
    }

    pub fn has_verdict(&self, claim: Identity, verdict: &Verdict) -> bool {
        let known = self.0.get(&claim);
        known.is_some_and(|known| known.verdicts.contains(&verdict.recorded_at))
    }

    pub fn source_beside(&self, claim: Identity, verdict: &Verdict) -> Option<&String> {
        self.0.get(&claim)?.sources.get(&verdict.recorded_at)
    }
}
