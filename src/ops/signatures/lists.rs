//! Reading the lists of allowed and revoked keys, so that a branch can only make them stricter.

use std::path::PathBuf;

use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::baseline::Baseline;
use crate::ops::notice::SigningNotice;
use crate::repo::{ByteSlice, Snapshot};
use crate::signing::Signers;
use crate::text::read_bytes;

/// Without a baseline, the lists are taken as they are on disk.
pub fn signers(ws: &Workspace, baseline: Option<&Baseline>) -> Result<Signers> {
    let allowed = List::at(ws, Signers::path(&ws.repo)?);
    let allowed = match baseline {
        Some(baseline) => allowed_since(&allowed, baseline)?,
        None => vec![read_bytes(&allowed.path)?],
    };
    let revoked = match Signers::revocations_path(&ws.repo)? {
        Some(path) => revocations(&List::at(ws, path), baseline)?,
        None => Vec::new(),
    };
    Ok(Signers { allowed, revoked })
}

/// A branch can take a signer off a tracked list, and cannot add one.
fn allowed_since(list: &List, baseline: &Baseline) -> Result<Vec<Vec<u8>>> {
    let Some(agreed) = list.agreed_versions(baseline)?.into_iter().next() else {
        let Some(path) = list.path_if_on_branch()? else {
            return Ok(vec![read_bytes(&list.path)?]);
        };
        let revision = baseline.name.clone();
        list.ws
            .notify(SigningNotice::NoSignersFile { revision, path });
        return Ok(Vec::new());
    };
    let own = list.on_branch()?.unwrap_or_default();
    let inherited = list.version_in(baseline.before_change().snapshot)?;
    // A branch that is only behind has not removed those who were added since.
    if own.lines().eq(inherited.unwrap_or_default().lines()) {
        return Ok(vec![agreed]);
    }
    Ok(vec![agreed, own])
}

/// A key that either side revokes is revoked.
fn revocations(list: &List, baseline: Option<&Baseline>) -> Result<Vec<Vec<u8>>> {
    let mut versions = Vec::from_iter(list.on_branch()?);
    if let Some(baseline) = baseline {
        versions.extend(list.agreed_versions(baseline)?);
    }
    versions.dedup();
    if versions.is_empty() {
        let path = list.path.clone();
        list.ws.notify(SigningNotice::NoRevocationFile(path));
    }
    Ok(versions)
}

/// A file that git's config names.
struct List<'w> {
    ws: &'w Workspace,
    path: PathBuf,
    /// From the root, unless it lies outside the repository.
    inside: Option<String>,
}

impl<'w> List<'w> {
    fn at(ws: &'w Workspace, path: PathBuf) -> Self {
        let inside = ws.repo.path_from_root(&path).ok();
        Self { ws, path, inside }
    }

    fn version_in(&self, snapshot: Snapshot) -> Result<Option<Vec<u8>>> {
        let Some(inside) = &self.inside else {
            return Ok(None);
        };
        let blob = self.ws.repo.file_behind_links(snapshot, inside)?;
        blob.map(|blob| self.ws.repo.blob(blob)).transpose()
    }

    fn agreed_versions(&self, baseline: &Baseline) -> Result<Vec<Vec<u8>>> {
        let mut versions = Vec::new();
        for commit in baseline.agreed() {
            versions.extend(self.version_in(commit.snapshot)?);
        }
        Ok(versions)
    }

    /// A sparse or bare clone has it only in `HEAD`.
    fn on_branch(&self) -> Result<Option<Vec<u8>>> {
        if self.path.exists() {
            return read_bytes(&self.path).map(Some);
        }
        self.version_in(self.ws.repo.head_snapshot()?)
    }

    /// Its path from the root, if the branch has committed it or `git add` would.
    fn path_if_on_branch(&self) -> Result<Option<String>> {
        let Some(inside) = &self.inside else {
            return Ok(None);
        };
        let repo = &self.ws.repo;
        let is_on_branch = self.version_in(repo.head_snapshot()?)?.is_some()
            || repo.entry(self.ws.present()?, inside)?.is_some();
        Ok(is_on_branch.then(|| inside.clone()))
    }
}
