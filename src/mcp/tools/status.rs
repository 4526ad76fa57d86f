//! The tools that sum up the whole catalog.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::ClaimId;
use crate::error::Result;
use crate::exchange::MatrixRow;
use crate::mcp::paging::{MAX_PAGE, Paging, page};
use crate::mcp::tool::ToolCall;
use crate::ops;
use crate::ops::list::Row;
use crate::ops::status::{Gap, Totals};
use crate::wording::WordedOverview;

/// An agent takes steps one at a time, and each may change the ones after it.
const DEFAULT_STEPS: usize = 10;

fn overview(call: &ToolCall) -> Result<WordedOverview> {
    let mut overview = ops::status::status(&call.ws)?;
    overview.problems.truncate(MAX_PAGE);
    Ok(overview.into())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reporting {
    include_matrix: Option<bool>,
    /// These page the matrix, and the claims of each gap.
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Report")]
pub struct CatalogReport {
    totals: Totals,
    broken_seals: Vec<String>,
    gaps: Vec<OpenGap>,
    matrix: Option<Vec<MatrixRow>>,
    #[serde(flatten)]
    paging: Option<Paging>,
}

#[derive(Serialize, JsonSchema)]
pub struct OpenGap {
    gap: Gap,
    claims: Vec<ClaimId>,
    #[serde(flatten)]
    paging: Paging,
}

pub fn audit_report(call: &ToolCall, given: Reporting) -> Result<CatalogReport> {
    let overview = overview(call)?;
    let mut report = CatalogReport {
        totals: overview.totals,
        broken_seals: overview.problems,
        gaps: Vec::new(),
        matrix: None,
        paging: None,
    };
    for step in overview.steps {
        let mut claims: Vec<ClaimId> = step.claims.iter().map(|row| row.id).collect();
        let paging = page(&mut claims, given.offset, given.limit);
        report.gaps.push(OpenGap {
            gap: step.gap,
            claims,
            paging,
        });
    }
    if given.include_matrix == Some(true) {
        let mut rows = ops::export::export(&call.ws, None)?;
        report.paging = Some(page(&mut rows, given.offset, given.limit));
        report.matrix = Some(rows);
    }
    Ok(report)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Page")]
pub struct PageOfSteps {
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Steps {
    /// These come before every step, and nothing can be written until a person mends them.
    broken_seals: Vec<String>,
    steps: Vec<NextStep>,
    open_by_area: BTreeMap<String, usize>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct NextStep {
    gap: Gap,
    why: &'static str,
    claim: Row,
}

/// A claim comes up once, under its most urgent gap.
pub fn next_steps(call: &ToolCall, given: PageOfSteps) -> Result<Steps> {
    let overview = overview(call)?;
    let mut seen = HashSet::new();
    let mut steps = Vec::new();
    for step in overview.steps {
        for claim in step.claims {
            if seen.insert(claim.id) {
                steps.push(NextStep {
                    gap: step.gap,
                    why: step.title,
                    claim,
                });
            }
        }
    }
    let paging = page(
        &mut steps,
        given.offset,
        given.limit.or(Some(DEFAULT_STEPS)),
    );
    Ok(Steps {
        broken_seals: overview.problems,
        steps,
        open_by_area: overview.totals.open_by_area,
        paging,
    })
}
