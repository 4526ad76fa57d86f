//! C#.

use crate::syntax::language::LanguageEntry;

pub const CSHARP: LanguageEntry = LanguageEntry {
    name: "csharp",
    title: "C#",
    extensions: &["cs"],
    test_files: &["Test.cs", "Tests.cs"],
    grammar: Some(|| tree_sitter_c_sharp::LANGUAGE.into()),
    queries: &[include_str!("outline.scm"), include_str!("layout.scm")],
    idle_words: &[
        "Console",
        "WriteLine",
        "Task",
        "CompletedTask",
        "FromResult",
    ],
    has_preprocessor: true,
    ..LanguageEntry::DEFAULT
};

#[cfg(test)]
mod tests {
    use crate::syntax::{Language, Outline};

    #[test]
    fn a_type_is_told_from_its_constructor_and_its_generic_twin() {
        let language = Language::of("a.cs").unwrap();
        let code = "namespace N {\nclass A {\nA(int x) {}\n}\nclass A<T> {}\n}";
        let outline = Outline::read(language, code.as_bytes());
        let lines = |name| -> Vec<u32> {
            let found = outline.named(name);
            found.iter().map(|found| found.lines.start).collect()
        };
        assert_eq!(lines("A"), [2]);
        assert_eq!(lines("A(int)"), [3]);
        assert_eq!(lines("A.A"), [3]);
        assert_eq!(lines("A<T>"), [5]);
    }
}
