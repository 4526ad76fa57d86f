//! What one file adds to the inventory.

use gix::bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::definition::{Definition, DefinitionKind, Property};
use crate::audit::SteeringText;
use crate::audit::words::re;
use crate::catalog::Lines;
use crate::code::ecosystems::cargo::ModuleTree;
use crate::code::{Declaration, FileClass, Outlines, ecosystems, frameworks, stub_admission};
use crate::syntax::{self, Language, Outline, SourceFile, SymbolKind};

/// Git takes a file for binary if it has a NUL among its first so many bytes.
const BINARY_TEST_BYTES: usize = 8000;
/// A shorter word is everywhere, and a longer one is encoded data.
const WORD_LENGTHS: std::ops::Range<usize> = 3..80;
/// A test cites its requirement in its name, or in a comment or docstring this near to it.
const CITING_LINES: usize = 3;

#[derive(Default)]
pub struct FileInventory<'p> {
    pub path: &'p str,
    pub size: usize,
    /// It is in a language that is read.
    pub is_source: bool,
    pub is_test: bool,
    pub definitions: Vec<Definition>,
    /// Each identifier anywhere in its text. That shows a mention in any language.
    pub words: Vec<String>,
    /// The names that its code uses, unless it is a test.
    pub used_names: FxHashSet<String>,
    /// Outside its tests, each word in quotes, such as a flag's name.
    pub quoted_words: Vec<String>,
    /// If it has tests, the words in its imports.
    pub test_imports: Option<Vec<String>>,
    pub modules: ModuleTree,
    pub steering_text: Option<SteeringText>,
}

impl<'p> FileInventory<'p> {
    pub fn read(path: &'p str, data: &[u8], outlines: &Outlines) -> Self {
        let mut file = Self {
            path,
            size: data.len(),
            is_source: Language::of(path).is_some(),
            is_test: FileClass::of(path) == FileClass::Test,
            ..Self::default()
        };
        if data[..data.len().min(BINARY_TEST_BYTES)].contains(&0) {
            return file;
        }
        let text = String::from_utf8_lossy(data);
        file.steering_text = SteeringText::scan(path, &text);
        file.words = identifiers(&text);
        file.declare(ecosystems::declarations(path, &text));
        let source = if file.is_source {
            outlines.read(path, data)
        } else {
            None
        };
        file.modules = ModuleTree::of_file(path, &text, source.as_ref().map(|code| &code.outline));
        if let Some(source) = source {
            file.read_source(source);
        }
        file
    }

    fn declare(&mut self, declarations: impl IntoIterator<Item = Declaration>) {
        for declaration in declarations {
            self.definitions
                .push(Definition::declared(declaration, self.path));
        }
    }

    fn read_source(&mut self, source: SourceFile) {
        let outline = &source.outline;
        for definition in &outline.definitions {
            self.definitions.push(self.define(&source, definition));
        }
        if outline
            .definitions
            .iter()
            .any(|definition| definition.kind == SymbolKind::Test)
        {
            self.test_imports = Some(imported_words(outline));
        }
        if self.is_test {
            return;
        }
        let test_modules = test_modules(outline);
        let is_product = |line: u32| {
            !test_modules
                .iter()
                .any(|lines| (lines.start..=lines.end).contains(&line))
        };
        let declared = frameworks::declarations(outline).into_iter();
        self.declare(declared.filter(|declaration| is_product(declaration.lines.start)));
        for literal in outline
            .literals
            .iter()
            .filter(|literal| is_product(literal.line))
        {
            if is_one_word(&literal.text) {
                self.quoted_words.push(literal.text.clone());
            }
            self.quoted_words
                .extend(quoted_words(&literal.text).map(String::from));
        }
        for comment in outline
            .comments
            .iter()
            .filter(|comment| is_product(comment.line))
        {
            self.quoted_words
                .extend(quoted_words(&comment.text).map(String::from));
        }
        let references = source.outline.references.into_iter();
        self.used_names = references.map(|reference| reference.name).collect();
    }

    fn define(&self, source: &SourceFile, found: &syntax::Definition) -> Definition {
        let mut definition =
            Definition::new(DefinitionKind::Symbol, found.name(), self.path, found.lines);
        definition.within = found.owners().to_vec();
        if found.kind == SymbolKind::Test {
            definition.kind = DefinitionKind::Test;
            definition.note = cited_labels(source, found);
            if found.is_skipped {
                definition.traits.insert(Property::Skipped);
            }
        } else if found.kind == SymbolKind::Function {
            definition.traits.insert(Property::Function);
            // A test double is meant to do nothing.
            let serves_tests = self.is_test || found.path.iter().any(|name| name == "tests");
            if !serves_tests && let Some(admission) = stub_admission(source, found) {
                definition.traits.insert(Property::Stub);
                definition.note = admission;
            }
        }
        definition
    }
}

/// The lines of the tests that a file keeps beside the code that they test.
fn test_modules(outline: &Outline) -> Vec<Lines> {
    let modules = outline
        .definitions
        .iter()
        .filter(|found| found.kind == SymbolKind::Module);
    modules
        .filter(|module| module.name() == "tests")
        .map(|module| module.lines)
        .collect()
}

fn identifiers(text: &str) -> Vec<String> {
    let mut words = FxHashSet::default();
    for word in text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_') {
        if WORD_LENGTHS.contains(&word.len()) && !word.as_bytes()[0].is_ascii_digit() {
            words.insert(word);
        }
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
fn cited_labels(source: &SourceFile, test: &syntax::Definition) -> String {
    let mut prose = test.owners().join(" ");
    for line in source.data[test.name_offset..test.bytes.end]
        .lines()
        .take(CITING_LINES)
    {
        prose.push(' ');
        prose.push_str(&line.to_str_lossy());
    }
    let labels = re!(r"\b(?:N?FR|SC|REQ)-?\d+\b|\bStory \d+\.\d+").find_iter(&prose);
    crate::text::joined(labels.map(|label| label.as_str()), ",")
}
