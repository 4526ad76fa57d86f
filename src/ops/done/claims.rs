//! Whether a claim that is due is met.

use super::trial::{Trial, links_of};
use super::{Fault, Inquiry, Problem};
use crate::anchor::OUTPUT_OF;
use crate::catalog::{Claim, ClaimId, Evidence, Method, RESULT, Ruling, Staleness, Stance, TEST};
use crate::ops::list::Standing;
use crate::ops::recheck::AnchorReport;

impl Inquiry<'_> {
    /// What keeps the claim from being met, without the faults that follow from another.
    pub(super) fn faults_of(&self, claim: &Claim, trial: &Trial) -> Vec<Problem> {
        let problem = |fault| Problem::of_claim(claim, fault);
        let failing = self.survey.items_of(claim.id).iter();
        let failing = failing.filter(|item| !item.status.holds()).cloned();
        let mut problems = Vec::new();
        for item in failing {
            let evidence = item.evidence.and_then(|id| claim.item(id));
            problems.push(match evidence.filter(|it| it.stance == Stance::Refutes) {
                Some(refutation) => problem(Fault::RefutationGone(refutation.id)),
                None => Problem::of_anchor(AnchorReport::new(self.ws, &self.branch.catalog, item)),
            });
        }
        if let Some(item) = self.refutation_that_holds(claim) {
            problems.push(problem(Fault::RefutationHolds {
                evidence: item.id,
                summary: item.summary.clone(),
            }));
        }
        if problems.is_empty() {
            problems.extend(self.verdict_problem(claim));
        }
        if claim.verification_method == Method::Test && !self.has_a_test(claim) {
            problems.push(problem(Fault::NoTest));
        } else if problems.is_empty() {
            let weaknesses = self.weaknesses(claim).filter(|_| !trial.bears_out(claim));
            let weaknesses = weaknesses.or_else(|| self.unreachable_grounds(claim));
            problems.extend(weaknesses.map(Fault::Groundless).map(problem));
        }
        problems
    }

    pub(super) fn verdict_problem(&self, claim: &Claim) -> Option<Problem> {
        let reasons: Vec<Staleness> = self.survey.staleness(claim);
        let fault = match claim.ruling() {
            Some(Ruling::Supported) if reasons.is_empty() => return None,
            Some(Ruling::Supported) => Fault::Stale(reasons),
            ruling => Fault::NotSupported {
                standing: Standing::of(ruling),
                statement: claim.statement.clone(),
            },
        };
        Some(Problem::of_claim(claim, fault))
    }

    /// Whether it is named, and was open before the branch.
    pub(super) fn is_handed_out(&self, claim: &Claim) -> bool {
        let before = self.history.at_base(claim.id);
        self.named.contains(&claim.id)
            && before.is_some_and(|it| it.ruling() != Some(Ruling::Supported))
    }

    pub(super) fn has_lost_a_refutation(&self, id: ClaimId) -> bool {
        let mut mended = self.concessions.iter().filter(|it| it.is_of_a_mended_fault);
        mended.any(|it| it.claim.as_ref().is_some_and(|label| label.id == id))
    }

    /// One without an anchor holds until it is withdrawn or superseded.
    fn refutation_that_holds<'c>(&self, claim: &'c Claim) -> Option<&'c Evidence> {
        let mut against = claim
            .standing_evidence()
            .filter(|it| it.stance == Stance::Refutes);
        against.find(|item| !item.ext.has(RESULT) && !self.survey.fails(claim, item))
    }

    /// Anyone can show what `echo` prints, so a command counts only if the claim came with it.
    fn has_a_test(&self, claim: &Claim) -> bool {
        let first = self.history.first_version(claim.id).unwrap_or(claim);
        let came_with_one = first.evidence.iter().any(|item| item.ext.has(OUTPUT_OF));
        claim.standing_evidence().any(|item| item.ext.has(TEST))
            || (came_with_one && !links_of(claim).is_empty())
    }
}
