//! The rule `absent`.

use super::{Check, Rule, Violation, said_to_be_done};
use crate::audit::Severity;
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::inventory::{DefinitionKind, RemovedKind};
use crate::audit::plan::{Class, Genre, Role, Statement};
use crate::audit::resolve::{NameKind, Presence, ResolvedName};
use crate::catalog::Place;

pub static RULE: Rule = Rule {
    id: "absent",
    severity: Severity::Medium,
    summary: "Something that is documented or ticked does not exist, or was removed.",
    documentation: "\
Readers trust that a file, symbol, command, flag, variable, script, route or dependency is there
when a guide describes it or a ticked task names it. A name is absent only if nothing defines it
and no live source in any language has it in any spelling. The evidence has that search. It was
removed only if a commit took its definition away.

For example, the README says to run `tool sync --force`, and no source has the word `force`.

It is never high. It is low in a specification or an archive, for a dependency, for a symbol that
was removed or is named in passing, and wherever the verification pass has a doubt. So a task's
symbol is medium only if the code has no word of its subject.",
    needs_decision: false,
    breaks_a_promise: true,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    for (statement, name) in comparison.promised_names() {
        if name.is_absent() {
            let search = name.search();
            let evidence = std::iter::once(&name.evidence).chain(&search);
            findings.report(Absent { statement, name }, [statement], evidence);
        }
    }
}

struct Absent<'a> {
    statement: &'a Statement,
    name: &'a ResolvedName<'a>,
}

impl Violation for Absent<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.name.cause()
    }

    fn place(&self) -> Place {
        self.statement.place()
    }

    fn severity(&self) -> Severity {
        let Self { statement, name } = self;
        // A specification may describe a design that was replaced. Tasks and guides say what is.
        let speaks_of_today = !statement.archived
            && (statement.class == Class::Task || statement.genre == Genre::Guide);
        let is_internal = match name.presence {
            Presence::Removed(it) => it.was == RemovedKind::Definition(DefinitionKind::Symbol),
            _ if name.kind == NameKind::Symbol => name.role != Role::Subject,
            // Another library may well do its work.
            _ => name.kind == NameKind::Dependency,
        };
        if speaks_of_today && !is_internal {
            RULE.severity
        } else {
            Severity::Low
        }
    }

    fn title(&self) -> String {
        let ResolvedName { kind, name, .. } = self.name;
        let fate = if self.name.was_removed() {
            "was removed"
        } else {
            "does not exist"
        };
        match self.statement.class {
            Class::Task => {
                let done = said_to_be_done(self.statement);
                format!("{done}, but the {kind} `{name}` {fate}")
            }
            Class::Checkable => format!("The {kind} `{name}` is documented, but {fate}"),
        }
    }

    fn advice(&self) -> String {
        match self.statement.class {
            Class::Task => "Build it, or correct the task.".into(),
            Class::Checkable => "Build it, or take it out of the documents.".into(),
        }
    }
}
