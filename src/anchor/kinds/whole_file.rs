//! An anchor on a whole file, which holds for as long as no line of it changes.

use crate::anchor::explain::{Explainer, Explanation};
use crate::anchor::files::{
    AtOwnPath, Candidate, FileKind, FileRecord, InRenamedFile, RenamedFile,
};
use crate::anchor::fingerprint::Fingerprint;
use crate::anchor::item::Item;
use crate::anchor::pin::{Pinned, Pinner, Replacement};
use crate::anchor::recheck::RecheckContext;
use crate::catalog::{FileAnchor, Place};
use crate::error::Result;
use crate::repo::Form;

pub struct WholeFileAnchor<'c> {
    record: FileRecord<'c>,
}

impl<'c> WholeFileAnchor<'c> {
    pub fn new(record: FileRecord<'c>) -> Self {
        Self { record }
    }
}

pub fn pin(pinner: &Pinner, path: &str) -> Result<Pinned<FileAnchor>> {
    let (blob, data) = pinner.read_as(path, Form::Stored)?;
    let mut print = Fingerprint::of_file(&data, blob);
    print.twin_elsewhere = pinner.best_twin(path, |other| print.is_of_file(other).then_some(0));
    pinner.fingerprinted(path, None, &print)
}

impl FileKind for WholeFileAnchor<'_> {
    fn record(&self) -> &FileRecord<'_> {
        &self.record
    }

    fn recheck(&self, context: &RecheckContext) -> Result<AtOwnPath> {
        self.record.compare(context, self.cache_key(), |file| {
            if file.print.is_of_file(file.data) {
                Ok(AtOwnPath::Holds(None))
            } else {
                Ok(AtOwnPath::Edited(None))
            }
        })
    }

    /// The file itself, if it is a copy. It has no neighbours to score it by.
    fn copies_in(&self, print: &Fingerprint, data: &[u8]) -> Vec<Candidate> {
        if !print.is_of_file(data) {
            return Vec::new();
        }
        vec![Candidate {
            score: 0,
            lines: None,
        }]
    }

    fn follow_rename(&self, file: &RenamedFile) -> Option<InRenamedFile> {
        let holds = file.print.is_of_file(file.data);
        Some(InRenamedFile {
            holds,
            is_edited: !holds,
            lines: None,
        })
    }

    fn explain(&self, explainer: &mut Explainer, item: &Item) -> Option<Explanation> {
        self.record.explain(explainer, item)
    }

    fn pin_again(&self, pinner: &Pinner, now: &Place) -> Result<Replacement> {
        Ok(Replacement::of_place(pin(pinner, &now.path)?))
    }
}
