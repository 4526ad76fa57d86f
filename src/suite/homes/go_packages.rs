//! A Go test's import path and, for a method of a suite, the tests that start that suite.

use std::collections::HashMap;

use super::Home;
use crate::code::paths::{folder_of, folders_around, follow};
use crate::suite::naming::Fit;
use crate::suite::sources::Sources;
use crate::suite::test::Test;
use crate::syntax::{Definition, Outline, SymbolKind};

pub const TEST_FILE_ENDING: &str = "_test.go";

pub fn find(tests: &mut [&mut Test], sources: &Sources) {
    let mut outlines: HashMap<&str, Vec<&Outline>> = HashMap::new();
    for (file, outline) in &sources.searched {
        if file.ends_with(TEST_FILE_ENDING) {
            outlines.entry(folder_of(file)).or_default().push(outline);
        }
    }
    let mut import_paths = HashMap::new();
    for test in tests {
        if !test.file.ends_with(TEST_FILE_ENDING) {
            continue;
        }
        let folder = folder_of(&test.file);
        let package = import_paths
            .entry(folder.to_owned())
            .or_insert_with(|| import_path(&test.file, sources).unwrap_or_default());
        let home = |names: Vec<String>, fit| Home {
            package: package.clone(),
            fit,
            ..Home::new(&test.file, names)
        };
        test.homes = match test.outer_names() {
            [] => vec![home(Vec::new(), Fit::Exact)],
            [suite, ..] => starters(suite, &outlines[folder])
                .map(|(starter, fit)| home(vec![starter.into()], fit))
                .collect(),
        };
    }
}

fn import_path(file: &str, sources: &Sources) -> Option<String> {
    let (root, manifest) = folders_around(file)
        .find_map(|folder| Some((folder, sources.text(&follow(folder, "go.mod")?)?)))?;
    let module = manifest.lines().find_map(declared_module)?;
    follow(module, &folder_of(file)[root.len()..])
}

/// Reads `module PATH`.
fn declared_module(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    match (words.next()?, words.next()?) {
        ("module", path) => Some(path.trim_matches('"')),
        _ => None,
    }
}

/// The tests that name the suite's type, or else its constructor or a type that embeds it.
fn starters<'o>(suite: &str, package: &[&'o Outline]) -> impl Iterator<Item = (&'o str, Fit)> {
    let is_test = |user: &&Definition| user.kind == SymbolKind::Test;
    let mut starters = Vec::new();
    for user in users(suite, package) {
        if is_test(&user) {
            starters.push((user.name(), Fit::Exact));
        } else {
            let indirect = users(user.name(), package).into_iter().filter(is_test);
            starters.extend(indirect.map(|test| (test.name(), Fit::Likely)));
        }
    }
    starters.into_iter()
}

/// The package's functions, types and values that use a name. Methods are left out.
fn users<'o>(name: &str, package: &[&'o Outline]) -> Vec<&'o Definition> {
    let mut users = Vec::new();
    for outline in package {
        let uses = outline.references.iter().filter(|used| used.name == name);
        let lines: Vec<u32> = uses.flat_map(|used| used.lines.clone()).collect();
        users.extend(outline.definitions.iter().filter(|found| {
            let span = found.lines.start..=found.lines.end;
            found.owners().is_empty() && lines.iter().any(|line| span.contains(line))
        }));
    }
    users
}
