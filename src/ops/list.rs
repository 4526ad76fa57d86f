//! Claims as rows, and the filters that pick them.

use serde::Serialize;

use crate::catalog::{Claim, ClaimId, ClaimKind, Label, Level, Ruling, State, vocabulary};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::notice::LookupNotice;
use crate::ops::recheck::Survey;

vocabulary! {
    /// A claim's current verdict, or the lack of one.
    Standing {
        Supported = "supported",
        Refuted = "refuted",
        NotEnoughInfo = "not_enough_info",
        Unverified = "unverified",
    }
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

    /// Neither supported nor refuted.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Unverified | Self::NotEnoughInfo)
    }
}

#[derive(Clone, Serialize, schemars::JsonSchema)]
pub struct Row {
    pub id: ClaimId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub statement: String,
    pub kind: ClaimKind,
    pub level: Level,
    pub integrity_level: Option<u8>,
    pub tags: Vec<String>,
    pub state: State,
    pub verdict: Standing,
    /// The verdict is stale, or an anchor fails, other than a refuted claim's support.
    pub stale: bool,
    #[serde(skip)]
    pub evidence_count: usize,
}

impl Row {
    pub fn label(&self) -> Label {
        Label::new(self.id, self.key.as_deref())
    }

    pub(super) fn new(claim: &Claim, survey: &Survey) -> Self {
        Self {
            id: claim.id,
            key: claim.key(),
            statement: claim.statement.clone(),
            kind: claim.kind,
            level: claim.level,
            integrity_level: claim.integrity_level,
            tags: claim.tags.clone(),
            state: claim.status.state,
            verdict: Standing::of(claim.ruling()),
            stale: survey.is_stale(claim),
            evidence_count: claim.evidence.len(),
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
    /// A part of an artifact.
    pub artifact: Option<String>,
    /// A part of the statement, in any case.
    pub text: Option<String>,
    /// `None` for both states.
    pub state: Option<State>,
}

impl Filter {
    /// The survey has to cover the claim.
    pub(super) fn admits_in(&self, claim: &Claim, survey: &Survey) -> bool {
        self.admits(claim) && (!self.stale || survey.is_stale(claim))
    }

    /// Every test but `stale`, which takes a survey.
    fn admits(&self, claim: &Claim) -> bool {
        let standing = Standing::of(claim.ruling());
        let is_about = |part: &str| claim.artifacts.iter().any(|whole| whole.contains(part));
        let says = |text: &str| {
            claim
                .statement
                .to_lowercase()
                .contains(&text.to_lowercase())
        };
        self.state.is_none_or(|state| state == claim.status.state)
            && self.verdict.is_none_or(|verdict| verdict == standing)
            && self.kind.is_none_or(|kind| kind == claim.kind)
            && self.level.is_none_or(|level| level == claim.level)
            && self.tags.iter().all(|tag| claim.tags.contains(tag))
            && self.artifact.as_deref().is_none_or(is_about)
            && self.text.as_deref().is_none_or(says)
    }
}

pub fn list(ws: &Workspace, filter: &Filter) -> Result<Vec<Row>> {
    let catalog = ws.read()?;
    let claims = catalog.claims.iter().filter(|claim| filter.admits(claim));
    let survey = Survey::of(ws, &catalog, claims.clone())?;
    let mut rows: Vec<Row> = claims.map(|claim| Row::new(claim, &survey)).collect();
    if filter.stale {
        rows.retain(|row| row.stale);
    }
    if rows.is_empty() && !catalog.claims.is_empty() {
        ws.notify(LookupNotice::NoClaimMatches);
    }
    Ok(rows)
}
