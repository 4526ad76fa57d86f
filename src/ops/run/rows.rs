//! Which of a test's parameters, subtests or subclasses fail, from one run to the next.
//!
//! A filter or a shard may run only some of these rows, so a pass alone says nothing of the rest.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use crate::suite::{Observation, TestResult};

/// Enough to tell one test's rows apart. A row's name is not stored, since it may hold any data.
const DIGEST_BYTES: usize = 6;

/// The result of each row in one run, by the digest of its name.
#[derive(Default)]
pub struct Rows(BTreeMap<String, TestResult>);

impl Rows {
    pub fn of(seen: &Observation) -> Self {
        let digest = |name: &String| hex::encode(&Sha256::digest(name)[..DIGEST_BYTES]);
        let rows = seen.rows.iter();
        Self(rows.map(|(name, &result)| (digest(name), result)).collect())
    }

    /// Those that failed now, and those that failed before and are not shown to be mended.
    pub fn failing(&self, before: &BTreeSet<String>, is_whole: bool) -> BTreeSet<String> {
        let is_open = |row: &&String| match self.0.get(*row) {
            Some(&result) => result != TestResult::Passed,
            // A whole run shows that there is no such row any more.
            None => !is_whole,
        };
        let failed = self.0.iter().filter(|(_, it)| **it == TestResult::Failed);
        let failed = failed.map(|(row, _)| row);
        before
            .iter()
            .filter(is_open)
            .chain(failed)
            .cloned()
            .collect()
    }
}
