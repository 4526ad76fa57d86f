//! Ruby.

use crate::syntax::SymbolKind;
use crate::syntax::language::LanguageEntry;

pub const RUBY: LanguageEntry = LanguageEntry {
    name: "ruby",
    title: "Ruby",
    extensions: &["rb", "rake", "gemspec", "ru"],
    interpreters: &["ruby"],
    grammar: Some(|| tree_sitter_ruby::LANGUAGE.into()),
    queries: &[include_str!("outline.scm"), include_str!("layout.scm")],
    // The `end` of an empty method stands for its body.
    idle_words: &["puts", "end"],
    throwing_means_abstract: true,
    replaceable: &[SymbolKind::Function, SymbolKind::Test, SymbolKind::Value],
    ..LanguageEntry::DEFAULT
};
