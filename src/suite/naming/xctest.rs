//! XCTest and Swift Testing, which report `name` or `name(labels:)` under `Module.Class`.

use super::{Fit, before_any, is_its_class};
use crate::suite::case::{Case, TestResult};
use crate::suite::test::Test;
use crate::syntax::SymbolKind;

/// The one suite in a report of `swift test --xunit-output`.
const SWIFTPM_SUITE: &str = "TestResults";

pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    if before_any(&case.name, &['(']) != test.own_name() {
        return None;
    }
    let (module, class) = case.class.split_once('.').unwrap_or((&case.class, ""));
    let is_bare_class = !case.class.is_empty() && is_its_class(test, &case.class);
    let is_qualified = is_its_class(test, class) && is_its_module(test, module);
    if !is_bare_class && !is_qualified {
        return None;
    }
    // SwiftPM reports an XCTest that skipped itself as passed.
    if case.result == TestResult::Passed && case.suite() == SWIFTPM_SUITE && may_skip(test) {
        return Some(Fit::Possible);
    }
    Some(Fit::Exact)
}

/// A module's files lie in a folder of its name, but for what an identifier cannot hold.
fn is_its_module(test: &Test, module: &str) -> bool {
    let mut folders = test.file.split('/');
    folders.any(|folder| folder.replace(['-', ' ', '.'], "_") == module)
}

/// Whether the file skips anywhere but in its other tests: here, in `setUp` or in a helper.
fn may_skip(test: &Test) -> bool {
    let outline = test.outline();
    let is_in_another_test = |line: u32| {
        outline.definitions.iter().any(|other| {
            other.kind == SymbolKind::Test
                && other.lines != test.lines()
                && other.lines.contains(line)
        })
    };
    let references = outline.references.iter();
    let skips = references.filter(|reference| reference.name.starts_with("XCTSkip"));
    let mut lines = skips.flat_map(|reference| &reference.lines);
    lines.any(|&line| !is_in_another_test(line))
}
