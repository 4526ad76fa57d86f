//! The file that `jest --json` writes.

use serde::Deserialize;

use crate::suite::case::{Case, Report, TestResult};
use crate::suite::errors::Origin;

/// The heading of an error that is no test's, among a file's failures.
const FILE_FAILURE: &str = "Test suite failed to run";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Results {
    test_results: Vec<TestFile>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TestFile {
    name: Option<String>,
    status: String,
    message: String,
    assertion_results: Vec<Test>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Test {
    title: String,
    ancestor_titles: Vec<String>,
    status: String,
}

pub fn parse(text: &str) -> Report {
    let results: Results = serde_json::from_str(text).unwrap_or_default();
    let mut report = Report::default();
    for file in results.test_results {
        let a_test_failed = file
            .assertion_results
            .iter()
            .any(|it| it.status == "failed");
        if file.status == "failed" && (!a_test_failed || file.message.contains(FILE_FAILURE)) {
            report.add_error(Origin::of_file(file.name.clone()));
        }
        for test in file.assertion_results {
            let result = match test.status.as_str() {
                "passed" => TestResult::Passed,
                "failed" => TestResult::Failed,
                _ => TestResult::Skipped,
            };
            report.cases.push(Case {
                file: file.name.clone(),
                ..Case::in_groups(test.ancestor_titles, &test.title, result)
            });
        }
    }
    report
}
