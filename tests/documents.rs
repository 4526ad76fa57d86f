//! Which documents the audit reads, and what it makes of each format.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Each statement as `claimed: text`.
fn statements(registry: &Value) -> Vec<String> {
    let brief = |found: &Value| {
        let claimed = found["claimed"].as_str().unwrap();
        format!("{claimed}: {}", found["text"].as_str().unwrap())
    };
    let statements = registry["plan"]["statements"].as_array().unwrap();
    statements.iter().map(brief).collect()
}

/// Audits one named file.
fn audit(name: &str, content: impl AsRef<[u8]>) -> Value {
    let repo = Sandbox::new();
    repo.write(name, content);
    repo.json(&format!("audit {name}"))
}

/// Of files with these paths, those that are found, each as `path layout genre`.
fn found_among(paths: &[&str]) -> Vec<String> {
    let files: Vec<(&str, &str)> = paths.iter().map(|&path| (path, "")).collect();
    let registry = Sandbox::with(&files).json("audit");
    let brief = |document: &Value| {
        let fields = ["path", "layout", "genre"].map(|key| document[key].as_str().unwrap());
        fields.join(" ")
    };
    let documents = registry["coverage"]["documents"].as_array().unwrap();
    documents.iter().map(brief).collect()
}

#[test]
fn a_path_gives_the_layout_and_the_genre() {
    let expected = [
        ".kiro/specs/a/design.md kiro design",
        ".kiro/steering/tech.md kiro principles",
        ".specify/memory/constitution.md spec-kit principles",
        "README.md plain guide",
        "TODO plain tasks",
        "_bmad-output/implementation-artifacts/1-1-log-in.md bmad tasks",
        "docs/adr/0001-queue.md decision-records decision",
        "docs/handover.docx plain specification",
        "openspec/project.md openspec principles",
        "plans/launch.html plain specification",
        "specs/001-cart/checklists/requirements.md spec-kit design",
        "specs/001-cart/spec.md spec-kit specification",
    ];
    let paths = expected.map(|line| line.split(' ').next().unwrap());
    assert_eq!(found_among(&paths), expected);
}

#[test]
fn what_only_looks_like_a_plan_is_left_out() {
    let found = found_among(&[
        ".github/README.md",
        ".specify/templates/spec.md",
        "docs/CHANGELOG.md",
        "docs/api/index.html",
        "docs/blog/launch.md",
        "docs/output.txt",
        "examples/shop/README.md",
        "openspec/AGENTS.md",
        "src/notes.md",
        "tests/fixtures/specs/001-cart/spec.md",
        "vendor/zlib/README.md",
    ]);
    assert_eq!(found, [""; 0]);
}

#[test]
fn folders_are_judged_as_code_only_above_a_layouts_home() {
    let found = found_among(&[
        "_bmad-output/implementation-artifacts/tests/summary.md",
        "dist/README.md",
        "e2e/README.md",
        "openspec/specs/examples/spec.md",
        "spec/design.md",
        "spec/fixtures/README.md",
        "specs/001-cart/node_modules/left-pad/README.md",
    ]);
    let expected = [
        "_bmad-output/implementation-artifacts/tests/summary.md bmad tasks",
        "openspec/specs/examples/spec.md openspec specification",
        "spec/design.md plain design",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_requirement_has_the_progress_of_its_tasks_or_else_of_its_feature() {
    let repo = Sandbox::with(&[
        (
            "specs/001-cart/spec.md",
            "- FR-001: Add\n- FR-002: Pay\n\n## User Story 1\n\nIt MUST total.\n",
        ),
        (
            "specs/001-cart/tasks.md",
            "- [x] T001 Adding (FR-001)\n- [ ] T002 [US1] Totals\n",
        ),
        ("specs/002-mail/spec.md", "- FR-001: Send\n"),
    ]);
    let expected = [
        "documented-complete: FR-001: Add",
        "underway: FR-002: Pay",
        "not-started: It MUST total.",
        "documented-complete: T001 Adding (FR-001)",
        "not-started: T002 [US1] Totals",
        "no-claim: FR-001: Send",
    ];
    assert_eq!(statements(&repo.json("audit")), expected);
}

#[test]
fn an_open_question_leaves_a_requirement_unknown() {
    let registry = audit("spec.md", "FR-1: Log in by [NEEDS CLARIFICATION: mail?]\n");
    assert_eq!(registry["plan"]["statements"][0]["requirement"], "unknown");
    assert_eq!(registry["plan"]["findings"][0]["rule"], "unspecified");
}

#[test]
fn markdown_is_read_inside_jsx() {
    let page = "import Note from './note'\n\n<Note>\nIt MUST save.\n</Note>\n";
    let registry = audit("spec.mdx", page);
    assert_eq!(statements(&registry), ["no-claim: It MUST save."]);
    assert_eq!(registry["plan"]["statements"][0]["lines"]["start"], 4);
}

#[test]
fn html_keeps_its_headings_lists_and_rows() {
    let page = "<p>It MUST reject:<ol><li>blanks<li><p>tabs</ol>\
        <table><tr><td><p>Size<td>It MUST fit.</table><pre>It MUST fly.</pre>\
        <h2>Coming <em>soon</em></h2><p>It MUST sync.";
    let expected = [
        "no-claim: It MUST reject: blanks",
        "no-claim: It MUST reject: tabs",
        "no-claim: Size | It MUST fit.",
        "not-started: It MUST sync.",
    ];
    assert_eq!(statements(&audit("spec.html", page)), expected);
}

#[test]
fn an_html_heading_without_text_takes_none_from_below() {
    let page = "<h1><img src='logo.png'></h1><p>It MUST save.";
    let expected = ["no-claim: It MUST save."];
    assert_eq!(statements(&audit("spec.html", page)), expected);
}

#[test]
fn a_ticket_is_placed_at_its_row() {
    let export = "Sprint 4\n\nID\tTitle\tState\tBody\n7\tLog in\tclosed\t\"By\nmail\"\n\n\
        8\tLog out\topen\t\n";
    let registry = audit("tickets.tsv", export);
    let expected = [
        "documented-complete: 7 Log in — By mail",
        "not-started: 8 Log out",
    ];
    assert_eq!(statements(&registry), expected);
    assert_eq!(registry["plan"]["statements"][1]["lines"]["start"], 6);
}

fn docx(body: &str, numbering: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (part, xml) in [("document", body), ("numbering", numbering)] {
        let options = zip::write::SimpleFileOptions::default();
        archive
            .start_file(format!("word/{part}.xml"), options)
            .unwrap();
        write!(archive, "<w:{part} xmlns:w='urn:word'>{xml}</w:{part}>").unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn word_keeps_its_code_numbers_and_checkboxes() {
    let numbering = "
        <w:abstractNum w:abstractNumId='5'>
          <w:lvl w:ilvl='0'><w:numFmt w:val='decimal'/><w:lvlText w:val='%1.'/></w:lvl>
          <w:lvl w:ilvl='1'><w:numFmt w:val='bullet'/><w:lvlText w:val='&#x2612;'/></w:lvl>
        </w:abstractNum>
        <w:num w:numId='1'><w:abstractNumId w:val='5'/></w:num>";
    let body = "
        <w:p><w:pStyle w:val='Heading2'/><w:r><w:t>Requirement 3</w:t></w:r></w:p>
        <w:p><w:numPr><w:ilvl w:val='0'/><w:numId w:val='1'/></w:numPr>
          <w:r><w:t>Load &amp; call </w:t></w:r>
          <w:del><w:r><w:delText>nothing</w:delText></w:r></w:del>
          <w:r><w:rFonts w:ascii='Consolas'/><w:t>load_</w:t></w:r>
          <w:r><w:rFonts w:ascii='Consolas'/><w:t>users</w:t></w:r></w:p>
        <w:p><w:numPr><w:ilvl w:val='1'/><w:numId w:val='1'/></w:numPr>
          <w:r><w:t>Write it</w:t></w:r></w:p>";
    let registry = audit("spec.docx", docx(body, numbering));
    let expected = [
        "no-claim: Load & call `load_users`",
        "documented-complete: Write it",
    ];
    assert_eq!(statements(&registry), expected);
    assert_eq!(registry["plan"]["statements"][0]["label"], "3.1");
    assert_eq!(
        registry["coverage"]["documents"][0]["discarded"],
        json!(["styling", "headers and footers", "tracked deletions"])
    );
}

/// A page of text and an empty page. Poppler makes up for the missing table of offsets.
const PDF: &str = "%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Kids [3 0 R 4 0 R] /Count 2 /MediaBox [0 0 600 800] >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /Contents 5 0 R /Resources << /Font <<
  /Body << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>
  /Code << /Type /Font /Subtype /Type1 /BaseFont /Courier >> >> >> >> endobj
4 0 obj << /Type /Page /Parent 2 0 R >> endobj
5 0 obj << >> stream
BT /Body 10 Tf 50 700 Td (The tool MUST load & save every file that it is given, and then) Tj
0 -12 Td (call ) Tj /Code 10 Tf (load_users) Tj
/Body 18 Tf 0 -40 Td (Future work) Tj
/Body 10 Tf 0 -30 Td (It MUST reject:) Tj 20 -14 Td (- blanks) Tj 0 -14 Td (- tabs) Tj ET
endstream endobj
trailer << /Root 1 0 R /Size 6 >>
%%EOF
";

#[test]
#[ignore = "needs poppler"]
fn a_pdf_is_read_by_its_fonts_and_indents() {
    let registry = audit("spec.pdf", PDF);
    let expected = [
        "no-claim: The tool MUST load & save every file that it is given, and then call \
         `load_users`",
        "not-started: It MUST reject: blanks",
        "not-started: It MUST reject: tabs",
    ];
    assert_eq!(statements(&registry), expected);
    assert_eq!(
        registry["coverage"]["documents"][0]["unread_pages"],
        json!([2])
    );
}

#[test]
fn an_unreadable_document_says_why() {
    let nested = "<article>".repeat(600);
    let bold: String = (0..300).map(|id| format!("<b id={id}>")).collect();
    let tangled = format!("<p>{bold}{}", "<p>x".repeat(300));
    for (name, content, why) in [
        ("spec.md", "\0\0\0", "it is not text"),
        ("spec.html", &nested, "it nests deeper"),
        ("spec.html", &tangled, "it leaves too many tags open"),
        ("tickets.csv", "Who,When\nAda,May\n", "it has no column"),
    ] {
        let registry = audit(name, content);
        let problem = registry["coverage"]["documents"][0]["problem"].as_str();
        assert!(problem.unwrap().starts_with(why), "{name}: {problem:?}");
    }
}

fn with_sprint_status(yaml: &str) -> Value {
    let epics = "## Story 1.1\n\nFR1: Log in\n\n## Story 1.2\n\nFR2: Log out\n";
    let repo = Sandbox::with(&[
        ("_bmad-output/epics.md", epics),
        ("_bmad-output/sprint-status.yaml", yaml),
    ]);
    repo.json("audit")
}

#[test]
fn a_sprint_status_is_read_as_yaml() {
    let expected = ["documented-complete: FR1: Log in", "underway: FR2: Log out"];
    for yaml in [
        "development_status:\n  '1-1-in': \"done\" # at last\n  1-2-out: 'review'\n",
        "development_status: {epic-1: backlog, 1-1-in: done, 1-2-out: review}\n",
        "stories: {project-root}/docs\ndevelopment_status:\n  \
         1-1-in: backlog\n  1-1-in: done\n  1-2-out: review\nnext: [1-1-in, 1-2-out]\n",
    ] {
        assert_eq!(statements(&with_sprint_status(yaml)), expected, "{yaml}");
    }
    let registry = with_sprint_status("development_status:\n  1-1-in: 'done\n");
    let problem = registry["coverage"]["documents"][1]["problem"].to_string();
    assert!(problem.contains("not a readable YAML file"), "{problem}");
}

#[test]
fn text_that_looks_like_markup_swallows_nothing() {
    let page = "<pre>total = a + b\n~~~~~~\n</pre><p>It MUST add.\
        <p>&lt;!-- MUST open a comment.<p>```<p>It MUST end.";
    let expected = [
        "no-claim: It MUST add.",
        "no-claim: <!-- MUST open a comment.",
        "no-claim: It MUST end.",
    ];
    assert_eq!(statements(&audit("spec.html", page)), expected);
    let registry = audit("tickets.csv", "Title\n<script> is escaped\n");
    assert_eq!(statements(&registry), ["no-claim: <script> is escaped"]);
}

#[test]
fn a_row_without_words_is_no_ticket() {
    let registry = audit(
        "tickets.csv",
        "Key,Title,Status\nP-1,Pay,Open\nTotal: 1,,\n",
    );
    assert_eq!(statements(&registry), ["not-started: P-1 Pay"]);
}

/// Each statement as `line: text`.
fn placed(registry: &Value) -> Vec<String> {
    let brief = |found: &Value| {
        let text = found["text"].as_str().unwrap();
        format!("{}: {text}", found["lines"]["start"])
    };
    let statements = registry["plan"]["statements"].as_array().unwrap();
    statements.iter().map(brief).collect()
}

#[test]
fn restructuredtext_keeps_its_lines() {
    let page = "\
======
Kettle
======

Call :func:`~kettle.boil` or ``pour_out``, as
:ref:`the_guide <start>` says. Then type::

    $ kettle boil --fast

.. code-block:: sh
   :caption: Twice

   kettle pour

.. option:: -q, --quiet

   Says nothing.

   .. versionchanged:: 2.0
      It was ``--hush``.

.. A comment on ``old_name``.

--loud  Whistles.

+---------------+-------+
| ``KETTLE_ON`` | Heats |
+---------------+-------+
";
    let expected = [
        "5: Call `kettle.boil()` or `pour_out`, as the_guide says.",
        "8: `kettle boil --fast`",
        "13: `kettle pour`",
        "15: `-q, --quiet`",
        "24: `--loud` Whistles.",
        "27: `KETTLE_ON` | Heats",
    ];
    assert_eq!(placed(&audit("README.rst", page)), expected);
}

#[test]
fn asciidoc_keeps_its_lines() {
    let page = "\
= Kettle
:toc: left

////
Not `old_name`.
////
See link:a_b.html[the guide] for `+pour_out+`.

.Boiling
[source,sh]
----
kettle boil --fast <1>
----

--loud:: Whistles.

* [*] Add `descale()`
** [ ] Add `rinse()`
";
    let registry = audit("README.adoc", page);
    let expected = [
        "7: See the guide for `pour_out`.",
        "12: `kettle boil --fast`",
        "15: `--loud` Whistles.",
        "17: Add `descale()`",
        "18: Add `rinse()`",
    ];
    assert_eq!(placed(&registry), expected);
    let ticked = &registry["plan"]["statements"][3];
    assert_eq!(ticked["claimed"], "documented-complete");
}

#[test]
fn a_manual_page_keeps_its_lines() {
    let man = r#".TH KETTLE 1
.SH OPTIONS
.TP
.BR \-q ", " \-\-quiet
Says \fBnothing\fP. \" Or little.
.PP
It reads \fBKETTLE_ON\fR.
.EX
$ kettle boil \-\-fast
.EE
.SH HISTORY
It had \fB\-\-hush\fR.
"#;
    let expected = [
        "4: `-q, --quiet` Says nothing.",
        "7: It reads `KETTLE_ON`.",
        "9: `kettle boil --fast`",
    ];
    assert_eq!(placed(&audit("kettle.1", man)), expected);

    let mdoc = ".Dd May 1\n.Sh NAME\n.Nm kettle\n.Sh OPTIONS\n.Bl -tag\n.It Fl q , Fl -quiet\n\
        Says nothing.\n.El\n.Nm\nreads\n.Ev KETTLE_ON .\n";
    let expected = [
        "6: `-q, --quiet` Says nothing.",
        "9: kettle reads `KETTLE_ON`.",
    ];
    assert_eq!(placed(&audit("kettle.8", mdoc)), expected);
}

#[test]
fn guides_are_found_where_people_keep_them() {
    let expected = [
        ".cursor/rules/api.mdc agent-instructions guide",
        ".github/copilot-instructions.md agent-instructions guide",
        "Documentation/usage.adoc plain guide",
        "README.rst plain guide",
        "api/CLAUDE.md agent-instructions guide",
        "docs/stories/1.2.mail-template.md plain tasks",
        "man/man1/kettle.1 plain guide",
        "specs/002-migration/tasks.md spec-kit tasks",
        "website/docs/migrations.md plain guide",
    ];
    let paths = expected.map(|line| line.split(' ').next().unwrap());
    assert_eq!(found_among(&paths), expected);
}

#[test]
fn the_past_and_the_manuals_of_tools_are_left_out() {
    let found = found_among(&[
        ".cursor/rules/taskmaster/commands.mdc",
        ".planning/research/ARCHITECTURE.md",
        ".taskmaster/CLAUDE.md",
        ".taskmaster/templates/example_prd.txt",
        "editor/tasks.json",
        "Documentation/RelNotes/2.1.adoc",
        "backlog/archive/tasks/task-1.md",
        "doc/whatsnew.rst",
        "docs/Kettle-2.0-Migration-Guide.md",
        "docs/upgrading.md",
        "website/versioned_docs/version-1/usage.md",
    ]);
    assert_eq!(found, [""; 0]);
}

#[test]
fn instructions_for_agents_promise_only_paths_and_commands() {
    let notes = "You MUST be brief. Prefer `snake_case`.\n\n- [x] Read it all\n\n\
        Routes are in `src/routes.ts`.\n\n\
        <!-- TOOL:START -->\nOpen `tool/manual.md`.\n<!-- TOOL:END -->\n\nRun `npm run lint`.\n";
    let expected = [
        "5: Routes are in `src/routes.ts`.",
        "11: Run `npm run lint`.",
    ];
    assert_eq!(placed(&audit("AGENTS.md", notes)), expected);

    let generated = "Auto-generated from all feature plans.\n\nRun `npm run lint`.\n\n\
        <!-- MANUAL ADDITIONS START -->\nRun `npm run e2e`.\n<!-- MANUAL ADDITIONS END -->\n";
    let expected = ["6: Run `npm run e2e`."];
    assert_eq!(placed(&audit("CLAUDE.md", generated)), expected);
}

#[test]
fn a_gsd_plan_is_done_once_it_has_a_summary() {
    let plan = "---\nplan: 01\n---\n<tasks>\n<task type=\"auto\">\n  <name>Task 1: Pay</name>\n  \
        <files>src/pay.ts</files>\n  <action>It MUST use a < b.</action>\n</task>\n\
        <task type=\"checkpoint:decision\"><name>Ask</name></task>\n</tasks>\n- [ ] It builds\n";
    let repo = Sandbox::with(&[
        (".planning/phases/01-shop/01-01-PLAN.md", plan),
        (".planning/phases/01-shop/01-01-SUMMARY.md", "- [x] All\n"),
        (".planning/phases/01-shop/01-02-PLAN.md", plan),
    ]);
    let registry = repo.json("audit");
    let expected = ["documented-complete: Pay", "not-started: Pay"];
    assert_eq!(statements(&registry), expected);
    let task = &registry["plan"]["statements"][0];
    assert_eq!(task["lines"]["start"], 6);
    assert_eq!(task["names"][0]["path"], "src/pay.ts");
}

#[test]
fn a_gsd_plan_may_be_markdown_and_its_summary_named_otherwise() {
    let steps = |step| format!("## Steps\n\n1. {step}\n\n## Checks\n\n1. Look\n");
    let tagged = "<task id=\"1\">\n<title>Ship</title>\n</task>\n";
    let repo = Sandbox::with(&[
        (".planning/phases/01-shop/01-01-PLAN.md", &steps("Pay")),
        (".planning/phases/01-shop/01-02-PLAN.md", &steps("Refund")),
        (".planning/phases/01-shop/01-shop-01-SUMMARY.md", "Done\n"),
        (".planning/phases/02-post/02-01-PLAN.md", tagged),
        (".planning/phases/02-post/02-SUMMARY.md", "Done\n"),
    ]);
    let expected = [
        "documented-complete: Pay",
        "not-started: Refund",
        "documented-complete: Ship",
    ];
    assert_eq!(statements(&repo.json("audit")), expected);
}

#[test]
fn task_master_has_tasks_under_each_tag() {
    let tasks = r#"{"shop": {"tasks": [
        {"id": 1, "title": "Pay", "status": "done", "details": "By card\nor not", "subtasks": [
            {"id": 1, "title": "Refund", "status": "review", "details": null}]},
        {"id": 2, "title": "Fax", "status": "cancelled", "subtasks": [
            {"id": 1, "title": "Dial", "status": "done"}]}]},
      "admin": {"tasks": [
        {"id": "1", "title": "Ban", "status": "parked"}]}}"#;
    let registry = Sandbox::with(&[(".taskmaster/tasks/tasks.json", tasks)]).json("audit");
    let expected = ["2: 1 Pay: By card", "3: 1.1 Refund", "7: 1 Ban"];
    assert_eq!(placed(&registry), expected);
    assert_eq!(claims(&registry), "documented-complete underway unknown");
}

#[test]
fn a_backlog_task_has_a_title_and_criteria() {
    let task = "---\nid: task-4\ntitle: >-\n  Pay: by\n  card\nstatus: In Progress\n\
        assignee: @ada\n---\n## Acceptance Criteria\n- [x] #1 It charges\n\
        ## Definition of Done\n- [ ] #1 It lints\n";
    let registry = Sandbox::with(&[("backlog/tasks/task-4 - Pay.md", task)]).json("audit");
    let expected = ["3: task-4: Pay: by card", "10: It charges"];
    assert_eq!(placed(&registry), expected);
    assert_eq!(claims(&registry), "underway documented-complete");
}

/// What is claimed for each statement.
fn claims(registry: &Value) -> String {
    let statements = registry["plan"]["statements"].as_array().unwrap().iter();
    let claims: Vec<&str> = statements.flat_map(|it| it["claimed"].as_str()).collect();
    claims.join(" ")
}

#[test]
fn a_ticket_is_done_only_if_its_tracker_says_so() {
    const DONE: &str = "documented-complete";
    let jira = "Summary,Status,Status Category,Resolution\n";
    let linear = "Title,Status,Completed,Canceled\n";
    let azure = "Title 1,Title 2,State,Reason\n";
    for (header, row, claimed) in [
        (jira, "Pay,Live,Done,Unresolved", DONE),
        (jira, "Pay,Resolved,In Progress,Fixed", "underway"),
        (jira, "Pay,Closed,Done,Won't Do", ""),
        (jira, "Pay,Closed,Done,Moved", "unknown"),
        (linear, "Pay,Live,2026-05-01T10:00:00Z,", DONE),
        (linear, "Pay,Shelved,,2026-05-01T10:00:00Z", ""),
        (linear, "Pay,Shelved,,", "unknown"),
        (azure, ",Pay,Closed,Work finished", DONE),
        (azure, "Pay,,Closed,Obsolete", ""),
    ] {
        let registry = audit("tickets.csv", format!("{header}{row}\nShip,,,\n"));
        let expected = format!("{claimed} unknown");
        assert_eq!(claims(&registry), expected.trim(), "{row}");
    }
    let github = r#"[{"number": 1, "title": "Pay", "state": "CLOSED", "stateReason": "COMPLETED"},
        {"number": 2, "title": "Fax", "state": "CLOSED", "stateReason": "NOT_PLANNED"}]"#;
    let expected = ["documented-complete: 1 Pay"];
    assert_eq!(statements(&audit("issues.json", github)), expected);
}

#[test]
fn jiras_api_is_read_like_its_export() {
    let ticket = |key, resolution| {
        let status = json!({"name": "Live", "statusCategory": {"name": "Done"}});
        let fields =
            json!({"summary": "Pay", "status": status, "resolution": {"name": resolution}});
        json!({"key": key, "fields": fields})
    };
    let answer = json!({"issues": [ticket("P-1", "Fixed"), ticket("P-2", "Won't Do")]});
    let registry = audit("jira.json", answer.to_string());
    assert_eq!(statements(&registry), ["documented-complete: P-1 Pay"]);
}

#[test]
fn no_break_spaces_hide_no_task_in_a_tools_own_format() {
    let registry = audit("backlog/tasks/task-1.md", "-\u{A0}[x]\u{A0}#1 Pay\n");
    assert_eq!(statements(&registry), ["documented-complete: Pay"]);
}

#[test]
fn an_ignored_document_is_not_taken_for_its_namesake_at_the_root() {
    let repo = Sandbox::with(&[
        ("plan.md", "- [x] Build the shop\n"),
        ("web/.gitignore", "plan.md\n"),
    ]);
    repo.write("web/plan.md", "- [x] Build the page\n");
    let registry = repo.at("web").json("audit plan.md");
    assert_eq!(registry["plan"]["statements"][0]["text"], "Build the page");
}

#[test]
fn a_stray_nul_hides_nothing() {
    let registry = audit("spec.md", "It MUST add up every\0 row.\n\0\0\0\0");
    assert_eq!(placed(&registry), ["1: It MUST add up every row."]);
    let discarded = &registry["coverage"]["documents"][0]["discarded"];
    assert_eq!(*discarded, json!(["NUL characters"]));
}

#[test]
fn a_page_that_is_laid_out_in_one_cell_keeps_its_paragraphs() {
    let page = format!("<table><tr><td>{}", "<p>Words.".repeat(500));
    let registry = audit("spec.html", page + "<p>It MUST end.");
    assert_eq!(statements(&registry), ["no-claim: It MUST end."]);
}

#[test]
fn the_summary_names_the_plan_folders_that_were_not_read() {
    let repo = Sandbox::with(&[
        (".beads/issues.jsonl", ""),
        ("README.md", "It MUST add.\n"),
        ("plans/launch.md", ""),
        ("src/tasks/mail.py", ""),
        ("tests/fixtures/tickets/1.md", ""),
        ("web/planning/cart.md", ""),
    ]);
    let coverage = &repo.json("audit")["coverage"];
    let unread = json!([".beads", "web/planning"]);
    assert_eq!(coverage["unread_folders"], unread);
    let sentence = coverage["banner"][1].to_string();
    assert!(sentence.contains("not read: .beads"), "{sentence}");
    let named = repo.json("audit README.md");
    assert_eq!(named["coverage"]["unread_folders"], json!([]));
}
