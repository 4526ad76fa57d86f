//! A file's content together with its outline, which is what symbols are taken from.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::digest::{self, DigestVersion};
use super::outline::{Definition, Outline};
use super::{Context, Language, link_names};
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
    pub lines: Lines,
    /// `None` for a section, which begins and ends with a line.
    pub bytes: Option<Range<usize>>,
    pub context: Context,
    /// The SHA-256 of its tokens, which a formatter does not change.
    pub tokens: String,
    pub digest: DigestVersion,
    pub signature: String,
    /// Another definition in its file has the same path.
    pub is_overloaded: bool,
    /// How many of those have the same tokens too.
    pub twins: usize,
    /// The plainest full name that means it alone in its file.
    pub unique_name: String,
    /// The first line of its file that does not parse.
    pub error_line: Option<u32>,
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
        let slugs: Vec<String> = typed.split("::").map(link_names::slug).collect();
        self.outline.named(&slugs.join("::"))
    }

    /// These definitions with the digest that new anchors get.
    pub fn symbols(&self, definitions: &[&Definition]) -> Vec<Symbol> {
        let digest = DigestVersion::LATEST;
        let namesakes = self.namesakes_with_digests(definitions, digest);
        let contexts = Context::of_all(self, definitions);
        let mut symbols = Vec::new();
        for (&definition, context) in definitions.iter().zip(contexts) {
            let namesakes = &namesakes[&definition.path];
            let own = namesakes
                .iter()
                .find(|(other, _)| std::ptr::eq(*other, definition));
            let (_, tokens) = own.expect("it is one of this file's definitions");
            symbols.push(Symbol {
                path: definition.path.clone(),
                lines: definition.lines,
                bytes: self.language.is_code().then(|| definition.bytes.clone()),
                context,
                tokens: tokens.clone(),
                digest,
                signature: definition.signature_text(),
                is_overloaded: namesakes.len() > 1,
                twins: namesakes
                    .iter()
                    .filter(|(_, other)| other == tokens)
                    .count()
                    - 1,
                unique_name: self.outline.unique_name(definition),
                error_line: self.outline.error_line,
            });
        }
        symbols
    }

    /// By their path, all the definitions that have the path of one of these.
    fn namesakes_with_digests(
        &self,
        definitions: &[&Definition],
        version: DigestVersion,
    ) -> HashMap<&Vec<String>, Vec<(&Definition, String)>> {
        let paths: HashSet<&Vec<String>> = definitions.iter().map(|found| &found.path).collect();
        let mut namesakes: Vec<&Definition> = self.outline.definitions.iter().collect();
        namesakes.retain(|other| paths.contains(&other.path));
        let mut by_path: HashMap<_, Vec<_>> = HashMap::new();
        for (&namesake, tokens) in namesakes.iter().zip(self.digests(&namesakes, version)) {
            by_path
                .entry(&namesake.path)
                .or_default()
                .push((namesake, tokens));
        }
        by_path
    }

    /// One digest for each definition. They are not in the outline, because few are ever needed.
    pub fn digests(&self, definitions: &[&Definition], version: DigestVersion) -> Vec<String> {
        digest::of(self.language, self.data, definitions, version)
    }
}
