//! Running a repository's declared build and tests, and reading what they report.
//!
//! This is the only code that executes anything from the repository.

mod checkout;
mod detect;
mod junit;
mod process;
mod reports;
mod sources;

use std::path::Path;
use std::time::{Duration, Instant};

pub use checkout::Checkout;
pub use detect::{Suite, detect};
pub use junit::read_junit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use sources::{TestIndex, TestSource};

use self::process::{Ending, execute};
use crate::catalog::vocabulary;
use crate::error::Result;

vocabulary! {
    /// What came of trying to verify. When several suites run, the earliest in this list speaks for them all.
    Outcome {
        BuildFailed = "build-failed",
        FailingTest = "failing-test",
        TestsCompleted = "tests-completed",
        UnrunnableSuite = "unrunnable-suite",
        EnvironmentLimitation = "environment-limitation",
        BuildCompleted = "build-completed",
        Unknown = "unknown",
        UnrecognizedStack = "unrecognized-stack",
        NotAttempted = "not-attempted",
    }
}

vocabulary! {
    /// Of several results for one test, the earliest in this list counts.
    TestResult { Failed = "failed", Passed = "passed", Skipped = "skipped" }
}

/// One test, as a runner reported it.
#[derive(Clone, Debug, Serialize)]
pub struct Case {
    pub name: String,
    /// Whatever the report says of where the test is: its class, suites, package or binary.
    pub context: String,
    pub file: Option<String>,
    pub result: TestResult,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub command: String,
    /// Null if it did not exit by itself.
    pub exit: Option<i32>,
    /// The end of what it printed.
    pub output: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct SuiteRun {
    pub name: String,
    /// From the repository's root.
    pub folder: String,
    pub outcome: Outcome,
    pub reason: Option<String>,
    pub steps: Vec<Step>,
    #[serde(skip)]
    pub cases: Vec<Case>,
}

impl SuiteRun {
    pub fn new(name: &str, folder: &str, outcome: Outcome) -> Self {
        Self {
            name: name.into(),
            folder: folder.into(),
            outcome,
            reason: None,
            steps: Vec::new(),
            cases: Vec::new(),
        }
    }

    fn ends(mut self, outcome: Outcome, reason: impl Into<String>) -> Self {
        (self.outcome, self.reason) = (outcome, Some(reason.into()));
        self
    }

    /// What the cases alone show.
    pub fn with_cases(mut self, cases: Vec<Case>) -> Self {
        let worst = cases.iter().map(|case| case.result).min();
        self.cases = cases;
        match worst {
            Some(TestResult::Failed) => Self {
                outcome: Outcome::FailingTest,
                reason: None,
                ..self
            },
            Some(TestResult::Passed) => Self {
                outcome: Outcome::TestsCompleted,
                reason: None,
                ..self
            },
            Some(TestResult::Skipped) => self.ends(Outcome::Unknown, "every test was skipped"),
            None => self.ends(Outcome::Unknown, "no test result was reported"),
        }
    }
}

impl Suite {
    /// What would run, with nothing run.
    pub fn plan(&self) -> SuiteRun {
        let steps = self.build.iter().chain(&self.test).map(|command| Step {
            command: command.to_string(),
            exit: None,
            output: String::new(),
        });
        SuiteRun {
            steps: steps.collect(),
            ..SuiteRun::new(&self.name, &self.folder, Outcome::NotAttempted)
        }
    }

    /// `limit` is for the build and the tests together.
    pub fn run(&self, root: &Path, limit: Duration) -> Result<SuiteRun> {
        let mut run = SuiteRun::new(&self.name, &self.folder, Outcome::BuildCompleted);
        if let Some(lack) = &self.lacks {
            return Ok(run.ends(Outcome::EnvironmentLimitation, lack));
        }
        let scratch = checkout::temporary_folder()?;
        let (report, started) = (scratch.path().join("report"), Instant::now());
        for (command, is_build) in self
            .build
            .iter()
            .map(|build| (build, true))
            .chain(self.test.iter().map(|test| (test, false)))
        {
            let (ending, output) = execute(
                command,
                &root.join(&self.folder),
                &report,
                limit.saturating_sub(started.elapsed()),
            )?;
            let exit = if let Ending::Exited(code) = ending {
                code
            } else {
                None
            };
            run.steps.push(Step {
                command: command.to_string(),
                exit,
                output: reports::tail(&output),
            });
            let cases = || reports::read(&report, &output);
            run = match ending {
                Ending::NotStarted(why) => return Ok(run.ends(Outcome::EnvironmentLimitation, why)),
                Ending::TimedOut => {
                    return Ok(run.ends(
                        Outcome::EnvironmentLimitation,
                        format!("it was stopped at the limit of {} s", limit.as_secs()),
                    ));
                }
                _ if exit != Some(0)
                    && reports::lacks_a_tool(exit, &output)
                    && cases().is_empty() =>
                {
                    return Ok(run.ends(
                        Outcome::EnvironmentLimitation,
                        "a tool or a download that it needs is not available",
                    ));
                }
                _ if is_build && exit != Some(0) => {
                    return Ok(run.ends(Outcome::BuildFailed, "the build did not complete"));
                }
                _ if is_build => run,
                _ => self.judge(run.with_cases(cases()), exit),
            };
        }
        Ok(run)
    }

    /// Weighs the exit status of the tests against the cases that they reported.
    fn judge(&self, run: SuiteRun, exit: Option<i32>) -> SuiteRun {
        match (run.outcome, exit) {
            (Outcome::TestsCompleted, code) if code != Some(0) => run.ends(
                Outcome::FailingTest,
                "the test command failed, though no test that it reported did",
            ),
            (Outcome::Unknown, _) if !run.cases.is_empty() && exit == Some(0) => run,
            (Outcome::Unknown, None) => run.ends(Outcome::Unknown, "it was killed by a signal"),
            (Outcome::Unknown, Some(0)) if self.reports_cases && self.build.is_some() => {
                run.ends(Outcome::BuildCompleted, "there are no tests")
            }
            (Outcome::Unknown, Some(0)) if !self.reports_cases => {
                run.ends(Outcome::TestsCompleted, "only its exit status is known")
            }
            (Outcome::Unknown, Some(_)) if !self.reports_cases => {
                run.ends(Outcome::FailingTest, "only its exit status is known")
            }
            (Outcome::Unknown, Some(1..)) => {
                run.ends(Outcome::UnrunnableSuite, "it failed before any test ran")
            }
            _ => run,
        }
    }
}
