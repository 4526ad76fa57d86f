//! Looks for copies of an anchor's text in other files, at the time that it is pinned.
//!
//! Once the pinned commit is gone, only this can tell a copy that was moved from one that was
//! always there.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rayon::iter::{IntoParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::fingerprint::Resemblance;
use crate::repo::{BString, Repo, Scope, Snapshot};

/// With more files of its type than this, reading them would make `attach` slow.
const MAX_FILES: usize = 5_000;
/// The files are all held in memory.
const MAX_BYTES: usize = 128 << 20;
/// Past those limits a twin is assumed, one that only a copy with all its neighbours can beat.
const ASSUMED_SCORE: u8 = Resemblance::BEST - 1;

/// The path and content of each file with one extension.
type Siblings = Arc<Vec<(BString, Vec<u8>)>>;

pub struct TwinFinder<'r> {
    repo: &'r Repo,
    snapshot: Snapshot,
    /// Read once for all anchors. `None` where there is too much to read.
    by_extension: Mutex<HashMap<Option<OsString>, Option<Siblings>>>,
}

pub fn extension(path: &str) -> Option<&OsStr> {
    Path::new(path).extension()
}

impl<'r> TwinFinder<'r> {
    pub fn new(repo: &'r Repo, snapshot: Snapshot) -> Self {
        Self {
            repo,
            snapshot,
            by_extension: Mutex::default(),
        }
    }

    /// The highest score among the other files with this one's extension.
    pub fn best_score(&self, path: &str, score: impl Fn(&[u8]) -> Option<u8> + Sync) -> Option<u8> {
        let Some(siblings) = self.siblings(extension(path)) else {
            return Some(ASSUMED_SCORE);
        };
        let others = siblings.par_iter().filter(|(other, _)| other != path);
        others.filter_map(|(_, data)| score(data)).max()
    }

    fn siblings(&self, extension: Option<&OsStr>) -> Option<Siblings> {
        let mut known = self.by_extension.lock().ok()?;
        let entry = known.entry(extension.map(OsStr::to_owned));
        entry.or_insert_with(|| self.read_all(extension)).clone()
    }

    fn read_all(&self, wanted: Option<&OsStr>) -> Option<Siblings> {
        let mut files = self.repo.files(self.snapshot, &Scope::everything()).ok()?;
        files.retain(|(path, _)| extension(&path.to_string()) == wanted);
        if files.len() > MAX_FILES {
            return None;
        }
        let bytes_read = AtomicUsize::new(0);
        let read = |(path, blob)| {
            let data = self.repo.blob(blob).ok()?;
            let before = bytes_read.fetch_add(data.len(), Ordering::Relaxed);
            (before < MAX_BYTES).then_some((path, data))
        };
        let siblings: Option<Vec<_>> = files.into_par_iter().map(read).collect();
        siblings.map(Arc::new)
    }
}
