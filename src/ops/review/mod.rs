//! Going through what needs a look, one change at a time.
//!
//! Each decision is saved at once, and what comes next is found afresh, since the person may have
//! edited files in between.

mod decisions;

use std::collections::HashSet;

pub use self::decisions::{Decision, Outcome};
use super::Workspace;
use super::reaffirm::awaited_test;
use super::recheck::{AnchorReport, Survey, by_change};
use super::remedy::can_reaffirm;
use crate::anchor::{Anchored, Found, Heir, Item, Pinner, Reason, Status};
use crate::catalog::{
    Catalog, Claim, ClaimId, EvidenceId, Label, Name, Place, RecordId, Staleness,
};
use crate::error::Result;

/// One change, with all that rests on it.
pub struct Alarm {
    pub cases: Vec<Case>,
    /// How many claims still need a look, with these.
    pub waiting: usize,
}

/// What a change means for one claim.
#[derive(Clone)]
pub struct Case {
    pub claim: Label,
    pub statement: String,
    /// `None` if it is only the verdict that is stale.
    pub anchor: Option<AnchorReport>,
    pub staleness: Vec<Staleness>,
    pub renewal: Renewal,
    /// Where the claim is made, or the line that is wrong.
    pub document: Option<Place>,
}

/// What it takes to say that a claim stands.
#[derive(Clone, PartialEq)]
pub enum Renewal {
    PinAgain,
    MoveTo(Heir),
    /// Let the search have this many hits.
    Allow(u64),
    /// There is nothing to pin in the anchor's place.
    Drop,
    RepeatVerdict,
}

/// What is left when nothing more needs a person's decision.
#[derive(Default)]
pub struct Remainder {
    /// Claims that were passed over, or whose anchors cannot be checked here.
    pub failing: usize,
    pub awaiting_a_run: usize,
}

pub enum Step {
    Alarm(Alarm),
    Done(Remainder),
}

pub struct Review<'w> {
    ws: &'w Workspace,
    /// With none, every claim.
    names: Vec<Name>,
    /// The anchors that have been put to the person. `None` is a claim's source.
    seen_anchors: HashSet<(ClaimId, Option<EvidenceId>)>,
    seen_claims: HashSet<ClaimId>,
}

/// A look decides nothing of what could not be checked, or of a block that only has to be run.
fn is_for_a_person(item: &Item) -> bool {
    let is_checked = ![
        Status::Unsupported,
        Status::Unreadable,
        Status::CommitMissing,
    ]
    .contains(&item.status);
    !item.status.holds() && is_checked && !matches!(item.reason, Some(Reason::BlockEdited))
}

impl<'w> Review<'w> {
    pub fn new(ws: &'w Workspace, names: Vec<Name>) -> Self {
        Self {
            ws,
            names,
            seen_anchors: HashSet::new(),
            seen_claims: HashSet::new(),
        }
    }

    /// It is not brought up again.
    pub fn pass(&mut self, case: &Case) {
        self.seen_claims.insert(case.claim.id);
        if let Some(AnchorReport { item, .. }) = &case.anchor {
            self.seen_anchors.insert((item.claim, item.evidence));
        }
    }

    /// What blocks comes first, then what has changed, then the verdicts that are only stale.
    pub fn next(&self) -> Result<Step> {
        let ws = self.ws;
        let catalog = ws.load_verified()?;
        let pinner = ws.pinner()?;
        let claims = self.claims(&catalog)?;
        let anchors = claims
            .iter()
            .flat_map(|claim| Anchored::all(claim))
            .collect();
        let mut survey = Survey::at(ws, &ws.anchor_cache(), &catalog, anchors, pinner.working);

        let is_open = |item: &Item| {
            is_for_a_person(item) && !self.seen_anchors.contains(&(item.claim, item.evidence))
        };
        let open = survey.items.iter().filter(|item| is_open(item));
        let stale: Vec<&Claim> = claims
            .iter()
            .copied()
            .filter(|it| self.is_only_stale(&survey, it))
            .collect();
        let waiting: HashSet<ClaimId> = open.clone().map(|item| item.claim).collect();
        let waiting = waiting.len() + stale.len();

        let cases = match open
            .min_by_key(|item| item.status == Status::Changed)
            .cloned()
        {
            Some(first) => {
                let path_of = |item: &Item| item.place().map(|place| place.path);
                let is_near = |item: &Item| {
                    is_open(item) && item.status == first.status && path_of(item) == path_of(&first)
                };
                survey.explain(ws, ws.repo.head()?, usize::MAX, is_near);
                let near = survey.items.iter().filter(|item| is_near(item));
                let reports: Vec<_> = near
                    .map(|it| AnchorReport::new(ws, &catalog, it.clone()))
                    .collect();
                let change = by_change(&reports).remove(0).into_iter();
                change
                    .map(|report| case_of_anchor(&pinner, &survey, report))
                    .collect()
            }
            None => cases_of_staleness(&survey, &stale),
        };
        if cases.is_empty() {
            return Ok(Step::Done(remainder(&survey, &claims)));
        }
        Ok(Step::Alarm(Alarm { cases, waiting }))
    }

    fn claims<'c>(&self, catalog: &'c Catalog) -> Result<Vec<&'c Claim>> {
        let ids = self.ws.find_all(catalog, &self.names)?.into_iter();
        let owner = |id: RecordId| Ok(catalog.owner(id)?.id);
        let named = ids.map(owner).collect::<Result<HashSet<ClaimId>>>()?;
        let is_wanted = |claim: &&Claim| named.is_empty() || named.contains(&claim.id);
        Ok(catalog.active_claims().filter(is_wanted).collect())
    }

    fn is_only_stale(&self, survey: &Survey, claim: &Claim) -> bool {
        let reasons = survey.staleness(claim);
        !self.seen_claims.contains(&claim.id)
            && !survey.has_failing_anchor(claim.id)
            && !reasons.is_empty()
            && !reasons.iter().any(Staleness::waits_for_a_child)
            && awaited_test(survey, claim).is_none()
    }
}

fn case_of_anchor(pinner: &Pinner, survey: &Survey, report: &AnchorReport) -> Case {
    let item = &report.item;
    let position = survey
        .items
        .iter()
        .position(|it| (it.claim, it.evidence) == (item.claim, item.evidence));
    let anchored = &survey.anchors[position.expect("the report is of one of its items")];
    let is_its_own_document = item.output().is_some() || !item.values().is_empty();
    let heir = || pinner.legacy(anchored, item).heirs.pop();
    let renewal = match item.found {
        _ if can_reaffirm(item) => Renewal::PinAgain,
        Found::Search {
            hits: Some(hits @ 1..),
            ..
        } if item.status == Status::Overturned => Renewal::Allow(hits),
        _ if is_its_own_document || item.evidence.is_none() => Renewal::Drop,
        _ => heir().map_or(Renewal::Drop, Renewal::MoveTo),
    };
    let own = item.place().filter(|_| is_its_own_document);
    Case {
        claim: report.label(),
        statement: report.statement.clone(),
        anchor: Some(report.clone()),
        staleness: Vec::new(),
        renewal,
        document: own.or_else(|| source_of(survey, item.claim)),
    }
}

/// The first of the claims, with the others that are stale because of the same parent.
fn cases_of_staleness(survey: &Survey, stale: &[&Claim]) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for claim in stale {
        let staleness = survey.staleness(claim);
        let is_shared = matches!(staleness[..], [Staleness::ParentReworded { .. }]);
        if cases
            .first()
            .is_none_or(|first| is_shared && first.staleness == staleness)
        {
            cases.push(Case {
                claim: claim.label(),
                statement: claim.statement.clone(),
                anchor: None,
                staleness,
                renewal: Renewal::RepeatVerdict,
                document: source_of(survey, claim.id),
            });
        }
    }
    cases
}

fn source_of(survey: &Survey, claim: ClaimId) -> Option<Place> {
    let mut items = survey.items_of(claim).iter();
    items.find(|item| item.evidence.is_none())?.place()
}

fn remainder(survey: &Survey, claims: &[&Claim]) -> Remainder {
    let mut remainder = Remainder::default();
    for claim in claims.iter().filter(|claim| survey.needs_a_look(claim)) {
        let mut failing = survey
            .items_of(claim.id)
            .iter()
            .filter(|it| !it.status.holds());
        let has_only_edited_blocks =
            failing.all(|it| matches!(it.reason, Some(Reason::BlockEdited)));
        let needs_a_run =
            survey.has_failing_anchor(claim.id) || awaited_test(survey, claim).is_some();
        if has_only_edited_blocks && needs_a_run {
            remainder.awaiting_a_run += 1;
        } else {
            remainder.failing += 1;
        }
    }
    remainder
}
