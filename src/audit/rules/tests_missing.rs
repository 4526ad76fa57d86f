//! The rule `tests-missing`.

use super::{Check, Rule, Violation, said_to_be_done};
use crate::audit::Severity;
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::gap::promises::{is_promised, lines_of};
use crate::audit::inventory::untracked::UntrackedMatcher;
use crate::audit::inventory::{DefinitionKind, Inventory, Property};
use crate::audit::plan::Statement;
use crate::audit::words::{parts, re};
use crate::catalog::Place;
use crate::code::FileClass;
use crate::code::paths::name_of;
use crate::text::is_listed;

/// With one of these in its name, a file may hold tests in a form that is not read.
const TEST_WORDS: &str = "test tests spec e2e cy feature bats postman";
/// If git ignores one of these, the tests may be kept out of the repository.
const USUAL_TESTS: [&str; 5] = [
    "tests/test_a.py",
    "test/a.js",
    "src/__tests__/a.ts",
    "src/a.test.ts",
    "src/a.spec.ts",
];

pub static RULE: Rule = Rule {
    id: "tests-missing",
    severity: Severity::Medium,
    summary: "A task to write tests is ticked, and the project has no test at all.",
    documentation: "\
Whoever reads the plan takes the work for tested. There is one finding for the project, with every
such task.

For example, \"Add unit tests for the cart\" is ticked, and no file holds a test or is named like
one.

A task counts if it says to write, add, create or implement tests. One that says to test something,
or speaks of manual, optional or postponed tests, does not. Nothing is reported if a file could not
be read, or if git ignores the usual places for tests.",
    needs_decision: false,
    breaks_a_promise: false,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    if !is_without_tests(comparison.inventory) {
        return;
    }
    for task in &comparison.plan.statements {
        if task.is_ticked() && is_promised(task) && asks_to_write_tests(task) {
            findings.report(TestsMissing { task }, [task], []);
        }
    }
}

fn is_without_tests(inventory: &Inventory) -> bool {
    let definitions = &inventory.definitions;
    let is_untracked = || {
        let untracked = UntrackedMatcher::new(&inventory.untracked);
        USUAL_TESTS
            .iter()
            .any(|path| untracked.keeps_out(path).is_some())
    };
    inventory.unread.is_empty()
        && definitions.iter().any(|it| it.is(Property::Function))
        && !definitions.iter().any(|it| it.kind == DefinitionKind::Test)
        && !inventory.files.iter().any(|path| may_hold_tests(path))
        && !is_untracked()
}

fn may_hold_tests(path: &str) -> bool {
    let name = name_of(path);
    match FileClass::of(path) {
        // These only keep a folder in being.
        FileClass::Test => !matches!(name, "__init__.py" | ".gitkeep"),
        FileClass::Product => parts(name).iter().any(|word| is_listed(word, TEST_WORDS)),
        _ => false,
    }
}

fn asks_to_write_tests(task: &Statement) -> bool {
    let writes = re!(concat!(
        r"(?i)^(\S*[\d\]]\S* |task )*(write|add|create|implement) ([\w/-]+,? ){0,4}",
        r"(tests|(unit|integration|e2e) test)\b",
    ));
    let excused = re!(concat!(
        r"(?i)\b(manual\w*|optional\w*|defer\w*|skip\w*|postponed|future|later|n/a|folders?",
        r"|director(y|ies)|if (applicable|needed|time)|not (needed|required|applicable))\b",
    ));
    lines_of(task).any(|line| writes.is_match(line))
        && !lines_of(task).any(|line| excused.is_match(line))
}

struct TestsMissing<'a> {
    task: &'a Statement,
}

impl Violation for TestsMissing<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        "project".into()
    }

    fn place(&self) -> Place {
        self.task.place()
    }

    fn title(&self) -> String {
        let claim = said_to_be_done(self.task);
        format!("{claim} and asks for tests, but the project has no test at all")
    }

    fn advice(&self) -> String {
        "Write the tests, or untick each task that asks for them.".into()
    }
}
