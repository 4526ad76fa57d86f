//! What a run proves: which results count, which they replace, and when it is no success.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::Value;

use crate::sandbox::Sandbox;

const TESTS: &str = "\
import pytest

class TestNet:
    def test_limit(self):
        assert limit() == 3
";
const FAILURE: &str = "<failure/>";
const SKIP: &str = "<skipped/>";
const PASS: &str = "";

fn linked() -> Sandbox {
    let repo = Sandbox::with(&[("test_net.py", TESTS), ("net.py", "LIMIT = 3\n")]);
    repo.on("main", "add 'Three tries'\nattach 1 --test test_limit");
    repo
}

fn case(mark: &str) -> String {
    format!(r#"<testcase classname="test_net.TestNet" name="test_limit">{mark}</testcase>"#)
}

/// Records a report of the linked test, and gives what `run` says of the link.
fn report(repo: &Sandbox, mark: &str, flags: &str) -> Value {
    repo.write("../out.xml", case(mark));
    repo.json(&format!("run --verdict {flags} --junit ../out.xml"))["links"][0].clone()
}

/// The ruling, unless the verdict is stale.
pub fn standing(repo: &Sandbox) -> Value {
    if repo.json("list --stale")["claims"][0].is_object() {
        return "stale".into();
    }
    repo.json("list")["claims"][0]["verdict"].clone()
}

#[test]
fn a_pass_of_older_code_does_not_lift_a_failure() {
    let repo = linked();
    report(&repo, FAILURE, "");
    for limit in ["2", "1"] {
        repo.write("net.py", limit);
        repo.commit("Change the limit");
    }
    report(&repo, FAILURE, "");

    let link = report(&repo, PASS, "--at HEAD~1");
    assert_eq!(link["result"], "passed");
    assert!(
        link["reason"].as_str().unwrap().contains("neither"),
        "{link}"
    );
    assert_eq!(standing(&repo), "refuted");

    repo.write("notes.txt", "");
    report(&repo, PASS, "--at HEAD");
    assert_eq!(standing(&repo), "supported");
}

#[test]
fn a_failure_is_recorded_again_only_if_the_code_has_changed() {
    let repo = linked();
    let is_recorded = || report(&repo, FAILURE, "")["recorded"].is_string();
    assert!(is_recorded());
    repo.commit("Record the failure");
    assert!(!is_recorded());
    for limit in ["1", "2"] {
        repo.write("net.py", limit);
        assert!(is_recorded());
        assert!(!is_recorded());
    }
    repo.commit("Change the limit");
    assert!(!is_recorded());
    for limit in ["3", "2"] {
        repo.write("net.py", limit);
        repo.commit("Change the limit");
    }
    assert!(is_recorded());

    repo.write("net.py", "3");
    repo.commit("Mend the limit");
    repo.write("net.py", "2");
    assert!(is_recorded());
    report(&repo, PASS, "--at HEAD");
    assert_eq!(standing(&repo), "refuted");
}

#[test]
fn a_report_from_before_a_failure_does_not_lift_it() {
    let repo = linked();
    let path = repo.dir.join("../old.xml");
    repo.write("../old.xml", case(PASS));
    let committed = repo.git("log -1 --format=%ct").parse().unwrap();
    let file = std::fs::File::options().write(true).open(path).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(committed))
        .unwrap();
    report(&repo, FAILURE, "");
    repo.claims("run --verdict --junit ../old.xml")
        .says("before its last failure");
    assert_eq!(standing(&repo), "refuted");
}

#[test]
fn a_renamed_test_takes_its_link_and_its_results_along() {
    let repo = linked();
    report(&repo, FAILURE, "");
    repo.replace("test_net.py", "test_limit", "test_cap");
    repo.record("reaffirm 1 -m Renamed\nattach 1 --test test_cap");
    repo.write("../out.xml", case(PASS).replace("test_limit", "test_cap"));
    let links = repo.json("run --verdict --junit ../out.xml")["links"].clone();
    assert_eq!(links[0]["test"], "test_net.py::TestNet::test_cap");
    assert!(links[1].is_null(), "{links}");
    assert_eq!(standing(&repo), "supported");
    let catalog = repo.catalog();
    let evidence = catalog["claims"][0]["evidence"].as_array().unwrap();
    assert!(evidence.last().unwrap()["ext"]["supersedes"].is_string());
}

#[test]
fn a_command_with_no_report_is_asked_for_one() {
    linked()
        .claims("run -- git --version")
        .says("name its report with --junit");
}

#[test]
fn a_run_of_other_code_decides_nothing() {
    let repo = linked();
    repo.git("switch -qc other");
    repo.write("net.py", "LIMIT = 4\n");
    repo.commit("Raise the limit");
    repo.git("switch -q main");
    for here in [PASS, FAILURE] {
        report(&repo, here, "");
        let before = repo.read("claims.json");
        for there in [PASS, FAILURE, SKIP] {
            let link = report(&repo, there, "--at other");
            assert!(link["result"].is_string() && link["reason"].is_string());
            assert_eq!(repo.read("claims.json"), before);
        }
    }
}

#[test]
fn a_report_proves_nothing_of_a_test_that_was_edited_since() {
    let repo = linked();
    let read_report_of = |seconds: u64| {
        repo.write("../out.xml", case(PASS));
        let file = std::fs::File::options()
            .write(true)
            .open(repo.dir.join("../out.xml"));
        let time = UNIX_EPOCH + Duration::from_secs(seconds);
        file.unwrap().set_modified(time).unwrap();
        repo.json("run --junit ../out.xml")["links"][0]["reason"].clone()
    };
    let committed = || repo.git("log -1 --format=%ct").parse().unwrap();
    // As in CI, the file on disk is newer than the report, and its content is older.
    let before_the_edit = committed();
    assert!(read_report_of(before_the_edit).is_null());
    repo.replace("test_net.py", "== 3", "== 4");
    assert!(read_report_of(before_the_edit).is_string());
    repo.commit("Expect more");
    assert!(read_report_of(before_the_edit).is_string());
    assert!(read_report_of(committed()).is_null());
}

#[test]
fn a_look_does_not_stand_in_for_a_run() {
    let repo = linked();
    report(&repo, PASS, "");
    repo.replace("test_net.py", "== 3", "== 4");
    let awaits_a_run = || {
        let output = repo.claims("reaffirm 1 -m Fine").says("run --verdict");
        assert!(!output.stdout.contains("supported"), "{output}");
        assert_eq!(standing(&repo), "stale");
    };
    awaits_a_run();

    repo.record("attach 1 net.py:1");
    report(&repo, PASS, "");
    repo.write("net.py", "LIMIT = 4\n");
    repo.claims("reaffirm 1 -m Fine").says("as supported");

    repo.write("test_more.py", "def test_more(): pass\n");
    repo.record("attach 1 --test test_more");
    repo.write("net.py", "LIMIT = 5\n");
    awaits_a_run();
}

#[test]
fn a_renamed_test_is_linked_again_by_its_name() {
    let repo = linked();
    repo.write("test_net.py", "def test_cap(): pass\n");
    let remedy = "attach CLM-0001 --supersedes EVD-0001 --test NAME";
    repo.claims("reaffirm 1 -m Fine").exits(2).says(remedy);
    repo.record(&remedy.replace("NAME", "test_cap"));
}

#[test]
fn a_commit_is_older_than_the_changes_on_top_of_it() {
    let repo = linked();
    repo.write("net.py", "LIMIT = 1\n");
    report(&repo, FAILURE, "");
    report(&repo, PASS, "--at HEAD");
    assert_eq!(standing(&repo), "refuted");
    repo.git("restore net.py");
    report(&repo, PASS, "--at HEAD");
    assert_eq!(standing(&repo), "supported");
}

#[test]
fn a_skip_withdraws_a_pass_and_leaves_a_failure() {
    let repo = linked();
    report(&repo, PASS, "");
    repo.write("net.py", "");
    repo.commit("Drop the limit");
    assert!(report(&repo, SKIP, "--at HEAD~1")["recorded"].is_null());
    assert!(report(&repo, SKIP, "")["recorded"].is_string());
    assert!(report(&repo, SKIP, "")["recorded"].is_null());
    report(&repo, PASS, "--at HEAD~1");
    assert_eq!(standing(&repo), "stale");

    report(&repo, PASS, "");
    assert_eq!(standing(&repo), "supported");
    report(&repo, FAILURE, "");
    report(&repo, SKIP, "");
    assert_eq!(standing(&repo), "refuted");
}

#[test]
fn a_skip_around_a_test_makes_its_pass_stale_with_no_run() {
    let script = "describe('net', () => {
        context('slow', () => {
            it('test_limit', () => {})
        })
    })";
    let java = "class NetTest {\n  @Test\n  void test_limit() {}\n}\n";
    let python = ("test_net.py", TESTS, "test_net.TestNet");
    let script = ("net.test.js", script, "net slow");
    for ((file, source, class), old, new) in [
        (python, "class", "@pytest.mark.skip\nclass"),
        (python, "class", "pytestmark = [pytest.mark.skip]\nclass"),
        (python, "Net:", "Net:\n    pytestmark = pytest.mark.skip"),
        (
            python,
            "class",
            "pytest.skip(allow_module_level=True)\nclass",
        ),
        (script, "describe", "describe.skip"),
        (script, "context", "xcontext"),
        (script, "'net',", "'net', { todo: true },"),
        (
            ("NetTest.java", java, "NetTest"),
            "class",
            "@Disabled class",
        ),
    ] {
        let repo = Sandbox::with(&[(file, source)]);
        let pass = format!(r#"<testcase classname="{class}" name="test_limit"/>"#);
        repo.write("../out.xml", pass);
        repo.record("add Limit\nattach 1 --test test_limit\nrun --verdict --junit ../out.xml");
        assert_eq!(standing(&repo), "supported", "{new}");
        repo.replace(file, old, new);
        // A look at the change does not make the test run.
        repo.claims("reaffirm 1 -m Fine");
        assert_eq!(standing(&repo), "stale", "{new}");
    }
}

#[test]
fn a_conditional_skip_is_left_to_the_runner() {
    let repo = linked();
    let mark = "pytestmark = pytest.mark.skipif(WINDOWS, reason='no')\nclass";
    report(&repo, PASS, "");
    repo.replace("test_net.py", "class", mark);
    repo.claims("reaffirm 1 -m Fine");
    assert_eq!(report(&repo, PASS, "")["result"], "passed");
    assert_eq!(standing(&repo), "supported");

    let module = format!(r#"<testcase classname="" name="test_net">{SKIP}</testcase>"#);
    repo.write("../out.xml", module);
    repo.claims("run --junit ../out.xml").says("withdraws");
    assert_eq!(standing(&repo), "stale");
}

#[test]
fn a_test_that_only_runs_when_asked_keeps_its_pass() {
    for (old, new) in [
        ("    def", "    @pytest.mark.skip\n    def"),
        ("class", "@pytest.mark.skip\nclass"),
    ] {
        let repo = Sandbox::with(&[("test_net.py", &TESTS.replace(old, new))]);
        repo.record("add Limit\nattach 1 --test test_limit");
        report(&repo, PASS, "");
        report(&repo, SKIP, "");
        assert_eq!(standing(&repo), "supported", "{new}");
    }
}

#[test]
fn an_error_outside_any_test_is_no_success() {
    let repo = linked();
    let pass = case(PASS);
    let unloaded = r#"<testcase name="test_b"><error message="collection failure"/></testcase>"#;
    for (report, code) in [
        (format!("<testsuite>{pass}{unloaded}</testsuite>"), 1),
        (format!("<testsuite>{pass}<error/></testsuite>"), 1),
        (format!(r#"<testsuite errors="1">{pass}</testsuite>"#), 1),
        (format!("<testsuites>{pass}<!-- fail 1 --></testsuites>"), 1),
        (format!("<testsuite>{unloaded}</testsuite>"), 2),
        (format!(r#"<testsuite errors="0">{pass}</testsuite>"#), 0),
    ] {
        repo.write("../out.xml", &report);
        assert_eq!(repo.claims("run --junit ../out.xml").code, code, "{report}");
    }
}

#[test]
fn a_parent_test_of_nodes_passes_only_if_no_failure_is_hidden() {
    let source = "test('parses', async (t) => {\n  await t.test('empty', () => {})\n})\n";
    let repo = Sandbox::with(&[("a.test.js", source)]);
    repo.record("add Parses\nattach 1 --test parses");
    for (mark, failed, result) in [
        (PASS, 0, Some("passed")),
        (PASS, 1, None),
        (FAILURE, 2, Some("failed")),
    ] {
        let inner = format!(r#"<testcase name="empty" classname="test">{mark}</testcase>"#);
        let suite = format!(r#"<testsuite name="parses">{inner}</testsuite>"#);
        let report = format!("<testsuites>{suite}<!-- fail {failed} --></testsuites>");
        repo.write("../out.xml", report);
        let run = repo.json("run --junit ../out.xml");
        assert_eq!(run["links"][0]["result"].as_str(), result, "{run}");
    }
}

#[test]
fn a_placeholder_takes_no_result_that_may_be_a_computed_titles() {
    let source = "it.each([1])('adds %i', () => {})\nit(title, () => {})\n";
    let repo = Sandbox::with(&[("a.test.js", source)]);
    repo.record("add Adds\nattach 1 --test 'adds %i'");
    let pass = r#"<testcase classname="a.test.js" name="adds 1"/>"#;
    repo.write("../out.xml", pass);
    assert!(repo.json("run --junit ../out.xml")["links"][0]["result"].is_null());
    repo.replace("a.test.js", "title", "'subtracts'");
    repo.write("../out.xml", pass);
    let run = repo.json("run --junit ../out.xml");
    assert_eq!(run["links"][0]["result"], "passed");
}

#[test]
fn namesakes_on_one_line_keep_their_own_results() {
    let source = "describe('a', () => it('t', f)); describe('b', () => it('t', g))\n";
    let repo = Sandbox::with(&[("a.test.js", source)]);
    repo.record("add Second\nattach 1 --test 'b > t'");
    let cases = format!(r#"<testcase name="a t"/><testcase name="b t">{FAILURE}</testcase>"#);
    repo.write("../out.xml", cases);
    let run = repo.json("run --junit ../out.xml");
    assert_eq!(run["links"][0]["result"], "failed");
}

#[test]
fn an_absolute_path_means_one_file() {
    let repo = Sandbox::with(&[
        ("a.test.js", "it('adds', () => {})\n"),
        ("web/a.test.js", "it(title, () => {})\n"),
    ]);
    repo.record("add Adds\nattach 1 --test adds");
    for (file, result) in [
        ("/ci/web/a.test.js", None),
        ("/ci/a.test.js", Some("passed")),
    ] {
        let pass = format!(r#"<testcase name="adds" file="{file}"/>"#);
        repo.write("../out.xml", pass);
        let run = repo.json("run --junit ../out.xml");
        assert_eq!(run["links"][0]["result"].as_str(), result, "{file}");
    }
}

#[test]
fn a_subclass_runs_the_test_of_the_class_that_it_imports() {
    let base =
        |package: &str| format!("package {package};\nclass Base {{ @Test void t() {{}} }}\n");
    let heir = "package shop;\nimport bank.Base;\nclass TillTest extends Base {}\n";
    let repo = Sandbox::with(&[
        ("src/test/java/bank/Base.java", &base("bank")),
        ("src/test/java/shop/Base.java", &base("shop")),
        ("src/test/java/shop/TillTest.java", heir),
    ]);
    repo.record("add Both\nattach 1 --test bank.Base.t\nattach 1 --test shop.Base.t");
    let pass = r#"<testcase classname="shop.TillTest" name="t"/>"#;
    repo.write("../out.xml", pass);
    let links = repo.json("run --junit ../out.xml")["links"].clone();
    assert_eq!(links[0]["result"], "passed");
    assert!(links[1]["result"].is_null());
}

#[test]
fn a_folder_stands_for_the_reports_in_it() {
    let repo = linked();
    repo.write("out/coverage.xml", "<coverage/>");
    repo.write("out/log.txt", "ok");
    repo.refuses("run --junit out", "out holds no JUnit or TRX report");

    repo.write("out/unit/a.xml", case(PASS));
    repo.claims("run --junit out").exits(0).says("1 passed");
    repo.write("out/slow/b.xml", case(FAILURE));
    repo.claims("run --junit out").exits(1).says("2 tests");
    repo.write("out/slow/b.xml", "");
    repo.refuses("run --junit out", "b.xml:1: this is not a JUnit report");
}

#[cfg(unix)]
#[test]
fn of_a_folder_only_what_the_command_wrote_is_read() {
    let repo = linked();
    repo.write("out/old.xml", case(FAILURE));
    repo.write("../new.xml", case(PASS));
    repo.claims("run --junit out -- cp ../new.xml out")
        .exits(0)
        .says("1 test: 1 passed");
}

#[cfg(unix)]
#[test]
fn one_suite_that_cannot_start_is_no_success() {
    let repo = linked();
    repo.write("pom.xml", "");
    repo.write("src/test/java/ATest.java", "");
    let reports = "target/surefire-reports";
    let passes = format!("mkdir -p {reports}; echo '<testcase name=\"a\"/>' >{reports}/a.xml");
    repo.write("mvnw", format!("#!/bin/sh\n{passes}\n"));
    repo.write(".venv/bin/python", "#!/bin/sh\nexit 127\n");
    repo.run("chmod +x mvnw .venv/bin/python").exits(0);
    repo.claims("run")
        .exits(2)
        .says("maven: tests-completed")
        .says("pytest gave no answer");
}

/// Runs a test that needs `data/limit.txt`.
#[cfg(unix)]
fn run_on_data(repo: &Sandbox, flags: &str) -> Value {
    let (pass, failure) = (case(PASS), case(FAILURE));
    let script = format!("if [ -f data/limit.txt ]; then echo '{pass}'; else echo '{failure}'; fi");
    repo.write("../test.sh", format!("{script} >out.xml\n"));
    let script = repo.dir.join("../test.sh");
    let command = format!("sh '{}'", script.display());
    repo.json(&format!(
        "run --verdict {flags} --junit out.xml -- {command}"
    ))
}

#[cfg(unix)]
#[track_caller]
fn is_excused(repo: &Sandbox, flags: &str) {
    let before = repo.read("claims.json");
    let run = run_on_data(repo, flags);
    assert_eq!(run["outcome"], "environment-limitation", "{run}");
    let message = run["error"]["message"].as_str().unwrap();
    assert!(message.contains("lacks data"), "{message}");
    assert_eq!(repo.read("claims.json"), before);
}

#[cfg(unix)]
#[test]
fn submodules_are_lent_and_a_missing_one_refutes_nothing() {
    let data = Sandbox::with(&[("limit.txt", "3\n")]);
    let repo = linked();
    repo.git(&format!("submodule add -q '{}' data", data.dir.display()));
    repo.commit("Add the data");
    assert_eq!(
        run_on_data(&repo, "--at HEAD")["outcome"],
        "tests-completed"
    );

    let clone = repo.clone_as("clone", "");
    is_excused(&clone, "");
    is_excused(&clone, "--at HEAD");
}

#[cfg(unix)]
#[test]
fn a_sparse_checkout_or_a_partial_clone_refutes_nothing() {
    let repo = linked();
    repo.write("data/limit.txt", "3\n");
    repo.commit("Add the data");
    is_excused(&repo.clone_as("sparse", "--sparse"), "");

    repo.git("rm -rq data");
    repo.commit("Drop the data");
    let partial = repo.clone_as("partial", "--filter=blob:none");
    let before = partial.read("claims.json");
    assert!(run_on_data(&partial, "--at HEAD~1")["error"].is_object());
    assert_eq!(partial.read("claims.json"), before);
    assert_eq!(run_on_data(&partial, "")["outcome"], "failing-test");
}

/// Each event is an action, and then a test unless it is about the package.
#[cfg(unix)]
fn go_result(events: &[&str]) -> Value {
    let source = "package demo\nfunc TestLoad(t *testing.T) {}\n";
    let repo = Sandbox::with(&[("go.mod", "module demo\n"), ("a_test.go", source)]);
    let mut lines = String::new();
    for event in events {
        let mut words = event.split(' ');
        let (action, test) = (words.next(), words.next());
        let event = serde_json::json!({"Action": action, "Package": "demo", "Test": test});
        lines += &format!("{event}\n");
    }
    repo.write("../events", lines);
    repo.record("add Loads\nattach 1 --test TestLoad");
    repo.json("run -- cat ../events")["links"][0]["result"].clone()
}

#[cfg(unix)]
#[test]
fn a_go_test_that_never_ends_fails_if_it_ran_alone() {
    let begun = ["run TestLoad", "run TestLoad/a", "pass TestLoad/a"];
    let ending = |rest: &[&str]| go_result(&[&begun, rest].concat());
    assert_eq!(ending(&["fail"]), "failed");
    assert_eq!(ending(&["run TestB", "pause TestB", "fail"]), "failed");
    assert!(ending(&["run TestB", "fail"]).is_null());
    assert!(ending(&[]).is_null());
    assert_eq!(ending(&["pass TestLoad", "pass"]), "passed");
}

#[test]
fn the_change_that_refutes_a_claim_does_not_make_the_refutation_stale() {
    let repo = linked();
    repo.record("attach 1 net.py:1");
    report(&repo, PASS, "");
    repo.replace("net.py", "3", "4");
    assert_eq!(standing(&repo), "stale");
    report(&repo, FAILURE, "");
    assert_eq!(standing(&repo), "refuted");
    repo.claims("recheck").exits(1);
    repo.replace("test_net.py", "== 3", "== 4");
    assert_eq!(standing(&repo), "stale");
}

#[test]
fn a_failure_in_the_place_of_a_pass_is_not_marked_as_silencing() {
    let repo = linked();
    report(&repo, PASS, "");
    for (mark, silences) in [(FAILURE, false), (PASS, true)] {
        repo.commit("Record a result");
        repo.write("net.py", format!("LIMIT = {silences}\n"));
        report(&repo, mark, "");
        let change = &repo.json("diff")["changes"][0];
        assert_eq!(change["event"], "superseded");
        assert_eq!(change["silences"], silences);
    }
}
