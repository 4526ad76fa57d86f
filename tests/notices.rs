//! Warnings and hints on the command line.

use crate::sandbox::{Sandbox, project};

#[test]
fn import_names_an_encoding_that_it_guessed() {
    let repo = Sandbox::new();
    repo.write("old.csv", b"statement\nThe caf\xe9 is open\n");
    repo.claims("import old.csv")
        .exits(0)
        .says("old.csv is not UTF-8, and was read as windows-1252.");
    repo.write("new.csv", "statement\nThe caf\u{e9} is shut\n");
    assert_eq!(repo.claims("import new.csv").exits(0).stderr, "");
}

#[test]
fn the_reminder_to_set_up_comes_last_and_once() {
    let clone = project().clone_as("clone", "");
    let unchanged = "hint: The catalog has not changed.\n";
    let reminder = "hint: This clone has no merge driver or hook for the catalog. \
                    Set them up: git claims init\n";
    assert_eq!(clone.claims("diff").stderr, [unchanged, reminder].concat());
    assert_eq!(clone.claims("diff").stderr, unchanged);
}

#[test]
fn attach_warns_of_a_symbol_in_a_file_that_does_not_parse() {
    let sound = "#[test]\nfn works() {\n    assert!(true);\n}\n";
    let repo = Sandbox::with(&[("src/lib.rs", sound)]);
    repo.record("add 'It works'");
    let attached = repo.claims("attach 1 'src/lib.rs#works'").exits(0);
    assert_eq!(attached.stderr, "");

    repo.write("src/lib.rs", format!("{sound}struct ;\n"));
    for pointer in ["'src/lib.rs#works'", "--test works"] {
        repo.claims(&format!("attach 1 {pointer}"))
            .exits(0)
            .says("warning: Line 5 of src/lib.rs does not parse")
            .says("the text of lines 1-4 is unchanged");
    }
}

#[test]
fn the_locator_of_an_overload_can_be_attached_again() {
    let source = "class Client {\n  void retry() {}\n  void retry(int n, String why) {}\n}\n";
    let repo = Sandbox::with(&[("Client.java", source)]);
    repo.record("add 'It retries'");
    let first = repo.json("attach 1 'Client.java#Client.retry(int, String)'");
    assert_eq!(first["anchor"]["file"]["lines"]["start"], 3);
    let again = repo.json(&format!("attach 1 {}", first["locator"]));
    assert_eq!(again["anchor"], first["anchor"]);
}

#[cfg(unix)]
#[test]
fn a_coloured_file_name_cannot_pass_for_a_workflow_command() {
    let repo = project();
    repo.record("attach 2 --search transmute");
    repo.write("::stop::a.rs", "transmute\n");
    let checked = repo.claims("check --no-history --format github").exits(1);
    assert!(checked.stderr.contains("    : :stop::a.rs:1: transmute"));
}

#[test]
fn the_words_of_an_import_agree_with_their_number() {
    let repo = Sandbox::new();
    for (table, said) in [
        ("Title\nid,text\nA,One\n", "left out 1 row above"),
        (
            "id,text,Owner\nA,One,x\n",
            "this column is kept as an attribute: Owner.",
        ),
        (
            "id,text,Owner,Risk\nA,One,x,y\n",
            "these columns are kept as attributes: Owner, Risk.",
        ),
        (
            "id,text,state\nA,One,active\nB,Two,Draft\n",
            "this state is neither active nor retired",
        ),
        (
            "id,text\nA,One\n",
            "CLM-0002 (B) is gone from t.csv, and stays active.",
        ),
    ] {
        repo.write("t.csv", table);
        repo.claims("import t.csv").exits(0).says(said);
    }
}

#[test]
fn one_finding_from_before_is_not_a_plural() {
    let repo = Sandbox::with(&[("README.md", "# Net\n\nSee [the manual](docs/use.md).\n")]);
    repo.claims("audit --since HEAD")
        .exits(0)
        .says("No new findings; 1 finding from before");
}

#[test]
fn link_names_every_verdict_that_it_outdates() {
    let repo = project();
    repo.record("edit 1 --key REQ-1\nedit 2 --key REQ-2");
    repo.write("src/main.rs", "// claim: REQ-1, REQ-2\nfn main() {}\n");
    repo.claims("link")
        .exits(0)
        .says("The verdicts on CLM-0001, CLM-0002 are older than this evidence.");
}
