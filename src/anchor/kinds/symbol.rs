//! An anchor on a function, type, test or section, which is followed by its name.

use std::cmp::Reverse;

use similar::TextDiff;

use super::lines::{self, LinesAnchor};
use crate::anchor::explain::{Explainer, Explanation};
use crate::anchor::files::{
    AtOwnPath, Candidate, ChangedFile, FileKind, FileRecord, InRenamedFile, Remains, RenamedFile,
};
use crate::anchor::fingerprint::Fingerprint;
use crate::anchor::item::Item;
use crate::anchor::locate::Location;
use crate::anchor::pin::{Pinned, Pinner, Replacement};
use crate::anchor::reason::Mismatch;
use crate::anchor::recheck::RecheckContext;
use crate::anchor::symbol::{Likeness, SymbolPrint};
use crate::catalog::{FileAnchor, Lines, Place};
use crate::code::Outlines;
use crate::error::{Code, Error, Result};
use crate::repo::{CacheKey, Repo};
use crate::syntax::{Definition, Language, MAX_SOURCE_BYTES, SourceFile, Symbol};
use crate::text::{joined, shell_word};

/// The meanings of an ambiguous name that are listed: about a screenful.
const MAX_MEANINGS: usize = 20;
/// The names offered for one that is not found. Beyond a few they no longer resemble it.
const MAX_SUGGESTIONS: usize = 5;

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
            let data = repo.blob(repo.parse_id(&print.blob)?).ok()?;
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
            self.find_in(context.repo, file)
        })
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
        Some(InRenamedFile {
            holds: holds && !self.symbol.lacks_a_twin(&source),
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

impl Pinner<'_> {
    /// The one symbol or section that a typed name means.
    pub fn find_symbol(&self, path: &str, name: &str) -> Result<Symbol> {
        let (_, data) = self.read(path)?;
        let Some(file) = self.outlines.read(path, &data) else {
            return Err(no_names_in(path));
        };
        match &file.lookup(name)[..] {
            [] => Err(unknown_name(path, name, &file)),
            [only] => Ok(file.symbols(&[only]).remove(0)),
            several => Err(ambiguous_name(path, name, &file, several)),
        }
    }

    pub fn symbol(&self, path: &str, symbol: &Symbol) -> Result<Pinned<FileAnchor>> {
        let mut pinned = lines::pin(self, path, symbol.lines)?;
        SymbolPrint::store(symbol, &mut pinned.ext);
        Ok(pinned)
    }
}

fn no_names_in(path: &str) -> Error {
    Code::BadInput.error(
        format!("names cannot be looked up in {path}"),
        format!(
            "Name lines instead. Names are read in Markdown, {}.",
            Language::listed()
        ),
    )
}

fn unknown_name(path: &str, name: &str, file: &SourceFile) -> Error {
    let mut message = format!("nothing in {path} is called '{name}'");
    if file.data.len() > MAX_SOURCE_BYTES && file.language.is_code() {
        let limit = MAX_SOURCE_BYTES >> 20;
        message = format!("{path} is larger than the limit of {limit} MiB for looking up a name");
    } else if let Some(line) = file.outline.error_line {
        message += &format!(", as far as it can be read: line {line} does not parse");
    }
    let mut all: Vec<&Definition> = file.outline.definitions.iter().collect();
    if all.is_empty() {
        return Code::NotFound.error(message, "Name lines instead.");
    }
    all.sort_by_cached_key(|found| Reverse(percent_alike(&found.path.join("::"), name)));
    all.truncate(MAX_SUGGESTIONS);
    Code::NotFound.error(
        message,
        format!(
            "Name lines, or one of these:\n{}",
            listing(path, file, &all)
        ),
    )
}

fn percent_alike(known: &str, typed: &str) -> u32 {
    (TextDiff::from_chars(known, typed).ratio() * 100.0) as u32
}

fn ambiguous_name(path: &str, name: &str, file: &SourceFile, meanings: &[&Definition]) -> Error {
    let count = meanings.len();
    let shown = &meanings[..count.min(MAX_MEANINGS)];
    let names = joined(
        shown.iter().map(|found| file.outline.unique_name(found)),
        ", ",
    );
    Code::BadInput.error(
        format!("'{name}' could mean {count} things in {path}: {names}"),
        format!(
            "Name one of them, or its lines:\n{}",
            listing(path, file, shown)
        ),
    )
}

/// A place for each, which can be pasted into a shell.
fn listing(path: &str, file: &SourceFile, definitions: &[&Definition]) -> String {
    let entry = |definition: &&Definition| {
        let Lines { start, end } = definition.lines;
        let name = file.outline.unique_name(definition);
        format!(
            "{}#{}  (lines {start}-{end})",
            shell_word(path),
            shell_word(&name)
        )
    };
    joined(definitions.iter().map(entry), "\n")
}
