//! The rule `tests-never-compiled`.

use std::collections::BTreeMap;

use super::{Check, Rule, Violation};
use crate::audit::collector::Collector;
use crate::audit::gap::{GapComparison, test_claims};
use crate::audit::inventory::{Definition, Property};
use crate::audit::{Evidence, Severity};
use crate::catalog::Place;
use crate::text::{agreeing, counted};

pub static RULE: Rule = Rule {
    id: "tests-never-compiled",
    severity: Severity::Medium,
    summary: "Rust tests lie in files that Cargo never compiles.",
    documentation: "\
Cargo builds the files directly under `tests/`, and those that a `mod` or the manifest names. Tests
anywhere else never run, and nothing warns of it. There is one finding for each `tests/` folder.

For example, `tests/unit/zip.rs` has a `#[test]`, and no file declares it as a module.

It is low unless a ticked task claims some of the tests, as in `hollow-test`.",
    needs_decision: false,
    breaks_a_promise: false,
    check: Check::Gap(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let mut by_folder: BTreeMap<&str, Vec<&Definition>> = BTreeMap::new();
    for test in &comparison.inventory.definitions {
        if test.is(Property::NeverCompiled) {
            let folder = tests_folder(&test.path);
            by_folder.entry(folder).or_default().push(test);
        }
    }
    let all_tests = by_folder.values().flatten();
    let suspects = all_tests.map(|test| test.path.as_str()).collect();
    let mut claims = test_claims::by_file(comparison.plan, comparison.inventory, &suspects);
    for (folder, tests) in by_folder {
        let mut tasks = Vec::new();
        for test in &tests {
            tasks.extend(claims.remove(test.path.as_str()).unwrap_or_default());
        }
        let evidence: Vec<_> = tests.iter().copied().map(Evidence::of_definition).collect();
        let violation = TestsNeverCompiled {
            folder,
            first: tests[0],
            count: tests.len(),
            is_claimed: !tasks.is_empty(),
        };
        findings.report(violation, tasks, &evidence);
    }
}

/// The path up to and including its first `tests/`.
fn tests_folder(path: &str) -> &str {
    path.split_inclusive("tests/").next().unwrap_or(path)
}

struct TestsNeverCompiled<'a> {
    folder: &'a str,
    first: &'a Definition,
    count: usize,
    is_claimed: bool,
}

impl Violation for TestsNeverCompiled<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.folder.into()
    }

    fn place(&self) -> Place {
        self.first.place()
    }

    fn severity(&self) -> Severity {
        if self.is_claimed {
            RULE.severity
        } else {
            Severity::Low
        }
    }

    fn title(&self) -> String {
        let tests = counted(self.count, "test");
        format!("Cargo never compiles {tests} in {}", self.folder)
    }

    fn advice(&self) -> String {
        let files = agreeing(self.count, "its file", "their files");
        let them = agreeing(self.count, "it", "them");
        format!("Declare {files} with `mod`, or move {them} to where Cargo looks.")
    }
}
