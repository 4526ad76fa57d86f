//! Which test each runner's results go to.
//!
//! A case is a folder in `tests/fixtures/runners`. It holds a `project`, the `reports` that a
//! runner wrote for it, and a `case.toml`. Adding one takes no code, and checking one needs no
//! runner. The ignored tests start real runners on the same projects.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::sandbox::Sandbox;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/runners");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// What the reports are from, with versions.
    runner: String,
    report: Origin,
    /// The case whose project this one shares.
    project: Option<String>,
    /// Each test's name as a person would type it, and its result or `nothing`.
    links: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Origin {
    /// The runner wrote it. Paths, host names, properties and stack frames were taken out.
    Real,
    /// It follows the runner's documentation or source.
    Imitated,
}

impl Case {
    fn read(name: &str) -> Self {
        let text = std::fs::read_to_string(format!("{CASES}/{name}/case.toml")).unwrap();
        let mut case: Self = toml::from_str(&text).unwrap();
        case.project.get_or_insert(name.into());
        case
    }

    fn repository(&self) -> Sandbox {
        let project = Path::new(CASES)
            .join(self.project.as_ref().unwrap())
            .join("project");
        let repo = Sandbox::new();
        for file in files_in(&project) {
            let path = file.strip_prefix(&project).unwrap().to_str().unwrap();
            repo.write(path, std::fs::read(&file).unwrap());
        }
        repo.commit("Start");
        repo
    }

    /// Links each test to a claim of its own.
    fn linked(&self) -> Sandbox {
        let repo = self.repository();
        for (number, test) in (1..).zip(self.links.keys()) {
            link(&repo, number, test);
        }
        repo
    }

    /// For a runner's own report, which says more or less than its JUnit.
    fn but(mut self, changes: &[(&str, &str)]) -> Self {
        for &(test, result) in changes {
            *self.links.get_mut(test).unwrap() = result.into();
        }
        self
    }

    /// `results` are in the order of the links.
    #[track_caller]
    fn check(&self, results: Vec<String>) {
        let results: BTreeMap<String, String> = self.links.keys().cloned().zip(results).collect();
        assert_eq!(results, self.links, "{} ({:?})", self.runner, self.report);
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_in(&path));
        } else {
            files.push(path);
        }
    }
    files
}

#[track_caller]
fn link(repo: &Sandbox, number: usize, test: &str) {
    repo.record(&format!(
        "add 'Claim {number}'\nattach {number} --test '{test}'"
    ));
}

fn read_reports(repo: &Sandbox, case: &str) -> Value {
    repo.json(&format!("run --junit '{CASES}/{case}/reports'"))
}

#[track_caller]
fn results(run: &Value) -> Vec<String> {
    let links = run["links"].as_array().unwrap_or_else(|| panic!("{run}"));
    let result = |link: &Value| link["result"].as_str().unwrap_or("nothing").to_owned();
    links.iter().map(result).collect()
}

/// Each test is linked alone, since a lookalike must be seen whether or not it is linked too.
#[test]
fn each_result_goes_to_its_own_test() {
    for entry in std::fs::read_dir(CASES).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let case = Case::read(&name);
        let repo = case.repository();
        repo.record("add Claim");
        let unlinked = repo.read("claims.json");
        let mut found = Vec::new();
        for test in case.links.keys() {
            repo.write("claims.json", &unlinked);
            repo.record(&format!("attach 1 --test '{test}'"));
            found.extend(results(&read_reports(&repo, &name)));
        }
        case.check(found);
    }
}

#[test]
fn a_test_in_another_language_lends_no_pass() {
    let repo = Case::read("maven-junit5").repository();
    repo.write("web/calc.test.js", "it('zero', () => {})\n");
    link(&repo, 1, "calc.test.js::zero");
    assert_eq!(results(&read_reports(&repo, "maven-junit5")), ["nothing"]);
}

#[test]
fn an_ambiguous_name_lists_names_that_work() {
    let source = "class A {
        @Test void t() {}
        @Test void t(int n) {}
        class B { @Test void t() {} }
    }";
    let spec = "describe 'a' do\n  it('t') { 1 }\n  it('t') { 2 }\nend\n";
    let repo = Sandbox::with(&[("A.java", source), ("a_spec.rb", spec)]);
    repo.record("add Ambiguous");
    let refusal = repo.json("attach 1 --test t");
    let names: Vec<&str> = refusal["error"]["hint"]
        .as_str()
        .unwrap()
        .lines()
        .skip(1)
        .collect();
    assert_eq!(names.len(), 5, "{refusal}");
    for name in names {
        repo.claims(&format!("attach 1 --test '{name}'")).exits(0);
    }
    assert_eq!(repo.recheck("").len(), 5);
}

#[test]
fn a_program_that_is_named_like_a_catch2_test_lends_no_pass() {
    let repo = Case::read("catch2-v3").repository();
    link(&repo, 1, "input");
    repo.write(
        "ctest.xml",
        r#"<testcase name="input" classname="input" status="run"/>"#,
    );
    assert_eq!(results(&repo.json("run --junit ctest.xml")), ["nothing"]);
}

#[test]
fn an_inherited_method_lends_no_pass_to_a_display_name() {
    let code = "class ATest extends Base {\n@Test @DisplayName(\"works\") void mine() {}\n}\n";
    let repo = Sandbox::with(&[("ATest.java", code)]);
    link(&repo, 1, "mine");
    repo.write("out.xml", r#"<testcase classname="ATest" name="works"/>"#);
    assert_eq!(results(&repo.json("run --junit out.xml")), ["nothing"]);
}

#[test]
fn a_phpunit_test_that_is_risky_or_warns_neither_passes_nor_fails() {
    let code = "<?php\nclass ATest extends TestCase {\nfunction testIt() {}\n}\n";
    for mark in [
        r#"<warning type="PHPUnit\Framework\Warning"/>"#,
        r#"<error type="PHPUnit\Framework\RiskyTestError"/>"#,
    ] {
        let repo = Sandbox::with(&[("ATest.php", code)]);
        link(&repo, 1, "testIt");
        let case = format!(r#"<testcase classname="ATest" name="testIt">{mark}</testcase>"#);
        repo.write("out.xml", case);
        assert_eq!(results(&repo.json("run --junit out.xml")), ["skipped"]);
    }
}

#[test]
fn a_trx_report_that_is_cut_short_or_aborted_is_no_success() {
    let repo = Case::read("dotnet-trx").repository();
    let report = std::fs::read_to_string(format!("{CASES}/dotnet-trx/reports/report.trx")).unwrap();
    repo.write("report.trx", &report);
    repo.claims("run --junit report.trx").exits(0);
    repo.replace(
        "report.trx",
        r#"outcome="Completed""#,
        r#"outcome="Aborted""#,
    );
    repo.claims("run --junit report.trx").exits(1);
    repo.write("report.trx", report.replace("</TestRun>", ""));
    repo.refuses(
        "run --junit report.trx",
        "not a TRX report: it ends in the middle",
    );
}

/// Each suite that would run, as `name folder: its last command`.
fn planned(files: &[(&str, &str)]) -> Vec<String> {
    let run = Sandbox::with(files).json("run --dry-run");
    let mut suites = Vec::new();
    for suite in run["suites"].as_array().unwrap() {
        let last = suite["steps"].as_array().unwrap().last().unwrap();
        let [name, folder, command] =
            [&suite["name"], &suite["folder"], &last["command"]].map(|text| text.as_str().unwrap());
        suites.push(format!("{name} {folder}: {command}"));
    }
    suites
}

#[cfg(unix)]
#[test]
fn projects_are_found_and_their_wrappers_used() {
    let suites = planned(&[
        ("api/pom.xml", ""),
        ("api/mvnw", ""),
        ("api/core/pom.xml", ""),
        ("api/core/src/test/java/ATest.java", ""),
        ("app/build.gradle.kts", ""),
        ("app/gradlew", ""),
        ("app/src/test/kotlin/ATest.kt", ""),
        ("net/All.sln", r"tests\A\A.csproj"),
        ("net/tests/A/A.csproj", "Microsoft.NET.Test.Sdk"),
        ("tests/B.Tests/B.Tests.csproj", ""),
        ("php/composer.json", "{}"),
        ("php/phpunit.xml.dist", ""),
        ("php/vendor/bin/phpunit", ""),
        ("gem/Gemfile", ""),
        ("gem/Rakefile", "Rake::TestTask.new"),
        ("gem/spec/a_spec.rb", ""),
        ("gem/test/a_test.rb", "require 'minitest/autorun'"),
        ("native/CMakeLists.txt", "include (CTest)"),
    ]);
    assert_eq!(
        suites,
        [
            "maven api: ./mvnw --batch-mode --offline --fail-at-end test",
            "gradle app: ./gradlew --offline --no-daemon --continue test",
            "dotnet net: dotnet test All.sln --no-build",
            "dotnet tests/B.Tests: dotnet test B.Tests.csproj --no-build",
            "phpunit php: php vendor/bin/phpunit",
            "rspec gem: bundle exec rspec",
            "minitest gem: bundle exec rake test",
            "ctest native: ctest --test-dir TMP/build --output-on-failure",
        ]
    );
}

#[test]
fn an_inner_go_module_is_run_if_it_has_tests() {
    let files = [
        ("go.mod", "module outer\n"),
        ("client/go.mod", "module client\n"),
        ("client/a_test.go", "package client\n"),
        ("tools/go.mod", "module tools\n"),
    ];
    let suite = |folder: &str| format!("go {folder}: go test -json -count=1 ./...");
    assert_eq!(planned(&files), [suite("."), suite("client")]);
}

#[test]
#[ignore = "needs Go"]
fn an_inner_go_module_is_run_whether_or_not_a_workspace_lists_it() {
    let test = "package client\nimport \"testing\"\nfunc TestA(t *testing.T) { t.Fail() }\n";
    let outer = "package outer\nimport _ \"client\"\n";
    for (uses, root) in [
        ("use (\n\t.\n\t./client\n)", outer),
        ("use .", "package outer\n"),
    ] {
        let repo = Sandbox::with(&[
            ("go.work", &format!("go 1.18\n{uses}\n")),
            ("go.mod", "module outer\n"),
            // Only the workspace tells it where `client` is.
            ("a.go", root),
            ("client/go.mod", "module client\n"),
            ("client/a.go", "package client\n"),
            ("client/a_test.go", test),
        ]);
        let run = repo.json("run");
        assert_eq!(run["suites"][0]["outcome"], "build-completed", "{run}");
        assert_eq!(run["suites"][1]["outcome"], "failing-test", "{run}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_pytest_only_sets_up_has_not_passed() {
    let repo = Sandbox::with(&[
        ("pytest.ini", "[pytest]\naddopts = --setup-only\n"),
        ("test_a.py", "def test_a():\n    assert False\n"),
    ]);
    repo.record("add Works --test test_a");
    repo.claims("run --verdict");
    assert_ne!(repo.json("list")["claims"][0]["verdict"], "supported");
}

#[test]
fn incidental_manifests_are_not_run() {
    let suites = planned(&[
        ("Cargo.toml", ""),
        ("CMakeLists.txt", "enable_testing()"),
        ("bundled/CMakeLists.txt", "enable_testing()"),
        ("Gemfile", "gem 'jekyll'"),
        ("composer.json", "{}"),
        ("android/build.gradle", ""),
        ("android/src/main/java/Main.java", ""),
        ("third_party/lib/pom.xml", ""),
        ("third_party/lib/src/test/java/ATest.java", ""),
        ("tests/fixtures/A.Tests/A.Tests.csproj", "xunit"),
    ]);
    assert_eq!(suites, ["cargo .: cargo test --workspace --no-fail-fast"]);
}

/// A script of the test's own stands in for Maven.
#[cfg(unix)]
#[test]
fn a_report_from_an_earlier_run_is_not_read() {
    let repo = Case::read("maven-junit5").repository();
    link(&repo, 1, "zero");
    repo.write("target/surefire-reports/TEST-a.xml", "");
    let case = r#"<testcase classname="shop.CalcTest" name="zero"/>"#;
    let write = format!("echo '{case}' > target/surefire-reports/TEST-a.xml");
    repo.write(
        "mvnw",
        format!("#!/bin/sh\n[ $3 = test-compile ] || {write}\n"),
    );
    repo.run("chmod +x mvnw").exits(0);
    assert_eq!(results(&repo.json("run")), ["passed"]);
    repo.write("mvnw", "#!/bin/sh\n");
    assert_eq!(results(&repo.json("run")), ["nothing"]);
}

/// Runs the project, then breaks `source` and sees the claim on `test` refuted.
#[track_caller]
fn runs_then_refutes(case: &Case, repo: &Sandbox, source: &str, test: &str) {
    let claim = case.links.keys().position(|name| name == test).unwrap();
    case.check(results(&repo.json("run --verdict")));
    assert_eq!(repo.json("list")["claims"][claim]["verdict"], "supported");
    repo.replace(source, "* 2", "* 3");
    repo.claims("run --verdict").exits(1);
    assert_eq!(repo.json("list")["claims"][claim]["verdict"], "refuted");
}

#[test]
fn cargo_is_run() {
    // libtest names the tests that it ignores, and not one that takes its program down.
    let case = Case::read("cargo").but(&[
        ("src/net.rs::tests::doubles", "skipped"),
        ("aborts", "nothing"),
    ]);
    let test = "src/lib.rs::tests::doubles";
    runs_then_refutes(&case, &case.linked(), "src/lib.rs", test);
}

#[test]
#[ignore = "needs pytest"]
fn pytest_is_run() {
    let case = Case::read("pytest");
    let test = "tests/test_calc.py::test_doubles";
    runs_then_refutes(&case, &case.linked(), "calc.py", test);
}

#[test]
#[ignore = "needs Go"]
fn go_is_run() {
    let case = Case::read("go");
    runs_then_refutes(&case, &case.linked(), "calc.go", "TestDoubles");
}

#[test]
#[ignore = "needs Node.js"]
fn node_is_run() {
    let case = Case::read("node-test-files").but(&[("parses", "passed"), ("prints", "failed")]);
    runs_then_refutes(&case, &case.linked(), "calc.cjs", "calc.test.cjs::doubles");

    let repo = case.repository();
    let source = "import { describe, test } from 'node:test';
        describe('off', { skip: 1 < 2 }, () => { test('in it', () => {}) });
        test('empty', async (t) => { await t.test('row', { skip: true }, () => {}) });";
    repo.write("skips.test.mjs", source);
    link(&repo, 1, "in it");
    link(&repo, 2, "empty");
    assert_eq!(results(&repo.json("run")), ["skipped", "skipped"]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs Node.js, and CLAIMS_NODE_MODULES with vitest and jest"]
fn jest_and_vitest_are_run() {
    let case = Case::read("vitest");
    for script in ["jest", "vitest --globals"] {
        let repo = case.linked();
        repo.write(
            "package.json",
            format!(r#"{{"scripts": {{"test": "{script}"}}}}"#),
        );
        let installed = std::env::var_os("CLAIMS_NODE_MODULES").unwrap();
        std::os::unix::fs::symlink(installed, repo.dir.join("node_modules")).unwrap();
        runs_then_refutes(&case, &repo, "calc.cjs", "test/calc.test.js::calc::doubles");
    }
}

#[test]
#[ignore = "needs Debian's maven, junit5, and its Surefire, compiler and resources plugins"]
fn maven_is_run() {
    let case = Case::read("maven-junit5");
    let repo = case.linked();
    repo.write(".mvn/maven.config", "-Dmaven.repo.local=../empty");
    assert_eq!(repo.json("run")["outcome"], "environment-limitation");
    repo.write(
        ".mvn/maven.config",
        "-Dmaven.repo.local=/usr/share/maven-repo",
    );
    let test = "src/test/java/shop/CalcTest.java::CalcTest::doubles";
    runs_then_refutes(&case, &repo, "src/main/java/shop/Calc.java", test);
}

#[test]
#[ignore = "needs PHPUnit"]
fn phpunit_is_run() {
    let case = Case::read("phpunit");
    runs_then_refutes(
        &case,
        &case.linked(),
        "src/calc.php",
        r"Shop\CalcTest::testDoubles",
    );
}

#[test]
#[ignore = "needs Bundler, RSpec and rspec_junit_formatter"]
fn rspec_is_run() {
    // RSpec's own report has lines, which tell these two apart.
    let case = Case::read("rspec").but(&[
        ("when empty > is zero", "passed"),
        ("when > empty is zero", "skipped"),
    ]);
    let test = "spec/calc_spec.rb::Shop::Calc::doubles";
    runs_then_refutes(&case, &case.linked(), "lib/calc.rb", test);
}

#[test]
#[ignore = "needs Bundler, minitest and Active Support"]
fn minitest_is_run() {
    let case = Case::read("minitest");
    runs_then_refutes(
        &case,
        &case.linked(),
        "lib/calc.rb",
        "Shop::CalcTest#test_doubles",
    );
}

#[test]
#[ignore = "needs CMake and GoogleTest"]
fn ctest_is_run() {
    let case = Case::read("googletest");
    let repo = case.linked();
    assert_eq!(repo.json("run")["failed"].as_array().unwrap().len(), 2);
    // Now CTest knows only of the whole program.
    let whole = "add_test(NAME all COMMAND calc_test)";
    repo.replace("CMakeLists.txt", "gtest_discover_tests(calc_test)", whole);
    runs_then_refutes(&case, &repo, "calc.hpp", "Calc.Doubles");
    assert_eq!(repo.git("ls-files --others -x *claims.json*"), "");
}
