//! Gradle, with a script of ours that moves its output out of the tree and records each test.

use super::Runner;
use super::maven::Maven;
use crate::suite::case::Case;
use crate::suite::command::{REPORT, REPORT_VARIABLE, SCRATCH};
use crate::suite::execution::{Helper, Suite};
use crate::suite::naming::{Fit, Kinship, junit};
use crate::suite::projects::{Tree, outermost};
use crate::suite::reports::Format;
use crate::suite::test::Test;

const INIT_SCRIPT: Helper = Helper {
    name: "init.gradle",
    text: include_str!("init.gradle"),
};

pub struct Gradle;

impl Runner for Gradle {
    fn languages(&self) -> &'static [&'static str] {
        &["java", "kotlin"]
    }

    fn manifests(&self) -> &'static [&'static str] {
        &[
            "settings.gradle",
            "settings.gradle.kts",
            "build.gradle",
            "build.gradle.kts",
        ]
    }

    fn suites(&self, tree: &Tree) -> Vec<Suite> {
        let mut folders = tree.tested_projects(self);
        let maven_projects = tree.projects(Maven.manifests());
        folders.retain(|folder| !maven_projects.contains(folder));
        outermost(folders, |folder| {
            // There is no separate build, because not every plugin has a task that only compiles.
            let test = tree
                .wrapper_or(folder, "gradlew", "gradle")
                .args(["--offline", "--no-daemon", "--continue", "test"])
                .unshown(["--console=plain", "--init-script"])
                .unshown([format!("{SCRATCH}/{}", INIT_SCRIPT.name)])
                .unshown([format!("--project-cache-dir={SCRATCH}/cache")])
                .env("GIT_CLAIMS_BUILD", format!("{SCRATCH}/build"))
                .env(REPORT_VARIABLE, REPORT);
            let mut suite = Suite::new(&Self, "gradle", folder).tested_by(test, Format::Junit);
            suite.helper = Some(INIT_SCRIPT);
            Some(suite)
        })
    }

    fn fit(&self, test: &Test, case: &Case) -> Option<Fit> {
        junit::fit(test, case)
    }

    fn kinship(&self, test: &Test, case: &Case) -> Option<Kinship> {
        junit::kinship(test, case)
    }

    fn signs_of_a_missing_tool(&self) -> &'static [&'static str] {
        &[
            "available for offline mode",
            "was not found in any of the following sources",
            "JAVA_HOME is not set and no 'java' command",
            "Cannot find a Java installation on your machine",
            "SDK location not found",
            "at org.gradle.wrapper.Download",
        ]
    }

    fn signs_of_a_failed_build(&self) -> &'static [&'static str] {
        &["Compilation failed", "Compilation error"]
    }
}
