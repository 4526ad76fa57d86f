//! The rule `rejected-but-present`.

use super::{Check, Rule, Violation};
use crate::audit::Severity;
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::inventory::{Definition, Property};
use crate::audit::plan::{Class, Genre, Requirement, Role, Statement};
use crate::audit::resolve::{Presence, ResolvedName};
use crate::catalog::Place;

pub static RULE: Rule = Rule {
    id: "rejected-but-present",
    severity: Severity::Medium,
    summary: "The plan rules something out, and the code has it.",
    documentation: "\
Either the code does what was decided against, or the decision changed and the plan did not.

For example, the specification says that the tool MUST NOT include `send_telemetry`, and that
function is defined. A ticked task to remove something counts too.

It is low unless a current specification, decision record or principle says so.",
    needs_decision: true,
    breaks_a_promise: false,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    for assessed in &comparison.statements {
        let statement = assessed.statement;
        for name in &assessed.names {
            if let Presence::Defined(definition) = name.presence
                && !definition.is(Property::Stub)
                && rules_out(statement, name.role)
            {
                let violation = RejectedButPresent {
                    statement,
                    name,
                    definition,
                };
                findings.report(violation, [statement], [&name.evidence]);
            }
        }
    }
}

fn rules_out(statement: &Statement, role: Role) -> bool {
    if role == Role::Unwanted && statement.is_ticked() {
        return true;
    }
    if statement.requirement != Requirement::Rejected {
        return false;
    }
    // A list of non-goals rules out the one thing that an item names. A sentence with "must not"
    // may name something only to say what it must not do.
    matches!(role, Role::Subject | Role::Unwanted)
        || (statement.names.len() == 1 && !statement.has_keyword())
}

struct RejectedButPresent<'a> {
    statement: &'a Statement,
    name: &'a ResolvedName<'a>,
    definition: &'a Definition,
}

impl Violation for RejectedButPresent<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.name.cause()
    }

    fn place(&self) -> Place {
        self.definition.place()
    }

    fn severity(&self) -> Severity {
        let statement = self.statement;
        let is_binding = matches!(
            statement.genre,
            Genre::Specification | Genre::Decision | Genre::Principles
        );
        if is_binding && !statement.archived && statement.class != Class::Task {
            RULE.severity
        } else {
            Severity::Low
        }
    }

    fn title(&self) -> String {
        let ResolvedName { kind, name, .. } = self.name;
        format!("The plan rules out the {kind} `{name}`, but it is there")
    }

    fn advice(&self) -> String {
        "Remove it, or change the plan.".into()
    }
}
