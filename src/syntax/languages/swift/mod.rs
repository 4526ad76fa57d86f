//! Swift.

use crate::syntax::language::LanguageEntry;

pub const SWIFT: LanguageEntry = LanguageEntry {
    name: "swift",
    title: "Swift",
    extensions: &["swift"],
    test_files: &["Test.swift", "Tests.swift"],
    grammar: Some(|| tree_sitter_swift::LANGUAGE.into()),
    queries: &[include_str!("outline.scm"), include_str!("layout.scm")],
    has_preprocessor: true,
    ..LanguageEntry::DEFAULT
};

#[cfg(test)]
mod tests {
    use crate::syntax::{Language, Outline};

    #[test]
    fn a_function_is_named_by_its_labels() {
        let language = Language::of("a.swift").unwrap();
        let code = "func move(to p: Point) {}\nfunc move(_ p: Point, by: Int) {}\n";
        let outline = Outline::read(language, code.as_bytes());
        let lines = |name| -> Vec<u32> {
            let found = outline.named(name);
            found.iter().map(|found| found.lines.start).collect()
        };
        assert_eq!(lines("move"), [1, 2]);
        assert_eq!(lines("move(to: Point)"), [1]);
        assert_eq!(lines("move(to p: Point)"), [1]);
        assert_eq!(lines("move(_:by:)"), [2]);
    }
}
