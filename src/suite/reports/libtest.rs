//! What `cargo test` prints.

use crate::code::paths::name_of;
use crate::suite::case::{Case, Report, TestResult};

const SUMMARY: &str = "test result: ";

pub fn parse(output: &str) -> Report {
    let lines: Vec<&str> = output.lines().collect();
    let programs = lines.chunk_by(|_, next| announced_binary(next).is_none());
    programs.map(read_program).collect()
}

/// A test's child process can print `ok` just where the result belongs. So a pass counts only if
/// the end of the output bears it out.
fn read_program(lines: &[&str]) -> Report {
    let binary = announced_binary(lines[0]).unwrap_or_default();
    let mut report = Report::of(listed_cases(lines, &binary));
    for name in names_of_failures(lines) {
        // The list leaves out a mode, such as ` - compile fail`.
        let with_mode = format!("{name} - ");
        let is_other = |case: &Case| case.name != name && !case.name.starts_with(&with_mode);
        report.cases.retain(is_other);
        report.cases.push(binary.case(name, TestResult::Failed));
    }
    let after_summary = lines.iter().rev().take_while(|it| !it.starts_with(SUMMARY));
    let mut unconfirmed =
        after_summary.filter(|it| it.starts_with("test ") && it.contains(" ... "));
    if let Some(line) = unconfirmed.next() {
        // The program crashed, perhaps in the test that it named last.
        report.is_cut_short = true;
        if line.ends_with(" ... ok") {
            report.cases.pop();
        }
    }
    report
}

fn listed_cases(lines: &[&str], binary: &Binary) -> Vec<Case> {
    let mut cases = Vec::new();
    let mut is_listing = false;
    for &line in lines {
        if line.starts_with("running ") {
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

/// The list that stands just before the last summary.
fn names_of_failures<'o>(lines: &[&'o str]) -> Vec<&'o str> {
    let summary = lines.iter().rposition(|line| line.starts_with(SUMMARY));
    let before = lines[..summary.unwrap_or(0)].iter().rev();
    let mut names = Vec::new();
    for &line in before.filter(|line| !line.is_empty()) {
        match line.strip_prefix("    ") {
            Some(name) => names.insert(0, name),
            None if line == "failures:" => return names,
            None => break,
        }
    }
    Vec::new()
}

/// Both are empty if Cargo did not say.
#[derive(Default)]
struct Binary {
    target: String,
    /// From the package's folder.
    root_file: String,
}

impl Binary {
    fn case(&self, name: &str, result: TestResult) -> Case {
        Case {
            suites: vec![self.root_file.clone()],
            ..Case::in_class(&self.target, name, result)
        }
    }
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
    Some(binary.case(name, result))
}
