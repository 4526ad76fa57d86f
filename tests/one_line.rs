//! A claim, its source, its evidence and its verdict in one command.

use serde_json::json;

use crate::sandbox::{RETRY, Sandbox};

const README: &str = "\
# Net

## Retries

* A call is tried **three** times, and the
  [wait](#wait) doubles.
* It has no unsafe code.
";

fn project() -> Sandbox {
    Sandbox::with(&[
        ("README.md", README),
        (
            "src/net.rs",
            &format!("{RETRY}\n#[test]\nfn gives_up() {{}}\n"),
        ),
        ("src/lib.rs", "/// Never blocks.\npub fn poll() {}\n"),
    ])
}

#[test]
fn one_command_records_everything() {
    let repo = project();
    let claim = repo.json(
        "add --from README.md:5-6 --evidence src/net.rs#retry --evidence src/net.rs:13-15 \
         --test gives_up --key REQ-1 --verdict",
    );
    assert_eq!(
        claim["statement"],
        "A call is tried three times, and the wait doubles."
    );
    assert_eq!(claim["verification_method"], "test");
    assert_eq!(
        claim["verdicts"][0]["evidence_ids"],
        json!(["EVD-0001", "EVD-0002"])
    );
    assert_eq!(repo.recheck("REQ-1").len(), 4);
    assert_eq!(repo.json("list")["claims"][0]["stale"], false);
}

#[test]
fn a_name_gives_its_first_paragraph_or_its_comment() {
    let repo = project();
    repo.record("add --from README.md#retries\nadd --from src/lib.rs#poll");
    let expected = [
        "A call is tried three times, and the wait doubles.",
        "Never blocks.",
    ];
    assert_eq!(repo.statements(), expected);
}

#[test]
fn a_name_that_is_offered_comes_with_its_line() {
    let output = project().claims("add --from src/lib.rs#pol");
    output.exits(2).says("src/lib.rs#poll  (line 2)");
}

#[test]
fn a_string_on_the_first_line_is_no_docstring() {
    let repo = Sandbox::with(&[("a.py", "\"\"\"a\"\"\"; x = \"\"\"b\"\"\"\n")]);
    repo.refuses("add --from a.py#x", "no one sentence");
}

#[test]
fn a_document_reads_the_same_however_it_was_saved() {
    let repo = project();
    let windows = format!(
        "\u{FEFF}{}",
        README.replace('\n', "\r\n").replace("no", "nö")
    );
    repo.write("README.md", &windows);
    repo.record("add --from README.md:7\nadd --from README.md:1");
    repo.write("README.md", b"It has n\xF6 unsafe code.\r\n");
    repo.record("add --from README.md:1");
    assert_eq!(
        repo.statements(),
        ["It has nö unsafe code.", "Net", "It has nö unsafe code."]
    );
}

#[test]
fn one_bad_part_records_nothing() {
    let repo = project();
    let start = "add --from README.md:7 --evidence src/net.rs#retry";
    repo.refuses(&format!("{start} --test absent"), "no test in the source");
    repo.refuses(&format!("{start} --evidence src/net.rs:90"), "not within");
    repo.refuses("add --from README.md:2", "no one sentence");
    repo.refuses("add --from README.md", "no one sentence");
    repo.refuses("add Fast --verdict", "required arguments");
    repo.refuses("add --evidence src/net.rs", "required arguments");
}

#[test]
fn a_test_that_has_not_run_gives_no_verdict() {
    let repo = project();
    let output = repo.claims("add --from README.md:7 --test gives_up --verdict");
    output.exits(0).says("git claims run --verdict");
    assert_eq!(repo.json("list")["claims"][0]["verdict"], "unverified");
}
