//! The events that `go test -json` prints, one to a line.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::error::Result;
use crate::process::Log;
use crate::suite::case::{Case, Report, TestResult};
use crate::suite::errors::Origin;

static PRINTED_RESULT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)\n").expect("the pattern is valid")
});
/// A test's goroutine outlived it, and took the program down during another test.
static LATE_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"panic: \w+ in goroutine after \S+ has completed").expect("the pattern is valid")
});

/// Of a line that goes on over many events, this much is kept. It holds either pattern.
const LINE_END_BYTES: usize = 8 << 10;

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

pub fn parse(output: &Log) -> Result<Report> {
    let mut report = Report::default();
    let mut packages: BTreeMap<String, Package> = BTreeMap::new();
    output.for_each_line(|line| {
        let Some(event) = Event::parse(line) else {
            return;
        };
        let name = event.package.clone().unwrap_or_default();
        let package = packages.entry(name.clone()).or_default();
        match (result_of(&event.action), &event.test) {
            (Some(result), None) => report.append(std::mem::take(package).end(&name, result)),
            _ => package.note(&name, event),
        }
    })?;
    for unfinished in packages.into_values() {
        report.append(Report::of(unfinished.cases));
    }
    Ok(report)
}

#[derive(Default)]
struct Package {
    cases: Vec<Case>,
    /// The tests that have started and are not waiting for their turn.
    running: Vec<String>,
    /// The end of the line that is being printed.
    open_line: String,
    /// Each test that a printed line gave a result for. Only older versions need them.
    printed_results: Vec<(String, TestResult)>,
    has_failed_late: bool,
    /// From Go 1.20 on, which also tells its own lines from those of the tests.
    has_start_event: bool,
}

impl Package {
    fn note(&mut self, package: &str, event: Event) {
        match (event.action.as_str(), event.test) {
            ("start", None) => self.has_start_event = true,
            ("output", _) => self.note_printed(&event.output.unwrap_or_default()),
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

    fn note_printed(&mut self, text: &str) {
        let line = &mut self.open_line;
        line.push_str(text);
        self.has_failed_late |= LATE_FAILURE.is_match(line);
        if !self.has_start_event {
            for found in PRINTED_RESULT.captures_iter(line) {
                let (_, [word, test]) = found.extract();
                let result = result_of(&word.to_lowercase());
                self.printed_results
                    .extend(result.map(|result| (test.to_owned(), result)));
            }
        }
        let start = line.rfind('\n').map_or(0, |newline| newline + 1);
        let kept = line.floor_char_boundary(line.len().saturating_sub(LINE_END_BYTES));
        line.drain(..start.max(kept));
    }

    fn add(&mut self, package: &str, test: &str, result: TestResult) {
        self.running.retain(|other| other != test);
        self.cases.push(Case::in_class(package, test, result));
    }

    fn end(mut self, package: &str, result: TestResult) -> Report {
        self.add_missed_results(package);
        if result != TestResult::Failed {
            return Report::of(self.cases);
        }
        if !self.has_failed_late
            && let Some(test) = crashed(&self.running)
        {
            self.cases
                .push(Case::in_class(package, test, TestResult::Failed));
        }
        let a_test_failed = self.cases.iter().any(|it| it.result == TestResult::Failed);
        let mut report = Report::of(self.cases);
        if self.has_failed_late || !a_test_failed {
            report.doubts.push(Origin::Class(package.into()));
        }
        report
    }

    /// Before 1.20, Go misses a result that follows a test's output on the same line.
    fn add_missed_results(&mut self, package: &str) {
        let unfinished = self.running.clone();
        for (test, result) in std::mem::take(&mut self.printed_results) {
            let outermost = test.split('/').next().unwrap_or(&test);
            if unfinished.iter().any(|it| *it == test || it == outermost) {
                self.add(package, &test, result);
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
