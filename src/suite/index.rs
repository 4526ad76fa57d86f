//! Finds tests in the source, and tells which of them a reported case belongs to.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use aho_corasick::AhoCorasick;
use rayon::prelude::{IntoParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::case::{Case, TestResult};
use super::naming::Fit;
use super::run::SuiteRun;
use super::test::Test;
use crate::code::Outlines;
use crate::error::{Code, Error, Result};
use crate::repo::{ObjectId, Repo, Scope, Snapshot};
use crate::syntax::{Language, Symbol};
use crate::text::joined;

/// An ambiguous name lists this many tests, which fill a screen.
const MAX_LISTED: usize = 20;

/// A test that a claim can link to.
pub struct TestSource {
    pub file: String,
    pub symbol: Symbol,
    full_name: String,
}

impl Display for TestSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.full_name)
    }
}

/// The one test that a typed name means.
pub fn find_test(repo: &Repo, snapshot: Snapshot, name: &str) -> Result<TestSource> {
    let own_name = name
        .rsplit([':', '#', '>', '.', '/'])
        .find(|part| !part.trim().is_empty())
        .unwrap_or(name);
    // An overload's position is not in the source.
    let clue = own_name.split('@').next().unwrap_or(own_name);
    let mut found = Vec::new();
    for mut test in read_tests(repo, snapshot, &[clue], |own| may_end_in(name, own))? {
        let Some(symbol) = test.symbol.take() else {
            continue;
        };
        let full_name = test.to_string();
        let is_full = full_name == name;
        let is_meant = is_full || test.answers_to(name);
        let source = TestSource {
            file: test.file,
            symbol,
            full_name,
        };
        // Or a namesake in a nested class would leave the outer test with no name of its own.
        if is_full {
            return Ok(source);
        } else if is_meant {
            found.push(source);
        }
    }
    if found.len() > 1 {
        let listed = joined(found.iter().take(MAX_LISTED), "\n");
        return Err(Code::BadInput.error(
            format!("{} tests are called '{name}'", found.len()),
            format!("Name one of them:\n{listed}"),
        ));
    }
    found.pop().ok_or_else(|| not_found(name))
}

/// An overload's full name goes on with its signature or its position.
fn may_end_in(typed: &str, own_name: &str) -> bool {
    let mut ends = typed.match_indices(['(', '<', '@']).map(|(end, _)| end);
    typed.ends_with(own_name) || ends.any(|end| typed[..end].ends_with(own_name))
}

fn not_found(name: &str) -> Error {
    Code::NotFound.error(
        format!("no test in the source is called '{name}'"),
        format!(
            "Give its function's name or its title, as in parses_empty or \
             tests/test_api.py::test_login. {} are read.",
            Language::listed()
        ),
    )
}

/// Some of a snapshot's tests, each known by its position.
#[derive(Default)]
pub struct TestIndex {
    tests: Vec<Test>,
}

/// Whose a reported case is.
enum Owner {
    Certain(usize),
    /// It may be the case of any of these, or of none.
    Doubtful(Vec<usize>),
}

impl TestIndex {
    pub fn all(repo: &Repo, snapshot: Snapshot) -> Result<Self> {
        let tests = read_tests(repo, snapshot, &[], |_| false)?;
        Ok(Self { tests })
    }

    /// Every test with one of these as its own name, and those that a report could name alike.
    pub fn named(repo: &Repo, snapshot: Snapshot, names: &[&str]) -> Result<Self> {
        if names.is_empty() {
            return Ok(Self::default());
        }
        let mut tests = read_tests(repo, snapshot, names, |own| names.contains(&own))?;
        // A display name or a section can make one test's reported name that of another.
        tests.retain(|test| test.symbol.is_some() || test.runner.has_exact_names());
        Ok(Self { tests })
    }

    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// The worst result of each test that the runs tell of, by its position.
    pub fn results(&self, runs: &[SuiteRun]) -> BTreeMap<usize, TestResult> {
        let mut results = BTreeMap::new();
        let mut may_have_failed = Vec::new();
        for run in runs {
            let candidates = self.candidates(run);
            let cases = run.cases.par_iter();
            let owners: Vec<Owner> = cases.map(|case| self.owner(case, &candidates)).collect();
            for (case, owner) in run.cases.iter().zip(owners) {
                match owner {
                    Owner::Certain(position) => keep_worst(&mut results, position, case.result),
                    Owner::Doubtful(positions) if case.result == TestResult::Failed => {
                        may_have_failed.extend(positions);
                    }
                    Owner::Doubtful(_) => {}
                }
            }
        }
        for position in may_have_failed {
            if results.get(&position) == Some(&TestResult::Passed) {
                results.remove(&position);
            }
        }
        results
    }

    /// The worst result in each file whose tests the run tells of.
    pub fn results_by_file(&self, run: &SuiteRun) -> BTreeMap<String, TestResult> {
        let mut results = BTreeMap::new();
        for (position, result) in self.results(std::slice::from_ref(run)) {
            keep_worst(&mut results, self.tests[position].file.clone(), result);
        }
        results
    }

    /// The positions of the tests that the run could have run.
    fn candidates(&self, run: &SuiteRun) -> Vec<usize> {
        let folder = Scope::of([run.test_folder()]);
        let could_run = |test: &Test| folder.contains(test.file.as_bytes()) && run.could_run(test);
        let positions = 0..self.tests.len();
        positions.filter(|&at| could_run(&self.tests[at])).collect()
    }

    /// The one candidate that fits the case best. A tie gives it to none.
    fn owner(&self, case: &Case, candidates: &[usize]) -> Owner {
        let mut best = None;
        let mut tied = Vec::new();
        for &position in candidates {
            let test = &self.tests[position];
            let fit = test.runner.fit(test, case);
            if fit > best {
                best = fit;
                tied = vec![position];
            } else if fit.is_some() && fit == best {
                tied.push(position);
            }
        }
        match (best, &tied[..]) {
            (Some(Fit::Exact | Fit::Words(_)), &[only]) => Owner::Certain(only),
            // Sharing words is too weak a likeness to cast doubt.
            (Some(Fit::Words(_)), _) => Owner::Doubtful(Vec::new()),
            _ => Owner::Doubtful(tied),
        }
    }
}

/// The tests in the files that hold one of `clues`, or with no clues in all files.
fn read_tests(
    repo: &Repo,
    snapshot: Snapshot,
    clues: &[&str],
    wanted: impl Fn(&str) -> bool + Sync,
) -> Result<Vec<Test>> {
    // A title may be escaped in the source, so only its longest word is looked for.
    let words = AhoCorasick::new(clues.iter().map(|clue| longest_word(clue))).ok();
    let words = words.filter(|_| !clues.is_empty());
    let outlines = Outlines::new(repo);
    let tests_in = |file: &str, blob: ObjectId| {
        Language::of(file).filter(|language| language.is_code())?;
        let data = repo.blob(blob).ok()?;
        if words.as_ref().is_some_and(|words| !words.is_match(&data)) {
            return None;
        }
        Some(Test::all_in(file, outlines.read(file, &data)?, &wanted))
    };
    let files = repo.files(snapshot, &Scope::everything())?.into_par_iter();
    let tests = files.filter_map(|(path, blob)| tests_in(&path.to_string(), blob));
    Ok(tests.flatten().collect())
}

fn longest_word(text: &str) -> &str {
    crate::text::identifiers(text)
        .max_by_key(|word| word.len())
        .unwrap_or_default()
}

fn keep_worst<K: Ord>(results: &mut BTreeMap<K, TestResult>, key: K, result: TestResult) {
    let worst = results.entry(key).or_insert(result);
    *worst = result.min(*worst);
}
