//! C++, and the headers of C.

use super::c::{LAYOUT_QUERY, OUTLINE_QUERY};
use crate::syntax::language::LanguageEntry;

pub const CPP: LanguageEntry = LanguageEntry {
    name: "cpp",
    title: "C++",
    extensions: &["cpp", "cc", "cxx", "h", "hpp", "hh", "hxx", "ipp", "tpp"],
    test_files: &[
        "Test.cpp",
        "Tests.cpp",
        "_unittest.cc",
        "_unittest.cpp",
        ".tests.cpp",
    ],
    grammar: Some(|| tree_sitter_cpp::LANGUAGE.into()),
    queries: &[include_str!("outline.scm"), OUTLINE_QUERY, LAYOUT_QUERY],
    idle_words: &[
        "NULL", "nullptr", "void", "printf", "fprintf", "puts", "stderr", "std", "nullopt", "cout",
        "cerr", "endl",
    ],
    throwing_means_abstract: true,
    has_preprocessor: true,
    ..LanguageEntry::DEFAULT
};
