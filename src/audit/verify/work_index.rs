//! Finds the names in the code that are about the same thing as a name that is missing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rust_stemmers::{Algorithm, Stemmer};

use crate::audit::gap::GapComparison;
use crate::audit::inventory::DefinitionKind;
use crate::audit::words::parts;
use crate::code::FileClass;
use crate::code::paths::{folder_of, name_of, without_extension};
use crate::text::is_listed;

/// Only its folder says what such a file is about.
const ANONYMOUS_FILES: &str = "index mod __init__ page route layout";
/// They say what sort of code something is, and change with whoever writes it.
const EMPTY_WORDS: &str = "a an the all and or by for from to with of in on is use test tests spec \
    unit integration contract e2e src lib util utils helper helpers service services manager \
    handler handlers handle controller component view screen page provider loader impl base dto \
    model";
/// Each line has verbs that one programmer writes where another writes the first.
const SYNONYMS: [&str; 5] = [
    "get fetch load read find list retrieve query lookup",
    "create add insert make build new generate save store write persist",
    "delete remove clear drop destroy",
    "update set edit modify change",
    "check validate verify ensure",
];
/// One word in common is often chance.
const MIN_SHARED_WORDS: usize = 2;
/// Keeps a lookup quick. Among so many names with one word there is a match, if there is any.
const MAX_NAMES_PER_WORD: usize = 5000;

#[derive(Clone)]
pub(super) struct Work {
    pub name: String,
    pub path: String,
}

pub(super) struct WorkIndex {
    stemmer: Stemmer,
    /// By the stem of each of the [`SYNONYMS`].
    first_synonyms: HashMap<String, &'static str>,
    names: Vec<Work>,
    /// By whether they are in tests, and by each of their words: positions in `names`.
    by_word: HashMap<(bool, String), Vec<usize>>,
}

pub(super) fn is_test(path: &str) -> bool {
    FileClass::of(path) == FileClass::Test
}

/// The part of a path that says what the file is about.
pub(super) fn subject_of(path: &str) -> &str {
    let stem = without_extension(name_of(path));
    let mut folders = path.rsplit('/').skip(1);
    match folders.find(|folder| !folder.starts_with(['[', '('])) {
        Some(folder) if is_listed(stem, ANONYMOUS_FILES) => folder,
        _ => stem,
    }
}

impl WorkIndex {
    pub(super) fn new(comparison: &GapComparison) -> Self {
        let stemmer = Stemmer::create(Algorithm::English);
        let mut first_synonyms = HashMap::new();
        for verbs in SYNONYMS {
            let first = verbs.split(' ').next().unwrap_or(verbs);
            first_synonyms.extend(
                verbs
                    .split(' ')
                    .map(|it| (stemmer.stem(it).into_owned(), first)),
            );
        }
        let mut index = Self {
            stemmer,
            first_synonyms,
            names: Vec::new(),
            by_word: HashMap::new(),
        };
        let inventory = comparison.inventory;
        for path in &inventory.files {
            if FileClass::of(path).is_own_code() {
                let folder = name_of(folder_of(path));
                index.add(subject_of(path), folder, path, is_test(path));
            }
        }
        for found in &inventory.definitions {
            let in_tests = found.kind == DefinitionKind::Test || is_test(&found.path);
            index.add(&found.name, subject_of(&found.path), &found.path, in_tests);
        }
        // These cover the languages that are not read, and work that was written inline.
        for (word, file) in inventory.words.iter() {
            if file.is_live {
                index.add(word, "", &file.path, false);
            }
        }
        index
    }

    /// `refund` in `payments.py` is about payments too.
    fn add(&mut self, name: &str, context: &str, path: &str, in_tests: bool) {
        for word in self.words(&format!("{name} {context}")) {
            let names = self.by_word.entry((in_tests, word)).or_default();
            if names.len() < MAX_NAMES_PER_WORD {
                names.push(self.names.len());
            }
        }
        self.names.push(Work {
            name: name.into(),
            path: path.into(),
        });
    }

    fn words(&self, name: &str) -> BTreeSet<String> {
        let mut words = BTreeSet::new();
        for part in parts(name) {
            if !is_listed(&part, EMPTY_WORDS) {
                let stem = self.stemmer.stem(&part);
                let verb = self.first_synonyms.get(&*stem).copied();
                words.insert(verb.unwrap_or(&stem).to_owned());
            }
        }
        words
    }

    /// Whether it has a word that says what it is about, as `utils` has not.
    pub(super) fn is_telling(&self, name: &str) -> bool {
        !self.words(name).is_empty()
    }

    /// Of two words it must have both, and of more, half.
    pub(super) fn named_like(&self, name: &str, in_tests: bool) -> Option<&Work> {
        let words = self.words(name);
        let needed = words
            .len()
            .div_ceil(2)
            .max(MIN_SHARED_WORDS)
            .min(words.len());
        self.closest(words, needed, in_tests)
    }

    /// Any name that has one of its words, other than an everyday verb.
    pub(super) fn on_subject_of(&self, name: &str, in_tests: bool) -> Option<&Work> {
        let mut words = self.words(name);
        words.retain(|word| {
            !self
                .first_synonyms
                .values()
                .any(|verb| *verb == word.as_str())
        });
        self.closest(words, 1, in_tests)
    }

    pub(super) fn described_by(&self, prose: &str, in_tests: bool) -> Option<&Work> {
        let words = self.words(prose);
        let needed = MIN_SHARED_WORDS.min(words.len());
        self.closest(words, needed, in_tests)
    }

    fn closest(&self, words: BTreeSet<String>, needed: usize, in_tests: bool) -> Option<&Work> {
        let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
        for word in words {
            for &position in self.by_word.get(&(in_tests, word)).into_iter().flatten() {
                *shared.entry(position).or_default() += 1;
            }
        }
        // Files and definitions come first, and say more than a bare word does.
        let (position, count) = shared.into_iter().rev().max_by_key(|&(_, count)| count)?;
        (count >= needed).then(|| &self.names[position])
    }
}
