//! Whether tests show new work. Any passing test can be linked to any claim, so passing does not.

use std::collections::HashSet;

use super::trial::{Trial, links_of};
use super::{Fault, Inquiry, Problem};
use crate::catalog::Claim;
use crate::error::Result;
use crate::ops::run::{self, Challenge, Half, LinkResult, Retried, Run, RunOptions, Without};

impl Inquiry<'_> {
    fn without(&self, half: Half, options: &RunOptions) -> Result<Vec<Retried>> {
        let old = self.branch.old_snapshot();
        run::without(self.ws, &self.branch.catalog, half, old, options)
    }

    fn was_linked_at_base(&self, test: &Retried) -> bool {
        let before = self.history.at_base(test.claim);
        before.is_some_and(|claim| links_of(claim).contains(&test.test))
    }
}

impl Trial {
    fn has_a_problem(&self, claim: &Claim) -> bool {
        let mut claims = self.problems.iter().filter_map(|it| it.claim.as_ref());
        claims.any(|label| label.id == claim.id)
    }

    /// A test that shows the work does not pass without it.
    pub(super) fn judge_the_work(
        &mut self,
        inquiry: &Inquiry,
        run: &Run,
        options: &RunOptions,
    ) -> Result<()> {
        let is_handed_out = |claim: &Claim| options.challenge && inquiry.is_handed_out(claim);
        let needs_it = |it: &&Claim| {
            self.bears_out(it) && (is_handed_out(it) || inquiry.has_lost_a_refutation(it.id))
        };
        if inquiry.due.iter().any(needs_it) {
            let at_base = inquiry.branch.old_catalog.active_claims();
            let spoken_for: HashSet<String> = at_base.flat_map(links_of).collect();
            for test in inquiry.without(Half::Product, options)? {
                // A test that was written for another claim shows that claim's work.
                let is_borrowed =
                    spoken_for.contains(&test.test) && !inquiry.was_linked_at_base(&test);
                let outcome = if is_borrowed {
                    Without::Passes
                } else {
                    test.outcome
                };
                let known = self.without_the_work.entry(test.claim).or_insert(outcome);
                *known = outcome.max(*known);
            }
        }
        for &claim in inquiry.due.iter().filter(|it| is_handed_out(it)) {
            if self.has_a_problem(claim) || inquiry.verdict_problem(claim).is_some() {
                continue;
            }
            let has_caught =
                |it: &LinkResult| it.claim == claim.id && it.challenge == Some(Challenge::Caught);
            let fault = match self.without_the_work.get(&claim.id) {
                Some(Without::Fails) => continue,
                Some(Without::Breaks) if run.links.iter().any(has_caught) => continue,
                Some(Without::Passes) => Fault::PassesWithoutTheWork,
                Some(Without::Breaks) | None => Fault::Unchallenged,
            };
            self.problems.push(Problem::of_claim(claim, fault));
        }
        Ok(())
    }

    /// A test that came with the work has to pass as it came, with all that set it up then.
    pub(super) fn judge_the_setting(
        &mut self,
        inquiry: &Inquiry,
        options: &RunOptions,
    ) -> Result<()> {
        let came_with_tests = |claim: &&Claim| {
            let before = inquiry.history.at_base(claim.id);
            inquiry.is_handed_out(claim) && before.is_some_and(|it| !links_of(it).is_empty())
        };
        let claims: Vec<&Claim> = inquiry
            .due
            .iter()
            .copied()
            .filter(came_with_tests)
            .collect();
        let is_changed = inquiry
            .branch
            .edits
            .0
            .iter()
            .any(|it| Half::Tests.has(&it.path));
        if !options.challenge || claims.is_empty() || !is_changed {
            return Ok(());
        }
        for test in inquiry.without(Half::Tests, options)? {
            let claim = claims
                .iter()
                .find(|it| it.id == test.claim && !self.has_a_problem(it));
            if let Some(claim) = claim
                && test.outcome != Without::Passes
                && inquiry.was_linked_at_base(&test)
            {
                let fault = Fault::NeedsNewSetting { test: test.test };
                self.problems.push(Problem::of_claim(claim, fault));
            }
        }
        Ok(())
    }
}
