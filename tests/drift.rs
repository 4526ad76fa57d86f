//! Names that a change removes while a document keeps them: the hook, `check` and `audit --since`.

use serde_json::{Value, json};

use crate::audit::all;
use crate::sandbox::Sandbox;
use crate::tools::call;

type Files<'f> = &'f [(&'f str, &'f str)];

const POOL: &str = "def open_pool(size):\n    return size\n";
const RENAMED: &str = "def start_pool(size):\n    return size\n";
const GUIDE: &str = "# Pools\n\nCall `open_pool()` first.\n";

/// A repository with an uncommitted change. An empty file in `after` is deleted.
fn changed(before: Files, after: Files) -> Sandbox {
    let repo = Sandbox::with(before);
    for (path, text) in after {
        if text.is_empty() {
            repo.git(&format!("rm -q {path}"));
        } else {
            repo.write(path, text);
        }
    }
    repo
}

fn renamed_pool() -> Sandbox {
    let before = [("pool.py", POOL), ("README.md", GUIDE)];
    changed(&before, &[("pool.py", RENAMED)])
}

/// Each warning as `KIND NAME PATH:LINE... [> NEW]`.
fn warnings(repo: &Sandbox) -> Vec<String> {
    let word = |value: &Value| value.as_str().unwrap().to_owned();
    let report = repo.claims("--json check --against HEAD").exits(0).json();
    let mut warnings = Vec::new();
    for drift in all(&report, "/drift") {
        let mut words = vec![word(&drift["kind"]), word(&drift["name"])];
        for at in all(drift, "/mentions") {
            words.push(format!("{}:{}", word(&at["path"]), at["lines"]["start"]));
        }
        let successor = drift["likely_new_name"].as_str();
        words.extend(successor.map(|name| format!("> {name}")));
        warnings.push(words.join(" "));
    }
    warnings
}

/// The warnings when a file's text changes, and the README has this one.
fn after_edit(path: &str, old: &str, new: &str, readme: &str) -> Vec<String> {
    let before = [(path, old), ("README.md", readme)];
    warnings(&changed(&before, &[(path, new)]))
}

#[test]
fn the_hook_warns_once_and_lets_the_commit_through() {
    let repo = renamed_pool();
    repo.record("init");
    repo.git("add -A");
    // The hook reads what is staged, not this.
    repo.write("README.md", "# Pools\n");
    repo.run("git commit -qm Rename")
        .exits(0)
        .says("The symbol `open_pool` was removed from pool.py")
        .says("README.md:3")
        .says("probably `start_pool`")
        .says("the commit goes ahead");
    repo.git("restore README.md");
    repo.replace("pool.py", "return size", "return size + 1");
    assert_eq!(repo.run("git commit -qam Grow").exits(0).stderr, "");
}

#[test]
fn a_merge_does_not_repeat_the_warnings_of_its_branch() {
    let repo = renamed_pool();
    repo.git("switch -qc rename");
    repo.commit("Rename");
    repo.git("switch -q main");
    repo.record("init");
    repo.commit("Guard");
    let merge = repo.run("git merge -q --no-edit rename").exits(0);
    assert!(!merge.stderr.contains("open_pool"), "{}", merge.stderr);
}

#[test]
fn check_passes_even_if_strict_and_each_format_has_the_line() {
    let repo = renamed_pool();
    repo.git("switch -qc rename");
    repo.commit("Rename");
    repo.claims("check --strict")
        .exits(0)
        .says("Passed with 1 warning");
    repo.claims("check --format text")
        .exits(0)
        .says("README.md:3: warning: The symbol `open_pool`");
    let sarif = repo.claims("check --format sarif").exits(0).json();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "drift");
    // The server is started in this folder.
    repo.write("src/empty", "");
    let answer = call(&repo, "check", json!({}));
    assert_eq!(answer["ok"], true);
    assert_eq!(answer["drift"][0]["likely_new_name"], "start_pool");
    assert_eq!(repo.json("check --no-history")["drift"], json!([]));
}

#[test]
fn parameters_and_flags_are_noticed() {
    for (path, old, new, readme, expected) in [
        (
            "a.py",
            "def fetch(url, max_hops=3): pass\n",
            "def fetch(url): pass\n",
            "`fetch(url, max_hops=5)`",
            "parameter max_hops README.md:1",
        ),
        (
            "a.py",
            "p.add_argument('--max-idle')\n",
            "p.add_argument('--idle-limit')\n",
            "    tool --max-idle=3",
            "flag --max-idle README.md:1 > --idle-limit",
        ),
        (
            "a.rs",
            "use clap::Parser;\n#[derive(Parser)]\nstruct A {\n#[arg(long)]\nforce: bool }\n",
            "use clap::Parser;\n#[derive(Parser)]\nstruct A {}\n",
            "`git push --force`\n\n`cargo run -- --force`",
            "flag --force README.md:3",
        ),
        (
            "a.sh",
            "case $1 in\n  -q | --quiet) q=1 ;;\nesac\n",
            "echo\n",
            "Pass --quiet.",
            "flag --quiet README.md:1",
        ),
    ] {
        assert_eq!(after_edit(path, old, new, readme), [expected]);
    }
}

#[test]
fn variables_settings_and_scripts_are_noticed() {
    for (path, old, new, readme, expected) in [
        (
            "a.js",
            "start(process.env.POOL_SIZE)\n",
            "start(process.env.POOL_LIMIT)\n",
            "Set POOL_SIZE.",
            "variable POOL_SIZE README.md:1 > POOL_LIMIT",
        ),
        (
            "a.c",
            "#ifdef POOL_NO_THREADS\nint a;\n#endif\n",
            "int a;\n",
            "Define `POOL_NO_THREADS`.",
            "setting POOL_NO_THREADS README.md:1",
        ),
        (
            "package.json",
            r#"{"scripts": {"lint": "x", "test": "y"}}"#,
            r#"{"scripts": {"test": "y"}}"#,
            "We `lint`.\n\n`npm run lint`",
            "script lint README.md:3",
        ),
        (
            "a.ex",
            "  def open_pool(size) do\n  end\n",
            "\n",
            "`open_pool`",
            "symbol open_pool README.md:1",
        ),
    ] {
        assert_eq!(after_edit(path, old, new, readme), [expected]);
    }
}

#[test]
fn each_format_of_document_is_searched() {
    let before = [
        ("a.py", "p.add_argument('--max-idle')\n"),
        ("docs/use.adoc", "== Use\n\n----\ntool --max-idle\n----\n"),
        ("docs/use.rst", "Use\n===\n\n.. option:: --max-idle\n"),
        ("man/tool.1", ".SH OPTIONS\n\\fB\\-\\-max\\-idle\\fR\n"),
    ];
    assert_eq!(
        warnings(&changed(&before, &[("a.py", "pass\n")])),
        ["flag --max-idle docs/use.adoc:4 docs/use.rst:4 man/tool.1:2"]
    );
}

#[test]
fn a_file_is_noticed_by_a_path_that_leads_to_it() {
    let guide = "[Seed](../tools/seed.sh)\n\n`tools/seed.sh`\n\n`your/tools/seed.sh`, `seed.sh`\n\n\
                 `tools/local.ini`\n";
    let before = [
        ("tools/seed.sh", "echo\n"),
        ("tools/local.ini", "a\n"),
        ("docs/use.md", guide),
    ];
    let after = [
        ("tools/seed.sh", ""),
        ("bin/seed.sh", "echo\n"),
        ("tools/local.ini", ""),
        (".gitignore", "*.ini\n"),
    ];
    assert_eq!(
        warnings(&changed(&before, &after)),
        ["file tools/seed.sh docs/use.md:1 docs/use.md:3 > bin/seed.sh"]
    );
}

#[test]
fn a_name_lives_while_any_source_has_it_outside_a_comment() {
    for (path, text, count) in [
        ("other.py", "from pools import open_pool\n", 0),
        ("other.lua", "open_pool(3)\n", 0),
        ("vendor/pools/a.py", POOL, 0),
        ("other.py", "# Unlike open_pool.\n", 1),
        ("other.py", "reopen_pool(3)\n", 1),
        ("po/de.po", "msgid \"open_pool failed\"\n", 1),
    ] {
        let before = [("pool.py", POOL), ("README.md", GUIDE), (path, text)];
        let repo = changed(&before, &[("pool.py", "")]);
        assert_eq!(warnings(&repo).len(), count, "{text}");
    }
}

#[test]
fn what_was_never_the_projects_own_name_is_spared() {
    for (old, new, readme) in [
        ("def drain(): pass\n", "pass\n", "Call `drain()`."),
        ("a = 1  # open_pool\n", "a = 1\n", GUIDE),
        ("pools.open_pool(3)\n", "pass\n", GUIDE),
        ("run(['tar', '--sparse'])\n", "pass\n", "Uses `--sparse`."),
        ("class GitHub: pass\n", "pass\n", "We are on GitHub."),
        ("def f(user_id): pass\n", "pass\n", "`log(user_id)`"),
        (
            "max_size = 1\n",
            "pass\n",
            "    let max_size = 2\n    f(max_size)",
        ),
        (
            "os.getenv('APP_POOL_SIZE')\n",
            "class Settings(Base):\n    pool_size = 3\n",
            "Set `APP_POOL_SIZE`.",
        ),
    ] {
        assert_eq!(after_edit("a.py", old, new, readme), [""; 0], "{old}");
    }
}

#[test]
fn a_name_may_move_into_a_dependency() {
    let before = [("pool.py", POOL), ("README.md", GUIDE)];
    let after = [
        ("pool.py", "from poolkit import *\n"),
        ("requirements.txt", "poolkit==1.0\n"),
    ];
    assert_eq!(warnings(&changed(&before, &after)), [""; 0]);
}

#[test]
fn records_of_the_past_are_spared() {
    let guide = "# Pools\n\n`open_pool` was removed in 2.0.\n\n\
                 Write `start_pool` for `open_pool`.\n\n\
                 - [x] Add `open_pool`\n\n## Upgrading\n\nCall `open_pool`.\n";
    let before = [
        ("pool.py", POOL),
        ("README.md", guide),
        ("CHANGELOG.md", GUIDE),
        ("docs/upgrading.md", GUIDE),
        ("docs/adr/0001-pools.md", GUIDE),
        ("docs/archive/pools.md", GUIDE),
        (
            "docs/pools.rst",
            ".. versionchanged:: 2\n\n   Not ``open_pool``.\n",
        ),
    ];
    let repo = changed(&before, &[("pool.py", RENAMED)]);
    assert_eq!(warnings(&repo), [""; 0]);
}

#[test]
fn a_team_can_ignore_a_document_or_switch_the_rule_off() {
    let before = [
        ("pool.py", POOL),
        ("README.md", GUIDE),
        ("docs/a.md", GUIDE),
    ];
    let repo = changed(&before, &[("pool.py", RENAMED)]);
    repo.git("config claims.audit.ignore README.md");
    assert_eq!(
        warnings(&repo),
        ["symbol open_pool docs/a.md:3 > start_pool"]
    );
    repo.git("config claims.rule.drift.severity high");
    repo.claims("audit --since HEAD")
        .exits(1)
        .says("docs/a.md:3");
    repo.claims("check --against HEAD --strict").exits(0);
    repo.git("config claims.rule.drift.severity off");
    assert_eq!(warnings(&repo), [""; 0]);
}

#[test]
fn a_file_that_cannot_be_read_is_said_and_does_not_block() {
    let before = [("pool.py", POOL), ("README.md", GUIDE), ("b.py", "b = 1\n")];
    let repo = changed(&before, &[("pool.py", RENAMED)]);
    repo.git("add -A");
    let blob = repo.git("rev-parse HEAD:b.py");
    let object = format!(".git/objects/{}/{}", &blob[..2], &blob[2..]);
    std::fs::remove_file(repo.dir.join(object)).unwrap();
    repo.claims("hook pre-commit")
        .exits(0)
        .says("Documents were not checked for removed names: b.py");
}

#[test]
fn an_audit_since_a_revision_has_one_new_finding_for_the_name() {
    let flags = "p.add_argument('--size')\np.add_argument('--force')\n";
    let before = [
        ("pyproject.toml", "[project.scripts]\ntool = \"a:main\"\n"),
        ("a.py", flags),
        ("README.md", "# Tool\n\nRun `tool --force` to overwrite.\n"),
    ];
    let repo = changed(&before, &[("a.py", "p.add_argument('--size')\n")]);
    repo.commit("Never overwrite");
    let rules = |arguments: &str| -> Vec<(Value, Value)> {
        let registry = repo.json(arguments);
        let findings = all(&registry, "/gap/findings").iter();
        let about_it = findings.filter(|it| it["title"].as_str().unwrap().contains("--force"));
        about_it
            .map(|it| (it["rule"].clone(), it["new"].clone()))
            .collect()
    };
    assert_eq!(rules("audit"), [(json!("absent"), Value::Null)]);
    assert_eq!(
        rules("audit --since HEAD^"),
        [(json!("drift"), json!(true))]
    );
    repo.write(
        "../audit.json",
        repo.json("audit --since HEAD^").to_string(),
    );
    repo.record("audit --validate ../audit.json");
}

#[test]
fn a_name_that_a_tool_now_makes_is_no_drift() {
    let (make, clap) = ("check-all:\n\tls\n", "fn f() { x.long(\"dry-run\"); }\n");
    let getter = "class Order { int total; int getTotal() { return total; } }\n";
    let getenv = "package a\nfunc f() { os.Getenv(\"APP_HOST\") }\n";
    let cases = [
        (
            "Makefile",
            make,
            "check-%:\n\tls\n",
            "lint:\n",
            "make check-all",
        ),
        (
            "Makefile",
            make,
            "include more.mk\n",
            "lint-%:\n",
            "make check-all",
        ),
        (
            "a.rs",
            clap,
            "struct A {\n#[arg(long)]\ndry_run: bool }\n",
            "struct A { dry_run: bool }\n",
            "--dry-run",
        ),
        (
            "A.java",
            getter,
            "@lombok.Getter class Order { int total; }\n",
            "class Order { int total; }\n",
            "getTotal()",
        ),
        (
            "a.go",
            getenv,
            "package a\nfunc f() { viper.AutomaticEnv() }\n",
            "package a\n",
            "APP_HOST",
        ),
    ];
    for (path, old, made, gone, name) in cases {
        let readme = format!("# A\n\nUse `{name}`.\n");
        assert_eq!(after_edit(path, old, made, &readme), [""; 0], "{made}");
        assert_eq!(after_edit(path, old, gone, &readme).len(), 1, "{gone}");
    }
}
