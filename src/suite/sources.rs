//! Finds tests in the source, and tells which of them a reported result belongs to.

use std::collections::HashSet;

use rayon::prelude::*;

use super::Case;
use crate::error::Result;
use crate::repo::{Repo, Scope, Snapshot};
use crate::syntax::{Language, Symbol, SymbolKind, qualifies, symbols};

#[derive(Clone, Debug)]
pub struct TestSource {
    pub file: String,
    pub symbol: Symbol,
}

impl std::fmt::Display for TestSource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}::{}", self.file, self.symbol.name())
    }
}

pub struct TestIndex(pub Vec<TestSource>);

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

impl TestSource {
    fn own_name(&self) -> &str {
        self.symbol.path.last().map_or("", String::as_str)
    }

    /// Whether a person could mean this test by that name, which may begin with its file or its modules.
    pub fn answers_to(&self, typed: &str) -> bool {
        let stem = self
            .file
            .rsplit_once('.')
            .map_or(&self.file[..], |(stem, _)| stem);
        [&self.file[..], stem].iter().any(|file| {
            let path: Vec<&str> = file
                .split('/')
                .chain(self.symbol.path.iter().map(String::as_str))
                .collect();
            qualifies(&path, typed) || qualifies(&path, &typed.replacen('#', "::", 1))
        })
    }

    /// Runners put qualifiers before a test's name, and parameters or subtests after it.
    fn is_named_by(&self, reported: &str) -> bool {
        let own = self.own_name();
        let (before, after): (&[&str], &[&str]) = match Language::of(&self.file) {
            Some(Language::Rust) => (&["::"], &["::case_"]),
            Some(Language::Python) => (&["::", "."], &["["]),
            Some(Language::Go) => (&[], &["/"]),
            _ => (&[" "], &[]),
        };
        let plain = after
            .iter()
            .find_map(|mark| reported.split_once(mark))
            .map_or(reported, |(plain, _)| plain);
        let Some(rest) = plain.strip_suffix(own) else {
            return false;
        };
        // In a title, a space only separates if what stands before it is the enclosing suite.
        let suite = self
            .symbol
            .path
            .iter()
            .rev()
            .nth(1)
            .filter(|_| before == [" "]);
        rest.trim().is_empty()
            || if before == [" "] {
                suite.is_some_and(|suite| rest.trim_end_matches([' ', '>', '›']).ends_with(suite))
            } else {
                before.iter().any(|mark| rest.ends_with(mark))
            }
    }

    /// How well the rest of a report fits this test. `None` if it cannot be this one.
    fn affinity(&self, case: &Case) -> Option<(usize, usize, isize)> {
        let same_file = |file: &String| {
            let (theirs, ours) = (
                format!("/{}", file.replace('\\', "/").trim_start_matches("./")),
                format!("/{}", self.file),
            );
            theirs.ends_with(&ours) || ours.ends_with(&theirs)
        };
        let lacks_module = self.file.ends_with(".rs")
            && !case.name.contains(&self.symbol.name())
            && !case
                .context
                .ends_with(&self.symbol.path[..self.symbol.path.len() - 1].join("::"));
        if lacks_module || !self.is_named_by(&case.name) || !case.file.iter().all(same_file) {
            return None;
        }
        let reported: HashSet<String> = [&case.context, &case.name]
            .into_iter()
            .chain(&case.file)
            .flat_map(|text| words(text))
            .collect();
        let outer = &self.symbol.path[..self.symbol.path.len() - 1];
        let fitting = outer
            .iter()
            .filter(|name| words(name).all(|word| reported.contains(&word)))
            .count();
        let (found, absent): (Vec<_>, Vec<_>) =
            words(&self.file).partition(|word| reported.contains(word));
        // A module or class is always reported. A suite's title may not be.
        let is_script = Language::of(&self.file).is_some_and(Language::is_script);
        (is_script || fitting == outer.len()).then_some((
            fitting,
            found.len(),
            -((absent.len() + outer.len() - fitting) as isize),
        ))
    }
}

impl TestIndex {
    /// The tests whose own name passes `wanted`, in the files that hold one of `clues`.
    pub fn find(
        repo: &Repo,
        snapshot: Snapshot,
        clues: &[&str],
        wanted: impl Fn(&str) -> bool + Sync,
    ) -> Result<Self> {
        // A title may be escaped in the source, so only its longest word is looked for.
        let clues = clues.iter().filter_map(|clue| {
            clue.split(|c: char| !c.is_alphanumeric() && c != '_')
                .max_by_key(|word| word.len())
        });
        let clues = aho_corasick::AhoCorasick::new(clues).ok();
        let in_file = |(path, blob): (crate::repo::BString, _)| {
            let file = path.to_string();
            let language =
                Language::of(&file).filter(|&language| language != Language::Markdown)?;
            let data = repo
                .blob(blob)
                .ok()
                .filter(|data| clues.as_ref().is_none_or(|clues| clues.is_match(data)))?;
            let tests = symbols(language, &data, &wanted)
                .into_iter()
                .filter(|symbol| symbol.kind == SymbolKind::Test);
            Some(
                tests
                    .map(|symbol| TestSource {
                        file: file.clone(),
                        symbol,
                    })
                    .collect::<Vec<_>>(),
            )
        };
        Ok(Self(
            repo.files(snapshot, &Scope::everything())?
                .into_par_iter()
                .filter_map(in_file)
                .flatten()
                .collect(),
        ))
    }

    pub fn all(repo: &Repo, snapshot: Snapshot) -> Result<Self> {
        Self::find(repo, snapshot, &["test", "Test", "it"], |_| true)
    }

    /// The one test that fits the result best. A tie gives it to none.
    pub fn source_of(&self, case: &Case, folder: &str) -> Option<usize> {
        let folder = Scope::of([folder]);
        let inside = self
            .0
            .iter()
            .enumerate()
            .filter(|(_, test)| folder.contains(test.file.as_bytes()));
        let mut fits: Vec<_> = inside
            .filter_map(|(index, test)| Some((test.affinity(case)?, index)))
            .collect();
        fits.sort_unstable();
        let (best, index) = fits.pop()?;
        fits.last()
            .is_none_or(|(second, _)| *second < best)
            .then_some(index)
    }
}
