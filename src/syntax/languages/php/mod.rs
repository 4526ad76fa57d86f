//! PHP, with the HTML around it.

use crate::syntax::language::LanguageEntry;

pub const PHP: LanguageEntry = LanguageEntry {
    name: "php",
    title: "PHP",
    extensions: &["php"],
    interpreters: &["php"],
    test_files: &["Test.php"],
    grammar: Some(|| tree_sitter_php::LANGUAGE_PHP.into()),
    queries: &[include_str!("outline.scm"), include_str!("layout.scm")],
    idle_words: &["NULL", "TRUE", "FALSE", "array", "echo", "error_log"],
    throwing_means_abstract: true,
    ..LanguageEntry::DEFAULT
};
