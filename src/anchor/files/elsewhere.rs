//! Follows lost anchors into other files: a renamed file, or lines that were moved.
//!
//! A copy counts only if it cannot be a twin that was there all along, and is in a file that
//! can do the job of the old one.

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::clues::{Clues, DistinctLines};
use super::{Candidate, FileKind, Remains, Sighting};
use crate::anchor::explain::read_file;
use crate::anchor::fingerprint::Fingerprint;
use crate::anchor::item::Status;
use crate::anchor::objection::Objection;
use crate::anchor::recheck::RecheckContext;
use crate::anchor::shelf::Shelf;
use crate::anchor::twins::extension;
use crate::catalog::{FileAnchor, Place};
use crate::code::paths::{folder_of, name_of, without_extension};
use crate::error::Result;
use crate::repo::{BStr, ByteSlice, Form, ObjectId, Scope, Snapshot};
use crate::search::{Question, Tally, tally};

/// An anchor that was not found at its own path.
pub struct LostAnchor<'a> {
    pub(super) context: &'a RecheckContext<'a>,
    pub(super) kind: &'a dyn FileKind,
    pub(super) anchor: &'a FileAnchor,
    pub(super) print: &'a Fingerprint,
    file_is_gone: bool,
    /// Absent if this clone lacks the pinned commit.
    pin: Option<Snapshot>,
}

/// Where a lost anchor went, and whether it holds there.
pub struct NewHome {
    pub status: Status,
    pub place: Place,
    pub objection: Option<Objection>,
}

impl NewHome {
    pub(super) fn edited(place: Place) -> Self {
        Self {
            status: Status::Changed,
            place,
            objection: None,
        }
    }

    pub(super) fn objected(place: Place, objection: Objection) -> Self {
        Self {
            objection: Some(objection),
            ..Self::edited(place)
        }
    }
}

/// The numbers of the clues to one anchor.
struct Leads {
    copies: usize,
    /// Absent unless its file may have been renamed.
    similar_files: Option<usize>,
}

/// One answer for each anchor, in the same order.
pub fn follow(context: &RecheckContext, lost: &[LostAnchor]) -> Vec<Option<NewHome>> {
    let everything = Scope::everything();
    let mut clues = Clues::new(context.repo);
    let mut questions = Vec::new();
    let mut leads = Vec::new();
    for lost in lost {
        let similar_files = lost.old_blob().map(|blob| clues.similar_to(blob));
        let copies = clues.copy_of(lost.kind, lost.print);
        // One question for each clue, in their order, so a clue's number is also its answer's.
        for needle in similar_files.into_iter().chain([copies]) {
            questions.push(Question {
                needle,
                scope: &everything,
                snapshot: context.target,
                since: lost.pin,
                // LFS content that was never fetched must not hide a move among other files.
                form: Form::Stored,
                pinned: false,
            });
        }
        leads.push(Leads {
            copies,
            similar_files,
        });
    }
    let answers = tally(context.repo, context.cache, &clues, &questions);
    let files = |clue: usize| files_named(&answers[clue]);
    let follow_one = |(lost, leads): (&LostAnchor, Leads)| {
        lost.new_home(leads.similar_files.map(files), files(leads.copies))
    };
    lost.par_iter().zip(leads).map(follow_one).collect()
}

/// Text that turns up in many files, or in a search that failed, leads nowhere for sure.
fn files_named(answer: &Result<Tally>) -> &[String] {
    match answer {
        Ok(tally) if tally.names_all() => &tally.named,
        _ => &[],
    }
}

/// What an import of the new path has to say: its stem, or its folder if the old one has that stem.
fn distinguishing_name<'p>(old: &str, new: &'p str) -> &'p str {
    let stem = without_extension(name_of(new));
    if stem == without_extension(name_of(old)) && !folder_of(new).is_empty() {
        return name_of(folder_of(new));
    }
    stem
}

impl<'a> LostAnchor<'a> {
    pub fn new(
        context: &'a RecheckContext,
        kind: &'a dyn FileKind,
        print: &'a Fingerprint,
        remains: Remains,
    ) -> Self {
        let anchor = kind.record().anchor;
        Self {
            context,
            kind,
            anchor,
            print,
            file_is_gone: remains == Remains::NoFile,
            pin: context.pinned_snapshot(&anchor.commit),
        }
    }

    fn new_home(&self, similar: Option<&[String]>, holders: &[String]) -> Option<NewHome> {
        let renamed = similar.and_then(|similar| self.in_renamed_file(similar));
        let is_final = renamed.as_ref().is_some_and(|renamed| renamed.is_final);
        let renamed = renamed.map(|renamed| renamed.home);
        if is_final {
            return renamed;
        }
        let Some(place) = self.moved_copy(holders) else {
            return renamed;
        };
        let may_have_missed_a_rename = self.file_is_gone && similar.is_none();
        if may_have_missed_a_rename && let Some(rival) = self.edited_rival(&place.path) {
            return Some(NewHome::objected(place, Objection::Rival(rival)));
        }
        let home = self.vetted(place);
        if home.objection.is_none() && self.is_a_copied_file(&home.place.path) == Some(true) {
            return Some(NewHome::objected(home.place, Objection::CopiedFile));
        }
        Some(home)
    }

    /// Whether a file has nearly all of the anchor's own, as that is or as it was, though its own
    /// is still there. A split would not give that.
    fn is_a_copied_file(&self, path: &str) -> Option<bool> {
        let repo = self.context.repo;
        let own_now = self.read(self.context.target, &self.anchor.path)?;
        let copy = DistinctLines::of_data(&self.read(self.context.target, path)?)?;
        if DistinctLines::of_data(&own_now)?.are_copied_in(&copy) {
            return Some(true);
        }
        // A rename may leave a file behind that is empty, or that imports the new one.
        let new_name = distinguishing_name(&self.anchor.path, path);
        if own_now.trim_ascii().is_empty() || own_now.contains_str(new_name) {
            return Some(false);
        }
        let own_then = repo.blob(repo.parse_id(&self.print.blob)?).ok()?;
        Some(DistinctLines::of_data(&own_then)?.are_copied_in(&copy))
    }

    /// It has moved to this place, unless there is an objection.
    pub(super) fn vetted(&self, place: Place) -> NewHome {
        let objection = place.lines.and_then(|lines| {
            let seen = Sighting {
                print: self.print,
                path: &place.path,
                data: &self.read(self.context.target, &place.path)?,
                lines,
            };
            self.kind.objection(self.context, &seen)
        });
        match objection {
            Some(objection) => NewHome::objected(place, objection),
            None => NewHome {
                status: Status::Moved,
                ..NewHome::edited(place)
            },
        }
    }

    /// The file as it was pinned, if it is gone and git can tell what it was renamed to.
    pub(super) fn old_blob(&self) -> Option<ObjectId> {
        let repo = self.context.repo;
        let blob = repo.parse_id(&self.print.blob)?;
        (self.file_is_gone && self.pin.is_some() && repo.stores(blob)).then_some(blob)
    }

    /// The pinned commit, if it tells which copies are new. A dirty anchor's twin may be new too.
    pub(super) fn trusted_pin(&self) -> Option<Snapshot> {
        let may_lack_twin = self.anchor.dirty && self.print.twin_elsewhere.is_some();
        self.pin.filter(|_| !may_lack_twin)
    }

    pub(super) fn read(&self, snapshot: Snapshot, path: &str) -> Option<Vec<u8>> {
        Some(read_file(self.context.repo, snapshot, path, self.kind.record().form())?.1)
    }

    fn copies_in(&self, snapshot: Snapshot, path: &str) -> Option<Vec<Candidate>> {
        Some(self.kind.copies_in(self.print, &self.read(snapshot, path)?))
    }

    /// The one copy in these files that cannot be a twin.
    fn moved_copy(&self, holders: &[String]) -> Option<Place> {
        let mut arrivals = self.arrivals(holders)?;
        arrivals.sort();
        let (score, place) = arrivals.pop()?;
        let beats = |rival: Option<u8>| rival.is_none_or(|rival| score > rival);
        let runner_up = arrivals.last().map(|&(score, _)| score);
        let twin_in_own_file = self.print.span.as_ref().and_then(|span| span.twin);
        if !beats(runner_up) || !beats(twin_in_own_file) {
            return None;
        }
        let is_new = match self.trusted_pin() {
            Some(pin) => !self.twin_left_too(pin),
            None => self.print.twin_elsewhere.is_none(),
        };
        let beats_known_twin = self.print.twin_elsewhere.is_some_and(|twin| score > twin);
        (is_new || beats_known_twin).then_some(place)
    }

    /// The score and place of each copy in a file that has gained one. `None` if one is unreadable.
    fn arrivals(&self, holders: &[String]) -> Option<Vec<(u8, Place)>> {
        let mut arrivals = Vec::new();
        for path in holders.iter().filter(|path| self.may_move_to(path)) {
            let copies = self.copies_in(self.context.target, path)?;
            let before = self.pin.and_then(|pin| self.copies_in(pin, path));
            if copies.len() <= before.map_or(0, |before| before.len()) {
                continue;
            }
            for Candidate { score, lines } in copies {
                let path = path.clone();
                arrivals.push((score, Place { path, lines }));
            }
        }
        Some(arrivals)
    }

    /// Code that is quoted in a changelog has not moved there.
    fn may_move_to(&self, path: &str) -> bool {
        let has_its_stem = without_extension(path) == without_extension(&self.anchor.path);
        let may_be_renamed = self.file_is_gone && (self.pin.is_some() || has_its_stem);
        path != self.anchor.path
            && (may_be_renamed || extension(path) == extension(&self.anchor.path))
            && Shelf::reached(&self.anchor.path, path).is_none()
    }

    /// Whether another file that held the text is gone, so that the new copy may be that file's.
    fn twin_left_too(&self, pin: Snapshot) -> bool {
        let Ok(deleted) = self.others_deleted_since(pin) else {
            return true;
        };
        let repo = self.context.repo;
        let mut contents = deleted.into_iter().filter_map(|blob| repo.blob(blob).ok());
        contents.any(|data| !self.kind.copies_in(self.print, &data).is_empty())
    }

    /// The blobs of the files that the target no longer has, but for the anchor's own.
    pub(super) fn others_deleted_since(&self, pin: Snapshot) -> Result<Vec<ObjectId>> {
        let mut deleted = Vec::new();
        let mut visit = |path: &BStr, old: Option<ObjectId>, new: Option<ObjectId>| {
            if new.is_none() && *path != self.anchor.path {
                deleted.extend(old);
            }
        };
        let RecheckContext { repo, target, .. } = self.context;
        repo.diff(pin, *target, &Scope::everything(), &mut visit)?;
        Ok(deleted)
    }
}
