//! Chooses what to run and where, and runs it.

use std::path::Path;

use super::RunOptions;
use crate::error::Result;
use crate::ops::Workspace;
use crate::repo::{Scope, Snapshot};
use crate::suite::{Checkout, Suite, SuiteRun, Watched, detect, read_report};

/// Runs the suites of a snapshot: in the working tree, or for a revision in a checkout of it.
pub fn execute(ws: &Workspace, snapshot: Snapshot, options: &RunOptions) -> Result<Vec<SuiteRun>> {
    if options.command.is_empty() && !options.junit.is_empty() {
        let mut cases = Vec::new();
        for report in &options.junit {
            cases.extend(read_report(report)?);
        }
        return Ok(vec![SuiteRun::reported(cases)]);
    }
    let files = ws.repo.files(snapshot, &Scope::everything())?;
    let files: Vec<String> = files.iter().map(|(path, _)| path.to_string()).collect();
    match &options.at {
        Some(name) => {
            let checkout = Checkout::new(&ws.repo, ws.repo.resolve(name)?.id, &files)?;
            execute_in(ws, &checkout.root(), &files, options)
        }
        None => execute_in(ws, ws.repo.root()?, &files, options),
    }
}

fn execute_in(
    ws: &Workspace,
    root: &Path,
    files: &[String],
    options: &RunOptions,
) -> Result<Vec<SuiteRun>> {
    let suites = match options.command.split_first() {
        Some((program, arguments)) => {
            let here = ws.repo.path_from_root(".")?;
            vec![Suite::custom(program, arguments, here)]
        }
        None => detect(root, files),
    };
    let runs = suites.iter().map(|suite| run_suite(suite, root, options));
    runs.collect()
}

fn run_suite(suite: &Suite, root: &Path, options: &RunOptions) -> Result<SuiteRun> {
    if options.dry_run {
        return Ok(suite.plan());
    }
    let folder = root.join(&suite.folder);
    let paths = options.junit.iter().map(|report| folder.join(report));
    let reports: Vec<Watched> = paths.map(Watched::new).collect();
    let mut run = suite.run(root, options.limit)?;
    if !reports.is_empty() {
        let mut cases = Vec::new();
        for report in reports.iter().filter(|report| report.has_changed()) {
            cases.extend(read_report(&report.path)?);
        }
        run.adopt(cases);
    }
    Ok(run)
}
