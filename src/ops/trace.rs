//! The claims above and below one claim.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::Workspace;
use super::list::Row;
use super::recheck::Survey;
use crate::catalog::{ClaimId, RecordId, vocabulary};
use crate::error::Result;

vocabulary! {
    /// Towards parents, towards children, or both.
    Direction { Up = "up", Down = "down", Both = "both" }
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct Trace {
    pub claim: Row,
    /// Each tree is flattened depth first, so that a chain of any length can be written as JSON.
    pub ancestors: Vec<Link>,
    pub descendants: Vec<Link>,
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct Link {
    #[serde(flatten)]
    pub claim: Row,
    /// 1 for a direct parent or child.
    pub depth: usize,
    /// The claim that this one was reached from.
    pub via: ClaimId,
    /// It was listed before, and its own links are there.
    pub repeated: bool,
}

type Step = (ClaimId, usize, ClaimId, bool);

fn walk<'a>(
    start: ClaimId,
    max_depth: usize,
    next: impl Fn(ClaimId) -> &'a [ClaimId],
) -> Vec<Step> {
    let (mut pending, mut seen, mut steps) = (vec![(start, 0, start)], HashSet::new(), Vec::new());
    while let Some((id, depth, via)) = pending.pop() {
        let repeated = seen.contains(&id);
        steps.extend((depth > 0).then_some((id, depth, via, repeated)));
        if !repeated && depth < max_depth {
            seen.insert(id);
            pending.extend(next(id).iter().rev().map(|&other| (other, depth + 1, id)));
        }
    }
    steps
}

pub fn trace(
    ws: &Workspace,
    id: RecordId,
    direction: Direction,
    max_depth: Option<usize>,
) -> Result<Trace> {
    let catalog = ws.read()?;
    let claim = catalog.owner(id)?;
    let children = catalog.children();
    let depth = |unless| {
        if direction == unless {
            0
        } else {
            max_depth.unwrap_or(usize::MAX)
        }
    };
    let up = walk(claim.id, depth(Direction::Down), |id| {
        catalog.get(id).map_or(&[], |claim| &claim.derived_from)
    });
    let down = walk(claim.id, depth(Direction::Up), |id| {
        children.get(&id).map_or(&[], |children| children)
    });

    let ids: BTreeSet<ClaimId> = up
        .iter()
        .chain(&down)
        .map(|step| step.0)
        .chain([claim.id])
        .collect();
    let survey = Survey::of(
        ws,
        &catalog,
        ids.into_iter().filter_map(|id| catalog.get(id)),
    )?;
    let link = |(id, depth, via, repeated): Step| {
        Some(Link {
            claim: Row::new(catalog.get(id)?, &survey),
            depth,
            via,
            repeated,
        })
    };
    let [ancestors, descendants] =
        [up, down].map(|steps| steps.into_iter().filter_map(link).collect());
    Ok(Trace {
        claim: Row::new(claim, &survey),
        ancestors,
        descendants,
    })
}
