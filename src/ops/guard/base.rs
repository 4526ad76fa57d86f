//! Choosing the states that `check` compares with. None of them is the state being judged.

use crate::catalog::Catalog;
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::baseline::Baseline;
use crate::ops::guard::{CheckOptions, Earlier};
use crate::repo::{Scope, Snapshot};

#[derive(Default)]
pub(super) struct Bases {
    /// For the catalog's history.
    pub baseline: Option<Baseline>,
    /// The code before the change, for drift.
    pub code: Option<Snapshot>,
    /// What failed in one of these does not count. Empty without `--changed`.
    pub earlier: Vec<Earlier>,
}

impl Bases {
    /// `fork` is what [`CheckOptions::fork`] found.
    pub fn choose(
        ws: &Workspace,
        options: &CheckOptions,
        fork: Option<Baseline>,
        catalog: &Catalog,
        present: Snapshot,
    ) -> Result<Self> {
        let Some(mut baseline) = fork else {
            return Ok(Self::default());
        };
        let is_edited = has_uncommitted_code(ws, ws.repo.head_snapshot()?, present);
        let forked_from = baseline.bases[0].snapshot;
        // Whoever names `HEAD` asks about uncommitted work. A stray file in CI asks for nothing.
        if !(is_edited && options.revision() == Some("HEAD")) {
            baseline.go_past_head(ws, catalog)?;
        }
        if options.against.is_some() {
            baseline.go_past_push(ws, catalog)?;
        }
        let code = if is_edited && options.revision().is_some() {
            forked_from
        } else {
            baseline.before_change().snapshot
        };
        let earlier = match &options.changed {
            Some(name) => earlier_states(ws, name, catalog, is_edited)?,
            None => Vec::new(),
        };
        Ok(Self {
            baseline: Some(baseline),
            code: Some(code),
            earlier,
        })
    }
}

impl CheckOptions {
    fn revision(&self) -> Option<&str> {
        self.against.as_deref().or(self.changed.as_deref())
    }

    /// Where the branch left the revision that was asked for.
    pub(super) fn fork(&self, ws: &Workspace) -> Result<Option<Baseline>> {
        if self.no_history {
            return Ok(None);
        }
        Baseline::named_or_default(ws, self.revision())
    }
}

fn earlier_states(
    ws: &Workspace,
    revision: &str,
    catalog: &Catalog,
    is_edited: bool,
) -> Result<Vec<Earlier>> {
    let Some(mut baseline) = Baseline::named_or_default(ws, Some(revision))? else {
        return Ok(Vec::new());
    };
    if !is_edited {
        baseline.go_past_head(ws, catalog)?;
    }
    let mut states = Vec::new();
    if !baseline.is_first_commit() {
        for commit in baseline.bases {
            let catalog = Some(ws.past_catalog(&commit)?);
            states.push(Earlier { commit, catalog });
        }
    }
    Ok(states)
}

/// A new and empty file does not count: the shell has made it to take this command's report.
fn has_uncommitted_code(ws: &Workspace, head: Snapshot, present: Snapshot) -> bool {
    let mut differs = false;
    let everything = Scope::everything();
    let compared = ws
        .repo
        .diff(head, present, &everything, &mut |_, old, new| {
            differs |= old.is_some() || new.is_some_and(|blob| !blob.is_empty_blob());
        });
    differs || compared.is_err()
}
