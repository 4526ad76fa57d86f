//! Results with the keys that claims-mcp gives them, beside our own.

use schemars::JsonSchema;
use serde::Serialize;

use crate::catalog::{Catalog, Claim, ClaimId, State};
use crate::exchange::MatrixRow;
use crate::ops::dossier::Entry;
use crate::ops::list::{Row, Standing};
use crate::ops::status::Totals;
use crate::report::matrix;

/// A row, or something that has one.
#[derive(Serialize, JsonSchema)]
pub struct Familiar<T> {
    #[serde(flatten)]
    row: T,
    current_verdict: Standing,
    evidence_count: usize,
    retired: bool,
}

impl<T> Familiar<T> {
    pub fn new(whole: T, row: impl Fn(&T) -> &Row) -> Self {
        let own = row(&whole);
        Self {
            current_verdict: own.verdict,
            evidence_count: own.evidence_count,
            retired: own.state == State::Retired,
            row: whole,
        }
    }
}

impl From<Row> for Familiar<Row> {
    fn from(row: Row) -> Self {
        Self::new(row, |row| row)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct WholeClaim {
    #[serde(flatten)]
    claim: Claim,
    current_verdict: Standing,
    children: Vec<ClaimId>,
}

impl WholeClaim {
    pub fn new(claim: Claim, catalog: &Catalog) -> Self {
        let active = catalog.active_claims();
        let children = active.filter(|child| child.derived_from.contains(&claim.id));
        Self {
            current_verdict: Standing::of(claim.ruling()),
            children: children.map(|child| child.id).collect(),
            claim,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct FamiliarTotals {
    #[serde(flatten)]
    pub own: Totals,
    pub active_claims: usize,
    pub retired_claims: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct FamiliarRow {
    #[serde(flatten)]
    row: MatrixRow,
    current_verdict: Standing,
    derived_from: Vec<ClaimId>,
    evidence_locators: Vec<String>,
}

impl FamiliarRow {
    pub fn new(entry: &Entry) -> Self {
        let row = matrix::row(entry);
        let evidence = entry.claim().standing_evidence();
        Self {
            current_verdict: Standing::of(row.verdict),
            derived_from: row.parents.clone(),
            evidence_locators: evidence.map(|item| item.locator.clone()).collect(),
            row,
        }
    }
}
