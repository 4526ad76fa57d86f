//! The tool that judges a branch as CI would.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::drift::Drift;
use crate::catalog::ClaimId;
use crate::error::Result;
use crate::mcp::paging::{MAX_PAGE, Paging, page};
use crate::mcp::tool::ToolCall;
use crate::ops::guard::{self, CheckOptions};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Checking {
    /// The published branch; by default the default branch. HEAD judges only uncommitted changes.
    against: Option<String>,
    /// These page the drift.
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Checked {
    ok: bool,
    against: Option<String>,
    /// Bad seals and lost records.
    problems: Vec<String>,
    /// The claims whose anchors block. recheck says why.
    failures: Vec<ClaimId>,
    /// The claims whose anchors only warn.
    warnings: Vec<ClaimId>,
    /// These two block only if the repository is strict.
    refuted: Vec<ClaimId>,
    stale: Vec<ClaimId>,
    /// Names that the change took out of the code, and that documents keep. They never block.
    drift: Vec<Drift>,
    #[serde(flatten)]
    paging: Paging,
}

pub fn check(call: &ToolCall, given: Checking) -> Result<Checked> {
    let options = CheckOptions {
        against: given.against,
        ..CheckOptions::default()
    };
    let mut report = guard::check(&call.ws, &options)?;
    let problems = report.problems.iter().take(MAX_PAGE);
    Ok(Checked {
        ok: report.ok,
        against: report.against,
        problems: problems.map(|it| it.message.to_string()).collect(),
        failures: first_page(report.failures.iter().map(|it| it.item.claim)),
        warnings: first_page(report.warnings.iter().map(|it| it.item.claim)),
        refuted: first_page(report.refuted.into_iter()),
        stale: first_page(report.stale.iter().map(|it| it.claim)),
        paging: page(&mut report.drift, given.offset, given.limit),
        drift: report.drift,
    })
}

/// Each claim once.
fn first_page(claims: impl Iterator<Item = ClaimId>) -> Vec<ClaimId> {
    let mut claims: Vec<ClaimId> = claims.collect();
    claims.dedup();
    claims.truncate(MAX_PAGE);
    claims
}
