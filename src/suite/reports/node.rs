//! What `runners/record_node.mjs` writes for `node --test`: one test, suite or error to a line.

use serde::Deserialize;

use crate::suite::case::{Case, Report, TestResult};
use crate::suite::errors::Origin;

#[derive(Deserialize)]
#[serde(untagged)]
enum Record {
    Test {
        file: Option<String>,
        groups: Vec<String>,
        name: String,
        is_suite: bool,
        result: TestResult,
    },
    /// Empty if its file is not known.
    Error { error_in: String },
}

pub fn parse(text: &str) -> Report {
    let mut report = Report::default();
    for line in text.lines() {
        match serde_json::from_str(line) {
            Ok(Record::Error { error_in }) => {
                let file = Some(error_in).filter(|file| !file.is_empty());
                report.add_error(Origin::of_file(file.map(without_scheme)));
            }
            // A suite matters only for its skip, which is all that is told of the tests in it.
            Ok(Record::Test {
                file,
                groups,
                name,
                is_suite,
                result,
            }) if !is_suite || result == TestResult::Skipped => {
                report.cases.push(Case {
                    file: file.map(without_scheme),
                    is_group: is_suite,
                    ..Case::in_groups(groups, &name, result)
                });
            }
            _ => {}
        }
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
