//! What a suite did when it ran.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::case::{Case, TestResult};
use super::outcome::{Outcome, Reason};
use super::runners::Runner;
use super::test::Test;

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
    #[serde(skip)]
    pub(super) runner: Option<&'static dyn Runner>,
    #[serde(skip)]
    pub(super) built: bool,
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
            runner: None,
            built: false,
        }
    }

    /// A run that happened elsewhere, and is known only by its reports.
    pub fn reported(cases: Vec<Case>) -> Self {
        let mut run = Self::new("junit", ".", Outcome::Unknown);
        run.set_cases(cases);
        run
    }

    /// Takes the cases of the reports that the user's command wrote. They cannot make good a
    /// command that failed.
    pub fn adopt(&mut self, cases: Vec<Case>) {
        let by_exit = self.outcome;
        let reason = self.reason.take();
        self.set_cases(cases);
        if by_exit != Outcome::TestsCompleted && self.outcome != Outcome::FailingTest {
            self.outcome = by_exit;
            self.reason = reason;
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

    /// A runner that goes by shared words may start another such, as an npm script may.
    pub(super) fn could_run(&self, test: &Test) -> bool {
        self.runner.is_none_or(|runner| {
            runner.covers(&test.file)
                || !(runner.has_exact_names() || test.runner.has_exact_names())
        })
    }

    pub(super) fn end(&mut self, outcome: Outcome, reason: Reason) {
        self.outcome = outcome;
        self.reason = Some(reason);
    }

    /// Also sets the outcome to what the cases alone show.
    pub(super) fn set_cases(&mut self, cases: Vec<Case>) {
        self.reason = None;
        match cases.iter().map(|case| case.result).min() {
            Some(TestResult::Failed) => self.outcome = Outcome::FailingTest,
            Some(TestResult::Passed) => self.outcome = Outcome::TestsCompleted,
            Some(TestResult::Skipped) => self.end(Outcome::Unknown, Reason::AllSkipped),
            None => self.end(Outcome::Unknown, Reason::NoResults),
        }
        self.cases = cases;
    }
}
