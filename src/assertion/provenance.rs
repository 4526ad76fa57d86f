//! Digests that leave out ids and seals, and so stay the same when a merge renumbers.

use std::fmt::{self, Display};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::*;
use crate::catalog::{Anchor, Ext, JUDGED, Sorted, Stamp, Verdict, replace_ids};

const PREFIX: &str = "git-claims:w1:";
/// The keys of `ext` that a merge rewrites.
const VOLATILE: [&str; 2] = ["mac", "formerly"];

/// `git-claims:w1:COMMIT:CONTENT:CHECK`
#[derive(PartialEq)]
pub struct Handle {
    /// Followed by `+` if uncommitted changes to the code altered the answer.
    pub commit: String,
    pub content: String,
    /// Ties the other parts to the rest of the assertion.
    check: String,
}

fn canonical(value: &Value) -> String {
    serde_json::to_string(&Sorted(value)).expect("JSON can be written")
}

fn digest(value: &Value) -> String {
    hex::encode(&Sha256::digest(canonical(value))[..16])
}

impl Handle {
    pub fn new(commit: &str, content: String, assertion: &Assertion) -> Self {
        let text = |text: &str| replace_ids(text, |_| Some(String::new())).into_owned();
        let sources: Vec<_> = assertion
            .evidence
            .iter()
            .map(|item| json!([text(&item.source), item.stance, item.weight]))
            .collect();
        let check = digest(&json!([
            commit,
            content,
            assertion.contract,
            assertion.verdict,
            sources
        ]))[..12]
            .to_owned();
        Self {
            commit: commit.into(),
            content,
            check,
        }
    }

    /// `None` also for a weighing that this version does not have.
    pub fn parse(text: &str) -> Option<Self> {
        let [commit, content, check] = text
            .strip_prefix(PREFIX)?
            .split(':')
            .map(String::from)
            .collect::<Vec<_>>()
            .try_into()
            .ok()?;
        Some(Self {
            commit,
            content,
            check,
        })
    }
}

impl Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{}:{}:{}", self.commit, self.content, self.check)
    }
}

fn lasting(ext: &Ext) -> Value {
    ext.0
        .iter()
        .filter(|(key, _)| !VOLATILE.contains(&key.as_str()))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

fn portable_evidence(item: &Evidence, identities: &Identities) -> Value {
    let text = |text: &str| identities.portable(text, item.recorded_at).into_owned();
    // An anchor says where the evidence is, and its locator may quote ids from the repository's text.
    let place = match &item.anchor {
        Some(Anchor::File(file)) => json!([file.place(), file.commit, file.dirty]),
        Some(Anchor::Search(search)) => {
            json!([
                search.pattern,
                search.case_insensitive,
                search.scope,
                search.hits,
                search.commit,
                search.dirty
            ])
        }
        None => json!(text(&item.locator)),
    };
    json!([
        item.recorded_at,
        item.kind,
        item.stance,
        place,
        text(&item.summary),
        lasting(&item.ext)
    ])
}

/// Of all that a weighing reads.
pub fn content_digest(claim: &Claim, identities: &Identities) -> String {
    let mut evidence: Vec<&Evidence> = claim.evidence.iter().collect();
    evidence.sort_by_key(|item| item.recorded_at);
    let evidence: Vec<Value> = evidence
        .into_iter()
        .map(|item| portable_evidence(item, identities))
        .collect();
    let written: Stamp = claim.reworded_at().unwrap_or(claim.created_at);
    digest(&json!([
        claim.created_at,
        identities.portable(&claim.statement, written),
        evidence,
        claim.ruling()
    ]))
}

/// What a verdict's signature covers: the verdict, the statement, and the evidence that it cites.
pub fn signed_verdict(claim: &Claim, verdict: &Verdict, identities: &Identities) -> String {
    let text = |text: &str| identities.portable(text, verdict.recorded_at).into_owned();
    let cited: Vec<Option<Value>> = verdict
        .evidence_ids
        .iter()
        .map(|&id| Some(portable_evidence(claim.item(id)?, identities)))
        .collect();
    canonical(&json!({
        "claim": identities.claim(claim.id).map(|identity| identity.to_string()),
        "statement": text(&claim.statement),
        "verdict": [verdict.verdict, text(&verdict.rationale), verdict.auditor, verdict.recorded_at],
        "judged": verdict.ext.0.get(JUDGED.name),
        "evidence": cited,
    }))
}
