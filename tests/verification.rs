//! What it takes to call something absent, and what the verification pass makes of that.

use serde_json::{Value, json};

use crate::audit::all;
use crate::sandbox::Sandbox;

const MANIFEST: (&str, &str) = (
    "package.json",
    r#"{"name": "loom", "bin": {"loom": "cli.js"}, "scripts": {"lint": "x"}}"#,
);
const PROGRAM: (&str, &str) = ("cli.js", "program.option('--warp').option('--weft');\n");

fn brief(fate: &str, finding: &Value) -> String {
    let name = finding["title"]
        .as_str()
        .unwrap()
        .split('`')
        .nth(1)
        .unwrap();
    match finding["remark"].as_str() {
        Some(remark) => format!("{fate} {name}: {remark}"),
        None => format!("{fate} {name}"),
    }
}

/// What became of each name that was called absent.
fn fates(repo: &Sandbox) -> Vec<String> {
    let registry = repo.json("audit");
    let mut fates = Vec::new();
    for finding in all(&registry, "/gap/findings") {
        if finding["rule"] == "absent" {
            fates.push(brief(finding["severity"].as_str().unwrap(), finding));
        }
    }
    let withdrawn = all(&registry, "/gap/withdrawn").iter();
    fates.extend(withdrawn.map(|finding| brief("withdrawn", finding)));
    fates
}

fn guide(text: &str) -> String {
    format!("# Loom\n\n## Usage\n\n{text}\n")
}

#[test]
fn a_trace_in_any_language_and_spelling_clears_a_name() {
    let readme = guide("Run `loom --warp --double-knot --slip-stitch`.");
    let unread = ("lib/knots.zig", "const doubleKnot = true;\n");
    let repo = Sandbox::with(&[MANIFEST, PROGRAM, unread, ("README.md", &readme)]);
    assert_eq!(fates(&repo), ["medium --slip-stitch"]);
}

#[cfg(unix)]
#[test]
fn the_search_in_a_finding_can_be_run_again() {
    let readme = guide("Run `loom --slip-stitch`.");
    let repo = Sandbox::with(&[MANIFEST, PROGRAM, ("README.md", &readme)]);
    let registry = repo.json("audit");
    let mut summaries = all(&registry, "/evidence").iter().map(|it| &it["summary"]);
    let search = summaries.find_map(|it| Some(it.as_str()?.split_once(": git ")?.1));
    let search = format!("git {}", search.unwrap());
    repo.run(&search).exits(1);
    repo.write("cli.js", "const SLIP_STITCH = 1;\n");
    repo.run(&search).exits(0);
}

#[test]
fn only_a_lost_definition_is_a_removal() {
    let readme = guide("It reads `YARN_PLY` and `SPOOL_SIZE`.");
    let repo = Sandbox::with(&[
        ("app.py", "# Not like YARN_PLY.\nos.getenv('SPOOL_SIZE')\n"),
        (".env.example", "SPOOL_SIZE=2\n"),
        ("README.md", &readme),
    ]);
    repo.write("app.py", "os.getenv('BOBBINS')\n");
    repo.commit("Tidy");
    assert_eq!(fates(&repo), ["medium SPOOL_SIZE"]);
}

#[test]
fn a_file_is_followed_through_renames_with_edits() {
    let text = "card the wool\nspin the yarn\ndye the skein\nweave the cloth\n";
    let repo = Sandbox::with(&[
        ("src/steps.vue", text),
        ("src/other.vue", "something else\n"),
        (
            "TODO.md",
            "- [x] Create `src/steps.vue`\n- [x] Create `src/other.vue`\n",
        ),
    ]);
    repo.git("rm -q src/steps.vue src/other.vue");
    repo.write("src/stages.vue", format!("{text}full it\n"));
    repo.commit("Rename");
    repo.git("rm -q src/stages.vue");
    repo.write("web/process.vue", format!("{text}press it\n"));
    repo.commit("Rename again");
    let expected = ["low src/other.vue: It was built, and later work took it out."];
    assert_eq!(fates(&repo), expected);
}

#[test]
fn a_missing_file_matters_only_if_its_work_is_nowhere() {
    let tasks = "- [x] Create `src/DyeBath.ts`\n- [x] Create `src/Shuttle.ts`\n\
                 - [x] Create `src/heddle_service.ts`\n- [x] Create `src/gen/tables.ts`\n\
                 - [x] Create `src/treadle.ts`\n";
    let repo = Sandbox::with(&[
        ("web/dye-bath.tsx", "export const vats = 2;\n"),
        (
            "src/parts.ts",
            "class Shuttle {}\nfunction liftHeddles() {}\n",
        ),
        ("src/.gitignore", "gen/\n"),
        ("TODO.md", tasks),
    ]);
    let expected = [
        "medium src/treadle.ts",
        "low src/heddle_service.ts: \
         The work may be there under another name: liftHeddles in src/parts.ts.",
        "withdrawn src/DyeBath.ts: web/dye-bath.tsx has that name.",
        "withdrawn src/Shuttle.ts: src/parts.ts defines it.",
        "withdrawn src/gen/tables.ts: src/.gitignore keeps that path out of the repository.",
    ];
    assert_eq!(fates(&repo), expected);

    let registry = repo.json("audit");
    let assessments = all(&registry, "/gap/assessments").iter();
    let states: Vec<&Value> = assessments.map(|it| &it["implementation"]).collect();
    let expected = json!(["unknown", "unknown", "absent", "unknown", "absent"]);
    assert_eq!(json!(states), expected);
    assert_eq!(all(&registry, "/coverage/examined").len(), 5);
}

#[test]
fn later_work_supersedes_a_task_and_not_a_guide() {
    let repo = Sandbox::with(&[
        ("app.py", "os.getenv('SPOOL_SIZE')\n"),
        ("TODO.md", "- [x] Read `SPOOL_SIZE`\n"),
    ]);
    repo.write("app.py", "print(2)\n");
    repo.commit("Fix the size");
    assert_eq!(
        fates(&repo),
        ["low SPOOL_SIZE: It was built, and later work took it out."]
    );
    repo.write("docs/guide.md", guide("Set `SPOOL_SIZE`."));
    assert_eq!(fates(&repo), ["medium SPOOL_SIZE"]);
}

#[test]
fn a_file_that_came_and_went_on_a_branch_was_built() {
    let task = ("TODO.md", "- [x] Write `e2e/dyeing.spec.ts`\n");
    let repo = Sandbox::with(&[("src/dyeing.ts", "export const vats = 2;\n"), task]);
    assert_eq!(fates(&repo), ["medium e2e/dyeing.spec.ts"]);
    repo.git("checkout -qb vats");
    repo.write("e2e/dyeing.spec.ts", "dye();\n");
    repo.commit("Test it");
    repo.git("rm -q e2e/dyeing.spec.ts");
    repo.commit("Drop the test");
    repo.git("checkout -q main");
    repo.git("merge -q --no-ff vats -m Merge");
    assert_eq!(
        fates(&repo),
        ["low e2e/dyeing.spec.ts: It was built, and later work took it out."]
    );
}

#[test]
fn a_variable_must_be_shown_to_be_ours() {
    let readme = guide("- `LOOM_WIDTH` is ours\n- `HTTPS_PROXY` is not\n- `MILL_KEY` may be");
    let reader = ("env.js", "use(process.env.LOOM_HOME);\n");
    let repo = Sandbox::with(&[MANIFEST, reader, ("README.md", &readme)]);
    let expected = [
        "medium LOOM_WIDTH",
        "low MILL_KEY: It may be another program's name.",
        "withdrawn HTTPS_PROXY: Other programs or libraries supply that name.",
    ];
    assert_eq!(fates(&repo), expected);
}

#[test]
fn a_script_is_ours_on_a_page_for_contributors() {
    let repo = Sandbox::with(&[
        MANIFEST,
        ("CONTRIBUTING.md", &guide("Run `npm run tidy`.")),
        ("docs/hosting.md", &guide("Run `npm run ship`.")),
        (
            "docs/development-report.md",
            &guide("Run `npm run survey`."),
        ),
    ]);
    let expected = [
        "medium npm run tidy",
        "low npm run survey: The document records a moment, and is not kept up.",
        "low npm run ship: It may be another program's name.",
    ];
    assert_eq!(fates(&repo), expected);
}

#[test]
fn a_task_runners_manual_shows_its_readers_recipes() {
    let repo = Sandbox::with(&[
        ("Cargo.toml", "[package]\nname = \"make\"\n"),
        ("src/main.rs", "fn main() {}\n"),
        ("Makefile", "lint:\n\ttrue\n"),
        ("README.md", &guide("Run `make scarf`.")),
    ]);
    let expected = ["withdrawn make scarf: The document speaks of its reader's own project."];
    assert_eq!(fates(&repo), expected);
}

#[test]
fn a_framework_that_cannot_be_read_is_one_limit_and_no_finding() {
    let readme = guide("Run `loom --warp --plain --twill --satin --basket --herringbone`.");
    let table = (
        "weaves.js",
        "declare(['plain', 'twill', 'satin', 'basket']);\n",
    );
    let repo = Sandbox::with(&[MANIFEST, PROGRAM, table, ("README.md", &readme)]);
    let expected = ["withdrawn --herringbone: Most documented flags cannot be looked up here."];
    assert_eq!(fates(&repo), expected);
    let said = repo.claims("audit --json").stdout;
    assert!(said.contains("Most documented flags (5 of 6)"), "{said}");
}

#[test]
fn a_definition_that_a_finding_is_against_is_no_agreement() {
    let repo = Sandbox::with(&[
        ("app/loom.py", "class Loom:\n    pass\n"),
        ("TODO.md", "- [x] Add the `Loom` class\n"),
    ]);
    assert_eq!(
        repo.json("audit")["gap"]["findings"][0]["rule"],
        "agreement"
    );
    let tasks = "- [x] Add the `Loom` class\n- [x] Give `Loom` a `weave()` method\n";
    repo.write("TODO.md", tasks);
    let registry = repo.json("audit");
    let findings = all(&registry, "/gap/findings").iter();
    let rules: Vec<&Value> = findings.map(|finding| &finding["rule"]).collect();
    assert_eq!(rules, ["missing-members"]);
}

#[test]
fn a_file_that_was_given_up_says_nothing_of_its_tasks() {
    let tasks = "- [x] Implement pattern loading in `src/card.rs`\n\
                 - [x] Report a jam in `src/card.rs`\n\
                 - [x] Create `src/beam/ratchet.rs`\n- [x] Create `src/utils.rs`\n\
                 - [x] Create `src/reed.rs`\n- [x] Create `src/temple.rs`\n";
    let repo = Sandbox::with(&[
        ("src/beam.rs", "fn read_pattern() {}\n"),
        ("web/reed.ts", "export const dents = 2;\n"),
        ("TODO.md", tasks),
    ]);
    let elsewhere = "The work may be there under another name:";
    let expected = [
        "medium src/temple.rs".into(),
        format!("low src/card.rs: {elsewhere} read_pattern in src/beam.rs."),
        format!("low src/beam/ratchet.rs: {elsewhere} beam in src/beam.rs."),
        "low src/utils.rs: The task does not say what work to look for.".into(),
        format!("low src/reed.rs: {elsewhere} reed in web/reed.ts."),
    ];
    assert_eq!(fates(&repo), expected);
}

#[test]
fn a_withdrawn_finding_is_explained_with_its_reason() {
    let repo = Sandbox::with(&[
        ("web/dye-bath.ts", "export const vats = 2;\n"),
        ("TODO.md", "- [x] Create `web/DyeBath.ts`\n"),
    ]);
    repo.claims("audit --explain TODO.md:1")
        .says("withdrawn  TODO.md:1")
        .says("web/dye-bath.ts has that name.");
}

#[test]
fn a_symbol_matters_only_if_the_code_has_no_word_of_its_subject() {
    let tasks = "- [x] Implement `measureSelvedge()`\n- [x] Implement `loadBobbin()`\n";
    let code = "function selvedgeWidth() {}\nfunction loadYarn() {}\n";
    let repo = Sandbox::with(&[("src/cloth.ts", code), ("TODO.md", tasks)]);
    let expected = [
        "medium loadBobbin",
        "low measureSelvedge: \
         The work may be there under another name: selvedgeWidth in src/cloth.ts.",
    ];
    assert_eq!(fates(&repo), expected);
}

#[test]
fn a_ticked_test_file_matters_if_nothing_tests_its_subject() {
    let tasks = "- [x] Cover it\n  - Location: `/e2e/dyeing.spec.ts`\n\
                 - [x] Cover it too\n  - Location: `/e2e/carding.spec.ts`\n";
    let repo = Sandbox::with(&[
        ("src/dyeing.ts", "export const vats = 2;\n"),
        ("src/wool-carding.test.ts", "card();\n"),
        ("TODO.md", tasks),
    ]);
    let fates = fates(&repo);
    assert_eq!(fates[0], "medium e2e/dyeing.spec.ts");
    assert!(fates[1].starts_with("low e2e/carding"), "{fates:?}");
}

#[test]
fn a_frameworks_own_manual_is_not_the_projects_promise() {
    let repo = Sandbox::with(&[
        MANIFEST,
        (".mill-core/agents/dev.md", "You build.\n"),
        ("CLAUDE.md", "# Mill rules\n\nRun `npm run grind`.\n"),
        ("CONTRIBUTING.md", &guide("Run `npm run tidy`.")),
    ]);
    let expected = [
        "medium npm run tidy",
        "low npm run grind: The document came with mill, and speaks of that.",
    ];
    assert_eq!(fates(&repo), expected);
}

#[test]
fn a_folder_with_a_licence_of_its_own_may_be_another_project() {
    let readme = guide("Run `loom --slip-stitch`.");
    let licences = [("LICENSE", "Ours.\n"), ("bobbin/LICENSE", "Ours.\n")];
    let page = ("bobbin/README.md", readme.as_str());
    let repo = Sandbox::with(&[MANIFEST, PROGRAM, licences[0], licences[1], page]);
    assert_eq!(fates(&repo), ["medium --slip-stitch"]);
    repo.write("bobbin/LICENSE", "Theirs.\n");
    assert_eq!(
        fates(&repo),
        ["low --slip-stitch: bobbin has its own licence, and may be another project."]
    );
}

#[test]
fn a_script_file_that_never_was_matters_on_a_page_for_contributors() {
    let text = guide("```sh\n./scripts/warp.sh\n./scripts/weft.sh\n./scripts/dye.sh\n```");
    let scripts = [("scripts/warp.sh", "true\n"), ("scripts/weft.sh", "true\n")];
    let repo = Sandbox::with(&[scripts[0], scripts[1], ("docs/teams.md", &text)]);
    assert!(fates(&repo)[0].starts_with("low scripts/dye.sh"));
    repo.git("mv docs/teams.md CONTRIBUTING.md");
    assert_eq!(fates(&repo), ["medium scripts/dye.sh"]);
}
