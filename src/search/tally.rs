//! Counts many needles in many snapshots, reading each distinct blob once.
//!
//! With a cache, a count starts from the last commit that was counted and reads only what differs.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::routes::{CountPlan, count};
use crate::error::{Error, Result};
use crate::repo::{BStr, ByteSlice, Cache, CacheKey, Form, Repo, Scope, Snapshot};

/// How many of the files with hits a tally names: enough to show, and few enough to cache.
pub const NAMED_FILES: usize = 16;

pub type Wanted = fixedbitset::FixedBitSet;

/// Things to count in files, numbered from 0.
pub trait Needles: Sync {
    fn len(&self) -> usize;
    /// Stands for everything that the needle's count in a blob depends on.
    fn key(&self, needle: usize) -> CacheKey;
    fn scan(&self, data: &[u8], wanted: &Wanted) -> Hits;
}

/// What one blob holds of each needle.
#[derive(Default)]
pub struct Hits {
    /// By needle, for those that were found.
    pub(super) counts: Vec<(u32, u32)>,
    pub(super) failures: Vec<(u32, Error)>,
}

impl Hits {
    pub fn of(results: impl IntoIterator<Item = (usize, Result<u32>)>) -> Self {
        let mut hits = Self::default();
        for (needle, result) in results {
            match result {
                Ok(0) => {}
                Ok(count) => hits.counts.push((needle as u32, count)),
                Err(error) => hits.failures.push((needle as u32, error)),
            }
        }
        hits
    }
}

#[derive(Clone, Copy)]
pub struct Question<'q> {
    pub needle: usize,
    pub scope: &'q Scope,
    pub snapshot: Snapshot,
    /// Leave out the files that are the same in this snapshot.
    pub since: Option<Snapshot>,
    pub form: Form,
    /// This snapshot will be asked about again, as a pinned commit is and a branch's tip is not.
    pub pinned: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub hits: u64,
    /// How many files have hits.
    pub files: usize,
    /// The first of those files, in order of path.
    pub named: Vec<String>,
}

impl Tally {
    pub fn names_all(&self) -> bool {
        self.named.len() == self.files
    }

    /// Whether it names as many files as a count from scratch would.
    fn is_complete(&self) -> bool {
        self.named.len() == self.files.min(NAMED_FILES)
    }

    /// A name that is not UTF-8 would not sort the same after the trip through the cache.
    fn can_be_cached(&self) -> bool {
        !self
            .named
            .iter()
            .any(|path| path.contains(char::REPLACEMENT_CHARACTER))
    }

    /// `start` is what this tally was before any file was added or subtracted.
    pub(super) fn add(&mut self, path: &BStr, hits: u32, start: &Self) {
        self.hits += u64::from(hits);
        self.files += 1;
        // Past the last name that the start knew, there may be files that nobody has looked at.
        let known = start.names_all()
            || start
                .named
                .last()
                .is_some_and(|last| path.as_bytes() <= last.as_bytes());
        let position = self
            .named
            .partition_point(|name| name.as_bytes() < path.as_bytes());
        if known && position < NAMED_FILES {
            self.named.insert(position, path.to_string());
        }
    }

    pub(super) fn subtract(&mut self, path: &BStr, hits: u32) {
        self.hits = self.hits.saturating_sub(hits.into());
        self.files = self.files.saturating_sub(1);
        self.named.retain(|name| name != path);
    }
}

/// The tallies that earlier runs left, each with the snapshot that it was made of.
struct Memo<'a, N> {
    repo: &'a Repo,
    cache: &'a Cache,
    needles: &'a N,
    is_stored: HashMap<Snapshot, bool>,
}

impl<N: Needles> Memo<'_, N> {
    /// Questions about a moving snapshot share one entry, so each starts from the last.
    fn key(&self, question: &Question) -> CacheKey {
        CacheKey::of(&(
            self.needles.key(question.needle),
            question.scope,
            question.since,
            question.form,
            question.pinned.then_some(question.snapshot),
            self.repo.hidden(),
        ))
    }

    /// Whether a later run will be able to read this snapshot.
    fn lasts(&mut self, snapshot: Snapshot) -> bool {
        let known = self.is_stored.entry(snapshot);
        *known.or_insert_with(|| self.repo.stores(snapshot.0))
    }

    fn get(&self, question: &Question) -> Option<(Snapshot, Tally)> {
        let (tree, tally): (String, Tally) = self.cache.get(self.key(question))?;
        Some((Snapshot(self.repo.parse_id(&tree)?), tally))
    }

    fn put(&mut self, question: &Question, tally: &Tally) {
        if self.cache.is_on() && self.lasts(question.snapshot) && tally.can_be_cached() {
            let tree = question.snapshot.0.to_string();
            self.cache.put(self.key(question), &(tree, tally));
        }
    }
}

/// Answers in the order of the questions.
///
/// A file that cannot be read fails only the questions that cover it.
pub fn tally(
    repo: &Repo,
    cache: &Cache,
    needles: &impl Needles,
    questions: &[Question],
) -> Vec<Result<Tally>> {
    let mut memo = Memo {
        repo,
        cache,
        needles,
        is_stored: HashMap::new(),
    };
    // The index and the working tree will be gone by the next run, so HEAD is kept in their place.
    let mut asked = questions.to_vec();
    if cache.is_on()
        && let Ok(head) = repo.head_snapshot()
    {
        for &question in questions {
            if !memo.lasts(question.snapshot) {
                asked.push(Question {
                    snapshot: head,
                    ..question
                });
            }
        }
    }
    let plan = |&question: &_| CountPlan {
        question,
        base: memo.get(&question),
    };
    let plans: Vec<CountPlan> = asked.iter().map(plan).collect();
    let mut answers = count(repo, needles, &plans);
    recount_dead_ends(repo, needles, &plans, &mut answers);
    for (question, answer) in asked.iter().zip(&answers) {
        if let Ok(tally) = answer {
            memo.put(question, tally);
        }
    }
    answers.truncate(questions.len());
    answers
}

/// A base is no use if its blobs are gone, or too few of the files that it names are left.
fn recount_dead_ends(
    repo: &Repo,
    needles: &impl Needles,
    plans: &[CountPlan],
    answers: &mut [Result<Tally>],
) {
    let mut dead_ends = Vec::new();
    let mut afresh = Vec::new();
    for (plan, answer) in plans.iter().zip(answers) {
        if plan.base.is_some() && !answer.as_ref().is_ok_and(Tally::is_complete) {
            dead_ends.push(answer);
            afresh.push(CountPlan {
                question: plan.question,
                base: None,
            });
        }
    }
    for (answer, recounted) in dead_ends.into_iter().zip(count(repo, needles, &afresh)) {
        *answer = recounted;
    }
}
