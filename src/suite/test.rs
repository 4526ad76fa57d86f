//! A test, as its source declares it.

use std::fmt::{self, Display};
use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;

use super::case::Case;
use super::homes::Home;
use super::naming::Fit;
use super::runners::{self, Runner};
use super::skips::{encloses, is_in_skipped_group};
use crate::catalog::Lines;
use crate::code::paths::without_extension;
use crate::syntax::{Definition, Language, Outline, SourceFile, SymbolKind, qualifies};

/// Captures the keyword. Long strings are matched only to pass over them.
static YIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?ms)""".*?"""|'''.*?'''|^[ \t]*(?:[\w., ]+= *)?(yield)\b"#)
        .expect("the pattern is valid")
});

pub struct Test {
    pub file: String,
    /// The keyword or macro that its source begins with.
    pub(super) opening_word: String,
    /// One of its own statements is a `yield`.
    pub(super) yields: bool,
    /// The runner whose rules its reported name follows.
    pub(super) runner: &'static dyn Runner,
    /// Empty until its runner has looked for them.
    pub(super) homes: Vec<Home>,
    outline: Arc<Outline>,
    /// Among the outline's definitions.
    position: usize,
}

impl Test {
    pub fn all_of(path: &str, source: SourceFile) -> Vec<Self> {
        Self::all_in(
            path,
            source.language,
            source.data,
            &Arc::new(source.outline),
        )
    }

    pub(super) fn all_in(
        file: &str,
        language: Language,
        data: &[u8],
        outline: &Arc<Outline>,
    ) -> Vec<Self> {
        let runner = runners::for_language(language);
        let mut tests = Vec::new();
        for (position, definition) in outline.definitions.iter().enumerate() {
            if runner.is_test(file, definition) {
                tests.push(Self {
                    file: file.into(),
                    opening_word: first_word(&data[definition.bytes.clone()]),
                    yields: yields(data, outline, definition),
                    runner,
                    homes: Vec::new(),
                    outline: Arc::clone(outline),
                    position,
                });
            }
        }
        tests
    }

    /// Its definition in another reading of its file.
    pub fn definition_in<'f>(&self, file: &'f SourceFile) -> &'f Definition {
        &file.outline.definitions[self.position]
    }

    pub fn is_in_skipped_group(&self) -> bool {
        is_in_skipped_group(&self.outline, self.definition())
    }

    /// Whether its own source marks it as not to be run.
    pub fn skips_itself(&self) -> bool {
        self.definition().is_skipped && !self.is_in_skipped_group()
    }

    pub(super) fn fit(&self, case: &Case) -> Option<Fit> {
        self.runner.fit(self, case)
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

    /// The class that declares it.
    pub(super) fn class(&self) -> Option<&Definition> {
        let mut definitions = self.outline.definitions.iter();
        definitions.find(|found| found.kind == SymbolKind::Type && found.path == self.outer_names())
    }

    pub(super) fn has_parameters(&self) -> bool {
        !self.definition().signature.parameters.is_empty()
    }

    /// Whether a person could mean this test by that name, which may begin with its file, its
    /// package or its modules.
    pub(super) fn answers_to(&self, typed: &str) -> bool {
        let file = self.file.as_str();
        let stem = without_extension(file);
        let package = self.package().join("/");
        let names: Vec<&str> = self.definition().path.iter().map(String::as_str).collect();
        let is_named = |start: &str, names: &[&str]| {
            let mut path: Vec<&str> = start.split_terminator('/').collect();
            path.extend(names);
            qualifies(&path, typed) || qualifies(&path, &typed.replacen('#', "::", 1))
        };
        let mut starts = [file, stem, &package].into_iter();
        starts.any(|start| is_named(start, &names) || is_named(start, &self.titles()))
    }

    /// Its title after those of its groups, of which some are no definitions.
    fn titles(&self) -> Vec<&str> {
        let groups = self.outline.groups.iter();
        let around = groups.filter(|group| encloses(&group.bytes, &self.definition().bytes));
        around.filter_map(|group| group.title.as_deref()).collect()
    }
}

/// Its full name, as a link stores it.
impl Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.definition().path;
        let definitions = self.outline.definitions.iter();
        let namesakes = definitions
            .filter(|other| other.path == *path && self.runner.is_test(&self.file, other));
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

fn yields(data: &[u8], outline: &Outline, test: &Definition) -> bool {
    let is_nested = |offset: usize| {
        let mut others = outline.definitions.iter();
        others.any(|it| it.bytes.start > test.bytes.start && it.bytes.contains(&offset))
    };
    let mut statements = YIELD.captures_iter(&data[test.bytes.clone()]);
    statements.any(|found| {
        let keyword = found.get(1);
        keyword.is_some_and(|it| !is_nested(test.bytes.start + it.start()))
    })
}

fn first_word(source: &[u8]) -> String {
    let letters = source.iter().map(|&byte| char::from(byte));
    letters
        .take_while(|&c| c.is_ascii_alphanumeric() || c == '_')
        .collect()
}
