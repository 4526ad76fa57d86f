//! The rule `suite-fails`.

use std::collections::BTreeSet;

use super::{Check, MAX_NAMES, QUOTED_CHARS, Rule, Violation};
use crate::audit::{Finding, Severity};
use crate::catalog::Place;
use crate::suite::{Outcome, SuiteRun, TestResult};
use crate::text::{clipped, counted, first_few};

pub static RULE: Rule = Rule {
    id: "suite-fails",
    severity: Severity::High,
    summary: "With `--run`, the declared build or a test fails.",
    documentation: "\
Work that does not build, or fails its own tests, is not finished, whatever the documents say. There
is one finding for each suite. It names the tests and cites their output, and is a new finding once
other tests fail.

For example, \"Implement `total`\" is ticked, and `cargo test` reports that `adds_two_items` failed.

A suite that could not be run, for lack of a tool or of its dependencies, is never a finding. The
audit then says why, and exits 2 unless a finding makes it exit 1.",
    needs_decision: false,
    breaks_a_promise: false,
    check: Check::Run,
};

/// The finding that a run amounts to, if any.
///
/// `place` is that of a test that failed, if one is known, and `evidence` the ids to cite.
pub fn finding(run: &SuiteRun, place: Option<Place>, evidence: Vec<String>) -> Option<Finding> {
    if !matches!(run.outcome, Outcome::BuildFailed | Outcome::FailingTest) {
        return None;
    }
    let failed = run
        .cases
        .iter()
        .filter(|it| it.result == TestResult::Failed);
    let failure = SuiteFails {
        run,
        tests: failed.map(|case| case.name.as_str()).collect(),
        place,
    };
    Some(Finding {
        evidence,
        tier: 2,
        ..failure.to_finding()
    })
}

struct SuiteFails<'a> {
    run: &'a SuiteRun,
    /// Empty if the build failed, or only the exit status is known.
    tests: BTreeSet<&'a str>,
    place: Option<Place>,
}

impl Violation for SuiteFails<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        // With the tests in it, dismissing one flaky test does not hide the next that fails.
        let SuiteRun {
            name,
            folder,
            outcome,
            ..
        } = self.run;
        let tests = Vec::from_iter(self.tests.iter().copied()).join("\n");
        format!("{name} {folder} {outcome}\n{tests}")
    }

    fn place(&self) -> Place {
        self.place.clone().unwrap_or_else(|| Place {
            path: self.run.folder.clone(),
            lines: None,
        })
    }

    fn title(&self) -> String {
        let suite = match self.run.folder.as_str() {
            "." => self.run.name.clone(),
            folder => format!("{} in {folder}", self.run.name),
        };
        if self.run.outcome == Outcome::BuildFailed {
            return format!("The build failed ({suite})");
        }
        if self.tests.is_empty() {
            return format!("The test command failed ({suite})");
        }
        let quoted = |name: &&str| format!("`{}`", clipped(name, QUOTED_CHARS));
        let names = first_few(self.tests.iter().map(quoted), MAX_NAMES);
        format!(
            "{} failed ({suite}): {names}",
            counted(self.tests.len(), "test")
        )
    }

    fn advice(&self) -> String {
        "Mend it. `git claims run` shows more of the output.".into()
    }
}
