//! The judge, who sees statements and observations, and neither documents nor code.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Deserialize;

use super::prompts::JUDGE;
use super::{Consultation, Questions};
use crate::audit::inventory::component_of;
use crate::audit::plan::{Plan, Statement};
use crate::audit::rules::model_judgement;
use crate::audit::words::stems;
use crate::audit::{Evidence, Gap, Implementation, Severity};
use crate::catalog::Vocabulary;
use crate::error::Result;

/// Enough to hold the one that matters, and few enough for many statements to share a prompt.
const OBSERVATIONS_PER_STATEMENT: usize = 8;

/// An answer as the model gives it.
#[derive(Deserialize)]
struct JudgeAnswer {
    statement: String,
    implementation: String,
    #[serde(default)]
    observations: Vec<String>,
    #[serde(default)]
    reason: String,
}

/// An answer whose ids were all in its prompt.
struct CheckedAnswer<'o> {
    /// Among the plan's statements, and so among the gap's assessments.
    index: usize,
    implementation: Implementation,
    cited: Vec<&'o Evidence>,
}

impl Consultation<'_> {
    /// Judges what names left open, then has findings challenged. Returns the ids of those.
    pub fn judge(
        &mut self,
        plan: &Plan,
        observations: &[Evidence],
        gap: &mut Gap,
        evidence: &mut Vec<Evidence>,
    ) -> Result<Vec<String>> {
        let undecided = undecided(plan, gap);
        let statements = undecided.iter().map(|&index| &plan.statements[index]);
        let questions = Questions {
            prompt: &JUDGE,
            inputs: self.model.batches(cases(statements, observations)),
        };
        self.announce("Judging", &[&questions]);

        let mut open: HashMap<&str, usize> = undecided
            .into_iter()
            .map(|index| (plan.statements[index].id.as_str(), index))
            .collect();
        self.ask(&questions, |input, answer: JudgeAnswer| {
            let Some(checked) = answer.check(input, &open, observations) else {
                return false;
            };
            if checked.implementation != Implementation::Unknown {
                open.remove(answer.statement.as_str());
                checked.record(&plan.statements[checked.index], &answer.reason, gap);
                evidence.extend(checked.cited.into_iter().cloned());
            }
            true
        })?;
        let mut ids = HashSet::new();
        evidence.retain(|item| ids.insert(item.id.clone()));
        self.challenge(plan, gap, evidence)
    }
}

/// The positions of the live statements that have neither a state nor a fault.
fn undecided(plan: &Plan, gap: &Gap) -> Vec<usize> {
    let faulted: HashSet<&String> = gap
        .findings
        .iter()
        .filter(|finding| finding.severity != Severity::Info)
        .flat_map(|finding| &finding.statements)
        .collect();
    let mut undecided = Vec::new();
    for (index, statement) in plan.statements.iter().enumerate() {
        let has_no_state = matches!(
            gap.assessments[index].implementation,
            Implementation::Unknown | Implementation::Trace
        );
        if has_no_state && !statement.archived && !faulted.contains(&statement.id) {
            undecided.push(index);
        }
    }
    undecided
}

/// Each statement, followed by the observations that share the most words with it.
fn cases<'p>(
    statements: impl Iterator<Item = &'p Statement>,
    observations: &[Evidence],
) -> Vec<String> {
    if observations.is_empty() {
        return Vec::new();
    }
    let topics: Vec<(&Evidence, BTreeSet<String>)> = observations
        .iter()
        .map(|seen| {
            let topic = stems(&format!("{} {}", seen.summary, seen.location.path));
            (seen, topic)
        })
        .collect();
    let mut cases = Vec::new();
    for statement in statements {
        let words = stems(&statement.text);
        let mut ranked = Vec::from_iter(&topics);
        ranked.sort_by_cached_key(|(_, topic)| Reverse(topic.intersection(&words).count()));
        let mut case = format!("statement {}: {}\n", statement.id, statement.text);
        for (seen, _) in ranked.into_iter().take(OBSERVATIONS_PER_STATEMENT) {
            let path = &seen.location.path;
            case += &format!("  observation {} ({path}): {}\n", seen.id, seen.summary);
        }
        cases.push(case);
    }
    cases
}

impl JudgeAnswer {
    fn check<'o>(
        &self,
        input: &str,
        open: &HashMap<&str, usize>,
        observations: &'o [Evidence],
    ) -> Option<CheckedAnswer<'o>> {
        let mut ids = self.observations.iter().chain([&self.statement]);
        if !ids.all(|id| input.contains(id)) {
            return None;
        }
        let mut cited = Vec::new();
        for id in &self.observations {
            cited.push(observations.iter().find(|seen| seen.id == *id)?);
        }
        let implementation = Implementation::read(&self.implementation).ok()?;
        // Only "unknown" needs no grounds.
        if cited.is_empty() && implementation != Implementation::Unknown {
            return None;
        }
        Some(CheckedAnswer {
            index: *open.get(self.statement.as_str())?,
            implementation,
            cited,
        })
    }
}

impl CheckedAnswer<'_> {
    fn record(&self, statement: &Statement, reason: &str, gap: &mut Gap) {
        let evidence: Vec<String> = self.cited.iter().map(|seen| seen.id.clone()).collect();
        let assessment = &mut gap.assessments[self.index];
        assessment.implementation = self.implementation;
        assessment.by_model = true;
        assessment.evidence.clone_from(&evidence);
        assessment.components = vec![component_of(&self.cited[0].location.path).into()];
        if let Some(finding) =
            model_judgement::finding(statement, self.implementation, reason, evidence)
        {
            gap.findings.push(finding);
        }
    }
}
