//! The POSIX shell and Bash, with the tests of Bats.

use crate::syntax::SymbolKind;
use crate::syntax::language::LanguageEntry;

pub const SHELL: LanguageEntry = LanguageEntry {
    name: "shell",
    title: "shell",
    extensions: &["sh", "bash", "bats"],
    interpreters: &["sh", "bash", "dash", "bats"],
    test_files: &[".bats"],
    grammar: Some(|| tree_sitter_bash::LANGUAGE.into()),
    queries: &[include_str!("outline.scm"), include_str!("layout.scm")],
    idle_words: &["echo", "printf", "exit"],
    replaceable: &[SymbolKind::Function, SymbolKind::Value],
    ..LanguageEntry::DEFAULT
};
