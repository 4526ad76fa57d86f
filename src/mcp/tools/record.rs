//! The tools that record much at once.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::{Claim, ClaimId, EvidenceId, Ruling, Stance, Study};
use crate::error::{Code, Result};
use crate::mcp::arguments::{NewAnchor, TypedId};
use crate::mcp::paging::{DEFAULT_PAGE, MAX_PAGE};
use crate::mcp::tool::ToolCall;
use crate::ops;
use crate::ops::audit::AuditOptions;
use crate::ops::batch::{Entry, Subject};
use crate::ops::claims::ClaimFields;
use crate::ops::evidence::Attachment;
use crate::ops::list::Standing;
use crate::wording::marker_for_tools;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    claims: Vec<Judged>,
    /// Your model's name.
    auditor: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Judged {
    /// A claim that exists. For a new one, give from or statement instead.
    id: Option<TypedId>,
    /// PATH:A-B of the promise, whose words become the statement.
    from: Option<String>,
    statement: Option<String>,
    key: Option<String>,
    /// Each points the way of the verdict. Use add_evidence for anything else.
    evidence: Option<Vec<NewAnchor>>,
    verdict: Option<Ruling>,
    rationale: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Recorded {
    claims: Vec<InBrief>,
    total: usize,
}

#[derive(Serialize, JsonSchema)]
struct InBrief {
    id: ClaimId,
    verdict: Standing,
    evidence: Vec<EvidenceId>,
}

impl Recorded {
    fn of(claims: &[Claim]) -> Self {
        let in_brief = |claim: &Claim| InBrief {
            id: claim.id,
            verdict: Standing::of(claim.ruling()),
            evidence: claim.standing_evidence().map(|item| item.id).collect(),
        };
        Self {
            claims: claims.iter().take(MAX_PAGE).map(in_brief).collect(),
            total: claims.len(),
        }
    }
}

impl Judged {
    fn into_entry(self, call: &ToolCall) -> Result<Entry> {
        let ws = &call.ws;
        let subject = match (self.id, &self.from, &self.statement) {
            (Some(id), None, None) if self.key.is_none() => Subject::Known(id.name()),
            (None, Some(_), _) | (None, _, Some(_)) => {
                call.require(&["add_claim"])?;
                Subject::New(Box::new(ClaimFields {
                    from: self.from.map(|it| ws.place_or_symbol(&it)).transpose()?,
                    statement: self.statement,
                    key: self.key,
                    ..ClaimFields::default()
                }))
            }
            _ => {
                let hint = "Give id for a claim that exists, and from or statement for a new one.";
                return Err(Code::Usage.error("it is not clear which claim is meant", hint));
            }
        };
        let mut evidence = Vec::new();
        for anchor in self.evidence.unwrap_or_default() {
            call.require(&["add_evidence"])?;
            evidence.push(Attachment {
                believed_hits: anchor.believed_hits(),
                pointer: anchor.into_pointer(ws)?,
                locator: None,
                summary: self.rationale.clone(),
                kind: None,
                stance: match self.verdict {
                    None | Some(Ruling::Supported) => Stance::Supports,
                    Some(Ruling::Refuted) => Stance::Refutes,
                    Some(Ruling::NotEnoughInfo) => Stance::Neutral,
                },
                supersedes: None,
                study: Study::default(),
                with_verdict: false,
            });
        }
        if self.verdict.is_some() {
            call.require(&["record_verdict"])?;
        }
        Ok(Entry {
            subject,
            evidence,
            verdict: self
                .verdict
                .map(|it| (it, self.rationale.unwrap_or_default())),
        })
    }
}

pub fn record(call: &ToolCall, given: Recording) -> Result<Recorded> {
    let entries = given
        .claims
        .into_iter()
        .map(|it| it.into_entry(call))
        .collect();
    let claims = ops::batch::record(&call.ws, entries, &given.auditor)?;
    Ok(Recorded::of(&claims))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Previewing {
    dry_run: Option<bool>,
}

pub fn record_audit(call: &ToolCall, given: Previewing) -> Result<Recorded> {
    call.require(&["add_claim", "add_evidence", "record_verdict"])?;
    let audit = ops::audit::audit(&call.ws, &AuditOptions::default())?;
    if let Some(shortfall) = &audit.shortfall {
        call.warn(format!("There was nothing to record: {}.", shortfall.error));
    }
    let recorded = ops::audit::record(&call.ws, &audit.registry, given.dry_run == Some(true))?;
    Ok(Recorded::of(&[recorded.added, recorded.updated].concat()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dismissing {
    finding: String,
    reason: String,
}

pub fn dismiss_finding(call: &ToolCall, given: Dismissing) -> Result<Recorded> {
    call.require(&["add_claim", "add_evidence", "record_verdict"])?;
    let audit = ops::audit::audit(&call.ws, &AuditOptions::default())?;
    let claim = ops::audit::dismiss(&call.ws, &audit.registry, &given.finding, &given.reason)?;
    Ok(Recorded::of(&[claim]))
}

#[derive(Serialize, JsonSchema)]
pub struct Linked {
    linked: Vec<String>,
    total: usize,
    problems: Vec<String>,
}

pub fn link(call: &ToolCall, given: Previewing) -> Result<Linked> {
    call.require(&["add_evidence"])?;
    let done = ops::link::link(&call.ws, &[], given.dry_run == Some(true))?;
    let linked = done.linked.iter().take(DEFAULT_PAGE);
    let problems = done.problems.iter().take(DEFAULT_PAGE);
    Ok(Linked {
        linked: linked
            .map(|it| format!("{}: {}", it.label(), it.locator))
            .collect(),
        total: done.linked.len(),
        problems: problems
            .map(|it| format!("{}: {}", it.place, marker_for_tools(it)))
            .collect(),
    })
}
