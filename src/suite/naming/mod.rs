//! How test frameworks name a test in their reports, which is how a case finds its source.
//!
//! A runner picks the rules of the frameworks that it drives. Several runners share a framework,
//! and one may drive several, so each framework has a file here.

pub mod catch2;
pub mod dotnet;
pub mod googletest;
pub mod junit;
pub mod phpunit;
pub mod ruby;
pub mod words;
pub mod xctest;

use self::words::SharedWords;
use super::case::Case;
use super::test::Test;

/// How well a reported case fits a test. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The case may be this test's. So a pass proves nothing, and a failure casts doubt.
    Possible,
    Words(SharedWords),
    /// The framework reports this test under just that name.
    Exact,
}

/// What stands between the names of packages and classes, in one language or another.
const SEPARATORS: [char; 5] = ['.', '$', '+', '\\', ':'];

/// The rule for a framework that has none of its own: the test's exact name, and its class or,
/// if it has none, its file.
pub fn strict(test: &Test, case: &Case) -> Option<Fit> {
    if case.name != test.own_name() || is_in_another_file(test, case) {
        return None;
    }
    let class = match case.class.as_str() {
        "" => &case.suite,
        class => class,
    };
    let is_there = if test.outer_names().is_empty() {
        case.file.is_some() || is_its_file(test, class)
    } else {
        is_its_class(test, class)
    };
    is_there.then_some(Fit::Exact)
}

fn segments(name: &str) -> impl Iterator<Item = &str> {
    name.split(SEPARATORS).filter(|segment| !segment.is_empty())
}

/// Whether `class` is the full name of the class that declares the test, with its package.
fn is_its_class(test: &Test, class: &str) -> bool {
    let names = test.package().iter().chain(test.outer_names());
    names.flat_map(|name| segments(name)).eq(segments(class))
}

/// A report's path may be absolute, or start at the project's folder.
fn is_its_file(test: &Test, reported: &str) -> bool {
    let theirs = format!("/{}", reported.replace('\\', "/").trim_start_matches("./"));
    let ours = format!("/{}", test.file);
    theirs.ends_with(&ours) || ours.ends_with(&theirs)
}

fn is_in_another_file(test: &Test, case: &Case) -> bool {
    // A compiler names a file from the build's folder.
    let file = case.file.as_deref();
    file.is_some_and(|file| !is_its_file(test, file.trim_start_matches("../")))
}

/// The text before the first of the marks, or all of it.
fn before_any<'t>(text: &'t str, marks: &[char]) -> &'t str {
    text.split_once(marks).map_or(text, |(start, _)| start)
}
