//! Anchors on symbols and sections, and scopes with globs.

use serde_json::json;

use crate::sandbox::Sandbox;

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
    let narrow = "impl Client {\n#[inline]\nfn retry(\n&self,\ntimes: u8,\n) -> bool {\n\
        (0..times).any(|attempt| {\nself.call(attempt)\n})\n}\n}\n";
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
    repo.record("add All");
    for place in [
        "a.py#A.go",
        "a.ts#go",
        "a.ts#A.run",
        "a.js#go",
        "a.go#Client.Go",
        "README.md#getting-started",
    ] {
        repo.record(&format!("attach 1 {place}"));
    }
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

/// Each file has twice the hits of the one before, so a count shows which files were searched.
fn files_with_distinct_counts() -> Sandbox {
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
    for (index, path) in files.iter().enumerate() {
        repo.write(path, "x\n".repeat(1 << index));
    }
    repo.commit("Files");
    repo
}

#[test]
fn globs_and_exclusions_count_as_in_git() {
    let repo = files_with_distinct_counts();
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
}

#[test]
fn a_search_with_globs_needs_a_release_that_knows_them() {
    let repo = files_with_distinct_counts();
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

const CONVERSIONS: &str = "\
impl From<u8> for Id {
    fn from(number: u8) -> Self { Self::parse_number(number) }
}
impl From<&str> for Id {
    fn from(text: &str) -> Self { Self::parse_text(text) }
}
#[cfg(unix)]
fn home() -> &'static str { \"HOME\" }
#[cfg(windows)]
fn home() -> &'static str { \"USERPROFILE\" }
";

#[test]
fn every_name_that_an_ambiguous_one_lists_works() {
    let repo = Sandbox::with(&[("id.rs", CONVERSIONS)]);
    repo.record("add Converts");
    for name in ["from", "home"] {
        let refusal = repo.claims(&format!("attach 1 id.rs#{name}")).exits(2);
        for hint in refusal
            .stderr
            .lines()
            .filter(|line| line.contains("  (line"))
        {
            let (place, _) = hint.trim_start_matches("hint: ").split_once("  (").unwrap();
            repo.record(&format!("attach 1 {place}"));
        }
    }
    let places = ["2-2", "5-5", "7-8", "9-10"].map(|lines| format!("current id.rs:{lines}"));
    assert_eq!(repo.recheck(""), places);
}

#[test]
fn an_overload_is_told_from_the_others_when_it_changes_or_goes() {
    let repo = Sandbox::with(&[("id.rs", CONVERSIONS)]);
    repo.record("add Converts\nattach 1 'id.rs#Id::from(text: &str)'");
    repo.replace("id.rs", "parse_number", "from_number");
    assert_eq!(repo.recheck(""), ["current id.rs:5-5"]);
    repo.replace("id.rs", "parse_text", "from_text");
    assert_eq!(repo.recheck(""), ["changed id.rs:5-5"]);
    repo.record("reaffirm 1 -m Renamed");
    let locator = &repo.catalog()["claims"][0]["evidence"][1]["locator"];
    assert_eq!(locator, "id.rs#Id::From::from(&str)");

    repo.write(
        "id.rs",
        &CONVERSIONS[..CONVERSIONS.find("impl From<&str>").unwrap()],
    );
    assert_eq!(repo.recheck(""), ["missing id.rs"]);
}

#[test]
fn nothing_holds_in_a_file_that_has_stopped_parsing() {
    let repo = anchored();
    repo.write("src/net.rs", format!("{CLIENT}fn broken( {{\n"));
    assert_eq!(repo.recheck(""), ["changed src/net.rs:3-4"]);
    repo.claims("recheck")
        .exits(1)
        .says("line 10 does not parse");
    repo.commit("Break");
    let shallow = repo.clone_as("shallow", "--depth 1");
    assert_eq!(shallow.recheck(""), ["changed src/net.rs:3-4"]);

    repo.git("mv src/net.rs src/wire.rs");
    assert_eq!(repo.recheck(""), ["changed src/wire.rs:3-4"]);
    repo.write("src/wire.rs", CLIENT);
    assert_eq!(repo.recheck(""), ["moved src/wire.rs:3-4"]);
}

#[test]
fn a_symbol_in_a_file_that_never_parsed_holds_only_by_its_text() {
    let code = "def retry(call):\n    return call() or call()\n\nsyntax from the future\n";
    let repo = Sandbox::with(&[("net.py", code)]);
    repo.record("add Retries\nattach 1 net.py#retry");
    repo.write("net.py", format!("import os\n{code}"));
    repo.commit("Import");
    let shallow = repo.clone_as("shallow", "--depth 1");
    assert_eq!(shallow.recheck(""), ["moved net.py:2-3"]);
    repo.replace("net.py", "call() or", "call()  or");
    assert_eq!(repo.recheck(""), ["changed net.py:2-3"]);
    repo.replace("net.py", "syntax from the future", "");
    assert_eq!(repo.recheck(""), ["moved net.py:2-3"]);
}

#[test]
fn a_script_with_no_extension_has_names() {
    let repo = Sandbox::with(&[(
        "bin/tool",
        "#!/usr/bin/env python3\ndef main():\n    go()\n",
    )]);
    repo.record("add Goes\nattach 1 bin/tool#main");
    repo.replace("bin/tool", "go()", "go(\n    )");
    assert_eq!(repo.recheck(""), ["moved bin/tool:2-4"]);
}

#[test]
fn an_identical_twin_does_not_stand_in_for_a_changed_symbol() {
    let extension = |bound: &str, call: &str| {
        format!("extension Box where T: {bound} {{\n  func open() {{\n    {call}()\n  }}\n}}\n")
    };
    let both = |first, second| extension("Lid", first) + &extension("Door", second);
    let repo = Sandbox::with(&[("box.swift", &both("unlock", "unlock"))]);
    repo.record("add Unlocks\nattach 1 box.swift#open@1");
    repo.write("box.swift", both("unlock", "force"));
    assert_eq!(repo.recheck(""), ["current box.swift:2-4"]);
    repo.write("box.swift", both("force", "unlock"));
    assert_eq!(repo.recheck(""), ["changed box.swift:2-4"]);
    repo.write("box.swift", extension("Door", "unlock"));
    repo.claims("recheck").exits(1);
}

#[test]
fn a_new_symbol_needs_a_release_that_has_its_digest() {
    let code = "class Client {\n  void retry(int times) {}\n  void retry(String why) {}\n}\n";
    let repo = Sandbox::with(&[("Client.java", code), ("net.rs", "fn retry() {}\n")]);
    repo.record("add Retries");
    let java = repo.json("attach 1 'Client.java#Client.retry(int)'");
    assert_eq!(java["locator"], "Client.java#Client::retry(int)");
    assert_eq!(java["ext"]["needs"], json!(["symbol-2"]));
    assert_eq!(java["ext"]["symbol"]["digest"], 2);
    let rust = repo.json("attach 1 net.rs#retry");
    assert_eq!(rust["ext"]["needs"], json!(["symbol-2"]));
    repo.replace("Client.java", "(int times) {}", "(\n int times\n) {}");
    assert_eq!(
        repo.recheck(""),
        ["moved Client.java:2-4", "current net.rs:1-1"]
    );
}

#[test]
fn a_new_namesake_does_not_stand_in_for_a_changed_symbol() {
    let repo = Sandbox::with(&[("Box.cs", "class Box { int Size() => 1; }\n")]);
    repo.record("add Sizes\nattach 1 Box.cs#Box.Size");
    let generic = "class Box<T> { int Size() => 1; }\n";
    repo.write(
        "Box.cs",
        format!("class Box {{ int Size() => 2; }}\n{generic}"),
    );
    assert_eq!(repo.recheck(""), ["changed Box.cs:1-1"]);
    repo.write(
        "Box.cs",
        format!("class Box {{ int Size() => 1; }}\n{generic}"),
    );
    assert_eq!(repo.recheck(""), ["current Box.cs:1-1"]);
}

/// A place, its file, what is replaced there and by what, and the reason that is then given.
const OUTSIDE: &[(&str, &str, &str, &str, &str)] = &[
    (
        "a.go#B",
        "package p\nconst (\nA = iota\nB\nC\n)\n",
        "B\nC",
        "C\nB",
        "its place",
    ),
    (
        "a.rs#High",
        "enum Level {\nLow,\nHigh,\n}\n",
        "Low,",
        "Off,\nLow,",
        "its place",
    ),
    (
        "a.c#HIGH",
        "enum level {\nLOW = 1,\nHIGH\n};\n",
        "= 1",
        "= 2",
        "its place",
    ),
    (
        "a.cs#High",
        "enum Level {\nLow,\nHigh\n}\n",
        "Low,",
        "",
        "its place",
    ),
    (
        "a.java#HIGH",
        "enum Level {\nLOW,\nHIGH\n}\n",
        "LOW,",
        "",
        "its place",
    ),
    (
        "a.kt#HIGH",
        "enum class Level {\nLOW,\nHIGH\n}\n",
        "LOW,",
        "",
        "its place",
    ),
    (
        "a.swift#high",
        "enum Level {\ncase low\ncase high\n}\n",
        "case low",
        "",
        "its place",
    ),
    (
        "a.py#HIGH",
        "class L(Enum):\n LOW = auto()\n HIGH = auto()\n",
        " LOW = auto()",
        "",
        "its place",
    ),
    (
        "a.go#f",
        "package p\n//go:embed a\nvar f string\n",
        "//go:embed a",
        "",
        "a directive",
    ),
    (
        "a.py#f",
        "class A:\n  def f(x): pass\n",
        "  def",
        "  pass\ndef",
        "something else",
    ),
    (
        "a.rs#f",
        "fn f() { go() }\n\n",
        "fn f() { go() }",
        "impl A { fn f() { go() } }",
        "something else",
    ),
    (
        "a.md#limits",
        "# T\n\n## Pay\n\n### Limits\n\nTen.\n",
        "## Pay",
        "## Refund",
        "something else",
    ),
];

#[test]
fn what_stands_outside_a_symbol_can_change_its_meaning() {
    for &(place, code, old, new, reason) in OUTSIDE {
        let (path, _) = place.split_once('#').unwrap();
        let repo = Sandbox::with(&[(path, code)]);
        repo.record(&format!("add It\nattach 1 {place}"));
        repo.replace(path, old, new);
        repo.commit("Change");
        let shallow = repo.clone_as("shallow", "--depth 1");
        shallow.claims("recheck").exits(1).says(reason);
    }
}

#[test]
fn parameters_with_no_name_tell_namesakes_apart() {
    let code = "impl From<u8> for X { fn from(_: u8) {} }\n\
                impl From<i8> for X { fn from(_: i8) {} }\n";
    let repo = Sandbox::with(&[("a.rs", code)]);
    repo.record("add Converts");
    repo.refuses("attach 1 a.rs#from", "X::From::from(i8)");
}

#[test]
fn a_namesake_that_takes_nothing_away_is_no_shadow() {
    let python = "class A:\n  @property\n  def size(self):\n    return self.measure_the_size()\n";
    let script = "use({\n  run() {\n    start_the_first_job();\n  },\n});\n\
                  class A {\n  get size() {\n    return measure_the_size();\n  }\n}\n";
    let repo = Sandbox::with(&[("a.py", python), ("a.js", script)]);
    repo.record("add It\nattach 1 a.py:4\nattach 1 a.js:3\nattach 1 a.js:8");
    let setter = "  @size.setter\n  def size(self, new): pass\n";
    repo.write("a.py", format!("{python}{setter}"));
    repo.replace(
        "a.js",
        "  }\n}\n",
        "  }\n  set size(n) {}\n}\nuse({ run() {} });\n",
    );
    repo.claims("recheck").exits(0);
}

#[test]
fn a_section_goes_by_the_names_that_links_give_it() {
    let guide = "# Guide\n\n## Limits\n\nTen.\n\n## Café & tea\n\n### Limits\n\nThree.\n";
    let repo = Sandbox::with(&[("g.md", guide)]);
    repo.record("add It");
    for name in ["limits", "limits-1", "limits_1", "café--tea", "cafe-tea"] {
        repo.record(&format!("attach 1 'g.md#{name}'"));
    }
    let places = ["3-5", "9-11", "9-11", "7-11", "7-11"];
    assert_eq!(
        repo.recheck(""),
        places.map(|it| format!("current g.md:{it}"))
    );
}
