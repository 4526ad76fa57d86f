//! What a signer had before them beyond the statement and the evidence that they cite.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::anchor::FINGERPRINT;
use crate::catalog::{Claim, Identities, Seen, Stamp};
use crate::ops::recheck::Survey;

/// Stands for the source anchor among the identities of evidence.
const SOURCE: &str = "source";

/// For a verdict that is recorded `at` this time. The survey has to cover the claim.
pub fn seen(claim: &Claim, survey: &Survey, at: Stamp) -> Seen {
    Seen {
        source: source_digest(claim, survey.identities(), at),
        failing: failing_anchors(claim, survey),
    }
}

/// Of the source's name and its anchored text. Pinning the same text elsewhere leaves it alone.
pub(super) fn source_digest(claim: &Claim, identities: &Identities, at: Stamp) -> String {
    let name = claim.source.as_deref();
    let name = name.map(|name| identities.portable(name, at));
    let anchor = claim.source_anchor.as_ref();
    let text = anchor.map(|anchor| match claim.ext.get(FINGERPRINT) {
        Some(fingerprint) => fingerprint.sha256,
        None => format!("{} {}", anchor.place(), anchor.commit),
    });
    hex::encode(Sha256::digest(json!([name, text]).to_string()))
}

/// By names that a merge leaves alone.
pub(super) fn failing_anchors(claim: &Claim, survey: &Survey) -> Vec<String> {
    let mut names = Vec::new();
    for item in survey.items_of(claim.id) {
        if item.status.holds() {
            continue;
        }
        let identity = item
            .evidence
            .and_then(|id| survey.identities().evidence(id));
        names.push(match identity {
            Some((_, own)) => own.to_string(),
            None => SOURCE.to_owned(),
        });
    }
    names
}
