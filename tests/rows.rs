//! Tests that run several times: for each set of parameters, row of a table or subclass.

use serde_json::Value;

use crate::results::standing;
use crate::sandbox::Sandbox;

const FAILURE: &str = "<failure/>";
const PASS: &str = "";

fn linked(file: &str, source: &str, test: &str) -> Sandbox {
    let repo = Sandbox::with(&[(file, source)]);
    repo.record(&format!("add Holds\nattach 1 --test '{test}'"));
    repo
}

fn case(class: &str, name: &str, mark: &str) -> String {
    format!(r#"<testcase classname="{class}" name="{name}">{mark}</testcase>"#)
}

/// Records the cases, and gives the link's result.
fn report(repo: &Sandbox, cases: &[String]) -> Value {
    let suite = format!("<testsuite>{}</testsuite>", cases.concat());
    repo.write("../out.xml", suite);
    repo.json("run --verdict --junit ../out.xml")["links"][0]["result"].clone()
}

fn with_parameters() -> Sandbox {
    linked("test_a.py", "def test_size(n): pass\n", "test_size")
}

fn row(n: u8, mark: &str) -> String {
    case("test_a", &format!("test_size[{n}]"), mark)
}

#[test]
fn a_row_with_a_blank_value_counts() {
    for (call, test, blank) in [
        ("it.each(t)('pads %s', f)", "pads %s", "pads "),
        (
            "it.each(t)('%s is padded', f)",
            "%s is padded",
            " is padded",
        ),
        (
            "it.each(t)('pads %s %s out', f)",
            "pads %s %s out",
            "pads   out",
        ),
        ("it(`pads ${a}`, f)", "pads ${a}", "pads  "),
        (
            "describe.each(t)('in %s', () => { it('pads', f) })",
            "pads",
            "in  > pads",
        ),
    ] {
        let repo = linked("a.test.js", call, test);
        let result = report(&repo, &[case("a.test.js", blank, FAILURE)]);
        assert_eq!(result, "failed", "{call}");
    }
}

#[test]
fn a_failing_row_cannot_hide_under_another_tests_name() {
    let source = "it.each(t)('pads %s', f)\nit('pads', g)\n";
    let repo = linked("a.test.js", source, "pads %s");
    let js = |name, mark| case("a.test.js", name, mark);
    let only_the_other = [js("pads x", PASS), js("pads", FAILURE)];
    assert_eq!(report(&repo, &only_the_other), "passed");
    let either = [js("pads x", PASS), js("pads ", FAILURE), js("pads", PASS)];
    assert!(report(&repo, &either).is_null());
}

#[test]
fn a_failure_stands_until_its_rows_pass_or_the_test_changes() {
    let repo = with_parameters();
    report(&repo, &[row(2, FAILURE)]);
    report(&repo, &[row(3, FAILURE)]);
    for shard in [
        [row(1, PASS), row(2, PASS)],
        [row(1, PASS), row(3, PASS)],
        [row(2, PASS), row(3, "<skipped/>")],
    ] {
        report(&repo, &shard);
        assert_eq!(standing(&repo), "refuted");
    }
    report(&repo, &[row(2, PASS), row(3, PASS)]);
    assert_eq!(standing(&repo), "supported");

    report(&repo, &[row(2, FAILURE)]);
    repo.replace("test_a.py", "pass", "assert n");
    repo.record("reaffirm 1 -m Fine");
    report(&repo, &[row(1, PASS)]);
    assert_eq!(standing(&repo), "supported");
}

#[test]
fn a_pass_does_not_outweigh_a_row_that_is_known_to_fail() {
    let known = row(2, r#"<skipped type="pytest.xfail"/>"#);
    assert_eq!(
        report(&with_parameters(), &[row(1, PASS), known]),
        "skipped"
    );
}

#[test]
fn an_interrupted_run_passes_no_test_with_rows() {
    let cases = [row(1, PASS), r#"<testcase time="0.1"/>"#.into()];
    assert!(report(&with_parameters(), &cases).is_null());
}

#[test]
fn a_subclass_keeps_its_failure_under_any_name_for_its_base() {
    let base = "class TestBase:\n    def test_size(self): pass\n";
    for (import, result) in [
        ("from test_a import TestBase as Parent", Some("failed")),
        ("Parent = find_base()", None),
    ] {
        let repo = linked("test_a.py", base, "test_size");
        repo.write(
            "test_b.py",
            format!("{import}\nclass TestB(Parent): pass\n"),
        );
        let cases = [
            case("test_a.TestBase", "test_size", PASS),
            case("test_b.TestB", "test_size", FAILURE),
        ];
        assert_eq!(report(&repo, &cases).as_str(), result, "{import}");
    }
}

#[test]
fn a_fuzz_test_needs_a_seed() {
    let source = "package demo\nfunc FuzzSize(f *testing.F) {}\n";
    let repo = linked("a_test.go", source, "FuzzSize");
    let go = |name| case("demo", name, PASS);
    assert_eq!(report(&repo, &[go("FuzzSize")]), "skipped");
    assert_eq!(
        report(&repo, &[go("FuzzSize"), go("FuzzSize/seed#0")]),
        "passed"
    );
}

#[test]
fn a_coroutine_needs_a_class_that_awaits_it() {
    for (import, base, result) in [
        ("import unittest", "unittest.TestCase", "skipped"),
        ("from unittest import TestCase", "TestCase", "skipped"),
        ("from django.test import TestCase", "TestCase", "passed"),
        (
            "import unittest",
            "unittest.IsolatedAsyncioTestCase",
            "passed",
        ),
    ] {
        let source = format!("{import}\nclass T({base}):\n    async def test_it(self): pass\n");
        let repo = linked("test_a.py", &source, "test_it");
        let found = report(&repo, &[case("test_a.T", "test_it", PASS)]);
        assert_eq!(found, result, "{source}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn only_a_whole_run_shows_that_a_failing_row_is_gone() {
    let source = "import pytest\nfrom sizes import ALL\n\
                  @pytest.mark.parametrize('n', ALL)\ndef test_size(n): assert n < 9\n";
    let repo = linked("test_a.py", source, "test_size");
    repo.write("sizes.py", "ALL = [1, 99]\n");
    repo.claims("run --verdict").exits(1);
    repo.run("env PYTEST_ADDOPTS='-k 1' git claims run --verdict")
        .says("not seen to pass");
    assert_eq!(standing(&repo), "refuted");
    repo.write("sizes.py", "ALL = [1]\n");
    repo.record("run --verdict");
    assert_eq!(standing(&repo), "supported");
}
