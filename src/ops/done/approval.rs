//! What a person has approved, on the command line or by signing a verdict.

use std::collections::HashMap;

use super::{Inquiry, Problem};
use crate::catalog::{Claim, ClaimId, Name, Ruling};
use crate::error::{Code, Result};
use crate::ops::signatures::{SignatureState, Verifier, signers};
use crate::signing::SIGNATURE;

#[derive(Default)]
pub struct Approval {
    pub is_of_everything: bool,
    /// As problems name them. A claim may also be named by its key or its number.
    pub subjects: Vec<String>,
}

impl Approval {
    /// The problems that are approved, and the others.
    pub(super) fn partition(
        &self,
        inquiry: &Inquiry,
        problems: Vec<Problem>,
    ) -> Result<(Vec<Problem>, Vec<Problem>)> {
        let named = self.named(inquiry, &problems)?;
        let mut signed: HashMap<ClaimId, bool> = HashMap::new();
        let mut is_signed = |problem: &Problem| {
            let label = problem.claim.as_ref();
            let Some(claim) = label.and_then(|it| inquiry.branch.catalog.get(it.id)) else {
                return false;
            };
            let known = signed.entry(claim.id);
            *known.or_insert_with(|| inquiry.is_signed_off(claim))
        };
        Ok(problems.into_iter().partition(|problem| {
            problem.subject().is_some_and(|subject| {
                self.is_of_everything || named.contains(&subject) || is_signed(problem)
            })
        }))
    }

    /// A mistyped name must not pass for an approval that was not needed.
    fn named(&self, inquiry: &Inquiry, problems: &[Problem]) -> Result<Vec<String>> {
        let awaiting: Vec<String> = problems.iter().filter_map(Problem::subject).collect();
        let mut named = Vec::new();
        for typed in &self.subjects {
            let claim = inquiry.branch.catalog.find(&Name::from(typed.clone()));
            let mut spellings = [typed.clone()]
                .into_iter()
                .chain(claim.map(|id| id.to_string()));
            named.push(spellings.find(|it| awaiting.contains(it)).ok_or_else(|| {
                Code::NotFound.error(
                    format!("nothing called '{typed}' waits for approval"),
                    "Without --approve, each problem says what to name.",
                )
            })?);
        }
        Ok(named)
    }
}

impl Inquiry<'_> {
    /// Whether an allowed signer judged the claim on this branch, after all that was done to it.
    ///
    /// A retired claim takes no verdict, so there the signature comes just before.
    fn is_signed_off(&self, claim: &Claim) -> bool {
        let Some(verdict) = claim.verdicts.last().filter(|it| it.ext.has(SIGNATURE)) else {
            return false;
        };
        let published = self
            .history
            .at_base(claim.id)
            .and_then(|it| it.verdicts.last());
        let is_new = published.is_none_or(|old| old.recorded_at != verdict.recorded_at);
        let is_the_last_word = if claim.is_active() {
            claim.updated_at <= verdict.recorded_at
        } else {
            verdict.verdict != Ruling::Refuted
        };
        let state = || {
            let signers = signers(self.ws, self.branch.baseline.as_ref())?;
            Verifier::new(self.ws, signers, None).verify(claim, verdict, self.survey.identities())
        };
        is_new && is_the_last_word && matches!(state(), Ok(SignatureState::Good(_)))
    }
}
