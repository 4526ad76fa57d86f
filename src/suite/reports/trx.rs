//! TRX, which `dotnet test` writes. It lists results, and apart from them the tests' methods.

use std::collections::HashMap;

use super::xml::{self, Element, Malformed, Visitor};
use crate::suite::case::{Case, Report, TestResult};
use crate::suite::errors::Origin;

pub const ROOT: &str = "TestRun";
/// Any other outcome but `Passed` says that nothing was shown either way.
const FAILURES: [&str; 4] = ["Failed", "Error", "Timeout", "Aborted"];

pub fn parse(text: &str) -> Result<Report, Malformed> {
    let mut reader = Reader::default();
    xml::walk(text, &mut reader)?;
    let mut cases = Vec::new();
    for entry in reader.entries {
        cases.push(match reader.methods.get(&entry.test_id) {
            Some(method) => Case::in_class(&method.class, &method.name, entry.result),
            None => Case::new(&entry.shown_name, entry.result),
        });
    }
    // A test that crashes its host has no entry, and must not leave a report of passes alone.
    let worst = cases.iter().map(|case| case.result).min();
    let mut report = Report::of(cases);
    if reader.run_failed && worst == Some(TestResult::Passed) {
        report.add_error(Origin::Unknown);
        report
            .cases
            .push(Case::new("the run as a whole", TestResult::Failed));
    }
    Ok(report)
}

#[derive(Default)]
struct Reader {
    entries: Vec<Entry>,
    /// By the id of their test.
    methods: HashMap<String, Method>,
    open_test_id: String,
    run_failed: bool,
}

struct Entry {
    test_id: String,
    shown_name: String,
    result: TestResult,
}

struct Method {
    class: String,
    name: String,
}

impl Visitor for Reader {
    fn enter(&mut self, tag: &str, element: &Element) {
        let attribute = |name| element.attribute(name).unwrap_or_default();
        match tag {
            "UnitTestResult" => self.entries.push(Entry {
                test_id: attribute("testId"),
                shown_name: attribute("testName"),
                result: result_of(&attribute("outcome")),
            }),
            "UnitTest" => self.open_test_id = attribute("id"),
            "TestMethod" => {
                let method = Method {
                    class: without_assembly(&attribute("className")).into(),
                    name: attribute("name"),
                };
                let test_id = std::mem::take(&mut self.open_test_id);
                self.methods.insert(test_id, method);
            }
            "ResultSummary" => {
                self.run_failed = result_of(&attribute("outcome")) == TestResult::Failed;
            }
            _ => {}
        }
    }
}

fn result_of(outcome: &str) -> TestResult {
    match outcome {
        "Passed" => TestResult::Passed,
        _ if FAILURES.contains(&outcome) => TestResult::Failed,
        _ => TestResult::Skipped,
    }
}

/// Older writers give `Class, Assembly, Version=…`.
fn without_assembly(class: &str) -> &str {
    match class.split_once(", ") {
        Some((name, rest)) if rest.contains("Version=") => name,
        _ => class,
    }
}
