//! Where a name counts as still being in use, though nothing that is read defines it.

use rustc_hash::FxHashSet;

use crate::code::FileClass;
use crate::code::paths::name_of;

/// A word with more hyphens is an address or encoded data, and no name.
const MAX_JOINED_PARTS: usize = 6;
/// Shorter words are everywhere, and are not kept.
const MIN_LETTERS: usize = 3;
const SAMPLE_MARKS: [&str; 4] = [".example", ".sample", ".dist", ".bak"];

/// Whether it is part of what runs, in whatever language. Tests and sample settings often keep a
/// name long after the last code that read it has gone.
pub fn is_live(path: &str) -> bool {
    let name = name_of(path);
    let is_sample = name.starts_with(".env") || SAMPLE_MARKS.iter().any(|it| name.ends_with(it));
    !is_sample && matches!(FileClass::of(path), FileClass::Product | FileClass::Example)
}

/// Whether the inventory's words would hold this name, so that not finding it there means anything.
pub fn is_searchable(name: &str) -> bool {
    let letters = name.bytes().filter(u8::is_ascii_alphanumeric).count();
    name.is_ascii() && letters >= MIN_LETTERS && !name.starts_with(|it: char| it.is_ascii_digit())
}

/// Identifiers and hyphenated words, without the dashes before a flag.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let pieces =
        text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"_-".contains(letter));
    pieces
        .map(|piece| piece.trim_matches('-'))
        .filter(|piece| !piece.is_empty())
}

/// Each run of words that hyphens join, so that `--no-dry-run` is a trace of `dry-run` too.
pub(super) fn hyphenated(text: &str) -> Vec<String> {
    let joined: FxHashSet<&str> = tokens(text).filter(|it| it.contains('-')).collect();
    let mut runs = Vec::new();
    for token in joined {
        let parts: Vec<&str> = token.split('-').collect();
        if parts.len() > MAX_JOINED_PARTS || token.starts_with(|it: char| it.is_ascii_digit()) {
            continue;
        }
        for length in 2..=parts.len() {
            runs.extend(parts.windows(length).map(|run| run.join("-")));
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::{hyphenated, is_live};

    #[test]
    fn every_run_of_a_hyphenated_word_is_kept() {
        assert_eq!(
            hyphenated("opt(\"--no-dry-run\", 2031-01-02, plain)"),
            ["no-dry", "dry-run", "no-dry-run"]
        );
    }

    #[test]
    fn any_language_is_live_but_tests_and_samples_are_not() {
        assert!(is_live("web/App.vue") && is_live("Dockerfile"));
        assert!(!is_live("tests/app.py") && !is_live("web/.env.example"));
    }
}
