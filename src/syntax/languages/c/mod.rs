//! C. Headers are read as C++, since `.h` does not say which of the two a file is.

use crate::syntax::language::LanguageEntry;

// Both hold for the grammar of C++ too.
pub const OUTLINE_QUERY: &str = include_str!("outline.scm");
pub const LAYOUT_QUERY: &str = include_str!("layout.scm");

pub const C: LanguageEntry = LanguageEntry {
    name: "c",
    title: "C",
    extensions: &["c"],
    grammar: Some(|| tree_sitter_c::LANGUAGE.into()),
    queries: &[OUTLINE_QUERY, LAYOUT_QUERY],
    idle_words: &["NULL", "void", "printf", "fprintf", "puts", "stderr"],
    has_preprocessor: true,
    ..LanguageEntry::DEFAULT
};
