//! Running the tests, and what their results mean for the work.

use std::collections::{HashMap, HashSet};

use super::{Fault, Inquiry, Problem, Unchecked};
use crate::anchor::link_name;
use crate::catalog::{Claim, ClaimId, RESULT, Ruling, Stance, TEST};
use crate::error::Result;
use crate::ops::run::{self, Challenge, LinkResult, RunOptions, Without};
use crate::suite::TestResult;
use crate::text::joined;

#[derive(Default)]
pub(super) struct Trial {
    pub problems: Vec<Problem>,
    pub unchecked: Vec<Unchecked>,
    /// The claims with a linked test that passed. `None` if nothing was run.
    borne_out: Option<HashSet<ClaimId>>,
    /// Only for the claims that were known to be unmet, and only if that had to be tried.
    pub without_the_work: HashMap<ClaimId, Without>,
}

/// The names of its linked tests and outputs.
pub(super) fn links_of(claim: &Claim) -> Vec<String> {
    claim.standing_evidence().filter_map(link_name).collect()
}

impl Trial {
    /// Without options it executes nothing, and only recalls the stored failures.
    pub fn hold(inquiry: &Inquiry, options: Option<RunOptions>) -> Result<Self> {
        let due_links: usize = inquiry.due.iter().map(|it| links_of(it).len()).sum();
        let has_new_code = inquiry.branch.edits.have_more_than_documents();
        let mut trial = Self::default();
        let Some(mut options) = options else {
            trial.unchecked.push(Unchecked::NothingRan(due_links));
            trial.recall_failures(inquiry);
            return Ok(trial);
        };
        trial.borne_out = Some(HashSet::new());
        if due_links == 0 && !has_new_code {
            return Ok(trial);
        }
        options.only_challenge = Some(inquiry.due.iter().map(|claim| claim.id).collect());
        let run = run::observe(inquiry.ws, &inquiry.branch.catalog, &options)?;
        for links in run.links.chunk_by(|a, b| a.claim == b.claim) {
            let claim = inquiry.branch.catalog.claim(links[0].claim)?;
            trial.judge_links(claim, links, inquiry.is_due(claim.id));
        }
        trial.judge_the_work(inquiry, &run, &options)?;
        trial.judge_the_setting(inquiry, &options)?;
        trial.judge_suites(inquiry, &run.suites, &options);
        Ok(trial)
    }

    /// Without a run, a link is given the benefit of the doubt.
    pub fn bears_out(&self, claim: &Claim) -> bool {
        match &self.borne_out {
            Some(claims) => claims.contains(&claim.id),
            None => claim.standing_evidence().any(|item| item.ext.has(TEST)),
        }
    }

    /// Whether it is borne out by a test that does not pass without the branch's code.
    pub fn shows_the_work(&self, claim: &Claim) -> bool {
        self.bears_out(claim) && self.without_the_work.get(&claim.id) != Some(&Without::Passes)
    }

    /// A stored pass is not believed, but there is no reason to doubt a stored failure.
    fn recall_failures(&mut self, inquiry: &Inquiry) {
        for claim in inquiry
            .due
            .iter()
            .filter(|it| it.ruling() == Some(Ruling::Supported))
        {
            for item in claim
                .standing_evidence()
                .filter(|it| it.stance == Stance::Refutes)
            {
                if let Some(result) = item.ext.get(RESULT) {
                    let test = Some(result.test);
                    self.problems
                        .push(Problem::of_claim(claim, Fault::TestFails { test }));
                }
            }
        }
    }

    /// Code far from a claim's anchors can break its test, so every supported claim counts.
    fn judge_links(&mut self, claim: &Claim, links: &[LinkResult], is_due: bool) {
        if !is_due && claim.ruling() != Some(Ruling::Supported) {
            return;
        }
        for link in links {
            let test = link.test.clone();
            let fault = match (link.result, link.reason) {
                (Some(TestResult::Failed), _) => Fault::TestFails { test: Some(test) },
                (_, Some(why)) if is_due || link.was_left_out() => {
                    let why = why.to_string();
                    Fault::TestNotRun { test, why }
                }
                (_, Some(_)) => continue,
                (_, None) => {
                    let is_a_test = |it| it == link.test;
                    let mut tests = claim.standing_evidence().filter_map(|it| it.ext.get(TEST));
                    if tests.any(is_a_test) {
                        self.borne_out.get_or_insert_default().insert(claim.id);
                    }
                    continue;
                }
            };
            self.problems.push(Problem::of_claim(claim, fault));
        }
        self.judge_challenge(claim, links);
    }

    /// Tests share the work between them, so it is enough that one of them catches a break.
    fn judge_challenge(&mut self, claim: &Claim, links: &[LinkResult]) {
        let with = |outcome| links.iter().find(|it| it.challenge == Some(outcome));
        if with(Challenge::Caught).is_some() {
            return;
        }
        if let Some(link) = with(Challenge::Survived) {
            let fault = Fault::BreakSurvived {
                test: link.test.clone(),
                unnoticed: joined(&link.breaks, "; "),
            };
            self.problems.push(Problem {
                place: link.breaks.first().map(|it| it.place.clone()),
                ..Problem::of_claim(claim, fault)
            });
        } else if with(Challenge::Untried).is_some() && claim.ruling() == Some(Ruling::Supported) {
            match self.unchecked.last_mut() {
                Some(Unchecked::NotChallenged(claims)) => claims.push(claim.label()),
                _ => self
                    .unchecked
                    .push(Unchecked::NotChallenged(vec![claim.label()])),
            }
        }
    }
}
