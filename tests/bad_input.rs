//! Files as people save them, files that are broken, and input past the limits.

use crate::sandbox::{Sandbox, project, snapshot};

#[test]
fn a_catalog_reads_the_same_however_it_was_saved() {
    let repo = project();
    let clean = repo.read("claims.json");
    let utf16: Vec<u8> = format!("\u{FEFF}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [
        clean.replace('\n', "\r\n").into_bytes(),
        format!("\u{FEFF}{clean}").into_bytes(),
        utf16,
        repo.catalog().to_string().into_bytes(),
    ] {
        repo.write("claims.json", saved);
        repo.record("verify\nrecheck\nedit 1");
        assert_eq!(repo.read("claims.json"), clean);
    }
}

#[test]
fn a_broken_catalog_is_reported_with_its_place() {
    let repo = project();
    let deep = format!(
        "\"x\": {}{}, \"claims\"",
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    let mut shown = String::new();
    for (old, new) in [
        ("\"kind\": \"functional\"", "\"kind\": \"funky\""),
        ("\"start\": 3", "\"start\": -3"),
        ("\"level\": \"software\",", "\"level\": \"software\""),
        ("\"level\": \"software\",", ""),
        ("\"id\": \"EVD-0002\"", "\"id\": \"EVD-0001\""),
        ("\"id\": \"CLM-0002\"", "\"id\": \"CLM-0009\""),
        ("\"derived_from\": []", "\"derived_from\": [\"CLM-0007\"]"),
        ("  \"claims\"", "<<<<<<< HEAD\n  \"claims\""),
        ("\"schema_version\": 2", "\"schema_version\": 3"),
        ("\"claims\"", &deep),
    ] {
        repo.replace("claims.json", old, new);
        repo.refuses("add More", "claims.json");
        shown += &repo.claims("list").to_string();
        repo.git("restore claims.json");
    }
    for content in [&b""[..], b"[]", b"{\"a\": \"\xE9\"}"] {
        repo.write("claims.json", content);
        shown += &repo.claims("list").to_string();
    }
    snapshot("broken_catalog", &shown);
}

#[test]
fn a_committed_catalog_that_has_vanished_is_not_an_empty_one() {
    let repo = project();
    std::fs::remove_file(repo.dir.join("claims.json")).unwrap();
    repo.refuses("recheck", "missing from the working tree");
    repo.refuses("add Fresh", "missing from the working tree");
}

#[test]
fn input_past_a_limit_is_refused() {
    let repo = project();
    repo.refuses(&format!("add {}", "x".repeat(70_000)), "limit of 64 KiB");
    repo.refuses(&format!("count {}", "x".repeat(9_000)), "limit of 8 KiB");
    repo.refuses(&format!("count '{}'", "(".repeat(4_000)), "nests deeper");
    repo.refuses(&format!("count 'a{}'", "*".repeat(4_000)), "nests deeper");
    repo.refuses("count '((a{999}){999}){999}'", "repeats to more than");

    let grow = |path: &str| {
        std::fs::File::create(repo.dir.join(path))
            .unwrap()
            .set_len(300 << 20)
            .unwrap()
    };
    grow("src/huge.bin");
    assert_eq!(
        repo.recheck(""),
        ["current src/net.rs:3-11", "unreadable null/0"]
    );
    grow("huge.json");
    repo.refuses("--catalog huge.json list", "limit of 256 MiB");
}

#[test]
fn outside_a_repository_there_is_no_answer() {
    let outside = Sandbox::new().at("..");
    outside.refuses("list", "cannot open a git repository");
    assert!(!outside.claims("list").stderr.contains("NotFound"));
    outside.refuses("-C nowhere list", "cannot enter nowhere");
    outside.refuses("frobnicate", "unrecognized subcommand");
}

#[test]
fn text_cannot_drive_the_terminal() {
    let repo = Sandbox::with(&[("a", "\x1b]0;title\x07 code\n")]);
    repo.record(
        "add 'Red \x1b[31m and \u{202E} back' --tag '\x1b[2J'
         attach 1 a:1 --verdict -m '\x1b[2J'
         attach 1 --search code",
    );
    for command in ["list", "show 1", "trace 1", "blame a", "attach 1 '\x1b[2J'"] {
        let output = repo.claims(&format!("--color always {command}"));
        let shown = output.stdout + &output.stderr;
        assert!(
            shown.contains(r"\u{1b}")
                && !["\x1b[2J", "\x1b]", "\x1b[31m and", "\u{202E}"]
                    .iter()
                    .any(|raw| shown.contains(raw)),
            "{shown}"
        );
    }
}

#[test]
fn unrelated_histories_are_not_taken_for_a_shallow_clone() {
    let repo = project();
    repo.git("switch -q --orphan other");
    repo.commit("Begin again");
    let refused = repo
        .claims("diff main...other")
        .exits(2)
        .says("common ancestor");
    assert!(!refused.stderr.contains("--unshallow"), "{refused}");
}

#[test]
fn blame_refuses_lines_that_no_file_can_have() {
    let repo = project();
    repo.refuses("blame src/net.rs:0", "names no line");
    repo.refuses("blame src/net.rs:9-4", "names no line");
}
