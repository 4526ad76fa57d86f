//! What `cargo test` prints.

use crate::code::paths::name_of;
use crate::suite::case::{Case, TestResult};

pub fn parse(output: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    let mut binary = Binary::default();
    let mut is_listing = false;
    for line in output.lines() {
        if let Some(next) = announced_binary(line) {
            binary = next;
        } else if line.starts_with("running ") {
            is_listing = true;
        } else if line == "failures:" || line == "successes:" {
            // The tests' own output follows, and may look like anything.
            is_listing = false;
        } else if is_listing {
            cases.extend(case(line, &binary));
        }
    }
    cases
}

/// Both are empty if Cargo did not say.
#[derive(Default)]
struct Binary {
    target: String,
    /// From the package's folder.
    root_file: String,
}

/// Reads `Running unittests src/lib.rs (target/debug/deps/NAME-HASH)` and its like.
fn announced_binary(line: &str) -> Option<Binary> {
    let line = line.trim_start().replace('\\', "/");
    if line.starts_with("Doc-tests ") {
        return Some(Binary {
            target: line,
            ..Binary::default()
        });
    }
    let (source, program) = line.strip_prefix("Running ")?.split_once(".rs (")?;
    let (target, _hash) = name_of(program).rsplit_once('-')?;
    Some(Binary {
        target: target.into(),
        root_file: format!("{}.rs", source.trim_start_matches("unittests ")),
    })
}

/// Reads `test NAME ... RESULT`.
fn case(line: &str, binary: &Binary) -> Option<Case> {
    let (name, word) = line.strip_prefix("test ")?.split_once(" ... ")?;
    let result = match word {
        "ok" => TestResult::Passed,
        "FAILED" => TestResult::Failed,
        _ if word.starts_with("ignored") => TestResult::Skipped,
        _ => return None,
    };
    let name = name.trim_end_matches(" - should panic");
    Some(Case {
        suites: vec![binary.root_file.clone()],
        ..Case::in_class(&binary.target, name, result)
    })
}
