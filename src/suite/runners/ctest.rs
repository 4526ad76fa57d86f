//! CTest, in a CMake project that is configured and built outside the tree.

use super::Runner;
use crate::suite::case::Case;
use crate::suite::command::{Command, REPORT, SCRATCH};
use crate::suite::execution::Suite;
use crate::suite::homes::classes;
use crate::suite::naming::{Fit, catch2, googletest, strict};
use crate::suite::projects::{Tree, lies_in, outermost, split};
use crate::suite::reports::Format;
use crate::suite::reports::ctest::{GOOGLETEST_FOLDER, OWN_REPORT};
use crate::suite::sources::Sources;
use crate::suite::test::Test;

const MANIFEST: &str = "CMakeLists.txt";
/// In lower case and without spaces, as are the next. CTest finds nothing without one of these.
const ENABLES_TESTS: [&str; 2] = ["enable_testing(", "include(ctest"];
const FRAMEWORKS: [&str; 4] = ["gtest", "googletest", "catch2", "doctest"];
/// Where C and C++ projects keep copies of other people's.
const DEPENDENCY_FOLDERS: [&str; 5] = ["3rdparty", "deps", "extern", "external", "thirdparty"];

pub struct Ctest;

impl Runner for Ctest {
    fn languages(&self) -> &'static [&'static str] {
        &["c", "cpp"]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &[MANIFEST]
    }

    fn suites(&self, tree: &Tree) -> Vec<Suite> {
        outermost(tree.own_projects(self.manifests()), |folder| {
            let is_dependency = folder
                .split('/')
                .any(|name| DEPENDENCY_FOLDERS.contains(&name));
            let has_tests = mentions(tree, &format!("{folder}/{MANIFEST}"), &ENABLES_TESTS);
            (has_tests && !is_dependency).then(|| suite(folder))
        })
    }

    /// Other tools drive CMake to build an extension or a library that they bundle. Such a project
    /// counts only where it is the other's equal, and has a test framework of its own.
    fn is_incidental(&self, tree: &Tree, folder: &str, host: &str) -> bool {
        let files = tree.files.iter().filter(|path| lies_in(path, folder));
        let mut manifests = files.filter(|path| split(path).1 == MANIFEST);
        folder != host || !manifests.any(|path| mentions(tree, path, &FRAMEWORKS))
    }

    /// A fixture's subclass does not inherit its tests.
    fn find_homes(&self, tests: &mut [&mut Test], _sources: &Sources) {
        for test in tests {
            test.homes = vec![classes::own(test)];
        }
    }

    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        googletest::fit(test, case)
            .or_else(|| catch2::fit(test, case))
            .or_else(|| strict(test, case))
    }

    fn signs_of_a_missing_tool(&self) -> &'static [&'static str] {
        &[
            "FindPackageHandleStandardArgs.cmake",
            "Could not find a package configuration file",
            "Could not find a configuration file for package",
            "No CMAKE_C_COMPILER could be found",
            "No CMAKE_CXX_COMPILER could be found",
            "CMake was unable to find a build program",
            "or higher is required.  You are running version",
        ]
    }
}

fn mentions(tree: &Tree, path: &str, words: &[&str]) -> bool {
    let text = tree.read(".", path).unwrap_or_default();
    let commands = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    let mut compact = commands.map(|line| line.to_lowercase().replace(' ', ""));
    compact.any(|line| words.iter().any(|word| line.contains(word)))
}

fn suite(folder: &str) -> Suite {
    let output = format!("{SCRATCH}/build");
    // Without a number, make starts every compiler at once.
    let jobs = std::thread::available_parallelism().map_or(1, usize::from);
    let configure = Command::new("cmake").args(["-S", ".", "-B", &output]);
    let build = Command::new("cmake").args(["--build", &output]).unshown([
        "--config",
        "Debug",
        "--parallel",
        &jobs.to_string(),
    ]);
    let test = Command::new("ctest")
        .args(["--test-dir", &output, "--output-on-failure"])
        .unshown(["--build-config", "Debug", "--output-junit"])
        .unshown([format!("{REPORT}/{OWN_REPORT}")])
        .env("GTEST_OUTPUT", format!("xml:{REPORT}/{GOOGLETEST_FOLDER}/"));
    let mut suite = Suite::new(&Ctest, "ctest", folder)
        .built_by(build)
        .tested_by(test, Format::Ctest);
    suite.configure = Some(configure);
    suite
}
