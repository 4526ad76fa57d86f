//! The catalog against its own past: what was lost, and what was done.

use super::Workspace;
use super::verify::Damage;
use crate::catalog::Catalog;
use crate::error::{Code, Error, Result};
use crate::merge::{self, Change, Loss, LossKind};
use crate::repo::Commit;
use crate::text::{shell_word, short_id};

/// What a branch is compared with.
pub struct Baseline {
    pub name: String,
    tip: Commit,
    /// Where the branch left it.
    pub bases: Vec<Commit>,
    /// The bases are HEAD's parents, because HEAD is itself on the default branch.
    is_last_commit: bool,
}

fn no_history(what: String) -> Error {
    let fetch = "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'";
    Code::MissingObject.error(what, format!("Fetch it: {fetch}\nIn GitHub Actions set fetch-depth: 0, in GitLab CI GIT_DEPTH: 0.\n`check` can also go without: --no-history"))
}

impl Workspace {
    pub(super) fn baseline(&self, name: &str) -> Result<Baseline> {
        let tip = self.repo.resolve(name).map_err(|error| {
            if self.repo.is_shallow() {
                no_history(error.message)
            } else {
                error
            }
        })?;
        let bases = self
            .repo
            .head()?
            .map(|head| self.repo.merge_bases(&head, &tip))
            .unwrap_or_default();
        if bases.is_empty() {
            let message = format!("this clone has no history that HEAD shares with {name}");
            return Err(if self.repo.is_shallow() {
                no_history(message)
            } else {
                Code::NotFound.error(message, "Name another revision.")
            });
        }
        Ok(Baseline {
            name: name.to_owned(),
            tip,
            bases,
            is_last_commit: false,
        })
    }

    /// The default branch. `None` before the first commit.
    pub(super) fn default_baseline(&self) -> Result<Option<Baseline>> {
        let Some(head) = self.repo.head()? else {
            return Ok(None);
        };
        let Some((name, _)) = self.repo.default_branches()?.into_iter().next() else {
            let error = no_history("cannot find the default branch to compare with".into());
            return Err(if self.repo.is_shallow() {
                error
            } else {
                error.with_hint(
                    "Fetch it (git fetch origin), name it with --against or claims.defaultBranch, or use --no-history.",
                )
            });
        };
        let mut baseline = self.baseline(&name)?;
        // Comparing a commit with itself could never fail, so on the default branch the last commit is checked.
        let committed = self
            .catalog_blob(head.snapshot)?
            .map(|blob| self.repo.blob(blob))
            .transpose()?;
        if baseline.bases[0].id == head.id
            && !head.parents.is_empty()
            && committed == self.file.bytes()?
        {
            let parents = head
                .parents
                .iter()
                .map(|&id| self.repo.commit(id))
                .collect::<Option<_>>();
            baseline.bases = parents
                .ok_or_else(|| no_history("this clone lacks the commit before HEAD".into()))?;
            (baseline.name, baseline.is_last_commit) = ("HEAD^".into(), true);
        }
        Ok(Some(baseline))
    }

    /// A committed catalog to compare with. One that was edited by hand counts as it was before that.
    pub(super) fn past_catalog(&self, commit: &Commit) -> Result<Catalog> {
        self.sound_catalog(commit).or_else(|error| {
            if error.code == Code::MissingObject {
                return Err(error);
            }
            let as_it_is = self
                .catalog_in(commit.snapshot, short_id(&commit.id.to_string()))
                .map(Option::unwrap_or_default);
            self.last_good(Some(commit.clone()))
                .map_or(as_it_is, |(_, good)| Ok(good))
        })
    }
}

impl Baseline {
    /// The newest state that others have agreed to. A branch can choose its merge base, and cannot choose this.
    pub(super) fn published(&self) -> &Commit {
        if self.is_last_commit {
            &self.bases[0]
        } else {
            &self.tip
        }
    }

    /// What the catalog has lost, and what was done to it.
    pub(super) fn compare(
        &self,
        ws: &Workspace,
        catalog: &Catalog,
    ) -> Result<(Vec<Damage>, Vec<Change>)> {
        let (mut damage, mut changes, mut reported) = (Vec::new(), None, Vec::<Loss>::new());
        for base in &self.bases {
            let old = ws.past_catalog(base)?;
            let mut losses = merge::losses(&old, catalog);
            if self.is_last_commit {
                // A parent's ids need not have been published, and a merge keeps only one of two retirements.
                losses.retain(|loss| {
                    loss.kind != LossKind::Moved
                        && !(loss.is_retirement()
                            && loss.kind == LossKind::Altered
                            && self.bases.len() > 1)
                });
            } else if base.id != self.tip.id && !losses.is_empty() {
                // The base may be a branch that was renumbered on its way in, so that its ids were never published.
                let on_the_way = merge::losses(&old, &ws.past_catalog(&self.tip)?);
                losses.retain(|loss| {
                    loss.kind == LossKind::Deleted
                        || !on_the_way.iter().any(|other| other.is_of_same_record(loss))
                });
            }
            losses.retain(|loss| !reported.iter().any(|other| other.is_of_same_record(loss)));
            let onto = if self.is_last_commit {
                short_id(&base.id.to_string()).to_owned()
            } else {
                self.name.clone()
            };
            damage.extend(losses.iter().map(|loss| Damage::of_loss(loss, &onto)));
            reported.extend(losses);
            changes.get_or_insert_with(|| merge::changes(&old, catalog));
        }
        Ok((damage, changes.unwrap_or_default()))
    }
}

impl Damage {
    pub(super) fn of_loss(loss: &Loss, since: &str) -> Self {
        Self {
            record: loss.record.clone(),
            fault: loss.kind.to_string(),
            message: format!("{loss} since {since}"),
            differences: Vec::new(),
            hint: format!(
                "To put back what was published, and keep your own records: git claims renumber --onto {}",
                shell_word(since)
            ),
        }
    }
}

/// `range` is `A`, `A..B` or `A...B`, as for `git diff`. The defaults are HEAD and the working tree.
pub fn diff(ws: &Workspace, range: Option<&str>) -> Result<Vec<Change>> {
    let at = |name: &str| ws.repo.resolve(if name.is_empty() { "HEAD" } else { name });
    let read = |commit: Commit| {
        ws.catalog_in(commit.snapshot, short_id(&commit.id.to_string()))
            .map(Option::unwrap_or_default)
            .or_else(|_| ws.past_catalog(&commit))
    };
    let (old, new) =
        match range.map(|range| (range, range.split_once("..."), range.split_once(".."))) {
            None => (ws.repo.head()?, None),
            Some((_, Some((old, new)), _)) => {
                let base = ws.repo.merge_bases(&at(old)?, &at(new)?).into_iter().next();
                (
                    Some(base.ok_or_else(|| {
                        no_history("this clone has no history that the two share".into())
                    })?),
                    Some(at(new)?),
                )
            }
            Some((_, _, Some((old, new)))) => (Some(at(old)?), Some(at(new)?)),
            Some((old, ..)) => (Some(at(old)?), None),
        };
    let new = new.map_or_else(|| ws.load_or_empty(), read)?;
    Ok(merge::changes(
        &old.map(read).transpose()?.unwrap_or_default(),
        &new,
    ))
}
