//! Whether lines still stand in their function or section, and in their order there.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::covers::extent;
use super::fingerprint::{Span, Surroundings};
use super::text::Text;
use crate::catalog::Lines;
use crate::syntax::{Owner, Setting};

/// A neighbour that is still within this many lines on its own side has not changed sides.
const NEARBY_LINES: usize = 10;
/// A shorter line is a bracket or a keyword, and stands on both sides of anything.
const MIN_NEIGHBOUR_BYTES: usize = 10;

/// The function, type or section that lines were pinned in.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Within {
    path: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    signature: String,
}

impl Within {
    pub fn of(owner: &Owner) -> Self {
        Self {
            path: owner.path.clone(),
            signature: owner.signature.clone(),
        }
    }

    fn is(&self, owner: &Owner) -> bool {
        owner.path == self.path && owner.signature == self.signature
    }

    /// Whether a file that has lost the lines has kept their function, which is what gets called.
    pub fn stays_in(&self, file: &Setting) -> bool {
        let mut functions = file.owners.iter().filter(|owner| owner.is_a_function());
        functions.any(|function| function.path == self.path)
    }
}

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
    /// A renamed function cannot be told from one that is no longer called, so that counts too.
    pub fn have_left(&self, pinned: Option<&Within>) -> bool {
        let setting = self.setting;
        let now = setting.owner_of(&self.bytes);
        let Some(pinned) = pinned else {
            return setting.is_code && now.is_some();
        };
        let is_still_there = setting.owners.iter().any(|owner| pinned.is(owner));
        if !setting.is_code {
            // A section may be given a new title, or be split into smaller ones.
            return is_still_there && !setting.owners_of(&self.bytes).any(|it| pinned.is(it));
        }
        // A signature may change, unless the old one stays as another overload.
        now.is_none_or(|now| now.path != pinned.path || (is_still_there && !pinned.is(now)))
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
