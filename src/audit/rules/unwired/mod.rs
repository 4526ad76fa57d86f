//! The rule `unwired`.

mod ties;
mod weight;

use std::collections::BTreeMap;

use self::ties::Tasks;
use super::{Check, Rule, Violation, quoted_names, said_to_be_done};
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::inventory::DeadCode;
use crate::audit::plan::{Plan, Statement};
use crate::audit::{Evidence, Fact, Finding, Severity};
use crate::catalog::{Place, keep_first};
use crate::text::{agreeing, short_id};

pub static RULE: Rule = Rule {
    id: "unwired",
    severity: Severity::Medium,
    summary: "A ticked task's code is written, and nothing in the product ever runs it.",
    documentation: "\
Code that no entry point reaches passes its tests and does nothing for users. Dead code alone is no
finding: a ticked task has to name it, or name its file and describe it.

For example, \"Add the `RateLimiter` middleware\" is ticked, and only tests import `RateLimiter`.

It is medium if all of its file is dead and it has 40 lines or is a guard, if it is a command, a
handler or a job that nothing registers, or if it is a setter whose value live code waits for. It is
low if it is a building block, if live code of nearly the same name may do the job, if a commit or a
note took it out of use, or if an open task may still wire it in.",
    needs_decision: false,
    breaks_a_promise: true,
    check: Check::Gap(check),
};

/// Why dead code that a task promises may do no harm.
#[derive(Clone, Copy)]
enum Excuse<'a> {
    DroppedIn(&'a str),
    RetiredAt(&'a Place),
    Twin(&'a str),
    OpenTask(&'a Statement),
    PartOf(&'a str),
    Minor,
}

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let dead = &comparison.inventory.wiring.dead;
    if dead.is_empty() {
        return;
    }
    let tasks = Tasks::new(comparison.plan);
    let mut by_file: BTreeMap<&str, Vec<Promised>> = BTreeMap::new();
    for code in dead {
        let claiming = tasks.claiming(code);
        if let Some(&task) = claiming.first() {
            let excuse = excuse(code, task, &tasks, comparison);
            by_file.entry(&code.path).or_default().push(Promised {
                code,
                tasks: claiming,
                excuse,
            });
        }
    }
    for mut promised in by_file.into_values() {
        if promised.iter().any(|it| it.excuse.is_none()) {
            promised.retain(|it| it.excuse.is_none());
        }
        promised.sort_by_key(|it| std::cmp::Reverse(it.code.size));
        let claiming: Vec<&Statement> = promised.iter().flat_map(|it| it.tasks.clone()).collect();
        let evidence: Vec<Evidence> = promised.iter().flat_map(|it| evidence(it.code)).collect();
        findings.report(Unwired(promised), claiming, &evidence);
    }
}

fn excuse<'a>(
    code: &'a DeadCode,
    task: &'a Statement,
    tasks: &Tasks<'a>,
    comparison: &'a GapComparison<'a>,
) -> Option<Excuse<'a>> {
    let dead = &comparison.inventory.wiring.dead;
    if code.starves_live_code {
        return None;
    }
    // What was replaced takes its parts with it.
    let users = code.dead_users.iter().map(|&user| &dead[user]);
    let users_of_users = users.clone().flat_map(|user| &user.dead_users);
    let mut wholes = [code]
        .into_iter()
        .chain(users.clone())
        .chain(users_of_users.map(|&it| &dead[it]));
    if let Some(replaced) = wholes.find_map(|whole| replacement(whole, comparison.plan)) {
        return Some(replaced);
    }
    if let Some(open) = tasks.still_to_wire(code, task) {
        return Some(Excuse::OpenTask(open));
    }
    let is_reported = |user: &&DeadCode| {
        user.size > code.size && weight::is_a_feature(user) && !tasks.claiming(user).is_empty()
    };
    if let Some(whole) = users.clone().find(is_reported) {
        return Some(Excuse::PartOf(&whole.name));
    }
    (!weight::is_a_feature(code)).then_some(Excuse::Minor)
}

fn replacement<'a>(code: &'a DeadCode, plan: &'a Plan) -> Option<Excuse<'a>> {
    if let Some(note) = plan.retirements.get(&code.name) {
        return Some(Excuse::RetiredAt(note));
    }
    // A use that is commented out was switched off, and not replaced.
    match (&code.dropped_in, &code.commented_out) {
        (Some(commit), None) => Some(Excuse::DroppedIn(commit)),
        _ => code.twin.as_deref().map(Excuse::Twin),
    }
}

fn evidence(code: &DeadCode) -> Vec<Evidence> {
    let name = code.name.clone();
    let mut evidence = vec![Evidence::of(
        Fact::Unreachable { name: name.clone() },
        &code.path,
        Some(code.lines),
    )];
    if let Some(place) = &code.commented_out {
        let fact = Fact::CommentedOut { name };
        evidence.push(Evidence::of(fact, &place.path, place.lines));
    }
    evidence
}

struct Promised<'a> {
    code: &'a DeadCode,
    tasks: Vec<&'a Statement>,
    excuse: Option<Excuse<'a>>,
}

/// Of one file, the largest first.
struct Unwired<'a>(Vec<Promised<'a>>);

impl Unwired<'_> {
    fn largest(&self) -> &Promised<'_> {
        &self.0[0]
    }

    /// Two types may have methods of one name.
    fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.0.iter().map(|it| it.code.name.as_str()).collect();
        keep_first(&mut names);
        names
    }
}

impl Violation for Unwired<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.largest().code.path.clone()
    }

    fn place(&self) -> Place {
        self.largest().code.place()
    }

    fn severity(&self) -> Severity {
        match self.largest().excuse {
            Some(_) => Severity::Low,
            None => RULE.severity,
        }
    }

    fn title(&self) -> String {
        let names = quoted_names(&self.names());
        let done = said_to_be_done(self.largest().tasks[0]);
        format!("{done}, but nothing that runs uses {names}")
    }

    fn advice(&self) -> String {
        let them = agreeing(self.names().len(), "it", "them");
        format!("Wire {them} in, or delete {them} and correct the task.")
    }

    fn add_details(&self, finding: &mut Finding) {
        finding.remark = self.largest().excuse.map(|excuse| match excuse {
            Excuse::DroppedIn(commit) => format!("It was in use until {}.", short_id(commit)),
            Excuse::RetiredAt(note) => format!("{note} says that it was taken out of use."),
            Excuse::Twin(twin) => format!("`{twin}` is live, and may do the same job."),
            Excuse::OpenTask(task) => format!("The open task at {} may wire it.", task.place()),
            Excuse::PartOf(whole) => format!("It serves `{whole}`, which has its own finding."),
            Excuse::Minor => "It looks like a helper, and not like a feature.".into(),
        });
    }
}
