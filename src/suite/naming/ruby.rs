//! RSpec and minitest.
//!
//! | | Class | Name |
//! |---|---|---|
//! | RSpec | | the groups' descriptions and the title, joined |
//! | minitest's `def test_adds` | `Module::Class` | `test_adds` |
//! | Rails's `test "adds up"` | `Module::Class` | `test_adds_up` |
//! | minitest's `it "adds up"` | the descriptions, joined by `::` | `test_0001_adds up` |

use super::{Fit, is_in_another_file, is_its_class};
use crate::suite::case::Case;
use crate::suite::test::Test;
use crate::text::joined;

pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    let is_named = is_method(test, case) || is_minitest_spec(test, case) || is_example(test, case);
    (is_named && !is_in_another_file(test, case)).then_some(Fit::Exact)
}

fn is_method(test: &Test, case: &Case) -> bool {
    let Some(subject) = case.name.strip_prefix("test_") else {
        return false;
    };
    let title = test.own_name();
    is_its_class(test, &case.class)
        && (case.name == title || subject == joined(title.split_whitespace(), "_"))
}

fn is_minitest_spec(test: &Test, case: &Case) -> bool {
    let numbered = case.name.strip_prefix("test_");
    let Some((number, title)) = numbered.and_then(|rest| rest.split_once('_')) else {
        return false;
    };
    title == test.own_name()
        && number.bytes().all(|byte| byte.is_ascii_digit())
        && is_declared_there(test, case, &case.class)
}

fn is_example(test: &Test, case: &Case) -> bool {
    // Descriptions repeat between files, and every report of RSpec's names the file.
    let groups = case.name.strip_suffix(test.own_name());
    groups.is_some_and(|groups| case.file.is_some() && is_declared_there(test, case, groups))
}

/// A line settles it even for shared examples, and for groups whose descriptions are computed.
fn is_declared_there(test: &Test, case: &Case, descriptions: &str) -> bool {
    match case.line {
        Some(line) if case.file.is_some() => {
            (test.lines().start..=test.lines().end).contains(&line)
        }
        _ => describes(test.outer_names(), descriptions),
    }
}

/// Whether the joined descriptions are those of these groups. The modules around the groups show
/// only where a described constant belongs to them.
fn describes(outer_names: &[String], descriptions: &str) -> bool {
    if descriptions.is_empty() {
        return false;
    }
    let mut rest = descriptions;
    for name in outer_names.iter().rev() {
        if rest.is_empty() && name.starts_with(char::is_uppercase) {
            continue;
        }
        let shorter = rest.strip_suffix("::").or_else(|| rest.strip_suffix(' '));
        let stripped = rest.strip_suffix(name.as_str());
        match stripped.or_else(|| shorter?.strip_suffix(name.as_str())) {
            Some(outer) => rest = outer,
            None => return false,
        }
    }
    rest.is_empty()
}
