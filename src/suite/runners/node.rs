//! The scripts of a `package.json`, through npm, pnpm or yarn.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::Runner;
use crate::suite::case::Case;
use crate::suite::command::{Command, REPORT, REPORT_VARIABLE};
use crate::suite::execution::Suite;
use crate::suite::naming::{Fit, Kinship, javascript};
use crate::suite::outcome::Reason;
use crate::suite::projects::{Tree, outermost};
use crate::suite::reports::Format;
use crate::suite::test::Test;

const NPM: &str = "npm";
/// Each with its lock file.
const OTHER_MANAGERS: [(&str, &str); 2] = [("pnpm", "pnpm-lock.yaml"), ("yarn", "yarn.lock")];
/// From the test script that `npm init` writes.
const PLACEHOLDER_SCRIPT: &str = "no test specified";
const RECORDER: &str = include_str!("record_node.mjs");

pub struct Node;

impl Runner for Node {
    fn languages(&self) -> &'static [&'static str] {
        &["javascript", "typescript"]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["package.json"]
    }

    fn suites(&self, tree: &Tree) -> Vec<Suite> {
        outermost(tree.projects(self.manifests()), |folder| {
            suite_in(tree, folder)
        })
    }

    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        javascript::fit(test, case)
    }

    fn kinship(&self, test: &Test, case: &Case) -> Option<Kinship> {
        javascript::kinship(test, case)
    }

    fn row(&self, test: &Test, case: &Case) -> String {
        javascript::row(test, case)
    }

    fn never_runs(&self, test: &Test) -> bool {
        javascript::never_runs(test)
    }

    fn starts_others(&self) -> bool {
        true
    }
}

fn suite_in(tree: &Tree, folder: &str) -> Option<Suite> {
    let manifest: Value = serde_json::from_str(&tree.read(folder, "package.json")?).ok()?;
    let manager = manager(tree, folder, &manifest);
    let mut suite = Suite::new(&Node, manager, folder);
    if manifest["scripts"]["build"].is_string() {
        suite = suite.built_by(Command::new(manager).args(["run", "build"]));
    }
    if let Some(script) = manifest["scripts"]["test"].as_str()
        && !script.contains(PLACEHOLDER_SCRIPT)
    {
        let (test, format) = test_command(manager, script);
        suite = suite.tested_by(test, format);
    }
    if has_dependencies(&manifest) && !is_installed(tree, folder) {
        suite.obstacle = Some(Reason::NotInstalled { manager });
    }
    (suite.build.is_some() || suite.test.is_some()).then_some(suite)
}

fn manager(tree: &Tree, folder: &str, manifest: &Value) -> &'static str {
    let declared = manifest["packageManager"].as_str().unwrap_or_default();
    for (manager, lock) in OTHER_MANAGERS {
        if declared.starts_with(manager) || tree.nearest(folder, lock).is_some() {
            return manager;
        }
    }
    NPM
}

fn has_dependencies(manifest: &Value) -> bool {
    ["dependencies", "devDependencies"]
        .iter()
        .any(|key| manifest[key].as_object().is_some_and(|all| !all.is_empty()))
}

fn is_installed(tree: &Tree, folder: &str) -> bool {
    ["node_modules", ".pnp.cjs"]
        .iter()
        .any(|name| tree.nearest(folder, name).is_some())
}

/// Runs the test script, and asks for a report if it ends in a runner that can write one.
fn test_command(manager: &str, script: &str) -> (Command, Format) {
    let test = Command::new(manager).args(["run", "test"]);
    // npm would take the flags for its own.
    let with_flags = |test: Command| if manager == NPM { test.arg("--") } else { test };
    if last_command_has(script, "vitest") {
        let test = with_flags(test).args(["--reporter=default", "--reporter=junit"]);
        let report = format!("--outputFile.junit={REPORT}");
        (test.arg(report), Format::Junit)
    } else if last_command_has(script, "jest") {
        let report = format!("--outputFile={REPORT}");
        (with_flags(test).args(["--json", &report]), Format::Jest)
    } else if last_command_has(script, "--test") && !script.contains("--test-reporter") {
        let test = test.env("NODE_OPTIONS", node_options());
        (test.env(REPORT_VARIABLE, REPORT), Format::Node)
    } else {
        (test, Format::Undeclared)
    }
}

/// Extra arguments reach only a script's last command.
fn last_command_has(script: &str, wanted: &str) -> bool {
    let last = script.rsplit(['&', ';', '|']).next().unwrap_or_default();
    last.split([' ', '/'])
        .any(|word| word.trim_end_matches(".js") == wanted)
}

/// node takes no flags after the names of files, so these go in a variable. The reporter itself
/// goes there too, since a path would have to survive node's own quoting.
fn node_options() -> String {
    let inherited = std::env::var("NODE_OPTIONS").unwrap_or_default();
    let recorder = utf8_percent_encode(RECORDER, NON_ALPHANUMERIC);
    format!(
        "{inherited} --test-reporter=spec --test-reporter-destination=stdout \
         --test-reporter=data:text/javascript,{recorder} --test-reporter-destination=stderr"
    )
}
