//! The tools that judge a branch.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::audit::drift::Drift;
use crate::catalog::{ClaimId, keep_first};
use crate::error::Result;
use crate::mcp::arguments::{TypedId, names};
use crate::mcp::paging::{DEFAULT_PAGE, MAX_PAGE, Paging, page};
use crate::mcp::tool::ToolCall;
use crate::ops::done::{self, DoneOptions};
use crate::ops::guard::{self, CheckOptions};
use crate::wording::WordedDone;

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
    let problems = report.problems.iter().take(DEFAULT_PAGE);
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
    keep_first(&mut claims);
    claims.truncate(MAX_PAGE);
    claims
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Finishing {
    /// Claims that have to be met too.
    ids: Option<Vec<TypedId>>,
    tags: Option<Vec<String>>,
    against: Option<String>,
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Finished {
    #[serde(flatten)]
    done: WordedDone,
    #[serde(flatten)]
    paging: Paging,
}

/// It executes nothing, and takes no approval.
pub fn done(call: &ToolCall, given: Finishing) -> Result<Finished> {
    let options = DoneOptions {
        names: names(given.ids.as_deref()),
        tags: given.tags.unwrap_or_default(),
        against: given.against,
        ..DoneOptions::default()
    };
    let mut done = WordedDone::for_tools(&done::done(&call.ws, options)?);
    let paging = page(&mut done.problems, given.offset, given.limit);
    Ok(Finished { done, paging })
}
