//! An anchor on a path, which holds for as long as anything is at that very path.

use crate::anchor::explain::{Explainer, Explanation};
use crate::anchor::files::{AtOwnPath, FileKind, FileRecord};
use crate::anchor::item::Item;
use crate::anchor::pin::{Pinned, Pinner, Replacement};
use crate::anchor::reason::Reason;
use crate::anchor::recheck::RecheckContext;
use crate::catalog::{Ext, FileAnchor, Key, Place};
use crate::error::{Code, Result};
use crate::repo::{Repo, Snapshot};

/// On a file anchor: only the path has to exist.
pub const EXISTS: Key<bool> = Key::new("exists");

pub struct ExistsAnchor<'c> {
    record: FileRecord<'c>,
}

impl<'c> ExistsAnchor<'c> {
    pub fn new(record: FileRecord<'c>) -> Self {
        Self { record }
    }
}

impl Pinner<'_> {
    /// Pins a file, folder, link or submodule by its path alone.
    pub fn existence(&self, path: &str) -> Result<Pinned<FileAnchor>> {
        self.entry(path)?;
        if why_absent(self.repo, self.working, path)?.is_some() {
            return Err(Code::BadInput
                .error(
                    format!("{path} is a link that leads to nothing in the repository"),
                    "Mend the link, or describe it with --locator.",
                )
                .with_tool_hint("Mend the link, or describe it with no anchor."));
        }
        let mut ext = Ext::default();
        ext.set(EXISTS, &true);
        ext.need(EXISTS.name);
        let anchor = self.file_anchor(path, None)?;
        Ok(Pinned { anchor, ext })
    }
}

fn why_absent(repo: &Repo, snapshot: Snapshot, path: &str) -> Result<Option<Reason>> {
    if repo.entry(snapshot, path)?.is_none() {
        return Ok(Some(Reason::PathGone));
    }
    let destination = repo.entry_behind_links(snapshot, path)?;
    Ok(destination.is_none().then_some(Reason::LinkDangles))
}

impl FileKind for ExistsAnchor<'_> {
    fn record(&self) -> &FileRecord<'_> {
        &self.record
    }

    fn recheck(&self, context: &RecheckContext) -> Result<AtOwnPath> {
        let absence = why_absent(context.repo, context.target, &self.record.anchor.path)?;
        Ok(absence.map_or(AtOwnPath::Holds(None), AtOwnPath::Fails))
    }

    fn explain(&self, explainer: &mut Explainer, _: &Item) -> Option<Explanation> {
        let (repo, path) = (explainer.repo, &self.record.anchor.path);
        let mut holds = |snapshot| Some(why_absent(repo, snapshot, path).ok()?.is_none());
        let found = explainer.find_break(&self.record.anchored, &mut holds)?;
        Some(Explanation {
            renamed: explainer.find_rename(found.last_good, path),
            culprit: found.culprit,
            ..Explanation::default()
        })
    }

    fn pin_again(&self, pinner: &Pinner, now: &Place) -> Result<Replacement> {
        Ok(Replacement::of_place(pinner.existence(&now.path)?))
    }
}
