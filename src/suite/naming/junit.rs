//! JUnit 4 and 5, for Java and Kotlin.
//!
//! The class is `package.Outer$Nested`. What follows the method's name depends on who reports:
//!
//! | | Plain | With parameters |
//! |---|---|---|
//! | Surefire | `adds` | `adds{int}[1]`, or since version 3 `adds(int)[1]` |
//! | The console launcher | `adds()` | `adds(int)[1]` |
//! | Gradle's own XML | `adds()`, or its `@DisplayName` | `[1] 7`, which names no method |

use super::{Fit, Kinship, is_its_class};
use crate::suite::case::Case;
use crate::suite::test::Test;

pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    if !is_its_class(test, &case.class) {
        return None;
    }
    if is_method_name(test, &case.name) {
        return Some(Fit::Exact);
    }
    if is_display_name(test, &case.name) {
        // One word may as well be a method that the class inherits.
        let is_prose = case.name.contains(' ');
        return Some(if is_prose { Fit::Exact } else { Fit::Possible });
    }
    // Each set of arguments may be given any name.
    let mut attributes = test.definition().attributes.iter();
    let runs_once = attributes.any(|attribute| attribute.name == "Test");
    (test.has_parameters() && !runs_once).then_some(Fit::Possible)
}

/// A class that is disabled may be reported as one case, with its own name or none.
pub fn kinship(test: &Test, case: &Case) -> Option<Kinship> {
    let is_class = case.name.is_empty() || case.name == case.class;
    (is_class && is_its_class(test, &case.class)).then_some(Kinship::Whole)
}

fn is_method_name(test: &Test, reported: &str) -> bool {
    let Some(rest) = reported.strip_prefix(test.own_name()) else {
        return false;
    };
    // Kotlin adds `$module` to the name of an internal function.
    rest.is_empty() || rest.starts_with(['(', '{', '[', '$'])
}

fn is_display_name(test: &Test, reported: &str) -> bool {
    let mut attributes = test.definition().attributes.iter();
    attributes.any(|attribute| {
        attribute.name == "DisplayName" && attribute.first_text() == Some(reported)
    })
}
