//! Comments and reports that name a claim's key, and tables that name its evidence.

use serde_json::{Value, json};

use crate::exports::import;
use crate::sandbox::Sandbox;

const RUST: &str = "\
/// Tries again.
// claim: REQ-1
#[inline]
pub fn retry() -> u32 {
    3
}

pub fn wait() -> u32 {
    let text = \"claim: REQ-9\";
    // claim: REQ-2, REQ-1
    text.len() as u32
}

#[cfg(test)]
mod tests {
    #[test]
    // claim: REQ-1
    fn gives_up() {}
}
";

fn project(files: &[(&str, &str)]) -> Sandbox {
    let repo = Sandbox::with(files);
    repo.on("main", "add Retries --key REQ-1\nadd Waits --key REQ-2");
    repo
}

/// Each new link as `KEY LOCATOR`.
fn link(repo: &Sandbox, flags: &str) -> Vec<String> {
    let result = repo.json(&format!("link {flags}"));
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let brief = |link: &Value| format!("{} {}", text(&link["key"]), text(&link["locator"]));
    result["linked"]
        .as_array()
        .unwrap()
        .iter()
        .map(brief)
        .collect()
}

#[test]
fn markers_become_anchors_and_links_once() {
    let repo = project(&[("src/lib.rs", RUST), ("README.md", "# claim: REQ-7\n")]);
    let expected = [
        "REQ-1 src/lib.rs#retry",
        "REQ-2 src/lib.rs#wait",
        "REQ-1 src/lib.rs#wait",
        "REQ-1 src/lib.rs::tests::gives_up",
    ];
    assert_eq!(link(&repo, "--dry-run"), expected);
    assert_eq!(repo.git("status --short"), "");
    let check = repo.claims("check --strict").exits(0);
    check
        .says("src/lib.rs:2: REQ-1 is not linked yet")
        .says("4 warnings");
    assert_eq!(link(&repo, ""), expected);
    repo.commit("Link");
    assert_eq!(repo.json("check")["markers"], Value::Null);

    repo.git("mv src/lib.rs src/net.rs");
    repo.replace("src/net.rs", "    3\n", "    4\n");
    repo.replace(
        "src/net.rs",
        "mod tests {",
        "mod tests {\n    // claim: REQ-2\n    #[test]\n    fn waits() {}",
    );
    assert_eq!(link(&repo, ""), ["REQ-2 src/net.rs::tests::waits"]);
    repo.claims("link").says("Added 0 links; 5 unchanged");
}

#[test]
fn a_marker_that_names_no_claim_only_warns() {
    let code =
        "// claim: REQ-7\nfn a() {}\n// claim: CLM-0001\nfn b() {}\n// claim: REQ-2\nfn c() {}\n";
    let repo = project(&[("a.rs", code)]);
    repo.record("retire REQ-2 -m Gone");
    for command in ["check", "link", "check --format github"] {
        let output = repo
            .claims(command)
            .exits(0)
            .says("no claim has the key REQ-7");
        output.says("CLM-0001 is an id").says("REQ-2 is retired");
    }
    assert_eq!(repo.json("check --changed HEAD")["markers"], Value::Null);
}

#[test]
fn other_tools_markers_are_read() {
    let python = "\
def retry():
    \"\"\"Tries again.

    @relation(REQ-1, scope=function)
    \"\"\"
    # @relation(REQ-2, scope=range_start)
    pause = 2
    # @relation(REQ-2, scope=range_end)

# @relation(skip, scope=range_start)
# @relation(REQ-8, scope=line)
# @relation(skip, scope=range_end)
";
    let script = "\
// r[verify net.wait+2]
describe('wait', () => {
  it('doubles', () => {});
  it('stops', () => {});
});
";
    let java =
        "class Net {\n  // [impl->dsn~retry~1]\n  void retry(int n) {}\n  void retry() {}\n}\n";
    let repo = Sandbox::with(&[
        ("Net.java", java),
        (
            "ci.yml",
            "jobs:\n  # claim: REQ-1\n  retries: 3\n\nname: x\n",
        ),
        ("net.py", python),
        ("net.test.ts", script),
    ]);
    repo.record("add Keyless");
    assert_eq!(repo.json("check")["markers"].as_array().unwrap().len(), 1);
    repo.record(
        "add A --key REQ-1\nadd B --key REQ-2\nadd C --key net.wait\nadd D --key dsn~retry",
    );
    let expected = [
        "dsn~retry Net.java#Net::retry(int)",
        "REQ-1 ci.yml:3",
        "REQ-1 net.py#retry",
        "REQ-2 net.py:6-8",
        "net.wait net.test.ts::wait::doubles",
        "net.wait net.test.ts::wait::stops",
    ];
    assert_eq!(link(&repo, ""), expected);
    assert_eq!(repo.json("link")["problems"], json!([]));
}

#[test]
fn a_property_in_a_report_links_its_test() {
    let repo = project(&[("test_net.py", "def test_limit():\n    pass\n")]);
    let case = |name| {
        format!(
            "<testcase classname='test_net' name='{name}'><properties>\
             <property name='Requirement_IDs' value='REQ-1, REQ-2'/>\
             <property name='request' value='GET'/></properties></testcase>"
        )
    };
    let cases = ["test_limit[1]", "test_limit[2]", "test_gone"]
        .map(case)
        .concat();
    repo.write("../out.xml", format!("<testsuite>{cases}</testsuite>"));
    let expected = [
        "REQ-1 test_net.py::test_limit",
        "REQ-2 test_net.py::test_limit",
    ];
    assert_eq!(link(&repo, "--junit ../out.xml"), expected);
    repo.claims("link --junit ../out.xml")
        .says("2 unchanged")
        .says("test_gone");
    repo.claims("run --junit ../out.xml --verdict")
        .says("(REQ-2) is supported");
}

#[test]
fn a_table_brings_checked_anchors_and_never_pins_them_again() {
    let titled = "it('waits, then stops', () => {});\n";
    let repo = Sandbox::with(&[("src/lib.rs", RUST), ("a.test.js", titled)]);
    let table = "id,text,Evidence,Test\n\
                 R1,Retries,src/lib.rs#retry; src/lib.rs:8-9,gives_up\n\
                 R2,Waits,,\"waits, then stops\"\n";
    import(&repo, table, "");
    assert_eq!(repo.recheck("").len(), 4);
    repo.replace("src/lib.rs", "    3\n", "    1\n");
    repo.record("export -o all.csv");
    let catalog = repo.read("claims.json");
    import(&repo, table, "").says("2 unchanged");
    repo.record("import all.csv");
    assert_eq!(repo.read("claims.json"), catalog);
    assert_eq!(repo.recheck("R1")[0], "changed src/lib.rs:3-6");

    for (good, bad, cause) in [
        (
            "#retry",
            "#absent",
            "row 2, column 'Evidence': nothing in src/lib.rs",
        ),
        ("gives_up", "gives_in", "row 2, column 'Test': no test"),
    ] {
        repo.write("bad.csv", table.replace(good, bad));
        repo.refuses("import bad.csv", cause);
    }
}

#[test]
fn columns_of_notes_are_still_passed_over() {
    let repo = Sandbox::new();
    let table =
        "id,text,Evidence,Test\nR1,Retries,See the lab's report.,Manual\nR2,Waits,N/A,TC-12\n";
    import(&repo, table, "").says("kept as attributes: Evidence, Test");
    repo.write("t.csv", table);
    repo.refuses("import t.csv --map test=Test", "no test in the source");
}

#[test]
fn a_marker_takes_in_all_of_what_it_stands_on_and_nothing_else() {
    let script = "\
// claim: REQ-2
import app from './app';

class Users {
  // claim: REQ-1 and key:REQ-2
  @Get()
  find() {}
}

app.post('/pay', (request) => {
  // claim: REQ-1
  load();

  authorise(request);
});
";
    let python = "\
class A:
    def m(self):
        x = 1
        # claim: REQ-1

    def n(self):
        pass

# claim: REQ-2
# def old():
#     pass

def unrelated():
    pass
";
    let repo = project(&[("a.py", python), ("a.ts", script)]);
    let expected = [
        "REQ-1 a.py#A::m",
        "REQ-2 a.ts",
        "REQ-1 a.ts#Users::find",
        "REQ-2 a.ts#Users::find",
        "REQ-1 a.ts:10-15",
    ];
    assert_eq!(link(&repo, ""), expected);
    repo.claims("check")
        .says("a.py:9: REQ-2 stands above no code");
}

#[test]
fn plain_text_that_was_appended_to_a_utf16_file_has_no_markers() {
    let repo = project(&[("README.md", "# Net\n")]);
    repo.write("net.py", b"\xFF\xFEx\0\n\n\n# claim: REQ-1\n");
    assert_eq!(link(&repo, ""), [""; 0]);
}
