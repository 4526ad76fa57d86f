//! `audit --explain`

use serde_json::{Value, json};

use crate::audit::all;
use crate::audit_settings::ticked_stub;
use crate::sandbox::Sandbox;

const TASKS: &str = "\
# Till

- [x] Implement `send_invoice`
- [x] Round prices, such as with `round_half_even`

The till should be fast.
";

fn project() -> Sandbox {
    let repo = ticked_stub();
    repo.write("TODO.md", TASKS);
    repo.write("CHANGELOG.md", "- Added `send_fax`\n");
    repo.write("app/prices.csv", "tea,2\n");
    repo.write("node_modules/pad/index.js", "function pad() {}\n");
    repo.commit("Plan");
    repo
}

fn explain(repo: &Sandbox, place: &str) -> Value {
    let line = format!("--json audit --explain '{place}'");
    repo.claims(&line).exits(0).json()
}

fn fates(explanation: &Value) -> Vec<&Value> {
    let findings = all(explanation, "/findings").iter();
    findings.map(|finding| &finding["fate"]).collect()
}

#[test]
fn lines_of_a_document_and_of_code() {
    let places = [
        "TODO.md:1",
        "TODO.md:3",
        "TODO.md:4",
        "TODO.md:6",
        "app/main.py:2",
    ];
    let commands = places.map(|place| format!("audit --explain {place}"));
    project().snapshot("audit_explain", &commands.each_ref().map(String::as_str));
}

#[test]
fn a_name_has_its_evidence_or_the_reason_for_skipping_it() {
    let explained = explain(&project().at("app"), "../TODO.md:3-4");
    let [stub, example] = all(&explained, "/statements") else {
        panic!("{explained}")
    };
    let evidence = &stub["lookups"][0]["evidence"];
    assert_eq!(evidence["location"]["path"], "app/main.py");
    assert_eq!(stub["conclusion"], "contradicted");
    assert!(example["lookups"][0]["skipped"].is_string(), "{example}");
    assert_eq!(example["conclusion"], "undecided");
}

#[test]
fn it_says_why_a_file_gave_no_statement() {
    let repo = project();
    repo.write("ROADMAP.md", "\0");
    repo.write("docs/old.md", "- [x] Create `app/fax.py`\n");
    repo.git("config claims.audit.ignore docs");
    for (place, reading) in [
        ("TODO.md:2", "document"),
        ("ROADMAP.md:1", "unreadable"),
        ("CHANGELOG.md:1", "not-selected"),
        ("docs/old.md:1", "ignored"),
        ("app/main.py:3", "code"),
        ("app/prices.csv", "words-only"),
        ("node_modules/pad/index.js:1", "not-own-code"),
    ] {
        let explained = explain(&repo, place);
        assert_eq!(explained["reading"], reading, "{place}");
        assert_eq!(explained["statements"], json!([]), "{place}");
    }
}

#[test]
fn it_says_what_became_of_a_finding() {
    let repo = project();
    let code = explain(&repo, "app/main.py#send_invoice");
    assert_eq!(code["definitions"][0]["name"], "send_invoice");
    assert_eq!(fates(&code), ["reported"]);

    repo.git("config claims.rule.stub.severity off");
    assert_eq!(fates(&explain(&repo, "TODO.md:3")), ["rule-off"]);
    repo.git("config --unset claims.rule.stub.severity");
    let elsewhere = repo.json("audit --scope CHANGELOG.md --explain TODO.md:3");
    assert_eq!(fates(&elsewhere), ["out-of-scope"]);

    let id = &code["findings"][0]["id"];
    repo.record(&format!("audit --dismiss {id} -m 'Next quarter'"));
    assert_eq!(fates(&explain(&repo, "TODO.md:3")), ["dismissed"]);
    repo.claims("audit --explain TODO.md:3")
        .says("why: Next quarter");
}

#[test]
fn a_place_that_is_not_there_is_refused() {
    let repo = project();
    for (place, cause) in [
        ("TOD.md:1", "git has no file TOD.md"),
        ("app", "git has no file app"),
        ("TODO.md:0", "ends at line 6"),
        ("TODO.md:7", "ends at line 6"),
        ("'app/main.py#send'", "no definition of send"),
    ] {
        repo.refuses(&format!("audit --explain {place}"), cause);
    }
}
