//! Finds, in one pass over the repository, the files to which lost anchors may have gone.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use super::FileKind;
use crate::anchor::fingerprint::Fingerprint;
use crate::anchor::kinds::lines::is_telling;
use crate::anchor::text::{BLANK, Text};
use crate::anchor::twins::extension;
use crate::repo::{CacheKey, ObjectId, Repo};
use crate::search::{Hits, Needles, Wanted};

/// The likeness at which git, too, calls it a rename.
const RENAME_PERCENT: usize = 50;
/// A file that has this much of another is a copy of it, since one of the two is seldom left alone.
const COPY_PERCENT: usize = 90;
/// Fewer lines may be the imports that both halves of a split file need.
const MIN_COPIED_LINES: usize = 3;
/// A file with this many times as many lines as another has distinct ones is taken to be unlike
/// it, without comparing. The margin is wide because blank and repeated lines count here.
const MAX_GROWTH: usize = 8;
/// And this many lines more, since a tiny file can be mostly blank.
const GROWTH_SLACK: usize = 20;

/// Something to look for in every file, which then counts 1.
enum Clue<'a> {
    CopyOf {
        kind: &'a dyn FileKind,
        print: &'a Fingerprint,
    },
    /// A file that shares most of its lines with this blob.
    SimilarTo {
        blob: ObjectId,
        /// Read when first needed, which is never if the answer is cached.
        lines: OnceLock<DistinctLines>,
    },
}

/// The longest line of some anchored lines, by which their copies are found.
struct KeyLine<'a> {
    clue: usize,
    print: &'a Fingerprint,
    /// How many lines a copy has.
    length: usize,
}

pub struct Clues<'a> {
    repo: &'a Repo,
    all: Vec<Clue<'a>>,
    /// By their checksums.
    key_lines: HashMap<u32, Vec<KeyLine<'a>>>,
    /// A bit for the low half of each of those sums, which rules out nearly every line at once.
    key_filter: FixedBitSet,
}

fn filter_bit(sum: u32) -> usize {
    usize::from(sum as u16)
}

impl<'a> Clues<'a> {
    pub fn new(repo: &'a Repo) -> Self {
        Self {
            repo,
            all: Vec::new(),
            key_lines: HashMap::new(),
            key_filter: FixedBitSet::with_capacity(1 << u16::BITS),
        }
    }

    /// Looks for copies of an anchor. Gives the clue's number.
    pub fn copy_of(&mut self, kind: &'a dyn FileKind, print: &'a Fingerprint) -> usize {
        let clue = self.all.len();
        if let (Some(length), Some(span)) = (kind.verbatim_length(), &print.span) {
            let sum = span.key_sum;
            self.key_lines.entry(sum).or_default().push(KeyLine {
                clue,
                print,
                length,
            });
            self.key_filter.insert(filter_bit(sum));
        }
        self.all.push(Clue::CopyOf { kind, print });
        clue
    }

    /// Looks for files like this one. Gives the clue's number.
    pub fn similar_to(&mut self, blob: ObjectId) -> usize {
        let lines = OnceLock::new();
        self.all.push(Clue::SimilarTo { blob, lines });
        self.all.len() - 1
    }

    /// The wanted clues whose very lines the text has.
    fn verbatim_copies(&self, text: &Text, wanted: &Wanted) -> FixedBitSet {
        let mut found = FixedBitSet::with_capacity(self.all.len());
        for (index, &sum) in text.sums.iter().enumerate() {
            if !self.key_filter[filter_bit(sum)] {
                continue;
            }
            for key in self.key_lines.get(&sum).into_iter().flatten() {
                if wanted[key.clue]
                    && !found[key.clue]
                    && let Some(copy) = key.print.copy_at(text, index, key.length)
                {
                    found.set(key.clue, is_telling(key.print, text, &copy));
                }
            }
        }
        found
    }

    fn lines_of(&self, blob: ObjectId) -> Option<DistinctLines> {
        DistinctLines::of_data(&self.repo.blob(blob).ok()?)
    }
}

impl Needles for Clues<'_> {
    fn len(&self) -> usize {
        self.all.len()
    }

    fn key(&self, clue: usize) -> CacheKey {
        match &self.all[clue] {
            Clue::CopyOf { kind, print } => {
                let anchor = kind.record().anchor;
                let place = (extension(&anchor.path), anchor.lines());
                CacheKey::of(&("copy of", print, place, kind.cache_key()))
            }
            Clue::SimilarTo { blob, .. } => CacheKey::of(&("similar to", blob)),
        }
    }

    fn scan(&self, data: &[u8], wanted: &Wanted) -> Hits {
        let Ok(text) = Text::new(data) else {
            return Hits::default();
        };
        let mut found = self.verbatim_copies(&text, wanted);
        let new = LazyCell::new(|| DistinctLines::of(&text));
        for clue in wanted.ones() {
            let is_here = match &self.all[clue] {
                Clue::CopyOf { kind, .. } if kind.verbatim_length().is_some() => continue,
                Clue::CopyOf { kind, print } => !kind.copies_in(print, data).is_empty(),
                Clue::SimilarTo { blob, lines } => {
                    let old = lines.get_or_init(|| self.lines_of(*blob).unwrap_or_default());
                    old.could_be_like(&text) && old.percent_shared(&new) >= RENAME_PERCENT
                }
            };
            found.set(clue, is_here);
        }
        Hits::of(found.ones().map(|clue| (clue, Ok(1))))
    }
}

/// The checksums of a file's lines that are not blank.
#[derive(Default)]
pub struct DistinctLines(HashSet<u32>);

impl DistinctLines {
    pub fn of(text: &Text) -> Self {
        let filled = text.sums.iter().filter(|&&sum| sum != BLANK);
        Self(filled.copied().collect())
    }

    pub fn of_data(data: &[u8]) -> Option<Self> {
        Some(Self::of(&Text::new(data).ok()?))
    }

    /// Of the larger of the two.
    pub fn percent_shared(&self, other: &Self) -> usize {
        let larger = self.0.len().max(other.0.len()).max(1);
        100 * self.0.intersection(&other.0).count() / larger
    }

    pub fn are_copied_in(&self, other: &Self) -> bool {
        let shared = self.0.intersection(&other.0).count();
        shared >= MIN_COPIED_LINES && 100 * shared >= COPY_PERCENT * self.0.len()
    }

    /// Two files of very different length cannot be alike, and most differ that much.
    fn could_be_like(&self, text: &Text) -> bool {
        let own = self.0.len();
        100 * text.len() >= RENAME_PERCENT * own && text.len() <= MAX_GROWTH * own + GROWTH_SLACK
    }
}
