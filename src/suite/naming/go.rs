//! Go, which reports `Test` or `Test/subtest` under the package's import path.
//!
//! A method of a suite, as in testify, is a subtest of the test that starts the suite.

use super::{Fit, Kinship};
use crate::code::paths::{ends_in, folder_of};
use crate::suite::case::Case;
use crate::suite::homes::Home;
use crate::suite::test::Test;

pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    let fit_in = |home: &Home| {
        let rest = after_own_name(test, home, &case.name)?;
        rest.is_empty().then(|| package_fit(test, home, case))?
    };
    test.homes.iter().filter_map(fit_in).max()
}

pub fn kinship(test: &Test, case: &Case) -> Option<Kinship> {
    test.homes.iter().find_map(|home| {
        let kinship = match after_own_name(test, home, &case.name) {
            Some("") => return None,
            Some(_) => Kinship::Part,
            None if home.names.first() == Some(&case.name) => Kinship::Whole,
            None => return None,
        };
        package_fit(test, home, case).and(Some(kinship))
    })
}

/// The subtests that a reported name goes on with, if it is the test's.
fn after_own_name<'n>(test: &Test, home: &Home, reported: &'n str) -> Option<&'n str> {
    let mut rest = reported;
    if let Some(starter) = home.names.first() {
        rest = after(starter, rest)?;
        // A suite may be started in a subtest.
        while after(test.own_name(), rest).is_none() {
            (_, rest) = rest.split_once('/')?;
        }
    }
    after(test.own_name(), rest)
}

fn after<'n>(name: &str, reported: &'n str) -> Option<&'n str> {
    match reported.strip_prefix(name)? {
        "" => Some(""),
        rest => rest.strip_prefix('/'),
    }
}

fn package_fit(test: &Test, home: &Home, case: &Case) -> Option<Fit> {
    // Some writers of JUnit shorten the class, and leave the whole path to the suite.
    let mut reported = [case.class.as_str(), case.suite()].into_iter();
    if !home.package.is_empty() {
        return reported.any(|it| it == home.package).then_some(home.fit);
    }
    // With no `go.mod`, only the end of the import path is known.
    let end = match folder_of(&test.file) {
        "" => test.package().first()?.trim_end_matches("_test"),
        folder => folder,
    };
    reported.any(|it| ends_in(it, end)).then_some(Fit::Likely)
}
