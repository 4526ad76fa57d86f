//! The file that `rspec --format json` writes. Unlike JUnit it needs no gem, and it has lines.

use serde::Deserialize;

use crate::suite::case::{Case, TestResult};

#[derive(Default, Deserialize)]
struct Report {
    examples: Vec<Example>,
}

#[derive(Deserialize)]
struct Example {
    full_description: String,
    status: String,
    file_path: Option<String>,
    line_number: Option<u32>,
}

pub fn parse(text: &str) -> Vec<Case> {
    let report: Report = serde_json::from_str(text).unwrap_or_default();
    let mut cases = Vec::new();
    for example in report.examples {
        let result = match example.status.as_str() {
            "passed" => TestResult::Passed,
            "failed" => TestResult::Failed,
            _ => TestResult::Skipped,
        };
        cases.push(Case {
            file: example.file_path,
            line: example.line_number,
            ..Case::new(&example.full_description, result)
        });
    }
    cases
}
