//! Finds the claims in the catalog that an audit should bring up.

use super::State;
use super::record::is_the_audits_own;
use crate::anchor::Anchored;
use crate::audit::gap::{ClaimFailure, FailingClaim};
use crate::catalog::{Claim, Place, Ruling};
use crate::ops::Workspace;
use crate::ops::recheck::Survey;

pub(super) fn find(ws: &Workspace, state: &State) -> Vec<FailingClaim> {
    let catalog = state.catalog;
    let mut claims: Vec<&Claim> = catalog.active_claims().collect();
    claims.retain(|claim| !is_the_audits_own(claim));
    let anchors = claims.iter().copied().flat_map(Anchored::all).collect();
    let survey = Survey::at(ws, &ws.anchor_cache(), catalog, anchors, state.snapshot);

    let mut failing = Vec::new();
    for claim in claims {
        let failure = if claim.ruling() == Some(Ruling::Refuted) {
            ClaimFailure::Refuted
        } else if survey.is_stale(claim) {
            ClaimFailure::Stale
        } else {
            continue;
        };
        failing.push(FailingClaim {
            id: claim.id,
            created_at: claim.created_at,
            statement: claim.statement.clone(),
            place: place_of(ws, claim),
            failure,
            is_critical: claim.is_critical(),
        });
    }
    failing
}

/// Where it is written down, or else the catalog.
fn place_of(ws: &Workspace, claim: &Claim) -> Place {
    match &claim.source_anchor {
        Some(source) => source.place(),
        None => Place {
            path: ws.tracked_as.clone().unwrap_or_default(),
            lines: None,
        },
    }
}
