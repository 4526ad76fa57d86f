//! The rule `stub`.

use super::{Check, Rule, Violation, said_to_be_done};
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::gap::shortcuts::asks_for_a_shortcut;
use crate::audit::inventory::{Definition, Property};
use crate::audit::plan::{Class, Role, Statement};
use crate::audit::resolve::Presence;
use crate::audit::{Evidence, Severity};
use crate::catalog::Place;

pub static RULE: Rule = Rule {
    id: "stub",
    severity: Severity::Medium,
    summary: "A function is only a placeholder, though it is said to be done or is called.",
    documentation: "\
A stub compiles and has the right name, so it passes for finished work. A task claims a stub if it
names it, or names its file and shares words with it. If live code calls the stub, a task to build
something also claims it by having all the words of its name.

For example, \"Implement ZIP extraction in src/archive.rs\" is ticked, and the body of
`extract_zip` there is `todo!()`.

A stub's body does nothing or gives up at once, and a comment or a message there admits that. Test
doubles, and the methods that a base type leaves to others, are no stubs.

It is high if a ticked task claims it and the product's entry points lead to it. It is low if they
lead to it and no document claims it, or the task asks only for a placeholder.",
    needs_decision: false,
    breaks_a_promise: true,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    for (statement, name) in comparison.promised_names() {
        if let Presence::Defined(definition) = name.presence
            && definition.is(Property::Stub)
            && matches!(name.role, Role::Subject | Role::Mentioned)
            && !asks_for_stub(statement, definition)
        {
            let stub = Stub {
                definition,
                claimed_by: Some(statement),
            };
            findings.report(stub, [statement], [&name.evidence]);
        }
    }
    for definition in &comparison.inventory.definitions {
        if definition.is(Property::Stub) && definition.is(Property::Called) {
            let stub = Stub {
                definition,
                claimed_by: None,
            };
            findings.report(stub, [], [&Evidence::of_definition(definition)]);
        }
    }
}

/// Whether the statement, or its bullet about this function, wants no more than a placeholder.
fn asks_for_stub(statement: &Statement, stub: &Definition) -> bool {
    let mut bullets = statement.details.iter();
    asks_for_a_shortcut(&statement.text)
        || bullets.any(|bullet| bullet.contains(&stub.name) && asks_for_a_shortcut(bullet))
}

struct Stub<'a> {
    definition: &'a Definition,
    claimed_by: Option<&'a Statement>,
}

impl Violation for Stub<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        let stub = self.definition;
        format!("{} {} {}", stub.path, stub.within.join("::"), stub.name)
    }

    fn place(&self) -> Place {
        self.definition.place()
    }

    fn severity(&self) -> Severity {
        match self.claimed_by {
            Some(task) if task.is_ticked() && self.definition.is(Property::Called) => {
                Severity::High
            }
            Some(_) => RULE.severity,
            None => Severity::Low,
        }
    }

    fn title(&self) -> String {
        let mut title = format!("`{}` is a stub", self.definition.name);
        if self.definition.is(Property::Called) && !self.definition.is(Property::Unnamed) {
            title += ", and other code calls it";
        }
        match self.claimed_by {
            Some(statement) => format!("{}, but {title}", said_to_be_done(statement)),
            None => title,
        }
    }

    fn advice(&self) -> String {
        match self.claimed_by.map(|statement| statement.class) {
            Some(Class::Task) => "Finish it, or untick the task.".into(),
            Some(Class::Checkable) => "Finish it, or correct the document.".into(),
            None => "Finish it, or write down that it is missing.".into(),
        }
    }
}
