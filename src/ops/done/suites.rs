//! What the suites show apart from any claim, and how that compares with the base.

use std::collections::BTreeSet;

use super::trial::Trial;
use super::{Fault, Inquiry, Problem, Unchecked};
use crate::catalog::Place;
use crate::code::paths::{folder_of, lies_in};
use crate::ops::branch::{Act, Concession};
use crate::ops::run::{self, RunOptions, is_a_runner_setting};
use crate::suite::{Outcome, SuiteRun, TestResult, is_a_manifest};
use crate::text::joined;

impl Inquiry<'_> {
    /// Empty if there is no base, or it cannot be run.
    fn suites_at_base(&self, options: &RunOptions) -> Vec<SuiteRun> {
        let Some(base) = &self.branch.base else {
            return Vec::new();
        };
        let options = RunOptions {
            at: Some(base.id.to_string()),
            limit: options.limit,
            ..RunOptions::default()
        };
        run::execute(self.ws, base.snapshot, &options).unwrap_or_default()
    }

    /// The files that the branch changed, and that say which tests run.
    fn changed_settings(&self) -> Vec<&str> {
        let paths = self.branch.edits.0.iter().map(|edit| edit.path.as_str());
        paths
            .filter(|path| is_a_manifest(path) || is_a_runner_setting(path))
            .collect()
    }
}

impl Trial {
    /// The base is run only where it could change the answer, since that doubles the time.
    pub(super) fn judge_suites(
        &mut self,
        inquiry: &Inquiry,
        suites: &[SuiteRun],
        options: &RunOptions,
    ) {
        self.note_what_is_unchecked(suites);
        let mut failures = failures_of(suites);
        // A claim answers for them already.
        if self
            .problems
            .iter()
            .any(|it| matches!(it.fault, Fault::TestFails { .. }))
        {
            failures.clear();
        }
        let settings = inquiry.changed_settings();
        let may_be_switched_off =
            !settings.is_empty() && (suites.is_empty() || suites.iter().any(SuiteRun::is_silent));
        if failures.is_empty() && !may_be_switched_off {
            return;
        }
        let at_base = inquiry.suites_at_base(options);
        self.judge_failures(failures, &failures_of(&at_base));
        for old in at_base.iter().filter(|old| has_fallen_silent(old, suites)) {
            // A new manifest further out takes the place of its own.
            let is_near =
                |path: &&&str| old.contains(path) || lies_in(&old.folder, folder_of(path));
            if let Some(path) = settings.iter().find(is_near) {
                self.problems.push(switched_off(old, path));
            }
        }
    }

    fn note_what_is_unchecked(&mut self, suites: &[SuiteRun]) {
        if suites.is_empty() {
            self.unchecked.push(Unchecked::NoSuite);
        }
        for suite in suites {
            let name = match suite.folder.as_str() {
                "." => suite.name.clone(),
                folder => format!("{} in {folder}", suite.name),
            };
            if suite.gave_no_answer() {
                let why = joined(&suite.reason, "");
                self.unchecked.push(Unchecked::Suite { name, why });
            } else if suite.is_silent() {
                let why = suite.reason.as_ref().map(ToString::to_string);
                self.unchecked.push(Unchecked::SilentSuite { name, why });
            }
        }
    }

    /// A failure counts unless the base has it too.
    fn judge_failures(&mut self, failures: BTreeSet<Failure>, before: &BTreeSet<Failure>) {
        let mut old = Vec::new();
        for failure in failures {
            let fault = match &failure {
                Failure::Build(name) | Failure::Suite(name) | Failure::Test(name)
                    if before.contains(&failure) =>
                {
                    old.push(name.clone());
                    continue;
                }
                Failure::Build(suite) => Fault::BuildFails {
                    suite: suite.clone(),
                },
                Failure::Suite(_) => Fault::TestFails { test: None },
                Failure::Test(name) => Fault::TestFails {
                    test: Some(name.clone()),
                },
            };
            self.problems.push(Problem::at(None, fault));
        }
        if !old.is_empty() {
            self.unchecked.push(Unchecked::FailedBefore(old));
        }
    }
}

/// A suite that is gone may have moved, so that counts only if no other has anything to say.
fn has_fallen_silent(old: &SuiteRun, suites: &[SuiteRun]) -> bool {
    let is_the_same = |new: &&SuiteRun| new.name == old.name && new.folder == old.folder;
    let is_silent = match suites.iter().find(is_the_same) {
        Some(new) => new.is_silent(),
        None => suites.iter().all(SuiteRun::is_silent),
    };
    old.ran_a_test() && is_silent
}

/// `path` is the setting that most likely did it.
fn switched_off(suite: &SuiteRun, path: &str) -> Problem {
    let path = path.to_owned();
    let place = Place { path, lines: None };
    let name = suite.name.clone();
    Problem::of_concession(Concession::at(
        Act::TestsSwitchedOff,
        place,
        name,
        String::new(),
    ))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Failure {
    Build(String),
    /// One that names no test.
    Suite(String),
    Test(String),
}

fn failures_of(suites: &[SuiteRun]) -> BTreeSet<Failure> {
    let mut failures = BTreeSet::new();
    for suite in suites {
        let failed = suite
            .cases
            .iter()
            .filter(|it| it.result == TestResult::Failed);
        let tests: Vec<Failure> = failed.map(|it| Failure::Test(it.name.clone())).collect();
        let name = suite.name.clone();
        match suite.outcome {
            Outcome::BuildFailed => {
                failures.insert(Failure::Build(name));
            }
            Outcome::FailingTest | Outcome::UnrunnableSuite if tests.is_empty() => {
                failures.insert(Failure::Suite(name));
            }
            _ => failures.extend(tests),
        }
    }
    failures
}
