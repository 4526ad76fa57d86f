//! The ways that people configure git, each of which we read as git does.

use crate::sandbox::{BINARY, Output, RETRY, Sandbox, anchor_project, guarded, project};

/// Checks our count in the working tree against git's, once it has staged everything.
#[track_caller]
fn counts_as_git_adds(repo: &Sandbox, pattern: &str, expected: usize) {
    let ours = repo.claims(&format!("count {pattern}")).exits(0).stdout;
    repo.git("add -A");
    let theirs = repo.run(&format!("git grep --cached -h {pattern}")).stdout;
    assert_eq!(ours.trim().parse(), Ok(expected));
    assert_eq!(theirs.lines().count(), expected);
}

#[test]
fn a_separate_git_directory_is_guarded_whatever_its_name() {
    for store in ["../store.git", "../store", "../elsewhere/.git"] {
        let repo = project();
        repo.write("../elsewhere/unrelated", "unsafe\n");
        repo.git(&format!("init -q --separate-git-dir {store}"));
        repo.on("main", "init");
        repo.on("feature", "add Feature");
        repo.on("main", "add Main");
        repo.git("merge feature");
        assert_eq!(repo.statements()[2..], ["Main", "Feature"]);
        repo.write("src/main.rs", "unsafe\n");
        let commit = repo.at("src").run("git commit -am Risky");
        commit.exits(1).says("CLM-0002");
    }
}

#[test]
fn a_bare_repository_named_by_git_dir_gains_no_working_tree() {
    let bare = project().clone_as("bare", "--bare");
    bare.at("..")
        .run("git --git-dir=bare claims add More")
        .exits(2)
        .says("no working tree");
}

#[test]
fn hooks_that_other_repositories_share_are_never_written() {
    for folder in ["~/hooks", "../hooks"] {
        let repo = project();
        repo.git(&format!("config --global core.hooksPath {folder}"));
        repo.claims("init")
            .exits(0)
            .says("have it run: git-claims hook pre-commit");
        assert!(!repo.dir.join("../hooks").exists());

        let script =
            "#!/bin/sh\n# >>> git-claims\ngit-claims hook pre-commit || exit\n# <<< git-claims\n";
        repo.write("../hooks/pre-commit", script);
        repo.claims("init --remove").exits(0).says("still runs");
        assert_eq!(repo.read("../hooks/pre-commit"), script);
    }
}

#[test]
fn hooks_of_this_repository_alone_are_written_wherever_they_are() {
    for (scope, folder) in [("--global", ".githooks"), ("--local", "../hooks")] {
        let repo = project();
        repo.git(&format!("config {scope} core.hooksPath {folder}"));
        repo.record("init");
        let script = repo.read(&format!("{folder}/pre-commit"));
        assert!(script.contains("git-claims hook"));
    }
}

#[test]
fn a_skipped_file_is_read_from_the_index() {
    let repo = Sandbox::with(&[("local.ini", "quiet\n"), ("other.ini", "quiet\n")]);
    repo.git("update-index --skip-worktree local.ini");
    repo.write("local.ini", "loud\n");
    repo.write("other.ini", "loud\n");
    counts_as_git_adds(&repo, "loud", 1);
}

#[test]
fn an_edit_outside_a_sparse_checkout_counts_as_git_status_shows_it() {
    let repo = Sandbox::with(&[("far/file", "quiet\n"), ("near/file", "quiet\n")]);
    repo.git("sparse-checkout set near");
    repo.write("far/file", "loud\n");
    for (is_expected, hits) in [(true, 0), (false, 1)] {
        repo.git(&format!(
            "config sparse.expectFilesOutsideOfPatterns {is_expected}"
        ));
        assert_eq!(repo.claims("count loud").stdout.trim().parse(), Ok(hits));
        assert_eq!(repo.git("status --porcelain").lines().count(), hits);
    }
}

#[test]
fn files_are_decoded_from_their_working_tree_encoding() {
    let samples: [(&str, &[u8], &str); 4] = [
        ("CP1252", b"\x80\n", "€"),
        ("KOI8-R", b"\xd1\n", "я"),
        ("SHIFT-JIS", b"\x82\xa0\n", "あ"),
        ("UTF-16LE", b"\xe9\0\n\0", "é"),
    ];
    for (encoding, bytes, text) in samples {
        let repo = Sandbox::new();
        let rule = format!("*.rc working-tree-encoding={encoding}\n");
        repo.write(".gitattributes", rule);
        repo.write("menu.rc", bytes);
        counts_as_git_adds(&repo, text, 1);
    }
}

#[test]
fn only_a_required_filter_has_to_work() {
    for (key, command) in [
        ("clean", "not-installed"),
        ("clean", "false"),
        ("process", "not-installed"),
    ] {
        let repo = Sandbox::with(&[(".gitattributes", "*.nb filter=tidy text\n")]);
        repo.git(&format!("config filter.tidy.{key} {command}"));
        repo.write("a.nb", "cell\r\n");
        repo.git("config filter.tidy.required true");
        repo.refuses("count cell$", "filters to a.nb");
        repo.git("config filter.tidy.required false");
        counts_as_git_adds(&repo, "cell$", 1);
    }
}

#[test]
fn settings_on_gits_command_line_mean_what_they_mean_to_git() {
    let repo = project();
    repo.write("../strict", "[claims]\nstrict = true\n");
    let include = format!("include.path={}", repo.dir.join("../strict").display());
    for (settings, is_strict) in [
        ("-c claims.strict".to_owned(), true),
        ("-c claims.strict -c claims.strict=".to_owned(), false),
        (format!("-c {include}"), true),
        (format!("-c {include} -c claims.strict=no"), false),
    ] {
        let report = repo.run(&format!("git {settings} claims check --json"));
        assert_eq!(report.json()["strict"], is_strict, "{settings}");
    }
}

#[cfg(unix)]
#[test]
fn the_system_config_is_that_of_the_git_on_the_path() {
    let repo = Sandbox::new();
    let prefix = repo.at("../prefix");
    let folder = prefix.dir.display();
    let real = repo.run("sh -c 'command -v git'").stdout;
    let real = real.trim();
    let wrapper = format!("#!/bin/sh\nGIT_CONFIG_SYSTEM={folder}/gitconfig exec {real} \"$@\"\n");
    prefix.write("git", wrapper);
    prefix.write("gitconfig", "[core]\nautocrlf = true\n");
    prefix.run("chmod +x git").exits(0);
    repo.write("notes", "end\r\n");
    for (is_off, hits) in [("0", "1\n"), ("1", "0\n")] {
        let mut count = repo.command(BINARY);
        count.env("PATH", &prefix.dir);
        count.env("GIT_CONFIG_NOSYSTEM", is_off);
        let output = Output::of("count", count.args(["count", "end$"]));
        assert_eq!(output.stdout, hits);
    }
}

#[test]
fn an_accent_can_be_typed_apart_from_its_letter() {
    let repo = Sandbox::new();
    repo.git("config core.precomposeUnicode true");
    repo.write("re\u{301}seau/cafe\u{301}.rs", RETRY);
    repo.record("add Three\nattach 1 re\u{301}seau/cafe\u{301}.rs:4");
    repo.at("re\u{301}seau")
        .record("attach 1 cafe\u{301}.rs#wait");
    assert_eq!(
        repo.recheck(""),
        [
            "current r\u{e9}seau/caf\u{e9}.rs:4-4",
            "current r\u{e9}seau/caf\u{e9}.rs:13-15"
        ]
    );
}

#[test]
fn rerere_neither_keeps_nor_offers_a_catalog() {
    let repo = guarded();
    repo.git("config rerere.enabled true");
    for round in ["one", "two"] {
        repo.on(round, &format!("edit 1 --statement 'Theirs {round}'"));
        repo.on("main", &format!("edit 1 --statement 'Ours {round}'"));
        let merge = repo.run(&format!("git merge {round}")).exits(1).to_string();
        assert!(
            !merge.contains("Abort") && !merge.contains("preimage"),
            "{merge}"
        );
        repo.record("resolve --theirs");
        repo.commit("Join");
        assert_eq!(repo.statements()[0], format!("Theirs {round}"));
    }
}

#[test]
fn an_octopus_merge_is_finished_by_resolve() {
    let repo = Sandbox::with(&[("src/net.rs", RETRY)]);
    anchor_project(&repo);
    repo.on("main", "init");
    for branch in ["left", "right"] {
        repo.on(branch, &format!("add {branch}"));
        repo.git("switch -q main");
    }
    assert_ne!(repo.run("git merge --no-ff left right").code, 0);
    repo.record("resolve");
    repo.commit("Join");
    assert_eq!(repo.statements()[2..], ["left", "right"]);
}

#[cfg(unix)]
#[test]
fn bash_reads_and_writes_names_that_need_quotes() {
    let repo = Sandbox::with(&[("my notes.txt", "text\n")]);
    repo.write("../script", repo.claims("completions bash").stdout);
    let script = r#"source ../script; compopt() { echo "$*"; }
                    COMP_LINE="git claims attach 1 $1"; COMP_POINT=${#COMP_LINE}
                    _git_claims; printf %s "${COMPREPLY[@]}""#;
    for typed in ["my", r"my\ n", "'my n", "\"my n"] {
        let mut bash = repo.command("bash");
        let offered = Output::of(typed, bash.args(["-c", script, "bash", typed]));
        assert_eq!(offered.stdout, "-o filenames +o nospace\nmy notes.txt");
    }
}
