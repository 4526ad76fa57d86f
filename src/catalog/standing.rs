//! What the catalog alone says of a verdict: which evidence stands, and what has happened since.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::*;

/// On evidence: the identity of the item that it replaces, which is on the same claim.
pub const SUPERSEDES: Key<String> = Key::new("supersedes");
/// On evidence: it only takes back the item that it supersedes.
pub const WITHDRAWAL: Key<bool> = Key::new("withdrawal");
/// On evidence: it pins the same thing again, after a person looked at a change.
pub const REAFFIRMS: Key<bool> = Key::new("reaffirms");
/// On evidence: it links the claim to the test with this name, whose source it anchors.
pub const TEST: Key<String> = Key::new("test");
/// On evidence: it is the result of running a linked test.
pub const RESULT: Key<TestRecord> = Key::new("result");
/// On a verdict: what the auditor had before them.
pub const JUDGED: Key<Judged> = Key::new("judged");

#[derive(Serialize, Deserialize)]
pub struct TestRecord {
    pub test: String,
    /// The digest of the test's source as it ran.
    pub tokens: String,
    pub commit: String,
    pub dirty: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    statement: String,
    /// The digest of each parent's statement, by the parent's identity.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    parents: BTreeMap<String, String>,
    /// How many evidence items the claim had. Unlike a time, this also reveals items that a merge brought.
    evidence: usize,
}

impl Judged {
    pub fn new(claim: &Claim, identities: &Identities, at: Stamp) -> Self {
        let digest = |claim: &Claim| {
            hex::encode(Sha256::digest(
                identities.portable(&claim.statement, at).as_bytes(),
            ))
        };
        let parent = |&id| {
            Some((
                identities.claim(id)?.to_string(),
                digest(identities.catalog().get(id)?),
            ))
        };
        Self {
            statement: digest(claim),
            parents: claim.derived_from.iter().filter_map(parent).collect(),
            evidence: claim.evidence.len(),
        }
    }
}

/// Why a verdict no longer speaks for the claim as it is.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub enum Staleness {
    EvidenceFails { evidence: EvidenceId },
    EvidenceSuperseded { evidence: EvidenceId },
    EvidenceAdded,
    Reworded,
    ParentReworded { parent: ClaimId },
}

impl Display for Staleness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EvidenceFails { evidence } => write!(f, "{evidence} no longer holds"),
            Self::EvidenceSuperseded { evidence } => write!(f, "{evidence} was superseded"),
            Self::EvidenceAdded => f.write_str("evidence was added after the verdict"),
            Self::Reworded => f.write_str("the statement was reworded after the verdict"),
            Self::ParentReworded { parent } => {
                write!(f, "its parent {parent} was reworded after the verdict")
            }
        }
    }
}

impl Claim {
    /// Each superseded item, with the item that took its place.
    pub fn successors(&self) -> HashMap<EvidenceId, &Evidence> {
        let mut newer: HashMap<String, &Evidence> = self
            .evidence
            .iter()
            .filter_map(|item| Some((item.ext.get(SUPERSEDES)?, item)))
            .collect();
        // Two branches may each have run a test. Only its last result stands.
        let (mut successors, mut last_results) = (HashMap::new(), HashMap::new());
        for (item, result) in self
            .evidence
            .iter()
            .filter_map(|item| Some((item, item.ext.get(RESULT)?)))
        {
            successors.extend(
                last_results
                    .insert(result.test, item.id)
                    .map(|older| (older, item)),
            );
        }
        if !newer.is_empty() {
            let items = self.evidence.iter().zip(self.evidence_identities());
            successors.extend(items.filter_map(|(item, identity)| {
                Some((item.id, newer.remove(&identity.to_string())?))
            }));
        }
        successors
    }

    /// The evidence that counts: not superseded, and not the mere note of a withdrawal.
    pub fn standing_evidence(&self) -> impl Iterator<Item = &Evidence> {
        let successors = self.successors();
        self.evidence
            .iter()
            .filter(move |item| !successors.contains_key(&item.id) && !item.ext.has(WITHDRAWAL))
    }

    /// Why the current verdict is stale. `fails` says whether an item's anchor has stopped holding.
    pub fn staleness(
        &self,
        identities: &Identities,
        fails: impl Fn(EvidenceId) -> bool,
    ) -> Vec<Staleness> {
        let Some(verdict) = self.verdicts.last() else {
            return Vec::new();
        };
        let successors = self.successors();
        let mut reasons = Vec::new();
        for &evidence in &verdict.evidence_ids {
            if successors.contains_key(&evidence) {
                reasons.push(Staleness::EvidenceSuperseded { evidence });
            } else if fails(evidence) {
                reasons.push(Staleness::EvidenceFails { evidence });
            }
        }

        let at = verdict.recorded_at;
        let digests = verdict
            .ext
            .get(JUDGED)
            .map(|then| (then, Judged::new(self, identities, at)));
        let reworded_since =
            |claim: &Claim| claim.reworded_at().is_some_and(|reworded| reworded > at);
        let (added, reworded) = match &digests {
            Some((then, now)) => (
                now.evidence > then.evidence,
                now.statement != then.statement,
            ),
            None => (
                self.evidence.iter().any(|item| item.recorded_at > at),
                reworded_since(self),
            ),
        };
        reasons.extend(added.then_some(Staleness::EvidenceAdded));
        reasons.extend(reworded.then_some(Staleness::Reworded));
        for &parent in &self.derived_from {
            let by_digest = digests.as_ref().and_then(|(then, now)| {
                let name = identities.claim(parent)?.to_string();
                Some(then.parents.get(&name)? != now.parents.get(&name)?)
            });
            if by_digest
                .unwrap_or_else(|| identities.catalog().get(parent).is_some_and(reworded_since))
            {
                reasons.push(Staleness::ParentReworded { parent });
            }
        }
        reasons
    }
}
