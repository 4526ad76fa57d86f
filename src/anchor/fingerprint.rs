//! What an anchor remembers of its lines, so that it can be checked when the pinned commit is gone.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::text::{BLANK, Text, digest, lines_of};
use crate::catalog::Key;
use crate::repo::ObjectId;

pub const FINGERPRINT: Key<Fingerprint> = Key::new(crate::catalog::SOURCE_FINGERPRINT);

/// How many lines above and below are remembered.
const REACH: usize = 3;
/// Bounds the lines compared in a file that repeats itself without end.
const MAX_COMPARED: usize = 5_000_000;

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    pub sha256: String,
    pub bytes: usize,
    /// The whole file as it was seen. Git often has it even when the commit is gone.
    pub blob: String,
    /// Absent when the anchor is the whole file.
    #[serde(flatten)]
    pub span: Option<Span>,
    /// How closely the best copy in another file resembled this one. Absent when there was no copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twin_elsewhere: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The longest line's offset and checksum, to find candidates by.
    pub key_line: usize,
    pub key_sum: u32,
    pub around: Surroundings,
    /// How often the lines stood in their file.
    pub copies: usize,
    /// How closely the best other copy in the file resembled this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twin: Option<u8>,
}

/// Checksums of the nearest lines that are not blank, going up and going down.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Surroundings([[u32; REACH]; 2]);

/// How many of the nearest lines on each side agree. A file's edge counts as one line.
#[derive(Clone, Copy, Debug)]
pub struct Resemblance {
    pub above: u8,
    pub below: u8,
}

impl Resemblance {
    pub const BEST: u8 = 2 * REACH as u8;

    pub fn score(self) -> u8 {
        self.above + self.below
    }

    pub fn on_both_sides(self) -> bool {
        self.above > 0 && self.below > 0
    }
}

impl Surroundings {
    pub fn of(text: &Text, range: Range<usize>) -> Self {
        fn nearest<'s>(sums: impl Iterator<Item = &'s u32>) -> [u32; REACH] {
            let mut filled = sums.take(200).filter(|&&sum| sum != BLANK);
            std::array::from_fn(|_| filled.next().copied().unwrap_or(BLANK))
        }
        Self([
            nearest(text.sums[..range.start].iter().rev()),
            nearest(text.sums[range.end..].iter()),
        ])
    }

    pub fn resemblance(&self, text: &Text, range: Range<usize>) -> Resemblance {
        let other = Self::of(text, range);
        let [above, below] = [0, 1].map(|side| {
            let (ours, theirs) = (self.0[side], other.0[side]);
            (0..REACH)
                .take_while(|&step| {
                    ours[step] == theirs[step] && (step == 0 || ours[step - 1] != BLANK)
                })
                .count() as u8
        });
        Resemblance { above, below }
    }

    /// The positions in a text that have our nearest line just above them.
    pub fn starts<'t>(&self, text: &'t Text) -> impl Iterator<Item = usize> + use<'t> {
        let (nearest, sums): (u32, &'t [u32]) = (self.0[0][0], &text.sums);
        let after =
            (1..=sums.len()).filter(move |&index| nearest != BLANK && sums[index - 1] == nearest);
        after.chain((nearest == BLANK).then_some(0))
    }
}

impl From<Surroundings> for String {
    fn from(around: Surroundings) -> Self {
        crate::text::joined(
            around
                .0
                .as_flattened()
                .iter()
                .map(|sum| format!("{sum:08x}")),
            " ",
        )
    }
}

impl TryFrom<String> for Surroundings {
    type Error = &'static str;
    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (mut sums, mut words) = ([[BLANK; REACH]; 2], text.split(' '));
        for sum in sums.as_flattened_mut() {
            *sum = words
                .next()
                .and_then(|word| u32::from_str_radix(word, 16).ok())
                .ok_or("expected six checksums")?;
        }
        Ok(Self(sums))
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
        }
    }

    pub fn of_lines(text: &Text, range: Range<usize>, blob: ObjectId) -> Self {
        let lines = &text.lines[range.clone()];
        let (sha256, bytes) = digest(lines.iter().copied());
        let key_line = (0..lines.len())
            .rev()
            .max_by_key(|&index| lines[index].trim_ascii().len())
            .unwrap_or(0);
        let (key_sum, around) = (
            text.sums[range.start + key_line],
            Surroundings::of(text, range.clone()),
        );
        let span = Span {
            key_line,
            key_sum,
            around,
            copies: 0,
            twin: None,
        };
        let mut print = Self {
            sha256,
            bytes,
            blob: blob.to_string(),
            span: Some(span.clone()),
            twin_elsewhere: None,
        };
        let copies = print.copies_in(text, range.len());
        let twins = copies.iter().filter(|&copy| *copy != range);
        let twin = twins
            .map(|twin| around.resemblance(text, twin.clone()).score())
            .max();
        print.span = Some(Span {
            copies: copies.len(),
            twin,
            ..span
        });
        print
    }

    pub fn is_of<'l>(&self, lines: impl Iterator<Item = &'l [u8]> + Clone) -> bool {
        lines.clone().map(|line| line.len() + 1).sum::<usize>() == self.bytes
            && digest(lines).0 == self.sha256
    }

    pub fn is_of_file(&self, data: &[u8]) -> bool {
        // Normalising adds at most a final newline, and takes away at most every other byte.
        (self.bytes.saturating_sub(1)..=self.bytes.saturating_mul(2)).contains(&data.len())
            && lines_of(data).map(|line| line.len() + 1).sum::<usize>() == self.bytes
            && digest(lines_of(data)).0 == self.sha256
    }

    /// The copy, `length` lines long, that has its key line at this index.
    pub fn copy_at(&self, text: &Text, key_index: usize, length: usize) -> Option<Range<usize>> {
        let start = key_index.checked_sub(self.span.as_ref()?.key_line)?;
        self.is_of(text.lines.get(start..start + length)?.iter().copied())
            .then_some(start..start + length)
    }

    pub fn copies_in(&self, text: &Text, length: usize) -> Vec<Range<usize>> {
        let Some(span) = &self.span else {
            return Vec::new();
        };
        let keys = (0..text.len()).filter(|&index| text.sums[index] == span.key_sum);
        keys.take(1 + MAX_COMPARED / length.max(50))
            .filter_map(|index| self.copy_at(text, index, length))
            .collect()
    }
}
