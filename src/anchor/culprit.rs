//! Finds the commit at which an anchor stopped holding.

use schemars::JsonSchema;
use serde::Serialize;

use crate::repo::{Commit, Repo, Snapshot};

/// How far back along first parents the search goes, so that a huge history cannot stall it.
const MAX_COMMITS: usize = 20_000;
/// How many commits are tried one by one, where bisecting cannot work. An anchor that was recorded
/// from uncommitted code first holds some commits after its pin, though seldom more than a branch.
const MAX_TRIED: usize = 50;

/// Whether an anchor holds in a snapshot. `None` if that cannot be read, and nothing is blamed.
pub type HoldsIn<'f> = dyn FnMut(Snapshot) -> Option<bool> + 'f;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Culprit {
    pub commit: String,
    pub author: String,
    pub subject: String,
}

impl From<Commit> for Culprit {
    fn from(commit: Commit) -> Self {
        Self {
            commit: commit.id.to_string(),
            author: commit.author,
            subject: commit.subject,
        }
    }
}

/// The point in history at which an anchor stopped holding.
pub struct Break {
    pub last_good: Snapshot,
    /// Absent when the tip holds, so that uncommitted changes did it.
    pub culprit: Option<Culprit>,
}

/// The first parents of a commit, newest first, read only as far as they are needed.
pub struct Ancestry<'r> {
    repo: &'r Repo,
    commits: Vec<Commit>,
}

impl<'r> Ancestry<'r> {
    pub fn new(repo: &'r Repo, tip: Option<Commit>) -> Self {
        Self {
            repo,
            commits: Vec::from_iter(tip),
        }
    }

    pub fn find_break(&mut self, pin: Option<&Commit>, holds: &mut HoldsIn) -> Option<Break> {
        let repo = self.repo;
        let commits = self.since(pin);
        let tip = commits.first()?;
        if holds(tip.snapshot)? {
            return Some(Break {
                last_good: tip.snapshot,
                culprit: None,
            });
        }
        let mut oldest_first = (1..commits.len()).rev().take(MAX_TRIED);
        let mut good = oldest_first.find(|&index| holds(commits[index].snapshot) == Some(true))?;
        let mut bad = 0;
        while good - bad > 1 {
            let middle = bad.midpoint(good);
            if holds(commits[middle].snapshot)? {
                good = middle;
            } else {
                bad = middle;
            }
        }
        let on_branch = culprit_on_branch(repo, &commits[bad], holds);
        Some(Break {
            last_good: commits[good].snapshot,
            culprit: Some(on_branch.unwrap_or_else(|| commits[bad].clone()).into()),
        })
    }

    /// Back to the pin, or to the first commit that is older. Without a pin, only the latest few.
    fn since(&mut self, pin: Option<&Commit>) -> &[Commit] {
        let limit = if pin.is_some() {
            MAX_COMMITS
        } else {
            MAX_TRIED
        };
        let is_start =
            |commit: &Commit| pin.is_some_and(|pin| commit.id == pin.id || commit.time < pin.time);
        let mut count = 0;
        while count < limit
            && let Some(commit) = self.get(count)
        {
            count += 1;
            if is_start(commit) {
                break;
            }
        }
        &self.commits[..count]
    }

    /// The commit this many first parents back, if all the newer ones have been read.
    fn get(&mut self, index: usize) -> Option<&Commit> {
        if index == self.commits.len() {
            let parent = *self.commits.last()?.parents.first()?;
            self.commits.push(self.repo.commit(parent)?);
        }
        self.commits.get(index)
    }
}

/// For a merge, the commit on the merged branch that did it.
fn culprit_on_branch(repo: &Repo, merge: &Commit, holds: &mut HoldsIn) -> Option<Commit> {
    let branch_tip = repo.commit(*merge.parents.get(1)?)?;
    let mut culprit = None;
    for commit in repo.first_parents(branch_tip).take(MAX_TRIED) {
        if holds(commit.snapshot)? {
            return culprit;
        }
        culprit = Some(commit);
    }
    None
}
