//! An anchor on a path, which holds for as long as anything is there.

use super::whole_file;
use crate::anchor::explain::{Explainer, Explanation};
use crate::anchor::files::{
    AtOwnPath, Candidate, FileKind, FileRecord, InRenamedFile, Remains, RenamedFile,
};
use crate::anchor::fingerprint::Fingerprint;
use crate::anchor::item::Item;
use crate::anchor::pin::{Pinned, Pinner, Replacement};
use crate::anchor::reason::Reason;
use crate::anchor::recheck::RecheckContext;
use crate::catalog::{Ext, FileAnchor, Key, Place};
use crate::error::Result;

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
        // A file's content is remembered only to follow a rename, so it need not be readable.
        let mut pinned = match whole_file::pin(self, path) {
            Ok(pinned) => pinned,
            Err(_) => Pinned {
                anchor: self.file_anchor(path, None)?,
                ext: Ext::default(),
            },
        };
        pinned.ext.set(EXISTS, &true);
        pinned.ext.need(EXISTS.name);
        Ok(pinned)
    }
}

impl FileKind for ExistsAnchor<'_> {
    fn record(&self) -> &FileRecord<'_> {
        &self.record
    }

    fn recheck(&self, context: &RecheckContext) -> Result<AtOwnPath> {
        let path = &self.record.anchor.path;
        if context.repo.entry(context.target, path)?.is_some() {
            return Ok(AtOwnPath::Holds(None));
        }
        Ok(match &self.record.print {
            Some(print) => AtOwnPath::lost(print, Remains::NoFile),
            None => AtOwnPath::Fails(Reason::PathGone),
        })
    }

    fn copies_in(&self, print: &Fingerprint, data: &[u8]) -> Vec<Candidate> {
        whole_file::copies_in(print, data)
    }

    fn follow_rename(&self, _: &RenamedFile) -> Option<InRenamedFile> {
        Some(InRenamedFile {
            holds: true,
            lines: None,
        })
    }

    fn explain(&self, explainer: &mut Explainer, item: &Item) -> Option<Explanation> {
        self.record.explain(explainer, item)
    }

    fn pin_again(&self, pinner: &Pinner, now: &Place) -> Result<Replacement> {
        Ok(Replacement::of_place(pinner.existence(&now.path)?))
    }
}
