//! Skips that stand outside a test, and so leave its digest as it was.

use std::ops::Range;

use super::sought::Sought;
use crate::code::Outlines;
use crate::repo::{Repo, Snapshot};
use crate::syntax::{Definition, Outline};

/// Whether its class, suite or module is marked as not to be run.
pub(super) fn is_in_skipped_group(outline: &Outline, test: &Definition) -> bool {
    let marked = outline.definitions.iter().filter(|found| found.is_skipped);
    let mut groups = marked.map(|found| &found.bytes).chain(&outline.skipped);
    groups.any(|group| *group != test.bytes && encloses(group, &test.bytes))
}

pub(super) fn encloses(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// For each test, whether it is in a group that is skipped.
pub fn are_in_skipped_groups(repo: &Repo, snapshot: Snapshot, tests: &[Sought]) -> Vec<bool> {
    let outlines = Outlines::new(repo);
    let outline_of = |path: &str| {
        let data = repo.blob(repo.file(snapshot, path).ok()??).ok()?;
        Some(outlines.read(path, &data)?.outline)
    };
    let mut answers = Vec::new();
    for neighbours in tests.chunk_by(|a, b| a.file == b.file) {
        let outline = outline_of(&neighbours[0].file).unwrap_or_default();
        for sought in neighbours {
            let test = sought.find_in(&outline);
            answers.push(test.is_some_and(|test| is_in_skipped_group(&outline, test)));
        }
    }
    answers
}
