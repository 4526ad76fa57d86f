//! The rule `built-but-unticked`.

use super::{Check, Rule, Violation};
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::plan::{Claimed, Class, Role, Statement};
use crate::audit::resolve::{NameKind, ResolvedName};
use crate::audit::{Implementation, Severity};
use crate::catalog::Place;

pub static RULE: Rule = Rule {
    id: "built-but-unticked",
    severity: Severity::Low,
    summary: "An open task asks for something that exists.",
    documentation: "\
A task list that lags behind the code hides what is really left, and invites doing work twice.

For example, \"Implement `list_entries`\" is open, and that function is defined and is no stub.",
    needs_decision: true,
    breaks_a_promise: false,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    for assessed in &comparison.statements {
        let task = assessed.statement;
        if !is_open_task_to_build(task) || assessed.names.iter().any(ResolvedName::is_absent) {
            continue;
        }
        let names = assessed.names.iter();
        let subjects: Vec<_> = names.filter(|name| name.role == Role::Subject).collect();
        if let Some(name) = subjects.first()
            && subjects.iter().all(|name| is_built(name, task))
        {
            let evidence = subjects.iter().map(|name| &name.evidence);
            findings.report(BuiltButUnticked { task, name }, [task], evidence);
        }
    }
}

fn is_open_task_to_build(statement: &Statement) -> bool {
    statement.class == Class::Task
        && statement.claimed == Claimed::NotStarted
        && statement.asks_to_build()
}

fn is_built(name: &ResolvedName, task: &Statement) -> bool {
    match name.implementation() {
        Implementation::Present => true,
        // That a file exists is enough only if the task was to create it.
        Implementation::Trace => name.kind == NameKind::File && task.says_create(),
        _ => false,
    }
}

struct BuiltButUnticked<'a> {
    task: &'a Statement,
    name: &'a ResolvedName<'a>,
}

impl Violation for BuiltButUnticked<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.name.cause()
    }

    fn place(&self) -> Place {
        self.task.place()
    }

    fn title(&self) -> String {
        let ResolvedName { kind, name, .. } = self.name;
        format!("The {kind} `{name}` exists, but its task is open")
    }

    fn advice(&self) -> String {
        "Tick the task if it is done.".into()
    }
}
