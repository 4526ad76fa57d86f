//! One test's result, as a runner reported it.

use crate::catalog::vocabulary;

vocabulary! {
    /// Of several results for one test, the earliest in this list counts.
    TestResult { Failed = "failed", Passed = "passed", Skipped = "skipped" }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub result: TestResult,
    /// Empty if the report gives none.
    pub(super) class: String,
    /// The innermost suite around it. Empty if there is none.
    pub(super) suite: String,
    /// All that the report says of where the test is: its class, suites, package or binary.
    pub(super) context: String,
    pub(super) file: Option<String>,
    pub(super) line: Option<u32>,
    /// The start of what it printed.
    pub(super) first_output: String,
}

impl Case {
    pub(super) fn new(name: &str, context: &str, result: TestResult) -> Self {
        Self {
            name: name.into(),
            result,
            class: String::new(),
            suite: String::new(),
            context: context.into(),
            file: None,
            line: None,
            first_output: String::new(),
        }
    }

    pub(super) fn in_class(class: &str, name: &str, result: TestResult) -> Self {
        Self {
            class: class.into(),
            ..Self::new(name, class, result)
        }
    }
}
