//! Anchors on a named thing, which hold for as long as its tokens do.

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::locate::Location;
use super::text::lines_of;
use crate::catalog::{Key, Lines};
use crate::syntax::{Language, Symbol, symbols};

pub const SYMBOL: Key<SymbolPrint> = Key::new("symbol");

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct SymbolPrint {
    pub path: Vec<String>,
    pub tokens: String,
}

impl SymbolPrint {
    pub fn of(symbol: &Symbol) -> Self {
        Self {
            path: symbol.path.clone(),
            tokens: symbol.tokens.clone(),
        }
    }

    /// The symbols with this name, also if it has been put into a module or taken out of one.
    fn namesakes(&self, file: &str, data: &[u8]) -> Vec<Symbol> {
        let (Some(language), Some(name)) = (Language::of(file), self.path.last()) else {
            return Vec::new();
        };
        // Parsing is slow, and an identifier has to be there letter for letter.
        if language.is_code()
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
            && memchr::memmem::find(data, name.as_bytes()).is_none()
        {
            return Vec::new();
        }
        let mut found = symbols(language, data, |own| own == name);
        let exact = found.iter().any(|symbol| symbol.path == self.path);
        let is_related = |path: &[String]| {
            !language.is_code() || path.ends_with(&self.path) || self.path.ends_with(path)
        };
        found.retain(|symbol| {
            if exact {
                symbol.path == self.path
            } else {
                is_related(&symbol.path)
            }
        });
        found
    }

    /// `file` is only for its language.
    pub fn copies(&self, file: &str, data: &[u8]) -> Vec<Lines> {
        self.namesakes(file, data)
            .into_iter()
            .filter(|symbol| symbol.tokens == self.tokens)
            .map(|symbol| symbol.lines)
            .collect()
    }

    /// `None` if nothing in the file has the name.
    pub fn locate(&self, print: &Fingerprint, file: &str, data: &[u8]) -> Option<Location> {
        let found = self.namesakes(file, data);
        // The same text holds even if a newer grammar digests it differently.
        let has_same_text = |Lines { start, end }: Lines| {
            print.is_of(
                lines_of(data)
                    .take(end as usize)
                    .skip(start as usize - 1)
                    .collect::<Vec<_>>()
                    .into_iter(),
            )
        };
        match found
            .iter()
            .find(|symbol| symbol.tokens == self.tokens || has_same_text(symbol.lines))
        {
            Some(same) => Some(Location::Same(same.lines)),
            None => Some(Location::Changed {
                now: Some(found.first()?.lines),
                in_place: true,
            }),
        }
    }
}
