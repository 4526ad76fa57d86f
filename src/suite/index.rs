//! Tells which test in the source a reported case belongs to.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::case::{Case, TestResult};
use super::naming::{Fit, may_be_inherited};
use super::run::SuiteRun;
use super::runners;
use super::sought::Sought;
use super::sources::{Clues, Sources};
use super::tally::{Bearing, Observation, Tally, keep_worst};
use super::test::Test;
use crate::code::FileClass;
use crate::code::paths::follow;
use crate::error::Result;
use crate::repo::{Repo, Scope, Snapshot};
use crate::syntax::Language;

/// Some of a snapshot's tests, each known by its position.
#[derive(Default)]
pub struct TestIndex {
    tests: Vec<Test>,
    /// The tests whose results are asked for. The others only keep these from taking theirs.
    wanted: Vec<usize>,
    /// Every file of the snapshot.
    files: HashSet<String>,
}

impl TestIndex {
    pub fn all(repo: &Repo, snapshot: Snapshot) -> Result<Self> {
        let mut index = Self::of_files(repo, snapshot, |_, _| true)?;
        index.wanted = (0..index.tests.len()).collect();
        Ok(index)
    }

    /// These tests, and those that a report could name alike.
    pub fn around(repo: &Repo, snapshot: Snapshot, sought: &[&Sought]) -> Result<Self> {
        if sought.is_empty() {
            return Ok(Self::default());
        }
        let clues = Clues::to(sought.iter().map(|test| test.name()));
        let family = |path: &str| Some(runners::for_language(Language::of(path)?).languages());
        let families: HashSet<_> = sought.iter().map(|test| family(&test.file)).collect();
        // A subclass, or a title with a placeholder, need not spell out the name.
        let mut index = Self::of_files(repo, snapshot, |path, data| {
            clues.are_in(data)
                || (families.contains(&family(path)) && FileClass::of(path) == FileClass::Test)
        })?;
        let positions = sought.iter().filter_map(|test| index.position(test));
        index.wanted = positions.collect();
        Ok(index)
    }

    fn of_files(
        repo: &Repo,
        snapshot: Snapshot,
        is_wanted: impl Fn(&str, &[u8]) -> bool + Sync,
    ) -> Result<Self> {
        let mut sources = Sources::of(repo, snapshot)?;
        let mut tests = sources.search(is_wanted);
        let mut families: BTreeMap<_, Vec<&mut Test>> = BTreeMap::new();
        for test in &mut tests {
            let family = families.entry(test.runner.languages());
            family.or_default().push(test);
        }
        for mut family in families.into_values() {
            let runner = family[0].runner;
            runner.find_homes(&mut family, &sources);
        }
        Ok(Self {
            tests,
            wanted: Vec::new(),
            files: sources.paths().cloned().collect(),
        })
    }

    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    pub fn position(&self, sought: &Sought) -> Option<usize> {
        let neighbour = self.tests.iter().find(|test| test.file == sought.file)?;
        let definition = sought.find_in(neighbour.outline())?;
        let mut definitions = self.tests.iter().map(Test::definition);
        definitions.position(|other| std::ptr::eq(other, definition))
    }

    /// The result of each wanted test that the runs tell of, by its position.
    pub fn results(&self, runs: &[SuiteRun]) -> BTreeMap<usize, TestResult> {
        let observations = self.observations(runs).into_iter();
        let certain = observations.filter(|(_, seen)| !seen.is_beside_error);
        certain.map(|(at, seen)| (at, seen.result)).collect()
    }

    /// Likewise, with what each result is made of.
    pub fn observations(&self, runs: &[SuiteRun]) -> BTreeMap<usize, Observation> {
        let mut tallies: BTreeMap<usize, Tally> = BTreeMap::new();
        for run in runs {
            for (position, mut bearing, case) in self.bearings(run) {
                let is_doubted = case.result == TestResult::Passed && run.casts_doubt_on(case);
                // What the checkout lacks may be why it did not pass.
                if !run.had_all_files && (case.result != TestResult::Passed || is_doubted) {
                    bearing = Bearing::Own(Fit::Possible);
                }
                let tally = tallies.entry(position).or_default();
                tally.add(&self.tests[position], case, bearing, run.is_cut_short);
                tally.is_beside_error |= is_doubted;
            }
        }
        let conclude = |(at, tally): (usize, Tally)| Some((at, tally.conclude(&self.tests[at])?));
        tallies.into_iter().filter_map(conclude).collect()
    }

    /// The worst result in each file whose tests the run tells of.
    pub fn results_by_file(&self, run: &SuiteRun) -> BTreeMap<String, TestResult> {
        let mut results = BTreeMap::new();
        for (position, result) in self.results(std::slice::from_ref(run)) {
            keep_worst(&mut results, self.tests[position].file.clone(), result);
        }
        results
    }

    /// For each of the run's cases, the test that it plainly belongs to.
    pub fn tests_of_cases(&self, run: &SuiteRun) -> Vec<Option<&Test>> {
        let candidates = self.within(run, 0..self.tests.len());
        let test_of = |case| match self.owners(&self.located(case, run.start()), &candidates)[..] {
            [(at, fit)] if fit != Fit::Possible => Some(&self.tests[at]),
            _ => None,
        };
        run.cases.par_iter().map(test_of).collect()
    }

    /// All that a run's cases say of the wanted tests.
    fn bearings<'r>(&self, run: &'r SuiteRun) -> Vec<(usize, Bearing, &'r Case)> {
        let candidates = self.within(run, 0..self.tests.len());
        let wanted = self.within(run, self.wanted.iter().copied());
        let of_case = |reported: &'r Case| {
            let case = self.located(reported, run.start());
            let is_repeated = || {
                let namesakes = run.cases.iter().filter(|it| it.is_named_as(reported));
                namesakes.count() > 1
            };
            let mut bearings = Vec::new();
            for &at in &wanted {
                let test = &self.tests[at];
                if let Some(kinship) = test.runner.kinship(test, &case) {
                    bearings.push((at, Bearing::Kin(kinship), reported));
                }
                if case.result == TestResult::Failed
                    && self.may_own(test, &case, &candidates, is_repeated)
                {
                    bearings.push((at, Bearing::Own(Fit::Possible), reported));
                }
            }
            if wanted.iter().any(|&at| self.tests[at].fit(&case).is_some()) {
                let owners = self.owners(&case, &candidates).into_iter();
                bearings.extend(owners.map(|(at, fit)| (at, Bearing::Own(fit), reported)));
            }
            bearings
        };
        let cases = run.cases.par_iter().chain(run.groups.par_iter());
        cases.flat_map_iter(of_case).collect()
    }

    /// Whether a case may be the test's, even if its name gives it to another test or to none.
    fn may_own(
        &self,
        test: &Test,
        case: &Case,
        candidates: &[usize],
        is_repeated: impl Fn() -> bool,
    ) -> bool {
        match test.fit(case) {
            // A row may take the very name of another test, which then fits better.
            Some(fit) => fit == Fit::Likely && is_repeated(),
            None => may_be_inherited(test, case) && self.owners(case, candidates).is_empty(),
        }
    }

    /// Those of the tests that the run could have run.
    fn within(&self, run: &SuiteRun, positions: impl Iterator<Item = usize>) -> Vec<usize> {
        let folder = Scope::of([run.test_folder()]);
        let could_run = |test: &Test| folder.contains(test.file.as_bytes()) && run.could_run(test);
        positions.filter(|&at| could_run(&self.tests[at])).collect()
    }

    /// The candidates that fit the case best. A tie leaves it only possible for each.
    fn owners(&self, case: &Case, candidates: &[usize]) -> Vec<(usize, Fit)> {
        let fit_of = |&at: &usize| Some((at, self.tests[at].fit(case)?));
        let mut owners: Vec<(usize, Fit)> = candidates.iter().filter_map(fit_of).collect();
        let best = owners.iter().map(|&(_, fit)| fit).max();
        owners.retain(|&(_, fit)| Some(fit) == best);
        if owners.len() > 1 {
            for (_, fit) in &mut owners {
                *fit = Fit::Possible;
            }
        }
        owners
    }

    /// The case with its file as the repository names it, where that can be told.
    fn located(&self, case: &Case, start: Option<&str>) -> Case {
        let mut case = case.clone();
        case.start = start.map(String::from);
        let reported = case.file.as_ref().map(|path| path.replace('\\', "/"));
        if let Some(file) = reported.and_then(|path| self.file_meant_by(&path, start)) {
            case.file = Some(file);
            case.is_located = true;
        }
        case
    }

    fn file_meant_by(&self, reported: &str, start: Option<&str>) -> Option<String> {
        let is_absolute = reported.starts_with('/') || reported.contains(":/");
        if !is_absolute {
            return follow(start?, reported).filter(|path| self.files.contains(path));
        }
        // The checkout may have been anywhere, so the longest end that is a file counts.
        let mut ends = reported
            .match_indices('/')
            .map(|(at, _)| &reported[at + 1..]);
        ends.find(|end| self.files.contains(*end)).map(String::from)
    }
}
