//! The same text in a dead place is not the same code.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

/// A file `tests/fixtures/languages/*/NAME.disabled`. `CONTRIBUTING.md` describes them.
struct Case {
    path: String,
    original: String,
    /// Each with its heading.
    versions: Vec<(String, String)>,
}

fn cases() -> Vec<Case> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/languages");
    let mut cases = Vec::new();
    for folder in fs::read_dir(root).unwrap() {
        let files = fs::read_dir(folder.unwrap().path()).unwrap();
        let mut paths = files.map(|file| file.unwrap().path());
        let file = paths.find(|path| path.extension().unwrap() == "disabled");
        let file = file.expect("each language has ways to disable code");
        let text = fs::read_to_string(&file).unwrap();
        let mut parts = text.split("=== ");
        let original = parts.next().unwrap().to_owned();
        let versions = parts.map(|part| part.split_once('\n').unwrap());
        cases.push(Case {
            path: file.file_stem().unwrap().to_str().unwrap().to_owned(),
            original,
            versions: versions.map(|(a, b)| (a.into(), b.into())).collect(),
        });
    }
    cases.sort_by(|a, b| a.path.cmp(&b.path));
    cases
}

/// Anchors the line that verifies, and the definition that it is in.
fn anchor(repo: &Sandbox, case: &Case) {
    let mut lines = case.original.lines();
    let line = 1 + lines.position(|line| line.contains("verify_")).unwrap();
    let lowercase = case.original.to_lowercase();
    let start = lowercase.find("guard").unwrap();
    let mut words = case.original[start..].split(|it: char| !it.is_alphabetic());
    let (path, name) = (&case.path, words.next().unwrap());
    repo.record(&format!("attach 1 {path}:{line}\nattach 1 {path}#{name}"));
}

#[test]
fn no_way_of_disabling_code_holds_in_any_language() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut cases = cases();
    let repo = Sandbox::new();
    repo.record("add 'Peers are verified'");
    for case in &mut cases {
        repo.write(&case.path, &case.original);
        anchor(&repo, case);
        random.shuffle(&mut case.versions);
    }
    // Nothing is committed, so only the fingerprints say what was pinned.
    let rounds = cases.iter().map(|case| case.versions.len()).max().unwrap();
    let mut wrong = Vec::new();
    for round in 0..rounds {
        let version = |case: &Case| case.versions[round % case.versions.len()].clone();
        for case in &cases {
            let line_end = if random.bool() { "\r\n" } else { "\n" };
            let text = "\n".repeat(random.usize(..3)) + &version(case).1;
            repo.write(&case.path, text.replace('\n', line_end));
        }
        let report = repo.claims("--json recheck").json();
        let items = report["items"].as_array().unwrap();
        for (case, both) in cases.iter().zip(items.chunks(2)) {
            let (heading, _) = version(case);
            for item in both {
                let holds = item["status"] == "current" || item["status"] == "moved";
                if holds != heading.starts_with("live:") {
                    wrong.push(format!("{heading}: {item}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const NET: &str = "\
use std::io;
pub fn fetch(url: &str) -> bool {
    let conn = connect(url);
    if !conn.verify_certificate(url) {
        return false;
    }
    conn.send()
}
pub fn other() {}
";

fn anchored() -> Sandbox {
    let repo = Sandbox::with(&[("src/net.rs", NET)]);
    repo.record("add Verifies\nattach 1 src/net.rs:4-6\nattach 1 src/net.rs#fetch");
    repo.commit("Record");
    repo
}

#[track_caller]
fn nothing_holds(repo: &Sandbox) {
    repo.commit("Change");
    for clone in [&repo.clone_as("shallow", "--depth 1"), repo] {
        for status in clone.recheck("") {
            let fails = status.starts_with("changed") || status.starts_with("missing");
            assert!(fails, "{status}");
        }
    }
}

#[test]
fn code_that_is_left_only_on_a_shelf_does_not_hold() {
    for shelf in [
        "src/net.rs.bak",
        "src/net_old.rs",
        "tests/net.rs",
        "tests/fixtures/net.rs",
        "examples/net.rs",
        "CHANGELOG.md",
    ] {
        let repo = anchored();
        repo.git("rm -q src/net.rs");
        repo.write(shelf, NET);
        nothing_holds(&repo);
    }
}

#[test]
fn code_that_is_dead_in_its_new_file_does_not_hold() {
    let repo = anchored();
    repo.write("src/net.rs", "pub fn other() {}\n");
    repo.write(
        "src/http.rs",
        format!("#[cfg(test)]\nmod tests {{\n{NET}}}\n"),
    );
    nothing_holds(&repo);
}

#[test]
fn a_changed_rename_beats_an_unchanged_copy() {
    let repo = anchored();
    repo.git("rm -q src/net.rs");
    repo.write("src/spare.rs", NET);
    repo.write("src/http.rs", NET.replace("return false", "warn()"));
    nothing_holds(&repo);
    let places = ["changed src/http.rs:4-6", "changed src/http.rs:2-8"];
    assert_eq!(repo.recheck(""), places);
}

#[test]
fn a_rename_that_drops_the_lines_beats_an_unchanged_copy() {
    let repo = Sandbox::with(&[("src/net.rs", NET)]);
    repo.record("add Verifies\nattach 1 src/net.rs:3");
    repo.git("mv src/net.rs src/net_v1.rs");
    repo.write(
        "src/http.rs",
        NET.replace("    let conn = connect(url);\n", ""),
    );
    repo.commit("Rename");
    assert!(repo.recheck("")[0].starts_with("changed src/http.rs"));
}

#[test]
fn similar_files_that_move_together_are_not_taken_for_each_other() {
    let lenient = NET.replace("return false", "warn()");
    let repo = Sandbox::with(&[("a/net.rs", NET), ("a/lenient.rs", &lenient)]);
    repo.record("add Verifies\nattach 1 a/net.rs:4-6");
    repo.git("mv a b");
    repo.commit("Move");
    for clone in [&repo.clone_as("shallow", "--depth 1"), &repo] {
        assert_eq!(clone.recheck(""), ["moved b/net.rs:4-6"]);
    }
}

#[test]
fn a_file_that_only_gets_another_ending_is_followed_without_history() {
    let repo = Sandbox::with(&[("a.js", "function f() {\n  verifyTheCertificate();\n}\n")]);
    repo.record("add Verifies\nattach 1 a.js:2\nattach 1 a.js#f");
    repo.git("mv a.js a.ts");
    repo.commit("Use types");
    let shallow = repo.clone_as("shallow", "--depth 1");
    assert_eq!(shallow.recheck(""), ["moved a.ts:2-2", "moved a.ts:1-3"]);
}

#[test]
fn the_reason_names_the_line_and_the_commit_and_a_look_settles_it() {
    let repo = Sandbox::with(&[("a.py", "if strict:\n    verify_the_certificate()\n")]);
    repo.record("add Verifies\nattach 1 a.py:2 --verdict");
    repo.replace("a.py", "if strict", "if not strict");
    repo.commit("Turn it round");
    let report = repo.claims("recheck").exits(1);
    report
        .says("changed condition, on line 1")
        .says("Turn it round");
    repo.record("reaffirm 1 -m Meant");
    assert_eq!(repo.recheck(""), ["current a.py:2-2"]);
}

#[test]
fn files_with_no_grammar_have_comments_and_conditions() {
    let step = "jobs:\n  test:\n    steps:\n      - run: cargo test --locked\n      - run: lint\n";
    let rule = "revoke all privileges on users from public;\n";
    let repo = Sandbox::with(&[("ci.yml", step), ("db.sql", rule)]);
    repo.record("add Safe\nattach 1 ci.yml:4\nattach 1 db.sql:1");
    repo.write("ci.yml", format!("{step}        if: false\n"));
    assert_eq!(repo.recheck("")[0], "current ci.yml:4-4");
    repo.write("ci.yml", format!("{step}    if: false\n"));
    repo.write("db.sql", format!("/*\n{rule}*/\n"));
    assert_eq!(
        repo.recheck(""),
        ["changed ci.yml:4-4", "changed db.sql:2-2"]
    );
}

#[cfg(unix)]
#[test]
fn exists_means_that_path() {
    let repo = Sandbox::with(&[("LICENSE", "Free.\n")]);
    repo.record("add Licensed\nattach 1 LICENSE --exists");
    repo.git("mv LICENSE COPYING");
    repo.claims("recheck").exits(1).says("COPYING");
    std::os::unix::fs::symlink("COPYING", repo.dir.join("LICENSE")).unwrap();
    assert_eq!(repo.recheck(""), ["current LICENSE"]);
    repo.git("rm -qf COPYING");
    repo.claims("recheck").exits(1).says("leads to nothing");
    repo.refuses("attach 1 LICENSE --exists", "leads to nothing");
}

#[cfg(unix)]
#[test]
fn a_link_may_lead_through_a_linked_folder() {
    let repo = Sandbox::with(&[("v2/LICENSE", "Free.\n")]);
    std::os::unix::fs::symlink("v2", repo.dir.join("latest")).unwrap();
    std::os::unix::fs::symlink("latest/LICENSE", repo.dir.join("LICENSE")).unwrap();
    repo.record("add Licensed\nattach 1 LICENSE --exists");
    assert_eq!(repo.recheck(""), ["current LICENSE"]);
}

#[test]
fn a_fatal_log_leaves_only_in_go() {
    let code = "class Tls {\n  void Guard() {\n    VerifyTheCertificate();\n  }\n}\n";
    let repo = Sandbox::with(&[("Tls.cs", code)]);
    repo.record("add Verifies\nattach 1 Tls.cs:3");
    repo.replace(
        "Tls.cs",
        "Guard() {",
        "Guard() {\n    Log.Fatal(\"no peer\");",
    );
    assert_eq!(repo.recheck(""), ["moved Tls.cs:4-4"]);
}
