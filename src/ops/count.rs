//! Running one search.

use serde::Serialize;

use super::Workspace;
use crate::anchor::why_unsearchable;
use crate::error::Result;
use crate::repo::{Cache, Scope, Target};
use crate::search::{Batch, Pattern, Question, tally};

#[derive(Serialize, schemars::JsonSchema)]
pub struct Count {
    /// Lines that match.
    pub hits: u64,
    /// Files that have such a line.
    pub files: usize,
}

pub fn count(ws: &Workspace, pattern: Pattern, scope: &Scope, target: &Target) -> Result<Count> {
    let snapshot = ws.repo.snapshot(target, scope)?;
    pattern
        .warning()
        .into_iter()
        .for_each(|warning| ws.warn(warning));
    why_unsearchable(&ws.repo, snapshot, scope)?
        .into_iter()
        .for_each(|why| ws.warn(format!("Nothing was searched there: {why}.")));
    let question = Question {
        needle: 0,
        scope,
        snapshot,
        since: None,
        pinned: false,
    };
    let tally = tally(
        &ws.repo,
        &Cache::default(),
        &Batch::new(&[pattern]),
        &[question],
    )
    .remove(0)?;
    Ok(Count {
        hits: tally.hits,
        files: tally.files,
    })
}
