//! The file that `jest --json` writes.

use serde::Deserialize;

use crate::suite::case::{Case, TestResult};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Report {
    test_results: Vec<TestFile>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TestFile {
    name: Option<String>,
    assertion_results: Vec<Test>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Test {
    title: String,
    ancestor_titles: Vec<String>,
    status: String,
}

pub fn parse(text: &str) -> Vec<Case> {
    let report: Report = serde_json::from_str(text).unwrap_or_default();
    let mut cases = Vec::new();
    for file in report.test_results {
        for test in file.assertion_results {
            let result = match test.status.as_str() {
                "passed" => TestResult::Passed,
                "failed" => TestResult::Failed,
                _ => TestResult::Skipped,
            };
            cases.push(Case {
                file: file.name.clone(),
                ..Case::new(&test.title, &test.ancestor_titles.join(" "), result)
            });
        }
    }
    cases
}
