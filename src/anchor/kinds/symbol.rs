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
use crate::anchor::symbol::{SYMBOL, SymbolPrint};
use crate::catalog::{FileAnchor, Lines, Place};
use crate::error::{Code, Error, Result};
use crate::repo::CacheKey;
use crate::syntax::{self, Language, Symbol};
use crate::text::joined;

/// The meanings of an ambiguous name that are listed: about a screenful.
const MAX_MEANINGS: usize = 20;
/// The names offered for one that is not found. Beyond a few they no longer resemble it.
const MAX_SUGGESTIONS: usize = 5;

pub struct SymbolAnchor<'c> {
    /// The lines that it stood on, which show where it went once its name is gone.
    lines: LinesAnchor<'c>,
    symbol: SymbolPrint,
}

impl<'c> SymbolAnchor<'c> {
    pub fn new(lines: LinesAnchor<'c>, symbol: SymbolPrint) -> Self {
        Self { lines, symbol }
    }

    fn path(&self) -> &str {
        &self.record().anchor.path
    }

    fn name(&self) -> String {
        self.symbol.path.join("::")
    }

    fn find_in(&self, file: &ChangedFile) -> Result<AtOwnPath> {
        match self.symbol.locate(file.print, self.path(), file.data) {
            Some(Location::Same(lines)) => Ok(AtOwnPath::Holds(Some(lines))),
            Some(Location::Changed { now, .. }) => Ok(AtOwnPath::Edited(now)),
            None => self.without_its_name(file),
        }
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
        Some(self.name())
    }

    fn cache_key(&self) -> Option<CacheKey> {
        Some(CacheKey::of(&self.symbol))
    }

    fn recheck(&self, context: &RecheckContext) -> Result<AtOwnPath> {
        let record = self.record();
        record.compare(context, self.cache_key(), |file| self.find_in(file))
    }

    fn copies_in(&self, _: &Fingerprint, data: &[u8]) -> Vec<Candidate> {
        let candidate = |lines| Candidate {
            score: 0,
            lines: Some(lines),
        };
        let copies = self.symbol.copies(self.path(), data);
        copies.into_iter().map(candidate).collect()
    }

    fn follow_rename(&self, file: &RenamedFile) -> Option<InRenamedFile> {
        Some(self.symbol.locate(file.print, file.path, file.data)?.into())
    }

    fn explain(&self, explainer: &mut Explainer, item: &Item) -> Option<Explanation> {
        self.lines.explain(explainer, item)
    }

    fn pin_again(&self, pinner: &Pinner, now: &Place) -> Result<Replacement> {
        let name = name_at(pinner, now).unwrap_or_else(|| self.name());
        let symbol = pinner.find_symbol(&now.path, &name)?;
        Ok(Replacement {
            locator: format!("{}#{}", now.path, symbol.name()),
            ..Replacement::of_place(pinner.symbol(&now.path, &symbol)?)
        })
    }
}

/// The full name of what best fits these lines, which may have been renamed.
fn name_at(pinner: &Pinner, place: &Place) -> Option<String> {
    let lines = place.lines?;
    let language = Language::of(&place.path)?;
    let (_, data) = pinner.read(&place.path).ok()?;
    let mut symbols = syntax::symbols(language, &data, |_| true);
    symbols.retain(|symbol| lines.overlaps(symbol.lines));
    let distance = |other: Lines| lines.start.abs_diff(other.start) + lines.end.abs_diff(other.end);
    let nearest = symbols.iter().min_by_key(|symbol| distance(symbol.lines))?;
    Some(nearest.name())
}

impl Pinner<'_> {
    /// The one symbol or section that a typed name means.
    pub fn find_symbol(&self, path: &str, name: &str) -> Result<Symbol> {
        let (_, data) = self.read(path)?;
        let Some(language) = Language::of(path) else {
            return Err(no_names_in(path));
        };
        let mut found = syntax::lookup(language, &data, name);
        match found.len() {
            1 => Ok(found.remove(0)),
            0 => {
                let all = syntax::symbols(language, &data, |_| true);
                Err(unknown_name(path, name, all))
            }
            _ => Err(ambiguous_name(path, name, &found)),
        }
    }

    pub fn symbol(&self, path: &str, symbol: &Symbol) -> Result<Pinned<FileAnchor>> {
        let mut pinned = lines::pin(self, path, symbol.lines)?;
        pinned.ext.set(SYMBOL, &SymbolPrint::of(symbol));
        Ok(pinned)
    }
}

fn no_names_in(path: &str) -> Error {
    Code::BadInput.error(
        format!("names cannot be looked up in {path}"),
        "Rust, Python, TypeScript, JavaScript, Go and Markdown have them. Name lines instead.",
    )
}

fn unknown_name(path: &str, name: &str, mut all: Vec<Symbol>) -> Error {
    all.sort_by_cached_key(|symbol| Reverse(percent_alike(&symbol.name(), name)));
    all.truncate(MAX_SUGGESTIONS);
    Code::NotFound.error(
        format!("nothing in {path} is called '{name}'"),
        format!("Name lines, or one of these:\n{}", listing(path, &all)),
    )
}

fn percent_alike(known: &str, typed: &str) -> u32 {
    (TextDiff::from_chars(known, typed).ratio() * 100.0) as u32
}

fn ambiguous_name(path: &str, name: &str, meanings: &[Symbol]) -> Error {
    let count = meanings.len();
    let shown = &meanings[..count.min(MAX_MEANINGS)];
    let names = joined(shown.iter().map(Symbol::name), ", ");
    Code::BadInput.error(
        format!("'{name}' could mean {count} things in {path}: {names}"),
        format!("Name one of them, or its lines:\n{}", listing(path, shown)),
    )
}

fn listing(path: &str, symbols: &[Symbol]) -> String {
    let entry = |symbol: &Symbol| {
        let Lines { start, end } = symbol.lines;
        format!("{path}#{}  (lines {start}-{end})", symbol.name())
    };
    joined(symbols.iter().map(entry), "\n")
}
