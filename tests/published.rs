//! `check` where HEAD is itself the published branch, as in CI after a push.

use serde_json::json;

use crate::sandbox::{Sandbox, project};

/// A push of three commits, of which the first loses a claim.
fn lost_in_a_push() -> Sandbox {
    let repo = project();
    repo.on("main", "add Short-lived");
    repo.git("tag before");
    repo.git("revert HEAD");
    for name in ["one", "two"] {
        repo.write(name, name);
        repo.commit(name);
    }
    repo
}

#[test]
fn every_way_to_name_the_pushed_commit_finds_the_loss() {
    let ci = lost_in_a_push().clone_as("ci", "");
    let zeros = format!("--against {}", "0".repeat(40));
    for flags in [
        "",
        "--against origin/main",
        "--against HEAD",
        "--against before",
        "--changed origin/main",
        &zeros,
    ] {
        let checked = ci.claims(&format!("check {flags}"));
        checked.exits(1).says("CLM-0003 was deleted");
    }
    ci.write("build.log", "A stray file changes nothing\n");
    ci.claims("check --against origin/main").exits(1);
    ci.claims("check --against HEAD").exits(0);

    ci.on("main", "renumber --onto before");
    ci.claims("check --against main").exits(0);
}

#[test]
fn a_deleted_catalog_is_found_in_a_bare_clone_too() {
    let repo = project();
    repo.git("rm -q claims.json");
    repo.commit("Delete");
    repo.commit("Go on");
    for (name, flags) in [("full", ""), ("bare", "--bare")] {
        let checked = repo.clone_as(name, flags).claims("check --against main");
        checked.exits(1).says("CLM-0001 was deleted");
    }
}

#[test]
fn other_line_ends_are_no_change_to_the_catalog() {
    let repo = lost_in_a_push();
    let ci = repo.clone_as("ci", "-c core.autocrlf=true");
    assert!(ci.read("claims.json").contains("\r\n"));
    ci.claims("check").exits(1).says("CLM-0003 was deleted");

    repo.write("claims.json", ci.read("claims.json"));
    repo.commit("Commit the other line ends");
    repo.claims("check").exits(1).says("CLM-0003 was deleted");
}

#[test]
fn a_merge_hides_no_loss_on_either_side() {
    let repo = lost_in_a_push();
    repo.git("switch -qc old before~1");
    repo.commit("Leave the catalog alone");
    repo.git("switch -q main");
    repo.git("merge -q old");
    repo.claims("check").exits(1).says("CLM-0003 was deleted");

    let repo = project();
    repo.on("theirs", "add Dropped");
    repo.git("switch -q main");
    repo.git("merge -q --no-ff -s ours theirs");
    repo.commit("Go on");
    repo.claims("check").exits(1).says("CLM-0003 was deleted");
}

#[test]
fn a_clone_that_does_not_reach_the_last_change_has_no_answer() {
    let shallow = lost_in_a_push().clone_as("ci", "--depth 2");
    let checked = shallow.claims("check --against origin/main");
    checked.exits(2).says("--unshallow");
}

#[test]
fn what_the_push_broke_did_not_fail_before() {
    let repo = project();
    repo.write("src/main.rs", "unsafe\n");
    repo.commit("Break a claim");
    repo.write("report.sarif", "");
    let report = repo.claims("--json check --changed main").exits(1).json();
    assert_eq!(report["failing_before"], json!([]));
}

#[test]
fn lowering_a_level_does_not_excuse_the_change_that_comes_with_it() {
    let repo = project();
    repo.on("main", "init\nedit 1 --integrity 3");
    repo.git("switch -qc topic");
    repo.replace("src/net.rs", "0..3", "0..5");
    repo.record("edit 1 --clear integrity");
    repo.run("git commit -qam Both").exits(1);
    repo.git("commit -qam Both --no-verify");
    repo.claims("check").exits(1).says("reaffirm CLM-0001");
    repo.record("reaffirm 1 -m Fine\ncheck");
}

#[test]
fn a_level_that_was_raised_since_the_branch_left_counts() {
    let repo = project();
    repo.git("branch topic");
    repo.on("main", "edit 1 --integrity 4");
    repo.git("switch -q topic");
    repo.replace("src/net.rs", "0..3", "0..5");
    repo.commit("Change");
    repo.claims("check").exits(1).says("reaffirm CLM-0001");
}

#[test]
fn a_later_push_that_leaves_the_catalog_alone_mends_nothing() {
    let repo = lost_in_a_push();
    let ci = repo.clone_as("ci", "");
    let checked = ci.claims("check --against HEAD~1");
    checked.exits(1).says("CLM-0003 was deleted");
    ci.claims("check --changed HEAD~1").exits(0);

    ci.on("topic", "");
    ci.claims("check --against origin/main").exits(0);
    let shallow = repo.clone_as("shallow", "--depth 2");
    shallow.claims("check --against HEAD~1").exits(0);

    repo.on("main", "renumber --onto before");
    repo.commit("Go on");
    let report = repo.claims("--json check --against HEAD~1").exits(0).json();
    assert_eq!(report["against"], "HEAD~1");
    assert_eq!(report["changes"], json!([]));
}

#[test]
fn a_published_lowering_frees_only_later_changes() {
    for (is_changed_with_it, code) in [(false, 0), (true, 1)] {
        let repo = project();
        repo.on("main", "edit 1 --integrity 3");
        if is_changed_with_it {
            repo.replace("src/net.rs", "0..3", "0..4");
        }
        repo.on("main", "edit 1 --integrity 1");
        repo.replace("src/net.rs", "wait(attempt)", "wait(0)");
        repo.claims("check").exits(code);
        repo.commit("Change");
        repo.claims("check").exits(code);
        repo.claims("check --against HEAD~1").exits(code);
    }
}

#[test]
fn verify_takes_an_id_of_zeros_for_the_default_branch() {
    let repo = project();
    repo.git("switch -qc work");
    let verify = format!("verify --against {}", "0".repeat(40));
    repo.claims(&verify).exits(0);
    repo.git("rm -q claims.json");
    repo.claims(&verify)
        .exits(1)
        .says("CLM-0001 was deleted since main");
}
