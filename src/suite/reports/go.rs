//! The events that `go test -json` prints, one to a line.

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

    fn into_case(self) -> Option<Case> {
        let result = match self.action.as_str() {
            "pass" => TestResult::Passed,
            "fail" => TestResult::Failed,
            "skip" => TestResult::Skipped,
            _ => return None,
        };
        Some(Case::new(&self.test?, &self.package?, result))
    }
}

pub fn parse(output: &str) -> Vec<Case> {
    let events = output.lines().filter_map(Event::parse);
    events.filter_map(Event::into_case).collect()
}
