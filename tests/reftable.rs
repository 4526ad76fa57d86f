//! Repositories that keep their refs in a reftable.

use crate::sandbox::{BINARY, Output, RETRY, Sandbox, anchor_project};

const HOLDING: [&str; 2] = ["current src/net.rs:3-11", "current 0/0"];

/// `None` with a git before 2.45, which cannot make one.
fn empty() -> Option<Sandbox> {
    let usage = Sandbox::new().run("git init -h");
    let is_known = usage.to_string().contains("ref-format");
    is_known.then(|| Sandbox::init("--ref-format=reftable"))
}

fn guarded() -> Option<Sandbox> {
    let repo = empty()?;
    repo.write("src/net.rs", RETRY);
    repo.commit("Start");
    anchor_project(&repo);
    repo.on("main", "init");
    Some(repo)
}

#[test]
fn anchors_are_pinned_before_and_after_the_first_commit() {
    let Some(repo) = empty() else { return };
    repo.write("src/net.rs", RETRY);
    anchor_project(&repo);
    assert_eq!(repo.recheck(""), [HOLDING[0], "current 0/null"]);
    repo.commit("First");
    let pinned = repo.json("attach 1 src/net.rs#wait");
    assert_eq!(
        pinned["anchor"]["file"]["commit"],
        repo.git("rev-parse HEAD")
    );
}

#[test]
fn revisions_are_read_as_git_reads_them() {
    let Some(repo) = guarded() else { return };
    repo.git("tag -am Release v1");
    repo.write("src/more.rs", "unsafe\n");
    repo.git("add -A");
    repo.git("commit -qm Risky --no-verify");
    assert_eq!(repo.recheck("2 --at main"), ["overturned 1/0"]);
    for revision in ["v1", "HEAD~1", "main@{1}", "':/Work on'"] {
        assert_eq!(repo.recheck(&format!("--at {revision}")), HOLDING);
    }
    for revision in ["nowhere", "HEAD@{9}", "HEAD:src", "--all"] {
        repo.refuses(&format!("recheck --at={revision}"), "does not name");
    }
    repo.git("switch -q --detach v1");
    assert_eq!(repo.recheck("--at HEAD"), HOLDING);
}

#[test]
fn the_hook_and_check_guard_a_linked_worktree() {
    let Some(repo) = guarded() else { return };
    repo.git("worktree add -q ../linked");
    let linked = repo.at("../linked");
    linked.on("linked", "add Third");
    linked.claims("check").exits(0).says("CLM-0003");
    linked.write("src/more.rs", "unsafe\n");
    linked.git("add -A");
    linked.run("git commit -m Risky").exits(1).says("CLM-0002");
    linked.git("commit -qm Risky --no-verify");
    linked.claims("check").exits(1).says("overturned");
    assert_eq!(repo.recheck("--at HEAD"), HOLDING);
}

#[test]
fn the_default_branch_keeps_its_ids_in_a_merge_and_a_rebase() {
    for join in ["merge main", "rebase main"] {
        let Some(repo) = guarded() else { return };
        repo.on("feature", "add Feature");
        repo.on("main", "add Main");
        repo.git("switch -q feature");
        repo.git(join);
        assert_eq!(repo.statements()[2..], ["Main", "Feature"]);
        repo.record("verify --against main");
    }
}

#[test]
fn an_audit_reads_the_history() {
    let Some(repo) = empty() else { return };
    repo.write("shop/pay.py", "def take_payment():\n    return 1\n");
    repo.write("TODO.md", "- [x] Implement `take_payment()`\n");
    repo.commit("Take payments");
    repo.write("shop/pay.py", "def refund():\n    return 1\n");
    repo.commit("Drop payments");
    let culprit = repo.git("rev-parse --short=10 HEAD");
    repo.claims("audit")
        .says(&format!("take_payment was removed in {culprit}"));
}

#[test]
fn settings_can_depend_on_the_branch() {
    let Some(repo) = guarded() else { return };
    repo.write(".git/strict", "[claims]\nstrict = true\n");
    repo.git("config includeIf.onbranch:release.path strict");
    assert_eq!(repo.json("check")["strict"], false);
    repo.git("switch -qc release");
    assert_eq!(repo.json("check")["strict"], true);
}

#[test]
fn refs_that_cannot_be_read_are_not_an_empty_history() {
    let Some(repo) = guarded() else { return };
    let mut without_git = repo.command(BINARY);
    without_git.env("PATH", "").arg("check");
    Output::of("check", &mut without_git)
        .exits(2)
        .says("cannot run git");
    for table in repo.read(".git/reftable/tables.list").lines() {
        repo.write(&format!(".git/reftable/{table}"), "damaged");
    }
    repo.claims("check").exits(2);
}
