//! pytest.

use std::path::Path;

use super::{Runner, sets_a_flag};
use crate::suite::case::Case;
use crate::suite::command::{Command, REPORT};
use crate::suite::execution::Suite;
use crate::suite::naming::{Fit, Kinship, python};
use crate::suite::projects::{Tree, lies_in, outermost, split};
use crate::suite::reports::Format;
use crate::suite::test::Test;

/// Other tools' files that may hold pytest's settings. Alone they are no sign of a project.
const SHARED_SETTINGS: [&str; 2] = ["setup.cfg", "tox.ini"];
const VIRTUAL_PYTHONS: [&str; 4] = [
    ".venv/bin/python",
    "venv/bin/python",
    ".venv/Scripts/python.exe",
    "venv/Scripts/python.exe",
];

const FILTERS: [&str; 6] = [
    "-k",
    "-m",
    "--deselect",
    "--ignore",
    "--lf",
    "--last-failed",
];

pub struct Pytest;

impl Runner for Pytest {
    fn languages(&self) -> &'static [&'static str] {
        &["python"]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["pyproject.toml", "pytest.ini", "setup.py"]
    }

    fn suites(&self, tree: &Tree) -> Vec<Suite> {
        let mut folders = tree.projects(&[self.manifests(), &SHARED_SETTINGS].concat());
        if folders.is_empty() {
            folders.push(".");
        }
        outermost(folders, |folder| {
            let mut tests = tree.files.iter().filter(|path| is_own_test_file(path));
            if !tests.any(|path| lies_in(path, folder)) {
                return None;
            }
            let test = command(&tree.root.join(folder));
            Some(Suite::new(&Self, "pytest", folder).tested_by(test, Format::Junit))
        })
    }

    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        python::fit(test, case)
    }

    fn kinship(&self, test: &Test, case: &Case) -> Option<Kinship> {
        python::kinship(test, case)
    }

    fn never_runs(&self, test: &Test) -> bool {
        python::is_never_awaited(test) || python::is_never_iterated(test)
    }

    /// With `--setup-only`, the report lists as passed the tests that were only set up.
    fn denies_any_pass(&self, tail: &str) -> bool {
        let last_line = tail.lines().next_back().unwrap_or_default();
        let summary = last_line.trim_matches(['=', ' ']).rsplit_once(" in ");
        summary.is_some_and(|(counts, time)| {
            let is_a_count = counts.starts_with(char::is_numeric) || counts == "no tests ran";
            is_a_count && time.starts_with(char::is_numeric) && !counts.contains("passed")
        })
    }

    fn is_filtered(&self) -> bool {
        sets_a_flag("PYTEST_ADDOPTS", &FILTERS)
    }

    fn signs_of_an_early_end(&self) -> &'static [&'static str] {
        &[
            "! KeyboardInterrupt !",
            "! _pytest.outcomes.Exit",
            "! stopping after ",
        ]
    }

    fn signs_of_a_missing_tool(&self) -> &'static [&'static str] {
        &["No module named pytest"]
    }

    fn marked_project<'p>(&self, path: &'p str) -> Option<&'p str> {
        let (folder, name) = split(path);
        let is_manifest = self.manifests().contains(&name);
        match name.strip_suffix(".py") {
            // pytest needs no manifest: from the root, it finds tests wherever they are.
            Some(module) if is_manifest || is_test_module(module) => Some("."),
            _ => is_manifest.then_some(folder),
        }
    }
}

/// A sample that the tests of another language read is no reason to start pytest.
fn is_own_test_file(path: &str) -> bool {
    let (folder, name) = split(path);
    let is_a_sample = |name| matches!(name, "fixtures" | "testdata");
    let is_named_so =
        name.ends_with("_test.py") || (name.starts_with("test_") && name.ends_with(".py"));
    is_named_so && !folder.split('/').any(is_a_sample)
}

fn is_test_module(module: &str) -> bool {
    let subject = module.strip_prefix("test_").unwrap_or_default();
    !subject.is_empty() && subject.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn command(project: &Path) -> Command {
    let mut pythons = VIRTUAL_PYTHONS.iter().map(|python| project.join(python));
    let pytest = match pythons.find(|python| python.exists()) {
        Some(python) => Command::new(python.to_string_lossy()).args(["-m", "pytest"]),
        None => Command::new("pytest"),
    };
    // An installed copy of the package must not stand in for the code that is checked out.
    let mut roots = vec![project.join("src"), project.to_owned()];
    // The modules of a package would hide those of the standard library that have their names.
    roots.retain(|root| !root.join("__init__.py").exists());
    pytest
        .arg(format!("--junitxml={REPORT}"))
        .env_path("PYTHONPATH", roots)
        .env("PYTHONDONTWRITEBYTECODE", "1")
}
