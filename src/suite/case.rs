//! One test's result, as a runner reported it.

use crate::catalog::vocabulary;

vocabulary! {
    /// Of several results for one test, the earliest in this list counts.
    TestResult { Failed = "failed", Passed = "passed", Skipped = "skipped" }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    /// Whatever the report says of where the test is: its class, suites, package or binary.
    pub context: String,
    pub file: Option<String>,
    pub result: TestResult,
}

impl Case {
    pub(super) fn new(name: &str, context: &str, result: TestResult) -> Self {
        Self {
            name: name.into(),
            context: context.into(),
            file: None,
            result,
        }
    }
}
