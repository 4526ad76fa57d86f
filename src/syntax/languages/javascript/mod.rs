//! JavaScript, with JSX.

use crate::syntax::SymbolKind;
use crate::syntax::digest::FirstDigest;
use crate::syntax::language::LanguageEntry;

/// The patterns that hold for the grammars of TypeScript too.
pub const SHARED_QUERY: &str = concat!(include_str!("shared.scm"), include_str!("meaning.scm"));

pub const JAVASCRIPT: LanguageEntry = LanguageEntry {
    name: "javascript",
    title: "JavaScript",
    extensions: &["js", "mjs", "cjs", "jsx"],
    interpreters: &["node"],
    grammar: Some(|| tree_sitter_javascript::LANGUAGE.into()),
    queries: &[SHARED_QUERY, include_str!("outline.scm")],
    idle_words: &[
        "undefined",
        "Promise",
        "resolve",
        "String",
        "console",
        "let",
    ],
    throwing_means_abstract: true,
    first_digest: Some(FirstDigest::Script),
    replaceable: &[SymbolKind::Function],
    ..LanguageEntry::DEFAULT
};
