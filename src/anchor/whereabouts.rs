//! Whether lines still stand in their function or section, and in their order there.

use std::ops::Range;

use super::covers::extent;
use super::fingerprint::{Span, Surroundings};
use super::text::Text;
use crate::catalog::Lines;
use crate::syntax::{Owner, Setting, SymbolKind};

/// An owner with a new name is the old one if this many neighbouring lines are. One, such as a
/// closing brace, agrees by chance.
const RENAMED_SCORE: u8 = 2;
/// A neighbour that is still within this many lines on its own side has not changed sides.
const NEARBY_LINES: usize = 10;
/// A shorter line is a bracket or a keyword, and stands on both sides of anything.
const MIN_NEIGHBOUR_BYTES: usize = 10;

/// Anchored lines where they have been found.
pub struct Whereabouts<'w> {
    pub setting: &'w Setting,
    pub data: &'w [u8],
    pub text: &'w Text<'w>,
    pub span: &'w Span,
    /// The indices of the lines.
    pub range: Range<usize>,
    pub bytes: Range<usize>,
}

impl Whereabouts<'_> {
    /// `pinned` is the path of their owner. To rename that is not to leave it.
    pub fn have_left(&self, pinned: &[String]) -> bool {
        let setting = self.setting;
        let is_theirs = |owner: &Owner| owner.path == pinned;
        let is_still_there = setting.owners.iter().any(is_theirs);
        if !setting.is_code {
            // A section may be split into smaller ones, or be given up.
            return is_still_there && !setting.owners_of(&self.bytes).any(is_theirs);
        }
        match setting.owner_of(&self.bytes) {
            None => !pinned.is_empty(),
            Some(owner) if is_theirs(owner) => false,
            Some(owner) => is_still_there || !self.was_renamed(owner, pinned),
        }
    }

    /// A list or table has no meaning but its name, so it is never merely renamed.
    fn was_renamed(&self, owner: &Owner, pinned: &[String]) -> bool {
        let neighbours = self.span.around.resemblance(self.text, self.range.clone());
        !matches!(owner.kind, SymbolKind::Value | SymbolKind::Member)
            && owner.path.len() == pinned.len()
            && neighbours.score() >= RENAMED_SCORE
    }

    /// The number of a line that ran before them and now runs after, or the other way round.
    pub fn overtaken_by(&self) -> Option<usize> {
        let Surroundings { above, below } = self.span.around;
        let Range { start, end } = self.range;
        let (before, after) = (0..start, end..self.text.len());
        let near_before = start.saturating_sub(NEARBY_LINES)..start;
        let near_after = end..after.end.min(end + NEARBY_LINES);
        let was_above = above.iter().filter(|sum| !below.contains(sum));
        let was_below = below.iter().filter(|sum| !above.contains(sum));
        let mut sunk = was_above.filter_map(|&sum| self.crossed(sum, &near_before, &after));
        let mut risen = was_below.filter_map(|&sum| self.crossed(sum, &near_after, &before));
        sunk.next().or_else(|| risen.next())
    }

    fn crossed(&self, sum: u32, own: &Range<usize>, other: &Range<usize>) -> Option<usize> {
        if self.text.sums[own.clone()].contains(&sum) {
            return None;
        }
        let mut copies = other.clone().filter(|&index| self.text.sums[index] == sum);
        let index = copies.find(|&index| self.runs_in_turn(index))?;
        Some(index + 1)
    }

    fn runs_in_turn(&self, index: usize) -> bool {
        let line = extent(self.data, Lines::of(index..index + 1));
        line.len() >= MIN_NEIGHBOUR_BYTES && self.setting.run_in_turn(&self.bytes, &line)
    }
}
