//! Running tests, and recording their results on the claims that link to them.

mod links;
mod record;
mod rows;
mod suites;
mod tested;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

pub use self::links::LinkResult;
use self::links::Links;
pub(super) use self::suites::execute;
use self::tested::Tested;
use super::Workspace;
use crate::catalog::{ClaimId, Ruling};
use crate::error::Result;
use crate::suite::{Outcome, SuiteRun, TestResult};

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
}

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
    pub verdicts: BTreeMap<ClaimId, Ruling>,
}

pub fn run(ws: &Workspace, options: &RunOptions) -> Result<Run> {
    // A catalog that cannot take the results should not cost a test run first.
    let catalog = ws.load_verified()?;
    let auditor = options.verdict.then(|| ws.auditor(None)).transpose()?;
    let tested = Tested::find(ws, options)?;
    // Before anything runs, since the source may be edited meanwhile.
    let links = Links::find(ws, &catalog, tested.snapshot)?;

    let mut run = Run::new(&tested, execute(ws, tested.snapshot, options)?);
    if options.dry_run {
        return Ok(run);
    }
    run.links = links.results(&ws.repo, &tested, &run.suites);
    let may_change = |link| record::may_change(&catalog, link);
    if tested.is_at_hand() && run.links.iter().any(may_change) {
        ws.write(|catalog| {
            record::results(ws, catalog, &mut run, &tested)?;
            match &auditor {
                Some(auditor) => record::verdicts(ws, catalog, &mut run, auditor),
                None => Ok(()),
            }
        })?;
    }
    Ok(run)
}

impl Run {
    fn new(tested: &Tested, suites: Vec<SuiteRun>) -> Self {
        let mut totals = BTreeMap::new();
        let mut failed = Vec::new();
        for case in suites.iter().flat_map(|suite| &suite.cases) {
            *totals.entry(case.result).or_default() += 1;
            if case.result == TestResult::Failed {
                failed.push(case.name.clone());
            }
        }
        Self {
            outcome: overall(&suites),
            commit: tested.commit.to_string(),
            dirty: tested.dirty,
            suites,
            totals,
            failed,
            links: Vec::new(),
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
