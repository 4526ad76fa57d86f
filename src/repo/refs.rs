//! From names to object ids. gix reads refs that are files, and git is asked about a reftable.

use std::path::Path;

use gix::refs::FullName;

use super::command::GitRun;
use super::{BString, ObjectId, Repo, failed};
use crate::error::Result;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RefStorage {
    Files,
    /// A reftable, or whatever else only git can read.
    Other,
}

impl RefStorage {
    pub fn of(git: &gix::Repository) -> Self {
        match git.config_snapshot().string("extensions.refStorage") {
            Some(format) if format != "files" => Self::Other,
            _ => Self::Files,
        }
    }
}

/// The branch that `HEAD` is on, even before its first commit. `None` if it is detached.
pub(super) fn branch_from_git(here: &Path) -> Result<Option<FullName>> {
    let name = GitRun::new(here, &["symbolic-ref", "--quiet", "HEAD"])?.answer()?;
    Ok(name.and_then(|name| BString::from(name).try_into().ok()))
}

impl Repo {
    /// The object that a revision names, as `git rev-parse` reads it.
    pub(super) fn id_named(&self, revision: &str) -> Result<Option<ObjectId>> {
        if self.ref_storage == RefStorage::Files {
            let id = self.git().rev_parse_single(revision);
            return Ok(id.ok().map(gix::Id::detach));
        }
        let arguments = [
            "rev-parse",
            "--quiet",
            "--verify",
            "--end-of-options",
            revision,
        ];
        let hex = GitRun::new(&self.here, &arguments)?.answer()?;
        Ok(hex.and_then(|hex| ObjectId::from_hex(&hex).ok()))
    }

    /// Whether a `HEAD` that names no commit is a branch that has none yet, and not damage.
    pub(super) fn is_unborn(&self) -> Result<bool> {
        if self.ref_storage == RefStorage::Files {
            let head = self.git().head();
            let head = head.map_err(|error| failed("read HEAD", &error))?;
            return Ok(head.is_unborn());
        }
        Ok(self.id_named("HEAD")?.is_none() && branch_from_git(&self.here)?.is_some())
    }
}
