//! The files of a snapshot, as far as finding tests needs them.

use std::collections::BTreeMap;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::test::Test;
use crate::code::Outlines;
use crate::error::Result;
use crate::repo::{ObjectId, Repo, Scope, Snapshot};
use crate::syntax::{Language, Outline, SourceFile};

pub struct Sources<'r> {
    repo: &'r Repo,
    cache: Outlines<'r>,
    blobs: BTreeMap<String, ObjectId>,
    /// Of the files that were searched for tests.
    pub searched: BTreeMap<String, Arc<Outline>>,
}

impl<'r> Sources<'r> {
    pub fn of(repo: &'r Repo, snapshot: Snapshot) -> Result<Self> {
        let files = repo.files(snapshot, &Scope::everything())?.into_iter();
        Ok(Self {
            repo,
            cache: Outlines::new(repo),
            blobs: files.map(|(path, blob)| (path.to_string(), blob)).collect(),
            searched: BTreeMap::new(),
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.blobs.keys()
    }

    pub fn has(&self, path: &str) -> bool {
        self.blobs.contains_key(path)
    }

    fn data(&self, path: &str) -> Option<Vec<u8>> {
        self.repo.blob(*self.blobs.get(path)?).ok()
    }

    pub fn text(&self, path: &str) -> Option<String> {
        Some(crate::text::decode(&self.data(path)?).into_owned())
    }

    /// What `look` makes of a file, if that can be read.
    pub fn with_file<T>(&self, path: &str, look: impl FnOnce(SourceFile) -> T) -> Option<T> {
        let data = self.data(path)?;
        self.cache.read(path, &data).map(look)
    }

    /// The tests in the files that are wanted, going by their paths and their content.
    pub fn search(&mut self, is_wanted: impl Fn(&str, &[u8]) -> bool + Sync) -> Vec<Test> {
        let search_file = |path: &String| {
            Language::of(path).filter(|language| language.is_code())?;
            let data = self.data(path).filter(|data| is_wanted(path, data))?;
            let source = self.cache.read(path, &data)?;
            let outline = Arc::new(source.outline);
            let tests = Test::all_in(path, source.language, &data, &outline);
            Some(((path.clone(), outline), tests))
        };
        let files = self.blobs.par_iter();
        let (outlines, tests): (Vec<_>, Vec<_>) =
            files.filter_map(|(path, _)| search_file(path)).unzip();
        self.searched.extend(outlines);
        tests.into_iter().flatten().collect()
    }
}

/// Tells, without parsing, whether a file may hold a test with one of some names.
pub struct Clues(Option<AhoCorasick>);

impl Clues {
    pub fn to<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        // A title may be escaped in the source, so only its longest word is looked for.
        Self(AhoCorasick::new(names.into_iter().map(longest_word)).ok())
    }

    pub fn are_in(&self, data: &[u8]) -> bool {
        self.0.as_ref().is_none_or(|words| words.is_match(data))
    }
}

fn longest_word(text: &str) -> &str {
    crate::text::identifiers(text)
        .max_by_key(|word| word.len())
        .unwrap_or_default()
}
