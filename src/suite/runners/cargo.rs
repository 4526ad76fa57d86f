//! Cargo.

use super::Runner;
use crate::suite::case::Case;
use crate::suite::command::Command;
use crate::suite::execution::Suite;
use crate::suite::homes::crates;
use crate::suite::naming::{Fit, rust};
use crate::suite::projects::{Tree, outermost};
use crate::suite::reports::Format;
use crate::suite::sources::Sources;
use crate::suite::test::Test;

pub struct Cargo;

impl Runner for Cargo {
    fn languages(&self) -> &'static [&'static str] {
        &["rust"]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["Cargo.toml"]
    }

    fn suites(&self, tree: &Tree) -> Vec<Suite> {
        let cargo_test = |flag| Command::new("cargo").args(["test", "--workspace", flag]);
        outermost(tree.projects(self.manifests()), |folder| {
            let suite = Suite::new(&Self, "cargo", folder).built_by(cargo_test("--no-run"));
            Some(suite.tested_by(cargo_test("--no-fail-fast"), Format::Libtest))
        })
    }

    fn find_homes(&self, tests: &mut [&mut Test], sources: &Sources) {
        crates::find(tests, sources);
    }

    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        rust::fit(test, case)
    }

    fn signs_of_a_missing_tool(&self) -> &'static [&'static str] {
        &[
            "linker `cc` not found",
            "failed to download",
            "failed to get `",
            "requires rustc",
        ]
    }

    fn goes_by_file_times(&self) -> bool {
        true
    }

    fn compiles_everything(&self) -> bool {
        true
    }
}
