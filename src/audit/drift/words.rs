//! Names in raw text, for the steps that must be cheaper than parsing.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashSet;

use crate::audit::words::parts;
use crate::error::{Code, Result};

const COMMENT_STARTS: [&str; 6] = ["//", "/*", "* ", "-- ", "<!--", "#"];
const DIRECTIVES: [&str; 6] = ["define", "if", "ifdef", "ifndef", "elif", "include"];
/// A comment's marker stands within this many bytes of the start of its line.
const MAX_INDENT: usize = 200;

pub fn is_word_char(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Whether it is an identifier of several words, which no English sentence has by chance.
pub fn is_compound(name: &str) -> bool {
    let is_word = |part: &&String| part.starts_with(|first: char| first.is_ascii_alphabetic());
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(is_word_char)
        && parts(name).iter().filter(is_word).count() > 1
}

/// Goes by how the line begins. When in doubt it says no, so that a name counts as used.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    if let Some(rest) = line.strip_prefix('#') {
        let first_word = rest.trim_start().split(|it| !is_word_char(it)).next();
        return rest.starts_with([' ', '#']) && !DIRECTIVES.contains(&first_word.unwrap_or(""));
    }
    COMMENT_STARTS.iter().any(|start| line.starts_with(start))
}

/// Whether the line around this offset is a comment.
pub fn is_in_comment(text: &str, offset: usize) -> bool {
    let from = text.floor_char_boundary(offset.saturating_sub(MAX_INDENT));
    match text[from..offset].rfind('\n') {
        Some(newline) => is_comment(&text[from + newline + 1..offset]),
        None => from == 0 && is_comment(&text[..offset]),
    }
}

/// The words outside comments. One that follows a quote or two dashes is also listed with them.
pub fn code_words(text: &str) -> FxHashSet<&str> {
    let mut words = FxHashSet::default();
    for line in text.lines().filter(|line| !is_comment(line)) {
        let mut start = 0;
        for piece in line.split_inclusive(|it| !is_word_char(it) && it != '-') {
            let word = piece.trim_end_matches(|it| !is_word_char(it));
            if line[..start].ends_with(['"', '\'']) {
                words.insert(&line[start - 1..start + word.len()]);
            }
            words.insert(word);
            if word.contains('-') {
                words.extend(word.split('-'));
            }
            start += piece.len();
        }
    }
    words
}

pub fn has_name(text: &str, name: &str) -> bool {
    let mut found = text.match_indices(name);
    found.any(|(start, _)| stands_alone(text, start..start + name.len()))
}

/// Whether the bytes are not part of a longer name.
fn stands_alone(text: &str, bytes: Range<usize>) -> bool {
    let name = &text[bytes.clone()];
    let continues = |letter| is_word_char(letter) || (letter == '-' && name.starts_with('-'));
    let runs_left = name.starts_with(continues) && text[..bytes.start].ends_with(continues);
    let runs_right = name.ends_with(continues) && text[bytes.end..].starts_with(continues);
    !runs_left && !runs_right
}

/// Looks for many names in one pass.
pub struct NameSearch(AhoCorasick);

impl NameSearch {
    pub fn new<'n>(names: impl IntoIterator<Item = &'n str>) -> Result<Self> {
        AhoCorasick::new(names).map(Self).map_err(|_| {
            let message = "the change removes too many names to search for";
            Code::Limit.error(message, "Compare with a nearer revision.")
        })
    }

    /// Each whole name, as its position in the list and its bytes, in the order of their ends.
    pub fn find(&self, text: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.0
            .find_overlapping_iter(text)
            .filter(move |found| stands_alone(text, found.range()))
            .map(|found| (found.pattern().as_usize(), found.range()))
    }
}

#[cfg(test)]
mod tests {
    use super::{code_words, has_name, is_compound};

    #[test]
    fn a_compound_name_has_two_words() {
        for name in ["max_idle", "maxIdle", "HTTPPool", "MAX_IDLE"] {
            assert!(is_compound(name), "{name}");
        }
        for name in ["idle", "Idle", "IDLE", "utf_8", "__init__", "max-idle", ""] {
            assert!(!is_compound(name), "{name}");
        }
    }

    #[test]
    fn comments_have_no_words_and_directives_do() {
        let words = code_words("// a_a\n# b_b\n#  define c_c\nf(\"dry-run\", é, x->d_d) --e-e");
        for word in ["c_c", "\"dry-run", "dry", "d_d", "--e-e"] {
            assert!(words.contains(word), "{word}");
        }
        assert!(!words.contains("a_a") && !words.contains("b_b"));
    }

    #[test]
    fn a_longer_name_is_another_name() {
        assert!(has_name("use --force=yes", "--force"));
        assert!(!has_name("use --force-all", "--force"));
        assert!(!has_name("get_all_rows", "get_all"));
    }
}
