//! What `runners/record_node.mjs` writes for `node --test`: one test or suite to a line.

use serde::Deserialize;

use crate::suite::case::{Case, Report, TestResult};

#[derive(Deserialize)]
struct Record {
    file: Option<String>,
    groups: Vec<String>,
    name: String,
    is_suite: bool,
    result: TestResult,
}

pub fn parse(text: &str) -> Report {
    let mut report = Report::default();
    for line in text.lines() {
        let Ok(record) = serde_json::from_str::<Record>(line) else {
            continue;
        };
        // A suite matters only for its skip, which is all that is told of the tests in it.
        if record.is_suite && record.result != TestResult::Skipped {
            report.has_errors |= record.result == TestResult::Failed;
            continue;
        }
        report.cases.push(Case {
            file: record.file.map(without_scheme),
            is_group: record.is_suite,
            ..Case::in_groups(record.groups, &record.name, record.result)
        });
    }
    report
}

/// Some versions give an ES module's URL.
fn without_scheme(file: String) -> String {
    match file.strip_prefix("file://") {
        Some(path) => percent_encoding::percent_decode_str(path)
            .decode_utf8_lossy()
            .into_owned(),
        None => file,
    }
}
