//! What a branch has done since it left the published one, with its uncommitted work.
//!
//! `done` judges it, and a pull request's summary tells it.

mod concessions;
mod history;
mod summary;
mod tasks;
mod tests;

use std::collections::BTreeSet;

pub use self::concessions::{Act, Concession};
pub(super) use self::history::History;
pub use self::summary::{Summary, summarise};
pub use self::tasks::{Backing, Tick};
use super::Workspace;
use super::baseline::{Baseline, is_null_id};
use super::edits::Edits;
use super::recheck::Survey;
use crate::anchor::{self, Found, Item};
use crate::catalog::{Catalog, ClaimId};
use crate::error::Result;
use crate::merge::{self, Change, Event};
use crate::repo::{Commit, Snapshot};

pub(super) struct Branch<'w> {
    ws: &'w Workspace,
    /// `None` before the first commit, as `base` is.
    pub baseline: Option<Baseline>,
    pub base: Option<Commit>,
    /// What the base is called.
    pub name: Option<String>,
    pub present: Snapshot,
    pub old_catalog: Catalog,
    pub catalog: Catalog,
    pub changes: Vec<Change>,
    pub edits: Edits,
}

impl<'w> Branch<'w> {
    /// On the default branch with nothing uncommitted, the work is the last commit.
    pub fn open(ws: &'w Workspace, against: Option<&str>) -> Result<Self> {
        let against = against.filter(|name| !is_null_id(ws, name));
        let baseline = match against {
            Some(name) => Some(Baseline::named_plainly(ws, name)?),
            None => Baseline::for_work(ws)?,
        };
        let branch = Self::since(ws, baseline)?;
        let has_a_parent = branch
            .base
            .as_ref()
            .is_some_and(|it| !it.parents.is_empty());
        if branch.is_idle() && has_a_parent && against.is_none() && branch.is_the_default_one() {
            return Self::since(ws, Some(Baseline::named(ws, "HEAD^")?));
        }
        Ok(branch)
    }

    fn since(ws: &'w Workspace, mut baseline: Option<Baseline>) -> Result<Self> {
        if let Some(baseline) = &mut baseline {
            baseline.go_past_merge(ws);
        }
        let base = baseline.as_ref().map(|it| it.bases[0].clone());
        let old_catalog = base.as_ref().map(|base| ws.past_catalog(base));
        let old_catalog = old_catalog.transpose()?.unwrap_or_default();
        let (catalog, present) = (ws.load_or_empty()?, ws.present()?);
        let old = base.as_ref().map(|base| base.snapshot);
        Ok(Self {
            ws,
            name: baseline.as_ref().map(|it| it.name.clone()),
            edits: Edits::between(&ws.repo, old.unwrap_or(ws.repo.empty_snapshot()), present)?,
            changes: merge::changes(&old_catalog, &catalog),
            baseline,
            base,
            present,
            old_catalog,
            catalog,
        })
    }

    /// A detached `HEAD`, as CI has it, counts as the default branch.
    fn is_the_default_one(&self) -> bool {
        let Some(own) = self.ws.repo.current_branch() else {
            return true;
        };
        let published = self.name.as_deref().unwrap_or_default();
        // `origin/HEAD` does not say what its branch is called here.
        if published.ends_with("/HEAD") {
            return ["main", "master"].contains(&own.as_str());
        }
        published == own || published.ends_with(&format!("/{own}"))
    }

    pub fn is_idle(&self) -> bool {
        self.edits.is_empty() && self.changes.is_empty()
    }

    pub fn old_snapshot(&self) -> Snapshot {
        let base = self.base.as_ref().map(|base| base.snapshot);
        base.unwrap_or(self.ws.repo.empty_snapshot())
    }

    /// The claims that it added or changed, or whose anchored code it changed.
    pub fn touched_claims(&self, survey: &Survey) -> BTreeSet<ClaimId> {
        let changes = self.changes.iter();
        let changes = changes.filter(|it| ![Event::Renumbered, Event::Lost].contains(&it.event));
        let mut touched: BTreeSet<ClaimId> = changes.map(|change| change.claim).collect();

        let items = survey.anchors.iter().zip(&survey.items);
        let (anchors, failing): (Vec<_>, Vec<&Item>) = items
            .filter(|(_, item)| !item.status.holds())
            .map(|(anchored, item)| (*anchored, item))
            .unzip();
        let cache = self.ws.anchor_cache();
        let before = anchor::recheck(&self.ws.repo, &cache, &anchors, self.old_snapshot());
        for (now, then) in failing.into_iter().zip(before) {
            if now.status != then.status || self.has_changed_further(now, &then) {
                touched.insert(now.claim);
            }
        }
        touched
    }

    /// Of an anchor that failed in the same way before.
    fn has_changed_further(&self, now: &Item, then: &Item) -> bool {
        match (&now.found, &then.found) {
            (Found::Search { hits, .. }, Found::Search { hits: before, .. }) => hits != before,
            _ => now.place().is_some_and(|place| self.edits.touch(&place)),
        }
    }
}
