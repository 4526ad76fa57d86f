//! The catalog behind symbolic links, and its locks.
#![cfg(unix)]

use std::fs::File;
use std::io::Write;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::sandbox::{BINARY, Sandbox, project};
use crate::tools::call;

fn link(repo: &Sandbox, target: &str, name: &str) {
    repo.run(&format!("ln -sfn {target} {name}")).exits(0);
}

/// [`project`], with its catalog moved to `docs` on a branch, and a link in its place.
fn moved() -> Sandbox {
    let repo = project();
    repo.git("switch -qc topic");
    repo.write("docs/claims.json", repo.read("claims.json"));
    link(&repo, "docs/claims.json", "claims.json");
    repo.commit("Move the catalog");
    repo
}

#[test]
fn a_link_inside_the_repository_is_written_through() {
    let repo = moved();
    repo.on("topic", "add More\ncheck");
    assert!(repo.dir.join("claims.json").is_symlink());
    assert!(repo.read("docs/claims.json").contains("More"));
    assert_eq!(repo.json("check")["changes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_new_link_hides_no_history() {
    let repo = moved();
    repo.record("--catalog src/other.json add Harmless");
    link(&repo, "src/other.json", "claims.json");
    repo.commit("Lead elsewhere");
    for base in ["main", "HEAD~1"] {
        let checked = repo.claims(&format!("check --against {base}"));
        checked.exits(1).says("CLM-0002 was deleted");
    }
    assert_eq!(call(&repo, "check", json!({}))["ok"], false);
}

#[test]
fn a_link_that_was_replaced_hides_no_history() {
    let repo = moved();
    repo.git("rm -q claims.json");
    let checked = repo.claims("check --against HEAD");
    checked.exits(1).says("CLM-0002 was deleted");
}

#[test]
fn a_link_leads_only_to_files_of_this_repository() {
    let repo = project();
    repo.git("init -q nested");
    for path in ["../claims.json", ".git/claims.json", "nested/claims.json"] {
        repo.write(path, repo.git("show HEAD:claims.json"));
        link(&repo, path, "claims.json");
        repo.refuses("add More", "out of this repository");
        repo.refuses("check", "out of this repository");
    }
    link(&repo, "../absent.json", "claims.json");
    repo.refuses("add More", "leads to no file");
    link(&repo, "..", "up");
    repo.refuses("--catalog up/new.json add More", "out of this repository");
    repo.record("--catalog ../claims.json add 'Named by its real path'");
}

#[test]
fn a_lock_that_is_a_link_is_refused() {
    let repo = project();
    link(&repo, "../made", ".claims.json.lock");
    repo.refuses("add More", "not a plain file");
    assert!(!repo.dir.join("../made").exists());
}

/// A writer that holds the locks for as long as its signing program is kept waiting.
struct SlowWriter {
    process: Child,
    go_on: File,
}

impl SlowWriter {
    fn start(repo: &Sandbox) -> Self {
        repo.write("../signer", "#!/bin/sh\ncat \"$HOME/pipe\"\n");
        repo.run("chmod +x ../signer").exits(0);
        repo.run("mkfifo ../pipe").exits(0);
        repo.git("config gpg.ssh.program ~/signer");
        repo.git("config user.signingkey key::any");
        let process = spawn(repo, &["verdict", "1", "supported", "-m", "Slow", "--sign"]);
        // Opening a pipe returns once the other end is open too.
        let go_on = File::create(repo.dir.join("../pipe")).unwrap();
        Self { process, go_on }
    }

    /// Whether it says that it saved its verdict.
    fn finish(mut self) -> bool {
        self.go_on.write_all(b"signature").unwrap();
        drop(self.go_on);
        self.process.wait().unwrap().success()
    }
}

fn spawn(repo: &Sandbox, arguments: &[&str]) -> Child {
    let mut command = repo.command(BINARY);
    command.args(arguments).stdout(Stdio::null());
    command.stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn git_clean_does_not_let_a_second_writer_in() {
    let repo = project();
    let first = SlowWriter::start(&repo);
    repo.git("clean -qfdx");
    let mut second = spawn(&repo, &["add", "Second"]);
    // Time to overtake, if nothing holds it back. The result does not depend on this.
    std::thread::sleep(Duration::from_millis(300));
    assert!(first.finish() && second.wait().unwrap().success());
    let catalog = repo.read("claims.json");
    assert!(catalog.contains("Slow") && catalog.contains("Second"));
}

#[test]
fn a_writer_that_knows_only_the_lock_beside_the_catalog_loses_nothing() {
    let repo = project();
    repo.on("other", "add Theirs");
    let theirs = repo.read("claims.json");
    repo.git("switch -q main");
    let ours = SlowWriter::start(&repo);
    let lock = repo.dir.join(".claims.json.lock");
    assert!(File::open(&lock).unwrap().try_lock().is_err());

    repo.git("clean -qfdx");
    repo.write("claims.json", &theirs);
    assert!(!ours.finish());
    assert_eq!(repo.read("claims.json"), theirs);
}
