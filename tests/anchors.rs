//! Every status of a recheck, and the ways out of them.

use fastrand::Rng;
use serde_json::json;

use crate::sandbox::{RETRY, Sandbox, anchor_project, project};

const HOLDING: [&str; 2] = ["current src/net.rs:3-11", "current 0/0"];

/// The first anchor's state, which must be the same with history and in a depth-1 clone.
#[track_caller]
fn everywhere(repo: &Sandbox) -> String {
    let uncommitted = repo.recheck("").remove(0);
    repo.commit("Change");
    assert_eq!(repo.recheck("--no-cache")[0], uncommitted);
    let name = format!("shallow-{}", repo.git("rev-parse HEAD"));
    assert_eq!(
        repo.clone_as(&name, "--depth 1").recheck("")[0],
        uncommitted,
        "in a depth-1 clone"
    );
    uncommitted
}

#[test]
fn the_three_targets_are_told_apart() {
    let repo = project();
    repo.write("src/main.rs", "unsafe\n");
    repo.git("add -A");
    repo.write("src/new.rs", "unsafe\n");
    repo.replace("src/net.rs", "use std", "// Retries.\nuse std");
    assert_eq!(repo.recheck("--at HEAD"), HOLDING);
    assert_eq!(
        repo.recheck("--staged"),
        ["current src/net.rs:3-11", "overturned 1/0"]
    );
    assert_eq!(
        repo.recheck(""),
        ["moved src/net.rs:4-12", "overturned 2/0"]
    );
    assert_eq!(repo.git("diff --name-only -- claims.json"), "");
}

#[test]
fn failures_are_explained_and_reaffirmed() {
    let repo = project();
    repo.git("switch -qc topic");
    repo.replace("src/net.rs", "0..3", "0..5");
    repo.commit("Try harder");
    repo.commit("Something else");
    repo.git("switch -q main");
    repo.write(
        "src/größe 表.rs",
        "fn size() {\n    unsafe { measure() }\n}\n",
    );
    repo.commit("Measure");
    repo.git("merge -q topic");
    repo.commit("Later");
    let reaffirm = "reaffirm 1 -m 'Still a small number'";
    repo.snapshot(
        "recheck",
        &[
            "recheck",
            "--json recheck 2",
            "reaffirm 1 2 -m Looked",
            reaffirm,
            reaffirm,
            "recheck 1",
            "show 1",
        ],
    );
}

#[test]
fn every_suggested_command_works() {
    let repo = project();
    repo.write("src/main.rs", "unsafe\n");
    let remedies = repo.json("recheck 2")["items"][0]["remedies"].clone();
    for remedy in remedies.as_array().unwrap() {
        repo.git("restore claims.json");
        repo.run(remedy["command"].as_str().unwrap()).exits(0);
        repo.claims("recheck").exits(0);
    }
    assert_eq!(remedies.as_array().unwrap().len(), 2);
}

#[test]
fn code_and_its_evidence_go_into_one_commit() {
    let repo = Sandbox::with(&[("src/main.rs", "unsafe\n")]);
    repo.write("src/net.rs", RETRY);
    repo.write("src/main.rs", "safe\n");
    anchor_project(&repo);
    let search = &repo.catalog()["claims"][1]["evidence"][0]["anchor"]["search"];
    assert_eq!(
        (&search["hits"], &search["dirty"]),
        (&json!(1), &json!(true))
    );
    assert_eq!(everywhere(&repo), "current src/net.rs:3-11");
    assert_eq!(repo.recheck("")[1], "current 0/1");

    repo.replace("src/net.rs", "0..3", "0..9");
    assert_eq!(everywhere(&repo), "changed src/net.rs:3-11");
    repo.claims("recheck")
        .says("+     for attempt in 0..9")
        .says("since");
}

#[test]
fn a_squashed_pin_is_checked_by_its_fingerprint() {
    let repo = Sandbox::with(&[("src/main.rs", "fn main() {}\n")]);
    repo.git("switch -qc topic");
    repo.write("src/net.rs", RETRY);
    repo.commit("Retry");
    anchor_project(&repo);
    repo.replace("src/net.rs", "use std", "// Retries.\nuse std");
    repo.commit("Record");
    for step in [
        "switch -q main",
        "merge -q --squash topic",
        "commit -qm Squashed",
        "branch -qD topic",
    ] {
        repo.git(step);
    }
    let clone = repo.clone_as("clone", "");
    assert_eq!(
        clone.recheck(""),
        ["moved src/net.rs:4-12", "current 0/null"]
    );
    clone.replace(
        "src/net.rs",
        "        wait(attempt);\n",
        "        log(attempt);\n        wait(attempt);\n",
    );
    assert_eq!(clone.recheck("1"), ["changed src/net.rs:4-13"]);
    clone.record("reaffirm 1 -m Fine");
    assert_eq!(clone.recheck("1"), ["current src/net.rs:4-13"]);
}

#[test]
fn a_renamed_file_is_followed() {
    let repo = project();
    repo.git("mv src/net.rs src/retry.rs");
    assert_eq!(everywhere(&repo), "moved src/retry.rs:3-11");
    repo.replace("src/retry.rs", "0..3", "0..4");
    assert_eq!(repo.recheck("1"), ["changed src/retry.rs:3-11"]);
    repo.git("rm -qf src/retry.rs");
    assert_eq!(everywhere(&repo), "missing");
}

#[test]
fn a_short_line_is_followed_into_a_renamed_file() {
    let repo = Sandbox::with(&[("a.rs", RETRY), ("b.rs", "fn b() {\n}\n")]);
    repo.record("add Brace\nattach 1 a.rs:11");
    repo.git("mv a.rs c.rs");
    assert_eq!(everywhere(&repo), "moved c.rs:11-11");
    repo.git("rm -q c.rs");
    assert_eq!(everywhere(&repo), "missing");
}

#[test]
fn a_function_is_followed_into_another_file() {
    let repo = project();
    let function = &RETRY[RETRY.find("pub fn").unwrap()..RETRY.find("fn wait").unwrap()];
    repo.replace("src/net.rs", function, "");
    repo.write("CHANGES.md", function);
    assert_eq!(everywhere(&repo), "changed src/net.rs");
    repo.refuses("reaffirm 1 -m Fine", "its lines are gone");
    repo.write("src/main.rs", format!("fn main() {{}}\n\n{function}"));
    assert_eq!(everywhere(&repo), "moved src/main.rs:3-11");
}

#[test]
fn a_twin_never_passes_for_the_anchored_lines() {
    let twins = "fn a() {\n    verify_certificate(true);\n}\n\
                 fn b() {\n    verify_certificate(true);\n}\n";
    let repo = Sandbox::with(&[("a.rs", twins)]);
    repo.record("add Verified\nattach 1 a.rs:2");
    repo.replace("a.rs", "true", "false");
    assert_eq!(everywhere(&repo), "changed a.rs:2-2");

    let repo = Sandbox::with(&[("a.rs", RETRY), ("b.rs", RETRY)]);
    repo.record("add Tried\nattach 1 a.rs:3-11");
    repo.git("rm -q a.rs");
    assert_eq!(everywhere(&repo), "missing");
    repo.git("mv b.rs c.rs");
    assert_eq!(repo.clone_as("clone", "--depth 1").recheck(""), ["missing"]);

    let repo = project();
    repo.write("src/old.rs", RETRY);
    repo.replace("src/net.rs", "0..3", "0..1");
    assert_eq!(everywhere(&repo), "changed src/net.rs:3-11");
}

#[test]
fn whole_files_and_existence() {
    let repo = Sandbox::with(&[("app/[id]/page:1", RETRY), ("docs/guide.md", "Text\n")]);
    repo.record(
        "add There
         attach 1 app/[id]/page:1
         attach 1 app/[id]/page:1 --exists
         attach 1 docs --exists",
    );
    repo.git("mv app/[id]/page:1 page");
    assert_eq!(repo.recheck(""), ["moved page", "missing", "current docs"]);
    repo.replace("page", "0..3", "0..4");
    repo.git("rm -qr docs");
    assert_eq!(repo.recheck(""), ["changed page", "missing", "missing"]);
}

#[test]
fn a_count_holds_within_its_range() {
    let repo = Sandbox::with(&[("a", "x\nx\n")]);
    repo.record(
        "add Counted
         attach 1 --search x
         attach 1 --search X -i --expect 2..3
         attach 1 --search x --expect 2",
    );
    repo.write("a", "x\nx\nx\n");
    assert_eq!(
        repo.recheck(""),
        ["current 3/2", "current 3/2", "overturned 3/2"]
    );
    repo.write("a", "y\n");
    assert_eq!(repo.recheck(""), ["overturned 0/2"; 3]);
}

#[test]
fn a_scope_that_is_gone_proves_no_absence() {
    let repo = project();
    repo.git("mv src lib");
    assert_eq!(repo.recheck(""), ["moved lib/net.rs:3-11", "missing 0/0"]);
    repo.claims("recheck")
        .says("--supersedes EVD-0002 --search unsafe -- lib");

    repo.git("clone -q . src");
    repo.git("submodule -q add ./ src");
    assert_eq!(repo.recheck("2"), ["missing 0/0"]);
    repo.refuses("attach 2 --search unsafe -- src", "is a submodule");
    assert_eq!(
        repo.claims("count fn -- src").says("is a submodule").stdout,
        "0\n"
    );
}

#[test]
fn anchors_without_ext_rest_on_their_commit() {
    let repo = project();
    repo.record("attach 2 --search fn");
    repo.forge(|_| {});
    repo.replace("src/net.rs", "use std", "fn new() {}\nuse std");
    assert_eq!(
        repo.recheck(""),
        ["moved src/net.rs:4-12", "current 0/0", "changed 4/3"]
    );
    repo.commit("Forge");
    let shallow = repo.clone_as("shallow", "--depth 1");
    assert_eq!(
        shallow.recheck(""),
        [
            "commit_missing src/net.rs",
            "current 0/null",
            "changed 4/null"
        ]
    );
    shallow.refuses("reaffirm 1 -m Fine", "commit_missing");

    repo.forge(|catalog| {
        catalog["claims"][0]["evidence"][0]["anchor"]["file"]["dirty"] = json!(true)
    });
    assert_eq!(repo.recheck("1"), ["unpinned src/net.rs"]);
    repo.record("reaffirm 1 2 -m Looked");
    assert_eq!(
        repo.recheck(""),
        ["current src/net.rs:3-11", "current 0/0", "current 4/4"]
    );
}

#[test]
fn an_anchor_that_its_commit_does_not_bear_out_is_misrecorded() {
    let repo = project();
    repo.forge(|catalog| {
        catalog["claims"][0]["evidence"][0]["anchor"]["file"]["lines"]["end"] = json!(99);
        catalog["claims"][1]["evidence"][0]["anchor"]["search"]["pattern"] = json!("main");
    });
    repo.write("src/main.rs", "");
    assert_eq!(
        repo.recheck(""),
        ["misrecorded src/net.rs", "misrecorded 0/1"]
    );
}

#[test]
fn an_anchor_that_needs_a_newer_version_is_not_judged() {
    let repo = project();
    repo.forge(|catalog| {
        catalog["claims"][0]["evidence"][0]["ext"] =
            json!({"needs": ["telepathy"], "later": {"b": 1, "a": 2}});
        catalog["claims"][1]["evidence"][0]["ext"] = json!({"needs": ["telepathy"]});
    });
    repo.record("add More\nverify");
    assert_eq!(
        repo.recheck(""),
        ["unsupported src/net.rs", "unsupported null/null"]
    );
    assert_eq!(
        repo.catalog()["claims"][0]["evidence"][0]["ext"]["later"],
        json!({"a": 2, "b": 1})
    );
}

#[test]
fn a_source_anchor_is_rechecked_and_replaced_in_place() {
    let repo = project();
    repo.record("edit 1 --from README.md:3");
    repo.replace("README.md", "three", "3");
    let item = &repo.json("recheck 1")["items"][1];
    assert_eq!(
        (&item["evidence"], &item["status"]),
        (&json!(null), &json!("changed"))
    );
    repo.record("reaffirm 1 -m 'Same meaning'");
    assert_eq!(
        repo.recheck("1"),
        ["current src/net.rs:3-11", "current README.md:3-3"]
    );
    assert_eq!(repo.json("show 1")["evidence"].as_array().unwrap().len(), 1);
}

#[test]
fn each_cause_makes_a_verdict_stale_and_none_fails_a_recheck() {
    let repo = project();
    repo.record("edit 2 --parent 1\nverdict 2 supported -m Again");
    repo.commit("Link");
    for (command, reasons) in [
        ("edit 2 --tag x", vec![]),
        ("attach 2 README.md", vec!["evidence_added"]),
        (
            "withdraw 2 -m Wrong",
            vec!["evidence_superseded", "evidence_added"],
        ),
        ("edit 2 --statement Other", vec!["reworded"]),
        (
            "edit 1 --statement Other",
            vec!["reworded", "parent_reworded"],
        ),
    ] {
        for without_ext in [false, true] {
            if without_ext {
                repo.forge(|_| {});
            }
            repo.record(command);
            let report = repo.claims("recheck --json").exits(0).json();
            let found = report["stale"]
                .as_array()
                .unwrap()
                .iter()
                .flat_map(|stale| stale["reasons"].as_array().unwrap());
            assert_eq!(
                found
                    .map(|reason| reason["reason"].as_str().unwrap())
                    .collect::<Vec<_>>(),
                reasons,
                "{command}"
            );
            repo.git("restore claims.json");
        }
    }
}

#[test]
fn attach_warns_of_lines_that_are_all_blank() {
    let repo = Sandbox::with(&[("README.md", "# Net\n\n \t\r\nIt tries three times.\n")]);
    repo.record("add Retries");
    repo.claims("attach 1 README.md:2")
        .exits(0)
        .says("is blank, so it shows nothing");
    repo.claims("attach 1 README.md:2-3")
        .exits(0)
        .says("README.md:2-3 is blank");
    assert_eq!(repo.claims("attach 1 README.md:2-4").stderr, "");
}

#[test]
fn attach_warns_of_lines_that_change_often() {
    let repo = Sandbox::new();
    for version in 0..7 {
        repo.write("config", format!("name = demo\nversion = {version}\n"));
        repo.commit("Release");
    }
    repo.record("add Versioned");
    repo.claims("attach 1 config:2")
        .says("changed in 6 of the last 7 commits");
    assert_eq!(repo.claims("attach 1 config:1").stderr, "");
}

#[test]
fn a_record_that_fails_for_a_reason_says_which() {
    let repo = project();
    repo.record("attach 2 --search fn -- src\nattach 2 README.md --exists\nattach 2 README.md");
    repo.forge(|catalog| {
        let claims = &mut catalog["claims"];
        claims[0]["evidence"][0]["anchor"]["file"]["lines"]["end"] = json!(99);
        claims[1]["evidence"][0]["anchor"]["search"]["hits"] = json!(7);
        claims[1]["evidence"][2]["ext"] = json!({"exists": true});
        claims[1]["evidence"][3]["anchor"]["file"]["dirty"] = json!(true);
    });
    repo.write("src/main.rs", "");
    repo.git("rm -q README.md");
    let report = repo.json("recheck");
    let reasons = [
        "has no such lines",
        "has 0 hits, not 7",
        "2 hits, was 3",
        "the path is gone",
        "the file is gone",
    ];
    for (index, reason) in reasons.into_iter().enumerate() {
        let item = &report["items"][index];
        assert!(item["reason"].as_str().unwrap().ends_with(reason), "{item}");
    }
}

/// Files of lines from a small vocabulary, so that twins and moves are common.
struct RandomFiles {
    random: Rng,
    files: Vec<Vec<String>>,
}

impl RandomFiles {
    const WORDS: u8 = 12;

    fn new(seed: u64) -> Self {
        let mut new = Self {
            random: Rng::with_seed(seed),
            files: Vec::new(),
        };
        for _ in 0..40 {
            let lines = (0..6).map(|_| new.line()).collect();
            new.files.push(lines);
        }
        new
    }

    fn word(&mut self) -> String {
        format!("word{} ", self.random.u8(..Self::WORDS))
    }

    fn line(&mut self) -> String {
        format!("the quick brown {}here\n", self.word())
    }

    fn path(index: usize) -> String {
        format!("d{}/f{index}.txt", index % 3)
    }

    fn edit(&mut self) {
        let a = self.random.usize(..self.files.len());
        let b = self.random.usize(..self.files.len());
        match self.random.u8(..4) {
            0 => self.files.swap(a, b),
            1 => {
                let line = self.line();
                self.files[a].insert(0, line);
            }
            2 => self.files[a] = self.files[b].clone(),
            _ => {
                for index in 0..3 {
                    self.files[a][index] = self.line();
                }
            }
        }
    }

    fn change(&mut self, repo: &Sandbox) {
        for _ in 0..self.random.usize(1..6) {
            self.edit();
        }
        for (index, lines) in self.files.iter().enumerate() {
            repo.write(&Self::path(index), lines.concat());
        }
    }

    fn attach(&mut self, repo: &Sandbox) {
        let word = self.word();
        let path = Self::path(self.random.usize(..13) * 3);
        let hits = repo.claims(&format!("count '{word}'")).stdout;
        repo.record(&format!(
            "add Claim
             attach 1 --search '{word}' --expect {}
             attach 1 {path}:2-4",
            hits.trim()
        ));
    }
}

const CACHE: &str = ".git/claims/anchors.cache";

fn damage_cache(repo: &Sandbox, random: &mut Rng) {
    let Ok(mut cache) = std::fs::read(repo.dir.join(CACHE)) else {
        return;
    };
    let middle = cache.len() / 2;
    if random.bool() {
        cache.truncate(middle);
    } else {
        cache[middle] ^= 1;
    }
    repo.write(CACHE, cache);
}

#[test]
fn the_cache_never_changes_an_answer() {
    for seed in 0..3 {
        let repo = Sandbox::new();
        let mut files = RandomFiles::new(seed);
        for step in 0..14 {
            files.change(&repo);
            if step < 8 {
                files.attach(&repo);
            }
            if files.random.bool() {
                repo.commit("Step");
            }
            if step % 5 == 0 {
                damage_cache(&repo, &mut files.random);
            }
            assert_eq!(
                repo.json("recheck"),
                repo.json("recheck --no-cache"),
                "seed {seed}, step {step}"
            );
        }
        assert!(repo.dir.join(CACHE).exists());
    }
}

#[test]
fn no_cache_means_none_of_them() {
    let repo = Sandbox::with(&[("src/net.rs", RETRY)]);
    repo.record("add Retries\nattach 1 src/net.rs:5\nattach 1 src/net.rs#retry");
    repo.write("src/net.rs", format!("\n{RETRY}"));
    let folder = repo.dir.join(".git/claims");
    std::fs::remove_dir_all(&folder).unwrap();
    repo.record("recheck --no-cache");
    for file in std::fs::read_dir(&folder).into_iter().flatten() {
        assert_ne!(file.unwrap().path().extension(), Some("cache".as_ref()));
    }
    repo.record("recheck");
    assert!(folder.join("settings.cache").exists());
}
