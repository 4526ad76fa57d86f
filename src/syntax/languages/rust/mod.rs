//! Rust.

use crate::syntax::digest::FirstDigest;
use crate::syntax::language::LanguageEntry;

pub const RUST: LanguageEntry = LanguageEntry {
    name: "rust",
    title: "Rust",
    extensions: &["rs"],
    grammar: Some(|| tree_sitter_rust::LANGUAGE.into()),
    queries: &[include_str!("outline.scm"), include_str!("meaning.scm")],
    idle_words: &[
        "Ok",
        "Some",
        "None",
        "Err",
        "Vec",
        "String",
        "HashMap",
        "Default",
        "from",
        "into",
        "to_string",
        "to_owned",
        "vec",
        "anyhow",
        "bail",
        "let",
        "eprintln",
    ],
    first_digest: Some(FirstDigest::Rust),
    ..LanguageEntry::DEFAULT
};
