//! Small, random damage to an input.

use std::ops::Range;

use fastrand::Rng;

use super::samples::Sample;

/// With more, few mutants get past a parser's first check.
const MAX_EDITS: usize = 4;
/// A few tokens, or a short element.
const MAX_SPAN: usize = 40;
/// Past every limit on nesting that a parser has.
const MAX_REPEATS: usize = 600;

/// What breaks offsets: characters of several bytes, those that change length with their case,
/// odd spaces and line ends, and the marks that open or close something.
const TEXTS: &[&str] = &[
    "é", "İ", "ß", "ſ", "\u{212A}", "日", "😀", "٣", "\u{301}", "\u{A0}", "\u{2003}", "\u{2028}",
    "\u{FEFF}", "—", "\0", "\r", "\r\n", "\n", "\n\n", "\t", " ", "\\", "\"", "'", "`", "*", "#",
    ":", "-", ".", ",", "|", "(", ")", "[", "]", "{", "}", "<", ">", "&", "/", "=", "$",
];
/// At the edges of the integer types.
const NUMBERS: &[&str] = &[
    "0",
    "1",
    "-1",
    "255",
    "256",
    "65536",
    "2147483647",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "18446744073709551615",
    "99999999999999999999999",
];

pub fn mutant(samples: &[Sample], random: &mut Rng) -> Sample {
    let mut mutant = random.choice(samples).unwrap().clone();
    for _ in 0..random.usize(1..=MAX_EDITS) {
        let donor = random.choice(samples).unwrap();
        edit(&mut mutant.bytes, &donor.bytes, random);
    }
    mutant
}

fn edit(bytes: &mut Vec<u8>, donor: &[u8], random: &mut Rng) {
    let span = any_span(bytes, random);
    let point = span.start..span.start;
    let text = random.choice(TEXTS).unwrap().as_bytes();
    let (place, new) = match random.usize(..12) {
        0 => (span, Vec::new()),
        1 => (span.start..bytes.len(), Vec::new()),
        2 => (point, vec![random.u8(..)]),
        3 => (point, bytes[span].repeat(random.usize(..MAX_REPEATS))),
        4 => (point, donor[any_span(donor, random)].to_vec()),
        5 => (span, text.to_vec()),
        6 => (line_at(bytes, span.start), Vec::new()),
        7 => {
            let start = line_at(bytes, span.start).start;
            let line = line_at(donor, random.usize(..=donor.len()));
            (start..start, donor[line].to_vec())
        }
        8 => {
            let number = random.choice(NUMBERS).unwrap();
            (number_from(bytes, span.start), number.as_bytes().to_vec())
        }
        _ => (point, text.to_vec()),
    };
    bytes.splice(place, new);
}

fn any_span(bytes: &[u8], random: &mut Rng) -> Range<usize> {
    let start = random.usize(..=bytes.len());
    // Short spans are the likelier.
    let longest = random.usize(1..=MAX_SPAN);
    start..bytes.len().min(start + random.usize(1..=longest))
}

fn line_at(bytes: &[u8], at: usize) -> Range<usize> {
    let start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |it| it + 1);
    let end = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |it| at + it + 1);
    start..end
}

/// The next run of digits, or else the end.
fn number_from(bytes: &[u8], at: usize) -> Range<usize> {
    let first_from = |from: usize, is_wanted: fn(&u8) -> bool| {
        let offset = bytes[from..].iter().position(is_wanted);
        offset.map_or(bytes.len(), |offset| from + offset)
    };
    let start = first_from(at, u8::is_ascii_digit);
    start..first_from(start, |byte| !byte.is_ascii_digit())
}
