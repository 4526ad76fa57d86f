//! Errors outside any test, and the passes that they leave in doubt.
//!
//! An assertion that was not awaited, or one in a teardown, fails after its test has passed.

use super::case::{Case, TestResult};
use crate::code::paths::ends_in;
use crate::syntax::Language;

/// What Surefire, Gradle and gotestsum call the failure of a class or a package itself.
const NAMES_FOR_A_CLASS: [&str; 5] = [
    "",
    "classMethod",
    "executionError",
    "initializationError",
    "TestMain",
];
/// In what mocha and jest-junit call a teardown that fails.
const WORDS_FOR_A_HOOK: [&str; 3] = [
    "\"after all\" hook",
    "\"after each\" hook",
    "Test execution failure: ",
];
/// The class that `node --test` gives a test, for lack of one.
pub const NODE_CLASS: &str = "test";

/// Where an error outside any test arose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    File(String),
    /// Or a Go package.
    Class(String),
    Unknown,
}

impl Origin {
    pub fn of_file(file: Option<String>) -> Self {
        file.map_or(Self::Unknown, Self::File)
    }

    pub fn holds(&self, case: &Case) -> bool {
        match self {
            Self::File(file) => case.file.as_ref().is_none_or(|own| {
                let (own, file) = (own.replace('\\', "/"), file.replace('\\', "/"));
                ends_in(&own, &file) || ends_in(&file, &own)
            }),
            Self::Class(class) => {
                let nested = case.class.strip_prefix(class);
                nested.is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
            }
            Self::Unknown => true,
        }
    }
}

/// The errors that a runner reported as if they were tests that failed.
pub fn among(cases: &[Case]) -> Vec<Origin> {
    let failed = cases.iter().filter(|it| it.result == TestResult::Failed);
    failed.filter_map(|case| origin(case, cases)).collect()
}

fn origin(failed: &Case, cases: &[Case]) -> Option<Origin> {
    if stands_for_its_class(failed) {
        return Some(match failed.class.as_str() {
            "" => Origin::Unknown,
            class => Origin::Class(class.into()),
        });
    }
    let is_hook = WORDS_FOR_A_HOOK.iter().any(|it| failed.name.contains(it));
    let is_error = is_hook || stands_for_its_file(failed) || stands_for_a_group(failed, cases);
    is_error.then(|| Origin::of_file(failed.file.clone()))
}

fn stands_for_its_class(case: &Case) -> bool {
    // Some reporters repeat a test's title for lack of a class.
    let is_class = case.suite() == case.class || case.class.contains(['.', '$']);
    (case.name == case.class && is_class) || NAMES_FOR_A_CLASS.contains(&case.name.as_str())
}

/// node names the failure of a file by its path.
fn stands_for_its_file(case: &Case) -> bool {
    match &case.file {
        Some(file) => case.suites_are_groups && ends_in(file, &case.name),
        None => case.class == NODE_CLASS && Language::of(&case.name).is_some(),
    }
}

/// vitest names the failure of a group's hook by the group.
fn stands_for_a_group(case: &Case, cases: &[Case]) -> bool {
    let start = format!("{} > ", case.name);
    let is_inside = |other: &Case| other.class == case.class && other.name.starts_with(&start);
    case.file.is_some() && cases.iter().any(is_inside)
}
