//! Claims as rows, and the filters that pick them.

use serde::Serialize;

use super::Workspace;
use super::recheck::Survey;
use crate::catalog::*;
use crate::error::Result;

vocabulary! {
    /// A claim's current verdict, or the lack of one.
    Standing { Supported = "supported", Refuted = "refuted", NotEnoughInfo = "not_enough_info", Unverified = "unverified" }
}

impl Standing {
    pub fn of(ruling: Option<Ruling>) -> Self {
        match ruling {
            Some(Ruling::Supported) => Self::Supported,
            Some(Ruling::Refuted) => Self::Refuted,
            Some(Ruling::NotEnoughInfo) => Self::NotEnoughInfo,
            None => Self::Unverified,
        }
    }
}

#[derive(Clone, Serialize, schemars::JsonSchema)]
pub struct Row {
    pub id: ClaimId,
    pub statement: String,
    pub kind: ClaimKind,
    pub level: Level,
    pub integrity_level: Option<u8>,
    pub tags: Vec<String>,
    pub state: State,
    pub verdict: Standing,
    /// The verdict is stale, or one of the claim's anchors fails.
    pub stale: bool,
}

impl Row {
    pub(super) fn new(claim: &Claim, survey: &Survey) -> Self {
        Self {
            id: claim.id,
            statement: claim.statement.clone(),
            kind: claim.kind,
            level: claim.level,
            integrity_level: claim.integrity_level,
            tags: claim.tags.clone(),
            state: claim.status.state,
            verdict: Standing::of(claim.ruling()),
            stale: survey
                .items_of(claim.id)
                .iter()
                .any(|item| !item.status.holds())
                || !survey.staleness(claim).is_empty(),
        }
    }
}

/// A claim has to pass every test that is set.
#[derive(Default)]
pub struct Filter {
    pub verdict: Option<Standing>,
    pub stale: bool,
    pub kind: Option<ClaimKind>,
    pub level: Option<Level>,
    pub tags: Vec<String>,
    pub artifact: Option<String>,
    pub text: Option<String>,
    /// `None` for both states.
    pub state: Option<State>,
}

pub fn list(ws: &Workspace, filter: &Filter) -> Result<Vec<Row>> {
    let catalog = ws.read()?;
    let text = filter.text.as_ref().map(|text| text.to_lowercase());
    let passes = |claim: &&Claim| {
        filter.state.is_none_or(|state| claim.status.state == state)
            && filter
                .verdict
                .is_none_or(|verdict| Standing::of(claim.ruling()) == verdict)
            && filter.kind.is_none_or(|kind| claim.kind == kind)
            && filter.level.is_none_or(|level| claim.level == level)
            && filter.tags.iter().all(|tag| claim.tags.contains(tag))
            && filter.artifact.as_ref().is_none_or(|part| {
                claim
                    .artifacts
                    .iter()
                    .any(|artifact| artifact.contains(part))
            })
            && text
                .as_ref()
                .is_none_or(|text| claim.statement.to_lowercase().contains(text))
    };
    let claims = catalog.claims.iter().filter(passes);
    let survey = Survey::of(ws, &catalog, claims.clone())?;
    let rows: Vec<Row> = claims
        .map(|claim| Row::new(claim, &survey))
        .filter(|row| row.stale || !filter.stale)
        .collect();
    if rows.is_empty() && !catalog.claims.is_empty() {
        ws.hint("No claim matches.");
    }
    Ok(rows)
}
