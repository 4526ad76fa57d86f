//! Gathers what the rules report into one finding for each cause, and words it last.
//!
//! Each report is verified by itself, before it joins others of its cause. So a finding stands on
//! the statements that no challenge could clear, and takes its place and wording from those.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::audit::gap::AssessedStatement;
use crate::audit::plan::{Journey, Statement};
use crate::audit::rules::Violation;
use crate::audit::verify::{Doubt, Verifier};
use crate::audit::{Evidence, Finding, Proof, Severity};
use crate::catalog::keep_first;
use crate::text::clipped;

/// Leaves room on the line for the finding's own title.
const JOURNEY_TITLE_CHARS: usize = 50;

/// By rule and cause.
type Reports<'a> = BTreeMap<(&'static str, String), Reported<'a>>;

#[derive(Default)]
pub struct Collector<'a> {
    verifier: Option<&'a Verifier<'a>>,
    standing: Reports<'a>,
    withdrawn: Reports<'a>,
    evidence: BTreeMap<String, Evidence>,
    /// The ids of the statements that a standing report shows to be false, and of its code.
    spoken_against: HashSet<String>,
}

/// All that was reported of one cause.
struct Reported<'a> {
    /// The first of the most severe.
    violation: Box<dyn Violation + 'a>,
    doubt: Option<Doubt>,
    statements: Vec<&'a Statement>,
    evidence: Vec<String>,
}

#[derive(Default)]
pub struct Collected {
    /// In the order of their ids.
    pub findings: Vec<Finding>,
    pub withdrawn: Vec<Finding>,
    /// The ids of the findings that the verification pass tried to prove wrong.
    pub examined: Vec<String>,
    /// The ids of the statements of which every accusation was withdrawn.
    pub cleared: HashSet<String>,
    /// What the findings cite, by its id.
    pub evidence: BTreeMap<String, Evidence>,
}

impl<'a> Collector<'a> {
    pub fn verified_by(verifier: &'a Verifier<'a>) -> Self {
        Self {
            verifier: Some(verifier),
            ..Self::default()
        }
    }

    /// A cause that is known already gains the statements and evidence, and may grow more severe.
    pub fn report<'e>(
        &mut self,
        violation: impl Violation + 'a,
        statements: impl IntoIterator<Item = &'a Statement>,
        evidence: impl IntoIterator<Item = &'e Evidence>,
    ) {
        let rule = violation.rule();
        let statements: Vec<&Statement> = statements.into_iter().collect();
        let evidence: Vec<&Evidence> = evidence.into_iter().collect();
        for &item in &evidence {
            if !self.evidence.contains_key(&item.id) {
                self.evidence.insert(item.id.clone(), item.clone());
            }
        }
        let doubt = self
            .verifier
            .and_then(|it| it.doubt(rule, &violation.place().path, &statements, &evidence));
        let is_withdrawn = doubt.as_ref().is_some_and(Doubt::withdraws);
        if rule.breaks_a_promise && !is_withdrawn {
            let code = evidence.iter().filter(|item| item.kind == Proof::Code);
            self.spoken_against.extend(code.map(|item| item.id.clone()));
            self.spoken_against
                .extend(statements.iter().map(|it| it.id.clone()));
        }
        let reported = Reported {
            violation: Box::new(violation),
            doubt,
            statements,
            evidence: evidence.iter().map(|item| item.id.clone()).collect(),
        };
        if is_withdrawn {
            reported.join(&mut self.withdrawn);
        } else {
            reported.join(&mut self.standing);
        }
    }

    /// Whether a report so far is against the statement, or against a definition that it names.
    pub fn speaks_against(&self, assessed: &AssessedStatement) -> bool {
        let mut evidence = assessed.evidence();
        self.spoken_against.contains(&assessed.statement.id)
            || evidence.any(|item| self.spoken_against.contains(&item.id))
    }

    pub fn finish(self, journeys: &[Journey]) -> Collected {
        let mut by_step = HashMap::new();
        for journey in journeys {
            for step in &journey.steps {
                by_step.insert(step.as_str(), journey);
            }
        }
        let mut collected = Collected::default();
        let mut examined = BTreeSet::new();
        for (key, reported) in self.withdrawn {
            let statements = reported.statements.iter().map(|it| it.id.clone());
            let cleared = statements.filter(|id| !self.spoken_against.contains(id));
            collected.cleared.extend(cleared);
            // Two findings cannot have one id.
            if !self.standing.contains_key(&key) {
                let finding = reported.into_finding(&HashMap::new());
                examined.insert(finding.id.clone());
                collected.withdrawn.push(finding);
            }
        }
        for reported in self.standing.into_values() {
            let is_examined =
                self.verifier.is_some() && Verifier::examines(reported.violation.rule());
            let finding = reported.into_finding(&by_step);
            if is_examined {
                examined.insert(finding.id.clone());
            }
            collected.findings.push(finding);
        }
        collected.findings.sort_by(|a, b| a.id.cmp(&b.id));
        collected.examined = examined.into_iter().collect();
        collected.evidence = self.evidence;
        collected
    }
}

impl<'a> Reported<'a> {
    fn severity(&self) -> Severity {
        let severity = self.violation.severity();
        if self.doubt.is_some() && severity.exceeds(Severity::Low) {
            return Severity::Low;
        }
        severity
    }

    fn join(self, reports: &mut Reports<'a>) {
        match reports.entry((self.violation.rule().id, self.violation.cause())) {
            Entry::Vacant(entry) => {
                entry.insert(self);
            }
            Entry::Occupied(entry) => {
                let known = entry.into_mut();
                if self.severity().exceeds(known.severity()) {
                    known.violation = self.violation;
                    known.doubt = self.doubt;
                }
                known.statements.extend(self.statements);
                known.evidence.extend(self.evidence);
            }
        }
    }

    fn into_finding(self, journeys: &HashMap<&str, &Journey>) -> Finding {
        let mut finding = self.violation.to_finding();
        if let Some(doubt) = &self.doubt {
            finding.rate(self.severity());
            finding.remark = Some(doubt.to_string());
        } else if self.violation.rule().breaks_a_promise {
            // A broken journey is no finding of its own. The finding that breaks it says so.
            let mut steps = self.statements.iter();
            if let Some(journey) = steps.find_map(|step| journeys.get(step.id.as_str())) {
                let journey = clipped(&journey.title, JOURNEY_TITLE_CHARS);
                finding.title += &format!("; it breaks the journey \"{journey}\"");
            }
        }
        finding.statements = self.statements.iter().map(|it| it.id.clone()).collect();
        finding.evidence = self.evidence;
        keep_first(&mut finding.statements);
        keep_first(&mut finding.evidence);
        finding
    }
}
