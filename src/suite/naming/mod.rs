//! How test frameworks name a test in their reports, which is how a case finds its source.
//!
//! A runner picks the rules of the frameworks that it drives. Several runners share a framework,
//! and one may drive several, so each framework has a file here.

pub mod catch2;
pub mod dotnet;
pub mod go;
pub mod googletest;
pub mod javascript;
pub mod junit;
pub mod phpunit;
pub mod python;
pub mod ruby;
pub mod rust;
mod titles;
pub mod xctest;

use super::case::Case;
use super::test::Test;
use crate::code::paths::ends_in;

/// How well a reported case fits a test. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The case may be this test's. So a pass proves nothing, and a failure casts doubt.
    Possible,
    /// All that the report says fits, but it or the source leaves a part of the name open.
    Likely,
    /// The framework reports this test under just that name.
    Exact,
}

/// How a case that is not a test's own bears on it.
#[derive(Clone, Copy, Debug)]
pub enum Kinship {
    /// It is one of the test's subtests.
    Part,
    /// It stands for a suite, class or module that holds the test.
    Whole,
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
        "" => case.suite(),
        class => class,
    };
    let is_there = if test.outer_names().is_empty() {
        case.file.is_some() || is_its_file(test, class)
    } else {
        is_its_class(test, class)
    };
    is_there.then_some(Fit::Exact)
}

/// What tells a case from the test's others: its parameters or subtest, and its class if the test
/// runs in several. Empty for a test that runs once.
pub fn row(test: &Test, case: &Case) -> String {
    let own = after_own_name(test, case);
    // A fixture's arguments or a suite's type follow the name of the class.
    let is_instance = test.outer_names().last().is_some_and(|class| {
        let mut marks = ['(', '<', '/'].iter();
        marks.any(|mark| case.class.contains(&format!("{class}{mark}")))
    });
    if test.homes.len() > 1 || is_instance {
        format!("{} {own}", case.class)
    } else {
        own.into()
    }
}

/// The whole name, if the test's own is not in it.
fn after_own_name<'c>(test: &Test, case: &'c Case) -> &'c str {
    if case.name.ends_with(test.own_name()) {
        return "";
    }
    match case.name.split_once(test.own_name()) {
        Some((_, rest)) => rest.trim_start_matches("()"),
        None => &case.name,
    }
}

/// Whether the case has the name of this method, in whatever class. A class may inherit a test in
/// ways that the source does not show.
pub fn may_be_inherited(test: &Test, case: &Case) -> bool {
    before_any(&case.name, &['(', '[', '{', ' ']) == test.own_name() && test.class().is_some()
}

fn segments(name: &str) -> impl Iterator<Item = &str> {
    name.split(SEPARATORS).filter(|segment| !segment.is_empty())
}

/// Whether `class` is the full name of a class that declares or inherits the test.
fn is_its_class(test: &Test, class: &str) -> bool {
    test.homes.iter().any(|home| {
        let names = home.names.iter().flat_map(|name| segments(name));
        names.eq(segments(class))
    })
}

fn is_its_file(test: &Test, reported: &str) -> bool {
    may_be_file(&test.file, reported)
}

/// A report's path may be absolute, or start at the project's folder.
fn may_be_file(file: &str, reported: &str) -> bool {
    let reported = reported.replace('\\', "/");
    let reported = reported.trim_start_matches("./");
    ends_in(reported, file) || ends_in(file, reported)
}

/// An inherited test is reported in its own file by some, and in its heir's by others.
fn is_in_another_file(test: &Test, case: &Case) -> bool {
    let Some(reported) = case.file.as_deref() else {
        return false;
    };
    let homes = test.homes.iter().map(|home| &home.file);
    let mut files = homes.chain([&test.file]);
    if case.is_located {
        return !files.any(|file| file == reported);
    }
    // A compiler names a file from the build's folder.
    !files.any(|file| may_be_file(file, reported.trim_start_matches("../")))
}

/// The text before the first of the marks, or all of it.
fn before_any<'t>(text: &'t str, marks: &[char]) -> &'t str {
    text.split_once(marks).map_or(text, |(start, _)| start)
}
