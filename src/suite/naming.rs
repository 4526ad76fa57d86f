//! What the runners' rules for naming a test have in common.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::case::Case;
use super::index::TestSource;

/// How well a reported case fits a test, going by the words that they share. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// How many of the modules, classes or suites around the test the report mentions.
    outer_names: usize,
    /// How many words of the test's path it mentions.
    path_words: usize,
    /// How many of either it does not.
    unmentioned: Reverse<usize>,
}

impl Fit {
    /// `None` if the report puts the case in another file.
    pub fn by_words(test: &TestSource, case: &Case) -> Option<Self> {
        if is_in_another_file(test, case) {
            return None;
        }
        let mut reported: HashSet<String> = words(&case.context).collect();
        reported.extend(words(&case.name));
        reported.extend(words(case.file.as_deref().unwrap_or_default()));

        let is_mentioned = |name: &&String| words(name).all(|word| reported.contains(&word));
        let outer_names = test.outer_names().iter().filter(is_mentioned).count();
        let path_words = words(&test.file).filter(|word| reported.contains(word));
        let path_words = path_words.count();
        let all = test.outer_names().len() + words(&test.file).count();
        Some(Self {
            outer_names,
            path_words,
            unmentioned: Reverse(all - outer_names - path_words),
        })
    }

    /// For runners that always report every module or class around a test.
    pub fn by_words_with_outer_names(test: &TestSource, case: &Case) -> Option<Self> {
        Self::by_words(test, case).filter(|fit| fit.outer_names == test.outer_names().len())
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// A report's path may be absolute, or start at the project's folder.
fn is_in_another_file(test: &TestSource, case: &Case) -> bool {
    let Some(file) = &case.file else {
        return false;
    };
    let theirs = format!("/{}", file.replace('\\', "/").trim_start_matches("./"));
    let ours = format!("/{}", test.file);
    !theirs.ends_with(&ours) && !ours.ends_with(&theirs)
}

/// The text before the first `mark`, or all of it.
pub fn before<'t>(text: &'t str, mark: &str) -> &'t str {
    text.split_once(mark).map_or(text, |(start, _)| start)
}

/// Whether `reported` is the test's own name, alone or after one of the separators.
pub fn ends_in_own_name(test: &TestSource, reported: &str, separators: &[&str]) -> bool {
    let Some(qualifier) = reported.strip_suffix(test.own_name()) else {
        return false;
    };
    qualifier.trim().is_empty() || separators.iter().any(|mark| qualifier.ends_with(mark))
}
