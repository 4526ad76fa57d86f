//! `go test`, which reports a test as `Name` or `Name/subtest` under its package.

use super::Runner;
use crate::suite::case::Case;
use crate::suite::command::Command;
use crate::suite::execution::Suite;
use crate::suite::naming::Fit;
use crate::suite::naming::words::{self, before, ends_in_own_name};
use crate::suite::projects::{Tree, outermost};
use crate::suite::reports::Format;
use crate::suite::test::Test;

pub struct Go;

impl Runner for Go {
    fn languages(&self) -> &'static [&'static str] {
        &["go"]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["go.mod"]
    }

    fn suites(&self, tree: &Tree) -> Vec<Suite> {
        outermost(tree.projects(self.manifests()), |folder| {
            // Unlike `go build`, this compiles the tests too. One analyser keeps it from linting.
            let build = Command::new("go").args(["vet", "-bools", "./..."]);
            let test = Command::new("go").args(["test", "-json", "-count=1", "./..."]);
            let suite = Suite::new(&Self, "go", folder).built_by(build);
            Some(suite.tested_by(test, Format::GoEvents))
        })
    }

    fn has_exact_names(&self) -> bool {
        false
    }

    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        if !ends_in_own_name(test, before(&case.name, "/"), &[]) {
            return None;
        }
        words::fit_with_outer_names(test, case)
    }

    fn signs_of_a_missing_tool(&self) -> &'static [&'static str] {
        &["toolchain not available", "dial tcp"]
    }

    fn compiles_everything(&self) -> bool {
        true
    }
}
