//! Runs one project's build and tests, and judges how they ended.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::case::{Case, TestResult};
use super::checkout::temporary_folder;
use super::command::Command;
use super::outcome::{Outcome, Reason};
use super::reports::{self, Format};
use super::runners::{self, Runner};
use crate::error::Result;
use crate::process::Ending;

/// A project's build and tests, ready to run.
pub struct Suite {
    /// `None` for a command that the user gave.
    pub(super) runner: Option<&'static dyn Runner>,
    pub(super) name: &'static str,
    /// From the repository's root.
    pub folder: String,
    pub(super) build: Option<Command>,
    pub(super) test: Option<Command>,
    pub(super) format: Format,
    /// Why it cannot run, where that is plain beforehand.
    pub(super) obstacle: Option<Reason>,
}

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
    runner: Option<&'static dyn Runner>,
    #[serde(skip)]
    built: bool,
}

/// What the commands of one run share.
struct Session {
    folder: PathBuf,
    report: PathBuf,
    started: Instant,
    limit: Duration,
}

/// A command that ran to its own end.
struct Exited {
    /// `None` if a signal ended it.
    code: Option<i32>,
    cases: Vec<Case>,
}

impl Suite {
    /// With no commands yet.
    pub(super) fn new(runner: &'static dyn Runner, name: &'static str, folder: &str) -> Self {
        Self {
            runner: Some(runner),
            name,
            folder: folder.into(),
            build: None,
            test: None,
            format: Format::Undeclared,
            obstacle: None,
        }
    }

    /// A test command that the user gave.
    pub fn custom(program: &str, arguments: &[String], folder: String) -> Self {
        Self {
            runner: None,
            name: "command",
            folder,
            build: None,
            test: Some(Command::new(program).args(arguments)),
            format: Format::Undeclared,
            obstacle: None,
        }
    }

    pub(super) fn built_by(mut self, build: Command) -> Self {
        self.build = Some(build);
        self
    }

    pub(super) fn tested_by(mut self, test: Command, format: Format) -> Self {
        self.test = Some(test);
        self.format = format;
        self
    }

    /// What would run, with nothing run.
    pub fn plan(&self) -> SuiteRun {
        let mut run = self.begin(Outcome::NotAttempted);
        for command in self.build.iter().chain(&self.test) {
            run.steps.push(Step {
                command: command.to_string(),
                exit: None,
                output: String::new(),
            });
        }
        run
    }

    /// `limit` is for the build and the tests together.
    pub fn run(&self, root: &Path, limit: Duration) -> Result<SuiteRun> {
        let mut run = self.begin(Outcome::BuildCompleted);
        if let Some(obstacle) = &self.obstacle {
            run.end(Outcome::EnvironmentLimitation, obstacle.clone());
            return Ok(run);
        }
        let scratch = temporary_folder()?;
        let session = Session {
            folder: root.join(&self.folder),
            report: scratch.path().join("report"),
            started: Instant::now(),
            limit,
        };
        if let Some(build) = &self.build {
            let Some(exited) = self.step(build, &session, &mut run)? else {
                return Ok(run);
            };
            if exited.code != Some(0) {
                run.end(Outcome::BuildFailed, Reason::BuildFailed);
                return Ok(run);
            }
            run.built = true;
        }
        if let Some(test) = &self.test
            && let Some(exited) = self.step(test, &session, &mut run)?
        {
            run.set_cases(exited.cases);
            self.weigh_exit(&mut run, exited.code);
        }
        Ok(run)
    }

    fn begin(&self, outcome: Outcome) -> SuiteRun {
        SuiteRun {
            runner: self.runner,
            ..SuiteRun::new(self.name, &self.folder, outcome)
        }
    }

    /// Runs one command. If the machine is what stopped it, this ends the run and gives `None`.
    fn step(
        &self,
        command: &Command,
        session: &Session,
        run: &mut SuiteRun,
    ) -> Result<Option<Exited>> {
        let time_left = session.limit.saturating_sub(session.started.elapsed());
        let finished = command.execute(&session.folder, &session.report, time_left)?;
        run.steps.push(Step {
            command: command.to_string(),
            exit: match finished.ending {
                Ending::Exited(code) => code,
                _ => None,
            },
            output: reports::tail(&finished.output),
        });
        let limitation = match finished.ending {
            Ending::NotStarted(why) => Reason::NotStarted(why),
            Ending::TimedOut => Reason::TimedOut(session.limit),
            Ending::Exited(code) => {
                let cases = self.format.read(&session.report, &finished.output);
                if !cases.is_empty() || !runners::lacks_a_tool(code, &finished.output) {
                    return Ok(Some(Exited { code, cases }));
                }
                Reason::MissingTool
            }
        };
        run.end(Outcome::EnvironmentLimitation, limitation);
        Ok(None)
    }

    /// Weighs the exit status of the tests against what their cases showed.
    fn weigh_exit(&self, run: &mut SuiteRun, code: Option<i32>) {
        if run.outcome == Outcome::TestsCompleted && code != Some(0) {
            run.end(Outcome::FailingTest, Reason::FailedOutsideTests);
        }
        let all_skipped = !run.cases.is_empty() && code == Some(0);
        if run.outcome != Outcome::Unknown || all_skipped {
            return;
        }
        let owes_cases = self.format != Format::Undeclared;
        match code {
            None => run.end(Outcome::Unknown, Reason::Killed),
            Some(0) if !owes_cases => run.end(Outcome::TestsCompleted, Reason::OnlyExitStatus),
            Some(_) if !owes_cases => run.end(Outcome::FailingTest, Reason::OnlyExitStatus),
            Some(0) if run.built => run.end(Outcome::BuildCompleted, Reason::NoTests),
            Some(1..) => run.end(Outcome::UnrunnableSuite, Reason::FailedBeforeTests),
            Some(_) => {}
        }
    }
}

impl SuiteRun {
    fn new(name: &str, folder: &str, outcome: Outcome) -> Self {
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

    fn end(&mut self, outcome: Outcome, reason: Reason) {
        self.outcome = outcome;
        self.reason = Some(reason);
    }

    /// Also sets the outcome to what the cases alone show.
    fn set_cases(&mut self, cases: Vec<Case>) {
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
