//! The audit's rules. Each case is a folder in `tests/fixtures/rules`:
//!
//! - `files/` is the repository. Each name ends in `.in`, so that no tool takes it for our source.
//! - `before/`, if there is one, is the whole repository one commit earlier.
//! - `commands`, if there is one, has `git claims` commands to run after the first commit.
//! - `arguments`, if there is one, has more arguments for `audit`.
//! - `expected` has the findings. `UPDATE=1 cargo test rules` writes it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::audit::all;
use crate::sandbox::Sandbox;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|_| panic!("no {}", folder.display()));
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn cases() -> Vec<PathBuf> {
    entries(&Path::new(PROJECT).join("tests/fixtures/rules"))
}

fn read_if_there(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

fn copy_files(folder: &Path, prefix: &str, repo: &Sandbox) {
    for path in entries(folder) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            copy_files(&path, &format!("{prefix}{name}/"), repo);
            continue;
        }
        let Some(name) = name.strip_suffix(".in") else {
            panic!("{} must end in .in", path.display());
        };
        repo.write(&format!("{prefix}{name}"), fs::read(&path).unwrap());
    }
}

fn repository(case: &Path) -> Sandbox {
    let repo = Sandbox::new();
    let has_history = case.join("before").is_dir();
    let first = if has_history { "before" } else { "files" };
    copy_files(&case.join(first), "", &repo);
    repo.commit("Start");
    repo.record(&read_if_there(&case.join("commands")));
    if has_history {
        repo.git("rm -rq .");
        copy_files(&case.join("files"), "", &repo);
    }
    repo.commit("Go on");
    repo
}

fn text<'v>(value: &'v Value, pointer: &str) -> &'v str {
    let found = value.pointer(pointer).and_then(Value::as_str);
    found.unwrap_or_else(|| panic!("no {pointer} in {value}"))
}

fn place(path: &str, lines: &Value) -> String {
    match lines["start"].as_u64() {
        Some(line) => format!("{path}:{line}"),
        None => path.into(),
    }
}

fn cited<'v>(registry: &'v Value, list: &str, id: &Value) -> &'v Value {
    let mut records = all(registry, list).iter();
    records.find(|record| record["id"] == *id).unwrap()
}

fn describe(finding: &Value, registry: &Value) -> String {
    let location = &finding["location"];
    let mut heading = format!(
        "{} {} {}",
        text(finding, "/rule"),
        text(finding, "/severity"),
        place(text(location, "/path"), &location["lines"])
    );
    // Dismissals depend on ids, so they are pinned too. A claim's depends on when it was made.
    if finding["claim"].is_null() {
        heading += &format!(" {}", text(finding, "/id"));
    }
    let advice = format!("{}: {}", text(finding, "/action"), text(finding, "/advice"));
    let mut lines = vec![heading, text(finding, "/title").into(), advice];
    for id in all(finding, "/statements") {
        let statement = cited(registry, "/plan/statements", id);
        let place = place(text(statement, "/path"), &statement["lines"]);
        lines.push(format!("statement: {place}"));
    }
    for id in all(finding, "/evidence") {
        let item = cited(registry, "/evidence", id);
        let place = place(text(item, "/location/path"), &item["location"]["lines"]);
        lines.push(format!("evidence: {} in {place}", text(item, "/kind")));
    }
    lines.join("\n    ") + "\n"
}

fn findings(case: &Path) -> String {
    let arguments = read_if_there(&case.join("arguments"));
    let repo = repository(case);
    let registry = repo.json(&format!("audit {arguments}"));
    if arguments.is_empty() {
        // With the inventory gone, it is put together again from what was cached of each file.
        fs::remove_file(repo.dir.join(".git/claims/audit.cache")).unwrap();
        let again = repo.json("audit");
        for part in ["plan", "build", "gap"] {
            assert!(again[part] == registry[part], "{}: {part}", case.display());
        }
    }
    let findings = all(&registry, "/gap/findings").iter();
    let findings = findings.chain(all(&registry, "/plan/findings"));
    findings.map(|it| describe(it, &registry)).collect()
}

/// Every built-in rule.
fn rules() -> Vec<Value> {
    all(&Sandbox::new().json("audit --rules"), "/rules").to_vec()
}

#[cfg(unix)]
#[test]
fn each_case_gives_its_expected_findings() {
    let mut failures = String::new();
    for case in cases() {
        let found = findings(&case);
        let path = case.join("expected");
        if std::env::var_os("UPDATE").is_some() {
            fs::write(&path, &found).unwrap();
        }
        let expected = fs::read_to_string(&path);
        let expected = expected.unwrap_or_else(|_| panic!("no {}", path.display()));
        if found != expected {
            let diff = similar::TextDiff::from_lines(&expected, &found);
            failures += &format!("{}:\n{}\n", path.display(), diff.unified_diff());
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn every_rule_has_a_case() {
    let mut covered = BTreeSet::new();
    for case in cases() {
        for line in read_if_there(&case.join("expected")).lines() {
            if let Some((rule, _)) = line.split_once(' ')
                && !rule.is_empty()
            {
                covered.insert(rule.to_owned());
            }
        }
    }
    let listed = rules().iter().map(|it| text(it, "/id").into()).collect();
    assert_eq!(covered, listed);
}

#[test]
fn every_rule_is_one_file_and_in_the_table() {
    let mut files = BTreeSet::new();
    for path in entries(&Path::new(PROJECT).join("src/audit/rules")) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        files.insert(stem.replace('_', "-"));
    }
    files.remove("mod");
    let listed = rules().iter().map(|it| text(it, "/id").into()).collect();
    assert_eq!(files, listed);
}

const REFERENCE_OPENING: &str = "\
# Rules

<!-- Made from src/audit/rules by `UPDATE=1 cargo test rules`. Change a rule's text there. -->

These are the rules of [the audit](audit.md), as `git claims audit --rules` lists them. Each has a
usual severity, which [a team can set](audit.md#settings).

| Rule | Usual severity | Finds |
|---|---|---|
";

fn reference() -> String {
    let mut table = String::from(REFERENCE_OPENING);
    let mut entries = String::new();
    for rule in rules() {
        let [id, severity, summary, documentation] =
            ["/id", "/severity", "/summary", "/documentation"].map(|key| text(&rule, key));
        table += &format!("| [`{id}`](#{id}) | {severity} | {summary} |\n");
        entries += &format!("\n## {id}\n\n{summary} Usually {severity}.\n\n{documentation}\n");
    }
    table + &entries
}

#[test]
fn the_reference_is_fresh() {
    let path = Path::new(PROJECT).join("docs/rules.md");
    let reference = reference();
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&path, &reference).unwrap();
    }
    assert!(
        read_if_there(&path) == reference,
        "docs/rules.md is stale: run UPDATE=1 cargo test rules"
    );
}
