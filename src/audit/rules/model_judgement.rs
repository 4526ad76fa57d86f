//! The rule `model-judgement`.

use super::{Check, Rule, Violation};
use crate::audit::plan::{Claimed, Requirement, Statement};
use crate::audit::{Finding, Implementation, Severity};
use crate::catalog::Place;
use crate::text::clipped;

pub static RULE: Rule = Rule {
    id: "model-judgement",
    severity: Severity::Medium,
    summary: "A model judges that a requirement is not built, or only in part.",
    documentation: "\
With `--model-command`, a model judges the statements that their names cannot decide. What it
quotes and cites is checked, and its judgement is not, so read its reason before you act.

For example, the README says \"Sessions end by themselves\", and the model reads in the code that
they never do.

It is low unless the documents call the requirement done.",
    needs_decision: true,
    breaks_a_promise: false,
    check: Check::Model,
};

/// Prose needs more room than a statement that has a name to point at.
const STATEMENT_CHARS: usize = 100;
/// A model may go on at any length.
const REASON_CHARS: usize = 300;

/// The finding that a model's answer amounts to, if any. `evidence` is the ids that it cited.
pub fn finding(
    statement: &Statement,
    implementation: Implementation,
    reason: &str,
    evidence: Vec<String>,
) -> Option<Finding> {
    let is_owed =
        statement.requirement == Requirement::Required && statement.claimed != Claimed::NotStarted;
    let falls_short = matches!(
        implementation,
        Implementation::Absent | Implementation::Partial
    );
    if !is_owed || !falls_short {
        return None;
    }
    let judgement = ModelJudgement {
        statement,
        implementation,
        reason,
    };
    Some(Finding {
        statements: vec![statement.id.clone()],
        evidence,
        ..judgement.to_finding()
    })
}

struct ModelJudgement<'a> {
    statement: &'a Statement,
    implementation: Implementation,
    reason: &'a str,
}

impl Violation for ModelJudgement<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.statement.id.clone()
    }

    fn place(&self) -> Place {
        self.statement.place()
    }

    fn severity(&self) -> Severity {
        if self.statement.claimed == Claimed::DocumentedComplete {
            RULE.severity
        } else {
            Severity::Low
        }
    }

    fn title(&self) -> String {
        let text = clipped(&self.statement.text, STATEMENT_CHARS);
        format!("A model judges this {}: {text}", self.implementation)
    }

    fn advice(&self) -> String {
        format!("Check its reason: {}", clipped(self.reason, REASON_CHARS))
    }
}
