//! The challenger, who is asked whether each serious finding follows from its grounds.

use std::collections::HashMap;

use serde::Deserialize;

use super::prompts::CHALLENGE;
use super::{Consultation, MAX_REASON_CHARS, Questions};
use crate::audit::plan::Plan;
use crate::audit::rules::model_judgement;
use crate::audit::{Evidence, Finding, Gap, Implementation};
use crate::error::Result;
use crate::text::clipped;

/// Of statements, and of evidence. A finding has one cause, so the rest say the same again.
const MAX_GROUNDS: usize = 3;

#[derive(Deserialize)]
struct ChallengerAnswer {
    finding: String,
    upheld: bool,
    #[serde(default)]
    reason: String,
}

impl Consultation<'_> {
    /// Returns the ids of the findings that got an answer.
    pub(super) fn challenge(
        &mut self,
        plan: &Plan,
        gap: &mut Gap,
        evidence: &[Evidence],
    ) -> Result<Vec<String>> {
        let questions = Questions {
            prompt: &CHALLENGE,
            inputs: self.model.batches(cases(plan, gap, evidence)),
        };
        self.announce("Challenging", &[&questions]);

        let mut examined = Vec::new();
        self.ask(&questions, |input, answer: ChallengerAnswer| {
            let id = &answer.finding;
            match gap.findings.iter().position(|finding| finding.id == *id) {
                Some(index) if input.contains(id) && !examined.contains(id) => {
                    answer.apply(index, gap);
                    examined.push(answer.finding);
                    true
                }
                _ => false,
            }
        })?;
        Ok(examined)
    }
}

fn is_the_models_own(finding: &Finding) -> bool {
    model_judgement::RULE.raised(finding)
}

/// Each finding that is worth a challenge, followed by its grounds.
fn cases(plan: &Plan, gap: &Gap, evidence: &[Evidence]) -> Vec<String> {
    let mut grounds = HashMap::new();
    for statement in &plan.statements {
        grounds.insert(&statement.id, ("statement", &statement.text));
    }
    for item in evidence {
        grounds.insert(&item.id, ("evidence", &item.summary));
    }
    let mut cases = Vec::new();
    for finding in &gap.findings {
        if !finding.severity.is_serious() && !is_the_models_own(finding) {
            continue;
        }
        let mut case = format!("finding {}: {}\n", finding.id, finding.title);
        let statements = finding.statements.iter().take(MAX_GROUNDS);
        for id in statements.chain(finding.evidence.iter().take(MAX_GROUNDS)) {
            if let Some((kind, text)) = grounds.get(id) {
                case += &format!("  {kind}: {text}\n");
            }
        }
        cases.push(case);
    }
    cases
}

impl ChallengerAnswer {
    /// A model can withdraw only its own findings. A built-in one keeps the doubt as a remark.
    fn apply(&self, index: usize, gap: &mut Gap) {
        if self.upheld || !is_the_models_own(&gap.findings[index]) {
            let verb = if self.upheld { "upholds" } else { "doubts" };
            let reason = clipped(&self.reason, MAX_REASON_CHARS);
            gap.findings[index].add_remark(&format!("A model {verb} this: {reason}"));
            return;
        }
        let withdrawn = gap.findings.remove(index);
        for assessment in &mut gap.assessments {
            if withdrawn.statements.contains(&assessment.statement) {
                assessment.implementation = Implementation::Unknown;
            }
        }
    }
}
