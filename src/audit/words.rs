//! Comparing names and sentences, however they are spelled.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

/// A regex that is compiled once, by [`ascii_regex`].
macro_rules! re {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::audit::words::ascii_regex($pattern));
        &*REGEX
    }};
}
pub(super) use re;

/// Words that any requirement or any function might have, and so tell none from another.
const FILLER: &str = "the and for with that this from into when then are was has have its their \
    all any each can may will must shall should not system user users implement create add update \
    support use using todo fixme stub now actual function method src new proper logic given \
    return value";
/// Shorter words are mostly "of" and "to".
const MIN_WORD_BYTES: usize = 3;
/// 48 bits, so that two of a million ids are unlikely to be the same.
const ID_DIGITS: usize = 12;

/// Its `\b`, `\w` and `\d` are ASCII, which is faster, and finds a name right beside Japanese.
pub(super) fn ascii_regex(pattern: &str) -> Regex {
    let ascii = pattern
        .replace(r"\b", r"(?-u:\b)")
        .replace(r"\w", "[0-9A-Za-z_]")
        .replace(r"\d", "[0-9]");
    Regex::new(&ascii).expect("the pattern is fixed")
}

/// The lower-case words of `parseHTTPHeader`, `parse_http_header` or a sentence.
pub fn parts(text: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()) {
        let mut start = 0;
        let mut previous = None;
        let mut chars = run.char_indices().peekable();
        while let Some((offset, c)) = chars.next() {
            let next = chars.peek().map(|&(_, next)| next);
            if previous.is_some_and(|previous| starts_hump(previous, c, next)) {
                parts.push(lower_case(&run[start..offset]));
                start = offset;
            }
            previous = Some(c);
        }
        if !run.is_empty() {
            parts.push(lower_case(&run[start..]));
        }
    }
    parts
}

/// In a run of capitals, only the last may start a word.
fn starts_hump(previous: char, c: char, next: Option<char>) -> bool {
    c.is_uppercase() && (!previous.is_uppercase() || next.is_some_and(char::is_lowercase))
}

/// Letter by letter, so that a Greek sigma is the same wherever it stands.
fn lower_case(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    word.chars().flat_map(char::to_lowercase).collect()
}

/// The same for every spelling of a name.
pub fn folded(name: &str) -> String {
    // A shortcut, since nearly every name is ASCII and an audit folds millions.
    if name.is_ascii() {
        let mut folded = name.to_ascii_lowercase();
        folded.retain(|c| c.is_ascii_alphanumeric());
        return folded;
    }
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The same for `FR-1` and `fr1`. Dots stay, since requirement 1.1 is not requirement 11.
pub fn folded_label(label: &str) -> String {
    let numbers: Vec<String> = label.split('.').map(folded).collect();
    numbers.join(".")
}

/// The same words with one space between them.
pub fn on_one_line(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ")
}

/// The words that carry meaning, without their endings, so that `extract` meets `extraction`.
pub fn stems(text: &str) -> BTreeSet<String> {
    let english = Stemmer::create(Algorithm::English);
    parts(text)
        .iter()
        .filter(|word| carries_meaning(word))
        .map(|word| english.stem(word).into_owned())
        .collect()
}

fn carries_meaning(word: &str) -> bool {
    // An audit asks this of every word of the plan, and of every function's name.
    static IS_FILLER: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FILLER.split(' ').collect());
    word.len() >= MIN_WORD_BYTES && !word.starts_with(char::is_numeric) && !IS_FILLER.contains(word)
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// An id that depends on these parts alone, and so survives moved lines.
pub fn stable_id(prefix: &str, parts: &[&str]) -> String {
    format!("{prefix}-{}", &sha256(parts.join("\0"))[..ID_DIGITS])
}

#[cfg(test)]
mod tests {
    use super::{parts, stems};

    #[test]
    fn every_spelling_of_a_name_has_the_same_parts() {
        for name in ["parseHTTPHeader", "parse_http_header", "Parse HTTP header."] {
            assert_eq!(parts(name), ["parse", "http", "header"], "{name}");
        }
    }

    #[test]
    fn forms_of_a_word_share_a_stem_and_other_words_do_not() {
        assert_eq!(stems("Implement the extraction"), stems("extract"));
        assert_eq!(stems("running queries"), stems("run_query"));
        assert_ne!(stems("interface"), stems("interfere"));
    }
}
