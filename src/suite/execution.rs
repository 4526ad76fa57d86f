//! Runs one project's build and tests, and judges how they ended.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::case::{Report, TestResult};
use super::checkout::temporary_folder;
use super::command::{Command, report_in};
use super::crashes::tells_of_a_crash;
use super::file_times::renew_if_restored;
use super::outcome::{Outcome, Reason};
use super::projects::lies_in;
use super::reports::{self, Earlier, Format};
use super::run::{Step, SuiteRun};
use super::runners::{self, Runner};
use crate::error::{Error, Result};
use crate::process::{Ending, Log};

/// A project's build and tests, ready to run.
#[derive(Default)]
pub struct Suite {
    /// `None` for a command that the user gave.
    pub(super) runner: Option<&'static dyn Runner>,
    pub(super) name: &'static str,
    /// From the repository's root.
    pub folder: String,
    /// Comes before the build. It mostly fails for what the machine lacks.
    pub(super) configure: Option<Command>,
    pub(super) build: Option<Command>,
    pub(super) test: Option<Command>,
    pub(super) format: Format,
    /// From the root: where it writes reports, if it cannot be told to write them elsewhere.
    pub(super) report_folders: Vec<String>,
    pub(super) helper: Option<Helper>,
    /// Why it cannot run, where that is plain beforehand.
    pub(super) obstacle: Option<Reason>,
    /// For all its commands, in the place of those that they would inherit.
    pub variables: Vec<(&'static str, OsString)>,
}

/// A file of ours that a runner loads from the scratch folder.
pub struct Helper {
    pub name: &'static str,
    pub text: &'static str,
}

/// What the commands of one run share.
struct Session {
    root: PathBuf,
    scratch: TempDir,
    started: Instant,
    limit: Duration,
}

/// A command that ran to its own end.
struct Exited {
    /// `None` if a signal ended it.
    code: Option<i32>,
    output: Log,
    report: Report,
}

impl Suite {
    /// With no commands yet.
    pub(super) fn new(runner: &'static dyn Runner, name: &'static str, folder: &str) -> Self {
        Self {
            runner: Some(runner),
            name,
            folder: folder.into(),
            ..Self::default()
        }
    }

    /// A test command that the user gave.
    pub fn custom(program: &str, arguments: &[String], folder: String) -> Self {
        Self {
            name: "command",
            folder,
            test: Some(Command::new(program).args(arguments)),
            ..Self::default()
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
        for command in [&self.configure, &self.build, &self.test]
            .into_iter()
            .flatten()
        {
            run.steps.push(Step {
                command: command.to_string(),
                exit: None,
                output: String::new(),
            });
        }
        run
    }

    /// Sees to it that the build will be of the sources as they are now.
    pub fn renew_restored_sources(&self, root: &Path, files: &[String]) {
        let Some(runner) = self.runner.filter(|it| it.goes_by_file_times()) else {
            return;
        };
        for path in files {
            if runner.covers(path) && lies_in(path, &self.folder) {
                renew_if_restored(&root.join(path));
            }
        }
    }

    /// `limit` is for the build and the tests together.
    pub fn run(&self, root: &Path, limit: Duration) -> Result<SuiteRun> {
        let mut run = self.begin(Outcome::BuildCompleted);
        if let Some(obstacle) = &self.obstacle {
            run.end(Outcome::EnvironmentLimitation, obstacle.clone());
            return Ok(run);
        }
        let session = self.prepare(root, limit)?;
        if let Some(configure) = &self.configure {
            let failure = (Outcome::UnrunnableSuite, Reason::NotConfigured);
            if !self.succeeds(configure, failure, &session, &mut run)? {
                return Ok(run);
            }
        }
        if let Some(build) = &self.build {
            let failure = (Outcome::BuildFailed, Reason::BuildFailed);
            if !self.succeeds(build, failure, &session, &mut run)? {
                return Ok(run);
            }
            run.built = true;
        }
        if let Some(test) = &self.test
            && let Some(exited) = self.step(test, &session, &mut run)?
        {
            run.set_report(exited.report);
            run.is_cut_short |= runners::ended_early(&exited.output)?;
            run.has_crashed = exited.code != Some(0) && tells_of_a_crash(&exited.output)?;
            self.weigh_exit(&mut run, exited.code);
            if run.outcome == Outcome::UnrunnableSuite && self.did_not_compile(&exited.output)? {
                run.end(Outcome::BuildFailed, Reason::BuildFailed);
            }
            run.output = Some(Arc::new(exited.output));
        }
        Ok(run)
    }

    fn prepare(&self, root: &Path, limit: Duration) -> Result<Session> {
        let scratch = temporary_folder()?;
        if let Some(helper) = &self.helper {
            let path = scratch.path().join(helper.name);
            std::fs::write(&path, helper.text)
                .map_err(|cause| Error::io("write", &path, &cause))?;
        }
        Ok(Session {
            root: root.to_owned(),
            scratch,
            started: Instant::now(),
            limit,
        })
    }

    /// Runs a command that the tests depend on. Unless it succeeds, this ends the run.
    fn succeeds(
        &self,
        command: &Command,
        (outcome, reason): (Outcome, Reason),
        session: &Session,
        run: &mut SuiteRun,
    ) -> Result<bool> {
        let Some(exited) = self.step(command, session, run)? else {
            return Ok(false);
        };
        if exited.code != Some(0) {
            run.end(outcome, reason);
        }
        Ok(exited.code == Some(0))
    }

    fn did_not_compile(&self, output: &Log) -> Result<bool> {
        let signs = self.runner.map(Runner::signs_of_a_failed_build);
        output.contains_any(signs.unwrap_or_default())
    }

    fn reports_in_tree(&self, root: &Path) -> impl Iterator<Item = PathBuf> {
        let folders = self.report_folders.iter();
        folders.flat_map(|folder| reports::files_in(&root.join(folder)))
    }

    /// `earlier` are the reports that lay in the tree before the command ran.
    fn report(&self, session: &Session, output: &Log, earlier: &Earlier) -> Result<Report> {
        let asked_for = report_in(session.scratch.path());
        let mut report = self.format.read_run(&asked_for, output)?;
        for path in self.reports_in_tree(&session.root) {
            if earlier.was_written_since(&path) {
                report.append(self.format.read(&path));
            }
        }
        report.doubts.extend(reports::unhandled_errors(output)?);
        Ok(report)
    }

    fn begin(&self, outcome: Outcome) -> SuiteRun {
        SuiteRun {
            runner: self.runner,
            tells_of_tests: self.format != Format::Undeclared,
            is_unfiltered: self.runner.is_some_and(|it| !it.is_filtered()),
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
        let earlier = Earlier::of(self.reports_in_tree(&session.root));
        let folder = session.root.join(&self.folder);
        let scratch = session.scratch.path();
        let (ending, output) = command.execute(&folder, scratch, &self.variables, time_left)?;
        let tail = reports::tail(&output)?;
        let denies_any_pass = self.runner.is_some_and(|it| it.denies_any_pass(&tail));
        run.steps.push(Step {
            command: command.to_string(),
            exit: match ending {
                Ending::Exited(code) => code,
                _ => None,
            },
            output: tail,
        });
        let limitation = match ending {
            Ending::NotStarted(why) => Reason::NotStarted(why),
            Ending::Overflowed(overflow) => Reason::Overflowed(overflow),
            Ending::TimedOut => Reason::TimedOut(session.limit),
            Ending::Exited(code) => {
                let mut report = self.report(session, &output, &earlier)?;
                if denies_any_pass {
                    report.cases.retain(|it| it.result != TestResult::Passed);
                }
                if !report.cases.is_empty() || !runners::lacks_a_tool(code, &output)? {
                    return Ok(Some(Exited {
                        code,
                        output,
                        report,
                    }));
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
            run.fail_outside_tests();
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
