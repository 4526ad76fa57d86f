//! pytest and unittest, which report `name` or `name[parameters]` under `folder.module.Class`.
//!
//! The folders start wherever the runner took its root to be.

use super::{Fit, Kinship, is_in_another_file};
use crate::code::paths::{lies_in, without_extension};
use crate::suite::case::Case;
use crate::suite::homes::Home;
use crate::suite::test::Test;
use crate::syntax::Import;

pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    let rest = case.name.strip_prefix(test.own_name())?;
    // unittest puts a subtest's parameters after a space.
    let is_named = rest.is_empty() || rest.starts_with(['[', ' ']);
    if !is_named || is_in_another_file(test, case) {
        return None;
    }
    let fit_in = |home: &Home| {
        let mut reported = case.class.rsplit('.');
        let mut classes = home.names.iter().rev();
        if !classes.all(|class| reported.next() == Some(class)) {
            return None;
        }
        let module: Vec<&str> = reported.rev().filter(|name| !name.is_empty()).collect();
        match module[..] {
            [] => case.file.is_some().then_some(Fit::Likely),
            _ => module_fit(&home.file, &module, case),
        }
    };
    test.homes.iter().filter_map(fit_in).max()
}

/// pytest reports a module that skips itself as one case, with no class.
pub fn kinship(test: &Test, case: &Case) -> Option<Kinship> {
    if !case.class.is_empty() {
        return None;
    }
    let module: Vec<&str> = case.name.split('.').collect();
    module_fit(&test.file, &module, case).and(Some(Kinship::Whole))
}

fn module_fit(file: &str, module: &[&str], case: &Case) -> Option<Fit> {
    let names_from = |folder: &str| {
        let names = without_extension(&file[folder.len()..]).split(['/', '.']);
        Vec::from_iter(names.filter(|name| !name.is_empty()))
    };
    let start = case.start.as_deref().filter(|start| lies_in(file, start));
    if start.is_some_and(|start| names_from(start) == module) {
        return Some(Fit::Exact);
    }
    names_from("").ends_with(module).then_some(Fit::Likely)
}

/// `unittest` passes a generator without iterating it. A decorator might.
pub fn is_never_iterated(test: &Test) -> bool {
    let is_plain = test.class().is_some_and(|it| it.attributes.is_empty());
    test.yields && test.opening_word == "def" && is_plain
}

/// `unittest.TestCase` passes an `async def` without awaiting it. A decorator or a subclass might.
pub fn is_never_awaited(test: &Test) -> bool {
    if test.opening_word != "async" || test.homes.len() > 1 {
        return false;
    }
    let Some(class) = test.class().filter(|class| class.attributes.is_empty()) else {
        return false;
    };
    let is_from_unittest = |import: &Import| {
        import.module.as_deref() == Some("unittest")
            && import
                .bindings
                .iter()
                .any(|it| it.local == it.name && it.name == "TestCase")
    };
    class.supertypes == ["unittest", "TestCase"]
        || (class.supertypes == ["TestCase"] && test.outline().imports.iter().any(is_from_unittest))
}
