//! Tier 2: runs the declared build and tests, and credits the components that they reach.

use std::time::Duration;

use crate::audit::inventory::Inventory;
use crate::audit::rules::suite_fails;
use crate::audit::{Evidence, Execution, Fact, Finding, sha256};
use crate::catalog::Place;
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::run::{RunOptions, execute};
use crate::repo::{Snapshot, Target};
use crate::suite::{Step, SuiteRun, TestIndex, TestResult};

/// Enough for a cold build of a large project, and still an end to a suite that hangs.
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

#[derive(Default)]
pub(super) struct Ran {
    pub executions: Vec<Execution>,
    /// Of every step of every suite.
    pub output: Vec<Evidence>,
    /// One for each suite that failed, after the suite's folder.
    pub findings: Vec<(String, Finding)>,
}

pub(super) fn run(
    ws: &Workspace,
    target: &Target,
    snapshot: Snapshot,
    inventory: &mut Inventory,
) -> Result<Ran> {
    let at = match target {
        Target::Revision(name) => Some(name.clone()),
        Target::Staged | Target::WorkingTree => None,
    };
    let options = RunOptions {
        at,
        limit: TIME_LIMIT,
        ..RunOptions::default()
    };
    let runs = execute(ws, snapshot, &options)?;
    let tests = TestIndex::all(&ws.repo, snapshot)?;
    let mut ran = Ran::default();
    for run in runs {
        inventory.attach_run(&run, &tests.results_by_file(&run));
        let mut cited = Vec::new();
        for step in &run.steps {
            let output = output_of(step, &run.folder);
            cited.push(output.id.clone());
            ran.output.push(output);
        }
        // A suite stops at the step that fails.
        let last_output = Vec::from_iter(cited.last().cloned());
        if let Some(finding) = suite_fails::finding(&run, first_failure(&run, &tests), last_output)
        {
            ran.findings.push((run.folder.clone(), finding));
        }
        ran.executions.push(Execution {
            suite: run.name,
            folder: run.folder,
            outcome: run.outcome,
            reason: run.reason.map(|reason| reason.to_string()),
            evidence: cited,
        });
    }
    Ok(ran)
}

/// Where the source has a test that failed.
fn first_failure(run: &SuiteRun, tests: &TestIndex) -> Option<Place> {
    if run.cases.iter().all(|it| it.result != TestResult::Failed) {
        return None;
    }
    let mut results = tests.results(std::slice::from_ref(run)).into_iter();
    let (position, _) = results.find(|&(_, result)| result == TestResult::Failed)?;
    let test = &tests.tests()[position];
    Some(Place {
        path: test.file.clone(),
        lines: Some(test.lines()),
    })
}

fn output_of(step: &Step, folder: &str) -> Evidence {
    let command = step.command.clone();
    Evidence {
        sha256: sha256(&step.output),
        excerpt: step.output.clone(),
        ..Evidence::of(Fact::Output { command }, folder, None)
    }
}
