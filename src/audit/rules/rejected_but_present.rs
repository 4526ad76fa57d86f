//! The rule `rejected-but-present`.

use std::collections::HashSet;

use super::{Check, Rule, Violation};
use crate::audit::Severity;
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::inventory::{Definition, Property};
use crate::audit::plan::{Class, Genre, Requirement, Role, Statement};
use crate::audit::resolve::{NameKind, Presence, ResolvedName};
use crate::audit::words::re;
use crate::catalog::Place;
use crate::text::is_listed;

pub static RULE: Rule = Rule {
    id: "rejected-but-present",
    severity: Severity::Medium,
    summary: "The plan rules something out, and the code has it.",
    documentation: "\
Either the code does what was decided against, or the decision changed and the plan did not.

For example, the specification says that the tool MUST NOT include `send_telemetry`, and that
function is defined. A ticked task to remove something counts too.

A sentence with \"must not\" counts only if it bans the thing from the whole product. That responses
must not include `password`, or that `save` must not block, rules out neither.

It is low unless a current specification, decision record or principle says so. It is low too for a
non-goal of one feature, or one that is more than the thing's name, and if another statement wants
the thing.",
    needs_decision: true,
    breaks_a_promise: false,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let promised = comparison.promised_names().into_iter();
    let wanted: HashSet<&str> = promised.map(|(_, name)| name.name.as_str()).collect();
    for assessed in &comparison.statements {
        let statement = assessed.statement;
        for name in &assessed.names {
            if let Presence::Defined(definition) = name.presence
                && !definition.is(Property::Stub)
                && rules_out(statement, name)
            {
                let violation = RejectedButPresent {
                    statement,
                    name,
                    definition,
                    is_wanted_elsewhere: wanted.contains(name.name.as_str()),
                };
                findings.report(violation, [statement], [&name.evidence]);
            }
        }
    }
}

fn rules_out(statement: &Statement, name: &ResolvedName) -> bool {
    if name.role == Role::Unwanted && statement.is_ticked() {
        return true;
    }
    if statement.requirement != Requirement::Rejected {
        return false;
    }
    if statement.has_keyword() {
        return name.role == Role::Unwanted && is_outright_ban(&statement.text, name.kind);
    }
    // A list of non-goals rules out the one thing that an item names.
    matches!(name.role, Role::Subject | Role::Unwanted) || statement.names.len() == 1
}

/// Most bans are on one part of the product, or on one use, and leave the thing its place.
fn is_outright_ban(sentence: &str, kind: NameKind) -> bool {
    let ban = re!(concat!(
        r"(?i)\b(system|tool|app|application|project|product|program|cli|library|codebase|we) ",
        r"(must|shall) not (?<verb>\w+)( on)? (the |an? |any )?`[^`]+`( \w+)?\.?$",
    ));
    let Some(found) = ban.captures(sentence) else {
        return false;
    };
    // A symbol may be there, and be neither used nor exposed.
    kind != NameKind::Symbol || is_listed(&found["verb"], "provide include support offer have")
}

struct RejectedButPresent<'a> {
    statement: &'a Statement,
    name: &'a ResolvedName<'a>,
    definition: &'a Definition,
    is_wanted_elsewhere: bool,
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
        // "Changes to `Pool`" leaves the pool alone, and the next feature may take up a non-goal.
        let is_for_good = statement.has_keyword()
            || (statement.opens_with_code() && statement.feature.is_empty());
        let is_current = !statement.archived && statement.class != Class::Task;
        if is_binding && is_for_good && is_current && !self.is_wanted_elsewhere {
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
