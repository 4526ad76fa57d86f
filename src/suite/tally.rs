//! Makes one result of all the cases that bear on a test.

use std::collections::BTreeMap;
use std::time::SystemTime;

use super::case::{Case, TestResult};
use super::naming::{Fit, Kinship};
use super::test::Test;

/// What one case says of one test.
#[derive(Clone, Copy)]
pub enum Bearing {
    Own(Fit),
    Kin(Kinship),
}

/// What the runs showed of one test.
pub struct Observation {
    pub result: TestResult,
    /// The result of each set of parameters, subtest or subclass.
    pub rows: BTreeMap<String, TestResult>,
    /// When the oldest of the user's reports that tell of it was written.
    pub reported_at: Option<SystemTime>,
    /// It passed, but an error outside any test may be its own.
    pub is_beside_error: bool,
}

/// Each result is the worst among the cases of its kind.
#[derive(Default)]
pub struct Tally {
    exact: Option<TestResult>,
    likely: Option<TestResult>,
    possible: Option<TestResult>,
    /// The result of each subtest, by its path.
    parts: BTreeMap<String, TestResult>,
    wholes: Option<TestResult>,
    rows: BTreeMap<String, TestResult>,
    reported_at: Option<SystemTime>,
    has_expected_failure: bool,
    /// A run ended among its rows, for all that is known.
    may_lack_rows: bool,
    pub is_beside_error: bool,
}

impl Tally {
    pub fn add(&mut self, test: &Test, case: &Case, bearing: Bearing, is_cut_short: bool) {
        let result = case.result;
        match bearing {
            Bearing::Own(Fit::Exact) => keep_least(&mut self.exact, result),
            Bearing::Own(Fit::Likely) => keep_least(&mut self.likely, result),
            Bearing::Own(Fit::Possible) => keep_least(&mut self.possible, result),
            Bearing::Kin(Kinship::Part) => keep_worst(&mut self.parts, case.path(), result),
            Bearing::Kin(Kinship::Whole) => keep_least(&mut self.wholes, result),
        }
        self.has_expected_failure |= case.failed_as_expected;
        if let Some(time) = case.reported_at {
            keep_least(&mut self.reported_at, time);
        }
        if let Bearing::Own(Fit::Exact | Fit::Likely) | Bearing::Kin(Kinship::Part) = bearing {
            self.add_row(test.runner.row(test, case), case.result, is_cut_short);
        }
    }

    fn add_row(&mut self, row: String, result: TestResult, is_cut_short: bool) {
        if row.is_empty() {
            return;
        }
        self.may_lack_rows |= is_cut_short;
        keep_worst(&mut self.rows, row, result);
    }

    /// `None` if the cases leave it in doubt.
    pub fn conclude(self, test: &Test) -> Option<Observation> {
        let result = self.result(test)?;
        Some(Observation {
            result,
            is_beside_error: self.is_beside_error && result == TestResult::Passed,
            rows: self.rows,
            reported_at: self.reported_at,
        })
    }

    fn result(&self, test: &Test) -> Option<TestResult> {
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
        if [self.likely, self.possible].contains(&Some(TestResult::Failed)) || self.may_lack_rows {
            return None;
        }
        let did_nothing = self.parts.is_empty() && test.runner.needs_subtests(test);
        if self.has_expected_failure || did_nothing {
            return Some(TestResult::Skipped);
        }
        Some(self.result_of_parts().unwrap_or(own))
    }

    /// Runners pass a test whose subtests were all skipped, so only the innermost passes count.
    fn result_of_parts(&self) -> Option<TestResult> {
        let mut worst = None;
        let mut parts = self.parts.iter().peekable();
        while let Some((path, &result)) = parts.next() {
            let has_parts = parts.peek().is_some_and(|(next, _)| next.starts_with(path));
            if result != TestResult::Passed || !has_parts {
                keep_least(&mut worst, result);
            }
        }
        worst
    }
}

pub fn keep_worst(results: &mut BTreeMap<String, TestResult>, name: String, result: TestResult) {
    let worst = results.entry(name).or_insert(result);
    *worst = result.min(*worst);
}

fn keep_least<T: Ord + Copy>(least: &mut Option<T>, value: T) {
    *least = Some(least.map_or(value, |earlier| earlier.min(value)));
}
