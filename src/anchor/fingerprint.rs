//! What an anchor remembers of its lines, so that it can be checked without the pinned commit.
//!
//! Fingerprints are stored, so no constant here that shapes one can change.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::text::{BLANK, Text, digest, lines_of};
use super::whereabouts::Within;
use crate::catalog::Key;
use crate::repo::{ObjectId, Repo};
use crate::syntax::Cover;
use crate::text::joined;

pub const FINGERPRINT: Key<Fingerprint> = Key::new("fingerprint");

/// How many lines above and below are remembered: as many as a diff shows to place a hunk.
const REACH: usize = 3;
/// How far to look past blank lines for those, so that a mostly blank file is not slow.
const MAX_DISTANCE: usize = 200;
/// Bounds the lines compared in a file that repeats itself without end.
const MAX_COMPARED: usize = 5_000_000;
/// Trying a copy costs about as much as comparing this many lines, however short it is.
const MIN_COST: usize = 50;

/// The digest of an anchor's text, with what it takes to find that text again.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    pub sha256: String,
    pub bytes: usize,
    /// The whole file as it was seen. Git often has it even when the commit is gone.
    pub blob: String,
    /// Absent when the anchor is the whole file.
    #[serde(flatten)]
    pub span: Option<Span>,
    /// The score of the best copy in another file. Absent when there was no copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twin_elsewhere: Option<u8>,
    /// What the lines lay under. Absent for a whole file, and from an older anchor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub covers: Option<Vec<Cover>>,
    /// What they were a part of, if anything. It goes with `covers`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<Within>,
}

/// How a range of lines stood in its file.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The longest line's offset and checksum, to find candidates by.
    pub key_line: usize,
    pub key_sum: u32,
    pub around: Surroundings,
    /// How often the lines stood in their file.
    pub copies: usize,
    /// The score of the best other copy in the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twin: Option<u8>,
}

/// Checksums of the nearest lines that are not blank, going up and going down.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Surroundings {
    pub above: [u32; REACH],
    pub below: [u32; REACH],
}

/// How many of the nearest lines on each side agree. A file's edge counts as one line.
#[derive(Clone, Copy, Debug)]
pub struct Resemblance {
    pub above: u8,
    pub below: u8,
}

impl Resemblance {
    /// The most that one side can score. A higher score takes a match on both.
    pub const ONE_SIDE: u8 = REACH as u8;
    pub const BEST: u8 = 2 * Self::ONE_SIDE;

    pub fn score(self) -> u8 {
        self.above + self.below
    }

    pub fn on_both_sides(self) -> bool {
        self.above > 0 && self.below > 0
    }
}

impl Surroundings {
    pub fn of(text: &Text, range: Range<usize>) -> Self {
        Self {
            above: nearest(text.sums[..range.start].iter().rev()),
            below: nearest(text.sums[range.end..].iter()),
        }
    }

    pub fn resemblance(&self, text: &Text, range: Range<usize>) -> Resemblance {
        let other = Self::of(text, range);
        Resemblance {
            above: agreement(self.above, other.above),
            below: agreement(self.below, other.below),
        }
    }

    /// The positions in a text that have our nearest line just above them.
    pub fn starts(&self, text: &Text) -> Vec<usize> {
        let nearest = self.above[0];
        if nearest == BLANK {
            // Nothing was above the lines, so they stood at the top.
            return vec![0];
        }
        let follows_it = |&index: &usize| text.sums[index - 1] == nearest;
        (1..=text.len()).filter(follows_it).collect()
    }
}

/// The first sums that are not blank. Past the edge of the file they are [`BLANK`].
fn nearest<'s>(sums: impl Iterator<Item = &'s u32>) -> [u32; REACH] {
    let mut filled = sums.take(MAX_DISTANCE).filter(|&&sum| sum != BLANK);
    std::array::from_fn(|_| filled.next().copied().unwrap_or(BLANK))
}

fn agreement(ours: [u32; REACH], theirs: [u32; REACH]) -> u8 {
    let mut count = 0;
    for (ours, theirs) in ours.into_iter().zip(theirs) {
        if ours != theirs {
            break;
        }
        count += 1;
        if ours == BLANK {
            break;
        }
    }
    count
}

impl From<Surroundings> for String {
    fn from(around: Surroundings) -> Self {
        let sums = around.above.iter().chain(&around.below);
        joined(sums.map(|sum| format!("{sum:08x}")), " ")
    }
}

impl TryFrom<String> for Surroundings {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let mut around = Self {
            above: [BLANK; REACH],
            below: [BLANK; REACH],
        };
        let mut words = text.split(' ');
        for sum in around.above.iter_mut().chain(&mut around.below) {
            let word = words.next().unwrap_or_default();
            *sum = u32::from_str_radix(word, 16).map_err(|_| "expected six checksums")?;
        }
        Ok(around)
    }
}

impl Fingerprint {
    pub fn of_file(data: &[u8], blob: ObjectId) -> Self {
        let (sha256, bytes) = digest(lines_of(data));
        Self {
            sha256,
            bytes,
            blob: blob.to_string(),
            span: None,
            twin_elsewhere: None,
            covers: None,
            within: None,
        }
    }

    pub fn of_lines(text: &Text, range: Range<usize>, blob: ObjectId) -> Self {
        let lines = &text.lines[range.clone()];
        let (sha256, bytes) = digest(lines.iter().copied());
        // Reversed, so that the first of the longest lines wins.
        let offsets = (0..lines.len()).rev();
        let longest = offsets.max_by_key(|&offset| lines[offset].trim_ascii().len());
        let key_line = longest.unwrap_or(0);
        let mut span = Span {
            key_line,
            key_sum: text.sums[range.start + key_line],
            around: Surroundings::of(text, range.clone()),
            copies: 0,
            twin: None,
        };
        let mut print = Self {
            sha256,
            bytes,
            blob: blob.to_string(),
            span: Some(span.clone()),
            twin_elsewhere: None,
            covers: None,
            within: None,
        };
        let copies = print.copies_in(text, range.len());
        let twins = copies.iter().filter(|&copy| *copy != range);
        span.twin = twins.map(|twin| print.score(text, twin)).max();
        span.copies = copies.len();
        print.span = Some(span);
        print
    }

    /// The file as it was pinned, if git has that.
    pub fn pinned_file(&self, repo: &Repo) -> Option<Vec<u8>> {
        repo.content(repo.parse_id(&self.blob)?).ok()
    }

    /// How many of the anchor's neighbouring lines a copy has.
    pub fn score(&self, text: &Text, copy: &Range<usize>) -> u8 {
        let Some(span) = &self.span else {
            return 0;
        };
        span.around.resemblance(text, copy.clone()).score()
    }

    pub fn is_of<'l>(&self, lines: impl Iterator<Item = &'l [u8]> + Clone) -> bool {
        lines.clone().map(|line| line.len() + 1).sum::<usize>() == self.bytes
            && digest(lines).0 == self.sha256
    }

    pub fn is_of_file(&self, data: &[u8]) -> bool {
        // Normalising adds at most a final newline, and takes away at most every other byte.
        (self.bytes.saturating_sub(1)..=self.bytes.saturating_mul(2)).contains(&data.len())
            && self.is_of(lines_of(data))
    }

    /// The copy, `length` lines long, that has its key line at this index.
    pub fn copy_at(&self, text: &Text, key_index: usize, length: usize) -> Option<Range<usize>> {
        let start = key_index.checked_sub(self.span.as_ref()?.key_line)?;
        let copy = start..start + length;
        let lines = text.lines.get(copy.clone())?;
        self.is_of(lines.iter().copied()).then_some(copy)
    }

    pub fn copies_in(&self, text: &Text, length: usize) -> Vec<Range<usize>> {
        let Some(span) = &self.span else {
            return Vec::new();
        };
        let keys = (0..text.len()).filter(|&index| text.sums[index] == span.key_sum);
        keys.take(1 + MAX_COMPARED / length.max(MIN_COST))
            .filter_map(|index| self.copy_at(text, index, length))
            .collect()
    }
}
