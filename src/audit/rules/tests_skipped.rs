//! The rule `tests-skipped`.

use std::collections::BTreeMap;

use super::{Check, Rule, Violation};
use crate::audit::collector::Collector;
use crate::audit::gap::GapComparison;
use crate::audit::inventory::{Definition, Property};
use crate::audit::{Evidence, Severity};
use crate::catalog::Place;
use crate::text::counted;

pub static RULE: Rule = Rule {
    id: "tests-skipped",
    severity: Severity::Low,
    summary: "A file has tests that are marked to be skipped.",
    documentation: "\
A skipped test looks like coverage and checks nothing. There is one finding for each file.

For example, a test has `#[ignore]` or `@pytest.mark.skip`, or is written as `it.skip(...)`.",
    needs_decision: false,
    breaks_a_promise: false,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let mut by_file: BTreeMap<&str, Vec<&Definition>> = BTreeMap::new();
    for test in &comparison.inventory.definitions {
        // A test that is never compiled has a finding for that.
        if test.is(Property::Skipped) && !test.is(Property::NeverCompiled) {
            by_file.entry(&test.path).or_default().push(test);
        }
    }
    for tests in by_file.into_values() {
        let evidence: Vec<_> = tests.iter().copied().map(Evidence::of_definition).collect();
        let violation = TestsSkipped {
            first: tests[0],
            count: tests.len(),
        };
        findings.report(violation, comparison.ticked_tasks_naming(&tests), &evidence);
    }
}

struct TestsSkipped<'a> {
    first: &'a Definition,
    count: usize,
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

    fn title(&self) -> String {
        format!("{} skips {}", self.first.path, counted(self.count, "test"))
    }

    fn advice(&self) -> String {
        "Make them run, or delete them.".into()
    }
}
