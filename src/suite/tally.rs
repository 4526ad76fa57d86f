//! Makes one result of all the cases that bear on a test.

use super::case::TestResult;
use super::naming::{Fit, Kinship};
use super::test::Test;

/// Each field has the worst result among the cases of its kind.
#[derive(Default)]
pub struct Tally {
    exact: Option<TestResult>,
    likely: Option<TestResult>,
    possible: Option<TestResult>,
    parts: Option<TestResult>,
    wholes: Option<TestResult>,
}

impl Tally {
    pub fn add(&mut self, fit: Fit, result: TestResult) {
        match fit {
            Fit::Exact => keep_worst(&mut self.exact, result),
            Fit::Likely => keep_worst(&mut self.likely, result),
            Fit::Possible => keep_worst(&mut self.possible, result),
        }
    }

    pub fn add_kin(&mut self, kinship: Kinship, result: TestResult) {
        match kinship {
            Kinship::Part => keep_worst(&mut self.parts, result),
            Kinship::Whole => keep_worst(&mut self.wholes, result),
        }
    }

    /// `None` if the cases leave it in doubt.
    pub fn result(&self, test: &Test) -> Option<TestResult> {
        // A test that is reported under its very name is not also those that merely resemble it.
        let Some(own) = self.exact.or(self.likely) else {
            return self.wholes.filter(|&whole| whole == TestResult::Skipped);
        };
        if test.runner.never_runs(test) {
            return Some(TestResult::Skipped);
        }
        if own != TestResult::Passed {
            return Some(own);
        }
        if [self.likely, self.possible].contains(&Some(TestResult::Failed)) {
            return None;
        }
        // Runners pass a test whose subtests were all skipped.
        Some(self.parts.unwrap_or(own))
    }
}

fn keep_worst(worst: &mut Option<TestResult>, result: TestResult) {
    *worst = Some(worst.map_or(result, |earlier| earlier.min(result)));
}
