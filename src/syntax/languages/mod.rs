//! The table of languages. `CONTRIBUTING.md` has the recipe for adding one.

mod c;
mod cpp;
mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;
mod swift;
mod typescript;

use super::language::LanguageEntry;

/// Its sections are read without a grammar.
const MARKDOWN: LanguageEntry = LanguageEntry {
    name: "markdown",
    title: "Markdown",
    extensions: &["md", "mdx", "markdown"],
    ..LanguageEntry::DEFAULT
};

/// In the order in which messages list them.
pub const TABLE: &[LanguageEntry] = &[
    rust::RUST,
    python::PYTHON,
    typescript::TYPESCRIPT,
    typescript::TSX,
    javascript::JAVASCRIPT,
    go::GO,
    java::JAVA,
    csharp::CSHARP,
    kotlin::KOTLIN,
    swift::SWIFT,
    php::PHP,
    ruby::RUBY,
    c::C,
    cpp::CPP,
    shell::SHELL,
    MARKDOWN,
];
