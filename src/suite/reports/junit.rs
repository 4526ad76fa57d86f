//! JUnit XML, in the many shapes that runners write it.

use super::xml::{self, Element, Flaw, Malformed, Visitor};
use crate::suite::case::{Case, TestResult};
use crate::syntax::Language;
use crate::text::{clipped, joined};

/// A case keeps the names of this many suites around it, so that deep nesting costs little.
const MAX_SUITES: usize = 20;
/// Enough of a test's output to know the framework by.
const FIRST_OUTPUT_CHARS: usize = 40;
const NOT_RUN: [&str; 3] = ["skipped", "notrun", "disabled"];

pub fn parse(text: &str) -> Result<Vec<Case>, Malformed> {
    let mut report = Report::default();
    xml::walk(text, &mut report)?;
    if !report.is_junit {
        return Err(Malformed {
            offset: 0,
            flaw: Flaw::NoTests,
        });
    }
    Ok(report.cases)
}

#[derive(Default)]
struct Report {
    is_junit: bool,
    open_suites: Vec<OpenSuite>,
    open_case: Option<Case>,
    is_at_output: bool,
    cases: Vec<Case>,
}

struct OpenSuite {
    name: String,
    file: Option<String>,
}

impl Visitor for Report {
    fn enter(&mut self, tag: &str, element: &Element) {
        self.is_junit |= matches!(tag, "testsuites" | "testsuite" | "testcase");
        self.is_at_output = tag == "system-out";
        match (tag, &mut self.open_case) {
            ("testsuite", _) => self.open_suites.push(OpenSuite {
                name: element.attribute("name").unwrap_or_default(),
                file: element.attribute("file"),
            }),
            ("testcase", _) => self.open_case = Some(self.case(element)),
            ("error", Some(_)) if is_collection_failure(element) => self.open_case = None,
            ("failure" | "error", Some(case)) if !is_risky(element) => {
                case.result = TestResult::Failed;
            }
            // Whether a risky test or one with a warning fails is up to PHPUnit's settings.
            ("skipped" | "warning" | "error", Some(case)) if case.result != TestResult::Failed => {
                case.result = TestResult::Skipped;
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        if std::mem::take(&mut self.is_at_output)
            && let Some(case) = &mut self.open_case
        {
            case.first_output = clipped(text, FIRST_OUTPUT_CHARS).into_owned();
        }
    }

    fn leave(&mut self, tag: &str) {
        if tag == "testsuite" {
            self.open_suites.pop();
        } else if tag == "testcase" {
            self.cases.extend(self.open_case.take());
        }
    }
}

impl Report {
    fn case(&self, element: &Element) -> Case {
        let class = element.attribute("classname").unwrap_or_default();
        let nearest = &self.open_suites[self.open_suites.len().saturating_sub(MAX_SUITES)..];
        let suites = nearest.iter().map(|suite| &suite.name);
        let name = element.attribute("name").unwrap_or_default();
        let result = if was_run(element) {
            TestResult::Passed
        } else {
            TestResult::Skipped
        };
        Case {
            suite: nearest
                .last()
                .map(|suite| suite.name.clone())
                .unwrap_or_default(),
            context: joined(suites.chain([&class]), " "),
            file: self.file_of(element, &class),
            line: element.attribute("line").and_then(|line| line.parse().ok()),
            ..Case::in_class(&class, &name, result)
        }
    }

    fn file_of(&self, element: &Element, class: &str) -> Option<String> {
        // vitest gives the file as the class.
        let is_path = class.contains('/') && Language::of(class).is_some();
        element
            .attribute("file")
            .or_else(|| self.open_suites.last()?.file.clone())
            .or_else(|| is_path.then(|| class.to_owned()))
    }
}

/// GoogleTest 1.10 marks a skipped test only by its `result`.
fn was_run(case: &Element) -> bool {
    let mut marks = ["status", "result"]
        .iter()
        .filter_map(|name| case.attribute(name));
    !marks.any(|mark| NOT_RUN.contains(&mark.as_str()))
}

/// pytest reports a file that it cannot import as a test with an error.
fn is_collection_failure(error: &Element) -> bool {
    error.attribute("message").as_deref() == Some("collection failure")
}

/// PHPUnit 9 reports a test that asserts nothing as an error, and does not fail it.
fn is_risky(error: &Element) -> bool {
    let kind = error.attribute("type");
    kind.is_some_and(|kind| kind.ends_with("RiskyTestError"))
}
