//! What a suite did when it ran.

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::case::{Case, Report, TestResult};
use super::crashes::{Frame, frames_in};
use super::errors::{self, Origin};
use super::outcome::{Outcome, Reason};
use super::projects::lies_in;
use super::runners::Runner;
use super::test::Test;
use crate::error::Result;
use crate::process::Log;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub command: String,
    /// Null if it did not exit by itself.
    pub exit: Option<i32>,
    /// The end of what it printed.
    pub output: String,
}

#[derive(Clone, Serialize)]
pub struct SuiteRun {
    pub name: String,
    /// From the repository's root.
    pub folder: String,
    pub outcome: Outcome,
    pub reason: Option<Reason>,
    pub steps: Vec<Step>,
    #[serde(skip)]
    pub cases: Vec<Case>,
    /// The cases that only sum up others.
    #[serde(skip)]
    pub(super) groups: Vec<Case>,
    /// Where errors arose outside any test.
    #[serde(skip)]
    pub(super) doubts: Vec<Origin>,
    /// False if a file or a submodule was not checked out.
    #[serde(skip)]
    pub had_all_files: bool,
    /// Its output tells of a fault that no assertion raised, such as an index out of range.
    #[serde(skip)]
    pub has_crashed: bool,
    /// What its tests printed, if they ran to their end.
    #[serde(skip)]
    pub(super) output: Option<Arc<Log>>,
    #[serde(skip)]
    pub(super) runner: Option<&'static dyn Runner>,
    #[serde(skip)]
    pub(super) built: bool,
    /// It gives more than an exit status.
    #[serde(skip)]
    pub(super) tells_of_tests: bool,
    /// It is a runner's usual command, and is told to leave no test out.
    #[serde(skip)]
    pub(super) is_unfiltered: bool,
    #[serde(skip)]
    pub(super) is_cut_short: bool,
}

impl SuiteRun {
    pub(super) fn new(name: &str, folder: &str, outcome: Outcome) -> Self {
        Self {
            name: name.into(),
            folder: folder.into(),
            outcome,
            reason: None,
            steps: Vec::new(),
            cases: Vec::new(),
            groups: Vec::new(),
            doubts: Vec::new(),
            had_all_files: true,
            has_crashed: false,
            output: None,
            runner: None,
            built: false,
            tells_of_tests: false,
            is_unfiltered: false,
            is_cut_short: false,
        }
    }

    /// A run that happened elsewhere, and is known only by its reports.
    pub fn reported(report: Report) -> Self {
        let mut run = Self::new("junit", ".", Outcome::Unknown);
        run.set_report(report);
        run
    }

    /// Takes the cases of the reports that the user's command wrote. They cannot make good a
    /// command that failed.
    pub fn adopt(&mut self, report: Report) {
        let by_exit = self.outcome;
        self.is_cut_short |= self.gave_no_answer();
        let reason = self.reason.take();
        self.set_report(report);
        if by_exit == Outcome::FailingTest && self.outcome == Outcome::TestsCompleted {
            self.fail_outside_tests();
        }
        if by_exit != Outcome::TestsCompleted && self.outcome != Outcome::FailingTest {
            let report_says_more = reason == Some(Reason::OnlyExitStatus)
                && self.reason == Some(Reason::FailedBeforeTests);
            self.outcome = by_exit;
            if !report_says_more {
                self.reason = reason;
            }
        }
    }

    /// The places that its output names, in the files whose names are wanted.
    pub fn frames(&self, is_wanted: impl Fn(&str) -> bool) -> Result<BTreeSet<Frame>> {
        match &self.output {
            Some(output) => frames_in(output, is_wanted),
            None => Ok(BTreeSet::new()),
        }
    }

    /// Whether its runner builds or tests files in this one's language.
    pub fn covers(&self, path: &str) -> bool {
        self.runner.is_some_and(|runner| runner.covers(path))
    }

    /// Whether a compiler took in the whole package, and succeeded.
    pub fn compiled(&self) -> bool {
        self.built && self.runner.is_some_and(Runner::compiles_everything)
    }

    /// The folder that holds its tests. A user's command may run any of the repository's.
    pub(super) fn test_folder(&self) -> &str {
        match self.runner {
            Some(_) => &self.folder,
            None => ".",
        }
    }

    /// The folder that the paths in its reports start from, if that is known.
    pub(super) fn start(&self) -> Option<&str> {
        self.runner?;
        Some(if self.folder == "." { "" } else { &self.folder })
    }

    pub(super) fn could_run(&self, test: &Test) -> bool {
        self.runner
            .is_none_or(|runner| runner.covers(&test.file) || runner.starts_others())
    }

    /// Whether the test lies in its project, and is in its runner's language.
    pub fn is_meant_to_run(&self, test: &Test) -> bool {
        self.covers(&test.file) && lies_in(&test.file, &self.folder)
    }

    /// Whether only the code can have kept a test from being reported.
    pub fn is_whole(&self) -> bool {
        let was_hindered = self.outcome == Outcome::EnvironmentLimitation
            || self.reason == Some(Reason::NotConfigured);
        // A failure that names no test may be any test's.
        let says_enough = self.tells_of_tests || self.outcome == Outcome::FailingTest;
        self.is_unfiltered && says_enough && self.had_all_files && !was_hindered
    }

    /// Whether it never started, or was stopped before its end.
    pub fn gave_no_answer(&self) -> bool {
        let outcomes = [Outcome::UnrunnableSuite, Outcome::EnvironmentLimitation];
        outcomes.contains(&self.outcome) || self.reason == Some(Reason::Killed)
    }

    /// Whether it reported a test that passed or failed.
    pub fn ran_a_test(&self) -> bool {
        self.cases.iter().any(|it| it.result != TestResult::Skipped)
    }

    /// Whether it came to its end with no failure, and with no sign that any test ran.
    pub fn is_silent(&self) -> bool {
        let has_failed = matches!(self.outcome, Outcome::BuildFailed | Outcome::FailingTest);
        !has_failed && !self.gave_no_answer() && !self.ran_a_test()
    }

    /// Whether the file lies in its project.
    pub fn contains(&self, path: &str) -> bool {
        lies_in(path, &self.folder)
    }

    /// Notes that a path was not checked out, which may be all that a failure shows.
    pub fn ran_without(&mut self, path: &str) {
        self.had_all_files = false;
        if matches!(self.outcome, Outcome::BuildFailed | Outcome::FailingTest) {
            self.end(
                Outcome::EnvironmentLimitation,
                Reason::Incomplete(path.into()),
            );
        }
    }

    pub fn was_stopped(&self) -> bool {
        matches!(self.reason, Some(Reason::Killed | Reason::TimedOut(_))) || self.printed_too_much()
    }

    pub fn printed_too_much(&self) -> bool {
        matches!(self.reason, Some(Reason::Overflowed(_)))
    }

    pub fn failed_for_lack_of_files(&self) -> bool {
        matches!(self.reason, Some(Reason::Incomplete(_)))
    }

    pub fn gave_only_its_exit_status(&self) -> bool {
        self.reason == Some(Reason::OnlyExitStatus)
    }

    /// Whether an error outside any test may be this case's.
    pub(super) fn casts_doubt_on(&self, case: &Case) -> bool {
        self.doubts.iter().any(|origin| origin.holds(case))
    }

    /// Notes that the command failed, though all the tests that it reported passed.
    pub(super) fn fail_outside_tests(&mut self) {
        // A run that was cut short ended in a test that has no result.
        if self.doubts.is_empty() && !self.is_cut_short {
            self.doubts.push(Origin::Unknown);
        }
        self.end(Outcome::FailingTest, Reason::FailedOutsideTests);
    }

    pub(super) fn end(&mut self, outcome: Outcome, reason: Reason) {
        self.outcome = outcome;
        self.reason = Some(reason);
    }

    /// Also sets the outcome to what the report alone shows.
    pub(super) fn set_report(&mut self, report: Report) {
        self.cases = report.cases;
        self.groups = self.cases.extract_if(.., |case| case.is_group).collect();
        self.doubts.extend(report.doubts);
        self.doubts.extend(errors::among(&self.cases));
        self.is_cut_short |= report.is_cut_short;
        self.reason = None;
        match self.cases.iter().map(|case| case.result).min() {
            Some(TestResult::Failed) => self.outcome = Outcome::FailingTest,
            Some(TestResult::Passed) if report.has_errors => {
                self.end(Outcome::FailingTest, Reason::FailedOutsideTests);
            }
            Some(TestResult::Passed) => self.outcome = Outcome::TestsCompleted,
            _ if report.has_errors => self.end(Outcome::UnrunnableSuite, Reason::FailedBeforeTests),
            Some(TestResult::Skipped) => self.end(Outcome::Unknown, Reason::AllSkipped),
            None => self.end(Outcome::Unknown, Reason::NoResults),
        }
    }
}
