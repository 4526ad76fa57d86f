//! Follows a lost anchor into the file that its own was renamed to.

use std::cmp::Reverse;

use super::clues::DistinctLines;
use super::elsewhere::{LostAnchor, NewHome};
use super::{InRenamedFile, RenamedFile};
use crate::anchor::locate::{Location, locate};
use crate::anchor::objection::Objection;
use crate::anchor::shelf::Shelf;
use crate::anchor::text::Text;
use crate::anchor::twins::extension;
use crate::catalog::Place;
use crate::code::paths::name_of;
use crate::repo::{Scope, Snapshot};

/// A new file that shares this much with the old one is all of it, and no half of a split.
const WHOLE_PERCENT: usize = 75;

/// A new file that is much like the anchor's old one.
struct Lookalike<'p> {
    path: &'p str,
    lines: DistinctLines,
    /// The percentage of their lines that the two share.
    likeness: usize,
    shelf: Option<Shelf>,
    found: Option<InRenamedFile>,
}

impl Lookalike<'_> {
    /// A sole lookalike that lacks the lines may have given them to another file. Among several,
    /// one that is all of the old file counts as edited, and the others as its copies.
    fn has_it_edited(&self, is_alone: bool) -> bool {
        let is_whole = !is_alone && self.likeness >= WHOLE_PERCENT;
        let is_edited = |found: &InRenamedFile| found.is_edited || (is_whole && !found.holds);
        self.shelf.is_none() && self.found.as_ref().is_some_and(is_edited)
    }
}

/// What a rename made of an anchor.
pub struct Renamed {
    pub home: NewHome,
    /// It is there, edited or not, so that a copy in another file is only a copy.
    pub is_final: bool,
}

impl LostAnchor<'_> {
    /// The anchor in the new file that is most like its old one.
    pub(super) fn in_renamed_file(&self, similar: &[String]) -> Option<Renamed> {
        let pin = self.trusted_pin()?;
        let mut lookalikes = self.lookalikes(pin, similar)?;
        lookalikes.sort_by_key(|lookalike| {
            let has_its_name = name_of(lookalike.path) == name_of(&self.anchor.path);
            (
                lookalike.shelf.is_some(),
                Reverse((lookalike.likeness, has_its_name)),
            )
        });
        // An edited rename beats an unchanged copy, although the copy is more alike.
        let is_alone = lookalikes.len() == 1;
        let is_ours = |lookalike: &Lookalike| is_alone || !self.has_another_parent(pin, lookalike);
        let edited = lookalikes
            .iter()
            .find(|it| it.has_it_edited(is_alone) && is_ours(it));
        let lookalike = edited.or(lookalikes.first())?;
        let found = lookalike.found.as_ref()?;
        let place = Place {
            path: lookalike.path.to_owned(),
            lines: found.lines,
        };
        let home = match lookalike.shelf {
            Some(shelf) => NewHome::objected(place, Objection::Shelved(shelf)),
            None if found.holds => self.vetted(place),
            None => NewHome::edited(place),
        };
        let is_final = lookalike.shelf.is_none() && (found.holds || edited.is_some());
        Some(Renamed { home, is_final })
    }

    fn lookalikes<'p>(&self, pin: Snapshot, similar: &'p [String]) -> Option<Vec<Lookalike<'p>>> {
        let repo = self.context.repo;
        let old = repo
            .read(self.old_blob()?, self.kind.record().form())
            .ok()?;
        let old = Text::new(&old).ok()?;
        let old_lines = DistinctLines::of(&old);
        let mut lookalikes = Vec::new();
        for path in similar {
            if matches!(repo.entry(pin, path), Ok(None))
                && let Some(data) = self.read(self.context.target, path)
                && let Ok(text) = Text::new(&data)
            {
                let lines = DistinctLines::of(&text);
                let file = RenamedFile {
                    print: self.print,
                    old: &old,
                    path,
                    data: &data,
                };
                lookalikes.push(Lookalike {
                    path,
                    likeness: old_lines.percent_shared(&lines),
                    lines,
                    shelf: Shelf::reached(&self.anchor.path, path),
                    found: self.kind.follow_rename(&file),
                });
            }
        }
        Some(lookalikes)
    }

    /// Whether another file that is gone is more like it, as when a folder of similar files moves.
    fn has_another_parent(&self, pin: Snapshot, lookalike: &Lookalike) -> bool {
        let (repo, form) = (self.context.repo, self.kind.record().form());
        let lines_of = |blob| DistinctLines::of_data(&repo.read(blob, form).ok()?);
        let deleted = self.others_deleted_since(pin).unwrap_or_default();
        let mut parents = deleted.into_iter().filter_map(lines_of);
        parents.any(|parent| parent.percent_shared(&lookalike.lines) > lookalike.likeness)
    }

    /// Without history: a file other than the copy's that has our neighbours around other lines.
    pub(super) fn edited_rival(&self, copy: &str) -> Option<String> {
        let own = &self.anchor.path;
        if name_of(copy) == name_of(own) {
            return None;
        }
        let range = self.anchor.lines()?.within(usize::MAX)?;
        let has_it_edited = |path: &String| {
            let data = self.read(self.context.target, path)?;
            let location = locate(self.print, range.clone(), None, &Text::new(&data).ok()?);
            Some(matches!(location, Location::Changed { in_place: true, .. }))
        };
        let (repo, target) = (self.context.repo, self.context.target);
        let files = repo.files(target, &Scope::everything()).ok()?;
        let mut paths = files.into_iter().map(|(path, _)| path.to_string());
        paths.find(|path| {
            extension(path) == extension(own)
                && Shelf::reached(own, path).is_none()
                && has_it_edited(path) == Some(true)
        })
    }
}
