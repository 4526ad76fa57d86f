//! The claims above and below one claim.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use crate::catalog::{Catalog, ClaimId, Name, vocabulary};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::list::Row;
use crate::ops::recheck::Survey;

vocabulary! {
    /// Towards parents, towards children, or both.
    Direction { Up = "up", Down = "down", Both = "both" }
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct Trace {
    pub claim: Row,
    /// Each tree is flattened depth first, so that a chain of any length can be written as JSON.
    pub ancestors: Vec<Relative>,
    pub descendants: Vec<Relative>,
}

#[derive(Serialize, schemars::JsonSchema)]
#[schemars(rename = "Link")]
pub struct Relative {
    #[serde(flatten)]
    pub claim: Row,
    /// 1 for a direct parent or child.
    pub depth: usize,
    /// The claim that this one was reached from.
    pub via: ClaimId,
    /// It was listed before, and its own links are there.
    pub repeated: bool,
}

pub fn trace(
    ws: &Workspace,
    name: &Name,
    direction: Direction,
    max_depth: Option<usize>,
) -> Result<Trace> {
    let catalog = ws.read()?;
    let claim = catalog.owner(ws.find(&catalog, name)?)?;
    let max_depth = max_depth.unwrap_or(usize::MAX);
    let mut up = Vec::new();
    if direction != Direction::Down {
        up = walk(claim.id, max_depth, |id| {
            catalog.get(id).map_or(&[], |claim| &claim.derived_from)
        });
    }
    let mut down = Vec::new();
    if direction != Direction::Up {
        let children = catalog.children();
        down = walk(claim.id, max_depth, |id| {
            children.get(&id).map_or(&[], Vec::as_slice)
        });
    }

    let mut reached = BTreeSet::from([claim.id]);
    reached.extend(up.iter().chain(&down).map(|visit| visit.claim));
    let reached = reached.into_iter().filter_map(|id| catalog.get(id));
    let survey = Survey::of(ws, &catalog, reached)?;
    Ok(Trace {
        claim: Row::new(claim, &survey),
        ancestors: links(&up, &catalog, &survey),
        descendants: links(&down, &catalog, &survey),
    })
}

/// A [`Relative`] whose claim has not been surveyed yet.
struct Visit {
    claim: ClaimId,
    depth: usize,
    via: ClaimId,
    repeated: bool,
}

/// Goes depth first, with a stack of its own, since a chain may be thousands of claims long.
fn walk<'a>(
    start: ClaimId,
    max_depth: usize,
    neighbours: impl Fn(ClaimId) -> &'a [ClaimId],
) -> Vec<Visit> {
    let mut pending = vec![Visit {
        claim: start,
        depth: 0,
        via: start,
        repeated: false,
    }];
    // The depth at which each claim's links were followed.
    let mut expanded: HashMap<ClaimId, usize> = HashMap::new();
    let mut is_cut_short = false;
    let mut visits = Vec::new();
    while let Some(mut visit) = pending.pop() {
        // From a shorter way to a claim, the limit may let in what it kept out before.
        let reaches_further = |&before: &usize| is_cut_short && visit.depth < before;
        visit.repeated = expanded
            .get(&visit.claim)
            .is_some_and(|it| !reaches_further(it));
        if !visit.repeated && visit.depth == max_depth {
            is_cut_short |= !neighbours(visit.claim).is_empty();
        } else if !visit.repeated {
            expanded.insert(visit.claim, visit.depth);
            for &next in neighbours(visit.claim).iter().rev() {
                pending.push(Visit {
                    claim: next,
                    depth: visit.depth + 1,
                    via: visit.claim,
                    repeated: false,
                });
            }
        }
        if visit.depth > 0 {
            visits.push(visit);
        }
    }
    visits
}

fn links(visits: &[Visit], catalog: &Catalog, survey: &Survey) -> Vec<Relative> {
    let link = |visit: &Visit| {
        Some(Relative {
            claim: Row::new(catalog.get(visit.claim)?, survey),
            depth: visit.depth,
            via: visit.via,
            repeated: visit.repeated,
        })
    };
    visits.iter().filter_map(link).collect()
}
