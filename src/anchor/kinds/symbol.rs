//! An anchor on a function, type, test or section, which is followed by its name.

use super::lines::LinesAnchor;
use crate::anchor::covers::extent;
use crate::anchor::explain::{Explainer, Explanation};
use crate::anchor::files::{
    AtOwnPath, Candidate, ChangedFile, FileKind, FileRecord, InRenamedFile, Remains, RenamedFile,
    Sighting,
};
use crate::anchor::fingerprint::Fingerprint;
use crate::anchor::item::Item;
use crate::anchor::locate::Location;
use crate::anchor::objection::Objection;
use crate::anchor::pin::{Pinner, Replacement};
use crate::anchor::reason::Mismatch;
use crate::anchor::recheck::RecheckContext;
use crate::anchor::symbol::{Likeness, SymbolPrint};
use crate::catalog::{Lines, Place};
use crate::code::Outlines;
use crate::error::Result;
use crate::repo::{CacheKey, Repo};
use crate::syntax::{Language, SourceFile, Symbol};

pub struct SymbolAnchor<'c> {
    /// The lines that it stood on, which show where it went once its name is gone.
    lines: LinesAnchor<'c>,
    symbol: SymbolPrint,
    outlines: &'c Outlines<'c>,
}

impl<'c> SymbolAnchor<'c> {
    pub fn new(lines: LinesAnchor<'c>, symbol: SymbolPrint, outlines: &'c Outlines) -> Self {
        Self {
            lines,
            symbol,
            outlines,
        }
    }

    fn path(&self) -> &str {
        &self.record().anchor.path
    }

    /// `None` if the file cannot define the symbol.
    fn read<'d>(&self, path: &str, data: &'d [u8]) -> Option<SourceFile<'d>> {
        // A section's name is not in its file as it is spelled.
        let is_code = Language::of_file(path, data)?.is_code();
        if is_code && !self.symbol.may_be_in(data) {
            return None;
        }
        self.outlines.read(path, data)
    }

    /// Its namesake on these lines, as a new anchor would pin it.
    fn symbol_at(&self, path: &str, data: &[u8], lines: Lines) -> Option<Symbol> {
        let source = self.read(path, data)?;
        let name = self.symbol.path.last()?;
        let mut definitions = source.outline.definitions.iter();
        let found = definitions.rfind(|found| found.lines == lines && found.name() == name)?;
        let mut same_path = source.outline.definitions.iter();
        let exact = same_path.find(|it| it.lines == lines && it.path == self.symbol.path);
        source.symbols(&[exact.unwrap_or(found)]).pop()
    }

    fn find_in(&self, repo: &Repo, file: &ChangedFile) -> Result<AtOwnPath> {
        let Some(source) = self.read(self.path(), file.data) else {
            return self.without_its_name(file);
        };
        let found = if self.symbol.lacks_a_twin(&source) {
            self.find_among_twins(file, &source)?
        } else {
            self.symbol.find(file.print, &source)
        };
        let Some(error_line) = source.outline.error_line else {
            return match found {
                Some((lines, Likeness::Different)) => Ok(AtOwnPath::Edited(Some(lines))),
                Some((lines, _)) => Ok(AtOwnPath::Holds(Some(lines))),
                None => self.without_its_name(file),
            };
        };
        // A grammar may lack valid syntax, such as C's macros. What was pinned in such a file holds
        // by its text, as lines do. In a file that has stopped parsing, nothing holds.
        let lines = match (self.was_unparsed(repo, file.print), found) {
            (true, None) => return self.without_its_name(file),
            (true, Some((lines, Likeness::SameText))) => return Ok(AtOwnPath::Holds(Some(lines))),
            (true, Some((lines, Likeness::Different))) => {
                return Ok(AtOwnPath::Edited(Some(lines)));
            }
            (_, Some((lines, _))) => Some(lines),
            (false, None) => match self.lines.locate(file)? {
                Some(Location::Same(lines)) => Some(lines),
                Some(Location::Changed { now, .. }) => now,
                None => None,
            },
        };
        Ok(AtOwnPath::Unparsed { lines, error_line })
    }

    /// Twins are told apart as repeated lines are: by the diff, and by their neighbours.
    fn find_among_twins(
        &self,
        file: &ChangedFile,
        source: &SourceFile,
    ) -> Result<Option<(Lines, Likeness)>> {
        Ok(match self.lines.locate(file)? {
            Some(Location::Same(lines)) if self.symbol.is_at(lines, source) => {
                Some((lines, Likeness::SameText))
            }
            _ => None,
        })
    }

    /// An older anchor does not say, so the file is read as it was seen, if git has it.
    fn was_unparsed(&self, repo: &Repo, print: &Fingerprint) -> bool {
        let error_as_pinned = || {
            let data = print.pinned_file(repo)?;
            self.outlines.read(self.path(), &data)?.outline.error_line
        };
        self.symbol.unparsed || error_as_pinned().is_some()
    }

    /// If its lines are mostly there it was renamed, and otherwise it has left.
    fn without_its_name(&self, file: &ChangedFile) -> Result<AtOwnPath> {
        let remains = match self.lines.locate(file)? {
            None => return Ok(self.record().misrecorded(Mismatch::NoSuchLines)),
            Some(Location::Same(lines)) => return Ok(AtOwnPath::Edited(Some(lines))),
            Some(Location::Changed {
                now: Some(lines),
                in_place: true,
            }) => Remains::OtherLines(Some(lines)),
            Some(Location::Changed { .. }) => Remains::NoSuchName,
        };
        Ok(AtOwnPath::lost(file.print, remains))
    }
}

impl FileKind for SymbolAnchor<'_> {
    fn record(&self) -> &FileRecord<'_> {
        self.lines.record()
    }

    fn symbol_name(&self) -> Option<String> {
        Some(self.symbol.name())
    }

    fn cache_key(&self) -> Option<CacheKey> {
        Some(CacheKey::of(&self.symbol))
    }

    fn recheck(&self, context: &RecheckContext) -> Result<AtOwnPath> {
        let record = self.record();
        record.compare(context, self.cache_key(), |file| {
            Ok(self.vetted(context, file, self.find_in(context.repo, file)?))
        })
    }

    fn objection(&self, context: &RecheckContext, seen: &Sighting) -> Option<Objection> {
        let Some(now) = self.symbol_at(seen.path, seen.data, seen.lines) else {
            // It was found as a file of its old language, and this is none.
            return Some(Objection::Overlooked);
        };
        let bytes = now.bytes.clone();
        let bytes = bytes.unwrap_or_else(|| extent(seen.data, seen.lines));
        let as_pinned = || {
            let old = seen.print.pinned_file(context.repo)?;
            self.symbol_at(self.path(), &old, self.record().anchor.lines()?)
        };
        let cover = self.lines.changed_cover(context, seen, &bytes);
        cover.or_else(|| self.symbol.objection_to(&now, as_pinned))
    }

    fn copies_in(&self, print: &Fingerprint, data: &[u8]) -> Vec<Candidate> {
        let Some(source) = self.read(self.path(), data) else {
            return Vec::new();
        };
        let copies = self.symbol.copies(print, &source).into_iter();
        copies
            .map(|lines| Candidate {
                score: 0,
                lines: Some(lines),
            })
            .collect()
    }

    fn follow_rename(&self, file: &RenamedFile) -> Option<InRenamedFile> {
        let source = self.read(file.path, file.data)?;
        let (lines, likeness) = self.symbol.find(file.print, &source)?;
        let parses = source.outline.error_line.is_none();
        let holds = match likeness {
            Likeness::SameText => parses || self.symbol.unparsed,
            Likeness::SameTokens => parses,
            Likeness::Different => false,
        };
        let holds = holds && !self.symbol.lacks_a_twin(&source);
        Some(InRenamedFile {
            holds,
            is_edited: !holds,
            lines: Some(lines),
        })
    }

    fn explain(&self, explainer: &mut Explainer, item: &Item) -> Option<Explanation> {
        self.lines.explain(explainer, item)
    }

    fn pin_again(&self, pinner: &Pinner, now: &Place) -> Result<Replacement> {
        let name = name_at(pinner, now).unwrap_or_else(|| self.symbol.name());
        let symbol = pinner.find_symbol(&now.path, &name)?;
        Ok(Replacement {
            locator: format!("{}#{}", now.path, symbol.unique_name),
            ..Replacement::of_place(pinner.symbol(&now.path, &symbol)?)
        })
    }
}

/// The full name of what best fits these lines, which may have been renamed.
fn name_at(pinner: &Pinner, place: &Place) -> Option<String> {
    let lines = place.lines?;
    let (_, data) = pinner.read(&place.path).ok()?;
    let outline = pinner.outlines.read(&place.path, &data)?.outline;
    let overlapping = outline
        .definitions
        .iter()
        .filter(|found| lines.overlaps(found.lines));
    let distance = |other: Lines| lines.start.abs_diff(other.start) + lines.end.abs_diff(other.end);
    let nearest = overlapping.min_by_key(|found| distance(found.lines))?;
    Some(outline.unique_name(nearest))
}
