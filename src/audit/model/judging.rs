//! The judge and the challenger, who see only what the readers' answers were reduced to.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use super::*;
use crate::audit::inventory::component_of;
use crate::audit::plan::{Claimed, Plan, Requirement};
use crate::audit::words::stems;
use crate::audit::{Evidence, Finding, Gap, Implementation, Severity};
use crate::catalog::Vocabulary;

/// How many observations go with each statement.
const RELATED: usize = 8;
const RULE: &str = "model-judgement";

#[derive(Deserialize)]
struct Judged {
    statement: String,
    implementation: String,
    #[serde(default)]
    observations: Vec<String>,
    #[serde(default)]
    reason: String,
}

#[derive(Deserialize)]
struct Challenged {
    finding: String,
    upheld: bool,
    #[serde(default)]
    reason: String,
}

impl Session<'_> {
    /// Judges what names left open, then has the findings challenged. Returns the ids of those that were.
    pub fn judge(
        &mut self,
        plan: &Plan,
        observations: &[Evidence],
        gap: &mut Gap,
        evidence: &mut Vec<Evidence>,
    ) -> Result<Vec<String>> {
        let faulted: HashSet<&String> = gap
            .findings
            .iter()
            .filter(|finding| finding.severity != Severity::Info)
            .flat_map(|finding| &finding.statements)
            .collect();
        let open = plan
            .statements
            .iter()
            .zip(&gap.assessments)
            .enumerate()
            .filter(|(_, (statement, found))| {
                matches!(
                    found.implementation,
                    Implementation::Unknown | Implementation::Trace
                ) && !statement.archived
                    && !faulted.contains(&statement.id)
            });
        let open: Vec<(usize, _)> = open
            .map(|(index, (statement, _))| (index, statement))
            .filter(|_| !observations.is_empty())
            .collect();
        let topics: Vec<_> = observations
            .iter()
            .map(|seen| stems(&format!("{} {}", seen.summary, seen.location.path)))
            .collect();
        let inputs = self.batches(open.iter().map(|(_, statement)| {
            let (words, mut ranked) = (
                stems(&statement.text),
                Vec::from_iter(0..observations.len()),
            );
            ranked.sort_by_cached_key(|&index| {
                std::cmp::Reverse(topics[index].intersection(&words).count())
            });
            let related: String = ranked
                .into_iter()
                .take(RELATED)
                .map(|index| &observations[index])
                .map(|seen| {
                    format!(
                        "  observation {} ({}): {}\n",
                        seen.id, seen.location.path, seen.summary
                    )
                })
                .collect();
            format!("statement {}: {}\n{related}", statement.id, statement.text)
        }));
        self.estimate("Judging", &[(&JUDGE, &inputs)]);

        let mut open: HashMap<&String, usize> = open
            .into_iter()
            .map(|(index, statement)| (&statement.id, index))
            .collect();
        for (input, answer) in self.ask::<Judged>(&JUDGE, &inputs)? {
            let cited: Option<Vec<&Evidence>> = answer
                .observations
                .iter()
                .map(|id| {
                    observations
                        .iter()
                        .find(|seen| seen.id == *id && input.contains(id))
                })
                .collect();
            let (Some(&index), Ok(state), Some(cited)) = (
                open.get(&answer.statement)
                    .filter(|_| input.contains(&answer.statement)),
                Implementation::read(&answer.implementation),
                cited,
            ) else {
                self.dropped += 1;
                continue;
            };
            if state == Implementation::Unknown || cited.is_empty() {
                self.dropped += usize::from(state != Implementation::Unknown);
                continue;
            }
            open.remove(&answer.statement);
            let (statement, found) = (&plan.statements[index], &mut gap.assessments[index]);
            (found.implementation, found.by_model) = (state, true);
            found.evidence = cited.iter().map(|seen| seen.id.clone()).collect();
            found.components = vec![component_of(&cited[0].location.path).into()];
            evidence.extend(cited.into_iter().cloned());
            let is_owed = statement.requirement == Requirement::Required
                && statement.claimed != Claimed::NotStarted;
            if matches!(state, Implementation::Absent | Implementation::Partial) && is_owed {
                let severity = if statement.claimed == Claimed::DocumentedComplete {
                    Severity::Medium
                } else {
                    Severity::Low
                };
                let title = format!(
                    "A model judges this {state}: {}",
                    clipped(&statement.text, 100)
                );
                let finding = Finding::new(
                    RULE,
                    &statement.id,
                    severity,
                    statement.place(),
                    title,
                    format!("Check its reason: {}", clipped(&answer.reason, 300)),
                );
                gap.findings.push(Finding {
                    statements: vec![statement.id.clone()],
                    evidence: found.evidence.clone(),
                    ..finding.needing_decision()
                });
            }
        }
        let mut seen = HashSet::new();
        evidence.retain(|item| seen.insert(item.id.clone()));
        self.challenge(plan, gap, evidence)
    }

    fn challenge(
        &mut self,
        plan: &Plan,
        gap: &mut Gap,
        evidence: &[Evidence],
    ) -> Result<Vec<String>> {
        let statements = plan
            .statements
            .iter()
            .map(|statement| (&statement.id, ("statement", &statement.text)));
        let texts: HashMap<_, _> = statements
            .chain(
                evidence
                    .iter()
                    .map(|item| (&item.id, ("evidence", &item.summary))),
            )
            .collect();
        let contested = gap
            .findings
            .iter()
            .filter(|finding| finding.severity <= Severity::Medium || finding.rule == RULE);
        let inputs = self.batches(contested.map(|finding| {
            let grounds = finding
                .statements
                .iter()
                .take(3)
                .chain(finding.evidence.iter().take(3))
                .filter_map(|id| texts.get(id));
            format!(
                "finding {}: {}\n{}",
                finding.id,
                finding.title,
                grounds
                    .map(|(kind, text)| format!("  {kind}: {text}\n"))
                    .collect::<String>()
            )
        }));
        self.estimate("Challenging", &[(&CHALLENGE, &inputs)]);

        let mut examined = Vec::new();
        for (input, answer) in self.ask::<Challenged>(&CHALLENGE, &inputs)? {
            let position = gap.findings.iter().position(|finding| {
                finding.id == answer.finding
                    && input.contains(&finding.id)
                    && !examined.contains(&finding.id)
            });
            let Some(position) = position else {
                self.dropped += 1;
                continue;
            };
            examined.push(answer.finding);
            // Only the model's own findings can be withdrawn. A built-in one keeps the doubt as a remark.
            if !answer.upheld && gap.findings[position].rule == RULE {
                let withdrawn = gap.findings.remove(position);
                gap.assessments
                    .iter_mut()
                    .filter(|found| withdrawn.statements.contains(&found.statement))
                    .for_each(|found| found.implementation = Implementation::Unknown);
            } else {
                gap.findings[position].remark = Some(format!(
                    "A model {} this: {}",
                    if answer.upheld { "upheld" } else { "doubts" },
                    clipped(&answer.reason, 300)
                ));
            }
        }
        Ok(examined)
    }
}
