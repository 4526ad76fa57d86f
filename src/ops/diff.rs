//! What happened to the catalog between two revisions.

use crate::catalog::Catalog;
use crate::error::{Code, Result};
use crate::merge::{self, Change};
use crate::ops::Workspace;
use crate::ops::baseline::unless_shallow;
use crate::repo::Commit;

pub(super) struct Endpoints {
    /// `None` before the first commit.
    pub old: Option<Commit>,
    /// `None` for the working tree.
    pub new: Option<Commit>,
}

/// `range` is `A`, `A..B` or `A...B`, as for `git diff`. By default, HEAD to the working tree.
pub fn diff(ws: &Workspace, range: Option<&str>) -> Result<Vec<Change>> {
    let endpoints = Endpoints::parse(ws, range)?;
    let new = match &endpoints.new {
        Some(commit) => catalog_of(ws, commit)?,
        None => ws.load_or_empty()?,
    };
    let old = match &endpoints.old {
        Some(commit) => catalog_of(ws, commit)?,
        None => Catalog::default(),
    };
    Ok(merge::changes(&old, &new))
}

impl Endpoints {
    pub fn parse(ws: &Workspace, range: Option<&str>) -> Result<Self> {
        let Some(range) = range else {
            return Ok(Self {
                old: ws.repo.head()?,
                new: None,
            });
        };
        let at = |name: &str| ws.repo.resolve(if name.is_empty() { "HEAD" } else { name });
        if let Some((old, new)) = range.split_once("...") {
            let old = at(old)?;
            let new = at(new)?;
            let Some(base) = ws.repo.merge_bases(&old, &new).into_iter().next() else {
                let message = "this clone has no history that the two share";
                let error = Code::NotFound.error(message, "Name two that have a common ancestor.");
                return Err(unless_shallow(ws, error));
            };
            return Ok(Self {
                old: Some(base),
                new: Some(new),
            });
        }
        Ok(match range.split_once("..") {
            Some((old, new)) => Self {
                old: Some(at(old)?),
                new: Some(at(new)?),
            },
            None => Self {
                old: Some(at(range)?),
                new: None,
            },
        })
    }
}

/// A hand edit should show in a diff, so a catalog is mended only if it cannot be read.
fn catalog_of(ws: &Workspace, commit: &Commit) -> Result<Catalog> {
    ws.catalog_as_committed(commit)
        .or_else(|_| ws.past_catalog(commit))
}
