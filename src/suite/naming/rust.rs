//! Rust's test harness, whose names are `module::test` from the root of a crate.
//!
//! | | Class | Suite | Name |
//! |---|---|---|---|
//! | `cargo test` | the target | its root file, from the package | `module::test` |
//! | nextest | `package`, `package::test` or `package::bin/name` | the same | `module::test` |
//! | cargo2junit, and libtest's own JUnit | `module` | | `test` |

use super::Fit;
use crate::code::paths::ends_in;
use crate::suite::case::Case;
use crate::suite::homes::Home;
use crate::suite::test::Test;

/// The classes that libtest's own JUnit gives a test that is in no module.
const NO_MODULE: [&str; 2] = ["crate", "integration"];

pub fn fit(test: &Test, case: &Case) -> Option<Fit> {
    if !case.name.contains(test.own_name()) && !case.class.contains(test.own_name()) {
        return None;
    }
    let fit_in = |home: &Home| {
        let is_named = |class: &str| is_its_path(test, home, class, &case.name);
        if is_its_binary(home, case) && is_named("") {
            return Some(home.fit);
        }
        let names_no_binary = !case.suite().ends_with(".rs") && case.class != case.suite();
        let modules = Some(case.class.as_str()).filter(|class| !NO_MODULE.contains(class));
        let is_somewhere = (names_no_binary || case.class.is_empty())
            && case.file.is_none()
            && is_named(modules.unwrap_or_default());
        is_somewhere.then_some(Fit::Likely)
    };
    test.homes.iter().filter_map(fit_in).max()
}

fn is_its_path(test: &Test, home: &Home, modules: &str, name: &str) -> bool {
    let mut reported = modules.split_terminator("::").chain(name.split("::"));
    let mut ours = home
        .names
        .iter()
        .map(String::as_str)
        .chain([test.own_name()]);
    // rstest and test-case make a module of a test with parameters, with a test for each row.
    ours.all(|name| reported.next().map(bare) == Some(bare(name)))
        && (reported.next().is_none() || test.has_parameters())
}

fn bare(name: &str) -> &str {
    name.trim_start_matches("r#")
}

fn is_its_binary(home: &Home, case: &Case) -> bool {
    let (kind, name) = home.target.split_once('/').unwrap_or_default();
    if case.suite().ends_with(".rs") {
        return ends_in(&home.file, case.suite()) && case.class == name.replace('-', "_");
    }
    match case.class.split_once("::") {
        None => kind == "lib" && case.class == home.package,
        Some((package, target)) => {
            package == home.package && (target == home.target || (kind, name) == ("test", target))
        }
    }
}
