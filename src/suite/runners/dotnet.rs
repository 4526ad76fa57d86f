//! `dotnet test`, which writes a TRX report for each test project.

use super::Runner;
use crate::code::FileClass;
use crate::suite::case::Case;
use crate::suite::command::{Command, REPORT, SCRATCH};
use crate::suite::execution::Suite;
use crate::suite::naming::{Fit, dotnet};
use crate::suite::projects::{Tree, lies_in, may_be_project, split};
use crate::suite::reports::Format;
use crate::suite::test::Test;

const SOLUTIONS: [&str; 2] = [".sln", ".slnx"];
const PROJECT: &str = ".csproj";
/// In lower case. A test project's file has one of these.
const TEST_MARKS: [&str; 5] = [
    "microsoft.net.test.sdk",
    "istestproject",
    "xunit",
    "nunit",
    "mstest",
];
/// Projects in these are the input of tests.
const TEST_INPUT: [&str; 3] = ["fixtures", "testdata", "testassets"];
/// No telemetry or search for updates, no certificate, and no server that outlives the build.
const SETTINGS: [(&str, &str); 6] = [
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1"),
    ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
    ("DOTNET_NOLOGO", "1"),
    ("MSBUILDDISABLENODEREUSE", "1"),
    ("UseSharedCompilation", "false"),
];

pub struct Dotnet;

impl Runner for Dotnet {
    fn languages(&self) -> &'static [&'static str] {
        &["csharp"]
    }

    /// A suite for each solution with tests, and for each test project outside those.
    fn suites(&self, tree: &Tree) -> Vec<Suite> {
        let paths = tree.files.iter().map(String::as_str);
        let mut test_projects: Vec<&str> =
            paths.filter(|path| is_test_project(tree, path)).collect();
        let mut solutions: Vec<&String> =
            tree.files.iter().filter(|path| is_solution(path)).collect();
        // The shortest is the outermost, and in one folder the most general.
        solutions.sort_by_key(|path| path.len());

        let mut suites = Vec::new();
        for solution in solutions {
            let listed = tree.read(".", solution).unwrap_or_default();
            let count = test_projects.len();
            test_projects.retain(|project| !includes(solution, &listed, project));
            if test_projects.len() < count {
                suites.push(suite(solution));
            }
        }
        // Beside a solution, a project that it leaves out is not meant to be built with it.
        test_projects.retain(|path| !suites.iter().any(|outer| lies_in(path, &outer.folder)));
        suites.extend(test_projects.into_iter().map(suite));
        suites
    }

    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        dotnet::fit(test, case)
    }

    fn signs_of_a_missing_tool(&self) -> &'static [&'static str] {
        // A package or its version is not in the cache, or the framework is not installed.
        &[
            "error NU1101",
            "error NU1102",
            "error NETSDK1045",
            "error MSB3644",
            "A compatible .NET SDK was not found",
            "You must install or update .NET",
        ]
    }

    fn goes_by_file_times(&self) -> bool {
        true
    }

    fn compiles_everything(&self) -> bool {
        true
    }

    fn marked_project<'p>(&self, path: &'p str) -> Option<&'p str> {
        (is_solution(path) || path.ends_with(PROJECT)).then(|| split(path).0)
    }
}

fn is_solution(path: &str) -> bool {
    SOLUTIONS.iter().any(|ending| path.ends_with(ending)) && may_be_project(split(path).0)
}

fn is_test_project(tree: &Tree, path: &str) -> bool {
    if !path.ends_with(PROJECT)
        || !matches!(FileClass::of(path), FileClass::Product | FileClass::Test)
    {
        return false;
    }
    let lowered = path.to_lowercase();
    if lowered.split('/').any(|name| TEST_INPUT.contains(&name)) {
        return false;
    }
    // The packages may come from a file that all test projects share.
    let text = tree.read(".", path).unwrap_or_default().to_lowercase();
    lowered.ends_with("tests.csproj") || TEST_MARKS.iter().any(|mark| text.contains(mark))
}

fn includes(solution: &str, listed: &str, project: &str) -> bool {
    lies_in(project, split(solution).0) && listed.contains(split(project).1)
}

fn suite(path: &str) -> Suite {
    let (folder, name) = split(path);
    // It builds in the project's own `bin`, since many tests look for their data from there.
    let dotnet = |action| {
        let mut command = Command::new("dotnet").args([action, name]);
        for (variable, value) in SETTINGS {
            command = command.env(variable, value);
        }
        command
    };
    // With a source that holds nothing, packages come from the machine's cache alone.
    let build = dotnet("build").unshown(["--source", SCRATCH, "-p:NuGetAudit=false"]);
    let test = dotnet("test").arg("--no-build").unshown([
        "--logger",
        "trx",
        "--results-directory",
        REPORT,
    ]);
    Suite::new(&Dotnet, "dotnet", folder)
        .built_by(build)
        .tested_by(test, Format::Trx)
}
