//! jest, vitest, mocha and `node --test`, which know a test by its title and those of its groups.
//!
//! | | Class | Name |
//! |---|---|---|
//! | jest's JSON, node | none, but each group is a suite | `title` |
//! | vitest, Playwright | the file | `group > title` |
//! | jest-junit | `group title` | `group title` |
//! | mocha-junit-reporter | `title` | `group title` |
//! | mocha's `xunit` | `group` | `title` |

use super::titles::{self, Pattern};
use super::{Fit, Kinship, is_in_another_file, is_its_file};
use crate::code::paths::{extension_of, name_of, without_extension};
use crate::suite::case::{Case, TestResult};
use crate::suite::skips::encloses;
use crate::suite::test::Test;
use crate::text::joined;

pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    let word = titles::first_fixed_word(test.own_name());
    if !case.name.contains(word) && !case.class.contains(word) {
        return None;
    }
    let file_fit = file_fit(test, case)?;
    let (outline, bytes) = (test.outline(), &test.definition().bytes);
    if case.is_group && !titles::has_inner_groups(outline, bytes) {
        return None;
    }
    let names_the_file = case.file.is_some() || is_its_file(test, &case.class);
    let pattern = Pattern::of(outline, bytes);
    let Some(title) = full_titles(test, case).find(|title| pattern.matches(title)) else {
        // A reporter can be set to leave out the groups.
        let is_bare = names_the_file && case.name == test.own_name() && has_no_groups(case);
        return is_bare.then_some(Fit::Likely);
    };
    if pattern.is_fixed() {
        return Some(file_fit);
    }
    // What a placeholder stands for may as well be the title of a test that cannot be linked.
    let is_doubtful = (word.is_empty() && !names_the_file)
        || titles::computed_tests(outline).any(|other| other.matches(&title));
    Some(if is_doubtful {
        Fit::Possible
    } else {
        Fit::Likely
    })
}

/// node reports a test's subtests, and a group that is skipped without any of its tests.
pub fn kinship(test: &Test, case: &Case) -> Option<Kinship> {
    let depth = case.suites.iter().rposition(|it| it == test.own_name());
    let may_be_whole = case.is_group && case.result == TestResult::Skipped;
    if !case.suites_are_groups || case.file.is_none() || !(depth.is_some() || may_be_whole) {
        return None;
    }
    file_fit(test, case)?;
    let (outline, bytes) = (test.outline(), &test.definition().bytes);
    let pattern = Pattern::of(outline, bytes);
    let is_the_test = |depth| pattern.matches(&titles::plain(&case.suites[..=depth].join(" ")));
    if depth.is_some_and(|depth| (0..=depth).any(is_the_test))
        && titles::has_inner_groups(outline, bytes)
    {
        return Some(Kinship::Part);
    }
    let title = full_titles(test, case).next()?;
    (may_be_whole && pattern.goes_on_from(&title)).then_some(Kinship::Whole)
}

/// The whole title, unless the source fixes it. It reads the same in every reporter.
pub fn row(test: &Test, case: &Case) -> String {
    let pattern = Pattern::of(test.outline(), &test.definition().bytes);
    match full_titles(test, case).find(|title| pattern.matches(title)) {
        Some(_) if pattern.is_fixed() => String::new(),
        Some(title) => title,
        None => super::after_own_name(test, case).into(),
    }
}

/// No flag makes these run, but some reporters write them as they write a pass.
pub fn never_runs(test: &Test) -> bool {
    let definition = test.definition();
    let mut skipped = test.outline().skipped.iter();
    definition.is_skipped || skipped.any(|bytes| encloses(bytes, &definition.bytes))
}

fn file_fit(test: &Test, case: &Case) -> Option<Fit> {
    if !is_in_another_file(test, case) {
        return Some(Fit::Exact);
    }
    // TypeScript may be compiled first, to a file that the repository does not hold.
    let reported = case.file.as_deref()?.replace('\\', "/");
    let is_compiled = !case.is_located
        && extension_of(&reported).ends_with("js")
        && extension_of(&test.file).contains("ts")
        && without_extension(name_of(&reported)) == without_extension(name_of(&test.file));
    is_compiled.then_some(Fit::Likely)
}

fn has_no_groups(case: &Case) -> bool {
    !case.suites_are_groups && (case.class == case.name || case.file.as_ref() == Some(&case.class))
}

/// Each way to read the case as the titles of groups, and then that of a test.
fn full_titles(test: &Test, case: &Case) -> impl Iterator<Item = String> {
    let (class, name) = (case.class.trim(), case.name.trim());
    let mut readings = Vec::new();
    if case.suites_are_groups {
        let groups = case.suites.iter().filter(|suite| !is_its_file(test, suite));
        readings.push(joined(groups.chain([&case.name]), " "));
    } else {
        if is_its_file(test, class) || name.starts_with(class) || name.ends_with(class) {
            readings.push(name.to_owned());
        }
        if class.ends_with(name) {
            readings.push(class.to_owned());
        }
        if class != name {
            readings.push(format!("{class} {name}"));
        }
    }
    readings.into_iter().map(|title| titles::plain(&title))
}
