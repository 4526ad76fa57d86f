//! Running one search.

use serde::Serialize;

use crate::anchor::why_unsearchable;
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::notice::LookupNotice;
use crate::repo::{Cache, Form, Scope, Snapshot, Target};
use crate::search::{Batch, Pattern, Question, Tally, tally};

#[derive(Serialize, schemars::JsonSchema)]
pub struct Count {
    /// Lines that match.
    pub hits: u64,
    /// Files that have such a line.
    pub files: usize,
}

pub fn count(ws: &Workspace, pattern: Pattern, scope: &Scope, target: &Target) -> Result<Count> {
    let snapshot = ws.repo.snapshot(target, scope)?;
    warn_if_misleading(ws, &pattern);
    if let Some(why) = why_unsearchable(&ws.repo, snapshot, scope)? {
        ws.notify(LookupNotice::NothingSearched(why.to_string()));
    }
    let Tally { hits, files, .. } = search(ws, &[pattern], scope, snapshot, None).remove(0)?;
    Ok(Count { hits, files })
}

pub(super) fn warn_if_misleading(ws: &Workspace, pattern: &Pattern) {
    if let Some(how) = pattern.warning() {
        ws.notify(LookupNotice::MisleadingPattern(how.to_string()));
    }
}

/// One tally for each pattern, leaving out the files that are the same in `since`.
pub(super) fn search(
    ws: &Workspace,
    patterns: &[Pattern],
    scope: &Scope,
    snapshot: Snapshot,
    since: Option<Snapshot>,
) -> Vec<Result<Tally>> {
    let question = |needle| Question {
        needle,
        scope,
        snapshot,
        since,
        form: Form::Content,
        pinned: false,
    };
    let questions: Vec<Question> = (0..patterns.len()).map(question).collect();
    // These are asked once, so a cache would only grow.
    let no_cache = Cache::default();
    tally(&ws.repo, &no_cache, &Batch::new(patterns), &questions)
}
