//! The tools that build and test a project, one to a file.

mod cargo;
mod go;
mod node;
mod pytest;

use std::path::Path;

use super::case::Case;
use super::execution::Suite;
use super::index::TestSource;
use super::naming::Fit;
use super::projects::{Tree, split};
use crate::syntax::Language;

/// In the order that their suites run.
const RUNNERS: &[&dyn Runner] = &[&cargo::Cargo, &go::Go, &node::Node, &pytest::Pytest];

/// A shell exits with this when it cannot find a command.
const COMMAND_NOT_FOUND: i32 = 127;

pub trait Runner: Sync {
    /// The names of the languages that it builds or tests.
    fn languages(&self) -> &'static [&'static str];

    /// The names of the files that mark its projects.
    fn manifests(&self) -> &'static [&'static str];

    /// Its projects in the tree, each with its commands and the format of its report.
    fn suites(&self, tree: &Tree) -> Vec<Suite>;

    /// How well a reported case fits a test in one of its languages. `None` if it is another's.
    fn fit(&self, test: &TestSource, case: &Case) -> Option<Fit>;

    /// What it prints when a tool or a download is missing, and never for a fault in the code.
    fn signs_of_a_missing_tool(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether its build takes in every source file of the project, as a build script need not.
    fn compiles_everything(&self) -> bool {
        false
    }

    /// The folder of the project that a file marks.
    fn marked_project<'p>(&self, path: &'p str) -> Option<&'p str> {
        let (folder, name) = split(path);
        self.manifests().contains(&name).then_some(folder)
    }

    fn covers(&self, path: &str) -> bool {
        Language::of(path).is_some_and(|language| self.languages().contains(&language.name()))
    }
}

/// The suites that a repository declares. `files` are its paths, checked out at `root`.
pub fn detect(root: &Path, files: &[String]) -> Vec<Suite> {
    let tree = Tree { root, files };
    let suites = RUNNERS.iter().flat_map(|runner| runner.suites(&tree));
    suites.collect()
}

/// If the file marks a project that some runner could run, the prefix of that project's paths:
/// its folder with a final slash, or nothing for the root.
pub fn marked_project(path: &str) -> Option<&str> {
    let folder = RUNNERS
        .iter()
        .find_map(|runner| runner.marked_project(path))?;
    Some(match folder {
        "." => "",
        _ => &path[..=folder.len()],
    })
}

/// The runner for a file's language.
pub fn covering(path: &str) -> Option<&'static dyn Runner> {
    RUNNERS.iter().copied().find(|runner| runner.covers(path))
}

/// Whether a command failed through the machine's fault rather than the code's. Every runner's
/// signs count, because one tool often calls another.
pub fn lacks_a_tool(exit: Option<i32>, output: &str) -> bool {
    let mut signs = RUNNERS
        .iter()
        .flat_map(|runner| runner.signs_of_a_missing_tool());
    match exit {
        Some(0) => false,
        Some(COMMAND_NOT_FOUND) => true,
        _ => signs.any(|sign| output.contains(sign)),
    }
}

#[cfg(test)]
mod tests {
    use super::marked_project;

    #[test]
    fn a_manifest_marks_its_folder_and_a_python_test_the_root() {
        assert_eq!(marked_project("Cargo.toml"), Some(""));
        assert_eq!(marked_project("web/app/package.json"), Some("web/app/"));
        assert_eq!(marked_project("api/pyproject.toml"), Some("api/"));
        assert_eq!(marked_project("api/tests/test_login.py"), Some(""));
        assert_eq!(marked_project("api/login.py"), None);
    }
}
