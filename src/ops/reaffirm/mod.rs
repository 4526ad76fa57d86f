//! Recording that a person has looked at a change, and that the claim still stands.

mod look;

use serde::Serialize;

pub(super) use self::look::{Look, awaited_test, replace_source};
use super::Workspace;
use super::notice::VerdictNotice;
use super::recheck::{Survey, select};
use super::remedy::{can_reaffirm, remedies};
use crate::anchor::{Item, Status};
use crate::catalog::{
    Catalog, Claim, ClaimId, EvidenceId, Label, Name, RecordId, Ruling, Staleness,
};
use crate::error::{Code, Error, Result};
use crate::text::joined;

pub struct Reaffirmation {
    /// With none, every claim for which a look is enough.
    pub names: Vec<Name>,
    pub note: String,
    /// By default, git's user.
    pub auditor: Option<String>,
    /// Take the new wording of each source that was reworded.
    pub reword: bool,
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct Renewed {
    pub reaffirmed: Vec<Reaffirmed>,
    /// The claims that need more than a look. There are none if claims were named.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<ClaimId>,
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct Reaffirmed {
    pub claim: ClaimId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub anchors: Vec<Repinned>,
    /// New evidence, on the definitions that anchored code has gone into.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub followed: Vec<Repinned>,
    /// The wording that it has taken from its source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statement: Option<String>,
    /// The ruling that was recorded again, if the claim had one.
    pub verdict: Option<Ruling>,
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct Repinned {
    /// Both are null for the source anchor.
    pub superseded: Option<EvidenceId>,
    pub evidence: Option<EvidenceId>,
    pub locator: String,
}

impl Reaffirmed {
    pub(super) fn of(claim: &Claim) -> Self {
        Self {
            claim: claim.id,
            key: claim.key(),
            anchors: Vec::new(),
            followed: Vec::new(),
            statement: None,
            verdict: None,
        }
    }

    pub fn label(&self) -> Label {
        Label::new(self.claim, self.key.as_deref())
    }
}

/// For named claims it is all or nothing: one anchor that needs more than a look refuses the call.
pub fn reaffirm(ws: &Workspace, request: &Reaffirmation) -> Result<Renewed> {
    let look = Look::new(ws, &request.note, request.auditor.clone())?;
    let (_, renewed) = ws.write(|catalog| {
        let (due, left) = due(ws, &look, catalog, &request.names)?;
        let mut reaffirmed = Vec::new();
        for (id, items) in &due {
            let mut entry = Reaffirmed::of(catalog.claim(*id)?);
            let overlooked = look.overlooked(catalog, *id)?;
            for item in items {
                look.pin_again(catalog, item, request.reword, &mut entry)?;
            }
            reaffirmed.push((entry, overlooked));
        }
        // The verdicts come last, since a parent may have been reworded after its child.
        let mut entries = Vec::new();
        for (mut entry, overlooked) in reaffirmed {
            look.judge_again(catalog, &mut entry)?;
            let claim = entry.claim;
            for reason in overlooked.into_iter().filter(|_| entry.verdict.is_some()) {
                ws.notify(VerdictNotice::VouchesDespite { claim, reason });
            }
            entries.push(entry);
        }
        Ok(Renewed {
            reaffirmed: entries,
            left,
        })
    })?;
    Ok(renewed)
}

/// A claim, with those of its anchors that fail.
type Due = (ClaimId, Vec<Item>);

/// The claims for which a look is enough, and the others that fail.
fn due(
    ws: &Workspace,
    look: &Look,
    catalog: &Catalog,
    names: &[Name],
) -> Result<(Vec<Due>, Vec<ClaimId>)> {
    let ids = ws.find_all(catalog, names)?;
    for &id in &ids {
        catalog.active(catalog.owner(id)?.id)?;
    }
    let anchors = select(ws, catalog, &ids)?;
    let survey = Survey::at(
        ws,
        &ws.anchor_cache(),
        catalog,
        anchors,
        look.pinner.working,
    );
    let (mut due, mut left) = (Vec::new(), Vec::new());
    for claim in catalog.active_claims() {
        let mut items = survey.items_of(claim.id).to_vec();
        items.retain(|item| !item.status.holds());
        let is_named = ids.is_empty() || ids.contains(&RecordId::Claim(claim.id));
        match items.iter().find(|item| !can_reaffirm(item)) {
            Some(item) if !ids.is_empty() => return Err(refusal(ws, catalog, item)),
            Some(_) => left.push(claim.id),
            None if !items.is_empty() => due.push((claim.id, items)),
            None if is_named && is_only_a_parent(&survey.staleness(claim)) => {
                due.push((claim.id, items));
            }
            None => {}
        }
    }
    Ok((due, left))
}

fn is_only_a_parent(reasons: &[Staleness]) -> bool {
    let is_a_parent = |reason| matches!(reason, &Staleness::ParentReworded { .. });
    !reasons.is_empty() && reasons.iter().all(is_a_parent)
}

fn refusal(ws: &Workspace, catalog: &Catalog, item: &Item) -> Error {
    let name = match item.evidence {
        Some(id) => id.to_string(),
        None => format!("the source of {}", item.claim),
    };
    let message = match item.status {
        _ if item.output().is_some() => format!("cannot reaffirm {name}: only a run can"),
        Status::Changed => format!("cannot reaffirm {name}: its lines are gone"),
        status => format!("cannot reaffirm {name}: it is {status}"),
    };
    let remedies = remedies(ws, catalog, item);
    if remedies.is_empty() {
        return Code::Refused.error(message, "Install a newer git-claims.");
    }
    Code::Refused
        .error(message, joined(&remedies, "\n"))
        .with_tool_hint("recheck gives the remedies for it.")
}
