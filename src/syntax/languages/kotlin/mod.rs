//! Kotlin.

use gix::bstr::ByteSlice;

use crate::syntax::language::LanguageEntry;

pub const KOTLIN: LanguageEntry = LanguageEntry {
    name: "kotlin",
    title: "Kotlin",
    extensions: &["kt", "kts"],
    test_files: &["Test.kt", "Tests.kt"],
    grammar: Some(|| tree_sitter_kotlin_ng::LANGUAGE.into()),
    hangs_grammar: ends_inside_an_annotation,
    queries: &[include_str!("outline.scm"), include_str!("layout.scm")],
    idle_words: &["Unit", "emptyList", "emptyMap", "emptySet"],
    ..LanguageEntry::DEFAULT
};

/// From an `@` that begins a line, the grammar's scanner looks for white space outside parentheses
/// or a newline, and does not stop at the end of the file. No valid file ends in an annotation.
fn ends_inside_an_annotation(data: &[u8]) -> bool {
    let last_line = data.rsplit_str("\n").next().unwrap_or_default();
    let mut pieces = last_line.split_str("\r");
    if !pieces.any(|piece| piece.trim_start().starts_with(b"@")) {
        return false;
    }
    let mut is_in_annotation = false;
    let mut is_in_parentheses = false;
    for &byte in last_line {
        match byte {
            b'@' => is_in_annotation = true,
            b'(' if is_in_annotation => is_in_parentheses = true,
            b')' => is_in_parentheses = false,
            _ if byte.is_ascii_whitespace() && !is_in_parentheses => is_in_annotation = false,
            _ => {}
        }
    }
    is_in_annotation
}

#[cfg(test)]
mod tests {
    use crate::syntax::{Language, Outline};

    #[test]
    fn a_file_that_is_cut_off_in_an_annotation_does_not_hang() {
        let kotlin = Language::of("a.kt").unwrap();
        let count = |text: &str| Outline::read(kotlin, text.as_bytes()).definitions.len();
        assert_eq!(count("class A {\nval x = 1\n@Te"), 0);
        assert_eq!(count("val x = 1\n@Named(a, b"), 0);
        assert_eq!(count("val x = 1\r@A @B"), 0);
        assert_eq!(count("val x = 1\n@Serializable object B"), 2);
        assert_eq!(count("val x = 1 // Ask @me"), 1);
    }
}
