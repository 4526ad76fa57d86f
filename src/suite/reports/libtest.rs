//! What `cargo test` prints.

use crate::code::paths::name_of;
use crate::error::Result;
use crate::process::Log;
use crate::suite::case::{Case, Report, TestResult};

const SUMMARY: &str = "test result: ";
/// Room for a hundred thousand names. A longer list is some test's own output.
const MAX_LIST_BYTES: usize = 16 << 20;

pub fn parse(output: &Log) -> Result<Report> {
    let mut report = Report::default();
    let mut program = Program::default();
    output.for_each_line(|line| match announced_binary(line) {
        Some(binary) => {
            report.append(std::mem::take(&mut program).end());
            program.binary = binary;
        }
        None => program.read(line),
    })?;
    report.append(program.end());
    Ok(report)
}

/// What one test program has printed so far.
#[derive(Default)]
struct Program {
    binary: Binary,
    cases: Vec<Case>,
    is_listing_results: bool,
    /// The names, one to a line, since `failures:`. `None` once anything else has followed it.
    open_list: Option<String>,
    /// The list that stood just before the last summary.
    failures: String,
    /// Whether the test that was named last said `ok`. `None` if a summary has followed it.
    unconfirmed_ok: Option<bool>,
}

impl Program {
    fn read(&mut self, line: &str) {
        if line.starts_with("running ") {
            self.is_listing_results = true;
        } else if line == "failures:" || line == "successes:" {
            // The tests' own output follows, and may look like anything.
            self.is_listing_results = false;
        } else if self.is_listing_results {
            self.cases.extend(case(line, &self.binary));
        }

        if line.starts_with(SUMMARY) {
            self.failures = self.open_list.take().unwrap_or_default();
            self.unconfirmed_ok = None;
        } else if line.starts_with("test ") && line.contains(" ... ") {
            self.unconfirmed_ok = Some(line.ends_with(" ... ok"));
        }
        self.follow_list(line);
    }

    fn follow_list(&mut self, line: &str) {
        match (line.strip_prefix("    "), &mut self.open_list) {
            (Some(name), Some(list)) if list.len() < MAX_LIST_BYTES => list.extend([name, "\n"]),
            _ if line.is_empty() => {}
            _ => self.open_list = (line == "failures:").then(String::new),
        }
    }

    /// A test's child process can print `ok` just where the result belongs. So a pass counts only
    /// if the end of the output bears it out.
    fn end(self) -> Report {
        let mut report = Report::of(self.cases);
        // The program crashed, perhaps in the test that it named last.
        report.is_cut_short = self.unconfirmed_ok.is_some();
        if self.unconfirmed_ok == Some(true) {
            report.cases.pop();
        }
        for name in self.failures.lines() {
            // The list leaves out a mode, such as ` - compile fail`.
            let with_mode = format!("{name} - ");
            let is_other = |case: &Case| case.name != name && !case.name.starts_with(&with_mode);
            report.cases.retain(is_other);
            let failed = self.binary.case(name, TestResult::Failed);
            report.cases.push(failed);
        }
        report
    }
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
    let line = line.trim_start();
    if line.starts_with("Doc-tests ") {
        return Some(Binary {
            target: line.into(),
            ..Binary::default()
        });
    }
    let paths = line.strip_prefix("Running ")?.replace('\\', "/");
    let (source, program) = paths.split_once(".rs (")?;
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
