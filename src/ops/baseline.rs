//! What a branch is compared with, and what its catalog has lost since.

use crate::catalog::Catalog;
use crate::error::{Code, Error, Result};
use crate::merge::{self, Change, Loss, LossKind};
use crate::ops::Workspace;
use crate::ops::damage::Damage;
use crate::ops::last_change::{LastChange, has_catalog};
use crate::ops::past::short_name;
use crate::repo::Commit;

pub(super) struct Baseline {
    pub name: String,
    tip: Commit,
    /// Where the branch left it. There is at least one.
    pub bases: Vec<Commit>,
    /// Present when the bases lie before the catalog's last change, because HEAD is published.
    past_head: Option<PastHead>,
}

struct PastHead {
    head: Commit,
    /// The commit before the push if that was named. Or else HEAD's first parent, if it has one.
    previous: Commit,
    last_change: Commit,
    /// Whether the commit before the push was named. The catalog is the same as it was there.
    is_push: bool,
}

/// The catalogs that a change started from.
#[derive(Default)]
pub(super) struct BaseCatalogs {
    /// In the order of the bases.
    pub at_bases: Vec<Catalog>,
    /// If the published branch has moved on since. A branch can choose its base, and not this.
    at_tip: Option<Catalog>,
}

impl BaseCatalogs {
    pub fn all(&self) -> impl Iterator<Item = &Catalog> {
        self.at_bases.iter().chain(&self.at_tip)
    }
}

pub(super) struct SinceBaseline {
    pub losses: Vec<Damage>,
    /// Since the commit that the baseline's name stands for.
    pub changes: Vec<Change>,
}

pub(super) fn no_history(message: impl Into<String>) -> Error {
    Code::MissingObject.error(
        message,
        "Fetch it: git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'\n\
         In GitHub Actions set fetch-depth: 0, in GitLab CI GIT_DEPTH: 0.",
    )
}

/// Code hosts give an id of zeros for the commit before a push that had none.
pub(super) fn is_null_id(ws: &Workspace, name: &str) -> bool {
    ws.repo.parse_id(name).is_some_and(|id| id.is_null())
}

/// In a shallow clone, whatever cannot be found has most likely not been fetched.
pub(super) fn unless_shallow(ws: &Workspace, error: Error) -> Error {
    if ws.repo.is_shallow() {
        no_history(error.message)
    } else {
        error
    }
}

impl Baseline {
    pub fn named(ws: &Workspace, name: &str) -> Result<Self> {
        let tip = ws.repo.resolve(name);
        Self::at(ws, name, tip.map_err(|error| unless_shallow(ws, error))?)
    }

    /// The default branch, unless a revision is named. `None` before the first commit.
    pub fn named_or_default(ws: &Workspace, name: Option<&str>) -> Result<Option<Self>> {
        match name {
            Some(name) if !is_null_id(ws, name) => Self::named(ws, name).map(Some),
            _ => Self::default_branch(ws),
        }
    }

    /// Refuses a name that a tag shares with a branch, since git would take the tag.
    pub fn named_plainly(ws: &Workspace, name: &str) -> Result<Self> {
        let tip_in = |space: &str| {
            ws.repo
                .resolve(&format!("refs/{space}/{name}"))
                .ok()
                .map(|it| it.id)
        };
        let branch = tip_in("heads").or_else(|| tip_in("remotes"));
        if branch
            .zip(tip_in("tags"))
            .is_some_and(|(branch, tag)| branch != tag)
        {
            return Err(Code::BadInput.error(
                format!("{name} is both a branch and a tag"),
                format!("Delete the tag, or name the branch in full, as in refs/heads/{name}"),
            ));
        }
        Self::named(ws, name)
    }

    fn at(ws: &Workspace, name: &str, tip: Commit) -> Result<Self> {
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
            past_head: None,
        })
    }

    /// `None` before the first commit.
    pub fn default_branch(ws: &Workspace) -> Result<Option<Self>> {
        if ws.repo.head()?.is_none() {
            return Ok(None);
        }
        let Some((name, tip)) = ws.repo.default_branches()?.into_iter().next() else {
            let error = Code::MissingObject.error(
                "cannot find the default branch to compare with",
                "Fetch it (git fetch origin), or name it with --against or claims.defaultBranch.",
            ).with_tool_hint(
                "Fetch it (git fetch origin), or name it with `against` or claims.defaultBranch.",
            );
            return Err(unless_shallow(ws, error));
        };
        Self::at(ws, &name, tip).map(Some)
    }

    /// The default branch, unless the one that is checked out has only named itself that.
    pub fn for_work(ws: &Workspace) -> Result<Option<Self>> {
        let usual = Self::default_branch(ws)?;
        let (Some(baseline), Some(set)) = (&usual, ws.repo.settings()?.default_branch) else {
            return Ok(usual);
        };
        let is_itself = baseline.name == set
            && (set.contains("HEAD")
                || set == "@"
                || ws.repo.current_branch().as_ref() == Some(&set));
        let mut others = ws.repo.default_branches()?.into_iter();
        match others.find(|(name, _)| is_itself && *name != set) {
            Some((name, tip)) => Self::at(ws, &name, tip).map(Some),
            None => Ok(usual),
        }
    }

    /// Takes a merge that is under way as made, so that what it brings is not the branch's doing.
    pub fn go_past_merge(&mut self, ws: &Workspace) {
        for merged in ws.repo.merge_heads() {
            let shared = ws.repo.merge_bases(&merged, &self.tip);
            let is_later = |it: &Commit| ws.repo.is_ancestor(&self.bases[0], it);
            if shared.first().is_some_and(is_later) {
                self.bases = shared;
            }
        }
    }

    /// Comparing a catalog with itself could never fail, so this goes back past its last change.
    pub fn go_past_head(&mut self, ws: &Workspace, catalog: &Catalog) -> Result<()> {
        let head = self.bases[0].clone();
        if ws.repo.head()?.is_none_or(|it| it.id != head.id) || !has_catalog(ws, &head, catalog) {
            return Ok(());
        }
        let last_change = LastChange::find(ws, &head)?;
        let previous = ws.repo.first_parents(head.clone()).nth(1);
        self.bases = last_change.bases();
        if let Some(previous) = &previous {
            self.name = if self.bases[0].id == previous.id {
                "HEAD^".to_owned()
            } else {
                short_name(&self.bases[0])
            };
        }
        self.past_head = Some(PastHead {
            previous: previous.unwrap_or_else(|| head.clone()),
            head,
            last_change: last_change.commit,
            is_push: false,
        });
        Ok(())
    }

    /// A push that leaves the catalog alone mends nothing, so its last change is judged again.
    pub fn go_past_push(&mut self, ws: &Workspace, catalog: &Catalog) -> Result<()> {
        let Some(head) = ws.repo.head()? else {
            return Ok(());
        };
        let is_idle_push = head.id != self.tip.id
            && self.past_head.is_none()
            && self.bases[0].id == self.tip.id
            && has_catalog(ws, &self.tip, catalog)
            && has_catalog(ws, &head, catalog)
            && ws.is_on_default_branch(&head)?;
        if !is_idle_push {
            return Ok(());
        }
        let last_change = match LastChange::find(ws, &head) {
            // The clone has all the history that was asked about.
            Err(_) if ws.repo.is_shallow() => return Ok(()),
            found => found?,
        };
        self.bases = last_change.bases();
        self.past_head = Some(PastHead {
            head,
            previous: self.tip.clone(),
            last_change: last_change.commit,
            is_push: true,
        });
        Ok(())
    }

    /// Whether it would have gone past HEAD, but nothing lies before.
    pub fn is_first_commit(&self) -> bool {
        let past = self.past_head.as_ref();
        past.is_some_and(|past| past.head.parents.is_empty())
    }

    /// The published commit whose change to the catalog is being judged, if it is one.
    pub fn last_change(&self) -> Option<&Commit> {
        self.past_head.as_ref().map(|past| &past.last_change)
    }

    /// For files other than the catalog. Their changes are judged only back to here.
    pub fn before_change(&self) -> &Commit {
        match &self.past_head {
            Some(past) => &past.previous,
            None => &self.bases[0],
        }
    }

    /// The newest states that others have agreed to, the one to prefer first.
    ///
    /// A branch can choose its merge base, and cannot choose these.
    pub fn agreed(&self) -> Vec<&Commit> {
        match &self.past_head {
            Some(past) if past.head.id == self.tip.id => vec![&past.previous, &self.tip],
            _ => vec![&self.tip],
        }
    }

    pub fn catalogs(&self, ws: &Workspace) -> Result<BaseCatalogs> {
        let mut catalogs = BaseCatalogs::default();
        for base in &self.bases {
            catalogs.at_bases.push(ws.past_catalog(base)?);
        }
        // Past HEAD, the tip already has the change that is being judged.
        if self.past_head.is_none()
            && ws.catalog_blob(self.tip.snapshot)? != ws.catalog_blob(self.bases[0].snapshot)?
        {
            catalogs.at_tip = Some(ws.past_catalog(&self.tip)?);
        }
        Ok(catalogs)
    }

    /// What the catalog has lost, and what was done to it.
    pub fn compare(&self, published: &BaseCatalogs, catalog: &Catalog) -> SinceBaseline {
        let mut comparison = SinceBaseline {
            losses: Vec::new(),
            changes: Vec::new(),
        };
        if !self.past_head.as_ref().is_some_and(|past| past.is_push) {
            comparison.changes = merge::changes(&published.at_bases[0], catalog);
        }
        let mut reported: Vec<Loss> = Vec::new();
        for (base, old) in self.bases.iter().zip(&published.at_bases) {
            let mut losses = merge::losses(old, catalog);
            self.drop_excused(old, published, &mut losses);
            losses.retain(|loss| !is_among(loss, &reported));
            let since = if self.past_head.is_some() {
                short_name(base)
            } else {
                self.name.clone()
            };
            for loss in losses {
                comparison.losses.push(Damage::lost(loss.clone(), &since));
                reported.push(loss);
            }
        }
        comparison
    }

    /// Takes out the losses that an honest merge causes.
    fn drop_excused(&self, old: &Catalog, published: &BaseCatalogs, losses: &mut Vec<Loss>) {
        if self.past_head.is_some() {
            // A parent's ids need not have been published.
            losses.retain(|loss| loss.kind != LossKind::Moved);
            // A merge keeps only one of two retirements.
            if self.bases.len() > 1 {
                losses.retain(|loss| !(loss.is_retirement() && loss.kind == LossKind::Altered));
            }
        } else if !losses.is_empty() {
            // The base may be a branch that was renumbered on its way in, so that its ids were
            // never published.
            let at_tip = published.at_tip.as_ref().unwrap_or(&published.at_bases[0]);
            let on_the_way = merge::losses(old, at_tip);
            losses.retain(|loss| loss.kind == LossKind::Deleted || !is_among(loss, &on_the_way));
        }
    }
}

/// Whether one of `others` is about the same record.
pub(super) fn is_among(loss: &Loss, others: &[Loss]) -> bool {
    others.iter().any(|other| other.is_of_same_record(loss))
}
