//! Chooses what to run and where, and runs it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{RunOptions, Tested};
use crate::error::{Code, Result};
use crate::ops::Workspace;
use crate::repo::{Scope, Snapshot};
use crate::suite::{
    Checkout, Earlier, Suite, SuiteRun, detect, missing_part, read_reports, reports_at,
};

/// Where the files of a snapshot are: in the working tree, or for a revision in a checkout of it.
pub(super) struct Site {
    pub root: PathBuf,
    pub files: Vec<String>,
    checkout: Option<Checkout>,
}

impl Site {
    pub fn open(ws: &Workspace, snapshot: Snapshot, options: &RunOptions) -> Result<Self> {
        let files = paths_in(ws, snapshot)?;
        let check_out = |name| Checkout::new(&ws.repo, ws.repo.resolve(name)?.id, &files);
        let checkout = options.at.as_deref().map(check_out).transpose()?;
        let root = match &checkout {
            Some(checkout) => checkout.root(),
            None => ws.repo.root()?.to_owned(),
        };
        Ok(Self {
            root,
            files,
            checkout,
        })
    }

    /// A checkout of its own, with any uncommitted changes.
    pub fn copy_of(ws: &Workspace, tested: &Tested) -> Result<Self> {
        if tested.commit.is_null() {
            let message = "a challenge needs a checkout, and there is no commit yet";
            return Err(Code::NotFound.error(message, "Make the first commit."));
        }
        let commit = ws.repo.resolve(&tested.commit.to_string())?;
        let files = paths_in(ws, tested.snapshot)?;
        let checkout = Checkout::new(&ws.repo, commit.id, &files)?;
        checkout.take_over(&ws.repo, commit.snapshot, tested.snapshot)?;
        Ok(Self {
            root: checkout.root(),
            files,
            checkout: Some(checkout),
        })
    }

    pub fn variables(&self) -> &[(&'static str, OsString)] {
        self.checkout.as_ref().map_or(&[], |it| &it.variables)
    }
}

fn paths_in(ws: &Workspace, snapshot: Snapshot) -> Result<Vec<String>> {
    let files = ws.repo.files(snapshot, &Scope::everything())?;
    Ok(files.iter().map(|(path, _)| path.to_string()).collect())
}

/// Runs the suites of a snapshot.
pub fn execute(ws: &Workspace, snapshot: Snapshot, options: &RunOptions) -> Result<Vec<SuiteRun>> {
    execute_in(ws, &Site::open(ws, snapshot, options)?, options)
}

pub(super) fn execute_in(
    ws: &Workspace,
    site: &Site,
    options: &RunOptions,
) -> Result<Vec<SuiteRun>> {
    let Site { root, files, .. } = site;
    let suites = match options.command.split_first() {
        Some((program, arguments)) => {
            let here = ws.repo.path_from_root(".")?;
            vec![Suite::custom(program, arguments, here)]
        }
        None => detect(root, files),
    };
    if options.dry_run {
        return Ok(suites.iter().map(Suite::plan).collect());
    }
    let missing = missing_part(root, files);
    let mut runs = Vec::new();
    for mut suite in suites {
        suite.variables = site.variables().to_vec();
        suite.renew_restored_sources(root, files);
        let mut run = run_suite(&suite, root, options)?;
        if let Some(path) = &missing {
            run.ran_without(path);
        }
        runs.push(run);
    }
    Ok(runs)
}

fn run_suite(suite: &Suite, root: &Path, options: &RunOptions) -> Result<SuiteRun> {
    let folder = root.join(&suite.folder);
    let named: Vec<PathBuf> = options.junit.iter().map(|path| folder.join(path)).collect();
    let earlier = Earlier::of(reports_at(&named));
    let mut run = suite.run(root, options.limit)?;
    if !named.is_empty() {
        let mut written = reports_at(&named);
        written.retain(|report| earlier.was_written_since(report));
        run.adopt(read_reports(&written)?);
    }
    Ok(run)
}
