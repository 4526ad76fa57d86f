//! The events that `go test -json` prints, one to a line.

use std::collections::HashMap;

use serde::Deserialize;

use crate::suite::case::{Case, TestResult};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Event {
    action: String,
    package: Option<String>,
    test: Option<String>,
    output: Option<String>,
}

impl Event {
    pub fn parse(line: &str) -> Option<Self> {
        if !line.starts_with('{') {
            return None;
        }
        serde_json::from_str(line).ok()
    }

    /// The line that `go test` would have printed without `-json`.
    pub fn printed(self) -> Option<String> {
        Some(self.output?.trim_end().to_owned())
    }
}

pub fn parse(output: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    // In each package, the tests that have started and are not waiting for their turn.
    let mut running: HashMap<String, Vec<String>> = HashMap::new();
    for event in output.lines().filter_map(Event::parse) {
        let package = event.package.unwrap_or_default();
        let tests = running.entry(package.clone()).or_default();
        match (event.action.as_str(), event.test) {
            ("run" | "cont", Some(test)) => tests.push(test),
            ("output", _) => {}
            (action, Some(test)) => {
                let result = result_of(action);
                if result.is_some() || action == "pause" {
                    tests.retain(|other| *other != test);
                }
                cases.extend(result.map(|result| Case::in_class(&package, &test, result)));
            }
            ("fail", None) => {
                let failed = |test| Case::in_class(&package, test, TestResult::Failed);
                cases.extend(crashed(tests).map(failed));
                tests.clear();
            }
            _ => {}
        }
    }
    cases
}

fn result_of(action: &str) -> Option<TestResult> {
    match action {
        "pass" => Some(TestResult::Passed),
        "fail" => Some(TestResult::Failed),
        "skip" => Some(TestResult::Skipped),
        _ => None,
    }
}

/// The test that took its program down. Of several that ran at once, none can be blamed.
fn crashed(running: &[String]) -> Option<&str> {
    let mut tests = running.iter().filter_map(|name| name.split('/').next());
    let first = tests.next()?;
    tests.all(|other| other == first).then_some(first)
}
