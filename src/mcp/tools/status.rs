//! The tools that sum up the whole catalog.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::ClaimId;
use crate::error::{Error, Result};
use crate::mcp::paging::{DEFAULT_PAGE, Paging, Room, page};
use crate::mcp::rows::{FamiliarRow, FamiliarTotals};
use crate::mcp::tool::ToolCall;
use crate::ops;
use crate::ops::audit::{AuditOptions, OpenPromise};
use crate::ops::dossier::DossierOptions;
use crate::ops::list::Row;
use crate::ops::status::Gap;
use crate::wording::WordedOverview;

/// An agent takes steps one at a time, and each may change the ones after it.
const STEPS_ROOM: Room = Room {
    items: 10,
    bytes: 5_000,
};
const PROMISES_ROOM: Room = Room {
    items: 40,
    bytes: 12_000,
};
/// The gaps go beside it.
const MATRIX_ROOM: Room = Room {
    bytes: 10_000,
    ..Room::USUAL
};

fn overview(call: &ToolCall) -> Result<WordedOverview> {
    let mut overview = ops::status::status(&call.ws)?;
    overview.problems.truncate(DEFAULT_PAGE);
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
    totals: FamiliarTotals,
    broken_seals: Vec<String>,
    gaps: Vec<OpenGap>,
    matrix: Option<Vec<FamiliarRow>>,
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
        totals: FamiliarTotals {
            active_claims: overview.totals.active,
            retired_claims: overview.totals.retired,
            own: overview.totals,
        },
        broken_seals: overview.problems,
        gaps: Vec::new(),
        matrix: None,
        paging: None,
    };
    let mut limit = given.limit;
    if given.include_matrix != Some(false) {
        let dossier = ops::dossier::dossier(&call.ws, &DossierOptions::default())?;
        let mut rows = dossier.entries.iter().map(FamiliarRow::new).collect();
        report.paging = Some(MATRIX_ROOM.page(&mut rows, given.offset, given.limit));
        // One offset serves the gaps too, so their pages are as long.
        limit = limit.or(Some(rows.len().max(1)));
        report.matrix = Some(rows);
    }
    for step in overview.steps {
        let mut claims: Vec<ClaimId> = step.claims.iter().map(|row| row.id).collect();
        let paging = page(&mut claims, given.offset, limit);
        report.gaps.push(OpenGap {
            gap: step.gap,
            claims,
            paging,
        });
    }
    Ok(report)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Page")]
pub struct PageOfSteps {
    /// How many promises to pass over.
    promises_offset: Option<usize>,
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Steps {
    /// These come before every step, and nothing can be written until a person mends them.
    broken_seals: Vec<String>,
    steps: Vec<NextStep>,
    open_by_area: BTreeMap<String, usize>,
    promises: Vec<OpenPromise>,
    promises_total: usize,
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
    let paging = STEPS_ROOM.page(&mut steps, given.offset, given.limit);
    let mut promises = open_promises(call);
    let left = PROMISES_ROOM.page(&mut promises, given.promises_offset, given.limit);
    Ok(Steps {
        broken_seals: overview.problems,
        steps,
        open_by_area: overview.totals.open_by_area,
        paging,
        promises,
        promises_total: left.total,
    })
}

/// The steps are worth having even where the audit cannot be made.
fn open_promises(call: &ToolCall) -> Vec<OpenPromise> {
    let audit = ops::audit::audit(&call.ws, &AuditOptions::default());
    match audit.and_then(|audit| audit.open_promises(&call.ws)) {
        Ok(promises) => promises,
        Err(error) => {
            let Error { message, hint, .. } = error.for_tools();
            call.warn(format!(
                "Promises were not looked for, because {message}. {hint}"
            ));
            Vec::new()
        }
    }
}
