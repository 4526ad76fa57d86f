//! What a program printed, kept in a temporary file and read a piece at a time.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::process::Stdio;

use crate::error::{Error, Result};
use crate::text::into_utf8;

/// A program that prints in an endless loop must not fill the disk.
const MAX_BYTES: u64 = 256 << 20;
/// A piece has this much, and then the rest of its last line up to as much again. No runner tells
/// a result in a line that is nearly as long.
const PIECE_BYTES: u64 = 256 << 10;
/// Where a line is cut, the next piece repeats this much, so that no phrase is lost in the cut.
const OVERLAP_BYTES: usize = 1 << 10;
/// Stands before what is repeated, so that no pattern takes that for the start of a line.
const CUT_MARK: &str = "…";

/// A program printed more than a log may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow;

impl Display for Overflow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limit = MAX_BYTES >> 20;
        write!(f, "it printed more than the limit of {limit} MiB")
    }
}

/// Unlike a pipe, a file never fills up or waits for a stray child.
pub struct Log(File);

impl Log {
    pub(super) fn new() -> Result<Self> {
        tempfile::tempfile().map(Self).map_err(unwritable)
    }

    pub(super) fn writer(&self) -> io::Result<Stdio> {
        self.0.try_clone().map(Stdio::from)
    }

    pub(super) fn overflows(&self) -> bool {
        self.0.metadata().is_ok_and(|file| file.len() > MAX_BYTES)
    }

    pub(super) fn read_whole(&self) -> Result<String> {
        let mut bytes = Vec::new();
        self.reader()?.read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(into_utf8(bytes))
    }

    /// Whether the test holds for some part of the text. It has to look within single lines.
    pub fn any(&self, test: impl Fn(&str) -> bool) -> Result<bool> {
        for piece in self.pieces()? {
            if test(&piece?.text) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn contains_any(&self, phrases: &[&str]) -> Result<bool> {
        self.any(|text| phrases.iter().any(|phrase| text.contains(phrase)))
    }

    /// Of a line that is longer than a piece, this gives only the start.
    pub fn for_each_line(&self, mut read: impl FnMut(&str)) -> Result<()> {
        for piece in self.pieces()? {
            for line in piece?.new_lines().lines() {
                read(line);
            }
        }
        Ok(())
    }

    /// From the start. All readings share one position, so only one can be under way.
    pub fn pieces(&self) -> Result<impl Iterator<Item = Result<Piece>>> {
        let mut reader = self.reader()?;
        let mut repeated = Vec::new();
        Ok(std::iter::from_fn(move || {
            let piece = Piece::read(&mut reader, &mut repeated);
            piece.map_err(unreadable).transpose()
        }))
    }

    fn reader(&self) -> Result<impl BufRead> {
        let mut file = &self.0;
        file.rewind().map_err(unreadable)?;
        Ok(BufReader::new(file.take(MAX_BYTES)))
    }
}

/// Some whole lines, unless one of them is very long.
pub struct Piece {
    pub text: String,
    begins_within_a_line: bool,
}

impl Piece {
    /// `repeated` is the end of the line that the last piece cut, and is left so for the next.
    fn read(reader: &mut impl BufRead, repeated: &mut Vec<u8>) -> io::Result<Option<Self>> {
        let begins_within_a_line = !repeated.is_empty();
        let mut bytes = std::mem::take(repeated);
        if reader.take(PIECE_BYTES).read_to_end(&mut bytes)? == 0 {
            return Ok(None);
        }
        let rest = reader.take(PIECE_BYTES).read_until(b'\n', &mut bytes)?;
        if rest as u64 == PIECE_BYTES && !bytes.ends_with(b"\n") {
            *repeated = [CUT_MARK.as_bytes(), &bytes[bytes.len() - OVERLAP_BYTES..]].concat();
        }
        Ok(Some(Self {
            text: into_utf8(bytes),
            begins_within_a_line,
        }))
    }

    /// The lines that start in this piece.
    pub fn new_lines(&self) -> &str {
        if self.begins_within_a_line {
            self.text.split_once('\n').map_or("", |(_, rest)| rest)
        } else {
            &self.text
        }
    }
}

pub(super) fn unwritable(cause: io::Error) -> Error {
    Error::io("write to", &std::env::temp_dir(), &cause)
}

fn unreadable(cause: io::Error) -> Error {
    Error::io("read a program's output in", &std::env::temp_dir(), &cause)
}

#[cfg(test)]
impl Log {
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        let mut log = Self::new().unwrap();
        io::Write::write_all(&mut log.0, text.as_ref()).unwrap();
        log
    }
}

#[cfg(test)]
mod tests {
    use super::{Log, OVERLAP_BYTES, PIECE_BYTES};

    /// Where a line at the start of a log is cut.
    const CUT: usize = 2 * PIECE_BYTES as usize;

    fn lines(log: &Log) -> Vec<String> {
        let mut lines = Vec::new();
        log.for_each_line(|line| lines.push(line.into())).unwrap();
        lines
    }

    #[test]
    fn lines_and_their_characters_stay_whole() {
        let text = String::from_iter((0..CUT / 4).map(|number| format!("é{number}語\r\n")));
        assert!(text.lines().eq(lines(&Log::of(&text))));
    }

    #[test]
    fn a_very_long_line_is_one_line() {
        for length in [CUT - 1, CUT, CUT + 1, 3 * CUT] {
            let log = Log::of([&vec![0xFF; length][..], b"\nnext"].concat());
            assert_eq!(lines(&log)[1..], ["next"], "{length}");
        }
    }

    #[test]
    fn a_phrase_is_found_across_a_cut() {
        for before in CUT - 6..=CUT {
            let log = Log::of(format!("{}phrase{}", "x".repeat(before), "x".repeat(CUT)));
            assert!(log.contains_any(&["phrase"]).unwrap(), "{before}");
        }
    }

    #[test]
    fn a_cut_starts_no_line() {
        let log = Log::of("x".repeat(CUT - OVERLAP_BYTES) + &"y".repeat(CUT));
        let starts_with_y = |text: &str| text.lines().any(|line| line.starts_with('y'));
        assert!(!log.any(starts_with_y).unwrap());
    }
}
