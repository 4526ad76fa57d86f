//! Words are not proof: what the weighing and `status` make of evidence that nothing checked.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::tools::call;

const TESTS: &str = "\
def test_one():
    assert limit() == 3

def test_two():
    assert limit() > 0
";

const REPORT: &str = r#"<testsuite>
<testcase classname="test_limit" name="test_one" file="test_limit.py"/>
<testcase classname="test_limit" name="test_two" file="test_limit.py"/>
</testsuite>"#;

fn with_claim() -> Sandbox {
    let repo = Sandbox::with(&[
        ("limit.py", "LIMIT = 3\n"),
        ("notes.txt", "It follows by induction.\n"),
        ("test_limit.py", TESTS),
    ]);
    repo.record("add 'The limit is three'");
    repo
}

fn attach_three(repo: &Sandbox, flags: &str) {
    for name in ["first", "second", "third"] {
        repo.record(&format!("attach 1 --locator {name} {flags}"));
    }
}

fn pass_both_tests(repo: &Sandbox) {
    repo.write("../report.xml", REPORT);
    repo.record("attach 1 --test test_one\nattach 1 --test test_two\nrun --junit ../report.xml");
}

fn verdict(repo: &Sandbox) -> Value {
    repo.json("assert 1")["verdict"].clone()
}

#[test]
fn calling_a_locator_a_test_a_proof_or_a_trial_gives_no_strong_support() {
    for flags in ["--kind test", "--kind proof", "--tier meta-analysis"] {
        let repo = with_claim();
        attach_three(&repo, flags);
        let assertion = repo.json("assert 1");
        assert_eq!(assertion["verdict"], "MODERATE_SUPPORT", "{flags}");
        assert_eq!(assertion["confidence"], 0.78, "{flags}");
        assert_eq!(
            assertion["uncertainties"][0],
            "Taken on trust: nothing checked the test, proof or trial in 3 sources."
        );
    }
}

#[test]
fn an_anchor_does_not_make_its_lines_a_proof() {
    let repo = with_claim();
    repo.record("attach 1 limit.py --kind proof\nattach 1 notes.txt --kind proof");
    assert_eq!(verdict(&repo), "MODERATE_SUPPORT");
}

#[test]
fn executed_tests_give_strong_support_but_words_do_not_make_up_their_lead() {
    let repo = with_claim();
    pass_both_tests(&repo);
    let assertion = repo.json("assert 1");
    assert_eq!(assertion["verdict"], "STRONG_SUPPORT");
    assert_eq!(assertion["confidence"], 0.85);

    repo.record("attach 1 limit.py --stance refutes");
    attach_three(&repo, "--kind proof");
    assert_eq!(verdict(&repo), "MODERATE_SUPPORT");
}

#[test]
fn words_do_not_outweigh_a_refutation_that_holds() {
    let repo = with_claim();
    repo.record("attach 1 limit.py --stance refutes");
    attach_three(&repo, "--kind proof");
    assert_eq!(verdict(&repo), "CONTESTED");
    repo.write("limit.py", "LIMIT = 4\n");
    assert_eq!(verdict(&repo), "MODERATE_SUPPORT");
}

#[test]
fn the_provenance_names_its_weighing_and_cannot_be_edited_to_another() {
    let repo = with_claim();
    repo.record("attach 1 limit.py\nassert 1 -o ../a.json\nassert 1 --health -o ../health.json");
    assert!(repo.read("../health.json").contains("git-claims:w1:"));
    let checked = repo.claims("--json assert --check ../a.json").exits(0);
    assert_eq!(checked.json().get("latest_verdict"), None);
    repo.replace("../a.json", "git-claims:w2:", "git-claims:w1:");
    repo.claims("assert --check ../a.json").exits(1);
}

#[test]
fn a_check_says_when_only_the_first_weighing_gives_strong_support() {
    let repo = Sandbox::with(&[
        ("claims.json", include_str!("golden/studies/claims.json")),
        ("a.json", include_str!("golden/studies/claim.json")),
    ]);
    let checked = repo.json("assert --check a.json");
    assert_eq!(checked["authentic"], true);
    assert_eq!(checked["latest_verdict"], "MODERATE_SUPPORT");
    repo.claims("assert --check a.json")
        .says("Today's gives MODERATE_SUPPORT");
}

fn gaps(repo: &Sandbox) -> Value {
    let status = repo.json("status");
    let steps = status["steps"].as_array().unwrap();
    steps.iter().map(|step| step["gap"].clone()).collect()
}

#[test]
fn status_names_a_supported_claim_for_as_long_as_its_refutation_holds() {
    let repo = with_claim();
    repo.record(
        "attach 1 limit.py:1 --stance refutes --verdict
         attach 1 --locator 'A test somewhere' --kind test --verdict",
    );
    assert_eq!(gaps(&repo), json!(["refutation_holds"]));
    repo.claims("status")
        .says("Supported, but evidence against it still holds (1)")
        .says("CLM-0001  The limit is three");
    // The server is started in this folder.
    repo.write("src/empty", "");
    for (tool, list) in [("next_steps", "steps"), ("audit_report", "gaps")] {
        let answer = call(&repo, tool, json!({}));
        assert_eq!(answer[list][0]["gap"], "refutation_holds");
    }

    repo.write("limit.py", "LIMIT = 4\n");
    assert_eq!(gaps(&repo), json!(["anchor_fails"]));

    repo.git("restore limit.py");
    repo.record("withdraw EVD-0001 -m Misread\nverdict 1 supported -m Settled");
    assert_eq!(gaps(&repo), json!([]));
}
