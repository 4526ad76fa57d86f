//! Running tests, and recording their results on the claims that link to them.

mod challenge;
mod links;
mod outputs;
mod record;
mod rows;
mod suites;
mod tested;
mod undoing;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

pub use self::challenge::Challenge;
pub use self::links::LinkResult;
use self::links::Links;
pub use self::outputs::OutputRun;
pub(super) use self::suites::execute;
use self::suites::{Site, execute_in};
use self::tested::Tested;
pub(super) use self::undoing::{Half, Retried, Without, is_a_runner_setting, without};
use super::Workspace;
use crate::catalog::{Catalog, ClaimId, Ruling};
use crate::error::{Code, Result};
use crate::suite::{Outcome, SuiteRun, TestResult, read_reports};

#[derive(Default)]
pub struct RunOptions {
    pub at: Option<String>,
    /// Instead of the declared suites.
    pub command: Vec<String>,
    /// Read after the command, or with no command instead of running anything.
    pub junit: Vec<PathBuf>,
    pub limit: Duration,
    pub verdict: bool,
    pub dry_run: bool,
    /// Leave out the suites, and only check what documents show of commands.
    pub no_tests: bool,
    /// Also break the code of each claim whose linked tests pass, and run them again.
    pub challenge: bool,
    /// `None` for every claim.
    pub only_challenge: Option<HashSet<ClaimId>>,
    /// Is told of each command that a document shows, before it is executed.
    pub announce: Option<Announce>,
}

pub type Announce = Box<dyn Fn(&str)>;

#[derive(Serialize)]
pub struct Run {
    pub outcome: Outcome,
    pub commit: String,
    /// The code that ran differed from that commit.
    pub dirty: bool,
    pub suites: Vec<SuiteRun>,
    /// Of every test that was reported, whether or not a claim links to it.
    pub totals: BTreeMap<TestResult, usize>,
    pub failed: Vec<String>,
    pub links: Vec<LinkResult>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<OutputRun>,
    pub verdicts: BTreeMap<ClaimId, Ruling>,
}

pub fn run(ws: &Workspace, options: &RunOptions) -> Result<Run> {
    // A catalog that cannot take the results should not cost a test run first.
    let catalog = ws.load_verified()?;
    let auditor = options.verdict.then(|| ws.auditor(None)).transpose()?;
    let tested = Tested::find(ws, options)?;
    let mut run = observe_on(ws, &catalog, &tested, options)?;
    if options.dry_run {
        return Ok(run);
    }
    for output in run.outputs.iter().filter(|_| tested.is_at_hand()) {
        output.note(ws, &tested);
    }
    let may_change = |link| record::may_change(&catalog, link);
    if tested.is_at_hand() && run.links.iter().any(may_change) {
        let (catalog, ()) = ws.write(|catalog| {
            for output in &run.outputs {
                output.pin_again(ws, catalog)?;
            }
            record::results(ws, catalog, &mut run, &tested)?;
            match &auditor {
                Some(auditor) => record::verdicts(ws, catalog, &mut run, auditor),
                None => Ok(()),
            }
        })?;
        if !options.verdict {
            record::warn_of_stale_verdicts(ws, &catalog, &run);
        }
    }
    Ok(run)
}

/// Runs all that `run` does, and records nothing.
pub(super) fn observe(ws: &Workspace, catalog: &Catalog, options: &RunOptions) -> Result<Run> {
    observe_on(ws, catalog, &Tested::find(ws, options)?, options)
}

fn observe_on(
    ws: &Workspace,
    catalog: &Catalog,
    tested: &Tested,
    options: &RunOptions,
) -> Result<Run> {
    // Before anything runs, since the source may be edited meanwhile.
    let links = Links::find(ws, catalog, tested.snapshot)?;
    let (suites, outputs) = execute_all(ws, catalog, tested, options)?;
    let mut run = Run::new(tested, suites, outputs, options.dry_run);
    if options.dry_run {
        return Ok(run);
    }
    if !options.no_tests {
        run.links = links.results(&ws.repo, tested, &run.suites);
    }
    if options.challenge {
        challenge::challenge(ws, catalog, tested, options, &links, &mut run.links)?;
    }
    run.links
        .extend(run.outputs.iter().map(|output| output.as_link(tested)));
    run.links.sort_by_key(|link| link.claim);
    Ok(run)
}

/// The commands come after the suites, so that they find what the build has made.
fn execute_all(
    ws: &Workspace,
    catalog: &Catalog,
    tested: &Tested,
    options: &RunOptions,
) -> Result<(Vec<SuiteRun>, Vec<OutputRun>)> {
    if options.command.is_empty() && !options.junit.is_empty() {
        return Ok((
            vec![SuiteRun::reported(read_reports(&options.junit)?)],
            Vec::new(),
        ));
    }
    let mut outputs = outputs::find(ws, catalog, tested.snapshot);
    if options.no_tests && outputs.is_empty() {
        return Err(Code::NothingRan.error(
            "no claim has a command whose output is shown",
            "Attach one with --output-of, or leave out --no-tests.",
        ));
    }
    let site = Site::open(ws, tested.snapshot, options)?;
    let mut suites = Vec::new();
    if !options.no_tests {
        suites = execute_in(ws, &site, options)?;
    }
    if !options.dry_run && suites.iter().all(|it| it.outcome != Outcome::BuildFailed) {
        outputs::execute(&site, &mut outputs, options)?;
    }
    Ok((suites, outputs))
}

impl Run {
    fn new(tested: &Tested, suites: Vec<SuiteRun>, outputs: Vec<OutputRun>, is_dry: bool) -> Self {
        let mut totals = BTreeMap::new();
        let mut failed = Vec::new();
        for case in suites.iter().flat_map(|suite| &suite.cases) {
            *totals.entry(case.result).or_default() += 1;
            if case.result == TestResult::Failed {
                failed.push(case.name.clone());
            }
        }
        Self {
            outcome: with_outputs(overall(&suites), &outputs, is_dry),
            commit: tested.commit.to_string(),
            dirty: tested.dirty,
            suites,
            totals,
            failed,
            links: Vec::new(),
            outputs,
            verdicts: BTreeMap::new(),
        }
    }
}

/// A failure speaks for all suites. Short of one, so does a suite that gave no answer.
fn overall(suites: &[SuiteRun]) -> Outcome {
    let worst = suites.iter().map(|suite| suite.outcome).min();
    if let Some(failure @ (Outcome::BuildFailed | Outcome::FailingTest)) = worst {
        return failure;
    }
    let unanswered = suites.iter().filter(|suite| suite.gave_no_answer());
    let unanswered = unanswered.map(|suite| suite.outcome).min();
    unanswered.or(worst).unwrap_or(Outcome::UnrecognizedStack)
}

/// A block that is compared counts as a test does.
fn with_outputs(suites: Outcome, outputs: &[OutputRun], is_dry: bool) -> Outcome {
    let has = |matched| outputs.iter().any(|output| output.matched == matched);
    match suites {
        _ if outputs.is_empty() => suites,
        Outcome::UnrecognizedStack if is_dry => Outcome::NotAttempted,
        Outcome::BuildFailed | Outcome::FailingTest | Outcome::NotAttempted => suites,
        _ if has(Some(false)) => Outcome::FailingTest,
        Outcome::TestsCompleted | Outcome::BuildCompleted | Outcome::UnrecognizedStack => {
            if has(None) {
                Outcome::EnvironmentLimitation
            } else {
                Outcome::TestsCompleted
            }
        }
        _ => suites,
    }
}
