//! The tools that hold anchors and searches against the code.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::Lines;
use crate::error::{Code, Result};
use crate::mcp::arguments::{Location, TypedId, names};
use crate::mcp::paging::{DEFAULT_PAGE, Paging, page};
use crate::mcp::tool::ToolCall;
use crate::ops;
use crate::ops::count::Count;
use crate::ops::recheck::{AnchorReport, StaleVerdict};
use crate::repo::Target;
use crate::search::Pattern;
use crate::wording::tool_call;

#[derive(Serialize, JsonSchema)]
pub struct Anchors {
    /// Whether all of them hold, on every page.
    holds: bool,
    items: Vec<Rechecked>,
    /// The stale verdicts of the claims on this page.
    stale: Vec<StaleVerdict>,
    /// Only for a range of commits.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    uncovered: Vec<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
struct Rechecked {
    /// Without its remedies, which lack the calls.
    #[serde(flatten)]
    report: AnchorReport,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remedies: Vec<ToolRemedy>,
}

#[derive(Serialize, JsonSchema)]
struct ToolRemedy {
    when: String,
    /// The tool to call, with its arguments.
    call: String,
    /// The same for a shell.
    command: String,
}

impl From<AnchorReport> for Rechecked {
    fn from(mut report: AnchorReport) -> Self {
        let remedies = report.remedies.drain(..).map(|remedy| ToolRemedy {
            when: remedy.when.to_string(),
            call: tool_call(&remedy.command),
            command: remedy.command.to_string(),
        });
        let remedies = remedies.collect();
        Self { report, remedies }
    }
}

impl Anchors {
    /// One page, with the failures first.
    fn page(mut items: Vec<AnchorReport>, offset: Option<usize>, limit: Option<usize>) -> Self {
        items.sort_by_key(|report| report.item.status.holds());
        let holds = items.iter().all(|report| report.item.status.holds());
        let mut items = items.into_iter().map(Rechecked::from).collect();
        let paging = page(&mut items, offset, limit);
        Self {
            holds,
            items,
            stale: Vec::new(),
            uncovered: Vec::new(),
            paging,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rechecking {
    /// Claims or evidence; by default all.
    ids: Option<Vec<TypedId>>,
    offset: Option<usize>,
    limit: Option<usize>,
}

pub fn recheck(call: &ToolCall, given: Rechecking) -> Result<Anchors> {
    let ids = names(given.ids.as_deref());
    let recheck = ops::recheck::recheck(&call.ws, &ids, &Target::WorkingTree, true)?;
    let mut anchors = Anchors::page(recheck.items, given.offset, given.limit);
    for stale in recheck.stale {
        if anchors
            .items
            .iter()
            .any(|on| on.report.item.claim == stale.claim)
        {
            anchors.stale.push(stale);
        }
    }
    Ok(anchors)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Blaming {
    path: Option<String>,
    line: Option<u32>,
    /// Commits as A..B, instead. It adds the changed code that no claim covers.
    range: Option<String>,
    offset: Option<usize>,
    limit: Option<usize>,
}

pub fn blame(call: &ToolCall, given: Blaming) -> Result<Anchors> {
    if let Some(range) = &given.range {
        let coverage = ops::coverage::coverage(&call.ws, range)?;
        let uncovered = coverage.uncovered.iter().take(DEFAULT_PAGE);
        return Ok(Anchors {
            uncovered: uncovered.map(|it| it.place.to_string()).collect(),
            ..Anchors::page(coverage.items, given.offset, given.limit)
        });
    }
    let lines = given.line.map(Lines::only);
    let place = match given.path {
        Some(path) => Some(Location { path, lines }.resolve(&call.ws)?),
        None if lines.is_some() => {
            let hint = "Give `path` too, or leave `line` out.";
            return Err(Code::Usage.error("a line needs a path", hint));
        }
        None => None,
    };
    let items = ops::blame::blame(&call.ws, place.as_ref())?;
    Ok(Anchors::page(items, given.offset, given.limit))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Counting {
    pattern: String,
    /// Paths, globs and exclusions; by default the whole repository.
    scope: Option<Vec<String>>,
    case_insensitive: Option<bool>,
    /// A revision, instead of the working tree.
    at: Option<String>,
}

pub fn count(call: &ToolCall, given: Counting) -> Result<Count> {
    let pattern = Pattern::new(&given.pattern, given.case_insensitive.unwrap_or(false))?;
    let target = given.at.map_or(Target::WorkingTree, Target::Revision);
    let scope = call.ws.scope(&given.scope.unwrap_or_default(), &target)?;
    ops::count::count(&call.ws, pattern, &scope, &target)
}
