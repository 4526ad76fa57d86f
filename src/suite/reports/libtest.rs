//! What `cargo test` prints.

use crate::suite::case::{Case, TestResult};

pub fn parse(output: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    let mut binary = "";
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
            cases.extend(case(line, binary));
        }
    }
    cases
}

fn announced_binary(line: &str) -> Option<&str> {
    let line = line.trim_start();
    line.strip_prefix("Running ")
        .or_else(|| line.strip_prefix("Doc-tests "))
}

/// Reads `test NAME ... RESULT`.
fn case(line: &str, binary: &str) -> Option<Case> {
    let (name, word) = line.strip_prefix("test ")?.split_once(" ... ")?;
    let result = match word {
        "ok" => TestResult::Passed,
        "FAILED" => TestResult::Failed,
        _ if word.starts_with("ignored") => TestResult::Skipped,
        _ => return None,
    };
    let name = name.trim_end_matches(" - should panic");
    Some(Case::new(name, binary, result))
}
