//! Who may sign, what a signed verdict vouches for, and git's settings for both.

use serde_json::json;

use crate::sandbox::{Output, Sandbox, project};
use crate::signatures::use_key;

/// On a branch, from a main where a critical claim with a source has a signed verdict.
fn signed() -> Sandbox {
    let repo = project();
    repo.write("signers", use_key(&repo, "tester"));
    repo.commit("Allow a signer");
    repo.on(
        "main",
        "edit 1 --integrity 4 --from README.md:3 --source Manual
         verdict 1 supported -m Seen --sign",
    );
    repo.git("switch -qc topic");
    repo.commit("Begin");
    repo
}

fn gate(repo: &Sandbox) -> Output {
    repo.claims("check --against main --require-signed 3")
}

#[test]
#[ignore = "needs ssh-keygen"]
fn two_signers_are_two_people_with_two_keys_who_agree() {
    let repo = project();
    let [ada, ada_again, bob] = ["ada", "ada2", "bob"].map(|name| use_key(&repo, name));
    let (same_name, same_key) = (
        ada_again.replace("ada2@", "ada@"),
        ada.replace("ada@", "eve@"),
    );
    repo.write("signers", [ada, same_name, same_key, bob].concat());
    repo.on("main", "edit 1 --integrity 4");
    repo.on("topic", "add Other");
    let sign = |key: &str, ruling: &str| {
        repo.git(&format!("config user.signingkey ~/{key}"));
        repo.record(&format!(
            "verdict 1 {ruling} -m Seen --sign --auditor {key}"
        ));
    };
    let gate = || repo.claims("--json check --against main --require-signed 3 --signers 2");

    for key in ["ada", "ada", "ada2"] {
        sign(key, "supported");
        gate().exits(1).says("takes 2 different signers");
    }
    sign("bob", "supported");
    assert_eq!(
        gate().exits(0).json()["signatures"]
            .as_array()
            .unwrap()
            .len(),
        2
    );

    sign("bob", "not_enough_info");
    sign("ada", "supported");
    gate().exits(1).says("has only ada@");
    sign("bob", "supported");
    gate().exits(0);

    repo.record("attach 1 src/main.rs");
    sign("bob", "supported");
    gate().exits(1).says("has only bob@");
    repo.claims("check --signers 2").exits(2);
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_signed_roll_up_vouches_only_for_the_verdicts_that_its_children_had() {
    let repo = project();
    repo.write("signers", use_key(&repo, "tester"));
    repo.on(
        "main",
        "add 'It is robust' --integrity 4\nedit 1 --parent 3",
    );
    repo.on(
        "topic",
        "verdict 1 supported -m Read\nverdict 3 supported -m Whole --sign",
    );
    gate(&repo).exits(0);
    repo.replace("src/net.rs", "0..3", "0..9");
    gate(&repo).exits(1).says("its verdict is stale");
    repo.record("reaffirm 1 -m Fine");
    gate(&repo).exits(1).says("a child was judged after");
    repo.record("verdict 3 supported -m Again --sign");
    gate(&repo).exits(0);
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_signed_verdict_does_not_outlive_its_source() {
    let repo = signed();
    for edit in ["--from README.md:1", "--clear from", "--source Rumour"] {
        repo.record(&format!("edit 1 {edit}"));
        gate(&repo).exits(1).says("its source changed");
        repo.record("verdict 1 supported -m Again --sign");
        gate(&repo).exits(0);
        repo.git("restore claims.json");
    }
    repo.replace("README.md", "# Net\n", "# Net\n\nWelcome.\n");
    repo.record("edit 1 --from README.md:5");
    gate(&repo).exits(0);
    repo.replace("README.md", "three", "nine");
    gate(&repo).exits(1).says("its source changed");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_signature_excuses_a_retirement_only_over_the_code_that_was_seen() {
    let repo = signed();
    let [sign, retire] = ["verdict 1 not_enough_info -m Go --sign", "retire 1 -m Gone"];
    repo.on("topic", sign);
    repo.replace("src/net.rs", "0..3", "0..9");
    repo.record(retire);
    gate(&repo).exits(1).says("retired over code");

    repo.git("restore claims.json");
    repo.record(&format!("withdraw 1 -m Noisy\n{retire}"));
    gate(&repo).exits(1).says("retired over code");

    repo.git("restore claims.json");
    repo.record(&format!("{sign}\n{retire}"));
    gate(&repo).exits(0);
}

#[test]
#[ignore = "needs ssh-keygen"]
fn code_is_free_to_change_once_the_retirement_is_published() {
    let repo = signed();
    repo.on("main", "verdict 1 supported -m Go --sign\nretire 1 -m Gone");
    repo.git("rm -q src/net.rs");
    repo.commit("Remove the code");
    gate(&repo).exits(0);
}

#[test]
#[ignore = "needs ssh-keygen"]
fn either_side_can_revoke_a_key() {
    let repo = signed();
    repo.git("config gpg.ssh.revocationFile revoked");
    gate(&repo).exits(0).says("does not exist");
    let key = repo.read("../tester.pub");
    repo.write("revoked", &key);
    gate(&repo).exits(1).says("gpg.ssh.revocationFile");

    repo.on("main", "");
    repo.git("switch -q topic");
    gate(&repo).exits(1).says("does not pass");
    repo.git("merge -q main");
    repo.write("revoked", "");
    repo.commit("Take it back");
    gate(&repo).exits(1).says("does not pass");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_branch_can_remove_a_signer_and_need_not_know_of_a_new_one() {
    let repo = signed();
    let first = repo.read("signers");
    repo.write("signers", "");
    gate(&repo).exits(1).says("not that of an allowed signer");

    repo.write("signers", first + &use_key(&repo, "newcomer"));
    repo.on("main", "");
    repo.on("topic", "verdict 1 supported -m Mine --sign");
    gate(&repo).exits(0).says("signed by newcomer@");
}

#[cfg(unix)]
#[test]
#[ignore = "needs ssh-keygen"]
fn signers_behind_a_linked_folder_come_from_the_base() {
    let repo = signed();
    repo.write("keys/signers", repo.read("signers"));
    repo.run("ln -s keys linked").exits(0);
    repo.on("main", "");
    repo.git("config gpg.ssh.allowedSignersFile linked/signers");
    repo.on("next", "");
    gate(&repo).exits(0);
    repo.write("keys/signers", use_key(&repo, "stranger"));
    repo.on("next", "verdict 1 supported -m Mine --sign");
    gate(&repo).exits(1).says("not that of an allowed signer");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn the_signer_is_shown_and_told_from_the_auditor() {
    let repo = signed();
    let own = "signed by tester@example.invalid\n";
    gate(&repo).exits(0).says(own).says("Passed;");
    repo.claims("show 1").says(own);

    repo.record("verdict 1 supported -m Seen --auditor 'Ada King' --sign");
    let other = "signed by tester@example.invalid, who is not known to be the auditor, Ada King";
    repo.git("commit -qam Judge --author 'Ada King <tester@example.invalid>'");
    gate(&repo).exits(0).says(other).says("1 warning");
    repo.claims("show 1").says(other);
    let report = repo.json("check --require-signed 3");
    let expected = json!([{
        "claim": "CLM-0001",
        "signer": "tester@example.invalid",
        "auditor": "Ada King",
        "signer_is_auditor": false,
    }]);
    assert_eq!(report["signatures"], expected);

    repo.git("branch -f main");
    repo.commit("Go on, now that main knows that name");
    gate(&repo).exits(0).says(own);
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_key_that_is_allowed_only_for_commits_is_said_to_be() {
    let repo = signed();
    repo.replace("signers", " ssh-", " namespaces=\"git\" ssh-");
    gate(&repo).exits(1).says("namespace git-claims-verdict");
    repo.record("assert 1 --sign -o ../a.json");
    let checked = repo.claims("assert --check ../a.json");
    checked.exits(1).says("namespace git-claims-assertion");
}

/// Signs with a program that only leaves `../ran`, with the public key that it was given.
#[cfg(unix)]
fn with_own_program() -> Sandbox {
    let repo = project();
    repo.write("../signer", "#!/bin/sh\ncp \"$6\" \"$HOME/ran\"\n");
    repo.run("chmod +x ../signer").exits(0);
    repo.git("config gpg.ssh.program ~/signer");
    repo
}

#[cfg(unix)]
#[test]
fn without_a_key_the_default_key_command_names_one() {
    let repo = with_own_program();
    let sign = "verdict 1 supported -m Seen --sign";
    repo.git("config gpg.ssh.defaultKeyCommand 'echo nothing'");
    repo.refuses(sign, "printed no SSH key");
    repo.write("../keys", "ssh-ed25519 FIRST\nssh-ed25519 SECOND\n");
    repo.git("config gpg.ssh.defaultKeyCommand 'cat ../keys'");
    repo.at("src").record(sign);
    assert_eq!(repo.read("../ran"), "ssh-ed25519 FIRST");
}

#[cfg(unix)]
#[test]
#[ignore = "needs root, to give a repository to another user"]
fn another_users_repository_names_no_program_until_it_is_called_safe() {
    let repo = with_own_program();
    repo.git("config --global user.signingkey key::any");
    repo.run("chown -R nobody .").exits(0);
    let sign = "verdict 1 supported -m Seen --sign";
    repo.refuses(sign, "gpg.ssh.program is set by the repository");
    repo.record("check");
    assert!(!repo.dir.join("../ran").exists());

    let folder = repo.dir.display();
    repo.git(&format!("config --global --add safe.directory {folder}"));
    repo.record(sign);
    assert!(repo.dir.join("../ran").exists());
}

#[test]
#[ignore = "needs ssh-keygen"]
fn code_is_free_to_change_once_a_lower_level_is_published() {
    let repo = signed();
    repo.on(
        "main",
        "edit 1 --integrity 1\nverdict 1 supported -m Low --sign",
    );
    repo.replace("src/net.rs", "0..3", "0..9");
    repo.commit("Change");
    gate(&repo).exits(0);
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_first_list_of_signers_has_to_be_published_and_not_signed_again() {
    let repo = project();
    repo.git("switch -qc topic");
    repo.write("signers", use_key(&repo, "tester"));
    repo.on(
        "topic",
        "edit 1 --integrity 4\nverdict 1 supported -m Seen --sign",
    );
    let refused = gate(&repo).exits(1).says("reviewed and merged");
    assert!(!refused.stdout.contains("--sign"));
    repo.git("branch -f main");
    repo.commit("Go on");
    gate(&repo).exits(0);
}

#[test]
fn claims_that_no_level_puts_under_the_rule_are_counted() {
    let repo = project();
    repo.write("signers", "");
    repo.git("config gpg.ssh.allowedSignersFile signers");
    repo.commit("Keep a list of signers");
    gate(&repo)
        .exits(0)
        .says("asked nothing of 2 claims that have no integrity level");

    repo.record("edit 1 --integrity 3");
    assert!(!gate(&repo).exits(1).stderr.contains("asked nothing"));
    repo.claims("check --require-signed 1")
        .exits(1)
        .says("asked nothing of 1 claim that has");
}
