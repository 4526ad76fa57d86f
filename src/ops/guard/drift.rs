//! Warning of names that a change removes while documents keep them.

use crate::audit::AuditSettings;
use crate::audit::drift::{self, Drift};
use crate::audit::rules::drift::RULE;
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::notice::HistoryNotice;
use crate::repo::{Settings, Snapshot};

/// Drift never blocks, so neither does a failure to look for it.
pub(super) fn between(
    ws: &Workspace,
    settings: Settings,
    old: Snapshot,
    new: Snapshot,
) -> Vec<Drift> {
    search(ws, settings, old, new).unwrap_or_else(|error| {
        ws.notify(HistoryNotice::DriftNotSearched(error));
        Vec::new()
    })
}

fn search(ws: &Workspace, settings: Settings, old: Snapshot, new: Snapshot) -> Result<Vec<Drift>> {
    let settings = AuditSettings::of(settings)?;
    if settings.severity(RULE.id, RULE.severity).is_none() {
        return Ok(Vec::new());
    }
    drift::find(&ws.repo, old, new, &|path| !settings.ignores(path))
}
