//! The code that the tests run on, and whether it is older than an earlier result's.

use std::path::PathBuf;

use super::RunOptions;
use crate::catalog::TestRecord;
use crate::error::Result;
use crate::ops::Workspace;
use crate::repo::{ObjectId, Repo, Scope, Snapshot, Target};
use crate::suite::reports_at;

pub(super) struct Tested {
    pub snapshot: Snapshot,
    pub commit: ObjectId,
    pub dirty: bool,
    /// It is what the working tree holds.
    is_present: bool,
}

impl Tested {
    pub fn find(ws: &Workspace, options: &RunOptions) -> Result<Self> {
        let reports = reports_at(&options.junit);
        if let Some(name) = &options.at {
            let commit = ws.repo.resolve(name)?;
            return Ok(Self {
                snapshot: commit.snapshot,
                commit: commit.id,
                dirty: false,
                is_present: !differ(&ws.repo, commit.snapshot, ws.present()?, &reports)?,
            });
        }
        let snapshot = ws
            .repo
            .snapshot(&Target::WorkingTree, &Scope::everything())?;
        Ok(Self {
            snapshot,
            commit: ws.repo.head_or_zeros()?,
            dirty: differ(&ws.repo, ws.repo.head_snapshot()?, snapshot, &reports)?,
            is_present: true,
        })
    }

    /// Whether the code of that result may have changes that this lacks.
    pub fn may_predate(&self, repo: &Repo, result: &TestRecord) -> Result<bool> {
        let theirs = repo.parse_id(&result.commit);
        let is_behind = theirs.is_some_and(|id| id != self.commit && has(repo, id, self.commit));
        if self.is_present {
            return Ok(is_behind && !self.dirty);
        }
        // A result is not written again while it stays the same, so it may be as new as `HEAD`.
        let lacks_head = !has(repo, self.commit, repo.head_or_zeros()?);
        Ok(is_behind || lacks_head || result.dirty)
    }
}

/// Whether `ancestor` is in the history of `tip`, as far as this clone shows.
fn has(repo: &Repo, tip: ObjectId, ancestor: ObjectId) -> bool {
    let (Some(tip), Some(ancestor)) = (repo.commit(tip), repo.commit(ancestor)) else {
        return false;
    };
    let bases = repo.merge_bases(&tip, &ancestor);
    bases.iter().any(|base| base.id == ancestor.id)
}

/// The reports are no part of the code, so they do not count.
fn differ(repo: &Repo, old: Snapshot, new: Snapshot, reports: &[PathBuf]) -> Result<bool> {
    let reports: Vec<String> = reports
        .iter()
        .filter_map(|report| repo.path_from_root(report).ok())
        .collect();
    let mut differs = false;
    repo.diff(old, new, &Scope::everything(), &mut |path, _, _| {
        differs |= !reports.iter().any(|report| *path == *report);
    })?;
    Ok(differs)
}
