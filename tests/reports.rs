//! `--format`, which `check` and `audit` share.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, Parser, Tag};
use serde_json::{Value, json};

use crate::audit::{all, planned};
use crate::sandbox::{Sandbox, project, snapshot};

const FORMATS: [&str; 6] = ["text", "markdown", "sarif", "github", "gitlab", "junit"];

/// Markup for each format, a colour code, and a character that XML forbids.
const AWKWARD: &str = "``` <b>&amp;]]> [a](b) @all 100%0A ##[error] \u{1b}[31m \u{1}";

/// One finding of each level, and one agreement.
fn small_plan() -> Sandbox {
    Sandbox::with(&[
        ("app/main.py", "def load():\n    print(1)\n"),
        (
            "TODO.md",
            "- [x] Implement `save_all`\n- [ ] Create `app/main.py`\n- [x] Add `load()`\n",
        ),
        ("Cargo.toml", "[package]\nname = \"small\"\n"),
        (
            "src/main.rs",
            "mod run;\nfn main() {\n    run::run_all()\n}\n",
        ),
        ("src/run.rs", "pub fn run_all() {\n    todo!()\n}\n"),
        ("ROADMAP.md", "- [x] Implement `run_all`\n"),
    ])
}

/// A refuted claim with this statement, whose anchor in this file is overturned.
fn broken_claim(statement: &str, path: &str) -> Sandbox {
    let repo = Sandbox::with(&[("safe.rs", "fn main() {}\n")]);
    let statement = shlex::try_quote(statement).unwrap();
    repo.claims(&format!("add {statement}")).exits(0);
    repo.record("attach 1 --search unsafe -- '*.rs'");
    repo.record("attach 1 --locator review --stance refutes --verdict");
    repo.commit("Record a claim");
    repo.write(path, "unsafe {}\nunsafe {}\n");
    repo
}

/// What `check` and `audit` print of the claim in [`broken_claim`].
fn both_reports(repo: &Sandbox, format: &str) -> [String; 2] {
    ["check", "audit --fail-on medium"].map(|command| {
        let line = format!("{command} --format {format}");
        repo.claims(&line).exits(1).stdout
    })
}

fn levels(repo: &Sandbox, arguments: &str, code: i32) -> Vec<Value> {
    let line = format!("audit --format sarif {arguments}");
    let sarif = repo.claims(&line).exits(code).json();
    let results = all(&sarif, "/runs/0/results");
    results.iter().map(|it| it["level"].clone()).collect()
}

fn fingerprints(repo: &Sandbox, command: &str) -> BTreeSet<String> {
    let issues = repo.claims(&format!("{command} --format gitlab")).json();
    let issues = all(&issues, "").iter();
    issues.map(|it| it["fingerprint"].to_string()).collect()
}

#[test]
fn an_audit_in_each_format() {
    let repo = small_plan();
    let mut reports = String::new();
    for format in ["text", "markdown", "github", "gitlab", "junit"] {
        let output = repo.claims(&format!("audit --format {format}")).exits(1);
        assert!(output.stderr.contains("Findings: 1 high"), "{output}");
        reports += &format!("$ {}\n{}\n", output.command, output.stdout);
    }
    snapshot("audit_formats", &reports);
}

#[test]
fn a_check_in_the_formats_for_people_and_for_gitlab() {
    let repo = project();
    repo.replace("src/net.rs", "0..3", "0..4");
    repo.write("src/a, b.rs", "\nunsafe\n");
    let reports = ["text", "markdown", "gitlab"].map(|format| {
        let line = format!("check --no-history --format {format}");
        repo.claims(&line).exits(1).stdout
    });
    snapshot("check_more_formats", &reports.join("\n"));
}

#[test]
fn sarif_has_each_findings_id_and_its_rules_documentation() {
    let repo = planned();
    let registry = repo.json("audit");
    let sarif = repo.claims("audit --format sarif").exits(1).json();
    let rules = all(&sarif, "/runs/0/tool/driver/rules");
    let results = all(&sarif, "/runs/0/results");
    assert_eq!(results.len(), 11);
    for result in results {
        let rule = rules.iter().find(|rule| rule["id"] == result["ruleId"]);
        let help = rule.unwrap()["help"]["markdown"].as_str().unwrap();
        assert!(help.contains("For example"), "{help}");
        let id = result["partialFingerprints"]["findingId/v1"].to_string();
        assert!(id.starts_with("\"F-") && registry.to_string().contains(&id));
    }
}

#[test]
fn only_what_fails_the_audit_is_an_error() {
    let repo = small_plan();
    assert_eq!(levels(&repo, "", 1), ["error", "warning", "note"]);
    assert_eq!(levels(&repo, "--fail-on low", 1), ["error"; 3]);
    let never = levels(&repo, "--fail-on never", 0);
    assert_eq!(never, ["warning", "warning", "note"]);

    repo.write("PLAN.md", "- [x] Implement `send_all`\n");
    assert_eq!(levels(&repo, "--since HEAD", 0), ["warning"]);
    let high = &repo.json("audit")["gap"]["findings"][0]["id"];
    repo.record(&format!("audit --dismiss {high} -m Later"));
    assert_eq!(levels(&repo, "", 0), ["warning", "warning", "note"]);
}

#[test]
fn a_report_of_nothing_is_still_a_report() {
    let repo = project();
    for command in ["check", "audit"] {
        let output = |format| {
            let line = format!("{command} --format {format}");
            repo.claims(&line).exits(0)
        };
        assert_eq!(output("text").stdout + &output("github").stdout, "");
        assert_eq!(output("gitlab").json(), json!([]));
        assert_eq!(output("sarif").json()["runs"][0]["results"], json!([]));
        output("junit").says(&format!(r#"classname="claims" name="{command}"/>"#));
    }
    let markdown = repo.claims("audit --format markdown").stdout;
    assert!(
        markdown.contains("0 statements in 1 document"),
        "{markdown}"
    );
}

#[test]
fn a_format_goes_with_no_other_kind_of_output() {
    let repo = small_plan();
    for other in ["--json", "--validate x.json", "--dismiss F-0 -m No"] {
        let line = format!("audit --format sarif {other}");
        repo.claims(&line).exits(2).says("cannot be used with");
    }
    let refusal = repo.claims("audit --format pdf").exits(2);
    refusal.says(&FORMATS.join(", "));
}

#[test]
fn a_finding_without_lines_of_its_own_still_gets_a_line() {
    let repo = broken_claim("It is safe", "a.rs");
    let page = "<h1>Plan</h1><p>One.</p><p>The format MUST be TBD.</p>";
    repo.write("docs/spec.html", page);
    let catalog = repo.read("claims.json");
    let index = catalog.lines().position(|line| line.contains("CLM-0001"));
    let report = repo.claims("audit --format text").stdout;
    let places: Vec<_> = report.lines().flat_map(|it| it.split(' ').next()).collect();
    let of_claim = format!("claims.json:{}:", index.unwrap() + 1);
    assert_eq!(places, [&of_claim, "docs/spec.html:1:"]);
}

#[test]
fn gitlab_fingerprints_differ_and_survive_moved_lines() {
    let repo = broken_claim("It is safe", "a.rs");
    let before = fingerprints(&repo, "check");
    assert_eq!(before.len(), 2);
    repo.write("a.rs", "\n\nunsafe {}\nunsafe {}\n");
    assert_eq!(fingerprints(&repo, "check"), before);

    let repo = small_plan();
    let before = fingerprints(&repo, "audit");
    assert_eq!(before.len(), 3);
    repo.git("mv TODO.md PLAN.md");
    assert_eq!(fingerprints(&repo, "audit"), before);
}

#[cfg(unix)]
#[test]
fn users_text_stays_text_in_a_log() {
    let repo = broken_claim(&format!("{AWKWARD}\n::error::x"), "::stop-commands::a.rs");
    for report in both_reports(&repo, "text") {
        assert!(report.contains("@all") && !report.contains("##["));
        assert!(!report.contains(['\u{1b}', '\u{1}']), "{report}");
        assert!(report.lines().all(|line| !line.starts_with("::")));
    }
    for report in both_reports(&repo, "github") {
        assert!(report.contains("100%250A") && report.contains("%0A::error::x"));
        assert!(!report.contains(['\u{1b}', '\u{1}']), "{report}");
        assert!(report.lines().all(|line| line.starts_with("::error file=")));
    }
}

#[test]
fn a_statement_is_no_workflow_command_in_the_account_on_stderr() {
    let repo = broken_claim(&format!("{AWKWARD}\n::error::x"), "a.rs");
    for command in ["check", "audit"] {
        let account = repo.claims(&format!("{command} --format github")).stderr;
        assert!(account.contains("@all") && !account.contains("##["));
        assert!(account.lines().all(|it| !it.trim().starts_with("::")));
    }
}

#[test]
fn users_text_stays_text_in_markdown() {
    let repo = broken_claim(&format!("{AWKWARD}\n```\n# @all"), "`@all`_a_.rs");
    for report in both_reports(&repo, "markdown") {
        let mut prose = String::new();
        let mut is_code = false;
        for event in Parser::new(&report) {
            match event {
                Event::Start(tag) => is_code = matches!(tag, Tag::CodeBlock(_)),
                Event::Text(text) if !is_code => prose += &text,
                Event::Html(html) | Event::InlineHtml(html) => panic!("{html} in {report}"),
                _ => {}
            }
        }
        assert!(report.contains("@all") && !prose.contains('@'), "{report}");
    }
}

#[test]
fn users_text_stays_text_in_xml_and_json() {
    let repo = broken_claim(AWKWARD, "a & 'b' #1.rs");
    let readable = AWKWARD.replace(['\u{1b}', '\u{1}'], "\u{FFFD}");
    for report in both_reports(&repo, "junit") {
        let document = roxmltree::Document::parse(&report).unwrap();
        let failure = document.descendants().find(|it| it.has_tag_name("failure"));
        let failure = failure.unwrap();
        assert!(failure.attribute("message").unwrap().ends_with(&readable));
        assert!(failure.text().unwrap().contains(&readable));
    }
    for report in both_reports(&repo, "gitlab") {
        let issues: Value = serde_json::from_str(&report).unwrap();
        let description = issues[0]["description"].as_str().unwrap();
        assert!(description.contains(&readable), "{description}");
    }
    let [check, audit] = both_reports(&repo, "sarif");
    assert!(check.contains(r#""uri": "a%20%26%20%27b%27%20%231.rs""#));
    assert!(check.contains(r"\\[a\\](b)") && audit.contains(r"\\[a\\](b)"));
}
