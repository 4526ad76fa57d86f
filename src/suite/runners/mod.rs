//! The tools that build and test a project, one to a file.

mod bundler;
mod cargo;
mod composer;
mod ctest;
mod dotnet;
mod go;
mod gradle;
mod maven;
mod node;
mod pytest;
mod swift;

use std::collections::HashSet;
use std::path::Path;

use super::case::Case;
use super::execution::Suite;
use super::homes::classes;
use super::naming::{self, Fit, Kinship};
use super::projects::{Tree, lies_in, split};
use super::sources::Sources;
use super::test::Test;
use crate::error::Result;
use crate::process::Log;
use crate::syntax::{Definition, Language, SymbolKind};

/// In the order that their suites run.
const RUNNERS: &[&dyn Runner] = &[
    &cargo::Cargo,
    &go::Go,
    &node::Node,
    &pytest::Pytest,
    &maven::Maven,
    &gradle::Gradle,
    &dotnet::Dotnet,
    &composer::Composer,
    &bundler::Bundler,
    &ctest::Ctest,
    &swift::Swift,
];

/// A shell exits with this when it cannot find a command.
const COMMAND_NOT_FOUND: i32 = 127;

pub trait Runner: Sync {
    /// The names of the languages that it builds or tests.
    fn languages(&self) -> &'static [&'static str];

    /// The names of the files that mark its projects.
    fn manifests(&self) -> &'static [&'static str] {
        &[]
    }

    /// Its projects in the tree, each with its commands and the format of its report.
    fn suites(&self, _tree: &Tree) -> Vec<Suite> {
        Vec::new()
    }

    /// Whether its project in a folder only serves `host`, the folder of an earlier runner's
    /// project that holds it.
    fn is_incidental(&self, _tree: &Tree, _folder: &str, _host: &str) -> bool {
        false
    }

    /// Whether a claim can link to this definition.
    fn is_test(&self, _file: &str, definition: &Definition) -> bool {
        definition.kind == SymbolKind::Test
    }

    /// Tells each of its tests where reports will place it.
    fn find_homes(&self, tests: &mut [&mut Test], sources: &Sources) {
        classes::find(tests, sources);
    }

    /// How well a reported case fits a test in one of its languages. `None` if it is another's.
    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        naming::strict(test, case)
    }

    /// How a case bears on a test whose own it is not.
    fn kinship(&self, _test: &Test, _case: &Case) -> Option<Kinship> {
        None
    }

    /// What tells one of a test's cases from the others.
    fn row(&self, test: &Test, case: &Case) -> String {
        naming::row(test, case)
    }

    /// Whether the test checks nothing but in its subtests.
    fn needs_subtests(&self, _test: &Test) -> bool {
        false
    }

    /// Whether a variable of the user's makes its usual command leave tests out.
    fn is_filtered(&self) -> bool {
        false
    }

    /// Whether the source shows that the test does not run, whatever a report says.
    fn never_runs(&self, _test: &Test) -> bool {
        false
    }

    /// Whether the end of its output says that no test passed, whatever its report lists.
    fn denies_any_pass(&self, _tail: &str) -> bool {
        false
    }

    /// Whether its test command may start the runner of another language.
    fn starts_others(&self) -> bool {
        false
    }

    /// What it prints when a tool or a download is missing, and never for a fault in the code.
    fn signs_of_a_missing_tool(&self) -> &'static [&'static str] {
        &[]
    }

    /// What it prints when it stops before its last test.
    fn signs_of_an_early_end(&self) -> &'static [&'static str] {
        &[]
    }

    /// What it prints when the code does not compile, if its test command also builds.
    fn signs_of_a_failed_build(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether its build takes in every source file of the project, as a build script need not.
    fn compiles_everything(&self) -> bool {
        false
    }

    /// Whether it keeps an earlier build for as long as no source file has a later time.
    fn goes_by_file_times(&self) -> bool {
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

/// Stands in for the runner of a language that has none here. Its reports are read with `--junit`.
struct Unlisted;

impl Runner for Unlisted {
    fn languages(&self) -> &'static [&'static str] {
        &[]
    }
}

/// The suites that a repository declares. `files` are its paths, checked out at `root`.
pub fn detect(root: &Path, files: &[String]) -> Vec<Suite> {
    let tree = Tree { root, files };
    let mut suites: Vec<Suite> = Vec::new();
    for runner in RUNNERS {
        let mut found = runner.suites(&tree);
        for host in &suites {
            found.retain(|suite| {
                !lies_in(&suite.folder, &host.folder)
                    || !runner.is_incidental(&tree, &suite.folder, &host.folder)
            });
        }
        suites.extend(found);
    }
    suites
}

/// Whether the file marks a project of any runner's.
pub fn is_a_manifest(path: &str) -> bool {
    RUNNERS.iter().any(|it| it.marked_project(path).is_some())
}

/// Where a repository has projects, going only by the names of its files.
pub struct Projects<'p> {
    /// The folders of each runner's, in the order of [`RUNNERS`].
    folders: Vec<HashSet<&'p str>>,
}

impl<'p> Projects<'p> {
    pub fn of(paths: impl IntoIterator<Item = &'p String>) -> Self {
        let mut folders = vec![HashSet::new(); RUNNERS.len()];
        for path in paths {
            for (runner, found) in RUNNERS.iter().zip(&mut folders) {
                found.extend(runner.marked_project(path));
            }
        }
        Self { folders }
    }

    /// Whether a project around the file has a runner for its language.
    pub fn could_run(&self, path: &str) -> bool {
        RUNNERS.iter().zip(&self.folders).any(|(runner, folders)| {
            let mut above = path.match_indices('/').map(|(slash, _)| &path[..slash]);
            let is_inside = folders.contains(".") || above.any(|folder| folders.contains(folder));
            is_inside && runner.covers(path)
        })
    }
}

/// The runner by whose rules a language's tests are named. If there are two, they agree.
pub fn for_language(language: Language) -> &'static dyn Runner {
    let mut runners = RUNNERS.iter().copied();
    let found = runners.find(|runner| runner.languages().contains(&language.name()));
    found.unwrap_or(&Unlisted)
}

/// Whether a command failed through the machine's fault rather than the code's. Every runner's
/// signs count, because one tool often calls another.
pub fn lacks_a_tool(exit: Option<i32>, output: &Log) -> Result<bool> {
    let signs = RUNNERS.iter().map(|it| it.signs_of_a_missing_tool());
    match exit {
        Some(0) => Ok(false),
        Some(COMMAND_NOT_FOUND) => Ok(true),
        _ => output.contains_any(&Vec::from_iter(signs).concat()),
    }
}

/// Whether a runner says that it stopped before its last test.
pub fn ended_early(output: &Log) -> Result<bool> {
    let signs = RUNNERS.iter().map(|it| it.signs_of_an_early_end());
    output.contains_any(&Vec::from_iter(signs).concat())
}

/// Whether a word of the variable begins with one of the flags.
fn sets_a_flag(variable: &str, flags: &[&str]) -> bool {
    let value = std::env::var(variable).unwrap_or_default();
    let mut words = value.split_whitespace();
    words.any(|word| flags.iter().any(|flag| word.starts_with(flag)))
}

#[cfg(test)]
mod tests {
    use super::Projects;

    #[test]
    fn a_file_needs_a_project_of_its_own_language_around_it() {
        let paths = ["Cargo.toml", "web/package.json", "api/test_login.py"].map(String::from);
        let projects = Projects::of(&paths);
        for path in ["src/lib.rs", "web/src/app.ts", "tools/release.py"] {
            assert!(projects.could_run(path), "{path}");
        }
        for path in ["tools/release.js", "website/app.ts", "web/main.go"] {
            assert!(!projects.could_run(path), "{path}");
        }
    }
}
