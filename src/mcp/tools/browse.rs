//! The tools that look claims up.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::{ClaimKind, Level, State};
use crate::error::Result;
use crate::mcp::arguments::TypedId;
use crate::mcp::paging::{Paging, Room, page};
use crate::mcp::rows::{Familiar, WholeClaim};
use crate::mcp::tool::ToolCall;
use crate::ops;
use crate::ops::list::{Filter, Row, Standing};
use crate::ops::trace::{Direction, Relative};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OneClaim {
    id: TypedId,
}

pub fn get_claim(call: &ToolCall, given: OneClaim) -> Result<WholeClaim> {
    let claim = ops::show::stored(&call.ws, &given.id.name())?;
    Ok(WholeClaim::new(claim, &call.ws.load()?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    verdict: Option<Standing>,
    kind: Option<ClaimKind>,
    level: Option<Level>,
    tag: Option<String>,
    /// A part of an artifact.
    artifact: Option<String>,
    /// A part of the statement, in any case.
    text: Option<String>,
    include_retired: Option<bool>,
    /// Only those with a stale verdict or a failing anchor, other than support for what is refuted.
    stale: Option<bool>,
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Listed {
    claims: Vec<Familiar<Row>>,
    #[serde(flatten)]
    paging: Paging,
}

pub fn list_claims(call: &ToolCall, given: Listing) -> Result<Listed> {
    let state = match given.include_retired {
        Some(true) => None,
        _ => Some(State::Active),
    };
    let filter = Filter {
        verdict: given.verdict,
        stale: given.stale.unwrap_or(false),
        kind: given.kind,
        level: given.level,
        tags: Vec::from_iter(given.tag),
        artifact: given.artifact,
        text: given.text,
        state,
    };
    let rows = ops::list::list(&call.ws, &filter)?;
    let mut claims = rows.into_iter().map(Familiar::from).collect();
    let paging = page(&mut claims, given.offset, given.limit);
    Ok(Listed { claims, paging })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tracing {
    id: TypedId,
    direction: Option<Direction>,
    max_depth: Option<usize>,
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Traced {
    claim: Row,
    root: Familiar<Row>,
    ancestors: Vec<Familiar<Relative>>,
    descendants: Vec<Familiar<Relative>>,
    /// Of the longer of the two lists.
    #[serde(flatten)]
    paging: Paging,
}

pub fn trace(call: &ToolCall, given: Tracing) -> Result<Traced> {
    let direction = given.direction.unwrap_or(Direction::Both);
    let trace = ops::trace::trace(&call.ws, &given.id.name(), direction, given.max_depth)?;
    let [mut ancestors, mut descendants] = [trace.ancestors, trace.descendants].map(|relatives| {
        Vec::from_iter(
            relatives
                .into_iter()
                .map(|it| Familiar::new(it, |it| &it.claim)),
        )
    });
    // One offset serves both lists, so their pages have to be of one length.
    let half = Room {
        bytes: Room::USUAL.bytes / 2,
        ..Room::USUAL
    };
    let lengths = [&ancestors, &descendants].map(|list| half.length_if_cut(list, given.offset));
    let limit = given
        .limit
        .or(lengths.into_iter().flatten().min())
        .or(Some(0));
    let up = page(&mut ancestors, given.offset, limit);
    let down = page(&mut descendants, given.offset, limit);
    Ok(Traced {
        root: trace.claim.clone().into(),
        claim: trace.claim,
        ancestors,
        descendants,
        paging: if up.total > down.total { up } else { down },
    })
}
