//! RSpec and minitest, in a project that Bundler manages.

use std::path::PathBuf;

use super::Runner;
use crate::suite::case::Case;
use crate::suite::command::{Command, REPORT, REPORT_VARIABLE, SCRATCH};
use crate::suite::execution::{Helper, Suite};
use crate::suite::naming::{Fit, ruby};
use crate::suite::projects::{Tree, outermost};
use crate::suite::reports::Format;
use crate::suite::test::Test;

const RECORDER: Helper = Helper {
    name: "record_minitest.rb",
    text: include_str!("record_minitest.rb"),
};
const STARTS_MINITEST: [&str; 3] = [
    "minitest/autorun",
    "rails/test_help",
    "active_support/testing/autorun",
];

pub struct Bundler;

impl Runner for Bundler {
    fn languages(&self) -> &'static [&'static str] {
        &["ruby"]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["Gemfile"]
    }

    /// A Gemfile with no tests beside it is only there for a tool, such as a site's generator.
    fn suites(&self, tree: &Tree) -> Vec<Suite> {
        let folders = tree.tested_projects(self);
        let mut suites = outermost(folders.clone(), |folder| rspec(tree, folder));
        suites.extend(outermost(folders, |folder| minitest(tree, folder)));
        suites
    }

    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        ruby::fit(test, case)
    }

    fn signs_of_a_missing_tool(&self) -> &'static [&'static str] {
        &[
            "Run `bundle install` to install missing gems",
            "in locally installed gems",
            "but your Gemfile specified",
        ]
    }
}

fn bundle_exec(program: &str) -> Command {
    Command::new("bundle").args(["exec", program])
}

fn rspec(tree: &Tree, folder: &str) -> Option<Suite> {
    let mut specs = tree.files_in(folder, "spec");
    if !specs.any(|path| path.ends_with("_spec.rb")) || uses_minitest(tree, folder, "spec") {
        return None;
    }
    let formats = ["--format", "progress", "--format", "json", "--out", REPORT];
    let test = bundle_exec("rspec").unshown(formats);
    Some(Suite::new(&Bundler, "rspec", folder).tested_by(test, Format::Rspec))
}

fn minitest(tree: &Tree, folder: &str) -> Option<Suite> {
    let mut homes = vec!["test", "spec"];
    homes.retain(|home| uses_minitest(tree, folder, home));
    if homes.is_empty() {
        return None;
    }
    let rakefile = tree.read(folder, "Rakefile").unwrap_or_default();
    let command = if tree.has(folder, "bin/rails") {
        bundle_exec("ruby").args(["bin/rails", "test"])
    } else if rakefile.contains("TestTask") {
        bundle_exec("rake").arg("test")
    } else {
        // minitest has no program of its own. A test's file runs when it is loaded.
        let files = format!("./{{{}}}/**/{{test_*,*_test,*_spec}}.rb", homes.join(","));
        let script = format!("Dir[\"{files}\"].each {{ |file| require file }}");
        bundle_exec("ruby").args(["-Ilib", "-Itest", "-Ispec", "-e", &script])
    };
    let options = std::env::var("RUBYOPT").unwrap_or_default();
    let test = command
        .env_path("RUBYLIB", [PathBuf::from(SCRATCH)])
        .env("RUBYOPT", format!("{options} -r{}", RECORDER.name))
        .env(REPORT_VARIABLE, REPORT);
    let mut suite = Suite::new(&Bundler, "minitest", folder).tested_by(test, Format::Junit);
    suite.helper = Some(RECORDER);
    Some(suite)
}

/// Whether the tests in `home`, a folder of the project, or their helper start minitest.
fn uses_minitest(tree: &Tree, folder: &str, home: &str) -> bool {
    let mut sources = tree
        .files_in(folder, home)
        .filter(|path| path.ends_with(".rb"));
    sources.any(|path| {
        let text = tree.read(".", path).unwrap_or_default();
        STARTS_MINITEST.iter().any(|name| text.contains(name))
    })
}
