//! The rule `status-conflict`.

use std::collections::{BTreeMap, HashMap};

use super::{Check, Rule, Violation};
use crate::audit::Severity;
use crate::audit::collector::Collector;
use crate::audit::gap::{AssessedStatement, GapComparison};
use crate::audit::plan::{Claimed, Class, Requirement, Role, Statement, Status, Tracked};
use crate::audit::resolve::ResolvedName;
use crate::catalog::Place;

pub static RULE: Rule = Rule {
    id: "status-conflict",
    severity: Severity::Medium,
    summary: "One part of the plan calls work done, and another shows it open.",
    documentation: "\
People and agents choose their next work from the overview. What it wrongly calls done is never
picked up again.

For example, `sprint-status.yaml` has a story as `done`, the story's task \"Create `src/tax.ts`\" is
open, and there is no such file.

It is medium only when the code lacks what an open task was to build, and low in an archive. Labels
that merely differ are low, and make one finding for each overview.",
    needs_decision: true,
    breaks_a_promise: false,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let tasks = TasksByFile::of(comparison);
    let mut lagging: BTreeMap<&str, Lagging> = BTreeMap::new();
    for work in &comparison.plan.tracked {
        if let Some(unbuilt) = Unbuilt::find(work, tasks.at(&work.tasks)) {
            let (task, name) = (unbuilt.task, unbuilt.name);
            findings.report(unbuilt, [task], [&name.evidence]);
        } else if let Some((done, open)) = differing_labels(work) {
            let first = Lagging {
                work,
                done,
                open,
                count: 0,
            };
            let overview = &work.listed.place.path;
            lagging.entry(overview).or_insert(first).count += 1;
        }
    }
    for violation in lagging.into_values() {
        findings.report(violation, [], []);
    }
}

/// The label that says done, and the one that does not.
fn differing_labels(work: &Tracked) -> Option<(&Status, &Status)> {
    let own = work.own.as_ref()?;
    let orders = [(&work.listed, own), (own, &work.listed)];
    orders
        .into_iter()
        .find(|(done, open)| done.is_done() && open.is_open())
}

/// Each file's are in the order of their lines.
struct TasksByFile<'a>(HashMap<&'a str, Vec<&'a AssessedStatement<'a>>>);

impl<'a> TasksByFile<'a> {
    fn of(comparison: &'a GapComparison<'a>) -> Self {
        let mut by_file: HashMap<&str, Vec<_>> = HashMap::new();
        for assessed in &comparison.statements {
            if assessed.statement.class == Class::Task {
                let path = &assessed.statement.path;
                by_file.entry(path).or_default().push(assessed);
            }
        }
        Self(by_file)
    }

    fn at(&self, place: &Place) -> &[&'a AssessedStatement<'a>] {
        let tasks = self.0.get(&*place.path).map_or(&[][..], Vec::as_slice);
        let Some(lines) = place.lines else {
            return tasks;
        };
        let above = |line| tasks.partition_point(|task| task.statement.lines.start < line);
        &tasks[above(lines.start)..above(lines.end + 1)]
    }
}

/// Work that is called done, with an open task whose subject the code lacks.
struct Unbuilt<'a> {
    work: &'a Tracked,
    done: &'a Status,
    task: &'a Statement,
    name: &'a ResolvedName<'a>,
}

impl<'a> Unbuilt<'a> {
    fn find(work: &'a Tracked, tasks: &[&'a AssessedStatement<'a>]) -> Option<Self> {
        let done = Some(&work.listed).filter(|listed| listed.is_done())?;
        // Where nobody ticks boxes, an open one says nothing.
        let is_ticked = |task: &&AssessedStatement| {
            task.statement.is_ticked() && task.statement.place() != done.place
        };
        if !work.own.as_ref().is_some_and(Status::is_open) && !tasks.iter().any(is_ticked) {
            return None;
        }
        let is_missing = |name: &&ResolvedName| {
            name.role == Role::Subject && name.is_absent() && !name.was_removed()
        };
        let mut open = tasks.iter().filter(|task| is_due(task.statement));
        open.find_map(|&task| {
            Some(Self {
                work,
                done,
                task: task.statement,
                name: task.names.iter().find(is_missing)?,
            })
        })
    }
}

fn is_due(task: &Statement) -> bool {
    task.claimed == Claimed::NotStarted && task.requirement == Requirement::Required
}

impl Violation for Unbuilt<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        format!("{} {}", self.work.tasks.path, self.work.name)
    }

    fn place(&self) -> Place {
        self.task.place()
    }

    fn severity(&self) -> Severity {
        if self.task.archived {
            Severity::Low
        } else {
            RULE.severity
        }
    }

    fn title(&self) -> String {
        let ResolvedName { kind, name, .. } = self.name;
        format!(
            "The plan calls {} done, but a task of it is open and the {kind} `{name}` does not \
             exist",
            self.work.name
        )
    }

    fn advice(&self) -> String {
        let place = &self.done.place;
        format!("Finish the task, or correct the status at {place}.")
    }
}

/// The first of `count` pieces of work whose label in one overview differs from their own.
struct Lagging<'a> {
    work: &'a Tracked,
    done: &'a Status,
    open: &'a Status,
    count: usize,
}

impl Violation for Lagging<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.work.listed.place.path.clone()
    }

    fn place(&self) -> Place {
        self.open.place.clone()
    }

    fn severity(&self) -> Severity {
        Severity::Low
    }

    fn title(&self) -> String {
        let title = format!("Two files disagree on whether {} is done", self.work.name);
        match self.count - 1 {
            0 => title,
            others => format!("{title}, and on {others} more"),
        }
    }

    fn advice(&self) -> String {
        let place = &self.done.place;
        format!("It is open here and done at {place}. Correct one of them.")
    }
}
