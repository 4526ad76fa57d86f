//! What a runner reported: each test's result, and whether anything else went wrong.

use crate::catalog::vocabulary;

vocabulary! {
    /// Of several results for one test, the earliest in this list counts.
    TestResult { Failed = "failed", Passed = "passed", Skipped = "skipped" }
}

#[derive(Default)]
pub struct Report {
    pub(super) cases: Vec<Case>,
    /// Something failed that is no test, such as loading a file or a suite's teardown.
    pub(super) has_errors: bool,
}

impl Report {
    pub(super) fn of(cases: Vec<Case>) -> Self {
        Self {
            cases,
            has_errors: false,
        }
    }
}

impl FromIterator<Self> for Report {
    fn from_iter<I: IntoIterator<Item = Self>>(reports: I) -> Self {
        let mut all = Self::default();
        for report in reports {
            all.cases.extend(report.cases);
            all.has_errors |= report.has_errors;
        }
        all
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub result: TestResult,
    /// Its class, package or binary. Empty if the report gives none.
    pub(super) class: String,
    /// The suites around it, from the outermost.
    pub(super) suites: Vec<String>,
    /// Those suites are the groups that the source puts around it, as `describe` does.
    pub(super) suites_are_groups: bool,
    /// It sums up other cases, so it is not counted.
    pub(super) is_group: bool,
    pub(super) file: Option<String>,
    /// Its file's path is known to start at the repository's root.
    pub(super) is_located: bool,
    /// The folder that its runner started in, if that is known. Empty for the root.
    pub(super) start: Option<String>,
    pub(super) line: Option<u32>,
    /// The start of what it printed.
    pub(super) first_output: String,
}

impl Case {
    pub(super) fn new(name: &str, result: TestResult) -> Self {
        Self::in_class("", name, result)
    }

    pub(super) fn in_class(class: &str, name: &str, result: TestResult) -> Self {
        Self {
            name: name.into(),
            result,
            class: class.into(),
            suites: Vec::new(),
            suites_are_groups: false,
            is_group: false,
            file: None,
            is_located: false,
            start: None,
            line: None,
            first_output: String::new(),
        }
    }

    pub(super) fn in_groups(groups: Vec<String>, name: &str, result: TestResult) -> Self {
        Self {
            suites: groups,
            suites_are_groups: true,
            ..Self::new(name, result)
        }
    }

    /// The innermost suite around it. Empty if there is none.
    pub(super) fn suite(&self) -> &str {
        self.suites.last().map_or("", String::as_str)
    }
}
