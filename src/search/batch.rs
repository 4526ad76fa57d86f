//! Many patterns over one file. One pass for all their literals picks the lines worth matching.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::{Hits, Needles, Pattern, Wanted};
use crate::error::Result;
use crate::repo::CacheKey;

/// For fewer patterns than this, each one's own vectorised search beats the shared pass.
const WORTH_SHARING: usize = 8;
/// A DFA is the fastest automaton, but past this much literal text it takes too long to build.
const MAX_DFA_LITERAL_BYTES: usize = 50_000;

pub struct Batch<'p> {
    patterns: &'p [Pattern],
    sieve: OnceLock<Option<RequiredLiterals>>,
}

struct RequiredLiterals {
    literals: AhoCorasick,
    /// For each literal, the patterns that need it.
    owners: Vec<Vec<usize>>,
    /// The patterns that have literals. The others are searched for one by one.
    covered: Wanted,
}

impl<'p> Batch<'p> {
    pub fn new(patterns: &'p [Pattern]) -> Self {
        Self {
            patterns,
            sieve: OnceLock::new(),
        }
    }

    fn build_sieve(&self) -> Option<RequiredLiterals> {
        let mut owners: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        let mut covered = Wanted::with_capacity(self.patterns.len());
        for (index, pattern) in self.patterns.iter().enumerate() {
            for literal in pattern.required_literals().into_iter().flatten() {
                owners.entry(literal).or_default().push(index);
                covered.insert(index);
            }
        }
        let small = owners.keys().map(String::len).sum::<usize>() < MAX_DFA_LITERAL_BYTES;
        let mut builder = AhoCorasick::builder();
        builder
            .ascii_case_insensitive(true)
            .kind(small.then_some(AhoCorasickKind::DFA));
        Some(RequiredLiterals {
            literals: builder.build(owners.keys()).ok()?,
            owners: owners.into_values().collect(),
            covered,
        })
    }

    fn sift(
        &self,
        sieve: &RequiredLiterals,
        data: &[u8],
        wanted: &Wanted,
        counts: &mut [Result<u32>],
    ) {
        // Where the line that each pattern last looked at ends.
        let mut looked_to = vec![0; self.patterns.len()];
        let mut line = 0..0;
        for found in sieve.literals.find_overlapping_iter(data) {
            for &index in &sieve.owners[found.pattern()] {
                if !wanted[index] || found.end() <= looked_to[index] {
                    continue;
                }
                if found.end() > line.end {
                    line = line_around(data, found.start());
                }
                looked_to[index] = line.end;
                if let Ok(count) = counts[index] {
                    counts[index] = self.patterns[index]
                        .matches(&data[line.clone()])
                        .map(|hit| count + u32::from(hit));
                }
            }
        }
    }
}

/// Without its newline.
fn line_around(data: &[u8], offset: usize) -> Range<usize> {
    let start = memchr::memrchr(b'\n', &data[..offset]).map_or(0, |newline| newline + 1);
    let end = memchr::memchr(b'\n', &data[start..]).map_or(data.len(), |length| start + length);
    start..end
}

impl Needles for Batch<'_> {
    fn len(&self) -> usize {
        self.patterns.len()
    }

    fn key(&self, needle: usize) -> CacheKey {
        CacheKey::of(&("pattern", self.patterns[needle].definition()))
    }

    fn scan(&self, data: &[u8], wanted: &Wanted) -> Hits {
        let mut counts = vec![Ok(0); self.patterns.len()];
        let mut alone = wanted.clone();
        if wanted.count_ones(..) >= WORTH_SHARING
            && let Some(sieve) = self.sieve.get_or_init(|| self.build_sieve())
        {
            self.sift(sieve, data, wanted, &mut counts);
            alone.difference_with(&sieve.covered);
        }
        for index in alone.ones() {
            counts[index] = self.patterns[index].count(data);
        }
        Hits::of(counts.into_iter().enumerate())
    }
}
