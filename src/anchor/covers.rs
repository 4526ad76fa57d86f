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

/// As a fingerprint stores them.
pub fn covers_of(regions: &[Region], text: &Range<usize>) -> Vec<Cover> {
    let over = regions.iter().filter(|region| region.covers(text));
    let mut covers: Vec<Cover> = over.map(|region| region.cover).collect();
    covers.sort_unstable();
    covers.dedup();
    covers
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

/// For an older anchor whose file git no longer has: the covers that it may well have had.
///
/// People anchor text in comments and under conditions, but not code that can never run.
pub fn presumed(over: &[Region], has_same_line_above: bool) -> Vec<Cover> {
    let is_likely = |cover: &Cover| match cover {
        Cover::Never | Cover::Unreachable | Cover::Shadowed => false,
        Cover::Comment | Cover::String => has_same_line_above,
        Cover::Skipped | Cover::Test | Cover::If(_) => true,
    };
    let covers = over.iter().map(|region| region.cover);
    covers.filter(is_likely).collect()
}
