//! Finds the commit at which an anchor stopped holding.

use crate::repo::{Commit, Repo, Snapshot};

/// How far back along first parents the search goes.
const MAX_COMMITS: usize = 20_000;
/// How many commits after its pin may bring the code that an anchor was recorded from.
const MAX_DELAY: usize = 50;

/// The first parents of a commit, newest first, read only as far as they are needed.
pub struct Ancestry<'r> {
    repo: &'r Repo,
    commits: Vec<Commit>,
}

pub struct Break {
    pub last_good: Snapshot,
    /// Absent when the tip holds, so that uncommitted changes did it.
    pub culprit: Option<Commit>,
}

impl<'r> Ancestry<'r> {
    pub fn new(repo: &'r Repo, tip: Option<Commit>) -> Self {
        Self {
            repo,
            commits: Vec::from_iter(tip),
        }
    }

    /// Back to the pin, or to the first commit that is older.
    fn since(&mut self, pin: Option<&Commit>) -> &[Commit] {
        let is_start =
            |commit: &Commit| pin.is_some_and(|pin| commit.id == pin.id || commit.time < pin.time);
        let mut reached = self.commits.iter().position(is_start);
        while reached.is_none()
            && self.commits.len()
                < if pin.is_some() {
                    MAX_COMMITS
                } else {
                    MAX_DELAY
                }
        {
            let Some(parent) = self
                .commits
                .last()
                .and_then(|last| self.repo.commit(*last.parents.first()?))
            else {
                break;
            };
            reached = is_start(&parent).then_some(self.commits.len());
            self.commits.push(parent);
        }
        let end = reached.map_or(
            if pin.is_some() { usize::MAX } else { MAX_DELAY },
            |index| index + 1,
        );
        &self.commits[..end.min(self.commits.len())]
    }

    /// `holds` gives `None` for a snapshot that it cannot read, and then nothing is blamed.
    pub fn find_break(
        &mut self,
        pin: Option<&Commit>,
        holds: &mut dyn FnMut(Snapshot) -> Option<bool>,
    ) -> Option<Break> {
        let repo = self.repo;
        let commits = self.since(pin);
        let tip = commits.first()?;
        if holds(tip.snapshot)? {
            return Some(Break {
                last_good: tip.snapshot,
                culprit: None,
            });
        }
        let mut oldest_first = (1..commits.len()).rev().take(MAX_DELAY);
        let (mut bad, mut good) = (
            0,
            oldest_first.find(|&index| holds(commits[index].snapshot) == Some(true))?,
        );
        while good - bad > 1 {
            let middle = bad.midpoint(good);
            *if holds(commits[middle].snapshot)? {
                &mut good
            } else {
                &mut bad
            } = middle;
        }
        let culprit =
            branch_commit(repo, &commits[bad], holds).unwrap_or_else(|| commits[bad].clone());
        Some(Break {
            last_good: commits[good].snapshot,
            culprit: Some(culprit),
        })
    }
}

/// For a merge, the commit on the merged branch that did it.
fn branch_commit(
    repo: &Repo,
    merge: &Commit,
    holds: &mut dyn FnMut(Snapshot) -> Option<bool>,
) -> Option<Commit> {
    let mut culprit = None;
    for commit in repo
        .first_parents(repo.commit(*merge.parents.get(1)?)?)
        .take(MAX_DELAY)
    {
        if holds(commit.snapshot)? {
            return culprit;
        }
        culprit = Some(commit);
    }
    None
}
