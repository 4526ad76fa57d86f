//! The rule `tests-skipped`.

use std::collections::{BTreeMap, BTreeSet};

use super::{Check, Rule, Violation};
use crate::audit::collector::Collector;
use crate::audit::gap::{GapComparison, test_claims};
use crate::audit::inventory::{Definition, DefinitionKind, Property};
use crate::audit::{Evidence, Severity};
use crate::catalog::Place;
use crate::text::{agreeing, counted};

pub static RULE: Rule = Rule {
    id: "tests-skipped",
    severity: Severity::Low,
    summary: "A file has tests that are marked to be skipped.",
    documentation: "\
A skipped test looks like coverage and checks nothing. There is one finding for each file.

For example, a test has `#[ignore]` or `@pytest.mark.skip`, or is written as `it.skip(...)`.

It is medium if at least four in five of the file's tests are skipped and a ticked task claims them,
as in `hollow-test`. Rust's stay low, since `#[ignore]` is how slow tests are kept for a run of
their own. So do those whose subject has another file of tests in which none is skipped.",
    needs_decision: false,
    breaks_a_promise: false,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let mut by_file: BTreeMap<&str, Vec<&Definition>> = BTreeMap::new();
    let mut totals: BTreeMap<&str, usize> = BTreeMap::new();
    for test in &comparison.inventory.definitions {
        if test.kind == DefinitionKind::Test {
            *totals.entry(&test.path).or_default() += 1;
        }
        // A test that is never compiled has a finding for that.
        if test.is(Property::Skipped) && !test.is(Property::NeverCompiled) {
            by_file.entry(&test.path).or_default().push(test);
        }
    }
    let mut suspects = BTreeSet::new();
    for (&path, skipped) in &by_file {
        let covers_it = |other: &&str| {
            !by_file.contains_key(other) && test_claims::have_one_subject(path, other)
        };
        if test_claims::is_nearly_all(skipped.len(), totals[path])
            && !path.ends_with(".rs")
            && !totals.keys().any(covers_it)
        {
            suspects.insert(path);
        }
    }
    let mut claims = test_claims::by_file(comparison.plan, comparison.inventory, &suspects);
    for (path, tests) in by_file {
        let mut tasks = claims.remove(path).unwrap_or_default();
        let evidence: Vec<_> = tests.iter().copied().map(Evidence::of_definition).collect();
        let violation = TestsSkipped {
            first: tests[0],
            count: tests.len(),
            is_claimed: !tasks.is_empty(),
        };
        tasks.extend(comparison.ticked_tasks_naming(&tests));
        findings.report(violation, tasks, &evidence);
    }
}

struct TestsSkipped<'a> {
    first: &'a Definition,
    count: usize,
    /// They are nearly all of the file's tests, and a ticked task claims them.
    is_claimed: bool,
}

impl Violation for TestsSkipped<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.first.path.clone()
    }

    fn place(&self) -> Place {
        self.first.place()
    }

    fn severity(&self) -> Severity {
        if self.is_claimed {
            Severity::Medium
        } else {
            RULE.severity
        }
    }

    fn title(&self) -> String {
        format!("{} skips {}", self.first.path, counted(self.count, "test"))
    }

    fn advice(&self) -> String {
        let them = agreeing(self.count, "it", "them");
        format!("Make {them} run, or delete {them}.")
    }
}
