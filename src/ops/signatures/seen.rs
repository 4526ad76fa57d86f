//! What a signer had before them beyond the statement and the evidence that they cite.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::anchor::FINGERPRINT;
use crate::assertion::signed_verdict;
use crate::catalog::{Claim, Identities, JUDGED, Seen, Stamp, Verdict};
use crate::ops::recheck::Survey;

/// Stands for the source anchor among the identities of evidence.
const SOURCE: &str = "source";

/// For a verdict that is recorded `at` this time. The survey has to cover the claim.
pub fn seen(claim: &Claim, survey: &Survey, at: Stamp) -> Seen {
    Seen {
        source: source_digest(claim, survey.identities(), at),
        failing: failing_anchors(claim, survey),
        children: children_digest(claim, survey.identities()),
    }
}

pub fn seen_by_signer(verdict: &Verdict) -> Option<Seen> {
    verdict.ext.get(JUDGED)?.seen
}

/// Whether the current verdict is fresh, and has the source and the children that its signer saw.
pub fn still_stands(claim: &Claim, survey: &Survey) -> bool {
    let Some(verdict) = claim.verdicts.last() else {
        return false;
    };
    let identities = survey.identities();
    let seen = seen_by_signer(verdict);
    let source = || source_digest(claim, identities, verdict.recorded_at);
    !survey.needs_a_look(claim)
        && seen.is_none_or(|seen| seen.source == source())
        && !has_new_children(claim, verdict, identities)
}

/// Whether a signed verdict rests on children that have been judged again since.
pub fn has_new_children(claim: &Claim, verdict: &Verdict, identities: &Identities) -> bool {
    let then = seen_by_signer(verdict).and_then(|seen| seen.children);
    then.is_some() && then != children_digest(claim, identities)
}

/// A child's verdict may be renewed by anyone, so a parent's signer vouches only for these.
fn children_digest(claim: &Claim, identities: &Identities) -> Option<String> {
    let mut verdicts = Vec::new();
    for child in identities.catalog().with_grounds(claim) {
        if let Some(verdict) = child.verdicts.last().filter(|_| child.id != claim.id) {
            verdicts.push(signed_verdict(child, verdict, identities));
        }
    }
    // A merge may change their order.
    verdicts.sort();
    (!verdicts.is_empty()).then(|| hex::encode(Sha256::digest(verdicts.concat())))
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
