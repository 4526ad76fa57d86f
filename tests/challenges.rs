//! `run --challenge`, with real runners. A test that only calls the code must never seem to bite.

use crate::sandbox::Sandbox;

/// Links the tests `asserts` and `calls` to one claim each on every one of these functions.
#[track_caller]
fn assert_only_assertions_bite(repo: &Sandbox, code: &str, names: &[&str], tests: [&str; 2]) {
    for name in names {
        for test in tests {
            repo.record(&format!(
                "add '{name} by {test}' --evidence '{code}#{name}' --test {test}"
            ));
        }
    }
    let before = repo.read(code);
    let output = repo.claims("--json run --challenge").exits(0);
    let run = output.json();
    let links = run["links"].as_array().unwrap().iter();
    let outcomes: Vec<&str> = links.map(|it| it["challenge"].as_str().unwrap()).collect();
    assert_eq!(
        outcomes,
        ["caught", "survived"].repeat(names.len()),
        "{}",
        run["links"]
    );
    assert_eq!(repo.read(code), before);
}

const PYTHON: &str = "\
def join(a, b):
    return a + b

def checked(n):
    if n < 0:
        raise ValueError(n)
    return abs(n)

def last(items):
    at = len(items) - 1
    return items[at]

def second(words):
    if len(words) < 2:
        raise_usage()
    return words[1]

def raise_usage():
    raise SystemExit(2)
";
const PYTHON_TESTS: &str = "\
from lib import *

def test_asserts():
    assert (join('a', 'b'), checked(2), last([1, 2])) == ('ab', 2, 2)
    assert second(['a', 'b']) == 'b'

def test_calls():
    join('a', 'b'), checked(2), last([1, 2]), second(['a', 'b'])
";

fn python() -> Sandbox {
    let repo = Sandbox::with(&[("pytest.ini", "[pytest]\n"), ("test_lib.py", PYTHON_TESTS)]);
    // It is not committed, so the checkout has to take it from the working tree.
    repo.write("lib.py", PYTHON);
    repo
}

#[test]
#[ignore = "needs pytest"]
fn in_python() {
    let names = ["join", "checked", "last", "second"];
    assert_only_assertions_bite(&python(), "lib.py", &names, ["test_asserts", "test_calls"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_catch_weighs_more_and_a_survivor_fails_done() {
    let repo = python();
    repo.record("add Joins --evidence lib.py#join --test test_asserts\nrun --verdict");
    let weight = || repo.json("assert 1")["evidence"][1]["weight"].clone();
    assert_eq!(weight(), 100);
    repo.claims("run --challenge --verdict")
        .says("caught: `a + b` as `a + b + b` at lib.py:2");
    assert_eq!(weight(), 150);
    repo.record("run\ndone --challenge");
    assert_eq!(weight(), 150);
    repo.replace("lib.py", "a + b", "a + '' + b");
    repo.record("reaffirm 1 -m Same");
    assert_eq!(repo.json("assert 1")["evidence"][0]["weight"], 100);

    repo.record("add Hollow --evidence lib.py#join --test test_calls\nrun --verdict");
    repo.claims("done --challenge")
        .exits(1)
        .says("break-survived");
}

#[test]
fn in_rust() {
    let code = "\
pub fn double(n: u32) -> u32 { n * 2 }
pub fn name(n: u32) -> String { n.to_string() }
pub fn read(text: &str) -> Result<u32, std::num::ParseIntError> { text.parse() }
pub struct Odd;
pub fn odd() -> Odd { Odd }
#[test]
fn asserts() { assert_eq!((double(2), name(1), read(\"3\")), (4, \"1\".into(), Ok(3))); }
#[test]
fn calls() { double(2); name(1); let _ = read(\"3\"); odd(); }
";
    let manifest = "[package]\nname = \"kiln\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
    let repo = Sandbox::with(&[
        ("Cargo.toml", manifest),
        ("src/lib.rs", code),
        (".gitignore", "target\n"),
    ]);
    assert_only_assertions_bite(
        &repo,
        "src/lib.rs",
        &["double", "name", "read"],
        ["asserts", "calls"],
    );
    for id in 1..=6 {
        repo.record(&format!("retire {id} -m Seen"));
    }
    repo.record("add Odd --evidence src/lib.rs#odd --test calls");
    assert_eq!(
        repo.json("run --challenge")["links"][0]["challenge"],
        "untried"
    );
}

#[test]
#[ignore = "needs go"]
fn in_go() {
    let code = "\
package kiln

func Big(n int) bool { return n > 9 }

func Last(all []string) string { return all[len(all)-1] }
";
    let tests = "\
package kiln

import \"testing\"

func TestAsserts(t *testing.T) {
\tif !Big(10) || Last([]string{\"a\"}) != \"a\" {
\t\tt.Error(\"wrong\")
\t}
}

func TestCalls(t *testing.T) { Big(10); Last([]string{\"a\"}) }
";
    let files = [
        ("go.mod", "module kiln\n\ngo 1.19\n"),
        ("a.go", code),
        ("a_test.go", tests),
    ];
    let names = ["Big", "Last"];
    assert_only_assertions_bite(
        &Sandbox::with(&files),
        "a.go",
        &names,
        ["TestAsserts", "TestCalls"],
    );
}

const JAVASCRIPT: &str = "\
export const upper = (text) => text.toUpperCase();
export function size(items) { return items.length === 0 ? 'none' : 'some'; }
";

fn javascript_tests(imports: &str) -> String {
    format!(
        "import assert from 'node:assert';\n{imports}
test('asserts', () => {{ assert.deepEqual([upper('a'), size([])], ['A', 'none']); }});
test('calls', () => {{ upper('a'); size([]); }});\n"
    )
}

#[test]
#[ignore = "needs node"]
fn in_javascript() {
    let imports = "import test from 'node:test';\nimport { upper, size } from './lib.js';";
    let repo = Sandbox::with(&[
        (
            "package.json",
            r#"{"type": "module", "scripts": {"test": "node --test"}}"#,
        ),
        ("lib.js", JAVASCRIPT),
        ("lib.test.js", &javascript_tests(imports)),
    ]);
    assert_only_assertions_bite(&repo, "lib.js", &["upper", "size"], ["asserts", "calls"]);
}

#[test]
#[ignore = "needs vitest"]
fn in_typescript() {
    let imports = "import { upper, size } from './lib';";
    let repo = Sandbox::with(&[
        (
            "package.json",
            r#"{"type": "module", "scripts": {"test": "vitest run --globals"}}"#,
        ),
        (
            "lib.ts",
            &JAVASCRIPT.replace("(text)", "(text: string): string"),
        ),
        ("lib.test.ts", &javascript_tests(imports)),
    ]);
    assert_only_assertions_bite(&repo, "lib.ts", &["upper", "size"], ["asserts", "calls"]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs pytest"]
fn nothing_is_written_through_a_link_in_the_checkout() {
    let repo = python();
    repo.write("../outside/kept.py", "kept\n");
    std::os::unix::fs::symlink(repo.dir.join("../outside"), repo.dir.join("data")).unwrap();
    repo.commit("Link");
    repo.git("rm -q data");
    repo.write("data/kept.py", "new = 1\n");
    repo.record("add Joins --evidence lib.py#join --test test_asserts\nrun --challenge");
    assert_eq!(repo.read("../outside/kept.py"), "kept\n");
}

#[test]
#[cfg(unix)]
fn a_file_may_have_taken_the_place_of_a_folder() {
    let repo = Sandbox::with(&[
        ("Cargo.toml", "[package]\nname = 'demo'\n"),
        (
            "src/lib.rs",
            "fn limit() -> u32 { 3 }\n#[test]\nfn calls() { limit(); }\n",
        ),
        ("notes/old.txt", "Old\n"),
    ]);
    repo.record("add Three --evidence src/lib.rs#limit --test calls");
    repo.git("rm -qr notes");
    repo.write(
        "notes",
        "running 1 test\ntest calls ... ok\ntest result: ok.\n",
    );
    let run = repo.json("run --challenge -- cat notes");
    assert_eq!(run["links"][0]["challenge"], "survived", "{run}");
}

#[test]
#[ignore = "needs Debian's maven, junit5, and its Surefire, compiler and resources plugins"]
fn in_java() {
    let code =
        "class Kiln { static int last(int[] all) { int at = all.length - 1; return all[at]; } }";
    let tests = "\
import org.junit.jupiter.api.*;

class KilnTest {
    @Test void asserts() { Assertions.assertEquals(7, Kiln.last(new int[] {7})); }
    @Test void calls() { Kiln.last(new int[] {7}); }
}
";
    let repo = Sandbox::with(&[
        (
            "pom.xml",
            include_str!("fixtures/runners/maven-junit5/project/pom.xml"),
        ),
        (
            ".mvn/maven.config",
            "-Dmaven.repo.local=/usr/share/maven-repo",
        ),
        (".gitignore", "target\n"),
        ("src/main/java/Kiln.java", code),
        ("src/test/java/KilnTest.java", tests),
    ]);
    assert_only_assertions_bite(
        &repo,
        "src/main/java/Kiln.java",
        &["last"],
        ["asserts", "calls"],
    );
}

#[test]
#[ignore = "needs node"]
fn a_catch_that_leaves_a_verdict_stale_says_so() {
    let imports = "import test from 'node:test';\nimport { upper, size } from './lib.js';";
    let repo = Sandbox::with(&[
        (
            "package.json",
            r#"{"type": "module", "scripts": {"test": "node --test"}}"#,
        ),
        ("lib.js", JAVASCRIPT),
        ("lib.test.js", &javascript_tests(imports)),
    ]);
    repo.on(
        "main",
        "add Sizes --evidence lib.js#size --test asserts\nrun --verdict",
    );
    repo.claims("run --challenge")
        .exits(0)
        .says("warning: The verdict on CLM-0001 is now stale")
        .says("run again with --verdict");
    repo.claims("check --strict").exits(1);
    repo.record("run --verdict\ncheck --strict");
    assert!(!repo.claims("run --challenge").stderr.contains("stale"));
}
