//! Cargo, which reports a test as `module::name` under the binary that holds it.

use super::Runner;
use crate::suite::case::Case;
use crate::suite::command::Command;
use crate::suite::execution::Suite;
use crate::suite::naming::Fit;
use crate::suite::naming::words::{self, before, ends_in_own_name};
use crate::suite::projects::{Tree, outermost};
use crate::suite::reports::Format;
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

    fn has_exact_names(&self) -> bool {
        false
    }

    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        // rstest makes a module of the test, with a `case_N` for each set of arguments.
        if !ends_in_own_name(test, before(&case.name, "::case_"), &["::"]) {
            return None;
        }
        // libtest puts the modules in the name. Some JUnit writers put them in the class.
        let has_modules = case.name.contains(&test.definition().path.join("::"))
            || case.context.ends_with(&test.outer_names().join("::"));
        if !has_modules {
            return None;
        }
        words::fit_with_outer_names(test, case)
    }

    fn signs_of_a_missing_tool(&self) -> &'static [&'static str] {
        &[
            "linker `cc` not found",
            "failed to download",
            "failed to get `",
            "requires rustc",
        ]
    }

    fn compiles_everything(&self) -> bool {
        true
    }
}
