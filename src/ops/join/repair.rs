//! Doing over a merge that joined catalogs as plain text, as a hosting service's button does.

use crate::catalog::Catalog;
use crate::error::{Code, Error, Result};
use crate::merge::{self, Joined, Mode, Sides};
use crate::ops::Workspace;
use crate::ops::join::sides::{keeper, settle, verified};
use crate::ops::join::{Attempt, Decide};
use crate::ops::past::short_name;
use crate::repo::Commit;

/// How many such merges in a row can be done over. Each takes stack, and a join of its own.
const MAX_REPAIRS: usize = 50;

pub(super) const NO_MERGE_DID_THIS: &str =
    "No merge did this. Run `git claims verify` to see how to mend it.";

/// The catalog of a commit, with any merge of plain text that broke it done over.
pub fn sound_catalog(ws: &Workspace, commit: &Commit) -> Result<Catalog> {
    match repair(ws, commit, &mut |_| None, 0)? {
        Ok(joined) => Ok(joined.catalog),
        Err(_) => Err(Code::Conflict.error(
            "a committed merge left the catalog in conflict",
            "Run `git claims resolve` on that branch.",
        )),
    }
}

/// `depth` is the number of merges that are being done over already.
pub(super) fn repair(
    ws: &Workspace,
    commit: &Commit,
    decide: Decide,
    depth: usize,
) -> Result<Attempt> {
    let committed = match ws.catalog_as_committed(commit) {
        Err(error) if error.code == Code::MissingObject => return Err(error),
        committed => committed,
    };
    let damage = match verified(committed, &short_name(commit), NO_MERGE_DID_THIS) {
        Ok(catalog) => {
            let renumbered = Vec::new();
            return Ok(Ok(Joined {
                catalog,
                renumbered,
            }));
        }
        Err(damage) => damage,
    };
    let mut parents = Vec::new();
    if depth < MAX_REPAIRS {
        parents = parents_of_last_change(ws, commit)?;
    }
    match parents.as_slice() {
        [parent] => repair_squash(ws, commit, parent, damage).map(Ok),
        [first, others @ ..] => rejoin(ws, first, others, decide, depth + 1),
        [] if ws.repo.is_shallow() => {
            Err(damage.with_hint("Get the merge's parents first: git fetch --unshallow"))
        }
        [] => Err(damage),
    }
}

/// The parents of the commit that made the catalog what it is. Empty if one cannot be read.
fn parents_of_last_change(ws: &Workspace, commit: &Commit) -> Result<Vec<Commit>> {
    let blob = ws.catalog_blob(commit.snapshot)?;
    let has_it = |older: &Commit| ws.catalog_blob(older.snapshot) == Ok(blob);
    let ancestors = ws.repo.first_parents(commit.clone());
    let origin = ancestors.take_while(has_it).last();
    let parents = origin.and_then(|origin| ws.parents_of(&origin));
    Ok(parents.unwrap_or_default())
}

/// A squash button merges as text too, and leaves only the published parent.
fn repair_squash(
    ws: &Workspace,
    commit: &Commit,
    parent: &Commit,
    damage: Error,
) -> Result<Joined> {
    let bytes = ws.catalog_bytes(commit.snapshot)?;
    let catalog = bytes.and_then(|bytes| Catalog::parse_loosely(&bytes));
    let Some(catalog) = catalog.filter(|catalog| catalog.problems().is_empty()) else {
        return Err(damage);
    };
    let repaired = merge::separate_duplicates(catalog, &sound_catalog(ws, parent)?);
    match Catalog::parse(&repaired.catalog.render(), "") {
        Ok(_) => Ok(repaired),
        Err(_) => Err(damage),
    }
}

/// Joins the catalogs of a merge's parents, one after another.
pub(super) fn rejoin(
    ws: &Workspace,
    first: &Commit,
    others: &[Commit],
    decide: Decide,
    depth: usize,
) -> Result<Attempt> {
    let mut so_far = repair(ws, first, decide, depth)?;
    for other in others {
        let (ours, theirs) = match (so_far, repair(ws, other, decide, depth)?) {
            (Ok(ours), Ok(theirs)) => (ours, theirs),
            (Err(conflicts), _) | (_, Err(conflicts)) => return Ok(Err(conflicts)),
        };
        let bases = ws.repo.merge_bases(first, other);
        let base = bases.first().and_then(|base| sound_catalog(ws, base).ok());
        let sides = Sides {
            base: base.unwrap_or_default(),
            ours: ours.catalog,
            theirs: theirs.catalog,
        };
        let keeper = keeper(ws, &sides, None)?;
        so_far = settle(ws, &sides, Mode::Merge, &keeper, decide)?;
        if let Ok(joined) = &mut so_far {
            joined.renumbered.splice(..0, ours.renumbered);
        }
    }
    Ok(so_far)
}
