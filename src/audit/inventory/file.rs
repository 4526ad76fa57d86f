//! What one file defines, and the words that it quotes.

use std::collections::BTreeSet;

use super::definition::{Definition, DefinitionKind, Property};
use crate::audit::words::re;
use crate::catalog::Lines;
use crate::code::{CodeFile, Declaration, FileClass, ecosystems, frameworks};
use crate::syntax::{self, Effect, Outline, SymbolKind};

/// A test cites its requirement in its name, or in a comment or docstring this near to it.
const CITING_LINES: usize = 3;

pub struct FileInventory<'p> {
    path: &'p str,
    pub definitions: Vec<Definition>,
    /// If it has tests, the words in its imports.
    pub test_imports: Option<Vec<String>>,
}

impl<'p> FileInventory<'p> {
    /// `is_unreachable` is asked about each definition, by its place in the outline.
    pub fn read(code: &'p CodeFile, is_unreachable: impl Fn(usize) -> bool) -> Self {
        let CodeFile {
            path,
            text,
            outline,
            ..
        } = code;
        let has_tests = outline
            .definitions
            .iter()
            .any(|it| it.kind == SymbolKind::Test);
        let mut file = Self {
            path,
            definitions: Vec::new(),
            test_imports: has_tests.then(|| imported_words(outline)),
        };
        file.declare(ecosystems::declarations(path, text));
        for (index, found) in outline.definitions.iter().enumerate() {
            let mut definition = file.define(code, found);
            if is_unreachable(index) {
                definition.traits.insert(Property::Unreachable);
            }
            if found
                .body
                .as_ref()
                .is_some_and(|it| it.effect != Effect::Works)
            {
                definition.traits.insert(Property::Idle);
            }
            file.definitions.push(definition);
        }
        if code.class != FileClass::Test {
            let is_product = outside_test_modules(outline);
            let declared = frameworks::declarations(outline).into_iter();
            file.declare(declared.filter(|it| is_product(it.lines.start)));
        }
        if code.is_never_compiled {
            file.mark_never_compiled();
        }
        file
    }

    fn declare(&mut self, declarations: impl IntoIterator<Item = Declaration>) {
        for declaration in declarations {
            self.definitions
                .push(Definition::declared(declaration, self.path));
        }
    }

    /// No user can reach the commands, flags and routes of such a file, so they are dropped.
    fn mark_never_compiled(&mut self) {
        self.definitions
            .retain(|found| matches!(found.kind, DefinitionKind::Symbol | DefinitionKind::Test));
        for definition in &mut self.definitions {
            if definition.kind == DefinitionKind::Test {
                definition.traits.insert(Property::NeverCompiled);
            }
        }
    }

    fn define(&self, source: &CodeFile, found: &syntax::Definition) -> Definition {
        let mut definition =
            Definition::new(DefinitionKind::Symbol, found.name(), self.path, found.lines);
        definition.within = found.owners().to_vec();
        if !found.supertypes.is_empty() {
            definition.traits.insert(Property::Inherits);
        }
        if found.kind == SymbolKind::Test {
            definition.kind = DefinitionKind::Test;
            definition.note = cited_labels(source, found);
            if found.is_skipped {
                definition.traits.insert(Property::Skipped);
            }
        } else if found.kind == SymbolKind::Function {
            definition.traits.insert(Property::Function);
        }
        definition
    }
}

/// Says of a line whether it is outside the tests that a file keeps beside the code.
fn outside_test_modules(outline: &Outline) -> impl Fn(u32) -> bool {
    let modules = outline.definitions.iter();
    let of_tests = modules.filter(|it| it.kind == SymbolKind::Module && it.name() == "tests");
    let tests: Vec<Lines> = of_tests.map(|module| module.lines).collect();
    move |line| !tests.iter().any(|it| it.contains(line))
}

/// Each string of one word, and each word that is quoted within a string or a comment.
pub(super) fn quoted_outside_tests(file: &CodeFile) -> Vec<String> {
    if file.class == FileClass::Test {
        return Vec::new();
    }
    let Outline {
        literals, comments, ..
    } = &file.outline;
    let is_product = outside_test_modules(&file.outline);
    let mut words = BTreeSet::new();
    for literal in literals.iter().filter(|it| is_product(it.line)) {
        if is_one_word(&literal.text) {
            words.insert(literal.text.as_str());
        }
        words.extend(quoted_words(&literal.text));
    }
    for comment in comments.iter().filter(|it| is_product(it.line)) {
        words.extend(quoted_words(&comment.text));
    }
    words.into_iter().map(String::from).collect()
}

/// Whether it could be the name of a flag, a command, a variable or a route.
fn is_one_word(text: &str) -> bool {
    re!(r"^[\w/:{}-]{2,60}$").is_match(text)
}

/// Such words where they stand in quotes in prose, as in a help text or a comment.
pub fn quoted_words(text: &str) -> impl Iterator<Item = &str> {
    let quotations = re!(r#"["'`][\w/:{}-]{2,60}["'`]"#).find_iter(text);
    quotations.map(|quoted| quoted.as_str().trim_matches(['"', '\'', '`']))
}

fn imported_words(outline: &Outline) -> Vec<String> {
    let names = outline.imports.iter().flat_map(|import| &import.names);
    let words = names.flat_map(|name| {
        name.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
    });
    words
        .filter(|word| word.len() > 1)
        .map(String::from)
        .collect()
}

/// The requirements and stories that a test cites, with commas between them.
fn cited_labels(source: &CodeFile, test: &syntax::Definition) -> String {
    let mut prose = test.owners().join(" ");
    for line in source.text[test.name_offset..test.bytes.end]
        .lines()
        .take(CITING_LINES)
    {
        prose.push(' ');
        prose.push_str(line);
    }
    let labels = re!(r"\b(?:N?FR|SC|REQ)-?\d+\b|\bStory \d+\.\d+").find_iter(&prose);
    crate::text::joined(labels.map(|label| label.as_str()), ",")
}
