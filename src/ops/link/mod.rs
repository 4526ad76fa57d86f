//! Turning markers in the code, and requirement ids in test reports, into evidence.

mod wishes;

use std::path::PathBuf;

use serde::Serialize;

pub use self::wishes::{MarkerFault, MarkerProblem};
use self::wishes::{Target, Wish, Wishes};
use crate::anchor::Pinner;
use crate::catalog::{Catalog, ClaimId, EvidenceId, Label, NewEvidence, Place};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::evidence::{Pointer, draft, on_test};
use crate::ops::notice::VerdictNotice;
use crate::ops::recheck::Survey;
use crate::ops::verdict::with_verdicts;
use crate::suite::TestFinder;

#[derive(Serialize)]
pub struct Linked {
    pub dry_run: bool,
    pub linked: Vec<NewLink>,
    /// How many links were there already.
    pub unchanged: usize,
    /// The markers that could not be followed.
    pub problems: Vec<MarkerProblem>,
}

#[derive(Serialize)]
pub struct NewLink {
    pub claim: ClaimId,
    pub key: Option<String>,
    pub evidence: EvidenceId,
    pub locator: String,
    pub is_test: bool,
}

impl NewLink {
    pub fn label(&self) -> Label {
        Label::new(self.claim, self.key.as_deref())
    }
}

/// Adds only what is new, and takes nothing away.
pub fn link(ws: &Workspace, reports: &[PathBuf], dry_run: bool) -> Result<Linked> {
    let pinner = ws.pinner()?;
    let apply = |catalog: &mut Catalog| {
        let survey = Survey::all(ws, &ws.anchor_cache(), catalog, pinner.working);
        let mut wishes = Wishes::new(ws, &survey);
        wishes.read_markers(true)?;
        wishes.read_reports(reports)?;
        let Wishes {
            new, met, problems, ..
        } = wishes;
        Ok(Linked {
            dry_run,
            linked: attach(ws, &pinner, catalog, new)?,
            unchanged: met,
            problems,
        })
    };
    // With nothing to add, not even an empty catalog is written.
    let foreseen = apply(&mut ws.load_verified()?)?;
    if dry_run || foreseen.linked.is_empty() {
        return Ok(foreseen);
    }
    let (catalog, linked) = ws.write(apply)?;
    let judged = with_verdicts(&catalog, linked.linked.iter().map(|link| link.claim));
    if !judged.is_empty() {
        ws.notify(VerdictNotice::PredatesEvidence(judged));
    }
    Ok(linked)
}

fn attach(
    ws: &Workspace,
    pinner: &Pinner,
    catalog: &mut Catalog,
    wishes: Vec<Wish>,
) -> Result<Vec<NewLink>> {
    let tests = wishes.iter().filter_map(|wish| match &wish.target {
        Target::Test { name, .. } => Some(name.as_str()),
        _ => None,
    });
    let finder = TestFinder::new(&ws.repo, pinner.working, tests)?;
    let mut linked = Vec::new();
    for wish in wishes {
        let new = evidence_for(ws, pinner, &finder, &wish);
        let item = catalog.attach(wish.claim, new.map_err(|error| error.within(&wish.marker))?)?;
        linked.push(NewLink {
            claim: wish.claim,
            key: Some(wish.key),
            evidence: item.id,
            locator: item.locator.clone(),
            is_test: matches!(wish.target, Target::Test { .. }),
        });
    }
    Ok(linked)
}

fn evidence_for(
    ws: &Workspace,
    pinner: &Pinner,
    finder: &TestFinder,
    wish: &Wish,
) -> Result<NewEvidence> {
    let path = wish.marker.path.clone();
    let pointer = match &wish.target {
        Target::Test { name, .. } => return on_test(ws, pinner, &finder.find(name)?),
        Target::Symbol { name, .. } => Pointer::Symbol(path, name.clone()),
        &Target::Lines(lines) => Pointer::File(Place { path, lines }),
    };
    draft(ws, pinner, &pointer)
}

/// The markers that name no claim, and those that are not linked yet.
///
/// Other tools' markers count only in a catalog with keys, since they may not be meant for us.
pub(super) fn loose_markers(ws: &Workspace, survey: &Survey) -> Result<Vec<MarkerProblem>> {
    let mut wishes = Wishes::new(ws, survey);
    wishes.read_markers(!survey.identities().catalog().keys().is_empty())?;
    let mut problems = wishes.problems;
    problems.extend(wishes.new.into_iter().map(|wish| MarkerProblem {
        place: wish.marker,
        key: wish.key,
        fault: MarkerFault::Unlinked,
    }));
    problems.dedup();
    Ok(problems)
}
