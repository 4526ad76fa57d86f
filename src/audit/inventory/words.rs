//! Every word that the code has, with one file to cite for it.

use std::collections::hash_map::Entry;
use std::sync::OnceLock;

use rayon::slice::ParallelSliceMut;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::is_live;
use crate::audit::words::folded;

/// Identifiers and hyphenated words, from files in any language.
#[derive(Default, Serialize, Deserialize)]
pub struct Words {
    files: Vec<Witness>,
    /// In order, each with its place in `files`.
    words: Vec<(String, usize)>,
    /// Likewise by folded word.
    #[serde(skip)]
    by_folded: OnceLock<FxHashMap<String, usize>>,
}

/// A file that has a word.
#[derive(Serialize, Deserialize)]
pub struct Witness {
    pub path: String,
    pub is_live: bool,
}

impl Words {
    /// From each file's path and words. The first file that has a word is cited for it.
    pub(super) fn of<'f>(files: impl Iterator<Item = (&'f str, &'f str)>) -> Self {
        let mut witnesses = Vec::new();
        let mut first_files: FxHashMap<&str, usize> = FxHashMap::default();
        for (index, (path, words)) in files.enumerate() {
            witnesses.push(Witness {
                path: path.to_owned(),
                is_live: is_live(path),
            });
            for word in words.split_ascii_whitespace() {
                first_files.entry(word).or_insert(index);
            }
        }
        let mut words = Vec::from_iter(first_files);
        words.par_sort_unstable();
        let owned = |(word, file): (&str, usize)| (word.to_owned(), file);
        Self {
            files: witnesses,
            words: words.into_iter().map(owned).collect(),
            by_folded: OnceLock::new(),
        }
    }

    /// In alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Witness)> {
        let words = self.words.iter();
        words.map(|(word, file)| (word.as_str(), &self.files[*file]))
    }

    pub fn spelled_so(&self, word: &str) -> Option<&Witness> {
        let position = self.words.binary_search_by(|it| it.0.as_str().cmp(word));
        Some(&self.files[self.words[position.ok()?].1])
    }

    /// A live file, if any has the word.
    pub fn in_any_spelling(&self, word: &str) -> Option<&Witness> {
        let by_folded = self.by_folded.get_or_init(|| self.fold());
        Some(&self.files[*by_folded.get(&folded(word))?])
    }

    fn fold(&self) -> FxHashMap<String, usize> {
        let mut by_folded = FxHashMap::default();
        by_folded.reserve(self.words.len());
        for &(ref word, file) in &self.words {
            match by_folded.entry(folded(word)) {
                Entry::Vacant(entry) => {
                    entry.insert(file);
                }
                Entry::Occupied(mut known) => {
                    if self.files[file].is_live && !self.files[*known.get()].is_live {
                        known.insert(file);
                    }
                }
            }
        }
        by_folded
    }
}

#[cfg(test)]
mod tests {
    use super::Words;

    #[test]
    fn a_live_file_is_cited_before_a_test_that_spells_the_word_otherwise() {
        let files = [("src/a.py", "max_idle"), ("tests/a.py", "MaxIdle max_idle")];
        let words = Words::of(files.into_iter());
        assert_eq!(words.spelled_so("MaxIdle").unwrap().path, "tests/a.py");
        assert_eq!(words.in_any_spelling("MaxIdle").unwrap().path, "src/a.py");
        assert!(words.spelled_so("maxidle").is_none());
    }
}
