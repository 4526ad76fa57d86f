//! An anchor on a range of lines, which holds wherever the same lines can be told from their twins.

use std::ops::Range;

use memchr::memmem::Finder;

use crate::anchor::covers::{extent, is_uncovered, newly_covered, presumed};
use crate::anchor::explain::{Explainer, Explanation, read_file};
use crate::anchor::files::{
    AtOwnPath, Candidate, ChangedFile, FileKind, FileRecord, InRenamedFile, Remains, RenamedFile,
    Sighting,
};
use crate::anchor::fingerprint::{Fingerprint, Resemblance};
use crate::anchor::item::Item;
use crate::anchor::locate::{Location, locate};
use crate::anchor::objection::Objection;
use crate::anchor::pin::{Pinned, Pinner, Replacement};
use crate::anchor::reason::Mismatch;
use crate::anchor::recheck::RecheckContext;
use crate::anchor::text::Text;
use crate::anchor::whereabouts::{Whereabouts, Within};
use crate::catalog::{FileAnchor, Lines, Place};
use crate::error::{Code, Error, Result};
use crate::syntax::{Cover, Setting};
use crate::text::counted;

pub struct LinesAnchor<'c> {
    record: FileRecord<'c>,
    /// The indices of the pinned lines. `None` if they are no range, as with `5-2`.
    range: Option<Range<usize>>,
}

impl<'c> LinesAnchor<'c> {
    pub fn new(record: FileRecord<'c>, lines: Lines) -> Self {
        Self {
            record,
            range: lines.within(usize::MAX),
        }
    }

    /// Where the lines are in a later version of their file. `None` if they were never a range.
    pub fn locate(&self, file: &ChangedFile) -> Result<Option<Location>> {
        let Some(range) = self.range.clone() else {
            return Ok(None);
        };
        let text = Text::new(file.data)?;
        Ok(Some(locate(file.print, range, file.old, &text)))
    }

    /// How what these bytes lie under differs from what the anchor lay under.
    pub fn changed_cover(
        &self,
        context: &RecheckContext,
        seen: &Sighting,
        bytes: &Range<usize>,
    ) -> Option<Objection> {
        let setting = context.outlines.setting(seen.path, seen.data);
        changed_cover(
            &setting,
            self.pinned_placement(context, seen).as_ref(),
            seen,
            bytes,
        )
    }

    /// Whether the lines are in another file, and their function is still in their own.
    fn stays_behind(&self, context: &RecheckContext, seen: &Sighting, within: &Within) -> bool {
        let own = &self.record.anchor.path;
        let read = || read_file(context.repo, context.target, own, self.record.form());
        seen.path != own
            && read()
                .is_some_and(|(_, data)| within.stays_in(&context.outlines.setting(own, &data)))
    }

    /// An older anchor does not store its placement, which is then read from its file as it was.
    fn pinned_placement(&self, context: &RecheckContext, seen: &Sighting) -> Option<Placement> {
        if let Some(covers) = &seen.print.covers {
            return Some(Placement {
                covers: covers.clone(),
                within: seen.print.within.clone(),
            });
        }
        let anchor = self.record.anchor;
        let is_as_pinned =
            context.repo.blob_id(seen.data).ok() == context.repo.parse_id(&seen.print.blob);
        let old = match seen.print.pinned_file(context.repo) {
            None if is_as_pinned => seen.data.to_vec(),
            old => old?,
        };
        let setting = context.outlines.setting(&anchor.path, &old);
        Some(Placement::of(&setting, &extent(&old, anchor.lines()?)))
    }
}

/// What lines lie under, and what they are a part of.
struct Placement {
    covers: Vec<Cover>,
    within: Option<Within>,
}

impl Placement {
    fn of(setting: &Setting, bytes: &Range<usize>) -> Self {
        Self {
            covers: setting.covers_of(bytes),
            within: setting.owner_of(bytes).map(Within::of),
        }
    }
}

fn changed_cover(
    setting: &Setting,
    pinned: Option<&Placement>,
    seen: &Sighting,
    bytes: &Range<usize>,
) -> Option<Objection> {
    let over = setting.regions.iter().filter(|region| region.covers(bytes));
    let over: Vec<_> = over.cloned().collect();
    let Some(Placement { covers, .. }) = pinned else {
        let presumed = presumed(&over, has_same_line_above(seen));
        return newly_covered(&over, &presumed, seen.data);
    };
    let uncovered = || is_uncovered(&over, covers).then_some(Objection::Uncovered);
    newly_covered(&over, covers, seen.data).or_else(uncovered)
}

fn has_same_line_above(seen: &Sighting) -> bool {
    let (Some(span), Ok(text)) = (&seen.print.span, Text::new(seen.data)) else {
        return false;
    };
    let range = seen.lines.within(text.len());
    range.is_some_and(|range| span.around.resemblance(&text, range).above > 0)
}

pub fn pin(pinner: &Pinner, path: &str, lines: Lines) -> Result<Pinned<FileAnchor>> {
    pin_part(pinner, path, lines, None)
}

/// `bytes` is what is meant, where that may be less than the whole lines.
pub fn pin_part(
    pinner: &Pinner,
    path: &str,
    lines: Lines,
    bytes: Option<Range<usize>>,
) -> Result<Pinned<FileAnchor>> {
    let (blob, data) = pinner.read(path)?;
    let text = Text::new(&data).map_err(|error| error.within(path))?;
    let range = indices_in(path, lines, text.len())?;
    let mut print = Fingerprint::of_lines(&text, range.clone(), blob);
    let key_offset = print.span.as_ref().map_or(0, |span| span.key_line);
    let key_line = Finder::new(text.lines[range.start + key_offset]);
    print.twin_elsewhere = pinner.best_twin(path, |other| {
        // Few files have even the longest line, and the rest need not be split into lines.
        key_line.find(other)?;
        let other = Text::new(other).ok()?;
        let copies = print.copies_in(&other, range.len());
        copies.iter().map(|copy| print.score(&other, copy)).max()
    });
    let bytes = bytes.unwrap_or_else(|| extent(&data, lines));
    let placement = Placement::of(&pinner.outlines.setting(path, &data), &bytes);
    print.covers = Some(placement.covers);
    print.within = placement.within;
    pinner.fingerprinted(path, Some(lines), &print)
}

/// Refuses lines that a file of `total` lines does not have.
pub fn indices_in(path: &str, lines: Lines, total: usize) -> Result<Range<usize>> {
    lines
        .within(total)
        .ok_or_else(|| outside_file(path, lines, total))
}

fn outside_file(path: &str, lines: Lines, total: usize) -> Error {
    let place = Place {
        path: path.to_owned(),
        lines: Some(lines),
    };
    let total = counted(total, "line");
    Code::BadInput.error(
        format!("{place} is not within the file, which has {total}"),
        "Lines count from 1, and a range runs from its first line to its last.",
    )
}

/// Whether a copy in another file could be the anchor: by what it says, or by its neighbours.
pub fn is_telling(print: &Fingerprint, text: &Text, copy: &Range<usize>) -> bool {
    text.is_distinctive(copy.clone()) || print.score(text, copy) > Resemblance::ONE_SIDE
}

impl FileKind for LinesAnchor<'_> {
    fn record(&self) -> &FileRecord<'_> {
        &self.record
    }

    fn recheck(&self, context: &RecheckContext) -> Result<AtOwnPath> {
        self.record.compare(context, self.cache_key(), |file| {
            Ok(match self.locate(file)? {
                None => self.record.misrecorded(Mismatch::NoSuchLines),
                Some(Location::Same(lines)) => {
                    self.vetted(context, file, AtOwnPath::Holds(Some(lines)))
                }
                Some(Location::Changed { now, in_place }) if in_place => AtOwnPath::Edited(now),
                Some(Location::Changed { now, .. }) => {
                    AtOwnPath::lost(file.print, Remains::OtherLines(now))
                }
            })
        })
    }

    fn copies_in(&self, print: &Fingerprint, data: &[u8]) -> Vec<Candidate> {
        let (Some(range), Ok(text)) = (&self.range, Text::new(data)) else {
            return Vec::new();
        };
        let mut copies = print.copies_in(&text, range.len());
        copies.retain(|copy| is_telling(print, &text, copy));
        let candidate = |copy| Candidate {
            score: print.score(&text, &copy),
            lines: Some(Lines::of(copy)),
        };
        copies.into_iter().map(candidate).collect()
    }

    fn objection(&self, context: &RecheckContext, seen: &Sighting) -> Option<Objection> {
        let setting = context.outlines.setting(seen.path, seen.data);
        let pinned = self.pinned_placement(context, seen);
        let bytes = extent(seen.data, seen.lines);
        if let Some(objection) = changed_cover(&setting, pinned.as_ref(), seen, &bytes) {
            return Some(objection);
        }
        let text = Text::new(seen.data).ok()?;
        let lines = Whereabouts {
            setting: &setting,
            data: seen.data,
            text: &text,
            span: seen.print.span.as_ref()?,
            range: seen.lines.within(text.len())?,
            bytes,
        };
        let has_left = |Placement { within, .. }| {
            let stays = |within| self.stays_behind(context, seen, within);
            lines.have_left(within.as_ref()) || within.as_ref().is_some_and(stays)
        };
        if pinned.is_some_and(has_left) {
            return Some(Objection::Owner);
        }
        lines.overtaken_by().map(|line| Objection::Order { line })
    }

    fn verbatim_length(&self) -> Option<usize> {
        Some(self.range.as_ref()?.len())
    }

    fn follow_rename(&self, file: &RenamedFile) -> Option<InRenamedFile> {
        let range = self.range.clone()?;
        let old = Some(file.old).filter(|old| range.end <= old.len());
        let new = Text::new(file.data).ok()?;
        Some(locate(file.print, range, old, &new).into())
    }

    fn explain(&self, explainer: &mut Explainer, item: &Item) -> Option<Explanation> {
        self.record.explain(explainer, item)
    }

    fn pin_again(&self, pinner: &Pinner, now: &Place) -> Result<Replacement> {
        // An anchor that could not be compared has not been seen at any other lines.
        let place = Place {
            path: now.path.clone(),
            lines: now.lines.or(self.record.anchor.lines()),
        };
        Ok(Replacement::of_place(pinner.file(&place)?))
    }
}
