//! Man pages and completion scripts. `UPDATE=1 cargo test generated` writes them again.

use std::collections::BTreeMap;
use std::path::Path;

use crate::sandbox::{Output, Sandbox, project};

#[track_caller]
fn assert_fresh(made: &Path, committed: &str) {
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join(committed);
    let files = |folder: &Path| -> BTreeMap<_, _> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        entries
            .map(|entry| {
                (
                    entry.file_name(),
                    std::fs::read_to_string(entry.path()).unwrap(),
                )
            })
            .collect()
    };
    if std::env::var_os("UPDATE").is_some() {
        let _ = std::fs::remove_dir_all(&committed);
        std::fs::create_dir(&committed).unwrap();
        for (name, text) in files(made) {
            std::fs::write(committed.join(name), text).unwrap();
        }
    }
    assert!(
        files(made) == files(&committed),
        "{} is stale: run UPDATE=1 cargo test generated",
        committed.display()
    );
}

#[test]
fn man_pages_are_fresh() {
    let repo = Sandbox::new();
    repo.record("man --install pages");
    assert_fresh(&repo.dir.join("pages"), "man");
}

#[test]
fn completion_scripts_are_fresh() {
    let repo = Sandbox::new();
    for (shell, name) in [
        ("bash", "git-claims.bash"),
        ("zsh", "_git-claims"),
        ("fish", "git-claims.fish"),
        ("powershell", "git-claims.ps1"),
    ] {
        repo.write(
            &format!("scripts/{name}"),
            repo.claims(&format!("completions {shell}")).exits(0).stdout,
        );
    }
    assert_fresh(&repo.dir.join("scripts"), "completions");
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_flags_values_ids_and_paths() {
    let repo = project();
    repo.write("../script", repo.claims("completions bash").stdout);
    let script = r#"source ../script; COMP_LINE=$1; COMP_POINT=${#1}
                    _git_claims; printf %s "${COMPREPLY[@]}""#;
    for (typed, offered) in [
        ("git claims rec", "recheck "),
        ("git-claims attach --sup", "--supersedes "),
        ("git claims show ", "CLM-0001 CLM-0002 "),
        ("git claims withdraw 2", "EVD-0002 "),
        ("git claims add --kind=sec", "security "),
        ("git claims attach 1 src/n", "src/net.rs "),
    ] {
        assert_eq!(
            Output::of(
                typed,
                repo.command("bash").args(["-c", script, "bash", typed])
            )
            .stdout,
            offered
        );
    }
}

#[test]
fn a_synopsis_can_be_typed_as_it_stands() {
    let repo = Sandbox::new();
    repo.claims("attach -h").says("[OPTIONS] <ID> <PLACE|");
    repo.record("man --install pages");
    assert!(
        repo.read("pages/git-claims-attach.1")
            .contains("[OPTIONS] <ID> <PLACE|")
    );
    assert!(
        repo.read("pages/git-claims-renumber.1")
            .contains("onto <REV>")
    );
}

#[cfg(unix)]
#[test]
fn the_lines_that_install_completion_work_in_a_fresh_home() {
    let repo = Sandbox::new();
    let help = repo.claims("completions -h").exits(0).stdout;
    for line in help.lines().filter(|it| it.contains("bash-completion")) {
        Output::of(line, repo.command("sh").args(["-c", line])).exits(0);
    }
    let installed = repo.read("../.local/share/bash-completion/completions/git-claims");
    assert!(installed.contains("_git_claims"));
}
