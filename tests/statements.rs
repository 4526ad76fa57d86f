//! What becomes a statement, a journey or a Principle, and what is said of each name.

use serde_json::{Value, json};

use crate::audit::all;
use crate::sandbox::Sandbox;

fn read(path: &str, text: &str) -> Value {
    Sandbox::with(&[(path, text)]).json(&format!("audit {path}"))
}

fn word<'v>(value: &'v Value, key: &str) -> &'v str {
    value[key].as_str().unwrap()
}

/// Each path, symbol and script in the document, as `role name`.
fn names(path: &str, text: &str) -> Vec<String> {
    let registry = read(path, text);
    let mut names = Vec::new();
    for statement in all(&registry, "/plan/statements") {
        for named in all(statement, "/names") {
            if let Some(name) = named["path"].as_str().or(named["name"].as_str()) {
                names.push(format!("{} {name}", word(named, "role")));
            }
        }
    }
    names
}

/// Each statement as `requirement claimed: text`.
fn statements(path: &str, text: &str) -> Vec<String> {
    let brief = |it: &Value| {
        let [requirement, claimed, text] = ["requirement", "claimed", "text"].map(|k| word(it, k));
        format!("{requirement} {claimed}: {text}")
    };
    let registry = read(path, text);
    all(&registry, "/plan/statements")
        .iter()
        .map(brief)
        .collect()
}

#[test]
fn what_stands_under_a_task_is_part_of_it() {
    let bare = "- [x] 1. Take tips\n";
    let full = "- [x] 1. Take tips\n  - Create TipJar component\n    - `round_up` rounds\n\n  \
        File: `src/tips.ts`\n\n  - _Leverage: src/till.ts_\n\nThat is all of `src/other.ts`.\n";
    let task = &read("tasks.md", full)["plan"]["statements"][0];
    let details = [
        "Create TipJar component",
        "`round_up` rounds",
        "File: `src/tips.ts`",
        "Leverage: src/till.ts",
    ];
    assert_eq!(task["details"], json!(details));
    assert_eq!(
        task["id"],
        read("tasks.md", bare)["plan"]["statements"][0]["id"]
    );
    let expected = [
        "subject TipJar",
        "mentioned round_up",
        "mentioned src/tips.ts",
        "tentative src/till.ts",
    ];
    assert_eq!(names("tasks.md", full), expected);
}

#[test]
fn what_a_task_deletes_is_not_promised() {
    let tasks = "\
- [x] Task 1: Remove the pager
  - File: `src/pager.ts`
  - Create `src/scroll.ts`
  - [x] `src/pages.ts`
- [x] Task 2: Tidy up
  - File: `src/stays.ts`
  - File: `src/goes.ts`
  - Action: Delete the entire file
  - Delete these:
    - `src/listed.ts`
";
    let expected = [
        "outgoing src/pager.ts",
        "subject src/scroll.ts",
        "outgoing src/pages.ts",
        "mentioned src/stays.ts",
        "outgoing src/goes.ts",
        "outgoing src/listed.ts",
    ];
    assert_eq!(names("tasks.md", tasks), expected);
}

#[test]
fn a_tick_for_work_that_was_let_go_claims_nothing() {
    let tasks = "- [x] Cache (deferred)\n  - [x] Create `a.py`\n\
        - [x] Queue\n  - Skipped: there is no broker\n- [x] Mail\n";
    let expected = [
        "deferred not-started: Cache (deferred)",
        "deferred not-started: Create `a.py`",
        "optional no-claim: Queue",
        "required documented-complete: Mail",
    ];
    assert_eq!(statements("tasks.md", tasks), expected);
    assert_eq!(names("tasks.md", tasks), ["waived a.py"]);
}

#[test]
fn only_words_about_versions_put_names_in_the_past() {
    let guide = "## Database migrations\n\nRun `a_b`.\n\nChanged in version 2.0:\n\n\
        - `c_d` went\n\nRun `e_f`.\n\n## Upgrading\n\n### Hooks\n\nRun `g_h`.\n";
    let expected = ["mentioned a_b", "past c_d", "mentioned e_f", "past g_h"];
    assert_eq!(names("README.md", guide), expected);
    assert_eq!(
        names("docs/version-history.md", "Run `a_b`.\n"),
        ["past a_b"]
    );
    let tasks = "# Migration from Redux\n\n## Price comparison\n\n- [x] Create `a.ts`\n";
    assert_eq!(names("tasks.md", tasks), ["subject a.ts"]);
}

#[test]
fn a_tutorial_has_its_own_scripts_and_files_but_our_variables() {
    let guide = "# Kiln\n\n## Start\n\n```sh\nmkdir pots && cd pots\n```\n\n## Fire it\n\n\
        ```sh\nKILN_HEAT=9 npm run fire\n```\n\n## Development\n\n```sh\nnpm run lint\n```\n\n\
        Save this as `glaze.sh`, and make it a recipe:\n\n```make\nglaze: pots\n\techo\n```\n\n\
        ```sh\n./glaze.sh\nmake glaze\n```\n";
    let expected = [
        "mentioned KILN_HEAT",
        "foreign fire",
        "mentioned lint",
        "shown glaze.sh",
        "shown glaze.sh",
        "shown glaze",
    ];
    assert_eq!(names("README.md", guide), expected);
}

#[test]
fn a_clone_is_ours_unless_the_guide_shows_otherwise() {
    let guide = "# Kiln\n\n```sh\ngit clone https://example.com/a/clay.git\nmake install\n\
        git clone https://example.com/a/kiln\nmake test\n```\n";
    assert_eq!(
        names("README.md", guide),
        ["foreign install", "mentioned test"]
    );
    let guide = "# Kiln\n\n```sh\ngit clone https://example.com/a/oven\ncd oven\nmake test\n```\n";
    assert_eq!(names("README.md", guide), ["mentioned test"]);
}

#[test]
fn journeys_are_read_under_plain_headings() {
    let spec = "## User journeys\n\n### Book a kiln\n\n1. She picks a day\n2. She pays quickly\n\n\
        ## Core flows\n\n**Cancel**\n\n1. He opens the booking\n\n\
        ## Data flow\n\n1. Rows are sent\n";
    let registry = read("spec.md", spec);
    let brief = |it: &Value| format!("{} {}", word(it, "title"), all(it, "/steps").len());
    let journeys: Vec<String> = all(&registry, "/plan/journeys").iter().map(brief).collect();
    assert_eq!(journeys, ["Book a kiln 2", "Cancel 1"]);
}

#[test]
fn a_journey_without_a_list_has_its_paragraphs_for_steps() {
    let spec = "## User journeys\n\nThere are two.\n\n### Book\n\nShe picks a day.\n\nShe pays.\n\n\
        ### Cancel\n\nThis is rare.\n\n1. He calls\n";
    let expected = ["She picks a day.", "She pays.", "He calls"];
    let expected = expected.map(|step| format!("required no-claim: {step}"));
    assert_eq!(statements("spec.md", spec), expected);
}

#[test]
fn a_ticked_task_in_a_guide_is_no_step_for_its_reader() {
    let guide = "- [x] Create `src/pay.py`\n\nCreate `try.py` and run it.\n";
    assert_eq!(
        names("README.md", guide),
        ["subject src/pay.py", "shown try.py"]
    );
}

#[test]
fn principles_are_read_under_plain_headings() {
    let spec = "## 2. Our principles\n\n- Data stays on the device\n\n### One way to pay\n\n\
        Why so.\n\n## Scope\n\nIt MUST print.\n";
    let registry = read("spec.md", spec);
    let statements = all(&registry, "/plan/statements").iter();
    let principles = statements.filter(|it| it["principle"] == true);
    let texts: Vec<&str> = principles.map(|it| word(it, "text")).collect();
    assert_eq!(texts, ["Data stays on the device", "One way to pay"]);
}

#[test]
fn prose_puts_things_off_and_rules_them_out() {
    let spec = "It MUST print. Refunds are deferred to v2.\n\n**Out of scope:**\n\n- Gift cards\n\n\
        Future work:\n\n- Loyalty points\n\nIt MUST total.\n";
    let expected = [
        "required no-claim: It MUST print.",
        "deferred not-started: Refunds are deferred to v2.",
        "rejected no-claim: Gift cards",
        "deferred not-started: Loyalty points",
        "required no-claim: It MUST total.",
    ];
    assert_eq!(statements("spec.md", spec), expected);
}

#[test]
fn statements_that_are_about_different_things_do_not_contradict() {
    let spec = "## Build\n\n- MUST end within 10 minutes\n\n## Deploy\n\n\
        - MUST end within 15 minutes\n\n## Orders\n\n\
        If an order is paid, it MUST ship. If an order is not paid, it MUST NOT ship.\n\n\
        Clients MUST speak TLS 1.3. Clients MUST NOT speak TLS 1.0.\n";
    assert_eq!(read("spec.md", spec)["plan"]["findings"], json!([]));
}

#[cfg(unix)]
#[test]
fn a_link_may_lead_through_a_symlink_into_a_submodule_or_to_the_catalog() {
    let links = "[a](manual/a.md) [b](vendored/b.md) [c](claims.json) [d](docs/d.md)\n";
    let repo = Sandbox::with(&[("README.md", links), ("docs/a.md", "# A\n")]);
    repo.claims("init").exits(0);
    repo.run("ln -s docs manual").exits(0);
    repo.git("add -A");
    let commit = "1".repeat(40);
    repo.git(&format!(
        "update-index --add --cacheinfo 160000,{commit},vendored"
    ));
    let registry = repo.json("audit --staged");
    let findings = all(&registry, "/gap/findings").iter();
    let titles: Vec<&str> = findings.map(|it| word(it, "title")).collect();
    assert_eq!(
        titles,
        ["A link leads to `docs/d.md`, which does not exist"]
    );
}

#[test]
fn a_keyword_inside_a_name_is_none() {
    let repo = Sandbox::with(&[
        ("spec.md", "## Non-goals\n\n- `shallow_copy`\n"),
        ("copying.py", "def shallow_copy(x):\n    return x[:]\n"),
    ]);
    let registry = repo.json("audit");
    let finding = &registry["gap"]["findings"][0];
    assert_eq!(finding["rule"], "rejected-but-present");
}

#[test]
fn an_archive_may_lie_at_the_root() {
    for (folder, is_archived) in [
        ("archive", true),
        ("docs/archived", true),
        ("unarchive", false),
    ] {
        let registry = read(&format!("{folder}/tasks.md"), "- [x] Create `a.py`\n");
        let task = &registry["plan"]["statements"][0];
        assert_eq!(task["archived"], is_archived, "{folder}");
    }
}

#[test]
fn requirement_11_is_not_criterion_1_1() {
    let requirements = "### Requirement 1\n\n1. The system SHALL save drafts\n";
    let tasks = "- [x] 1. Print pages\n  - _Requirements: 11_\n";
    let repo = Sandbox::with(&[
        (".kiro/specs/pages/requirements.md", requirements),
        (".kiro/specs/pages/tasks.md", tasks),
    ]);
    let registry = repo.json("audit");
    assert_eq!(registry["plan"]["statements"][0]["tasks"], json!([]));
    assert_eq!(registry["plan"]["findings"][0]["rule"], "unspecified");
}
