//! Runs the tests with one half of a change undone: the product's code, or all that tests it.

use std::fs;
use std::path::Path;

use super::links::Links;
use super::suites::{Site, execute_in};
use super::{RunOptions, Tested};
use crate::catalog::{Catalog, ClaimId};
use crate::code::FileClass;
use crate::code::paths::name_of;
use crate::error::{Error, Result};
use crate::ops::Workspace;
use crate::repo::{Scope, Snapshot};
use crate::suite::{TestResult, make_room, make_room_for_file};
use crate::syntax::Language;

/// How the names of the files begin that tell a runner what to load and how.
const RUNNER_SETTINGS: [&str; 11] = [
    ".mocharc",
    ".pytest.ini",
    "conftest.py",
    "jest.",
    "package.json",
    "pyproject.toml",
    "pytest.",
    "setup.cfg",
    "sitecustomize.py",
    "tox.ini",
    "vitest.",
];

/// The files of a change that are undone together.
#[derive(Clone, Copy, PartialEq)]
pub enum Half {
    Product,
    Tests,
}

/// How a test fares without a half. From the least telling.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Without {
    Passes,
    /// It does not build or load, or it crashes, as any use of a new name would.
    Breaks,
    Fails,
}

pub struct Retried {
    pub claim: ClaimId,
    pub test: String,
    pub outcome: Without,
}

impl Half {
    /// Other manifests are in neither, so that dependencies stay.
    pub fn has(self, path: &str) -> bool {
        let sets_tests_up = is_a_runner_setting(path);
        let is_code = Language::of(path).is_some_and(Language::is_code);
        match (self, FileClass::of(path)) {
            (Self::Product, class) => class == FileClass::Product && is_code && !sets_tests_up,
            (Self::Tests, class) => class == FileClass::Test || sets_tests_up,
        }
    }
}

pub fn is_a_runner_setting(path: &str) -> bool {
    RUNNER_SETTINGS
        .iter()
        .any(|it| name_of(path).starts_with(it))
}

/// Each linked test, with that half as `old` has it.
pub fn without(
    ws: &Workspace,
    catalog: &Catalog,
    half: Half,
    old: Snapshot,
    options: &RunOptions,
) -> Result<Vec<Retried>> {
    let tested = Tested::find(ws, options)?;
    let links = Links::find(ws, catalog, tested.snapshot)?;
    let site = Site::copy_of(ws, &tested)?;
    let mut undone = Vec::new();
    let everything = Scope::everything();
    ws.repo
        .diff(old, tested.snapshot, &everything, &mut |path, blob, _| {
            undone.push((path.to_string(), blob));
        })?;
    undone.retain(|(path, _)| half.has(path));
    // Removals come first, since a folder may have to make way for a file, or the reverse.
    undone.sort_by_key(|(_, blob)| blob.is_some());
    for (path, blob) in undone {
        let failed = |cause| Error::io("write", &site.root.join(&path), &cause);
        if let Some(blob) = blob {
            let file = make_room_for_file(&site.root, Path::new(&path)).map_err(failed)?;
            fs::write(file, ws.repo.content(blob)?).map_err(failed)?;
        } else {
            make_room(&site.root, Path::new(&path)).map_err(failed)?;
        }
    }
    let suites = execute_in(ws, &site, options)?;
    let has_crashed = suites.iter().any(|suite| suite.has_crashed);
    let links = links.results(&ws.repo, &tested, &suites).into_iter();
    let retried = links.map(|link| Retried {
        claim: link.claim,
        test: link.test,
        outcome: match link.result {
            Some(TestResult::Passed) => Without::Passes,
            Some(TestResult::Failed) if !has_crashed => Without::Fails,
            _ => Without::Breaks,
        },
    });
    Ok(retried.collect())
}
