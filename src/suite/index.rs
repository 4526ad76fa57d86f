//! Finds tests in the source, and tells which of them a reported case belongs to.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use aho_corasick::AhoCorasick;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::case::{Case, TestResult};
use super::execution::SuiteRun;
use super::runners::{self, Runner};
use crate::error::{Code, Result};
use crate::repo::{ObjectId, Repo, Scope, Snapshot};
use crate::syntax::{Language, Symbol, SymbolKind, qualifies, symbols};
use crate::text::joined;

/// An ambiguous name lists this many tests, which fill a screen.
const MAX_LISTED: usize = 20;

/// A test, as the source declares it.
#[derive(Clone)]
pub struct TestSource {
    pub file: String,
    pub symbol: Symbol,
    /// The runner whose rules its reported name follows.
    runner: &'static dyn Runner,
}

impl TestSource {
    pub fn own_name(&self) -> &str {
        self.symbol.path.last().map_or("", String::as_str)
    }

    /// The modules, classes or suites around it, from the outermost.
    pub(super) fn outer_names(&self) -> &[String] {
        let path = &self.symbol.path;
        &path[..path.len().saturating_sub(1)]
    }

    /// Whether a person could mean this test by that name, which may begin with its file or its
    /// modules.
    fn answers_to(&self, typed: &str) -> bool {
        let file = self.file.as_str();
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        [file, stem].iter().any(|file| {
            let mut path: Vec<&str> = file.split('/').collect();
            path.extend(self.symbol.path.iter().map(String::as_str));
            qualifies(&path, typed) || qualifies(&path, &typed.replacen('#', "::", 1))
        })
    }
}

impl Display for TestSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.file, self.symbol.name())
    }
}

/// The one test that a typed name means.
pub fn find_test(repo: &Repo, snapshot: Snapshot, name: &str) -> Result<TestSource> {
    let own_name = name
        .rsplit([':', '#', '>', '.', '/'])
        .find(|part| !part.trim().is_empty())
        .unwrap_or(name);
    let mut found = TestIndex::find(repo, snapshot, &[own_name], |own| name.ends_with(own))?.0;
    found.retain(|test| test.answers_to(name));
    match found.len() {
        1 => Ok(found.remove(0)),
        0 => Err(Code::NotFound.error(
            format!("no test in the source is called '{name}'"),
            "Give its function's name or its title, as in parses_empty or \
             tests/test_api.py::test_login. Rust, Python, TypeScript, JavaScript and Go are read.",
        )),
        count => {
            let listed = joined(found.iter().take(MAX_LISTED), "\n");
            Err(Code::BadInput.error(
                format!("{count} tests are called '{name}'"),
                format!("Name one of them:\n{listed}"),
            ))
        }
    }
}

/// Some of a snapshot's tests, each known by its position.
#[derive(Default)]
pub struct TestIndex(pub Vec<TestSource>);

impl TestIndex {
    pub fn all(repo: &Repo, snapshot: Snapshot) -> Result<Self> {
        Self::find(repo, snapshot, &["test", "Test", "it"], |_| true)
    }

    /// Every test with one of these as its own name.
    pub fn named(repo: &Repo, snapshot: Snapshot, names: &[&str]) -> Result<Self> {
        if names.is_empty() {
            return Ok(Self::default());
        }
        Self::find(repo, snapshot, names, |own| names.contains(&own))
    }

    /// The tests whose own name passes `wanted`, in the files that hold one of `clues`.
    fn find(
        repo: &Repo,
        snapshot: Snapshot,
        clues: &[&str],
        wanted: impl Fn(&str) -> bool + Sync,
    ) -> Result<Self> {
        // A title may be escaped in the source, so only its longest word is looked for.
        let clues = AhoCorasick::new(clues.iter().map(|clue| longest_word(clue))).ok();
        let tests = repo
            .files(snapshot, &Scope::everything())?
            .into_par_iter()
            .filter_map(|(path, blob)| {
                tests_in(repo, &path.to_string(), blob, clues.as_ref(), &wanted)
            })
            .flatten();
        Ok(Self(tests.collect()))
    }

    pub fn tests(&self) -> &[TestSource] {
        &self.0
    }

    /// The worst result of each test that the runs tell of, by its position.
    pub fn results(&self, runs: &[SuiteRun]) -> BTreeMap<usize, TestResult> {
        let mut results = BTreeMap::new();
        for run in runs {
            for case in &run.cases {
                if let Some(position) = self.source_of(case, run.test_folder()) {
                    keep_worst(&mut results, position, case.result);
                }
            }
        }
        results
    }

    /// The worst result in each file whose tests the run tells of.
    pub fn results_by_file(&self, run: &SuiteRun) -> BTreeMap<String, TestResult> {
        let mut results = BTreeMap::new();
        for (position, result) in self.results(std::slice::from_ref(run)) {
            keep_worst(&mut results, self.0[position].file.clone(), result);
        }
        results
    }

    /// The one test in the folder that fits the case best. A tie gives it to none.
    pub fn source_of(&self, case: &Case, folder: &str) -> Option<usize> {
        let folder = Scope::of([folder]);
        let mut fits = Vec::new();
        for (position, test) in self.0.iter().enumerate() {
            if folder.contains(test.file.as_bytes())
                && let Some(fit) = test.runner.fit(test, case)
            {
                fits.push((fit, position));
            }
        }
        fits.sort_unstable();
        let (best, position) = fits.pop()?;
        let is_tied = fits.last().is_some_and(|(second, _)| *second == best);
        (!is_tied).then_some(position)
    }
}

fn tests_in(
    repo: &Repo,
    file: &str,
    blob: ObjectId,
    clues: Option<&AhoCorasick>,
    wanted: impl Fn(&str) -> bool,
) -> Option<Vec<TestSource>> {
    let language = Language::of(file)?;
    let runner = runners::covering(file)?;
    let data = repo.blob(blob).ok()?;
    if clues.is_some_and(|clues| !clues.is_match(&data)) {
        return None;
    }
    let mut tests = Vec::new();
    for symbol in symbols(language, &data, wanted) {
        if symbol.kind == SymbolKind::Test {
            tests.push(TestSource {
                file: file.into(),
                symbol,
                runner,
            });
        }
    }
    Some(tests)
}

fn longest_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .max_by_key(|word| word.len())
        .unwrap_or_default()
}

fn keep_worst<K: Ord>(results: &mut BTreeMap<K, TestResult>, key: K, result: TestResult) {
    let worst = results.entry(key).or_insert(result);
    *worst = result.min(*worst);
}
