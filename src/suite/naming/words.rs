//! Matching by the words that a case and a test share, for runners whose reports vary in shape.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{Fit, is_its_file};
use crate::suite::case::Case;
use crate::suite::test::Test;

/// Greater is a better fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SharedWords {
    /// How many of the modules, classes or suites around the test the report mentions.
    outer_names: usize,
    /// How many words of the test's path it mentions.
    path_words: usize,
    /// How many of either it does not.
    unmentioned: Reverse<usize>,
}

/// `None` if the report puts the case in another file.
pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    shared_words(test, case).map(Fit::Words)
}

/// For runners that always report every module or class around a test.
pub fn fit_with_outer_names(test: &Test, case: &Case) -> Option<Fit> {
    let shared = shared_words(test, case)?;
    (shared.outer_names == test.outer_names().len()).then_some(Fit::Words(shared))
}

fn shared_words(test: &Test, case: &Case) -> Option<SharedWords> {
    let file = case.file.as_deref();
    if file.is_some_and(|file| !is_its_file(test, file)) {
        return None;
    }
    let mut reported: HashSet<String> = words(&case.context).collect();
    reported.extend(words(&case.name));
    reported.extend(words(file.unwrap_or_default()));

    let is_mentioned = |name: &&String| words(name).all(|word| reported.contains(&word));
    let outer_names = test.outer_names().iter().filter(is_mentioned).count();
    let path_words = words(&test.file).filter(|word| reported.contains(word));
    let path_words = path_words.count();
    let all = test.outer_names().len() + words(&test.file).count();
    Some(SharedWords {
        outer_names,
        path_words,
        unmentioned: Reverse(all - outer_names - path_words),
    })
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// The text before the first `mark`, or all of it.
pub fn before<'t>(text: &'t str, mark: &str) -> &'t str {
    text.split_once(mark).map_or(text, |(start, _)| start)
}

/// Whether `reported` is the test's own name, alone or after one of the separators.
pub fn ends_in_own_name(test: &Test, reported: &str, separators: &[&str]) -> bool {
    let Some(qualifier) = reported.strip_suffix(test.own_name()) else {
        return false;
    };
    qualifier.trim().is_empty() || separators.iter().any(|mark| qualifier.ends_with(mark))
}
