//! Python.

use crate::syntax::SymbolKind;
use crate::syntax::digest::FirstDigest;
use crate::syntax::language::LanguageEntry;

pub const PYTHON: LanguageEntry = LanguageEntry {
    name: "python",
    title: "Python",
    extensions: &["py", "pyi"],
    interpreters: &["python", "python3"],
    grammar: Some(|| tree_sitter_python::LANGUAGE.into()),
    queries: &[include_str!("outline.scm"), include_str!("meaning.scm")],
    idle_words: &["pass", "None", "True", "False"],
    throwing_means_abstract: true,
    first_digest: Some(FirstDigest::Python),
    replaceable: &[
        SymbolKind::Function,
        SymbolKind::Test,
        SymbolKind::Type,
        SymbolKind::Value,
    ],
    ..LanguageEntry::DEFAULT
};
