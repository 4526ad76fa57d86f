//! Catch2, which reports `title` or `title/section` under `program.global` or `program.Fixture`.

use super::Fit;
use crate::suite::case::Case;
use crate::suite::test::Test;

pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    let reported = if test.opening_word.starts_with("SCENARIO") {
        case.name.strip_prefix("Scenario: ")?
    } else {
        &case.name
    };
    let rest = reported.strip_prefix(test.own_name())?;
    let is_named = if test.opening_word.starts_with("TEMPLATE_") {
        rest.starts_with(" - ")
    } else {
        rest.is_empty() || rest.starts_with('/')
    };
    (is_named && is_from_catch2(case)).then_some(Fit::Exact)
}

fn is_from_catch2(case: &Case) -> bool {
    // A CTest test may be a whole program that is merely named like one of its cases. Catch2
    // says so when it was asked for a single one.
    if case.class == case.name {
        return case.first_output.starts_with("Filters:");
    }
    let fixture = case.class.strip_prefix(case.suite());
    fixture.is_some_and(|fixture| fixture.starts_with('.'))
}
