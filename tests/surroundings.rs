//! Lines that read the same and mean something else, because of what is around them.

use crate::sandbox::Sandbox;

/// The first line that has `verify` in it is anchored.
struct Case {
    heading: String,
    path: String,
    before: String,
    after: String,
}

/// A case is `=== PATH: REASON`, a file, `---` and its next version. The reason may be `holds`.
fn cases() -> Vec<Case> {
    let parts = include_str!("fixtures/surroundings.txt").split("=== ");
    let mut cases = Vec::new();
    for (number, part) in parts.skip(1).enumerate() {
        let (heading, versions) = part.split_once('\n').unwrap();
        let (name, _) = heading.split_once(": ").unwrap();
        let (before, after) = versions.split_once("---\n").unwrap();
        cases.push(Case {
            heading: heading.into(),
            path: format!("case{number}/{name}"),
            before: before.into(),
            after: after.into(),
        });
    }
    cases
}

#[test]
fn lines_hold_only_in_the_same_surroundings() {
    let cases = cases();
    let repo = Sandbox::new();
    repo.record("add 'Peers are verified'");
    for case in &cases {
        repo.write(&case.path, &case.before);
        let mut lines = case.before.lines();
        let line = 1 + lines.position(|line| line.contains("verify")).unwrap();
        repo.record(&format!("attach 1 {}:{line}", case.path));
    }
    for case in &cases {
        repo.write(&case.path, &case.after);
    }
    let report = repo.claims("--json recheck").json();
    let items = report["items"].as_array().unwrap();
    assert_eq!(items.len(), cases.len());
    let mut wrong = Vec::new();
    for (case, item) in cases.iter().zip(items) {
        let is_right = match case.heading.split_once(": ").unwrap().1 {
            "holds" => item["status"] == "current" || item["status"] == "moved",
            reason => item["status"] == "changed" && item["reason"].to_string().contains(reason),
        };
        if !is_right {
            wrong.push(format!("{}: {item}", case.heading));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_method_has_its_decorators_and_those_of_its_class() {
    let code = "@Controller()\nclass Items {\n  @UseGuards(Auth)\n  @Delete()\n  remove() {}\n\n  \
                list() {}\n}\n";
    let repo = Sandbox::with(&[("a.ts", code)]);
    repo.record("add Guarded\nattach 1 a.ts#remove\nattach 1 a.ts#list");
    let holding = |old: &str, new: &str| {
        repo.write("a.ts", code.replace(old, new));
        let statuses = repo.recheck("").into_iter();
        Vec::from_iter(statuses.map(|status| !status.starts_with("changed")))
    };
    assert_eq!(holding("(Auth)", "(\n    Auth,\n  )"), [true, true]);
    assert_eq!(holding("(Auth)", "(Anyone)"), [false, true]);
    assert_eq!(holding("@UseGuards", "// @UseGuards"), [false, true]);
    assert_eq!(holding("@Controller()", ""), [false, false]);
}

#[test]
fn a_copy_of_the_file_does_not_hide_a_deletion_and_a_split_is_a_move() {
    let rest = "import net\n\ndef main():\n    net.serve_forever()\n";
    let check = "def check(peer):\n    net.verify_the_certificate(peer)\n";
    let repo = Sandbox::with(&[("app.py", &format!("{rest}\n{check}"))]);
    repo.record("add Verifies\nattach 1 app.py#check\nattach 1 app.py:7");
    repo.git("mv app.py app2.py");
    repo.write("app.py", rest);
    repo.claims("recheck").exits(1).says("only in a copy");
    repo.write("app2.py", format!("import net\n\n{check}"));
    assert_eq!(repo.recheck(""), ["moved app2.py:3-4", "moved app2.py:4-4"]);
}

#[test]
fn a_copy_of_the_file_does_not_hide_its_rewrite() {
    let old = "import net\n\ndef check(peer):\n    net.verify_the_certificate(peer)\n";
    let repo = Sandbox::with(&[("app.py", old)]);
    repo.record("add Verifies\nattach 1 app.py#check\nattach 1 app.py:4");
    repo.git("mv app.py app_v1.py");
    repo.write("app.py", "def accept(peer):\n    return True\n");
    repo.commit("Start again");
    for clone in [&repo.clone_as("shallow", "--depth 1"), &repo] {
        let places = ["changed app_v1.py:3-4", "changed app_v1.py:4-4"];
        assert_eq!(clone.recheck(""), places);
    }
    repo.git("mv app_v1.py checks.py");
    repo.write("app.py", "from checks import *\n");
    assert_eq!(repo.recheck("")[0], "moved checks.py:3-4");
    repo.write("v1/app.py", old);
    repo.git("rm -qf checks.py");
    repo.write("app.py", "app = start()\n");
    assert_eq!(repo.recheck("")[0], "changed v1/app.py:3-4");
}

#[test]
fn lines_have_not_moved_while_their_function_stays_behind() {
    let code = "def fetch(url):\n    verify_the_certificate(url)\n    send(url)\n    close(url)\n";
    let repo = Sandbox::with(&[("net.py", code)]);
    repo.record("add Verifies\nattach 1 net.py:2-4");
    repo.write("secure.py", code);
    repo.write(
        "net.py",
        "import plain\n\ndef fetch(url): return plain.get(url)\n",
    );
    repo.claims("recheck").exits(1).says("something else");
    repo.write("net.py", "from secure import fetch\n");
    assert_eq!(repo.recheck(""), ["moved secure.py:2-4"]);
}
