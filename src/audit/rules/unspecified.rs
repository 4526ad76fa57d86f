//! The rule `unspecified`.

use std::collections::{HashMap, HashSet};

use super::{Check, QUOTED_CHARS, Rule, Violation};
use crate::audit::collector::Collector;
use crate::audit::plan::{Class, DocumentText, Plan, Statement};
use crate::audit::words::folded_label;
use crate::audit::{Finding, Severity};
use crate::catalog::Place;
use crate::text::clipped;

pub static RULE: Rule = Rule {
    id: "unspecified",
    severity: Severity::Low,
    summary: "A requirement is left undecided, or a task cites one that no document has.",
    documentation: "\
Work that rests on an open question or a missing requirement rests on a guess. The finding lists
the documents that were searched, each with its hash.

For example, a requirement has `TBD` or `[NEEDS CLARIFICATION: which encoding?]`, or a task cites
FR-009 and the specification ends at FR-005.",
    needs_decision: true,
    breaks_a_promise: false,
    check: Check::Plan(check),
};

/// The feature of a document that belongs to the whole project.
const NO_FEATURE: &str = "";

fn check<'a>(plan: &'a Plan, documents: &'a [DocumentText], findings: &mut Collector<'a>) {
    let labels = RequirementLabels::of(plan);
    let mut reported = HashSet::new();
    for statement in plan.statements.iter().filter(|it| !it.archived) {
        let mut omissions = Vec::new();
        if statement.class == Class::Checkable && statement.is_undecided() {
            omissions.push(Omission::Decision);
        }
        for label in &statement.cites {
            let feature = &statement.feature;
            if labels.lacks(feature, label) && reported.insert((feature, label)) {
                omissions.push(Omission::Requirement { label });
            }
        }
        for omission in omissions {
            let violation = Unspecified {
                statement,
                omission,
                documents,
            };
            findings.report(violation, [statement], []);
        }
    }
}

/// The folded labels of each feature's requirements.
struct RequirementLabels<'a>(HashMap<&'a str, HashSet<String>>);

impl<'a> RequirementLabels<'a> {
    fn of(plan: &'a Plan) -> Self {
        let mut by_feature: HashMap<&str, HashSet<String>> = HashMap::new();
        for statement in &plan.statements {
            if statement.class == Class::Checkable
                && let Some(label) = &statement.label
            {
                let labels = by_feature.entry(&statement.feature).or_default();
                labels.insert(folded_label(label));
            }
        }
        Self(by_feature)
    }

    /// A feature without any label lacks none, since its requirements may not have been read.
    fn lacks(&self, feature: &str, label: &str) -> bool {
        self.0.contains_key(feature) && !self.has(feature, label) && !self.has(NO_FEATURE, label)
    }

    fn has(&self, feature: &str, label: &str) -> bool {
        let Some(labels) = self.0.get(feature) else {
            return false;
        };
        let label = folded_label(label);
        // Requirement 2 may be there only as its criteria, from 2.1 on.
        labels.contains(&label) || labels.contains(&format!("{label}.1"))
    }
}

struct Unspecified<'a> {
    statement: &'a Statement,
    omission: Omission<'a>,
    documents: &'a [DocumentText],
}

/// What the documents leave out.
enum Omission<'a> {
    Decision,
    Requirement { label: &'a str },
}

impl Violation for Unspecified<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        match self.omission {
            Omission::Decision => self.statement.id.clone(),
            Omission::Requirement { label } => format!("{} {label}", self.statement.feature),
        }
    }

    fn place(&self) -> Place {
        self.statement.place()
    }

    fn title(&self) -> String {
        match self.omission {
            Omission::Decision => {
                let text = clipped(&self.statement.text, QUOTED_CHARS);
                format!("Left undecided: {text}")
            }
            Omission::Requirement { label } => {
                format!("A task cites requirement {label}, which no document specifies")
            }
        }
    }

    fn advice(&self) -> String {
        let advice = match self.omission {
            Omission::Decision => "Decide it, and write the answer down.",
            Omission::Requirement { .. } => "Write that requirement, or correct the reference.",
        };
        advice.into()
    }

    fn add_details(&self, finding: &mut Finding) {
        for DocumentText { document, .. } in self.documents {
            let feature = document.feature();
            if feature == self.statement.feature || feature == NO_FEATURE {
                let hash = document.sha256.clone();
                finding.searched.insert(document.path.clone(), hash);
            }
        }
    }
}
