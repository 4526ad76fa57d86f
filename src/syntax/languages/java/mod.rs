//! Java.

use crate::syntax::language::LanguageEntry;

pub const JAVA: LanguageEntry = LanguageEntry {
    name: "java",
    title: "Java",
    extensions: &["java"],
    test_files: &["Test.java", "Tests.java", "TestCase.java"],
    grammar: Some(|| tree_sitter_java::LANGUAGE.into()),
    queries: &[include_str!("outline.scm"), include_str!("layout.scm")],
    idle_words: &["System", "out", "err", "Optional", "empty"],
    ..LanguageEntry::DEFAULT
};
