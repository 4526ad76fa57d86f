//! GoogleTest, in its own XML or as CTest names the tests that it discovers.
//!
//! | | Class, then name | In CTest |
//! |---|---|---|
//! | `TEST`, `TEST_F` | `Suite`, `Name` | `Suite.Name` |
//! | `TEST_P` | `Prefix/Suite`, `Name/0` | `Prefix/Suite.Name/value` |
//! | `TYPED_TEST` | `Suite/0`, `Name` | `Suite.Name<type>` |
//! | `TYPED_TEST_P` | `Prefix/Suite/0`, `Name` | `Prefix/Suite.Name<type>` |

use super::{Fit, before_any, is_in_another_file};
use crate::suite::case::Case;
use crate::suite::test::Test;

/// The two names that a test's macro is given.
#[derive(PartialEq, Eq, Hash)]
pub struct Declared<'c> {
    suite: &'c str,
    name: &'c str,
}

impl<'c> Declared<'c> {
    pub fn of(case: &'c Case) -> Option<Self> {
        let (class, name) = match case.name.split_once('.') {
            // CTest gives the whole name as both.
            Some(parts) if case.class == case.name => parts,
            _ => (case.class.as_str(), case.name.as_str()),
        };
        let has_parameter = name.contains(['/', '<']);
        let is_index = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let suite = match class.split('/').collect::<Vec<_>>()[..] {
            [suite] | [_, suite, _] => suite,
            [_, suite] if has_parameter && !is_index(suite) => suite,
            [suite, _] => suite,
            _ => return None,
        };
        Some(Self {
            suite: enabled(suite),
            name: enabled(before_any(name, &['/', '<'])),
        })
    }
}

/// CTest leaves this prefix out.
fn enabled(name: &str) -> &str {
    name.strip_prefix("DISABLED_").unwrap_or(name)
}

pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    let ours = Declared {
        suite: enabled(test.outer_names().last()?),
        name: enabled(test.own_name()),
    };
    let is_named = case.name.contains(ours.name) && Declared::of(case)? == ours;
    (is_named && !is_in_another_file(test, case)).then_some(Fit::Exact)
}
