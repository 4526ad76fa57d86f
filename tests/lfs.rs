//! Files in Git LFS, of which git stores only a pointer.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::sandbox::{RETRY, Sandbox};

const LIMITS: &str = "name,value\nretries,3\ntimeout,30\n";

/// Where LFS keeps this content, below its store.
fn object(content: &str) -> String {
    let name = hex::encode(Sha256::digest(content));
    format!("objects/{}/{}/{name}", &name[..2], &name[2..4])
}

/// Writes a pointer and stores its content, so that these tests need no git-lfs.
fn track(repo: &Sandbox, path: &str, content: &str) {
    let (name, size) = (hex::encode(Sha256::digest(content)), content.len());
    let version = "version https://git-lfs.github.com/spec/v1";
    repo.write(path, format!("{version}\noid sha256:{name}\nsize {size}\n"));
    repo.write(&format!(".git/lfs/{}", object(content)), content);
}

fn with_limits() -> Sandbox {
    let repo = Sandbox::new();
    track(&repo, "limits.csv", LIMITS);
    repo.write("src/net.rs", RETRY);
    repo.commit("Start");
    repo.record("add 'A call is tried three times'");
    repo
}

#[test]
fn lines_are_those_of_the_content() {
    let repo = with_limits();
    repo.record("attach 1 limits.csv:2");
    let ext = &repo.catalog()["claims"][0]["evidence"][0]["ext"];
    assert_eq!(ext["needs"], json!(["lfs"]));
    repo.claims("show 1").says("retries,3");
    track(&repo, "limits.csv", &format!("# Limits\n{LIMITS}"));
    assert_eq!(repo.recheck(""), ["moved limits.csv:3-3"]);
    track(&repo, "limits.csv", &LIMITS.replace(",3\n", ",9\n"));
    assert_eq!(repo.recheck(""), ["changed limits.csv:2-2"]);
    repo.claims("recheck").says("+ retries,9");
}

#[test]
fn a_symbol_is_found_in_the_content() {
    let repo = with_limits();
    track(&repo, "big.rs", &RETRY.replace("retry", "again"));
    repo.record("attach 1 big.rs#again");
    assert_eq!(repo.recheck(""), ["current big.rs:3-11"]);
    let edited = RETRY.replace("retry", "again").replace("0..3", "0..1");
    track(&repo, "big.rs", &edited);
    assert_eq!(repo.recheck(""), ["changed big.rs:3-11"]);
}

#[test]
fn a_renamed_file_is_followed() {
    let repo = with_limits();
    repo.record("attach 1 limits.csv:2\nattach 1 limits.csv");
    repo.git("mv limits.csv bounds.csv");
    assert_eq!(
        repo.recheck(""),
        ["moved bounds.csv:2-2", "moved bounds.csv"]
    );
}

#[test]
fn a_search_counts_the_content_and_records_gits_count() {
    let repo = with_limits();
    assert_eq!(repo.claims("count ^retries --at HEAD").stdout, "1\n");
    assert_eq!(repo.claims("count sha256").stdout, "0\n");
    let pinned = repo.json("attach 1 --search ^retries");
    assert_eq!(pinned["anchor"]["search"]["hits"], 0);
    repo.record("attach 1 --search password");
    let needs =
        |index: usize| repo.catalog()["claims"][0]["evidence"][index]["ext"]["needs"].clone();
    assert_eq!([needs(0), needs(1)], [json!(["lfs"]), json!(null)]);
    assert_eq!(repo.recheck(""), ["current 1/0", "current 0/0"]);
    track(&repo, "limits.csv", "password,secret\n");
    assert_eq!(repo.recheck(""), ["overturned 0/0", "overturned 1/0"]);
}

#[test]
fn without_its_content_only_the_whole_file_can_be_judged() {
    let repo = with_limits();
    repo.record(
        "attach 1 limits.csv:2
         attach 1 --search password
         attach 1 limits.csv",
    );
    repo.commit("Record");
    let clone = repo.clone_as("clone", "");
    assert_eq!(
        clone.recheck(""),
        [
            "unreadable limits.csv",
            "unreadable null/0",
            "current limits.csv"
        ]
    );
    clone.refuses("attach 1 limits.csv:1", "LFS content is not in this clone");
    clone.record("attach 1 --search password -- ':!*.csv'");
    track(&clone, "limits.csv", "other\n");
    assert_eq!(clone.recheck("")[2], "changed limits.csv");
}

#[test]
fn absent_content_hides_no_move_among_other_files() {
    let repo = with_limits();
    repo.record("attach 1 src/net.rs:3-11");
    repo.git("mv src/net.rs src/calls.rs");
    repo.commit("Rename");
    let clone = repo.clone_as("shallow", "--depth 1");
    clone.write("src/net.rs", "");
    assert_eq!(clone.recheck(""), ["moved src/calls.rs:3-11"]);
}

#[test]
fn an_audit_does_not_miss_the_code_behind_a_pointer() {
    let repo = Sandbox::new();
    track(&repo, "shop/pay.py", "def take_payment():\n    return 1\n");
    repo.write("shop/tax.py", "def add_tax():\n    return 1\n");
    repo.write("TODO.md", "- [x] Implement `take_payment()`\n");
    repo.commit("Start");
    repo.claims("audit --fail-on low").exits(0);
    let clone = repo.clone_as("clone", "");
    clone.claims("audit").says("not in this clone: shop/pay.py");
}

#[test]
fn an_audit_reads_code_that_was_fetched_since_the_last_one() {
    let code = "def take_payment():\n    return 1\n";
    let repo = Sandbox::new();
    track(&repo, "shop/pay.py", code);
    repo.write("TODO.md", "- [x] Implement `take_payment()`\n");
    repo.commit("Start");
    let clone = repo.clone_as("clone", "");
    clone.claims("audit --fail-on low").exits(1);
    clone.write(&format!(".git/lfs/{}", object(code)), code);
    clone.claims("audit --fail-on low").exits(0);
}

#[test]
fn an_audit_explains_any_line_of_the_content() {
    let repo = Sandbox::new();
    track(
        &repo,
        "TODO.md",
        "# Tasks\n\n\n\n\n- [x] Implement `load_rows`\n",
    );
    repo.commit("Start");
    repo.claims("audit --explain TODO.md:6")
        .exits(0)
        .says("load_rows");
}

#[test]
fn the_store_can_be_elsewhere_and_is_verified() {
    let repo = with_limits();
    std::fs::rename(repo.dir.join(".git/lfs"), repo.dir.join(".git/large")).unwrap();
    repo.git("config lfs.storage large");
    assert_eq!(repo.claims("count ^retries").stdout, "1\n");
    repo.write(&format!(".git/large/{}", object(LIMITS)), "cut short");
    repo.refuses("count ^retries", "LFS content is damaged");
}

#[test]
#[ignore = "needs git-lfs"]
fn real_lfs_files_count_as_git_grep_counts_a_checkout() {
    let repo = Sandbox::new();
    repo.git("lfs install --local");
    repo.git("lfs track *.csv");
    repo.write("limits.csv", LIMITS);
    repo.commit("Start");
    repo.record("add Three\nattach 1 limits.csv:2");
    repo.write("limits.csv", LIMITS.replace(",3\n", ",9\n") + "size,9\n");
    for state in ["", "--staged"] {
        assert_eq!(repo.recheck(state), ["changed limits.csv:2-2"]);
        let ours = repo.claims(&format!("count ,9$ {state}")).stdout;
        assert_eq!(ours.trim(), repo.git("grep -hc ,9$ -- limits.csv"));
        repo.git("add -A");
    }
}
