//! What the audit says that it checked, and what it does when it could not check.

use serde_json::json;

use crate::audit::all;
use crate::audit_settings::ticked_stub;
use crate::sandbox::Sandbox;

#[test]
fn only_a_definition_in_product_code_confirms() {
    let tasks = "\
- [x] Implement `print_receipt`
- [x] Implement `send_invoice`
- [x] Create `app/till.py`
- [x] Implement `fake_customer`
- [x] Make it pleasant
- [ ] Implement `refund_order`
";
    let repo = ticked_stub();
    repo.write("TODO.md", tasks);
    repo.write(
        "app/till.py",
        "def print_receipt(n):\n    print(n)\n\nprint_receipt(1)\n",
    );
    repo.write(
        "tests/helpers.py",
        "def fake_customer():\n    return dict(a=1)\n",
    );
    let tally = json!({"confirmed": 1, "contradicted": 1, "undecided": 3, "not_due": 1});
    assert_eq!(repo.json("audit")["coverage"]["tally"], tally);
    repo.claims("audit")
        .says("1 confirmed, 1 contradicted, 3 undecided, 1 not yet due");
}

#[test]
fn reading_nothing_is_no_success() {
    let repo = Sandbox::with(&[("app/main.py", "print(1)\n")]);
    let output = repo.claims("audit").exits(2).says("no plan was found");
    assert!(!output.stdout.contains("No findings"), "{output}");
    repo.claims("audit --fail-on never")
        .exits(0)
        .says("warning: no plan was found");

    let registry = repo.claims("--json audit").exits(2).json();
    assert_eq!(registry["error"]["code"], "not_found");
    repo.write("../registry.json", registry.to_string());
    repo.record("audit --validate ../registry.json");

    repo.write("README.md", "\0");
    repo.refuses("audit", "no document could be read");
    repo.write("README.md", "# Till\n");
    repo.claims("audit").exits(0).says("Nothing was checked");
}

#[test]
fn a_named_document_has_to_be_read() {
    let repo = ticked_stub();
    repo.write("ROADMAP.md", "\0");
    repo.claims("audit").exits(1).says("NOT READ");
    for flags in ["", "--fail-on never", "--explain TODO.md:1"] {
        let audit = format!("audit TODO.md ROADMAP.md {flags}");
        repo.refuses(&audit, "ROADMAP.md could not be read");
    }
}

#[test]
fn a_suite_that_cannot_run_is_no_finding_and_no_success() {
    let repo = Sandbox::with(&[("TODO.md", "- [ ] Sell things\n")]);
    repo.refuses("audit --run", "found no build or tests");
    let manifest = r#"{"scripts": {"test": "jest"}, "devDependencies": {"jest": "29"}}"#;
    repo.write("web/package.json", manifest);
    repo.refuses("audit --run", "its dependencies are not installed");
    assert_eq!(repo.json("audit --run")["gap"]["findings"], json!([]));
    repo.claims("audit --run --fail-on never")
        .exits(0)
        .says("a suite gave no result");
    repo.git("config claims.audit.ignore web");
    repo.claims("audit --run").exits(0);
}

#[cfg(unix)]
#[test]
fn a_failed_build_shows_its_output_and_confirms_nothing() {
    let repo = Sandbox::with(&[
        (
            "Cargo.toml",
            "[package]\nname = \"till\"\nedition = \"2021\"\n",
        ),
        (
            "src/lib.rs",
            "pub fn count_coins(n: u8) -> String {\n    n + 1\n}\n",
        ),
        ("TODO.md", "- [x] Implement `count_coins`\n"),
        (".gitignore", "target\nCargo.lock\n"),
    ]);
    repo.claims("audit").exits(0).says("1 confirmed");
    repo.claims("audit --run")
        .exits(1)
        .says("The build failed (cargo)")
        .says("| error: could not compile")
        .says("0 confirmed");
}

#[cfg(unix)]
#[test]
fn a_models_unusable_reply_is_asked_for_again() {
    let repo = Sandbox::with(&[("README.md", "The till opens by itself.\n")]);
    repo.write(
        "../model",
        "cd \"$(dirname \"$0\")\"; cat >prompt; echo >>calls; cat reply",
    );
    for (reply, calls) in [
        ("Try again tomorrow.", 1),
        (r#"{"error": "overloaded"}"#, 2),
        (r#"[{"quote": "Never written anywhere"}]"#, 3),
        ("[]", 4),
        ("Not asked for", 4),
    ] {
        repo.write("../reply", reply);
        repo.record("audit --model-command 'sh ../model'");
        assert_eq!(repo.read("../calls").len(), calls, "{reply}");
    }
}

#[test]
fn rules_are_listed_outside_a_repository() {
    let outside = Sandbox::new().at("..");
    outside.claims("audit --rules").exits(0).says("suite-fails");
    outside.claims("audit --rules").says("hint: -v says more");
    outside.claims("audit --rules -v").says("For example");
    let listed = outside.json("audit --rules");
    let stub = all(&listed, "/rules").iter().find(|it| it["id"] == "stub");
    assert_eq!(stub.unwrap()["severity"], "medium");
}

#[test]
fn code_that_is_dead_or_idle_confirms_nothing() {
    let code = "def send_bill(to):\n    pass\n\ndef add_tax(net):\n    return net * 2\n\n\
        def add_tip(net):\n    return net + 1\n\ndef main():\n    send_bill(add_tax(1))\n";
    for (name, confirmed) in [("add_tax", 1), ("send_bill", 0), ("add_tip", 0)] {
        let task = format!("- [x] Add `{name}()`\n");
        let repo = Sandbox::with(&[("app.py", code), ("TODO.md", &task)]);
        let tally = &repo.json("audit")["coverage"]["tally"];
        assert_eq!(tally["confirmed"], confirmed, "{name}");
    }
}

#[test]
fn nothing_is_recorded_if_a_named_document_cannot_be_read() {
    let repo = Sandbox::with(&[
        ("ROADMAP.md", "# Plan\n\n- [x] Add `src/main.rs`\n"),
        ("spec.docx", "Not an archive\n"),
        ("src/main.rs", "fn main() {}\n"),
    ]);
    repo.claims("audit --record ROADMAP.md spec.docx")
        .exits(2)
        .says("spec.docx could not be read");
    assert_eq!(repo.git("status --porcelain").trim(), "");
}
