//! Telling the loss of a published record from that of one which never left this branch.

use crate::catalog::Catalog;
use crate::error::Result;
use crate::merge::{self, Index, Loss, LossKind};
use crate::ops::Workspace;
use crate::ops::baseline::is_among;
use crate::ops::notice::HistoryNotice;

/// Keeps the losses that the default branch would suffer too, and warns of the others.
pub(super) fn keep_published(
    ws: &Workspace,
    staged: &Catalog,
    losses: Vec<Loss>,
) -> Result<Vec<Loss>> {
    if losses.is_empty() {
        return Ok(losses);
    }
    let catalogs = default_branch_catalogs(ws)?;
    let branches: Vec<DefaultBranch> = catalogs
        .iter()
        .map(|catalog| DefaultBranch {
            catalog,
            index: Index::new(catalog),
            losses: merge::losses(catalog, staged),
        })
        .collect();
    let mut published = Vec::new();
    for loss in losses {
        if is_published(&loss, &branches) {
            published.push(loss);
        } else if loss.kind != LossKind::Moved {
            ws.notify(HistoryNotice::UnpublishedLoss(loss));
        }
    }
    Ok(published)
}

/// The likeliest default branch comes first.
fn default_branch_catalogs(ws: &Workspace) -> Result<Vec<Catalog>> {
    let mut branches = ws.repo.default_branches()?;
    branches.dedup_by_key(|(_, tip)| tip.id);
    let catalogs = branches.iter().map(|(_, tip)| ws.past_catalog(tip));
    Ok(catalogs.filter_map(Result::ok).collect())
}

struct DefaultBranch<'c> {
    catalog: &'c Catalog,
    index: Index,
    /// What it would lose if the staged catalog took its place.
    losses: Vec<Loss>,
}

impl DefaultBranch<'_> {
    fn has_record_of(&self, loss: &Loss) -> bool {
        loss.is_in(self.catalog, &self.index)
    }

    fn would_suffer(&self, loss: &Loss) -> bool {
        is_among(loss, &self.losses)
    }
}

fn is_published(loss: &Loss, branches: &[DefaultBranch]) -> bool {
    let Some(likeliest) = branches.first() else {
        // With nothing to go by, any record may have been published, but no id is known to be.
        return loss.kind != LossKind::Moved;
    };
    match loss.kind {
        LossKind::Deleted => branches.iter().any(|branch| branch.has_record_of(loss)),
        // Only the likeliest counts here, since a pull rightly renumbers the local one.
        LossKind::Moved => likeliest.has_record_of(loss),
        _ if loss.is_retirement() => likeliest.would_suffer(loss),
        _ => branches.iter().any(|branch| branch.would_suffer(loss)),
    }
}
