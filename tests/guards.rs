//! The history check, the hook, `check`, `diff` and `init`.

use serde_json::{Value, json};

use crate::sandbox::{Output, RETRY, Sandbox, guarded, project, snapshot};

fn commit(repo: &Sandbox) -> Output {
    repo.run("git commit -qam Change")
}

#[test]
fn history_catches_what_recomputed_seals_hide() {
    let repo = project();
    repo.record("retire 2 -m Gone\nattach 1 README.md --stance refutes --verdict");
    repo.forge(|_| {});
    repo.commit("Published");
    repo.git("switch -qc feature");
    let is_caught = |message: &str, forgery: fn(&mut Vec<Value>)| {
        repo.forge(|catalog| forgery(catalog["claims"].as_array_mut().unwrap()));
        repo.record("verify");
        repo.claims("verify --against main").exits(1).says(message);
        repo.claims("check").exits(1).says(message);
        repo.record("renumber --onto main\nverify --against main");
        repo.git("restore claims.json");
    };
    is_caught("EVD-0002 was deleted", |claims| {
        claims[1]["evidence"] = json!([]);
    });
    is_caught("EVD-0001 was altered", |claims| {
        claims[0]["evidence"][0]["stance"] = json!("neutral");
    });
    is_caught("the ext of EVD-0001", |claims| {
        claims[0]["evidence"][0]["ext"] = json!({"exists": true});
    });
    is_caught("verdict 2 of CLM-0001 was deleted", |claims| {
        claims[0]["verdicts"].as_array_mut().unwrap().pop();
    });
    is_caught("verdict 2 of CLM-0001 was altered", |claims| {
        claims[0]["verdicts"].as_array_mut().unwrap().reverse();
    });
    is_caught("verdict 1 of CLM-0001 was altered", |claims| {
        claims[0]["verdicts"][0]["evidence_ids"] = json!([]);
    });
    is_caught("the retirement of CLM-0002 was deleted", |claims| {
        claims[1]["status"] = json!({"state": "active"});
    });
    is_caught("CLM-0001 has become CLM-0002", |claims| {
        claims.reverse();
        claims[0]["id"] = json!("CLM-0001");
        claims[1]["id"] = json!("CLM-0002");
    });
    std::fs::remove_file(repo.dir.join("claims.json")).unwrap();
    repo.claims("check").exits(1).says("CLM-0001 was deleted");
}

#[test]
fn dropping_ext_is_a_loss_and_being_behind_is_not() {
    let repo = project();
    repo.on("feature", "edit 1 --statement Free --integrity 1");
    repo.on("main", "add Newer");
    repo.git("switch -q feature");
    repo.record("verify --against main");
    repo.forge(|_| {});
    repo.claims("verify --against main")
        .exits(1)
        .says("the ext of EVD-0001 was altered or dropped");
}

#[test]
fn check_on_the_default_branch_judges_the_last_commit() {
    let repo = guarded();
    repo.on("main", "add Short-lived");
    repo.record("check");
    repo.git("revert HEAD");
    repo.claims("check").exits(1).says("CLM-0003 was deleted");
}

#[test]
fn check_says_how_to_get_missing_history() {
    let repo = guarded();
    repo.on("feature", "add More");
    let clone = repo.clone_as("ci", "--depth 1");
    let hint = clone.claims("check --json").exits(2).json()["error"]["hint"]
        .as_str()
        .unwrap()
        .to_owned();
    clone
        .claims("check --no-history")
        .exits(0)
        .says("history not checked");
    clone
        .run(
            hint.lines()
                .next()
                .unwrap()
                .trim_start_matches("Fetch it: "),
        )
        .exits(0);
    clone.claims("check").exits(0).says("added");
}

#[test]
fn check_follows_the_policy_and_shows_what_the_branch_did() {
    let repo = project();
    repo.on("main", "edit 1 --integrity 3\nadd Doomed");
    repo.git("switch -qc feature");
    repo.replace("src/net.rs", "0..3", "0..5");
    repo.claims("check").exits(1);
    repo.record("edit 1 --integrity 2");
    repo.claims("check").exits(1);
    repo.claims("check --no-history").exits(0).says("1 warning");
    repo.claims("check --no-history --strict").exits(1);
    repo.record(
        "reaffirm 1 -m Fine
         check --strict
         withdraw 2 -m Noisy
         edit 2 --statement Vague --tag t
         retire 3 -m Bye
         add Fresh",
    );
    repo.commit("Silence");
    repo.snapshot("check", &["check", "diff", "diff main..main"]);
    repo.write(".gitclaims", "[claims]\nstrict = true\n");
    repo.claims("check")
        .exits(1)
        .says("The verdict on CLM-0002 is stale");
    assert_eq!(repo.json("diff main"), repo.json("diff main...HEAD"));
}

#[test]
fn the_hook_is_silent_warns_or_blocks() {
    let repo = guarded();
    repo.replace("src/net.rs", "use std", "// Moved.\nuse std");
    let quiet = commit(&repo).exits(0);
    assert_eq!(quiet.stdout + &quiet.stderr, "");

    let mut shown = String::new();
    for (path, old, new) in [
        ("src/net.rs", "0..3", "0..4"),
        ("README.md", "Net", "Nets"),
        ("src/main.rs", "{}", "{ unsafe {} }"),
    ] {
        repo.replace(path, old, new);
        shown += &commit(&repo).to_string();
    }
    snapshot("hook", &shown);
    repo.record("attach 2 --supersedes 2 --search unsafe --stance refutes --verdict -- src");
    commit(&repo).exits(0);
}

#[test]
fn the_hook_judges_exactly_what_is_committed() {
    let repo = guarded();
    repo.write("src/main.rs", "unsafe\n");
    repo.git("add src/main.rs");
    repo.write("README.md", "New\n");
    repo.git("commit -qm Docs README.md");
    repo.write("src/main.rs", "safe\n");
    repo.at("src")
        .run("git commit -qm Staged")
        .exits(1)
        .says("overturned");
    repo.at("src").git("commit -qam All");

    repo.write("src/unstaged.rs", RETRY.replace("retry", "other"));
    repo.record("attach 1 src/unstaged.rs:3");
    repo.run("git commit -qm Evidence claims.json")
        .exits(1)
        .says("missing");
}

#[test]
fn a_change_blocks_at_a_high_integrity_level_or_in_strict_mode() {
    for setting in [
        "git claims edit 1 --integrity 3",
        "git config claims.strict true",
    ] {
        let repo = guarded();
        repo.git("worktree add -q ../linked");
        let linked = repo.at("../linked");
        linked.run(setting).exits(0);
        linked.replace("src/net.rs", "0..3", "0..4");
        commit(&linked)
            .exits(1)
            .says("git claims reaffirm CLM-0001");
    }
}

#[test]
fn the_hook_guards_the_catalog() {
    let repo = guarded();
    repo.replace("claims.json", "three times", "twice");
    commit(&repo).exits(1).says("does not match its seal");
    repo.git("rm -qf claims.json");
    commit(&repo).exits(1).says("deletes claims.json");
    repo.git("reset -q --hard");

    repo.on("main", "add Published");
    repo.on("feature", "add Private");
    repo.git("restore --source=main claims.json");
    commit(&repo).exits(0).says("never on the default branch");
    repo.git("restore --source=main~1 claims.json");
    commit(&repo).exits(1).says("CLM-0003 was deleted");
}

#[test]
fn a_merge_answers_for_what_it_brings_unless_the_default_branch_has_that() {
    let repo = guarded();
    repo.git("switch -qc feature");
    repo.write("src/main.rs", "unsafe\n");
    repo.git("commit -qam Unsafe --no-verify");
    repo.on("main", "add Other");
    repo.git("branch other");
    repo.run("git merge feature").exits(1).says("src/main.rs:1");
    repo.run("git commit -qm Merge").exits(1);
    repo.git("commit -qm Merge --no-verify");

    repo.on("other", "add More");
    repo.run("git merge main").exits(0).says("stale before");
}

#[test]
fn a_merge_is_blocked_by_what_joining_causes() {
    let repo = guarded();
    repo.git("switch -qc feature");
    repo.write("todo.txt", "TODO\n");
    repo.commit("Todo");
    repo.on("main", "attach 2 --search TODO");
    repo.git("switch -q feature");
    repo.run("git merge main").exits(1).says("todo.txt:1");
}

#[test]
fn an_anchor_that_fails_may_not_get_worse() {
    let repo = guarded();
    repo.write("src/main.rs", "unsafe\nunsafe\n");
    repo.git("commit -qam Two --no-verify");
    repo.write("src/main.rs", "unsafe\nunsafe\nunsafe\n");
    commit(&repo).exits(1).says("src/main.rs:3");
    repo.claims("check --changed HEAD").exits(1);
    repo.write("src/main.rs", "unsafe\n");
    commit(&repo).exits(0).says("stale before");

    repo.replace("src/net.rs", "0..3", "0..4");
    commit(&repo).exits(0).says("only a warning");
    repo.git("rm -q src/net.rs");
    commit(&repo).exits(1).says("missing");
}

#[test]
fn the_hook_goes_by_the_staged_settings() {
    let repo = guarded();
    repo.write(".gitclaims", "[claims]\nstrict = true\n");
    repo.commit("Be strict");
    repo.replace("src/net.rs", "0..3", "0..4");
    repo.git("add src");
    repo.write(".gitclaims", "[claims]\nstrict = false\n");
    repo.run("git commit -qm Change").exits(1);
    repo.git("add .gitclaims");
    repo.write(".gitclaims", "[half written");
    repo.run("git commit -qm Change").exits(0);
}

#[test]
fn the_hook_leaves_another_programs_file_alone() {
    let repo = Sandbox::new();
    let passes_in_silence = || {
        repo.git("add -A");
        let judged = repo.claims("hook pre-commit").exits(0);
        assert_eq!(judged.stdout + &judged.stderr, "");
        repo.commit("Step");
    };
    for (path, text) in [("claims.json", "{}"), ("claims.json", "[1]"), ("a", "a")] {
        repo.write(path, text);
        passes_in_silence();
    }
    repo.git("rm -q claims.json");
    passes_in_silence();
}

#[test]
fn a_catalog_does_not_become_another_programs_file() {
    let repo = guarded();
    repo.write("claims.json", "{}");
    commit(&repo).exits(1);
    repo.git("commit -qam Replace --no-verify");
    repo.write("claims.json", "[]");
    commit(&repo).exits(1);

    let first = Sandbox::new();
    first.record("add New");
    first.replace("claims.json", "\"claims\":", "");
    first.git("add -A");
    first.claims("hook pre-commit").exits(1);
}

#[test]
fn init_works_before_the_first_commit_repeats_and_undoes() {
    let repo = Sandbox::new();
    let config = repo.read(".git/config");
    repo.snapshot("init", &["init", "init"]);
    repo.commit("First");
    repo.record("verify\ncheck\ninit --remove");
    assert_eq!(
        (repo.read(".git/config"), repo.git("status --porcelain")),
        (config, " D .gitattributes".into())
    );
    assert!(!repo.dir.join(".git/hooks/pre-commit").exists());
}

#[test]
fn init_undoes_as_much_of_the_driver_as_this_clone_has() {
    let repo = Sandbox::new();
    let config = repo.read(".git/config");
    repo.git("config --global merge.claims.driver false");
    repo.record("init");
    repo.git("config --remove-section merge.claims-base");
    repo.record("init --remove\ninit --remove");
    assert_eq!(repo.read(".git/config"), config);
}

#[cfg(unix)]
#[test]
fn init_never_overwrites_a_hook() {
    let repo = project();
    let shell = "#!/bin/sh\necho theirs ran\nexit 0\n";
    let python = "#!/usr/bin/env python3\nprint()\n";
    repo.write("hooks/pre-commit", shell);
    repo.write("hooks/pre-merge-commit", python);
    repo.run("chmod +x hooks/pre-commit hooks/pre-merge-commit")
        .exits(0);
    repo.git("config core.hooksPath hooks");
    repo.at("src").claims("init").exits(0).says("left alone");
    repo.run("git commit --allow-empty -m Empty")
        .exits(0)
        .says("theirs ran");
    repo.write("src/main.rs", "unsafe\n");
    commit(&repo).exits(1);
    repo.record("init --remove");
    assert_eq!(
        [
            repo.read("hooks/pre-commit"),
            repo.read("hooks/pre-merge-commit")
        ],
        [shell, python]
    );
}

#[test]
fn a_catalog_elsewhere_gets_the_driver_and_the_hook() {
    let repo = Sandbox::with(&[("a", "safe\n")]);
    let with = |lines: &str| {
        lines
            .lines()
            .map(|line| format!("--catalog 'my claims.json' {line}\n"))
            .collect::<String>()
    };
    repo.on("main", &with("init"));
    repo.on("feature", &with("add Feature\nattach 1 --search unsafe"));
    repo.on("main", &with("add Main"));
    repo.git("merge feature");
    repo.write("a", "unsafe\n");
    commit(&repo).exits(1).says("CLM-0002");
}
