//! Tests as evidence. Those that need more than Cargo are ignored by default, and CI runs them.
#![cfg(unix)]

use crate::results::standing;
use crate::sandbox::Sandbox;

const LIBRARY: &str = "\
pub fn double(n: u8) -> u8 { n * 2 }
#[cfg(test)]
mod tests {
    #[test]
    fn doubles() { assert_eq!(super::double(3), 6); }
    #[test]
    #[ignore]
    fn slow() {}
}
";

fn cargo_project() -> Sandbox {
    let manifest = "[package]\nname = 'demo'\nversion = '0.1.0'\nedition = '2021'\n\
                    [lib]\ndoctest = false\n";
    let repo = Sandbox::with(&[
        ("Cargo.toml", manifest),
        ("src/lib.rs", LIBRARY),
        ("tests/other.rs", "#[test]\nfn doubles() {}\n"),
        (".gitignore", "target\nCargo.lock\n"),
    ]);
    repo.record("add Doubles\nattach 1 --test src/lib.rs::doubles");
    repo
}

#[track_caller]
fn outcome(repo: &Sandbox, arguments: &str, code: i32) -> String {
    let report = repo
        .claims(&format!("--json run {arguments}"))
        .exits(code)
        .json();
    assert_eq!(report["error"].is_object(), code == 2);
    report["outcome"].as_str().unwrap().into()
}

/// Runs, breaks the code, and runs again.
#[track_caller]
fn passes_then_refutes(repo: &Sandbox, source: &str) {
    assert_eq!(outcome(repo, "--verdict", 0), "tests-completed");
    assert_eq!(
        repo.json("list")["claims"][0]["verdict"],
        "supported",
        "{}",
        repo.claims("run")
    );
    repo.replace(source, "* 2", "* 3");
    assert_eq!(outcome(repo, "--verdict", 1), "failing-test");
    assert_eq!(repo.json("list")["claims"][0]["verdict"], "refuted");
}

#[test]
fn cargo_results_are_recorded_once_and_go_stale_with_the_test() {
    let repo = cargo_project();
    repo.refuses("attach 1 --test doubles", "2 tests are called");
    repo.record("add Slow\nattach 2 --test slow\nadd Elsewhere\nattach 3 --test other::doubles");
    repo.commit("Link");
    passes_then_refutes(&repo, "src/lib.rs");
    assert_eq!(repo.json("list")["claims"][2]["verdict"], "supported");

    // The failure was of uncommitted changes, so a pass of the commit under them does not lift it.
    repo.snapshot("run", &["run --at HEAD --verdict"]);
    repo.git("restore src");
    repo.record("run --at HEAD --verdict");
    let before = repo.read("claims.json");
    repo.record("run --verdict");
    assert_eq!(repo.read("claims.json"), before);
    assert!(before.contains(&repo.git("rev-parse HEAD")));

    repo.replace("src/lib.rs", "(3), 6", "(0), 0");
    repo.record("reaffirm 1 -m Fine");
    assert_eq!(repo.json("list --stale")["claims"][0]["id"], "CLM-0001");
    repo.record("run --verdict");
    assert!(repo.json("list --stale")["claims"][0].is_null());
}

#[test]
fn a_whole_run_withdraws_the_pass_of_a_test_that_it_does_not_report() {
    let repo = cargo_project();
    repo.record("run --verdict\nrun -- cargo test --test other");
    assert_eq!(outcome(&repo, "--timeout 0", 2), "environment-limitation");
    assert_eq!(standing(&repo), "supported");
    for (path, text) in [
        ("tests/other.rs", "fn"),
        ("Cargo.toml", &(repo.read("Cargo.toml") + "test = false\n")),
    ] {
        let before = repo.read(path);
        repo.write(path, text);
        repo.claims("run").says("withdraws its last pass");
        assert_eq!(standing(&repo), "stale");
        repo.write(path, before);
        repo.record("run --verdict");
    }
}

#[test]
fn a_restored_file_is_compiled_again() {
    let repo = cargo_project();
    repo.write("../broken.rs", LIBRARY.replace("* 2", "* 3"));
    assert_eq!(outcome(&repo, "--verdict", 0), "tests-completed");
    std::fs::rename(repo.dir.join("../broken.rs"), repo.dir.join("src/lib.rs")).unwrap();
    assert_eq!(outcome(&repo, "--verdict", 1), "failing-test");
}

#[test]
#[ignore = "needs pytest"]
fn a_crash_of_the_runner_withdraws_its_passes() {
    let test = "import lib\ndef test_a(): lib.f()\n";
    let repo = Sandbox::with(&[("test_a.py", test), ("lib.py", "def f(): pass\n")]);
    repo.record("add Works\nattach 1 --test test_a\nrun --verdict");
    repo.write("lib.py", "def f(): import os; os.abort()\n");
    repo.claims("run").exits(2).says("pytest gave no answer");
    assert_eq!(standing(&repo), "stale");
}

#[test]
#[ignore = "needs Node.js"]
fn a_script_that_fails_without_a_report_withdraws_its_passes() {
    let test = "const { it } = require('node:test');\nit('works', () => require('./lib'));\n";
    let manifest = r#"{"scripts": {"test": "node --test"}}"#;
    let files = [
        ("a.test.js", test),
        ("lib.js", ""),
        ("package.json", manifest),
    ];
    let repo = Sandbox::with(&files);
    repo.record("add Works\nattach 1 --test works\nrun --verdict");
    repo.replace("package.json", "--test", "--test && echo done");
    assert_eq!(outcome(&repo, "", 0), "tests-completed");
    assert_eq!(standing(&repo), "supported");
    repo.write("lib.js", "throw Error()");
    assert_eq!(outcome(&repo, "", 1), "failing-test");
    assert_eq!(standing(&repo), "stale");
}

#[test]
fn what_a_child_process_prints_is_no_result() {
    for (ending, result) in [
        ("panic!()", Some("failed")),
        ("std::process::exit(1)", None),
    ] {
        let repo = cargo_project();
        let child = r#"std::process::Command::new("echo").arg("ok").status().unwrap()"#;
        let test = format!("#[test]\nfn spawns() {{ {child}; {ending} }}\n");
        repo.write("tests/other.rs", test);
        repo.record("add Spawns\nattach 2 --test spawns");
        let run = repo
            .run("env RUST_TEST_THREADS=1 git claims --json run")
            .json();
        assert_eq!(run["links"][1]["result"].as_str(), result, "{run}");
    }
}

#[test]
fn a_python_fixture_does_not_start_pytest() {
    let repo = cargo_project();
    let starts_pytest = || repo.claims("run --dry-run").stdout.contains("pytest");
    repo.write("tests/fixtures/project/test_a.py", "def test_a(): pass\n");
    assert!(!starts_pytest());
    repo.write("tests/test_a.py", "def test_a(): pass\n");
    assert!(starts_pytest());
}

#[test]
fn every_outcome_is_reached() {
    let repo = cargo_project();
    assert_eq!(outcome(&repo, "--dry-run", 0), "not-attempted");
    assert_eq!(
        outcome(&Sandbox::with(&[("a.c", "")]), "", 2),
        "unrecognized-stack"
    );
    assert_eq!(
        outcome(&repo, "-- no-such-program", 2),
        "environment-limitation"
    );
    assert_eq!(outcome(&repo, "-- false", 1), "failing-test");
    assert_eq!(outcome(&repo, "-- true", 0), "tests-completed");
    assert_eq!(outcome(&repo, "-- sh -c 'kill -9 $$'", 2), "unknown");
    repo.write("tests/other.rs", "");
    repo.write("src/lib.rs", "");
    assert_eq!(outcome(&repo, "", 0), "build-completed");
    repo.write(
        ".cargo/config.toml",
        "[target.'cfg(unix)']\nrunner = 'false'\n",
    );
    assert_eq!(outcome(&repo, "", 2), "unrunnable-suite");
    repo.write("src/lib.rs", "fn");
    assert_eq!(outcome(&repo, "", 1), "build-failed");
    assert_eq!(repo.json("show 1")["evidence"].as_array().unwrap().len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_outlives_a_run() {
    let repo = cargo_project();
    let script = "sleep 300 & echo $! > child; setsid sleep 300 & echo $! > daemon; wait";
    assert_eq!(
        outcome(&repo, &format!("--timeout 1 -- sh -c '{script}'"), 2),
        "environment-limitation"
    );
    for name in ["child", "daemon"] {
        let is_alive = || {
            std::fs::read_to_string(format!("/proc/{}/stat", repo.read(name).trim()))
                .is_ok_and(|stat| !stat.contains(") Z"))
        };
        assert!(
            !(0..100).all(|_| is_alive() && repo.run("sleep 0.05").code == 0),
            "{name}"
        );
    }
}

#[test]
fn junit_reports_are_read_without_running_anything() {
    let repo = Sandbox::with(&[
        ("tests/test_a.py", "def test_x(): pass\n"),
        ("tests/test_b.py", "def test_x(): pass\n"),
        ("conftest.py", "open('ran', 'w')\n"),
    ]);
    repo.record(
        "add A\nattach 1 --test tests/test_a.py::test_x\nadd B\nattach 2 --test test_b.test_x",
    );
    let report = r#"<testsuite>
        <testcase classname="tests.test_a" name="test_x[1]"/>
        <testcase classname="tests.test_a" name="test_x[2]"><failure/></testcase>
        <testcase classname="tests.test_b" name="test_x"/></testsuite>"#;
    repo.write("report.xml", format!("\u{FEFF}{report}"));
    assert_eq!(
        outcome(&repo, "--junit report.xml --verdict", 1),
        "failing-test"
    );
    let rows = repo.json("list");
    assert_eq!(
        [&rows["claims"][0]["verdict"], &rows["claims"][1]["verdict"]],
        ["refuted", "supported"]
    );
    repo.record("recheck\ncheck\nhook pre-commit");
    assert!(!repo.dir.join("ran").exists());

    assert_eq!(
        outcome(&repo, "--junit report.xml -- true", 2),
        "unknown",
        "the command did not write that report"
    );
    repo.write("report.xml", &report[..60]);
    repo.refuses("run --junit report.xml", "not a JUnit report");
}

#[test]
#[ignore = "needs pytest"]
fn pytest_is_run() {
    let test = "\
from calc import double

class TestDouble:
    def test_three(self):
        assert double(3) == 6
";
    let repo = Sandbox::with(&[
        ("src/calc.py", "def double(n):\n    return n * 2\n"),
        ("tests/test_calc.py", test),
    ]);
    repo.record("add Doubles\nattach 1 --test TestDouble::test_three");
    passes_then_refutes(&repo, "src/calc.py");
    repo.write("src/calc.py", "import nothing\n");
    assert_eq!(outcome(&repo, "", 2), "unrunnable-suite");
}

#[test]
#[ignore = "needs Go"]
fn go_is_run() {
    let test = r#"package calc
import "testing"
func TestDouble(t *testing.T) {
    t.Run("three", func(t *testing.T) { if Double(3) != 6 { t.Fail() } })
}
"#;
    let repo = Sandbox::with(&[
        ("go.mod", "module calc\ngo 1.19\n"),
        (
            "calc.go",
            "package calc\nfunc Double(n int) int { return n * 2 }\n",
        ),
        ("calc_test.go", test),
    ]);
    repo.record("add Doubles\nattach 1 --test TestDouble");
    passes_then_refutes(&repo, "calc.go");
}

/// `lock` chooses the package manager, and `script` the runner.
#[track_caller]
fn node_runner_is_run(lock: &str, script: &str, file: &str, imports: &str) {
    let test = "describe('double', () => {
        it('doubles three', () => { if (double(3) !== 6) throw new Error('no') })
    })";
    let manifest = format!(r#"{{"scripts": {{"test": "{script}"}}}}"#);
    let repo = Sandbox::with(&[
        ("package.json", &manifest),
        (lock, ""),
        ("calc.cjs", "module.exports = n => n * 2\n"),
        (file, &format!("{imports}\n{test}\n")),
    ]);
    let installed = std::env::var_os("CLAIMS_NODE_MODULES").unwrap();
    std::os::unix::fs::symlink(installed, repo.dir.join("node_modules")).unwrap();
    repo.record("add Doubles\nattach 1 --test 'double > doubles three'");
    passes_then_refutes(&repo, "calc.cjs");
}

#[test]
#[ignore = "needs Node.js, and CLAIMS_NODE_MODULES with vitest, jest, pnpm and yarn"]
fn node_runners_are_run() {
    let imports = "import { describe, it } from 'vitest'; import double from './calc.cjs';";
    node_runner_is_run("package-lock.json", "vitest", "a.test.ts", imports);

    let imports = "const double = require('./calc.cjs');";
    node_runner_is_run("pnpm-lock.yaml", "jest", "a.test.js", imports);

    let imports = format!("const {{ describe, it }} = require('node:test'); {imports}");
    node_runner_is_run("yarn.lock", "node --test", "a.test.js", &imports);
}
