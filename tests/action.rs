//! The GitHub Action's script, with the variables that a runner would set and a local release.
#![cfg(unix)]

use crate::sandbox::{Output, Sandbox, project};

const RELEASE: &str = "../owner/name/releases/download/v1.2.3";
const NAME: &str = "git-claims-x86_64-unknown-linux-gnu";

/// A clone of a project, with a release beside it whose program starts the binary under test.
fn checkout() -> Sandbox {
    let origin = project();
    let repo = origin.clone_as("checkout", "");
    let program = format!(
        "#!/bin/sh\nexec '{}' \"$@\"\n",
        env!("CARGO_BIN_EXE_git-claims")
    );
    let release = repo.at(RELEASE);
    release.write(&format!("{NAME}/git-claims"), program);
    let pack = format!(
        "chmod +x {NAME}/git-claims && tar -czf {NAME}.tar.gz {NAME} \
         && openssl dgst -sha256 -r {NAME}.tar.gz >{NAME}.sha256"
    );
    release.run(&format!("sh -c '{pack}'")).exits(0);
    repo.write("../Cargo.toml", "[package]\nversion = \"1.2.3\"\n");
    repo
}

fn act(repo: &Sandbox, variables: &[(&str, &str)]) -> Output {
    let runner = repo.dir.parent().unwrap();
    repo.write("../summary", "");
    let mut script = repo.command("bash");
    script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/action.sh"));
    for input in ["ARGUMENTS", "AGAINST", "SHA256", "DOWNLOAD_URL"] {
        script.env(format!("INPUT_{input}"), "");
    }
    script
        .envs([
            ("INPUT_COMMAND", "check"),
            ("ACTION_REPOSITORY", "owner/name"),
            ("DEFAULT_BRANCH", "main"),
            ("COMMIT_BEFORE", ""),
            ("GITHUB_REF", "refs/heads/main"),
            ("RUNNER_OS", "Linux"),
            ("RUNNER_ARCH", "X64"),
        ])
        .env("GITHUB_SERVER_URL", format!("file://{}", runner.display()))
        .env("GITHUB_ACTION_PATH", runner)
        .env("GITHUB_PATH", runner.join("path"))
        .env("GITHUB_STEP_SUMMARY", runner.join("summary"))
        .env("RUNNER_TEMP", runner)
        .envs(variables.iter().copied());
    Output::of("action.sh", &mut script)
}

#[test]
#[ignore = "needs curl and openssl"]
fn the_job_gets_the_answer_and_a_summary() {
    let repo = checkout();
    act(&repo, &[("COMMIT_BEFORE", &"0".repeat(40))]).exits(0);

    repo.git("switch -c work");
    repo.git("rm src/net.rs");
    repo.commit("Drop the evidence");
    for command in ["check", "done"] {
        let variables = [("INPUT_COMMAND", command), ("GITHUB_BASE_REF", "main")];
        act(&repo, &variables).exits(1);
        let summary = repo.read("../summary");
        assert!(summary.contains("CLM-0001"), "{summary}");
    }
}

#[test]
#[ignore = "needs curl and openssl"]
fn a_push_is_compared_with_the_commit_before_it() {
    let repo = checkout();
    let unknown = "1".repeat(40);
    act(&repo, &[("COMMIT_BEFORE", &unknown)])
        .exits(2)
        .says(&unknown);
    assert!(repo.read("../summary").contains("gave no answer"));

    for other in [
        ("GITHUB_REF", "refs/heads/work"),
        ("INPUT_AGAINST", "HEAD"),
        ("INPUT_ARGUMENTS", "--against HEAD~1"),
        ("INPUT_ARGUMENTS", "--against=HEAD~1"),
        ("INPUT_ARGUMENTS", "--strict\n--no-history"),
    ] {
        act(&repo, &[("COMMIT_BEFORE", &unknown), other]).exits(0);
    }
}

#[test]
#[ignore = "needs curl and openssl"]
fn an_archive_with_another_checksum_is_not_installed() {
    let repo = checkout();
    act(&repo, &[("INPUT_SHA256", &"0".repeat(64))])
        .exits(2)
        .says("wrong checksum");
    repo.write(&format!("{RELEASE}/{NAME}.tar.gz"), "damaged");
    act(&repo, &[]).exits(2).says("wrong checksum");
    assert!(!repo.dir.join("../path").exists());
}

#[test]
#[ignore = "needs curl and openssl"]
fn inputs_are_never_shell_code() {
    let repo = checkout();
    act(&repo, &[("INPUT_COMMAND", "$(echo check)")])
        .exits(2)
        .says("check or done");
    act(&repo, &[("INPUT_ARGUMENTS", "$(echo --strict)")])
        .exits(2)
        .says("'$(echo'");
    act(&repo, &[("INPUT_AGAINST", "$(echo HEAD)")])
        .exits(2)
        .says("'$(echo HEAD)'");
}

#[test]
#[ignore = "needs curl and openssl"]
fn a_checksum_may_be_in_capitals() {
    let repo = checkout();
    let published = repo.read(&format!("{RELEASE}/{NAME}.sha256"));
    let checksum = published.split(' ').next().unwrap().to_uppercase();
    act(&repo, &[("INPUT_SHA256", &checksum)]).exits(0);
}

#[test]
#[ignore = "needs curl and openssl"]
fn another_format_is_refused_with_its_reason() {
    let repo = checkout();
    for arguments in ["--json", "--format sarif", "--strict --format=text"] {
        act(&repo, &[("INPUT_ARGUMENTS", arguments)])
            .exits(2)
            .says("summary is Markdown");
    }
}
