//! The file that `rspec --format json` writes. Unlike JUnit it needs no gem, and it has lines.

use serde::Deserialize;

use crate::suite::case::{Case, Report, TestResult};
use crate::suite::errors::Origin;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Results {
    examples: Vec<Example>,
    summary: Summary,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Summary {
    errors_outside_of_examples_count: u64,
}

#[derive(Deserialize)]
struct Example {
    full_description: String,
    status: String,
    file_path: Option<String>,
    line_number: Option<u32>,
}

pub fn parse(text: &str) -> Report {
    let results: Results = serde_json::from_str(text).unwrap_or_default();
    let mut report = Report::default();
    if results.summary.errors_outside_of_examples_count > 0 {
        report.add_error(Origin::Unknown);
    }
    for example in results.examples {
        let result = match example.status.as_str() {
            "passed" => TestResult::Passed,
            "failed" => TestResult::Failed,
            _ => TestResult::Skipped,
        };
        report.cases.push(Case {
            file: example.file_path,
            line: example.line_number,
            ..Case::new(&example.full_description, result)
        });
    }
    report
}
