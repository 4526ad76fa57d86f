//! Running tests, and recording their results on the claims that link to them.

mod links;
mod record;
mod suites;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

pub use self::links::LinkResult;
use self::links::Links;
pub(super) use self::suites::execute;
use super::Workspace;
use crate::catalog::{ClaimId, Ruling};
use crate::error::Result;
use crate::repo::{ObjectId, Scope, Snapshot, Target};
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

/// The code that the tests run on.
struct Tested {
    snapshot: Snapshot,
    commit: ObjectId,
    dirty: bool,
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
    run.links = links.results(&run.suites);
    if run.links.iter().any(|link| link.reason.is_none()) {
        ws.write(|catalog| {
            record::results(catalog, &mut run)?;
            match &auditor {
                Some(auditor) => record::verdicts(ws, catalog, &mut run, auditor),
                None => Ok(()),
            }
        })?;
    }
    Ok(run)
}

impl Tested {
    fn find(ws: &Workspace, options: &RunOptions) -> Result<Self> {
        let everything = Scope::everything();
        if let Some(name) = &options.at {
            let target = Target::Revision(name.clone());
            return Ok(Self {
                snapshot: ws.repo.snapshot(&target, &everything)?,
                commit: ws.repo.resolve(name)?.id,
                dirty: false,
            });
        }
        let snapshot = ws.repo.snapshot(&Target::WorkingTree, &everything)?;
        Ok(Self {
            snapshot,
            commit: ws.repo.head_or_zeros()?,
            dirty: differs_from_head(ws, snapshot, &options.junit)?,
        })
    }
}

/// The reports are no part of the code, so they do not count.
fn differs_from_head(ws: &Workspace, snapshot: Snapshot, reports: &[PathBuf]) -> Result<bool> {
    let reports: Vec<String> = reports
        .iter()
        .filter_map(|report| ws.repo.path_from_root(report).ok())
        .collect();
    let head = ws.repo.head_snapshot()?;
    let mut differs = false;
    ws.repo
        .diff(head, snapshot, &Scope::everything(), &mut |path, _, _| {
            differs |= !reports.iter().any(|report| *path == *report);
        })?;
    Ok(differs)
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
        let outcome = suites.iter().map(|suite| suite.outcome).min();
        Self {
            outcome: outcome.unwrap_or(Outcome::UnrecognizedStack),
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
