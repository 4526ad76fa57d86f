//! Pins the symbol that a typed name means, or says which names would work.

use std::cmp::Reverse;

use similar::TextDiff;

use super::kinds::lines;
use super::pin::{Pinned, Pinner};
use super::symbol::SymbolPrint;
use crate::catalog::{FileAnchor, Lines};
use crate::error::{Code, Error, Result};
use crate::syntax::{Definition, Language, MAX_SOURCE_BYTES, SourceFile, Symbol};
use crate::text::{joined, shell_word};

/// The meanings of an ambiguous name that are listed: about a screenful.
const MAX_MEANINGS: usize = 20;
/// The names offered for one that is not found. Beyond a few they no longer resemble it.
const MAX_SUGGESTIONS: usize = 5;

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
        let mut pinned = lines::pin_part(self, path, symbol.lines, symbol.bytes.clone())?;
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
        let lines = if start == end {
            format!("line {start}")
        } else {
            format!("lines {start}-{end}")
        };
        format!("{}#{}  ({lines})", shell_word(path), shell_word(&name))
    };
    joined(definitions.iter().map(entry), "\n")
}
