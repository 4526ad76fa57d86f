//! The many shapes that a repository comes in.

use crate::sandbox::{RETRY, Sandbox, anchor_project, project};

const HOLDING: [&str; 2] = ["current src/net.rs:3-11", "current 0/0"];

#[test]
fn paths_are_relative_to_a_subdirectory() {
    let repo = project();
    repo.at("src").record(
        "add Third
         attach 3 net.rs:13
         attach 3 ../README.md
         attach 3 --search Net
         attach 3 --search Net -- .",
    );
    assert_eq!(
        repo.recheck("3"),
        [
            "current src/net.rs:13-13",
            "current README.md",
            "current 1/1",
            "current 0/0"
        ]
    );
    repo.claims("-C src recheck 3")
        .says("EVD-0003  net.rs:13")
        .says("../README.md");
}

#[test]
fn a_linked_worktree_has_its_own_state() {
    let repo = project();
    repo.git("worktree add -q ../linked");
    let linked = repo.at("../linked");
    linked.write("src/main.rs", "unsafe\n");
    linked.record("add Third");
    assert_eq!(linked.recheck("2"), ["overturned 1/0"]);
    assert_eq!(
        linked.git("status --porcelain"),
        " M claims.json\n M src/main.rs"
    );
    assert_eq!(repo.recheck(""), HOLDING);
}

#[test]
fn a_sparse_checkout_is_searched_whole() {
    for flag in ["--no-sparse-index", "--sparse-index"] {
        let repo = project();
        repo.write("src/deep/more.rs", "unsafe\n");
        repo.commit("More");
        repo.git(&format!("sparse-checkout set {flag} docs"));
        assert!(!repo.dir.join("src").exists());
        assert_eq!(
            repo.recheck(""),
            ["current src/net.rs:3-11", "overturned 1/0"]
        );
        repo.write("src/stray.rs", "unsafe\n");
        assert_eq!(repo.recheck("2"), ["overturned 2/0"]);
        assert_eq!(repo.recheck("2 --staged"), ["overturned 1/0"]);
    }
}

#[test]
fn sha256_works_before_and_after_the_first_commit() {
    for (format, digits) in [("sha1", 40), ("sha256", 64)] {
        let repo = Sandbox::init(&format!("--object-format={format}"));
        repo.write("src/net.rs", RETRY);
        anchor_project(&repo);
        let anchor = &repo.catalog()["claims"][0]["evidence"][0]["anchor"]["file"];
        assert_eq!(
            (anchor["commit"].as_str(), anchor["dirty"].as_bool()),
            (Some("0".repeat(digits).as_str()), Some(true))
        );
        assert_eq!(
            repo.recheck(""),
            ["current src/net.rs:3-11", "current 0/null"]
        );
        repo.commit("First");
        repo.record("attach 2 --search fn");
        repo.git("mv src/net.rs src/a.rs");
        assert_eq!(
            repo.recheck("--staged"),
            ["moved src/a.rs:3-11", "current 0/null", "current 2/2"]
        );
    }
}

#[test]
fn an_audit_of_a_partial_clone_names_the_code_that_it_lacks() {
    let large = format!("def take_payment(): return 1\n{}", "# More.\n".repeat(1000));
    let tasks = "- [x] Implement `take_payment()`\n- [x] Create `shop/tax.py`\n";
    let repo = Sandbox::with(&[("shop/pay.py", &large), ("TODO.md", tasks)]);
    repo.git("config uploadpack.allowFilter true");
    let partial = repo.clone_as("partial", "--bare --filter=blob:limit=1k");
    partial
        .claims("audit --at HEAD --fail-on medium")
        .exits(1)
        .says("not in this clone: shop/pay.py")
        .says("1 medium, 1 low");
}

#[test]
fn a_partial_clone_never_gives_a_lower_count() {
    let repo = project();
    repo.replace("src/net.rs", "use std", "// Retries.\nuse std");
    repo.commit("Comment");
    let partial = repo.clone_as("partial", "--filter=blob:none");
    assert_eq!(
        partial.recheck(""),
        ["moved src/net.rs:4-12", "current 0/null"]
    );
    assert_eq!(
        partial.recheck("--at HEAD~1"),
        ["unreadable src/net.rs", "unreadable null/null"]
    );
    partial.refuses("count fn --at HEAD~1", "is not in this clone");
}

#[test]
fn autocrlf_changes_nothing() {
    let repo = project();
    repo.record("attach 2 --search 'false$'");
    repo.commit("More");
    let clone = repo.clone_as("windows", "-c core.autocrlf=true -c core.safecrlf=true");
    assert!(clone.read("claims.json").contains("\r\n"));
    clone.write("src/net.rs", clone.read("src/net.rs") + "// end\r\n");
    assert_eq!(clone.recheck(""), [HOLDING[0], HOLDING[1], "current 1/1"]);
    clone.write("src/net.rs", RETRY.replace('\n', "\r\n"));
    assert!(
        clone.json("attach 1 src/net.rs:4")["anchor"]["file"]
            .get("dirty")
            .is_none()
    );
}

#[test]
fn line_ends_alone_do_not_change_lines() {
    let repo = project();
    repo.write("src/net.rs", RETRY.replace('\n', "\r\n"));
    assert_eq!(repo.recheck(""), HOLDING);
}

#[test]
fn the_working_tree_is_what_git_would_add() {
    let repo = Sandbox::with(&[
        ("kept.log", "x\n"),
        ("gone", "x\n"),
        ("build/tracked", "x\n"),
        ("assumed", "x\n"),
    ]);
    repo.write(".gitignore", "*.log\nbuild/\n!keep.log\n{a,b}\n");
    repo.write(".git/info/exclude", "private\n");
    for path in [
        "new.log",
        "keep.log",
        "build/new",
        "private",
        "a",
        "{a,b}",
        ".hidden/file",
        "sub/deep/file",
    ] {
        repo.write(path, "x\n");
    }
    repo.git("update-index --assume-unchanged assumed");
    repo.write("assumed", "y\n");
    std::fs::remove_file(repo.dir.join("gone")).unwrap();
    repo.git("clone -q . nested");
    let ours = repo.claims("count ^x$").stdout;
    repo.git("add -A");
    assert_eq!(
        ours.trim(),
        repo.git("grep --cached -h ^x$").lines().count().to_string()
    );
    assert_eq!(ours, "7\n");
}

#[test]
fn a_bare_repository_is_read_at_a_commit() {
    let bare = project().clone_as("bare", "--bare");
    assert_eq!(bare.recheck("--at HEAD"), HOLDING);
    bare.refuses("add More", "no working tree");
}

#[test]
fn replace_refs_are_ignored() {
    let repo = project();
    repo.write("other", "unsafe\n");
    repo.git(&format!(
        "replace {} {}",
        repo.git("rev-parse HEAD:src/main.rs"),
        repo.git("hash-object -w other")
    ));
    assert_eq!(repo.recheck("--at HEAD"), HOLDING);
}

#[test]
fn settings_given_to_git_reach_us() {
    let repo = project();
    let verdict = repo
        .run(
            "git -c \"user.name=O'Hara X\" -c claims.strict \
         claims verdict 1 supported -m Yes --json",
        )
        .exits(0);
    assert_eq!(verdict.json()["auditor"], "O'Hara X");
    repo.run("git -c claims.strict claims check --json")
        .says(r#""strict": true"#);
}
