//! Finishing a join that stopped, or doing over one that was made as plain text.

use std::ffi::OsStr;

use crate::error::{Error, Result};
use crate::merge::Mode;
use crate::ops::Workspace;
use crate::ops::join::mentions::report_mentions;
use crate::ops::join::repair::{NO_MERGE_DID_THIS, rejoin, repair};
use crate::ops::join::sides::{SideBytes, keeper, settle, verified};
use crate::ops::join::{Attempt, Decide, JoinOutcome};
use crate::repo::{Commit, ObjectId};

/// Joins the catalog if it needs that, and stages the result.
pub fn resolve(ws: &Workspace, decide: Decide) -> Result<JoinOutcome> {
    let path = ws.tracked_path()?;
    let head = ws.repo.head()?;
    let merging = ws.repo.merge_heads();
    let attempt = if let Some(stages) = ws.repo.conflict_stages(path)? {
        let mode = if !merging.is_empty() || ws.repo.is_squashing() {
            Mode::Merge
        } else {
            Mode::Replay
        };
        join_stages(ws, stages, mode, decide)?
    } else if let Err(damage) = verified(ws.load(), &ws.file.name, NO_MERGE_DID_THIS) {
        do_over(ws, head.as_ref(), &merging, damage, decide)?
    } else {
        return Ok(JoinOutcome::default());
    };
    let joined = match attempt {
        Ok(joined) => joined,
        Err(conflicts) => return Ok(JoinOutcome::stopped(conflicts)),
    };
    ws.replace(|| Ok((joined.catalog, ())))?;
    let add = [OsStr::new("add"), OsStr::new("--"), ws.file.path.as_ref()];
    ws.repo.run_git(&add)?;
    report_mentions(
        ws,
        &joined.renumbered,
        head.map(|head| head.snapshot),
        merging.first().map(|commit| commit.snapshot),
    );
    Ok(JoinOutcome::written(joined.renumbered))
}

/// Joins the three versions that the index holds during a conflict.
fn join_stages(
    ws: &Workspace,
    [base, ours, theirs]: [Option<ObjectId>; 3],
    mode: Mode,
    decide: Decide,
) -> Result<Attempt> {
    let read = |stage: Option<ObjectId>| match stage {
        Some(blob) => ws.repo.blob(blob),
        None => Ok(Vec::new()),
    };
    let bytes = SideBytes {
        base: read(base)?,
        ours: read(ours)?,
        theirs: read(theirs)?,
    };
    let sides = bytes.parse(mode)?;
    let keeper = keeper(ws, &sides, Some(&bytes))?;
    settle(ws, &sides, mode, &keeper, decide)
}

/// Damage that is neither committed nor from a merge under way is a hand edit, and stays an error.
fn do_over(
    ws: &Workspace,
    head: Option<&Commit>,
    merging: &[Commit],
    damage: Error,
    decide: Decide,
) -> Result<Attempt> {
    let Some(head) = head else {
        return Err(damage);
    };
    if !merging.is_empty() {
        return rejoin(ws, head, merging, decide, 0);
    }
    let committed = ws.catalog_bytes(head.snapshot)?;
    if committed.map(without_returns) != ws.file.bytes()?.map(without_returns) {
        return Err(damage);
    }
    repair(ws, head, decide, 0)
}

/// A checkout may have changed the line ends.
fn without_returns(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.retain(|&byte| byte != b'\r');
    bytes
}
