//! A block in a document that has to show what a command prints.

use crate::sandbox::Sandbox;

const README: &str = "\
# Kiln

## Usage

```console
$ sh kiln.sh
kiln ...
  -h  Help
  -v  Version
```

## Errors

```
no such flag
```
";
const PROGRAM: &str = "\
touch ../ran
[ $# = 0 ] || { echo 'no such flag' >&2; exit 2; }
echo Building >&2
echo \"kiln $$\"
echo '  -h  Help'
echo '  -v  Version'
";

fn project(place: &str) -> Sandbox {
    let repo = Sandbox::with(&[("README.md", README), ("kiln.sh", PROGRAM)]);
    repo.on(
        "main",
        &format!("init\nadd --from {place} --output-of 'sh kiln.sh'"),
    );
    repo
}

#[test]
fn only_run_executes_and_it_shows_the_command_first() {
    let repo = project("README.md#usage");
    repo.claims("recheck")
        .exits(0)
        .says("never run: $ sh kiln.sh");
    repo.record("check\nshow 1\nstatus\nassert 1\nrun --dry-run");
    repo.write(
        "../report.xml",
        "<testsuite><testcase name='a'/></testsuite>",
    );
    repo.record("run --junit ../report.xml");
    assert!(!repo.dir.join("../ran").exists());

    let run = repo
        .claims("run --verdict")
        .exits(0)
        .says("CLM-0001 is supported");
    assert!(run.stderr.starts_with("$ sh kiln.sh\n"), "{run}");
    repo.commit("Record");
    let catalog = repo.read("claims.json");
    repo.record("run --verdict\ncheck --strict");
    assert_eq!(repo.read("claims.json"), catalog);
    let head = repo.git("rev-parse --short=10 HEAD");
    repo.claims("recheck").says(&format!(" at {head}: $ sh"));
}

#[test]
fn another_output_fails_until_the_block_is_mended() {
    let repo = project("README.md:7-9");
    repo.on("main", "run --verdict");
    repo.write("kiln.sh", format!("{PROGRAM}echo '  -q  Quiet'\n"));
    repo.commit("Add a flag");
    let run = repo.claims("run --verdict").exits(1).says("+   -q  Quiet");
    run.says("README.md:5-10 is not what")
        .says("CLM-0001 is refuted");
    assert_eq!(repo.recheck(""), ["overturned README.md:5-10"]);
    repo.commit("Record");

    repo.replace("README.md", "Version\n", "Version\n  -q  Quiet\n");
    assert_eq!(repo.recheck(""), ["changed README.md:5-11"]);
    repo.refuses("reaffirm 1 -m Looked", "cannot reaffirm");
    repo.claims("run --verdict").exits(0).says("is supported");
    assert_eq!(repo.recheck(""), ["current README.md:5-11"]);
    repo.claims("check --strict").exits(0);
}

#[test]
fn a_line_that_is_added_to_the_block_is_compared_too() {
    let repo = project("README.md:6-9");
    repo.on("main", "run --verdict");
    repo.replace("README.md", "Version\n", "Version\n  -x  Never built\n");
    assert_eq!(repo.json("list")["claims"][0]["stale"], true);
    repo.claims("run").exits(1).says("-   -x  Never built");
    repo.replace("README.md", "  -x  Never built\n", "");
    repo.replace("README.md", "# Kiln\n", "# Kiln\n\nFires.\n");
    repo.claims("run").exits(0);
    assert_eq!(repo.recheck(""), ["moved README.md:7-12"]);
}

#[test]
fn an_example_of_an_error_may_fail_and_a_missing_program_is_no_answer() {
    let repo = project("README.md#usage");
    repo.record("attach 1 README.md#errors --output-of 'sh kiln.sh -x'\nrun");
    repo.record("attach 1 README.md#errors --output-of 'no-such-program | cat'");
    repo.claims("run --verdict").exits(2).says("gave no answer");
    assert_eq!(repo.json("list")["claims"][0]["verdict"], "unverified");
}

#[test]
fn a_commit_is_run_in_a_checkout_of_its_own() {
    let repo = project("README.md#usage");
    repo.write("kiln.sh", "echo broken\n");
    repo.claims("run --at HEAD").exits(0);
    repo.claims("run").exits(1);
}

#[test]
fn a_block_that_cannot_fail_or_is_gone_never_passes() {
    let repo = project("README.md#usage");
    repo.write("any.txt", "...\n");
    repo.refuses("attach 1 any.txt --output-of true", "nothing but ...");
    repo.refuses(
        "attach 1 README.md#kiln --output-of true",
        "exactly one fenced block",
    );
    repo.replace(
        "README.md",
        "kiln ...\n  -h  Help\n  -v  Version\n",
        "...\n",
    );
    repo.claims("run").exits(2).says("nothing but ...");
    repo.write("README.md", "# Kiln\n\n## Build\n\n```\nmake\n```\n");
    repo.claims("run").exits(2).says("cannot be found");
    assert_eq!(repo.recheck(""), ["missing README.md"]);
}

#[test]
fn the_end_of_a_block_is_watched_without_its_start() {
    let repo = Sandbox::with(&[("README.md", README), ("kiln.sh", PROGRAM)]);
    repo.record("add --from README.md:8-9 --output-of 'sh kiln.sh | tail -n +2'\nrun");
    repo.replace("README.md", "Version\n", "Version\n  -x  Never built\n");
    repo.claims("run").exits(1).says("- -x  Never built");
    repo.replace("kiln.sh", "Version", "Version\n  -x  Never built");
    repo.claims("run").exits(0);
}

#[test]
fn support_takes_the_tests_as_well_as_the_output() {
    let repo = project("README.md#usage");
    repo.write("test_kiln.py", "def test_fires():\n    pass\n");
    repo.record("attach 1 --test test_fires");
    repo.claims("run --no-tests --verdict")
        .exits(0)
        .says("not all its tests ran");
    let report = "<testsuite><testcase classname='test_kiln' name='test_fires'/></testsuite>";
    repo.write("../report.xml", report);
    repo.claims("run --junit ../report.xml --verdict")
        .says("not all its tests ran");
    assert_eq!(repo.json("list")["claims"][0]["verdict"], "unverified");
}

#[test]
fn only_help_may_be_wrapped_anew() {
    let block = "```\n-j  How many\n    jobs\n```\n";
    let repo = Sandbox::with(&[("README.md", block), ("a.sh", "echo '-j How many jobs'\n")]);
    repo.record("add --from README.md:1-4 --output-of 'sh a.sh --help'\nrun");
    repo.replace("a.sh", "many", "few");
    repo.claims("run").exits(1);
    repo.replace("a.sh", "few", "many");
    repo.record("add --from README.md:1-4 --output-of 'sh a.sh'");
    repo.claims("run")
        .exits(1)
        .says("not what `sh a.sh` prints");
}

#[test]
fn a_command_is_announced_in_the_colours_that_were_asked_for() {
    let repo = Sandbox::with(&[("README.md", "# Kiln\n\n## Usage\n\n```\nkiln\n```\n")]);
    repo.record("add 'It says its name' --from README.md#usage --output-of 'echo kiln'");
    repo.claims("--color always run --no-tests")
        .says("\u{1b}[1m$\u{1b}[0m echo kiln");
}
