//! What the kinds of anchor that point at a file share.
//!
//! Each is looked for at its own path first. Those that may have left it are then looked for in
//! all the other files, in one pass.

mod clues;
mod compare;
mod elsewhere;
mod explain;
mod recheck;
mod renames;

use serde::{Deserialize, Serialize};

pub use self::recheck::recheck;
use super::anchored::Anchored;
use super::explain::{Explainer, Explanation};
use super::fingerprint::{FINGERPRINT, Fingerprint};
use super::item::Item;
use super::locate::Location;
use super::objection::Objection;
use super::pin::{Pinner, Replacement};
use super::reason::{Mismatch, Reason};
use super::recheck::RecheckContext;
use super::text::Text;
use crate::catalog::{FileAnchor, Lines, Place};
use crate::error::Result;
use crate::repo::{CacheKey, Form};

/// A kind of anchor that is stored as a path, perhaps with lines.
pub trait FileKind: Sync {
    fn record(&self) -> &FileRecord<'_>;

    /// Looks at the anchor's own path. [`FileRecord::compare`] does most of that for pinned text.
    fn recheck(&self, context: &RecheckContext) -> Result<AtOwnPath>;

    /// The copies in another file. Asked only of an anchor that is [`AtOwnPath::Lost`].
    fn copies_in(&self, _print: &Fingerprint, _data: &[u8]) -> Vec<Candidate> {
        Vec::new()
    }

    /// What became of a lost anchor when its file was renamed. `None` if it did not go along.
    fn follow_rename(&self, _file: &RenamedFile) -> Option<InRenamedFile> {
        None
    }

    /// Why it does not hold where its text has been found, in its own file or another.
    fn objection(&self, _context: &RecheckContext, _seen: &Sighting) -> Option<Objection> {
        None
    }

    /// The outcome at its own path, unless there is an objection to it.
    fn vetted(
        &self,
        context: &RecheckContext,
        file: &ChangedFile,
        outcome: AtOwnPath,
    ) -> AtOwnPath {
        let AtOwnPath::Holds(Some(lines)) = outcome else {
            return outcome;
        };
        let seen = Sighting {
            print: file.print,
            path: &self.record().anchor.path,
            data: file.data,
            lines,
        };
        match self.objection(context, &seen) {
            Some(objection) => AtOwnPath::Displaced { lines, objection },
            None => outcome,
        }
    }

    /// Shows why it fails. [`FileRecord::explain`] does that for pinned text.
    fn explain(&self, explainer: &mut Explainer, item: &Item) -> Option<Explanation>;

    /// Pins what now stands in its place, once a person has looked at that.
    fn pin_again(&self, pinner: &Pinner, now: &Place) -> Result<Replacement>;

    /// The name that is reported beside its place.
    fn symbol_name(&self) -> Option<String> {
        None
    }

    /// Stands for whatever its answers depend on, besides its place and its fingerprint.
    fn cache_key(&self) -> Option<CacheKey> {
        None
    }

    /// How many lines a copy has, if copies are exactly the fingerprinted lines. Many such anchors
    /// are found in one pass over a file, where `copies_in` takes a pass for each.
    fn verbatim_length(&self) -> Option<usize> {
        None
    }
}

/// What every file anchor stores.
pub struct FileRecord<'c> {
    pub anchored: Anchored<'c>,
    pub anchor: &'c FileAnchor,
    /// Absent for a folder, and from a record that another tool wrote.
    pub print: Option<Fingerprint>,
}

impl<'c> FileRecord<'c> {
    pub fn new(anchored: Anchored<'c>, anchor: &'c FileAnchor) -> Self {
        Self {
            anchored,
            anchor,
            print: anchored.ext.get(FINGERPRINT),
        }
    }

    /// A whole LFS file goes by its pointer, which is a digest of it and needs no download.
    pub fn form(&self) -> Form {
        match self.anchor.lines() {
            Some(_) => Form::Content,
            None => Form::Stored,
        }
    }

    pub fn misrecorded(&self, mismatch: Mismatch) -> AtOwnPath {
        let commit = self.anchor.commit.clone();
        AtOwnPath::Fails(Reason::Misrecorded { commit, mismatch })
    }
}

/// What became of an anchor at the path where it was pinned. Lines are `None` for a whole file.
#[derive(Serialize, Deserialize)]
pub enum AtOwnPath {
    Holds(Option<Lines>),
    /// It was changed where it stood, so a copy in another file is only a copy.
    Edited(Option<Lines>),
    /// It reads as it did, and no longer means the same.
    Displaced {
        lines: Lines,
        objection: Objection,
    },
    /// It is a symbol, and would have to be judged by a file that does not parse.
    Unparsed {
        lines: Option<Lines>,
        error_line: u32,
    },
    /// It may have moved to another file.
    Lost {
        print: Fingerprint,
        remains: Remains,
    },
    /// Never cached, since fetching history can mend it.
    #[serde(skip)]
    Fails(Reason),
}

impl AtOwnPath {
    pub fn lost(print: &Fingerprint, remains: Remains) -> Self {
        let print = print.clone();
        Self::Lost { print, remains }
    }
}

/// What a lost anchor left behind, which is reported unless it is found elsewhere.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Remains {
    NoFile,
    NoSuchName,
    /// What stands in its place, if anything does.
    OtherLines(Option<Lines>),
}

/// An anchor's file, which is not known to be as it was pinned.
pub struct ChangedFile<'a> {
    pub print: &'a Fingerprint,
    /// As it was, for an anchor with lines, if git still has that.
    pub old: Option<&'a Text<'a>>,
    pub data: &'a [u8],
}

/// A new file that is much like an anchor's file, which is gone.
pub struct RenamedFile<'a> {
    pub print: &'a Fingerprint,
    pub old: &'a Text<'a>,
    pub path: &'a str,
    pub data: &'a [u8],
}

/// Lines that read as the anchor does.
pub struct Sighting<'a> {
    pub print: &'a Fingerprint,
    pub path: &'a str,
    pub data: &'a [u8],
    pub lines: Lines,
}

pub struct InRenamedFile {
    pub holds: bool,
    /// It was changed where it stood, and did not leave for a third file.
    pub is_edited: bool,
    pub lines: Option<Lines>,
}

impl From<Location> for InRenamedFile {
    fn from(location: Location) -> Self {
        let (holds, is_edited, lines) = match location {
            Location::Same(lines) => (true, false, Some(lines)),
            Location::Changed { now, in_place } => (false, in_place, now),
        };
        Self {
            holds,
            is_edited,
            lines,
        }
    }
}

/// A copy of a lost anchor in another file.
pub struct Candidate {
    /// How many of the anchor's neighbouring lines it has.
    pub score: u8,
    pub lines: Option<Lines>,
}
