//! Counts many needles in many snapshots, reading each distinct blob once.
//!
//! With a cache, a count starts from the last commit that was counted and reads only what differs.

use std::collections::BTreeMap;

use gix::hashtable::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::repo::{BStr, ByteSlice, Cache, CacheKey, ObjectId, Repo, Scope, Snapshot};

/// How many of the files with hits a tally names.
const NAMED_FILES: usize = 16;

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
    counts: Vec<(u32, u32)>,
    failures: Vec<(u32, Error)>,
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
    /// The same snapshot will be asked about again, as a pinned commit is and a branch's tip is not.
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
}

/// A tally to start from, and its snapshot.
type Base = (Snapshot, Tally);

/// Answers in the order of the questions. A file that cannot be read fails only the questions that cover it.
pub fn tally(
    repo: &Repo,
    cache: &Cache,
    needles: &impl Needles,
    questions: &[Question],
) -> Vec<Result<Tally>> {
    let key = |question: &Question| {
        let Question {
            needle,
            scope,
            snapshot,
            since,
            pinned,
        } = *question;
        CacheKey::of(&(
            needles.key(needle),
            scope,
            since,
            pinned.then_some(snapshot),
            repo.hidden(),
        ))
    };
    let mut stored = std::collections::HashMap::new();
    let mut is_stored = |snapshot: Snapshot| {
        *stored
            .entry(snapshot)
            .or_insert_with(|| repo.stores(snapshot.0))
    };

    // The index and the working tree are gone by the next run, so HEAD is counted too and kept in their place.
    let mut asked = questions.to_vec();
    if let Some(head) = cache.is_on().then(|| repo.head_snapshot().ok()).flatten() {
        let passing = questions
            .iter()
            .filter(|question| !is_stored(question.snapshot));
        asked.extend(passing.map(|&question| Question {
            snapshot: head,
            ..question
        }));
    }
    let base = |question: &Question| {
        let (tree, tally): (String, Tally) = cache.get(key(question))?;
        Some((Snapshot(repo.parse_id(&tree)?), tally))
    };
    let plans: Vec<(Question, Option<Base>)> = asked
        .iter()
        .map(|question| (*question, base(question)))
        .collect();
    let mut answers = count(repo, needles, &plans);

    // A base can lead to a dead end: its blobs may be gone, or too few of the files that it names may be left.
    let is_dead_end = |index: &usize| {
        let whole = answers[*index]
            .as_ref()
            .is_ok_and(|tally| tally.named.len() == tally.files.min(NAMED_FILES));
        plans[*index].1.is_some() && !whole
    };
    let again: Vec<usize> = (0..plans.len()).filter(is_dead_end).collect();
    let afresh: Vec<_> = again.iter().map(|&index| (asked[index], None)).collect();
    for (index, answer) in again.into_iter().zip(count(repo, needles, &afresh)) {
        answers[index] = answer;
    }

    for (question, answer) in asked.iter().zip(&answers).filter(|_| cache.is_on()) {
        // A name that is not UTF-8 would not sort the same after the trip through the cache.
        if let Ok(tally) = answer
            && is_stored(question.snapshot)
            && !tally
                .named
                .iter()
                .any(|path| path.contains(char::REPLACEMENT_CHARACTER))
        {
            cache.put(key(question), &(question.snapshot.0.to_string(), tally));
        }
    }
    answers.truncate(questions.len());
    answers
}

/// The files between two snapshots. All questions with the same route share its walks.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Route<'q> {
    from: Option<Snapshot>,
    to: Snapshot,
    since: Option<Snapshot>,
    scope: &'q Scope,
}

impl Route<'_> {
    /// Visits each file whose hits may differ, with the blob to subtract and the blob to add.
    fn walk(
        &self,
        repo: &Repo,
        mut visit: impl FnMut(&BStr, Option<ObjectId>, Option<ObjectId>),
    ) -> Result<()> {
        let Some(from) = self.from else {
            let start = self.since.unwrap_or_else(|| repo.empty_snapshot());
            return repo.diff(start, self.to, self.scope, &mut |path, _, new| {
                visit(path, None, new)
            });
        };
        let mut outcome = Ok(());
        repo.diff(from, self.to, self.scope, &mut |path, old, new| match self
            .since
            .map_or(Ok(None), |since| repo.file(since, path))
        {
            Ok(same) => visit(
                path,
                old.filter(|_| old != same),
                new.filter(|_| new != same),
            ),
            Err(error) => outcome = Err(error),
        })?;
        outcome
    }
}

fn count(
    repo: &Repo,
    needles: &impl Needles,
    plans: &[(Question, Option<Base>)],
) -> Vec<Result<Tally>> {
    // For each route, the tally that each needle starts from.
    let route = |(question, base): &(Question<'_>, Option<Base>)| {
        (
            base.as_ref().map(|base| base.0),
            question.snapshot,
            question.since,
        )
    };
    let mut routes: BTreeMap<Route, BTreeMap<u32, Tally>> = BTreeMap::new();
    for plan @ (question, base) in plans {
        let (from, to, since) = route(plan);
        let start = base.as_ref().map(|base| base.1.clone()).unwrap_or_default();
        routes
            .entry(Route {
                from,
                to,
                since,
                scope: question.scope,
            })
            .or_default()
            .insert(question.needle as u32, start);
    }

    let mut wanted: HashMap<ObjectId, (u32, Wanted)> = HashMap::default();
    for (route, starts) in &routes {
        let mut asked = Wanted::with_capacity(needles.len());
        asked.extend(starts.keys().map(|&needle| needle as usize));
        // The second walk meets the same error, and reports it.
        let _ = route.walk(repo, |path, old, new| {
            for blob in old.into_iter().chain(new) {
                wanted
                    .entry(blob)
                    .or_insert_with(|| (crc32fast::hash(path), Wanted::new()))
                    .1
                    .union_with(&asked);
            }
        });
    }

    let progress = Progress::new("Searching", wanted.len());
    let scan = |(blob, (_, wanted)): (ObjectId, (u32, Wanted))| {
        progress.step();
        (
            blob,
            repo.blob(blob).map(|data| needles.scan(&data, &wanted)),
        )
    };
    // Versions of one file are deltas of each other, so reading them in a row finds their base still inflated.
    let mut wanted: Vec<_> = wanted.into_iter().collect();
    wanted.sort_unstable_by_key(|(_, (file, _))| *file);
    let scanned: HashMap<_, _> = wanted
        .into_par_iter()
        .map(scan)
        .collect::<Vec<_>>()
        .into_iter()
        .collect();

    let sums: BTreeMap<_, _> = routes
        .par_iter()
        .map(|(route, starts)| (route, sum(repo, route, starts, &scanned)))
        .collect();
    let answer = |plan: &(Question, Option<Base>)| {
        let (from, to, since) = route(plan);
        sums[&Route {
            from,
            to,
            since,
            scope: plan.0.scope,
        }][&(plan.0.needle as u32)]
            .clone()
    };
    plans.iter().map(answer).collect()
}

fn sum(
    repo: &Repo,
    route: &Route,
    starts: &BTreeMap<u32, Tally>,
    scanned: &HashMap<ObjectId, Result<Hits>>,
) -> BTreeMap<u32, Result<Tally>> {
    let mut sums: BTreeMap<u32, Result<Tally>> = starts
        .iter()
        .map(|(&needle, start)| (needle, Ok(start.clone())))
        .collect();
    let mut unreadable = None;
    let walked = route.walk(repo, |path, old, new| {
        for (blob, adding) in [(old, false), (new, true)] {
            let hits = match blob.and_then(|blob| scanned.get(&blob)) {
                None => continue,
                Some(Ok(hits)) => hits,
                Some(Err(error)) => {
                    unreadable.get_or_insert_with(|| error.clone().within(path));
                    continue;
                }
            };
            for (needle, error) in &hits.failures {
                if let Some(sum @ Ok(_)) = sums.get_mut(needle) {
                    *sum = Err(error.clone().within(path));
                }
            }
            for (needle, count) in &hits.counts {
                match sums.get_mut(needle) {
                    Some(Ok(tally)) if adding => tally.add(path, *count, &starts[needle]),
                    Some(Ok(tally)) => tally.subtract(path, *count),
                    _ => {}
                }
            }
        }
    });
    sums.values_mut()
        .flatten()
        .for_each(|tally| tally.named.truncate(NAMED_FILES));
    if let Some(error) = walked.err().or(unreadable) {
        sums.values_mut().for_each(|sum| *sum = Err(error.clone()));
    }
    sums
}

impl Tally {
    fn add(&mut self, path: &BStr, hits: u32, start: &Self) {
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

    fn subtract(&mut self, path: &BStr, hits: u32) {
        self.hits = self.hits.saturating_sub(hits.into());
        self.files = self.files.saturating_sub(1);
        self.named.retain(|name| name != path);
    }
}
