//! Test files whose tests would pass whatever the product did.

mod contact;
mod runners;
mod vacuous;
mod words;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use serde::{Deserialize, Serialize};

use self::contact::{Contact, Surroundings};
use crate::audit::words::parts;
use crate::catalog::{Lines, vocabulary};
use crate::code::{CodeFile, Codebase, FileClass};
use crate::syntax::{Definition, SymbolKind};
use crate::text::is_listed;

/// Files here are inputs of tests, or are there to measure.
const NO_TESTS_FOLDERS: [&str; 5] = ["fixture", "fixtures", "testdata", "templates", "benches"];

/// With one of these in its name or its folder's, a test is there to explore a fault.
const EXPLORING_WORDS: &str = "debug repro reproduction scratch spike";

vocabulary! {
    /// Why tests show nothing: they check no value, they use none of the product, they only search
    /// its source as text, or the project has nothing that would run them.
    Flaw {
        Vacuous = "vacuous",
        Detached = "detached",
        ReadsSource = "reads-source",
        NoRunner = "no-runner",
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct HollowTests {
    pub path: String,
    pub flaw: Flaw,
    /// The name of the first test that has the flaw.
    pub first: String,
    pub lines: Lines,
    /// How many of the file's tests have it.
    pub hollow: usize,
    /// How many are not skipped.
    pub total: usize,
}

pub(super) fn find(code: &Codebase) -> Vec<HollowTests> {
    let surroundings = Surroundings::of(code);
    let lacks_runner = runners::has_none_for_javascript(code);
    let of_file = |file| in_file(file, &surroundings, lacks_runner);
    code.files.par_iter().filter_map(of_file).collect()
}

fn in_file(file: &CodeFile, around: &Surroundings, lacks_runner: bool) -> Option<HollowTests> {
    let tests = running_tests(file);
    if tests.is_empty() || !is_judged(file) {
        return None;
    }
    let vacuous = vacuous::among(file, &tests);
    let of_whole_file = if vacuous.len() == tests.len() || file.class != FileClass::Test {
        None
    } else if lacks_runner && runners::needs_one(file) {
        Some(Flaw::NoRunner)
    } else {
        match around.contact_of(file) {
            Contact::Possible => None,
            Contact::AsText => Some(Flaw::ReadsSource),
            Contact::None => Some(Flaw::Detached),
        }
    };
    let (flaw, hollow) = match of_whole_file {
        Some(flaw) => (flaw, &tests),
        None => (Flaw::Vacuous, &vacuous),
    };
    let first = hollow.first()?;
    Some(HollowTests {
        path: file.path.clone(),
        flaw,
        first: first.name().into(),
        lines: first.lines,
        hollow: hollow.len(),
        total: tests.len(),
    })
}

fn running_tests(file: &CodeFile) -> Vec<&Definition> {
    let definitions = file.outline.definitions.iter();
    let tests = definitions.filter(|it| it.kind == SymbolKind::Test && !it.is_skipped);
    tests.collect()
}

/// The words in the name of the file and of its folder.
fn own_words(file: &CodeFile) -> Vec<String> {
    let names = file.path.rsplit('/').take(2);
    names.flat_map(parts).collect()
}

fn is_judged(file: &CodeFile) -> bool {
    // Only Rust keeps tests in the product's files. Elsewhere `test_connection` is a feature.
    let holds_tests = file.class == FileClass::Test
        || (file.class == FileClass::Product && file.language_name() == "rust");
    let path = file.path.to_lowercase();
    let mut folders = path.split('/');
    holds_tests
        && !own_words(file)
            .iter()
            .any(|it| is_listed(it, EXPLORING_WORDS))
        && !file.is_never_compiled
        && file.outline.error_line.is_none()
        && !folders.any(|it| it.starts_with('.') || NO_TESTS_FOLDERS.contains(&it))
}
