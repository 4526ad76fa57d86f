//! A file's content together with its outline, which is what symbols are taken from.

use super::digest::{self, DigestVersion};
use super::outline::{Definition, Outline, SymbolKind};
use super::{Language, markdown};
use crate::catalog::Lines;

pub struct SourceFile<'d> {
    pub language: Language,
    pub data: &'d [u8],
    pub outline: Outline,
}

/// A definition with its digest, as an anchor or a test link pins it.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// From the outermost name inwards.
    pub path: Vec<String>,
    pub kind: SymbolKind,
    pub lines: Lines,
    /// The SHA-256 of its tokens, which a formatter does not change.
    pub tokens: String,
    pub digest: DigestVersion,
    pub signature: String,
    pub is_overloaded: bool,
    /// The plainest full name that means it alone in its file.
    pub unique_name: String,
    /// The first line of its file that does not parse.
    pub error_line: Option<u32>,
}

impl Symbol {
    pub fn name(&self) -> String {
        self.path.join("::")
    }
}

impl SourceFile<'_> {
    /// The definitions that a name such as `Client::retry`, `retry(int)` or `install` may mean.
    pub fn lookup(&self, typed: &str) -> Vec<&Definition> {
        if self.language.is_code() {
            return self.outline.named(typed);
        }
        // A section may be given by its title.
        let as_typed = self.outline.named(typed);
        if !as_typed.is_empty() {
            return as_typed;
        }
        let slugs: Vec<String> = typed.split("::").map(markdown::slug).collect();
        self.outline.named(&slugs.join("::"))
    }

    /// These definitions with the digest that new anchors get.
    pub fn symbols(&self, definitions: &[&Definition]) -> Vec<Symbol> {
        let digest = DigestVersion::for_new_anchors(self.language);
        let mut symbols = Vec::new();
        for (definition, tokens) in definitions.iter().zip(self.digests(definitions, digest)) {
            symbols.push(Symbol {
                path: definition.path.clone(),
                kind: definition.kind,
                lines: definition.lines,
                tokens,
                digest,
                signature: definition.signature_text(),
                is_overloaded: self.outline.is_overloaded(definition),
                unique_name: self.outline.unique_name(definition),
                error_line: self.outline.error_line,
            });
        }
        symbols
    }

    /// One digest for each definition. They are not in the outline, because few are ever needed.
    pub fn digests(&self, definitions: &[&Definition], version: DigestVersion) -> Vec<String> {
        digest::of(self.language, self.data, definitions, version)
    }
}

/// The symbols whose own name passes a test.
pub fn symbols(language: Language, data: &[u8], wanted: impl Fn(&str) -> bool) -> Vec<Symbol> {
    let file = SourceFile {
        language,
        data,
        outline: Outline::read(language, data),
    };
    let definitions = file.outline.definitions.iter();
    file.symbols(
        &definitions
            .filter(|found| wanted(found.name()))
            .collect::<Vec<_>>(),
    )
}
