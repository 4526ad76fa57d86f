//! Counts along the files that differ between two snapshots.
//!
//! A first walk finds the blobs to read, each is scanned once, and a second walk adds up the hits.

use std::collections::BTreeMap;

use gix::hashtable::HashMap;
use rayon::iter::{IntoParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::tally::{Hits, NAMED_FILES, Needles, Question, Tally, Wanted};
use crate::error::Result;
use crate::progress::Progress;
use crate::repo::{BStr, Form, ObjectId, Repo, Scope, Snapshot};

pub struct CountPlan<'q> {
    pub question: Question<'q>,
    /// An earlier snapshot and its tally, to start from.
    pub base: Option<(Snapshot, Tally)>,
}

impl<'q> CountPlan<'q> {
    fn route(&self) -> Route<'q> {
        Route {
            from: self.base.as_ref().map(|&(snapshot, _)| snapshot),
            to: self.question.snapshot,
            since: self.question.since,
            scope: self.question.scope,
            form: self.question.form,
        }
    }

    fn needle(&self) -> u32 {
        self.question.needle as u32
    }
}

/// The files between two snapshots. All questions with the same route share its walks.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Route<'q> {
    from: Option<Snapshot>,
    to: Snapshot,
    since: Option<Snapshot>,
    scope: &'q Scope,
    form: Form,
}

/// The tally that each needle starts a route with.
type Starts = BTreeMap<u32, Tally>;
type Scanned = HashMap<ObjectId, Scan>;

/// The hits in one blob.
struct Scan {
    stored: Result<Hits>,
    /// Those in what it points to, if it is an LFS pointer and a route asked.
    behind_pointer: Option<Result<Hits>>,
}

impl Scan {
    fn hits(&self, form: Form) -> &Result<Hits> {
        match (form, &self.behind_pointer) {
            (Form::Content, Some(hits)) => hits,
            _ => &self.stored,
        }
    }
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
                visit(path, None, new);
            });
        };
        let mut outcome = Ok(());
        repo.diff(from, self.to, self.scope, &mut |path, old, new| {
            // A file that is as it was in `since` counts at neither end.
            match self.since.map_or(Ok(None), |since| repo.file(since, path)) {
                Ok(same) => visit(
                    path,
                    old.filter(|_| old != same),
                    new.filter(|_| new != same),
                ),
                Err(error) => outcome = Err(error),
            }
        })?;
        outcome
    }
}

/// Answers in the order of the plans.
pub fn count(repo: &Repo, needles: &impl Needles, plans: &[CountPlan]) -> Vec<Result<Tally>> {
    let mut routes: BTreeMap<Route, Starts> = BTreeMap::new();
    for plan in plans {
        let start = plan.base.as_ref().map(|(_, tally)| tally.clone());
        let starts = routes.entry(plan.route()).or_default();
        starts.insert(plan.needle(), start.unwrap_or_default());
    }
    let scanned = scan(repo, needles, reads(repo, needles.len(), &routes));
    let sums: BTreeMap<_, _> = routes
        .par_iter()
        .map(|(route, starts)| (route, sum(repo, route, starts, &scanned)))
        .collect();
    let answer = |plan: &CountPlan| sums[&plan.route()][&plan.needle()].clone();
    plans.iter().map(answer).collect()
}

/// What to look for in one blob.
struct Read {
    /// A hash of the blob's path, to bring the versions of one file together.
    file: u32,
    wanted: Wanted,
    wants_content: bool,
}

fn reads(repo: &Repo, needles: usize, routes: &BTreeMap<Route, Starts>) -> Vec<(ObjectId, Read)> {
    let mut reads: HashMap<ObjectId, Read> = HashMap::default();
    for (route, starts) in routes {
        let mut asked = Wanted::with_capacity(needles);
        asked.extend(starts.keys().map(|&needle| needle as usize));
        // The second walk meets the same error, and reports it.
        let _ = route.walk(repo, |path, old, new| {
            for blob in old.into_iter().chain(new) {
                let read = reads.entry(blob).or_insert_with(|| Read {
                    file: crc32fast::hash(path),
                    wanted: Wanted::new(),
                    wants_content: false,
                });
                read.wanted.union_with(&asked);
                read.wants_content |= route.form == Form::Content;
            }
        });
    }
    // Versions of a file are deltas of each other. Read in a row, they find their base inflated.
    let mut reads = Vec::from_iter(reads);
    reads.sort_unstable_by_key(|(_, read)| read.file);
    reads
}

fn scan(repo: &Repo, needles: &impl Needles, reads: Vec<(ObjectId, Read)>) -> Scanned {
    let progress = Progress::new("Searching", reads.len());
    let scan_one = |(blob, read): (ObjectId, Read)| {
        progress.step();
        let hits_in = |data: Result<Vec<u8>>| data.map(|data| needles.scan(&data, &read.wanted));
        let stored = repo.blob(blob);
        let content = match &stored {
            Ok(stored) if read.wants_content => repo.lfs_content(stored),
            _ => None,
        };
        let scan = Scan {
            stored: hits_in(stored),
            behind_pointer: content.map(hits_in),
        };
        (blob, scan)
    };
    let scanned: Vec<_> = reads.into_par_iter().map(scan_one).collect();
    scanned.into_iter().collect()
}

fn sum(
    repo: &Repo,
    route: &Route,
    starts: &Starts,
    scanned: &Scanned,
) -> BTreeMap<u32, Result<Tally>> {
    let mut sums: BTreeMap<u32, Result<Tally>> = starts
        .iter()
        .map(|(&needle, start)| (needle, Ok(start.clone())))
        .collect();
    let mut unreadable = None;
    let walked = route.walk(repo, |path, old, new| {
        for (blob, adding) in [(old, false), (new, true)] {
            let scan = blob.and_then(|blob| scanned.get(&blob));
            let hits = match scan.map(|scan| scan.hits(route.form)) {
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
    let failure = walked.err().or(unreadable);
    for sum in sums.values_mut() {
        if let Some(error) = &failure {
            *sum = Err(error.clone());
        } else if let Ok(tally) = sum {
            tally.named.truncate(NAMED_FILES);
        }
    }
    sums
}
