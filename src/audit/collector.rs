//! Gathers what the rules report into one finding for each cause, and words it last.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};

use crate::audit::plan::{Genre, Journey, Statement};
use crate::audit::rules::Violation;
use crate::audit::{Action, Evidence, Finding, Severity};
use crate::catalog::keep_first;
use crate::text::clipped;

/// Leaves room on the line for the finding's own title.
const JOURNEY_TITLE_CHARS: usize = 50;

#[derive(Default)]
pub struct Collector<'a> {
    /// By rule and cause.
    reported: BTreeMap<(&'static str, String), Reported<'a>>,
    evidence: BTreeMap<String, Evidence>,
}

/// All that was reported of one cause.
struct Reported<'a> {
    /// The first of the most severe.
    violation: Box<dyn Violation + 'a>,
    statements: Vec<&'a Statement>,
    evidence: Vec<String>,
}

impl<'a> Collector<'a> {
    /// A cause that is known already gains the statements and evidence, and may grow more severe.
    pub fn report<'e>(
        &mut self,
        violation: impl Violation + 'a,
        statements: impl IntoIterator<Item = &'a Statement>,
        evidence: impl IntoIterator<Item = &'e Evidence>,
    ) {
        let key = (violation.rule().id, violation.cause());
        let reported = match self.reported.entry(key) {
            Entry::Vacant(entry) => entry.insert(Reported {
                violation: Box::new(violation),
                statements: Vec::new(),
                evidence: Vec::new(),
            }),
            Entry::Occupied(entry) => {
                let known = entry.into_mut();
                if violation.severity().exceeds(known.violation.severity()) {
                    known.violation = Box::new(violation);
                }
                known
            }
        };
        reported.statements.extend(statements);
        for item in evidence {
            reported.evidence.push(item.id.clone());
            if !self.evidence.contains_key(&item.id) {
                self.evidence.insert(item.id.clone(), item.clone());
            }
        }
    }

    /// Gives the findings in the order of their ids, and the evidence that they cite by its id.
    pub fn finish(self, journeys: &[Journey]) -> (Vec<Finding>, BTreeMap<String, Evidence>) {
        let mut by_step = HashMap::new();
        for journey in journeys {
            for step in &journey.steps {
                by_step.insert(step.as_str(), journey);
            }
        }
        let mut findings = Vec::new();
        for reported in self.reported.into_values() {
            findings.push(reported.into_finding(&by_step));
        }
        findings.sort_by(|a, b| a.id.cmp(&b.id));
        (findings, self.evidence)
    }
}

impl Reported<'_> {
    fn into_finding(self, journeys: &HashMap<&str, &Journey>) -> Finding {
        let mut finding = self.violation.to_finding();
        if self.violation.rule().breaks_a_promise {
            self.name_broken_journey(&mut finding, journeys);
        }
        finding.statements = self.statements.iter().map(|it| it.id.clone()).collect();
        finding.evidence = self.evidence;
        keep_first(&mut finding.statements);
        keep_first(&mut finding.evidence);
        finding
    }

    /// A broken journey is no finding of its own. The finding that breaks it says so.
    fn name_broken_journey(&self, finding: &mut Finding, journeys: &HashMap<&str, &Journey>) {
        for step in &self.statements {
            let Some(journey) = journeys.get(step.id.as_str()) else {
                continue;
            };
            // A new user who follows the quick start is stopped there.
            let is_line_to_type = step.genre == Genre::Guide && step.opens_with_code();
            if is_line_to_type
                && finding.severity == Severity::Medium
                && !self.violation.goes_unnoticed()
            {
                finding.severity = Severity::High;
                finding.action = Action::FixNow;
            }
            let journey = clipped(&journey.title, JOURNEY_TITLE_CHARS);
            finding.title += &format!("; it breaks the journey \"{journey}\"");
            return;
        }
    }
}
