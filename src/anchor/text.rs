//! A file as lines, whichever way they end.

use std::ops::Range;

use sha2::{Digest, Sha256};

use crate::catalog::Lines;
use crate::error::{Code, Result};
use crate::repo::ByteSlice;

/// Each line takes twenty bytes to index, so a file of nothing but newlines needs a limit.
const MAX_LINES: usize = 5_000_000;
/// A line is cut off here when it is shown, since a minified file is all one line.
const MAX_SHOWN_CHARS: usize = 300;
/// Fewer letters and digits than this, as in `return None;`, turn up anywhere by chance.
const DISTINCTIVE_LETTERS: usize = 16;
/// The checksum of a line with nothing but white space.
pub const BLANK: u32 = 0;

/// The lines of a file, without their endings.
pub struct Text<'d> {
    pub lines: Vec<&'d [u8]>,
    /// The CRC-32 of each line without the white space at its ends.
    pub sums: Vec<u32>,
}

pub fn lines_of(data: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    data.lines_with_terminator().map(|line| {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line)
    })
}

/// The SHA-256 and the length of these lines, each ending in LF.
pub fn digest<'l>(lines: impl IntoIterator<Item = &'l [u8]>) -> (String, usize) {
    let mut hasher = Sha256::new();
    let mut length = 0;
    for line in lines {
        hasher.update(line);
        hasher.update(b"\n");
        length += line.len() + 1;
    }
    (hex::encode(hasher.finalize()), length)
}

/// Lines of a file as text to show, or all of them.
pub fn excerpt(data: &[u8], lines: Option<Lines>) -> impl Iterator<Item = String> {
    let Lines { start, end } = lines.unwrap_or(Lines {
        start: 1,
        end: u32::MAX,
    });
    lines_of(data)
        .take(end as usize)
        .skip((start as usize).saturating_sub(1))
        .map(shown)
}

/// A line as text of a length that can be shown.
pub fn shown(line: &[u8]) -> String {
    // One character more than is shown, so that the cut is marked.
    let enough_bytes = char::MAX.len_utf8() * (MAX_SHOWN_CHARS + 1);
    let start = line[..line.len().min(enough_bytes)].to_str_lossy();
    crate::text::clipped(&start, MAX_SHOWN_CHARS).into_owned()
}

impl<'d> Text<'d> {
    pub fn new(data: &'d [u8]) -> Result<Self> {
        let lines: Vec<&[u8]> = lines_of(data).take(MAX_LINES + 1).collect();
        if lines.len() > MAX_LINES {
            let message = format!("it has more than the limit of {MAX_LINES} lines");
            return Err(Code::Limit
                .error(message, "Use a search, or --exists.")
                .with_tool_hint("Use a search, or `exists`."));
        }
        // Making a hasher asks the processor what it supports, and cloning one does not.
        let hasher = crc32fast::Hasher::new();
        let sum = |line: &&[u8]| {
            let mut hasher = hasher.clone();
            hasher.update(line.trim_ascii());
            hasher.finalize()
        };
        Ok(Self {
            sums: lines.iter().map(sum).collect(),
            lines,
        })
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Whether these lines say enough that they would not turn up elsewhere by chance.
    pub fn is_distinctive(&self, range: Range<usize>) -> bool {
        let bytes = self.lines[range].iter().flat_map(|line| line.iter());
        let letters = bytes.filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        letters.take(DISTINCTIVE_LETTERS).count() == DISTINCTIVE_LETTERS
    }

    /// The range without the blank lines at its ends, if anything is left.
    pub fn trimmed(&self, range: Range<usize>) -> Option<Range<usize>> {
        let mut filled =
            range.filter(|&index| self.sums.get(index).is_some_and(|&sum| sum != BLANK));
        let first = filled.next()?;
        Some(first..filled.next_back().unwrap_or(first) + 1)
    }
}
