//! Anchors on symbols and sections, and scopes with globs.

use serde_json::json;

use crate::sandbox::*;

const CLIENT: &str = "\
struct Client;
impl Client {
    #[inline]
    fn retry(&self, times: u8) -> bool { (0..times).any(|attempt| self.call(attempt)) }
}
struct Server;
impl Server {
    fn retry(&self) {}
}
";

fn anchored() -> Sandbox {
    let repo = Sandbox::with(&[("src/net.rs", CLIENT), ("src/other.rs", "fn other() {}\n")]);
    repo.record("add Retries\nattach 1 src/net.rs#Client::retry --verdict");
    repo.commit("Record");
    repo
}

#[test]
fn a_symbol_holds_through_reformatting_and_a_move() {
    let repo = anchored();
    assert_eq!(
        repo.catalog()["claims"][0]["evidence"][0]["anchor"]["file"]["lines"],
        json!({"start": 3, "end": 4})
    );
    let narrow = "impl Client {\n#[inline]\nfn retry(\n&self,\ntimes: u8,\n) -> bool {\n(0..times).any(|attempt| {\nself.call(attempt)\n})\n}\n}\n";
    repo.write("src/net.rs", narrow);
    assert_eq!(repo.recheck(""), ["moved src/net.rs:2-10"]);
    repo.write(
        "src/net.rs",
        &CLIENT[CLIENT.find("struct Server").unwrap()..],
    );
    assert_eq!(repo.recheck(""), ["missing src/net.rs"]);
    repo.write("src/other.rs", format!("fn other() {{}}\n{narrow}"));
    repo.commit("Move");
    assert_eq!(repo.recheck(""), ["moved src/other.rs:3-11"]);
    assert_eq!(
        repo.clone_as("shallow", "--depth 1").recheck(""),
        ["moved src/other.rs:3-11"]
    );
}

#[test]
fn a_changed_token_or_name_is_reaffirmed_as_a_symbol() {
    for (old, new) in [
        ("0..times", "1..times"),
        ("fn retry(&self, t", "fn again(&self, t"),
    ] {
        let repo = anchored();
        repo.replace("src/net.rs", old, new);
        assert_eq!(repo.recheck(""), ["changed src/net.rs:3-4"]);
        repo.record("reaffirm 1 -m Fine");
        repo.replace("src/net.rs", "-> bool {", "-> bool {\n");
        assert_eq!(repo.recheck(""), ["moved src/net.rs:3-5"]);
    }
}

#[test]
fn a_line_added_below_the_pinned_ones_changes_a_python_function() {
    let repo = Sandbox::with(&[("a.py", "def f():\n    a()\nb()\n")]);
    repo.record("add F\nattach 1 a.py#f");
    repo.write("a.py", "def f():\n    a()\n    b()\n");
    assert_eq!(repo.recheck(""), ["changed a.py:1-3"]);
}

#[test]
fn names_are_found_in_every_language() {
    let repo = Sandbox::with(&[
        (
            "a.py",
            "class A:\n    @cached\n    def go(self):\n        pass\n",
        ),
        (
            "a.ts",
            "export const go = () => 1;\nclass A {\n  run(): void {}\n}\n",
        ),
        ("a.js", "// Hi.\nmodule.exports.go = function () {};\n"),
        ("a.go", "package a\n\nfunc (c *Client[T]) Go() {}\n"),
        (
            "README.md",
            "# Tool\n\n## Getting started\n\nRun it.\n\n### Soon\n\nNow.\n\n## Use\n",
        ),
    ]);
    repo.record("add All\nattach 1 a.py#A.go\nattach 1 a.ts#go\nattach 1 a.ts#A.run\nattach 1 a.js#go\nattach 1 a.go#Client.Go\nattach 1 README.md#getting-started");
    let places = [
        "a.py:2-4",
        "a.ts:1-1",
        "a.ts:3-3",
        "a.js:2-2",
        "a.go:3-3",
        "README.md:3-9",
    ];
    assert_eq!(
        repo.recheck(""),
        places.map(|place| format!("current {place}"))
    );
}

#[test]
fn an_ambiguous_or_unknown_name_lists_candidates() {
    anchored().snapshot(
        "symbol_names",
        &[
            "attach 1 src/net.rs#retry",
            "attach 1 src/net.rs#Client::retyr",
        ],
    );
}

#[test]
fn globs_and_exclusions_count_as_in_git() {
    let files = [
        "a.rs",
        "src/a.rs",
        "src/b.py",
        "src/tests/c.rs",
        "src/deep/D.RS",
        "app/[id]/p.ts",
        "app/i/p.ts",
    ];
    let repo = Sandbox::new();
    files
        .iter()
        .enumerate()
        .for_each(|(index, path)| repo.write(path, "x\n".repeat(1 << index)));
    repo.commit("Files");
    for (folder, scope) in [
        ("", "src ':!src/tests' '*.rs'"),
        ("", "':(glob)src/*.rs'"),
        ("", "':(glob)**/*.rs' ':^a.rs'"),
        ("", "':(icase)*.rs'"),
        ("", "':!*.py'"),
        ("src", "'*.rs' ':/app/i'"),
    ] {
        let here = repo.at(folder);
        assert_eq!(
            here.claims(&format!("count x -- {scope}")).stdout.trim(),
            here.git(&format!("grep -h x -- {scope}"))
                .lines()
                .count()
                .to_string(),
            "{scope}"
        );
    }
    assert_eq!(repo.claims("count x -- 'app/[id]' ':!*.py'").stdout, "32\n");

    repo.record("add Scoped");
    let evidence = repo.json("attach 1 --search x -- 'src/*.rs' ':!src/tests'");
    assert_eq!(
        (
            &evidence["anchor"]["search"]["scope"],
            &evidence["anchor"]["search"]["hits"]
        ),
        (&json!(["src"]), &json!(30))
    );
    assert_eq!(
        (&evidence["ext"]["needs"], repo.recheck("")),
        (&json!(["pathspec"]), vec!["current 2/2".into()])
    );
    repo.git("mv src/a.rs src/a.txt");
    assert_eq!(repo.recheck(""), ["missing 0/2"]);
    repo.refuses("attach 1 --search x -- '*.go'", "no file matches");
}
