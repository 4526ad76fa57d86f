//! A test, as its source declares it.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::runners::{self, Runner};
use crate::catalog::Lines;
use crate::syntax::{Definition, Outline, SourceFile, Symbol, SymbolKind, qualifies};

pub struct Test {
    pub file: String,
    /// With its digest, if it was asked for by name.
    pub symbol: Option<Symbol>,
    /// The keyword or macro that its source begins with.
    pub(super) opening_word: String,
    /// The runner whose rules its reported name follows.
    pub(super) runner: &'static dyn Runner,
    outline: Arc<Outline>,
    /// Among the outline's definitions.
    position: usize,
}

impl Test {
    /// The tests of one file. Digests are costly, so only those whose own name passes `wanted`
    /// get a symbol.
    pub(super) fn all_in(
        file: &str,
        source: SourceFile,
        wanted: impl Fn(&str) -> bool,
    ) -> Vec<Self> {
        let definitions = source.outline.definitions.iter();
        let named: Vec<&Definition> = definitions
            .filter(|found| found.kind == SymbolKind::Test && wanted(found.name()))
            .collect();
        let mut symbols = if named.is_empty() {
            Vec::new().into_iter()
        } else {
            source.symbols(&named).into_iter()
        };

        let runner = runners::for_language(source.language);
        let outline = Arc::new(source.outline);
        let mut tests = Vec::new();
        for (position, definition) in outline.definitions.iter().enumerate() {
            if definition.kind != SymbolKind::Test {
                continue;
            }
            tests.push(Self {
                file: file.into(),
                symbol: if wanted(definition.name()) {
                    symbols.next()
                } else {
                    None
                },
                opening_word: first_word(&source.data[definition.bytes.clone()]),
                runner,
                outline: Arc::clone(&outline),
                position,
            });
        }
        tests
    }

    pub fn own_name(&self) -> &str {
        self.definition().name()
    }

    pub fn lines(&self) -> Lines {
        self.definition().lines
    }

    pub(super) fn outline(&self) -> &Outline {
        &self.outline
    }

    pub(super) fn definition(&self) -> &Definition {
        &self.outline.definitions[self.position]
    }

    pub(super) fn package(&self) -> &[String] {
        &self.outline.package
    }

    /// The modules, classes or suites around it, from the outermost.
    pub(super) fn outer_names(&self) -> &[String] {
        self.definition().owners()
    }

    pub(super) fn has_parameters(&self) -> bool {
        !self.definition().signature.parameters.is_empty()
    }

    /// Whether a person could mean this test by that name, which may begin with its file, its
    /// package or its modules.
    pub(super) fn answers_to(&self, typed: &str) -> bool {
        let file = self.file.as_str();
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let package = self.package().join("/");
        [file, stem, &package].iter().any(|start| {
            let mut path: Vec<&str> = start.split_terminator('/').collect();
            path.extend(self.definition().path.iter().map(String::as_str));
            qualifies(&path, typed) || qualifies(&path, &typed.replacen('#', "::", 1))
        })
    }
}

/// Its full name, as a link stores it.
impl Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.definition().path;
        let definitions = self.outline.definitions.iter();
        let namesakes =
            definitions.filter(|other| other.kind == SymbolKind::Test && other.path == *path);
        if namesakes.count() > 1 {
            write!(
                f,
                "{}::{}",
                self.file,
                self.outline.unique_name(self.definition())
            )
        } else {
            write!(f, "{}::{}", self.file, path.join("::"))
        }
    }
}

fn first_word(source: &[u8]) -> String {
    let letters = source.iter().map(|&byte| char::from(byte));
    letters
        .take_while(|&c| c.is_ascii_alphanumeric() || c == '_')
        .collect()
}
