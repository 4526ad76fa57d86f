//! Signed assertions and verdicts, with the real ssh-keygen.

use crate::assertions::single_edits;
use crate::sandbox::{Sandbox, guarded};

/// Makes a key, signs with it from now on, and returns its line for a signers file.
pub fn use_key(repo: &Sandbox, name: &str) -> String {
    repo.run(&format!("ssh-keygen -q -t ed25519 -N '' -f ../{name}"))
        .exits(0);
    repo.git(&format!("config user.signingkey ~/{name}"));
    repo.git("config --global gpg.ssh.allowedSignersFile signers");
    format!(
        "{name}@example.invalid {}",
        repo.read(&format!("../{name}.pub"))
    )
}

fn with_signer() -> Sandbox {
    let repo = guarded();
    repo.write("signers", use_key(&repo, "lead"));
    repo.commit("Allow a signer");
    repo
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_signed_assertion_checks_in_a_fresh_clone() {
    let repo = with_signer();
    repo.record("assert 1 --sign -o ../a.json");
    let clone = repo.clone_as("clone", "");
    clone
        .claims("assert --check ../a.json --sign")
        .exits(0)
        .says("signed by lead@example.invalid");
    clone.refuses("assert 1 --sign -o ../b.json", "no key");
    assert!(!clone.dir.join("../b.json").exists());
    let original = repo.read("../a.json");
    for edit in single_edits(&serde_json::from_str(&original).unwrap()) {
        clone.write("../a.json", edit.to_string());
        clone.claims("assert --check ../a.json").exits(1);
    }
    clone.write(
        "../a.json",
        format!("\u{feff}{}", original.replace('\n', "\r\n")),
    );
    clone.claims("assert --check ../a.json --sign").exits(0);
    use_key(&repo, "stranger");
    repo.record("assert 1 -o ../a.json");
    clone
        .claims("assert --check ../a.json")
        .exits(1)
        .says("not that of an allowed signer");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_signed_verdict_survives_renumbering_but_not_a_change_to_its_evidence() {
    let repo = with_signer();
    repo.on(
        "topic",
        "add 'It waits' --integrity 4\nattach 3 src/net.rs:13-15",
    );
    repo.claims("check --require-signed 3")
        .exits(1)
        .says("it has no verdict");
    repo.on(
        "topic",
        "verdict 3 supported -m 'EVD-0003 shows CLM-0003' --sign",
    );
    repo.on("main", "add 'Another claim'\nattach 3 README.md");
    repo.git("merge -q topic");
    repo.claims("show 4").says("EVD-0004 shows CLM-0004");
    repo.claims("check --require-signed 3").exits(0);
    repo.replace("src/net.rs", "1 << attempt", "0");
    repo.claims("check --require-signed 3")
        .exits(1)
        .says("its verdict is stale");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_branch_can_neither_lower_the_level_nor_allow_its_own_signer() {
    let repo = with_signer();
    repo.on("main", "edit 1 --integrity 4");
    repo.on("topic", "edit 1 --integrity 1");
    repo.claims("check --require-signed 3")
        .exits(1)
        .says("not signed");
    repo.write("signers", use_key(&repo, "stranger"));
    repo.on("topic", "verdict 1 supported -m Mine --sign");
    repo.claims("check --require-signed 3")
        .exits(1)
        .says("not that of an allowed signer");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn retiring_a_guarded_claim_takes_a_new_signed_verdict() {
    let repo = with_signer();
    repo.on(
        "main",
        "edit 1 --integrity 4\nverdict 1 supported -m Seen --sign",
    );
    repo.on("alone", "retire 1 -m Unwanted");
    repo.claims("check --require-signed 3")
        .exits(1)
        .says("retiring it");
    repo.git("switch -q main");
    repo.on(
        "approved",
        "verdict 1 not_enough_info -m 'It may go' --sign\nretire 1 -m Unwanted",
    );
    repo.claims("check --require-signed 3").exits(0);
}

#[test]
#[ignore = "needs ssh-keygen"]
fn without_a_list_of_signers_the_signature_is_said_to_be_unchecked() {
    let repo = with_signer();
    repo.record("assert 1 --sign -o ../a.json");
    repo.git("config --global --unset gpg.ssh.allowedSignersFile");
    repo.claims("assert --check ../a.json")
        .exits(0)
        .says("was not checked")
        .says("no verified signature");
    repo.refuses("assert --check ../a.json --sign", "allowed signers");
}
