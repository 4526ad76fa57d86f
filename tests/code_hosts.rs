//! What GitHub and GitLab ask of a report, and of the log that it is printed to.

use std::collections::BTreeSet;

use crate::audit::all;
use crate::sandbox::{Sandbox, project};

/// One search with a dozen hits, and after it a claim whose file is gone.
fn many_hits() -> Sandbox {
    let repo = project();
    repo.on("main", "add 'It has a manual'\nattach 3 README.md");
    repo.write("src/main.rs", "unsafe\n".repeat(12));
    repo.git("rm -q README.md");
    repo
}

#[test]
fn every_problem_is_among_the_notes_that_github_shows() {
    let report = many_hits().claims("check --format github").exits(1).stdout;
    let notes: Vec<&str> = report.lines().collect();
    assert!(
        notes.len() > 10 && notes[1].contains("CLM-0003"),
        "{report}"
    );
}

#[test]
fn no_two_test_cases_share_a_name() {
    let report = many_hits().claims("check --format junit").stdout;
    let document = roxmltree::Document::parse(&report).unwrap();
    let cases = document.descendants();
    let cases = cases.filter(|node| node.has_tag_name("testcase"));
    let names: Vec<&str> = cases.filter_map(|case| case.attribute("name")).collect();
    assert!(names.len() > 10);
    assert_eq!(BTreeSet::from_iter(&names).len(), names.len());
}

#[test]
fn sarif_has_what_code_scanning_requires() {
    let repo = many_hits();
    for command in ["check --strict", "audit"] {
        let sarif = repo.claims(&format!("{command} --format sarif")).json();
        for rule in all(&sarif, "/runs/0/tool/driver/rules") {
            for key in ["shortDescription", "fullDescription"] {
                let length = rule[key]["text"].as_str().unwrap().chars().count();
                assert!((1..=1000).contains(&length), "{rule}");
            }
            assert!(rule["help"]["text"].is_string(), "{rule}");
        }
        let results = all(&sarif, "/runs/0/results");
        let hashes = results.iter().map(|it| &it["partialFingerprints"]);
        let hashes = hashes.filter_map(|it| it["primaryLocationLineHash"].as_str());
        assert!(!results.is_empty());
        assert_eq!(BTreeSet::from_iter(hashes).len(), results.len());
    }
}

#[test]
fn markdown_fits_in_a_comment_and_says_what_it_left_out() {
    let repo = many_hits();
    let statement = "long ".repeat(1500);
    repo.record(&format!("edit 2 --statement '{statement}'"));
    let report = repo.claims("check --format markdown").stdout;
    assert!(report.len() < 65_536 && report.contains("CLM-0003"));
    assert!(report.contains("There is no room for "));
}

#[test]
fn nothing_that_is_printed_is_a_command_to_the_runner() {
    let repo = project();
    let statement = "::error::one ##[error]two ##vso[three]\n  ::add-mask::four";
    repo.record("edit 1 --integrity 3");
    let edit = format!("edit 1 --statement '{statement}'");
    repo.claims(&edit).exits(0);
    repo.replace("src/net.rs", "0..3", "##[group]");
    let formats = ["text", "markdown", "sarif", "gitlab", "junit"];
    let formats = formats.map(|format| format!("check --format {format}"));
    let others = [
        "check",
        "check --color always",
        "check --json",
        "audit",
        "recheck",
        "list",
        "show 1",
        "attach 1 '##[error]absent'",
    ];
    for command in formats.iter().map(String::as_str).chain(others) {
        let output = repo.claims(command);
        let log = format!("{}\n{}", output.stdout, output.stderr);
        assert!(log.contains("error"), "{output}");
        assert!(!log.contains("##[") && !log.contains("##vso["), "{output}");
        let starts_a_command = |line: &str| line.trim_start().starts_with("::");
        assert!(!log.lines().any(starts_a_command), "{output}");
    }
    assert_eq!(repo.json("show 1")["statement"], statement);
}
