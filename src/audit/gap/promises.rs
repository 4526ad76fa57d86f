//! The lines in which a task says what it does, and the names that they spell.

use crate::audit::plan::{Claimed, Name, Requirement, Role, Statement};
use crate::audit::words::parts;
use crate::code::paths::name_of;
use crate::text::identifiers;

/// No file, type or function that a sentence would spell out has more words in its name.
const MAX_NAME_WORDS: usize = 8;

/// Whether the plan wants it and calls it done.
pub fn is_promised(statement: &Statement) -> bool {
    let is_wanted = matches!(
        statement.requirement,
        Requirement::Required | Requirement::Optional
    );
    is_wanted && statement.claimed == Claimed::DocumentedComplete
}

/// Its own line, and then each bullet under it.
pub fn lines_of(statement: &Statement) -> impl Iterator<Item = &str> {
    let details = statement.details.iter().map(String::as_str);
    std::iter::once(statement.text.as_str()).chain(details)
}

/// The names in one of its lines that it does not rule out, replace or give as an example.
pub fn names_in<'s>(statement: &'s Statement, line: &str) -> Vec<&'s Name> {
    let mut names = Vec::new();
    for named in &statement.names {
        let written = match &named.name {
            Name::Path { path } => name_of(path),
            Name::Symbol { name } => name,
            Name::Word { word } => word,
            _ => continue,
        };
        if matches!(named.role, Role::Subject | Role::Mentioned) && line.contains(written) {
            names.push(&named.name);
        }
    }
    names
}

/// Each run of two or more words, folded. So "the receipt form" gives `ReceiptForm`'s folded name.
pub fn runs_of_words(line: &str) -> Vec<String> {
    let words = parts(line);
    let mut runs = Vec::new();
    for length in 2..=MAX_NAME_WORDS {
        runs.extend(words.windows(length).map(<[String]>::concat));
    }
    runs
}

/// The identifiers in a line that no one would take for an English word.
pub fn identifiers_in(line: &str) -> impl Iterator<Item = &str> {
    identifiers(line).filter(|word| parts(word).len() > 1)
}

/// Whether a line is about tests, and not about the product.
pub fn is_about_tests(line: &str) -> bool {
    let mut words = parts(line).into_iter();
    words.any(|word| {
        matches!(
            word.as_str(),
            "test" | "tests" | "testing" | "spec" | "specs"
        )
    })
}
