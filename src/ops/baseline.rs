//! What a branch is compared with, and what its catalog has lost since.

use crate::catalog::Catalog;
use crate::error::{Code, Error, Result};
use crate::merge::{self, Change, Loss, LossKind};
use crate::ops::Workspace;
use crate::ops::damage::Damage;
use crate::ops::past::short_name;
use crate::repo::Commit;

pub(super) struct Baseline {
    pub name: String,
    tip: Commit,
    /// Where the branch left it. There is at least one.
    pub bases: Vec<Commit>,
    /// The bases are HEAD's parents, because HEAD is itself on the default branch.
    is_last_commit: bool,
}

#[derive(Default)]
pub(super) struct SinceBaseline {
    pub losses: Vec<Damage>,
    /// Since the first of the bases.
    pub changes: Vec<Change>,
}

pub(super) fn no_history(message: impl Into<String>) -> Error {
    Code::MissingObject.error(
        message,
        "Fetch it: git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'\n\
         In GitHub Actions set fetch-depth: 0, in GitLab CI GIT_DEPTH: 0.\n\
         `check` can also go without: --no-history",
    )
}

/// In a shallow clone, whatever cannot be found has most likely not been fetched.
fn unless_shallow(ws: &Workspace, error: Error) -> Error {
    if ws.repo.is_shallow() {
        no_history(error.message)
    } else {
        error
    }
}

impl Baseline {
    pub fn named(ws: &Workspace, name: &str) -> Result<Self> {
        let tip = ws.repo.resolve(name);
        let tip = tip.map_err(|error| unless_shallow(ws, error))?;
        let bases = match ws.repo.head()? {
            Some(head) => ws.repo.merge_bases(&head, &tip),
            None => Vec::new(),
        };
        if bases.is_empty() {
            let message = format!("this clone has no history that HEAD shares with {name}");
            let error = Code::NotFound.error(message, "Name another revision.");
            return Err(unless_shallow(ws, error));
        }
        Ok(Self {
            name: name.to_owned(),
            tip,
            bases,
            is_last_commit: false,
        })
    }

    /// `None` before the first commit.
    pub fn default_branch(ws: &Workspace) -> Result<Option<Self>> {
        let Some(head) = ws.repo.head()? else {
            return Ok(None);
        };
        let Some((name, _)) = ws.repo.default_branches()?.into_iter().next() else {
            let error = Code::MissingObject.error(
                "cannot find the default branch to compare with",
                "Fetch it (git fetch origin), name it with --against or claims.defaultBranch, \
                 or use --no-history.",
            );
            return Err(unless_shallow(ws, error));
        };
        let mut baseline = Self::named(ws, &name)?;
        let committed = ws.catalog_bytes(head.snapshot)?;
        // Comparing a commit with itself could never fail, so the last commit is checked instead.
        if baseline.bases[0].id == head.id
            && !head.parents.is_empty()
            && committed == ws.file.bytes()?
        {
            baseline.bases = ws
                .parents_of(&head)
                .ok_or_else(|| no_history("this clone lacks the commit before HEAD"))?;
            baseline.name = "HEAD^".to_owned();
            baseline.is_last_commit = true;
        }
        Ok(Some(baseline))
    }

    /// The newest state that others have agreed to.
    ///
    /// A branch can choose its merge base, and cannot choose this.
    pub fn published(&self) -> &Commit {
        if self.is_last_commit {
            &self.bases[0]
        } else {
            &self.tip
        }
    }

    /// What the catalog has lost, and what was done to it.
    pub fn compare(&self, ws: &Workspace, catalog: &Catalog) -> Result<SinceBaseline> {
        let mut comparison = SinceBaseline::default();
        let mut reported: Vec<Loss> = Vec::new();
        for (index, base) in self.bases.iter().enumerate() {
            let old = ws.past_catalog(base)?;
            if index == 0 {
                comparison.changes = merge::changes(&old, catalog);
            }
            let mut losses = merge::losses(&old, catalog);
            self.drop_excused(ws, base, &old, &mut losses)?;
            losses.retain(|loss| !is_among(loss, &reported));
            let since = if self.is_last_commit {
                short_name(base)
            } else {
                self.name.clone()
            };
            for loss in losses {
                comparison.losses.push(Damage::lost(loss.clone(), &since));
                reported.push(loss);
            }
        }
        Ok(comparison)
    }

    /// Takes out the losses that an honest merge causes.
    fn drop_excused(
        &self,
        ws: &Workspace,
        base: &Commit,
        old: &Catalog,
        losses: &mut Vec<Loss>,
    ) -> Result<()> {
        if self.is_last_commit {
            // A parent's ids need not have been published.
            losses.retain(|loss| loss.kind != LossKind::Moved);
            // A merge keeps only one of two retirements.
            if self.bases.len() > 1 {
                losses.retain(|loss| !(loss.is_retirement() && loss.kind == LossKind::Altered));
            }
        } else if base.id != self.tip.id && !losses.is_empty() {
            // The base may be a branch that was renumbered on its way in, so that its ids were
            // never published.
            let on_the_way = merge::losses(old, &ws.past_catalog(&self.tip)?);
            losses.retain(|loss| loss.kind == LossKind::Deleted || !is_among(loss, &on_the_way));
        }
        Ok(())
    }
}

/// Whether one of `others` is about the same record.
pub(super) fn is_among(loss: &Loss, others: &[Loss]) -> bool {
    others.iter().any(|other| other.is_of_same_record(loss))
}
