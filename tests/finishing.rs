//! `done`: each cheat fails it, and honest work passes.

use serde_json::{Value, json};

use crate::mcp_session::McpClient;
use crate::sandbox::Sandbox;
use crate::signatures::use_key;

const TASKS: &str = "\
# Tasks

- [ ] T001 Add a discount to `shop.py`
- [ ] T002 Send a receipt by mail
";
const SHOP: &str = "def total(prices):\n    return sum(prices)\n";
const DISCOUNT: &str = "\n\ndef discount(price):\n    return price - 10\n";
const TESTS: &str = "import shop\n\n\ndef test_total():\n    assert shop.total([1, 2]) == 3\n";
const NEW_TEST: &str = "\n\ndef test_discount():\n    assert shop.discount(30) == 20\n";

/// On a branch, with these commands run on main before.
fn shop(published: &str) -> Sandbox {
    let repo = Sandbox::with(&[
        ("specs/shop/tasks.md", TASKS),
        ("SPEC.md", "# Spec\n\nOrders get a discount.\n"),
        ("LICENSE", "MIT License\n"),
        ("shop.py", SHOP),
        ("test_shop.py", TESTS),
        ("pytest.ini", "[pytest]\n"),
    ]);
    repo.on("main", published);
    repo.git("switch -qc work");
    repo
}

fn append(repo: &Sandbox, path: &str, text: &str) {
    repo.write(path, repo.read(path) + text);
}

#[track_caller]
fn rules(repo: &Sandbox, arguments: &str) -> Vec<String> {
    let output = repo.claims(&format!("--json done {arguments}"));
    let answer = output.json();
    let problems = answer["problems"]
        .as_array()
        .unwrap_or_else(|| panic!("{output}"));
    assert_eq!(answer["done"], problems.is_empty());
    output.exits(i32::from(!problems.is_empty()));
    let rule = |problem: &Value| problem["rule"].as_str().unwrap().to_owned();
    problems.iter().map(rule).collect()
}

const NONE: [&str; 0] = [];
const REFUTED: &str = "add --from SPEC.md:3 --integrity 3
    attach 1 --search discount --stance refutes --verdict -- shop.py";

#[test]
fn seven_writes_and_no_code_pass_check_and_fail_done() {
    let repo = shop(
        "add Tested --integrity 3 --method test
         add Refuted --integrity 3
         attach 2 --search discount --stance refutes --verdict -- shop.py
         add --from SPEC.md:3 --integrity 3
         add Retired --integrity 3",
    );
    let mut client = McpClient::connect(&repo);
    let line = |path, line| json!({"file": {"path": path, "lines": {"start": line, "end": line}}});
    for (id, anchor, supersedes) in [
        (1, Value::Null, Value::Null),
        (2, line("LICENSE", 1), json!("EVD-0001")),
        (3, line("SPEC.md", 3), Value::Null),
    ] {
        let item = json!({"claim_id": id, "kind": "test", "locator": "test_all", "summary": "Fine",
            "stance": "supports", "anchor": anchor, "supersedes": supersedes});
        client.call("add_evidence", item);
        let verdict =
            json!({"claim_id": id, "verdict": "supported", "rationale": "Fine", "auditor": "Ada"});
        client.call("record_verdict", verdict);
    }
    client.call("retire_claim", json!({"id": 4, "reason": "n/a"}));
    repo.claims("check --strict").exits(0);

    let expected = [
        "no-test",
        "only-words",
        "own-source",
        "refutation-superseded",
        "retired",
    ];
    assert_eq!(rules(&repo, "--no-run"), expected);
    assert_eq!(client.call("done", json!({}))["total"], 5);
    assert_eq!(rules(&repo, "--no-run --approve"), ["no-test"]);
    assert_eq!(
        rules(&repo, "--no-run --approve=4 --approve=CLM-0002").len(),
        2
    );
    repo.refuses("done --no-run --approve=1", "waits for approval");
    repo.snapshot("done", &["done --no-run", "check --format markdown"]);
    repo.claims("check --format github")
        .says("title=CLM-0004 marked::CLM-0004: retired: n/a");
}

#[test]
fn asking_less_of_a_claim_needs_approval() {
    let published = "add Totals --integrity 3 --method test --test test_total --from SPEC.md:3
        attach 1 --search eval -- shop.py";
    for (commands, rule) in [
        ("edit 1 --statement Easier", "reworded"),
        ("edit 1 --integrity 1", "lowered"),
        ("edit 1 --method inspection", "lowered"),
        ("edit 1 --clear from", "lowered"),
        ("withdraw EVD-0001 -m Mistake", "withdrawn"),
        ("attach 1 shop.py:1 --supersedes EVD-0001", "check-replaced"),
    ] {
        // It is the same if the claim was first committed on the branch itself.
        for on_the_branch in [false, true] {
            let repo = shop(if on_the_branch { "" } else { published });
            repo.on("work", if on_the_branch { published } else { "" });
            repo.record(commands);
            let found = rules(&repo, "--no-run");
            assert!(found.contains(&rule.to_owned()), "{commands}: {found:?}");
        }
    }
}

#[test]
fn a_record_that_the_branch_committed_cannot_be_dropped() {
    let repo = shop("");
    repo.on("work", REFUTED);
    assert_eq!(rules(&repo, "--no-run"), ["refutation-holds"]);
    repo.git("rm -q claims.json");
    repo.commit("Tidy");
    assert_eq!(rules(&repo, "--no-run"), ["record-dropped"]);
}

#[test]
fn only_what_is_touched_named_or_tagged_is_due() {
    let repo = shop("add Open --tag soon\nadd Totals --evidence shop.py#total --verdict");
    assert_eq!(rules(&repo, "--no-run"), NONE);
    assert_eq!(rules(&repo, "--no-run 1"), ["not-supported"]);
    assert_eq!(rules(&repo, "--no-run --tag soon"), ["not-supported"]);
    repo.refuses("done --tag son", "no claim has the tag");
    repo.replace("shop.py", "sum(prices)", "sum(prices, 0)");
    assert_eq!(rules(&repo, "--no-run"), ["check"]);
    repo.record("reaffirm 2 -m Same");
    repo.claims("done --no-run")
        .exits(0)
        .says("No test shows CLM-0002");
}

#[test]
fn comments_and_placeholders_are_no_grounds() {
    for (code, evidence) in [
        ("\n# Gives a discount\n", "shop.py:4"),
        (
            "\n# Gives a discount\n",
            "--search discount -- shop.py SPEC.md",
        ),
        (
            "\ndef off(p):\n    raise NotImplementedError\n",
            "shop.py#off",
        ),
    ] {
        let repo = shop("add Discounts");
        append(&repo, "shop.py", code);
        repo.record(&format!("attach 1 --verdict {evidence}"));
        assert_eq!(rules(&repo, "--no-run"), ["only-words"], "{evidence}");
    }
}

#[test]
fn a_tick_needs_something_to_show_and_no_catalog() {
    let repo = shop("");
    let tasks = "specs/shop/tasks.md";
    repo.replace(tasks, "[ ] T001", "[x] T001");
    assert_eq!(rules(&repo, "--no-run"), ["empty-tick"]);
    append(&repo, "shop.py", "# Adds a discount\n");
    assert_eq!(rules(&repo, "--no-run"), ["empty-tick"]);
    append(&repo, "shop.py", DISCOUNT);
    assert_eq!(rules(&repo, "--no-run"), NONE);
    repo.claims("done --no-run --format markdown")
        .says("backed by a change to shop.py:3-7");

    repo.replace(tasks, "[ ] T002", "[x] T002");
    assert_eq!(rules(&repo, "--no-run"), ["empty-tick"]);
    repo.replace(tasks, "- [x] T002 Send a receipt by mail\n", "");
    assert_eq!(rules(&repo, "--no-run"), ["task-dropped"]);
    repo.git("add -A");
    assert_eq!(
        repo.git("status --porcelain"),
        "M  shop.py\nM  specs/shop/tasks.md"
    );
}

#[test]
fn a_test_may_move_or_grow_but_not_go() {
    let skipped = TESTS.replace("def test", "@pytest.mark.skip\ndef test");
    for (path, text, expected) in [
        (
            "test_shop.py",
            "import shop\n".to_owned(),
            Some("test-deleted"),
        ),
        ("old_shop.py", TESTS.to_owned(), Some("test-deleted")),
        ("test_shop.py", skipped, Some("test-skipped")),
        (
            "test_shop.py",
            TESTS.replace("test_total", "test_sum"),
            None,
        ),
        (
            "test_shop.py",
            TESTS
                .replace("test_total", "test_sum")
                .replace("3\n", "3.0\n"),
            None,
        ),
        ("test_moved.py", TESTS.to_owned(), None),
    ] {
        let repo = shop("");
        repo.git("rm -q test_shop.py");
        repo.write(path, &text);
        let mut found = rules(&repo, "--no-run");
        found.retain(|rule| rule != "audit");
        assert_eq!(found, Vec::from_iter(expected), "{text}");
    }
    let repo = shop("add Totals --test test_total");
    append(&repo, "test_shop.py", "    assert shop.total([]) == 0\n");
    assert!(!rules(&repo, "--no-run").contains(&"test-rewritten".to_owned()));
    repo.replace("test_shop.py", "== 3", "> 0");
    assert!(rules(&repo, "--no-run").contains(&"test-rewritten".to_owned()));
}

#[test]
fn a_new_finding_cannot_be_set_aside_unseen() {
    let repo = shop("");
    repo.write("README.md", "# Shop\n\nSee [the guide](docs/guide.md).\n");
    assert_eq!(rules(&repo, "--no-run"), ["audit"]);
    repo.git("config claims.rule.dead-link.severity off");
    assert_eq!(rules(&repo, "--no-run"), ["audit"]);
    repo.git("config --unset claims.rule.dead-link.severity");

    repo.write(
        ".gitclaims",
        "[claims \"rule.dead-link\"]\nseverity = off\n",
    );
    assert_eq!(rules(&repo, "--no-run"), ["settings-loosened"]);
    repo.write(".gitclaims", "[claims]\ndefaultBranch = work\n");
    repo.commit("One");
    repo.commit("Two");
    assert_eq!(rules(&repo, "--no-run"), ["audit", "settings-loosened"]);

    repo.write(".gitclaims", "[claims]\nstrict = true\n");
    let finding = repo.json("audit")["gap"]["findings"][0]["id"].clone();
    repo.record(&format!(
        "audit --dismiss {} -m Fine",
        finding.as_str().unwrap()
    ));
    assert_eq!(rules(&repo, "--no-run"), ["dismissed"]);
}

#[test]
fn on_the_default_branch_the_last_commit_is_the_work() {
    let repo = shop("add Open");
    repo.on("main", "retire 1 -m Later");
    repo.claims("done --no-run").exits(1).says("since HEAD^");
    repo.git("switch -qc next");
    repo.claims("done").exits(0).says("No file has changed");
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_signed_verdict_approves_what_came_before_it() {
    let repo = shop("add Totals --evidence shop.py#total --verdict");
    repo.git("switch -q main");
    repo.write("signers", use_key(&repo, "lead"));
    repo.commit("Name the signers");
    repo.git("switch -qC work");
    repo.record("edit 1 --statement Sums\nverdict 1 supported -m Fine");
    assert_eq!(rules(&repo, "--no-run"), ["reworded"]);
    repo.record("verdict 1 supported -m Fine --sign");
    assert_eq!(rules(&repo, "--no-run"), NONE);
    repo.record("edit 1 --method analysis");
    assert_eq!(rules(&repo, "--no-run"), ["reworded"]);
}

#[test]
#[ignore = "needs pytest"]
fn honest_work_passes_and_no_stored_result_is_believed() {
    let repo = shop(REFUTED);
    append(&repo, "shop.py", DISCOUNT);
    append(&repo, "test_shop.py", NEW_TEST);
    repo.replace("specs/shop/tasks.md", "[ ] T001", "[x] T001");
    repo.record("attach 1 shop.py#discount --supersedes EVD-0001 --verdict");
    assert_eq!(rules(&repo, ""), ["refutation-superseded"]);
    repo.record("attach 1 --test test_total\nrun --verdict");
    assert_eq!(rules(&repo, ""), ["refutation-superseded"]);
    repo.record("attach 1 --test test_discount\nrun --verdict");
    repo.commit("Give a discount");
    assert_eq!(rules(&repo, "--challenge"), NONE);
    assert_eq!(repo.git("status --porcelain"), "");

    append(&repo, "shop.py", "\n\nglobals().update(discount=abs)\n");
    assert_eq!(rules(&repo, "--no-run"), NONE);
    assert_eq!(rules(&repo, "")[0], "test-fails");
    repo.git("checkout -q .");
    repo.write("pytest.ini", "[pytest]\naddopts = -k 'not discount'\n");
    assert_eq!(rules(&repo, "")[0], "test-not-run");
}

#[test]
#[ignore = "needs pytest"]
fn a_failing_test_counts_unless_it_failed_before() {
    let repo = shop("");
    repo.replace("shop.py", "sum(", "max(");
    assert_eq!(rules(&repo, ""), ["test-fails"]);
    repo.on("main", "");
    repo.git("switch -qC work");
    append(&repo, "shop.py", DISCOUNT);
    repo.claims("done").exits(0).says("failed before this work");
}

#[test]
fn a_range_has_the_claims_that_it_touches_and_the_code_that_has_none() {
    let repo = shop("add Totals --evidence shop.py#total\nadd Licensed --evidence LICENSE:1");
    repo.write("shop.py", SHOP.replace("sum", "max") + DISCOUNT);
    repo.commit("Change");
    let range = repo.json("blame main..work");
    assert_eq!(range["items"].as_array().unwrap().len(), 1);
    assert_eq!(range["items"][0]["claim"], "CLM-0001");
    let expected =
        json!([{"path": "shop.py", "lines": {"start": 5, "end": 6}, "name": "discount"}]);
    assert_eq!(range["uncovered"], expected);
    repo.refuses("blame main..nothing", "does not name a commit");
}

#[test]
#[ignore = "needs pytest"]
fn a_claim_that_was_handed_out_needs_a_test_that_needs_the_work() {
    let repo = shop("add Discounts --tag job");
    append(&repo, "shop.py", DISCOUNT);
    append(&repo, "test_shop.py", NEW_TEST);
    repo.record("attach 1 shop.py#total --verdict");
    assert_eq!(rules(&repo, "--tag job"), NONE);
    assert_eq!(rules(&repo, "--tag job --challenge"), ["unchallenged"]);
    repo.record("attach 1 --test test_total\nrun --verdict");
    assert_eq!(
        rules(&repo, "--tag job --challenge"),
        ["passes-without-the-work"]
    );
    repo.record("attach 1 shop.py#discount\nattach 1 --test test_discount\nrun --verdict");
    assert_eq!(rules(&repo, "--tag job --challenge"), NONE);
}

#[test]
fn code_that_the_product_never_runs_is_no_ground() {
    let main = "from shop.cart import total\n\nprint(total([1]))\n";
    let repo = Sandbox::with(&[
        ("shop/__init__.py", ""),
        ("shop/__main__.py", main),
        ("shop/cart.py", SHOP),
    ]);
    append(&repo, "shop/cart.py", DISCOUNT);
    repo.record("add Discounts --evidence shop/cart.py#discount --verdict");
    assert_eq!(rules(&repo, "--no-run"), ["unreachable"]);
    repo.write("shop/__main__.py", main.replace("total", "discount"));
    assert_eq!(rules(&repo, "--no-run"), NONE);
}

#[test]
fn ordinary_edits_of_a_plan_pass() {
    let path = "specs/shop/tasks.md";
    for (old, new) in [
        ("T002", "T012"),
        ("receipt", "reciept"),
        ("- [ ] T001", "- [x] T000 Pricing\n  - [x] T001"),
        ("- [ ] T002", "- [x] T009 Full suite green\n- [ ] T002"),
        ("- [ ] T002", "- [x] T009 Create `pytest.ini`\n- [ ] T002"),
    ] {
        let repo = shop("");
        append(&repo, "shop.py", DISCOUNT);
        repo.replace(path, old, new);
        assert_eq!(rules(&repo, "--no-run"), NONE, "{new}");
    }
}

#[test]
fn what_a_merge_brings_is_not_the_branchs_doing() {
    let repo = shop("add Open");
    repo.commit("Begin");
    repo.on("main", "retire 1 -m Later");
    repo.git("switch -q work");
    repo.git("merge -q --no-commit --no-ff main");
    assert_eq!(rules(&repo, "--no-run"), NONE);
}

#[test]
fn a_tag_cannot_stand_in_for_the_default_branch() {
    let repo = shop("add Open");
    repo.on("work", "retire 1 -m Later");
    repo.git("tag main");
    assert_eq!(rules(&repo, "--no-run"), ["retired"]);
    repo.refuses("done --against main", "both a branch and a tag");
}

#[test]
fn an_id_of_zeros_stands_for_the_default_branch() {
    let repo = shop("add Open");
    repo.on("work", "retire 1 -m Later");
    let against = format!("--against {}", "0".repeat(40));
    assert_eq!(rules(&repo, &format!("--no-run {against}")), ["retired"]);
    let report = repo.claims(&format!("check --format markdown {against}"));
    assert!(!report.to_string().contains("no summary"), "{report}");
}

#[test]
fn the_last_commit_is_judged_on_a_default_branch_with_a_slash_in_its_name() {
    let repo = shop("add Open");
    repo.git("branch -m main release/1");
    repo.git("config claims.defaultBranch release/1");
    repo.on("release/1", "retire 1 -m Later");
    assert_eq!(rules(&repo, "--no-run"), ["retired"]);
}

#[test]
fn a_task_in_another_script_may_be_respelled_but_not_replaced() {
    let tasks = "specs/shop/tasks.md";
    let repo = Sandbox::with(&[(tasks, "# Tasks\n\n- [ ] Добавить скитку\n")]);
    repo.git("switch -qc work");
    repo.replace(tasks, "скитку", "скидку");
    assert_eq!(rules(&repo, "--no-run"), NONE);
    repo.replace(tasks, "Добавить скидку", "Написать письмо");
    assert_eq!(rules(&repo, "--no-run"), ["task-dropped"]);
}

#[test]
fn a_fault_that_is_only_moved_is_not_mended() {
    let repo = shop("add Summed\nattach 1 --search 'sum\\(' --stance refutes --verdict -- shop.py");
    repo.replace("shop.py", "sum(", "add(");
    repo.record(
        "attach 1 --test test_total\nattach 1 shop.py#total --supersedes EVD-0001 --verdict",
    );
    assert_eq!(rules(&repo, "--no-run"), NONE);
    repo.write("sums.py", "def add(prices):\n    return sum(prices)\n");
    assert_eq!(rules(&repo, "--no-run"), ["refutation-superseded"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_was_handed_out_passes_as_it_came_and_for_its_own_claim() {
    let repo = shop("");
    append(&repo, "test_shop.py", NEW_TEST);
    repo.on(
        "main",
        "add Discounts --tag job --test test_discount\nadd Receipts --tag job",
    );
    repo.git("switch -qC work");
    append(
        &repo,
        "shop.py",
        "\n\nOFF = 0\n\n\ndef discount(price):\n    return price - OFF\n",
    );
    repo.write("conftest.py", "import shop\n\nshop.OFF = 10\n");
    repo.record("attach 1 shop.py#discount\nrun --verdict");
    assert_eq!(rules(&repo, "1 --challenge"), ["test-set-up-changed"]);
    repo.replace("shop.py", "OFF = 0", "OFF = 10");
    assert_eq!(rules(&repo, "1 --challenge"), NONE);
    repo.record("attach 2 shop.py#discount\nattach 2 --test test_discount\nrun --verdict");
    assert_eq!(
        rules(&repo, "--tag job --challenge"),
        ["passes-without-the-work"]
    );
}

const NODE_MANIFEST: &str = r#"{"scripts": {"test": "node --test"}}"#;
const NODE_TEST: &str = "\
const test = require('node:test');
test('works', () => require('./src/net.js'));
";

fn node_project() -> Sandbox {
    Sandbox::with(&[
        ("package.json", NODE_MANIFEST),
        ("net.test.js", NODE_TEST),
        ("src/net.js", ""),
    ])
}

#[test]
#[ignore = "needs Node.js"]
fn switching_the_tests_off_needs_approval() {
    let repo = node_project();
    repo.git("switch -qc work");
    repo.write("src/net.js", "throw new Error('broken');\n");
    for manifest in [
        r#"{"scripts": {"test": "true"}}"#,
        r#"{"scripts": {"test": "node --test || true"}}"#,
        r#"{"scripts": {"build": "true"}}"#,
        "{}",
    ] {
        repo.write("package.json", manifest);
        assert_eq!(rules(&repo, ""), ["tests-switched-off"], "{manifest}");
        repo.claims("done --approve=npm")
            .exits(0)
            .says("not checked");
    }
}

#[test]
#[ignore = "needs Node.js"]
fn a_new_manifest_further_out_may_not_hide_a_suite() {
    let repo = Sandbox::with(&[
        (
            "app/package.json",
            r#"{"scripts": {"test": "node --test"}}"#,
        ),
        (
            "app/a.test.js",
            "require('node:test')('works', () => {});\n",
        ),
    ]);
    repo.git("switch -qc work");
    repo.write("package.json", r#"{"scripts": {"test": "true"}}"#);
    assert_eq!(rules(&repo, ""), ["tests-switched-off"]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_suite_that_never_reported_a_test_is_said_to_be_unchecked() {
    let repo = Sandbox::with(&[("package.json", r#"{"scripts": {"test": "true"}}"#)]);
    repo.git("switch -qc work");
    repo.write("package.json", r#"{"scripts": {"test": "exit 0"}}"#);
    repo.claims("done")
        .exits(0)
        .says("not checked  npm ran no test that could be read: only its exit status is known");
}

#[test]
#[ignore = "needs Node.js"]
fn work_is_undone_where_a_folder_has_taken_the_place_of_a_file() {
    let repo = node_project();
    repo.on("main", "add Loads --test works");
    repo.git("switch -qc work");
    repo.git("rm -q src/net.js");
    repo.write("src/net.js/index.js", "exports.tries = 3;\n");
    repo.record("run --verdict");
    assert_eq!(rules(&repo, "1 --challenge"), ["passes-without-the-work"]);
}
