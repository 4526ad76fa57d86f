//! The tools that change the catalog. All but `reaffirm` have the names and arguments of claims-mcp's.

use super::*;
use crate::anchor::SearchSpec;
use crate::catalog::*;
use crate::ops::claims::{self, Fields, Optional, Removals};
use crate::ops::evidence::{self, Attachment, Judgement, Pointer};
use crate::ops::reaffirm::Reaffirmed;
use crate::repo::Target;
use crate::search::Pattern;

pub fn tools() -> Vec<Entry> {
    use Effect::Writes;
    vec![
        entry(
            "add_claim",
            Writes,
            "Record one claim: a single sentence that evidence could show false. Split anything with an 'and'. Give source_anchor when a file makes the claim, so that it is noticed when that text changes.",
            add_claim,
        ),
        entry(
            "add_claims",
            Writes,
            "Record several claims, all or nothing. In derived_from, @0 is the first entry of this call, @1 the second, and so on.",
            add_claims,
        ),
        entry(
            "update_claim",
            Writes,
            "Change a claim's fields; a list is replaced whole. Rewording makes its verdict stale. Never reword a claim so that it fits the code: record that it is refuted.",
            update_claim,
        ),
        entry(
            "retire_claim",
            Writes,
            "Take a claim out of force because it no longer applies, not because it fails. It stays in the catalog, and reviewers see the reason.",
            retire_claim,
        ),
        entry(
            "add_evidence",
            Writes,
            "Attach what you have seen yourself, for or against. Anchor the few lines that decide it, or a search: zero hits show an absence, so try the pattern with count first. Without an anchor it can never be rechecked. For a study, give tier and sample_size.",
            add_evidence,
        ),
        entry(
            "record_verdict",
            Writes,
            "Conclude from the evidence. supported must cite evidence that supports, and refuted evidence that refutes. Code that merely exists does not show that it works; when in doubt, say not_enough_info.",
            record_verdict,
        ),
        entry(
            "reaffirm",
            Writes,
            "After reading the diff that recheck shows for changed lines, say that the claim still stands. It pins the new lines and repeats the verdict under your name. If the claim no longer stands, add refuting evidence instead.",
            reaffirm,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewClaim {
    statement: String,
    kind: ClaimKind,
    level: Level,
    verification_method: Method,
    /// From 1 to 4: how much harm it does if the claim is false.
    integrity_level: Option<u8>,
    source: Option<String>,
    source_anchor: Option<Location>,
    derived_from: Option<Vec<Typed>>,
    artifacts: Option<Vec<String>>,
    tags: Option<Vec<String>>,
}

/// A file, or lines of it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Location {
    path: String,
    lines: Option<Lines>,
}

fn inside(call: &Call, place: Location) -> Result<Place> {
    Ok(Place {
        path: call.ws.repo.path_from_root(&place.path)?,
        lines: place.lines,
    })
}

impl NewClaim {
    fn into_fields(mut self, call: &Call) -> Result<Fields> {
        let earlier = |typed: &Typed| {
            if let Typed::Text(text) = typed {
                text.strip_prefix('@')?.parse().ok()
            } else {
                None
            }
        };
        let parents_in_batch = self
            .derived_from
            .iter()
            .flatten()
            .filter_map(earlier)
            .collect();
        self.derived_from
            .iter_mut()
            .for_each(|parents| parents.retain(|typed| earlier(typed).is_none()));
        Ok(Fields {
            statement: Some(self.statement),
            kind: Some(self.kind),
            level: Some(self.level),
            method: Some(self.verification_method),
            integrity: self.integrity_level,
            source: self.source,
            from: self
                .source_anchor
                .map(|place| inside(call, place))
                .transpose()?,
            parents: ids(self.derived_from)?,
            parents_in_batch,
            artifacts: self.artifacts.unwrap_or_default(),
            tags: self.tags.unwrap_or_default(),
        })
    }
}

fn add_claim(call: &Call, claim: NewClaim) -> Result<Claim> {
    Ok(claims::add(&call.ws, vec![claim.into_fields(call)?])?.remove(0))
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Batch<T> {
    claims: Vec<T>,
}

fn add_claims(call: &Call, batch: Batch<NewClaim>) -> Result<Batch<Claim>> {
    let fields = batch
        .claims
        .into_iter()
        .map(|claim| claim.into_fields(call))
        .collect::<Result<_>>()?;
    Ok(Batch {
        claims: claims::add(&call.ws, fields)?,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Update {
    id: Typed,
    statement: Option<String>,
    kind: Option<ClaimKind>,
    level: Option<Level>,
    verification_method: Option<Method>,
    integrity_level: Option<u8>,
    source: Option<String>,
    source_anchor: Option<Location>,
    derived_from: Option<Vec<Typed>>,
    artifacts: Option<Vec<String>>,
    tags: Option<Vec<String>>,
}

fn update_claim(call: &Call, update: Update) -> Result<Claim> {
    let Update {
        id,
        statement,
        kind,
        level,
        verification_method: method,
        integrity_level: integrity,
        source,
        source_anchor,
        derived_from,
        artifacts,
        tags,
    } = update;
    let replaced = [
        (Optional::Parents, derived_from.is_some()),
        (Optional::Artifacts, artifacts.is_some()),
        (Optional::Tags, tags.is_some()),
    ];
    let removals = Removals {
        clear: replaced
            .into_iter()
            .filter_map(|(list, given)| given.then_some(list))
            .collect(),
        ..Removals::default()
    };
    let (from, artifacts, tags) = (
        source_anchor.map(|place| inside(call, place)).transpose()?,
        artifacts.unwrap_or_default(),
        tags.unwrap_or_default(),
    );
    let fields = Fields {
        statement,
        kind,
        level,
        method,
        integrity,
        source,
        from,
        parents: ids(derived_from)?,
        artifacts,
        tags,
        ..Fields::default()
    };
    Ok(claims::edit(&call.ws, id.id()?, removals, fields)?.0)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Retirement {
    id: Typed,
    reason: String,
}

fn retire_claim(call: &Call, retirement: Retirement) -> Result<Claim> {
    claims::retire(&call.ws, retirement.id.id()?, &retirement.reason)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum NewAnchor {
    File(Location),
    Search {
        /// For git grep -E, where \d is not a digit.
        pattern: String,
        scope: Vec<String>,
        case_insensitive: Option<bool>,
        /// The count that you expect. A wrong one is refused.
        hits: Option<u64>,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewItem {
    claim_id: Typed,
    kind: EvidenceKind,
    /// Where a person can look it up: a place, a command, a URL or a DOI.
    locator: String,
    summary: String,
    stance: Stance,
    anchor: Option<NewAnchor>,
    /// The id of the evidence that this replaces.
    supersedes: Option<Typed>,
    tier: Option<Tier>,
    sample_size: Option<u64>,
}

fn add_evidence(call: &Call, item: NewItem) -> Result<Evidence> {
    let pointer = match item.anchor {
        None => Pointer::Nothing,
        Some(NewAnchor::File(place)) => Pointer::File(inside(call, place)?),
        Some(NewAnchor::Search {
            pattern,
            scope,
            case_insensitive,
            hits,
        }) => {
            let (compile, scope) = (
                || Pattern::new(&pattern, case_insensitive == Some(true)),
                call.ws.scope(&scope, &Target::WorkingTree)?,
            );
            let found = hits
                .map(|_| {
                    crate::ops::count::count(&call.ws, compile()?, &scope, &Target::WorkingTree)
                })
                .transpose()?;
            if let Some(found) = found.filter(|found| Some(found.hits) != hits) {
                return Err(Code::Refused.error(
                    format!(
                        "the search has {} hits, not {}",
                        found.hits,
                        hits.unwrap_or(0)
                    ),
                    "Look at what it matches before you rely on it.",
                ));
            }
            Pointer::Search(Box::new(SearchSpec {
                pattern: compile()?,
                scope,
                expect: None,
            }))
        }
    };
    let (supersedes, study) = (
        item.supersedes.map(|id| id.id()).transpose()?,
        Study::new(item.tier, item.sample_size)?,
    );
    let attachment = Attachment {
        pointer,
        locator: Some(item.locator),
        summary: Some(item.summary),
        kind: Some(item.kind),
        stance: item.stance,
        supersedes,
        study,
    };
    evidence::attach(&call.ws, item.claim_id.id()?, attachment, false)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Conclusion {
    claim_id: Typed,
    verdict: Ruling,
    rationale: String,
    /// Your model's name.
    auditor: String,
    /// By default, all standing evidence that points the verdict's way.
    evidence_ids: Option<Vec<Typed>>,
}

fn record_verdict(call: &Call, given: Conclusion) -> Result<Verdict> {
    let judgement = Judgement {
        ruling: given.verdict,
        rationale: given.rationale,
        auditor: Some(given.auditor),
        cites: ids(given.evidence_ids)?,
        sign: false,
    };
    evidence::judge(&call.ws, given.claim_id.id()?, judgement)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Looked {
    /// Claims or evidence.
    ids: Vec<Typed>,
    /// What you saw in the change.
    message: String,
    /// Your model's name.
    auditor: String,
}

#[derive(Serialize, JsonSchema)]
struct Renewed {
    reaffirmed: Vec<Reaffirmed>,
}

fn reaffirm(call: &Call, looked: Looked) -> Result<Renewed> {
    if looked.ids.is_empty() {
        return Err(Code::Usage.error(
            "ids is empty",
            "Name each claim whose change you have read.",
        ));
    }
    Ok(Renewed {
        reaffirmed: crate::ops::reaffirm::reaffirm(
            &call.ws,
            &ids(Some(looked.ids))?,
            &looked.message,
            Some(looked.auditor),
        )?,
    })
}
