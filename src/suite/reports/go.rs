//! The events that `go test -json` prints, one to a line.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::suite::case::{Case, Report, TestResult};
use crate::suite::errors::Origin;

static PRINTED_RESULT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)\n").expect("the pattern is valid")
});
/// A test's goroutine outlived it, and took the program down during another test.
static LATE_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"panic: \w+ in goroutine after \S+ has completed").expect("the pattern is valid")
});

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

pub fn parse(output: &str) -> Report {
    let mut reports = Vec::new();
    let mut packages: BTreeMap<String, Package> = BTreeMap::new();
    for event in output.lines().filter_map(Event::parse) {
        let name = event.package.clone().unwrap_or_default();
        let package = packages.entry(name.clone()).or_default();
        match (result_of(&event.action), &event.test) {
            (Some(result), None) => reports.push(std::mem::take(package).end(&name, result)),
            _ => package.note(&name, event),
        }
    }
    reports.extend(packages.into_values().map(|it| Report::of(it.cases)));
    reports.into_iter().collect()
}

#[derive(Default)]
struct Package {
    cases: Vec<Case>,
    /// The tests that have started and are not waiting for their turn.
    running: Vec<String>,
    printed: String,
    /// From Go 1.20 on, which also tells its own lines from those of the tests.
    has_start_event: bool,
}

impl Package {
    fn note(&mut self, package: &str, event: Event) {
        match (event.action.as_str(), event.test) {
            ("start", None) => self.has_start_event = true,
            ("output", _) => self.printed += &event.output.unwrap_or_default(),
            ("run" | "cont", Some(test)) => self.running.push(test),
            ("pause", Some(test)) => self.running.retain(|other| *other != test),
            (action, Some(test)) => {
                if let Some(result) = result_of(action) {
                    self.add(package, &test, result);
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, package: &str, test: &str, result: TestResult) {
        self.running.retain(|other| other != test);
        self.cases.push(Case::in_class(package, test, result));
    }

    fn end(mut self, package: &str, result: TestResult) -> Report {
        if !self.has_start_event {
            self.add_missed_results(package);
        }
        if result != TestResult::Failed {
            return Report::of(self.cases);
        }
        let failed_late = LATE_FAILURE.is_match(&self.printed);
        if !failed_late && let Some(test) = crashed(&self.running) {
            self.cases
                .push(Case::in_class(package, test, TestResult::Failed));
        }
        let mut report = Report::of(self.cases);
        if failed_late
            || report
                .cases
                .iter()
                .all(|it| it.result != TestResult::Failed)
        {
            report.doubts.push(Origin::Class(package.into()));
        }
        report
    }

    /// Before 1.20, Go misses a result that follows a test's output on the same line.
    fn add_missed_results(&mut self, package: &str) {
        let unfinished = self.running.clone();
        let printed = self.printed.clone();
        for found in PRINTED_RESULT.captures_iter(&printed) {
            let (_, [word, test]) = found.extract();
            let outermost = test.split('/').next().unwrap_or(test);
            let is_missed = unfinished.iter().any(|it| it == test || it == outermost);
            if is_missed && let Some(result) = result_of(&word.to_lowercase()) {
                self.add(package, test, result);
            }
        }
    }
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
