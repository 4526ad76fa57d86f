//! Finds the test that a person names.

use std::fmt::{self, Display};

use super::sources::{Clues, Sources};
use super::test::Test;
use crate::error::{Code, Error, Result};
use crate::repo::{Repo, Snapshot};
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
    let clues = Clues::to(own_name.split('@').next());
    let mut sources = Sources::of(repo, snapshot)?;
    let mut tests = sources.search(|_, data| clues.are_in(data));
    tests.retain(|test| may_end_in(name, test.own_name()));

    let test = the_one_meant(&tests, name)?;
    let symbol = sources.with_file(&test.file, |file| {
        file.symbols(&[test.definition_in(&file)]).remove(0)
    });
    Ok(TestSource {
        file: test.file.clone(),
        symbol: symbol.ok_or_else(|| not_found(name))?,
        full_name: test.to_string(),
    })
}

fn the_one_meant<'t>(tests: &'t [Test], name: &str) -> Result<&'t Test> {
    // Or a namesake in a nested class would leave the outer test with no name of its own.
    if let Some(test) = tests.iter().find(|test| test.to_string() == name) {
        return Ok(test);
    }
    let found: Vec<&Test> = tests.iter().filter(|test| test.answers_to(name)).collect();
    match found[..] {
        [] => Err(not_found(name)),
        [only] => Ok(only),
        _ => {
            let listed = joined(found.iter().take(MAX_LISTED), "\n");
            Err(Code::BadInput.error(
                format!("{} tests are called '{name}'", found.len()),
                format!("Name one of them:\n{listed}"),
            ))
        }
    }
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
