//! `go test`.

use super::{Runner, sets_a_flag};
use crate::suite::case::Case;
use crate::suite::command::Command;
use crate::suite::execution::Suite;
use crate::suite::homes::go_packages::{self, TEST_FILE_ENDING};
use crate::suite::naming::{Fit, Kinship, go};
use crate::suite::projects::{Tree, outermost};
use crate::suite::reports::Format;
use crate::suite::sources::Sources;
use crate::suite::test::Test;
use crate::syntax::{Definition, SymbolKind};

pub struct Go;

impl Runner for Go {
    fn languages(&self) -> &'static [&'static str] {
        &["go"]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["go.mod"]
    }

    fn suites(&self, tree: &Tree) -> Vec<Suite> {
        let mut suites = outermost(tree.projects(self.manifests()), |folder| {
            Some(suite_in(tree, folder))
        });
        // `./...` never enters a module inside another. One without tests may only pin tools, and
        // have no package to vet.
        for folder in tree.tested_projects(self) {
            if !suites.iter().any(|suite| suite.folder == folder) {
                suites.push(suite_in(tree, folder));
            }
        }
        suites
    }

    fn is_test(&self, file: &str, definition: &Definition) -> bool {
        let is_in_suite = definition.kind == SymbolKind::Function
            && definition.body.is_some()
            && definition.name().starts_with("Test")
            && file.ends_with(TEST_FILE_ENDING);
        definition.kind == SymbolKind::Test || is_in_suite
    }

    fn find_homes(&self, tests: &mut [&mut Test], sources: &Sources) {
        go_packages::find(tests, sources);
    }

    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        go::fit(test, case)
    }

    fn kinship(&self, test: &Test, case: &Case) -> Option<Kinship> {
        go::kinship(test, case)
    }

    /// A fuzz test runs each of its seeds as a subtest, and passes if it has none.
    fn needs_subtests(&self, test: &Test) -> bool {
        test.own_name().starts_with("Fuzz")
    }

    fn is_filtered(&self) -> bool {
        sets_a_flag("GOFLAGS", &["-run", "-skip"])
    }

    fn signs_of_a_missing_tool(&self) -> &'static [&'static str] {
        &["toolchain not available", "dial tcp"]
    }

    fn compiles_everything(&self) -> bool {
        true
    }
}

fn suite_in(tree: &Tree, folder: &str) -> Suite {
    let mut go = Command::new("go");
    if is_left_out_of_workspace(tree, folder) {
        go = go.env("GOWORK", "off");
    }
    // Unlike `go build`, this compiles the tests too. One analyser keeps it from linting.
    let build = go.clone().args(["vet", "-bools", "./..."]);
    let test = go.args(["test", "-json", "-count=1", "./..."]);
    let suite = Suite::new(&Go, "go", folder).built_by(build);
    suite.tested_by(test, Format::GoEvents)
}

/// Go refuses to build a module below a `go.work` that does not list it.
fn is_left_out_of_workspace(tree: &Tree, folder: &str) -> bool {
    let Some(workspace) = tree.nearest(folder, "go.work") else {
        return false;
    };
    let text = crate::text::read(&workspace).unwrap_or_default();
    let lines = text.lines().filter_map(|line| line.split("//").next());
    let mut words = lines.flat_map(|line| line.split([' ', '\t', '"', '(', ')']));
    let module = tree.root.join(folder);
    !words.any(|word| !word.is_empty() && workspace.with_file_name(word) == module)
}
