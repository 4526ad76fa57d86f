//! xUnit, NUnit and MSTest, in TRX or through a JUnit logger.
//!
//! The class is `Namespace.Outer+Nested`. The name is the method's, and may have the class before
//! it and `<Types>(arguments)` after it. An attribute can give it another.

use super::{Fit, before_any, is_its_class};
use crate::suite::case::Case;
use crate::suite::test::Test;

/// The named arguments by which an attribute renames a test.
const RENAMES: [&str; 2] = ["DisplayName", "TestName"];

pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    if !is_its_class(test, without_arguments(&case.class)) {
        return None;
    }
    let unqualified = case.name.strip_prefix(&case.class);
    let reported = unqualified.and_then(|rest| rest.strip_prefix('.'));
    let reported = reported.unwrap_or(&case.name);
    if is_call_of(test.own_name(), reported) || is_renamed_to(test, reported) {
        return Some(Fit::Exact);
    }
    // NUnit lets code name each set of arguments.
    test.has_parameters().then_some(Fit::Possible)
}

/// NUnit puts a fixture's arguments after its name.
fn without_arguments(class: &str) -> &str {
    if class.ends_with([')', '>']) {
        before_any(class, &['(', '<'])
    } else {
        class
    }
}

fn is_call_of(name: &str, reported: &str) -> bool {
    let Some(rest) = reported.strip_prefix(name) else {
        return false;
    };
    // MSTest leaves a space before the arguments.
    rest.is_empty() || rest.starts_with(['(', '<']) || rest.starts_with(" (")
}

fn is_renamed_to(test: &Test, reported: &str) -> bool {
    for attribute in &test.definition().attributes {
        let arguments = RENAMES.iter().filter_map(|name| attribute.argument(name));
        let mut names = arguments.flat_map(|argument| &argument.texts);
        if names.any(|name| is_call_of(name, reported)) {
            return true;
        }
    }
    false
}
