//! Finding the commit that last changed the catalog.

use crate::catalog::Catalog;
use crate::error::Result;
use crate::merge;
use crate::ops::Workspace;
use crate::ops::baseline::no_history;
use crate::repo::Commit;

pub(super) struct LastChange {
    pub commit: Commit,
    /// Empty if the catalog has been the same since the first commit.
    pub parents: Vec<Commit>,
}

impl LastChange {
    /// Goes back along the first parents.
    pub fn find(ws: &Workspace, tip: &Commit) -> Result<Self> {
        let mut commit = tip.clone();
        loop {
            let parents = ws.parents_of(&commit).ok_or_else(|| {
                no_history("this clone lacks the commit before the catalog's last change")
            })?;
            match parents.split_first() {
                Some((first, merged)) if is_untouched(ws, &commit, first, merged)? => {
                    commit = first.clone();
                }
                _ => return Ok(Self { commit, parents }),
            }
        }
    }

    /// What to compare it with.
    pub fn bases(&self) -> Vec<Commit> {
        if self.parents.is_empty() {
            vec![self.commit.clone()]
        } else {
            self.parents.clone()
        }
    }
}

fn is_untouched(
    ws: &Workspace,
    commit: &Commit,
    first: &Commit,
    merged: &[Commit],
) -> Result<bool> {
    if !have_same_catalog(ws, first, commit)? {
        return Ok(false);
    }
    // A merge that keeps the first parent's catalog drops what the other side did to it.
    for other in merged {
        if ws.catalog_blob(other.snapshot)? != ws.catalog_blob(commit.snapshot)?
            && let Some(fork) = ws.repo.merge_bases(first, other).first()
            && !have_same_catalog(ws, fork, other)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn have_same_catalog(ws: &Workspace, old: &Commit, new: &Commit) -> Result<bool> {
    if ws.catalog_blob(old.snapshot)? == ws.catalog_blob(new.snapshot)? {
        return Ok(true);
    }
    let new = ws.catalog_as_committed(new);
    Ok(new.is_ok_and(|new| has_catalog(ws, old, &new)))
}

/// It goes by the records, since a checkout may have changed the line ends or the encoding.
pub(super) fn has_catalog(ws: &Workspace, commit: &Commit, catalog: &Catalog) -> bool {
    ws.catalog_as_committed(commit)
        .is_ok_and(|old| old == *catalog || merge::changes(&old, catalog).is_empty())
}
