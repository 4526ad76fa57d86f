//! Compares what anchored text lies under with what it lay under when it was pinned.

use std::ops::Range;

use super::objection::Objection;
use crate::catalog::Lines;
use crate::repo::ByteSlice;
use crate::syntax::{Cover, Region};

/// The bytes of some lines, without the white space around them.
pub fn extent(data: &[u8], lines: Lines) -> Range<usize> {
    let mut lengths = data.lines_with_terminator().map(<[u8]>::len);
    let above = (lines.start as usize).saturating_sub(1);
    let start: usize = lengths.by_ref().take(above).sum();
    let length: usize = lengths
        .take((lines.end as usize).saturating_sub(above))
        .sum();
    let text = &data[start..start + length];
    let start = start + length - text.trim_ascii_start().len();
    start..start + text.trim_ascii().len()
}

/// The gravest cover that is new, out of the regions over some text.
pub fn newly_covered(over: &[Region], pinned: &[Cover], data: &[u8]) -> Option<Objection> {
    let new = over.iter().filter(|region| !pinned.contains(&region.cover));
    let region = new.min_by_key(|region| (region.cover, region.cause))?;
    Some(Objection::Covered {
        cover: region.cover,
        line: 1 + memchr::memchr_iter(b'\n', &data[..region.cause]).count(),
    })
}

/// Whether it has come out from under one. It runs no less for a guard that has gone.
pub fn is_uncovered(over: &[Region], pinned: &[Cover]) -> bool {
    let is_gone = |cover: &Cover| over.iter().all(|region| region.cover != *cover);
    let mut lasting = pinned.iter().filter(|it| !matches!(it, Cover::Guard(_)));
    lasting.any(is_gone)
}

/// For an older anchor whose file git no longer has: the covers that it may well have had.
///
/// People anchor text in comments and under conditions, but not code that can never run.
pub fn presumed(over: &[Region], has_same_line_above: bool) -> Vec<Cover> {
    let is_likely = |cover: &Cover| match cover {
        Cover::Never | Cover::Unreachable | Cover::Shadowed => false,
        Cover::Comment | Cover::String => has_same_line_above,
        _ => true,
    };
    let covers = over.iter().map(|region| region.cover);
    covers.filter(is_likely).collect()
}
