//! Output is read in pieces. Results are the same when they lie far apart in it.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Each kind of noise is longer than one piece.
const NOISE_BYTES: usize = 600 << 10;

/// Short lines, and then a single one that is not UTF-8.
fn noise() -> Vec<u8> {
    let lines = "still working on it\n".repeat(NOISE_BYTES / 20);
    [lines.as_bytes(), &vec![0xFF; NOISE_BYTES], b"\n"].concat()
}

/// Runs a command that prints these parts with noise between them, and fails.
fn run_printing(repo: &Sandbox, parts: &[&str]) -> Value {
    let parts = Vec::from_iter(parts.iter().map(|part| part.as_bytes()));
    repo.write("../printed", parts.join(&noise()[..]));
    repo.json("run -- sh -c 'cat ../printed; exit 1'")
}

fn results(run: &Value) -> Vec<&Value> {
    let links = run["links"].as_array().unwrap();
    links.iter().map(|link| &link["result"]).collect()
}

#[test]
fn libtest_results_and_the_tail_survive_the_noise() {
    let repo = Sandbox::with(&[
        ("Cargo.toml", "[package]\nname = 'demo'\n"),
        ("src/lib.rs", "#[test]\nfn one() {}\n#[test]\nfn two() {}\n"),
    ]);
    repo.record("add One\nattach 1 --test one\nadd Two\nattach 2 --test two");
    let end = "failures:\n    two\n\ntest result: FAILED. 1 passed; 1 failed";
    let run = run_printing(
        &repo,
        &[
            "Running unittests src/lib.rs (target/debug/deps/demo-1a)\nrunning 2 tests\n",
            "test one ... ok\n",
            // The list at the end overrules this.
            "test two ... ok\n",
            end,
        ],
    );
    assert_eq!(results(&run), ["passed", "failed"], "{run}");

    let lines = "still working on it\n".repeat(25);
    let long_line = "\u{FFFD}".repeat(300);
    assert_eq!(
        run["suites"][0]["steps"][0]["output"],
        format!("{lines}{long_line}…\n{end}")
    );
}

#[test]
fn a_crash_takes_back_the_last_pass_and_not_an_earlier_failure() {
    let repo = Sandbox::with(&[
        ("Cargo.toml", "[package]\nname = 'demo'\n"),
        ("src/lib.rs", "#[test]\nfn one() {}\n#[test]\nfn two() {}\n"),
    ]);
    repo.record("add One\nattach 1 --test one\nadd Two\nattach 2 --test two");
    let run = run_printing(
        &repo,
        &[
            "running 1 test\ntest one ... FAILED\nfailures:\n    one\ntest result: FAILED.\n",
            "running 2 tests\ntest two ... ok\n",
        ],
    );
    assert_eq!(results(&run), [&json!("failed"), &Value::Null], "{run}");
}

#[test]
fn a_go_result_is_found_at_the_end_of_a_line_of_many_events() {
    let tests = "package demo\nimport \"testing\"\n\
                 func TestOne(t *testing.T) {}\nfunc TestTwo(t *testing.T) {}\n";
    let repo = Sandbox::with(&[("go.mod", "module demo\n"), ("demo_test.go", tests)]);
    repo.record("add One\nattach 1 --test TestOne\nadd Two\nattach 2 --test TestTwo");
    let event = |action: &str, test: Option<&str>, output: &str| {
        let event = json!({"Action": action, "Package": "demo", "Test": test, "Output": output});
        format!("{event}\n")
    };
    let printed = |text: &str| event("output", Some("TestOne"), text);
    let run = run_printing(
        &repo,
        &[
            &event("run", Some("TestOne"), ""),
            &(printed(&"語".repeat(300)).repeat(50) + &printed("--- PASS: Te")),
            &printed("stOne (0.00s)\n"),
            // This one takes the program down.
            &(event("run", Some("TestTwo"), "") + &event("fail", None, "")),
        ],
    );
    assert_eq!(results(&run), ["passed", "failed"], "{run}");
}

#[test]
fn a_missing_tool_is_noticed_in_the_middle_of_a_very_long_line() {
    let repo = Sandbox::with(&[("README.md", "")]);
    let half = "x".repeat(2 * NOISE_BYTES);
    let outcome = |middle: &str| run_printing(&repo, &[&format!("{half}{middle}{half}"), ""]);
    assert_eq!(outcome("assertion failed")["outcome"], "failing-test");
    assert_eq!(
        outcome("No module named pytest")["outcome"],
        "environment-limitation"
    );
}

#[test]
fn output_past_the_limit_gives_no_answer_however_soon_the_program_ends() {
    let repo = Sandbox::with(&[("README.md", "")]);
    // It leaves a hole before its one byte, so next to nothing is written to disk.
    repo.claims("run -- dd if=/dev/zero bs=1 count=1 seek=270000000")
        .exits(2)
        .says("it printed more than the limit of 256 MiB")
        .says("command gave no answer")
        .says("Make it print less");
}
