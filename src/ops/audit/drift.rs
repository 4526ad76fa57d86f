//! Adds what the change since a revision removed while documents keep it.

use super::{AuditOptions, State, documents};
use crate::audit::Registry;
use crate::audit::drift::{self, Drift};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::notice::HistoryNotice;

pub(super) fn add(
    ws: &Workspace,
    options: &AuditOptions,
    state: &State,
    revision: &str,
    registry: &mut Registry,
) -> Result<()> {
    let old = ws.repo.resolve(revision)?.snapshot;
    let mut named = documents::named(ws, &options.documents, state.snapshot)?;
    named.sort();
    let is_wanted = |path: &str| {
        let is_named = named.binary_search_by(|it| it.as_str().cmp(path)).is_ok();
        (named.is_empty() || is_named) && !state.settings.ignores(path)
    };
    let touches_scope = |drift: &Drift| {
        let mut places = drift.mentions.iter().chain([&drift.removed_from]);
        places.any(|place| options.scope.contains(place.path.as_bytes()))
    };
    match drift::find(&ws.repo, old, state.snapshot, &is_wanted) {
        Ok(mut found) => {
            found.retain(touches_scope);
            drift::add_findings(registry, &found);
        }
        Err(error) => ws.notify(HistoryNotice::DriftNotSearched(error)),
    }
    Ok(())
}
