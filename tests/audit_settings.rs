//! What a team decides about the audit: severities, ignored paths and dismissals.

use serde_json::{Value, json};

use crate::audit::all;
use crate::sandbox::Sandbox;

const STUB: &str = "def send_invoice():\n    raise NotImplementedError\n\nsend_invoice()\n";

/// One high finding, of the rule `stub`.
pub fn ticked_stub() -> Sandbox {
    Sandbox::with(&[
        ("app/main.py", STUB),
        ("TODO.md", "- [x] Implement `send_invoice`\n"),
    ])
}

fn stub_finding(repo: &Sandbox) -> Option<Value> {
    let registry = repo.json("audit");
    let mut findings = all(&registry, "/gap/findings").iter();
    findings.find(|it| it["rule"] == "stub").cloned()
}

fn dismiss_stub(repo: &Sandbox) {
    let id = &stub_finding(repo).unwrap()["id"];
    repo.record(&format!("audit --dismiss {id} -m Later"));
}

#[test]
fn a_severity_is_set_for_the_team_and_git_config_wins() {
    let repo = ticked_stub();
    repo.claims("audit").exits(1);
    repo.write(".gitclaims", "[claims \"rule.stub\"]\nseverity = low\n");
    repo.claims("audit").exits(0).says("Settings: stub is low.");
    let finding = stub_finding(&repo).unwrap();
    let rated = ["severity", "reset_from", "action"].map(|key| &finding[key]);
    assert_eq!(rated, ["low", "high", "fix-later"]);

    repo.git("config claims.rule.stub.severity off");
    assert_eq!(stub_finding(&repo), None);
    repo.claims("audit")
        .says("stub is off; 1 finding left out")
        .says("0 confirmed, 0 contradicted, 1 undecided");
    repo.run("git -c claims.rule.stub.severity=high claims audit")
        .exits(1);
}

#[test]
fn a_wrong_setting_is_refused() {
    let repo = ticked_stub();
    for (key, value, cause) in [
        ("rule.stubs.severity", "low", "there is no rule 'stubs'"),
        ("rule.stub.severity", "loud", "'loud' is not one of high"),
        ("rule.stub.severty", "low", "a rule has only a severity"),
        ("audit.ignore", "../docs", "has .. in it"),
        ("audit.ignore", ":(what)docs", "is not a pathspec"),
    ] {
        repo.git(&format!("config claims.{key} '{value}'"));
        repo.refuses("audit", cause);
        repo.claims("audit --rules").exits(0);
        repo.git(&format!("config --unset claims.{key}"));
    }
}

#[test]
fn an_ignored_document_is_read_only_when_it_is_named() {
    let repo = ticked_stub();
    repo.write("docs/old/tasks.md", "- [x] Create `app/fax.py`\n");
    repo.write("docs/a.draft.md", "- [x] Create `app/telex.py`\n");
    let settings = "[claims \"audit\"]\nignore = /docs/old/\nignore = *.draft.md\n";
    repo.write(".gitclaims", settings);
    let registry = repo.at("app").json("audit");
    assert_eq!(all(&registry, "/coverage/documents").len(), 1);
    repo.claims("audit").says("ignoring /docs/old/, *.draft.md");
    repo.claims("audit docs/old").says("app/fax.py");

    repo.git("config claims.audit.ignore ''");
    assert_eq!(all(&repo.json("audit"), "/coverage/documents").len(), 3);
}

#[test]
fn ignored_code_gives_no_finding_and_is_not_absent() {
    let repo = ticked_stub();
    repo.git("config claims.audit.ignore app");
    let registry = repo.claims("--json audit").exits(0).json();
    assert_eq!(registry["gap"]["findings"], json!([]));
    assert_eq!(registry["coverage"]["settings"]["findings_left_out"], 1);
}

#[test]
fn switching_a_rule_off_mends_no_recorded_claim() {
    let repo = ticked_stub();
    repo.record("audit --record --fail-on never");
    repo.git("config claims.rule.stub.severity off");
    repo.record("audit --record");
    repo.claims("list --verdict refuted").says("send_invoice");
}

#[test]
fn no_cache_is_read_or_written_on_request() {
    let repo = ticked_stub();
    let uncached = repo.json("audit --no-cache");
    assert!(!repo.dir.join(".git/claims/audit.cache").exists());
    assert!(!repo.dir.join(".git/claims/outlines.cache").exists());
    assert_eq!(repo.json("audit")["gap"], uncached["gap"]);
    let again = repo.json("audit --no-cache");
    assert_eq!(again["run"]["build_reused_from"], Value::Null);
}

#[test]
fn a_dismissal_ends_when_its_finding_grows_more_severe() {
    let repo = ticked_stub();
    repo.replace("TODO.md", "[x]", "[ ]");
    dismiss_stub(&repo);
    assert_eq!(
        repo.catalog()["claims"][0]["ext"]["dismissed_severity"],
        "low"
    );
    // A setting is no change in the finding.
    repo.run("git -c claims.rule.stub.severity=high claims audit")
        .exits(0);

    repo.replace("TODO.md", "[ ]", "[x]");
    repo.claims("audit")
        .exits(1)
        .says("CLM-0001 dismissed it when it was less severe");
    dismiss_stub(&repo);
    repo.claims("audit").exits(0).says("1 dismissed");
    repo.replace("TODO.md", "[x]", "[ ]");
    assert_eq!(stub_finding(&repo), None);
}

#[test]
fn check_marks_only_the_dismissals_of_the_branch() {
    let repo = ticked_stub();
    repo.git("switch -qc work");
    dismiss_stub(&repo);
    repo.commit("Dismiss it");
    repo.claims("check --against main")
        .says("! dismisses the audit's high finding F-");

    repo.git("branch published");
    repo.record("edit 1 --tag later");
    let account = repo.claims("check --against published").stdout;
    assert!(
        account.contains("tags changed") && !account.contains('!'),
        "{account}"
    );
}
