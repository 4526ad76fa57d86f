//! Joining branches: the driver, `resolve` and `renumber`.

use serde_json::json;

use crate::sandbox::{Sandbox, guarded, project, snapshot};

/// A feature and main have each added a claim and evidence. The feature is checked out.
fn diverged() -> Sandbox {
    let repo = guarded();
    repo.on(
        "feature",
        "add Feature
         add 'Part of CLM-0003, not docs/CLM-0003.md' --parent 3
         attach 3 --search EVD-0003 -- src
         verdict 3 supported -m 'See EVD-0003'",
    );
    repo.on("main", "add Published\nattach 3 README.md");
    repo.git("switch -q feature");
    repo
}

#[track_caller]
fn assert_joined(repo: &Sandbox) {
    repo.record("verify --against main\nrecheck");
    assert_eq!(
        repo.statements()[2..],
        [
            "Published",
            "Feature",
            "Part of CLM-0004, not docs/CLM-0003.md"
        ]
    );
    let claim = repo.json("show 4");
    assert_eq!(
        (
            &claim["verdicts"][0]["rationale"],
            &claim["verdicts"][0]["evidence_ids"]
        ),
        (&json!("See EVD-0004"), &json!(["EVD-0004"]))
    );
    assert_eq!(
        claim["evidence"][0]["locator"],
        "git grep -nE -e EVD-0003 -- src"
    );
    assert_eq!(repo.json("show 5")["derived_from"], json!(["CLM-0004"]));
    assert_eq!(repo.json("list --stale")["claims"], json!([]));
}

#[test]
fn the_unpublished_side_is_renumbered_whichever_way_they_join() {
    let mut results = Vec::new();
    let repo = diverged();
    let tips = repo.git("rev-parse main feature");
    for steps in [
        &["merge main"][..],
        &["rebase main"],
        &["pull --no-rebase . main"],
        &["switch main", "merge feature"],
        &["switch main", "merge --squash feature", "commit -m Squash"],
        &["switch main", "cherry-pick feature"],
    ] {
        for step in steps {
            repo.git(step);
        }
        assert_joined(&repo);
        results.push(repo.read("claims.json"));
        for (tip, branch) in tips.lines().zip(["main", "feature"]) {
            repo.git(&format!("switch -C {branch} {tip}"));
        }
    }
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn the_driver_says_what_it_renumbered_and_where_old_ids_are_mentioned() {
    let repo = diverged();
    repo.write("NOTES.md", "As CLM-0003 says\n");
    repo.commit("Notes");
    let merged = repo.run("git merge -q main").exits(0);
    snapshot(
        "renumbering",
        &format!("{}\n{}", merged.stderr, repo.claims("show 4")),
    );
}

#[test]
fn a_pull_keeps_the_ids_that_were_pushed() {
    let origin = guarded();
    let clone = origin.clone_as("clone", "");
    clone.git("remote set-head origin -d");
    origin.on("main", "add Pushed");
    clone.on("main", "init\nadd Local");
    clone.git("pull -q --no-rebase");
    assert_eq!(clone.statements()[2..], ["Pushed", "Local"]);
}

#[test]
fn the_default_branch_can_be_named() {
    let repo = diverged();
    repo.write(
        ".gitclaims",
        "\u{FEFF}[claims]\r\n\tdefaultBranch = feature\r\n",
    );
    repo.git("merge main");
    assert_eq!(repo.statements()[4], "Published");
}

#[test]
fn different_fields_and_set_members_join() {
    let repo = guarded();
    repo.on("main", "edit 1 --tag a --tag b");
    repo.on(
        "feature",
        "edit 1 --statement New --untag a --tag c --from README.md:3",
    );
    repo.replace("claims.json", "\"statement\"", "\"x\": 1.50, \"statement\"");
    repo.commit("Annotate");
    repo.on("main", "edit 1 --integrity 2 --tag d\nretire 2 -m Gone");
    repo.git("merge feature");
    let claim = repo.json("show 1");
    assert_eq!(
        (
            &claim["statement"],
            &claim["integrity_level"],
            &claim["tags"]
        ),
        (&json!("New"), &json!(2), &json!(["b", "c", "d"]))
    );
    assert!(
        claim["ext"]["fingerprint"].is_object() && repo.read("claims.json").contains("\"x\": 1.50")
    );
}

#[test]
fn a_branch_merges_again_after_a_squash() {
    let repo = guarded();
    repo.on(
        "feature",
        "add First --tag old\nedit 1 --statement Once --tag brief",
    );
    repo.on("main", "add Other");
    repo.git("merge --squash feature");
    repo.on("main", "edit 4 --kind security");
    repo.on(
        "feature",
        "edit 3 --statement Second --untag old
         edit 1 --statement 'A call is tried three times' --untag brief",
    );
    repo.git("switch main");
    repo.git("merge feature");
    assert_eq!(
        repo.statements(),
        [
            "A call is tried three times",
            "There is no unsafe code",
            "Other",
            "Second"
        ]
    );
    assert_eq!(repo.json("show 1")["tags"], json!([]));
    let fourth = repo.json("show 4");
    assert_eq!(fourth["tags"], json!([]));
    assert_eq!(fourth["kind"], "security");
}

#[test]
fn a_revert_undoes_edits_and_keeps_records() {
    let repo = guarded();
    repo.on("main", "add Kept\nedit 1 --statement Undone");
    repo.on("main", "add Later");
    repo.git("revert HEAD~1");
    assert_eq!(
        repo.statements(),
        [
            "A call is tried three times",
            "There is no unsafe code",
            "Kept",
            "Later"
        ]
    );
}

/// Two branches that disagree on a statement, a verdict, a retirement and a pair of parents.
fn at_odds() -> Sandbox {
    let repo = guarded();
    repo.on("main", "add Three\nadd Four\nadd Five");
    repo.on(
        "feature",
        "edit 1 --statement Theirs
         attach 2 README.md --stance refutes --verdict -m Doubt
         edit 3 --statement Reworded
         edit 4 --parent 5",
    );
    repo.on(
        "main",
        "edit 1 --statement Ours\nverdict 2 supported -m Sure\nretire 3 -m Gone\nedit 5 --parent 4",
    );
    repo
}

#[test]
fn disagreements_are_explained_and_settled_claim_by_claim() {
    let repo = at_odds();
    repo.run("git merge feature")
        .exits(1)
        .says("both sides changed its statement");
    repo.refuses("list", "conflict markers");
    repo.git("add claims.json");
    repo.run("git commit -m Oops")
        .exits(1)
        .says("git claims resolve");
    repo.run("git checkout -m claims.json");
    repo.snapshot(
        "conflicts",
        &[
            "resolve",
            "resolve --theirs 1 --ours 2 3",
            "resolve --ours 2 --theirs",
            "resolve",
        ],
    );
    repo.git("commit -m Merge");
    repo.record("verify --against HEAD~1");
    assert_eq!(
        repo.statements(),
        [
            "Theirs",
            "There is no unsafe code",
            "Reworded",
            "Four",
            "Five"
        ]
    );
    let rulings: Vec<_> = repo.json("show 2")["verdicts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|verdict| verdict["verdict"].clone())
        .collect();
    assert_eq!(rulings, ["supported", "supported", "refuted", "supported"]);
    assert_eq!(repo.json("show 3")["status"]["state"], "retired");
    assert_eq!(repo.json("show 5")["derived_from"], json!([]));
}

#[test]
fn a_pick_that_needs_an_unpicked_record_names_it() {
    let repo = guarded();
    repo.on("feature", "add Parent\nadd Unrelated");
    repo.on("feature", "add Child --parent 3");
    repo.on("main", "add Published");
    for (flag, added) in [
        ("--ours", &["Published"][..]),
        ("--theirs", &["Published", "Parent", "Child"]),
    ] {
        repo.run("git cherry-pick feature")
            .exits(1)
            .says("needs their CLM-0003");
        repo.record(&format!("resolve {flag}\nverify"));
        assert_eq!(repo.statements()[2..], *added);
        repo.git("cherry-pick --abort");
    }
}

#[test]
fn a_criss_cross_does_not_settle_a_dispute_in_silence() {
    let repo = guarded();
    repo.on("feature", "edit 1 --statement Feature\nadd F");
    repo.on("main", "edit 1 --statement Main\nadd M");
    for (branch, other) in [("main", "feature"), ("feature", "main~1")] {
        repo.git(&format!("switch {branch}"));
        repo.run(&format!("git merge {other}")).exits(1);
        repo.record("resolve --ours");
        repo.commit("Merge");
    }
    repo.run("git merge main")
        .exits(1)
        .says("both sides changed its statement");
    repo.record("resolve --theirs\nverify");
    assert_eq!(
        repo.statements(),
        ["Main", "There is no unsafe code", "M", "F"]
    );
    assert!(
        !repo.read("claims.json").contains("disputed")
            && !repo.read("claims.json").contains("virtual")
    );
}

#[test]
fn a_tampered_side_never_comes_out_sealed() {
    let repo = diverged();
    repo.replace("claims.json", "\"Feature\"", "\"Forged\"");
    repo.git("commit -qam Forge --no-verify");
    repo.run("git merge main")
        .exits(1)
        .says("in ours, CLM-0003 does not match its seal");
    repo.refuses("resolve --ours", "does not match its seal");
    repo.refuses("verify", "conflict markers");
}

#[test]
fn a_missing_binary_leaves_a_conflict() {
    let repo = diverged();
    repo.replace(
        ".git/config",
        "git-claims merge-driver %O",
        "no-such-program %O",
    );
    repo.run("git merge main").exits(1);
    repo.refuses("verify", "conflict markers");
    repo.record("resolve");
    assert_joined(&repo);
}

#[test]
fn a_clone_without_the_driver_conflicts_and_a_bare_resolve_finishes() {
    let origin = diverged();
    origin.git("switch -q main");
    let clone = origin.clone_as("clone", "-b feature");
    clone.claims("list").says("git claims init");
    assert_eq!(clone.claims("list").stderr, "");
    clone.git("branch main origin/main");
    clone.run("git merge main").exits(1);
    clone.record("resolve");
    clone.git("commit --no-edit");
    assert_joined(&clone);
}

#[test]
fn a_hosted_merge_that_repeated_an_id_is_repaired() {
    for merge in ["merge feature", "merge --squash feature"] {
        let repo = project();
        repo.on("feature", "attach 1 README.md:1 --verdict");
        repo.on("main", "attach 2 README.md:3");
        repo.git(merge);
        repo.commit("Merged as text");
        repo.commit("Unrelated");
        repo.refuses("verify", "EVD-0003 is the id of two records");
        repo.claims("resolve").exits(0).says("EVD-0003 to EVD-0004");
        assert_eq!(
            repo.json("show 1")["verdicts"][1]["evidence_ids"],
            json!(["EVD-0001", "EVD-0004"])
        );
        repo.record("init");
        repo.commit("Repair");
        repo.record("verify --against HEAD~1\ncheck");
    }
}

#[test]
fn renumber_moves_a_branch_past_what_is_published() {
    let repo = diverged();
    repo.claims("renumber --onto main")
        .exits(0)
        .says("CLM-0003 to CLM-0004");
    assert_joined(&repo);
    repo.claims("renumber --onto main").says("already had");
    repo.commit("Renumber");
    repo.git("merge main");
    assert_joined(&repo);
}
