//! Reads each test's result from what a runner wrote or printed.

use std::path::Path;

use serde_json::Value;

use super::{Case, TestResult, junit};

const TAIL_LINES: usize = 30;

/// From the report file if the runner wrote one, and otherwise from its output.
pub fn read(report: &Path, output: &str) -> Vec<Case> {
    match crate::text::read(report) {
        Ok(text) if text.starts_with('{') => jest(&text),
        Ok(text) => junit::parse(&text).unwrap_or_default(),
        Err(_) => libtest(output).into_iter().chain(go(output)).collect(),
    }
}

pub fn tail(output: &str) -> String {
    let readable = |line: &str| match serde_json::from_str::<Value>(line) {
        Ok(event) if event["Action"].is_string() => {
            Some(event["Output"].as_str()?.trim_end().to_owned())
        }
        _ => Some(
            crate::text::clipped(&anstream::adapter::strip_str(line).to_string(), 300).into_owned(),
        ),
    };
    let mut lines: Vec<String> = output
        .trim_end()
        .lines()
        .rev()
        .filter_map(readable)
        .take(TAIL_LINES)
        .collect();
    lines.reverse();
    lines.join("\n")
}

/// Whether a failure looks like the machine's fault rather than the code's.
pub fn lacks_a_tool(exit: Option<i32>, output: &str) -> bool {
    const SIGNS: [&str; 7] = [
        "No module named pytest",
        "linker `cc` not found",
        "failed to download",
        "failed to get `",
        "requires rustc",
        "toolchain not available",
        "dial tcp",
    ];
    exit == Some(127) || SIGNS.iter().any(|sign| output.contains(sign))
}

fn libtest(output: &str) -> Vec<Case> {
    let (mut cases, mut context, mut listing) = (Vec::new(), "", false);
    for line in output.lines() {
        if let Some(binary) = line
            .trim_start()
            .strip_prefix("Running ")
            .or(line.trim_start().strip_prefix("Doc-tests "))
        {
            context = binary;
        } else if line.starts_with("running ") || line == "failures:" || line == "successes:" {
            // What follows a list of failures is the tests' own output, which may look like anything.
            listing = line.starts_with("running ");
        } else if let Some((name, result)) = line
            .strip_prefix("test ")
            .filter(|_| listing)
            .and_then(|line| line.split_once(" ... "))
        {
            let result = match result {
                "ok" => TestResult::Passed,
                "FAILED" => TestResult::Failed,
                ignored if ignored.starts_with("ignored") => TestResult::Skipped,
                _ => continue,
            };
            cases.push(Case {
                name: name.trim_end_matches(" - should panic").into(),
                context: context.into(),
                file: None,
                result,
            });
        }
    }
    cases
}

fn go(output: &str) -> impl Iterator<Item = Case> {
    output
        .lines()
        .filter(|line| line.starts_with('{'))
        .filter_map(|line| {
            let event: Value = serde_json::from_str(line).ok()?;
            let result = result_of(event["Action"].as_str()?, ["pass", "fail"])
                .or((event["Action"] == "skip").then_some(TestResult::Skipped))?;
            Some(Case {
                name: event["Test"].as_str()?.into(),
                context: event["Package"].as_str()?.into(),
                file: None,
                result,
            })
        })
}

fn jest(report: &str) -> Vec<Case> {
    let report: Value = serde_json::from_str(report).unwrap_or_default();
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let of_file = |file: Value| {
        list(&file["assertionResults"])
            .into_iter()
            .filter_map(move |test| {
                let result = result_of(test["status"].as_str()?, ["passed", "failed"])
                    .unwrap_or(TestResult::Skipped);
                let context = crate::text::joined(
                    list(&test["ancestorTitles"])
                        .iter()
                        .filter_map(Value::as_str),
                    " ",
                );
                Some(Case {
                    name: test["title"].as_str()?.into(),
                    context,
                    file: file["name"].as_str().map(String::from),
                    result,
                })
            })
    };
    list(&report["testResults"])
        .into_iter()
        .flat_map(of_file)
        .collect()
}

fn result_of(word: &str, [passed, failed]: [&str; 2]) -> Option<TestResult> {
    (word == passed)
        .then_some(TestResult::Passed)
        .or((word == failed).then_some(TestResult::Failed))
}
