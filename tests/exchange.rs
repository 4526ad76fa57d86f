//! Import, export, and the formats of `check`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project, snapshot};

const TABLE: &str = "\
id,statement,integrity_level,parents,tags
R2,\"Größe, in
two lines\",3,R1,\"a, b\"
R1,Root,,,
";

fn imported(content: impl AsRef<[u8]>, flags: &str) -> Value {
    let repo = Sandbox::new();
    repo.write("table", content);
    repo.record(&format!("import table {flags}"));
    let brief = |claim: &Value| {
        json!([
            claim["ext"]["key"],
            claim["statement"],
            claim["integrity_level"],
            claim["derived_from"],
            claim["tags"]
        ])
    };
    repo.catalog()["claims"]
        .as_array()
        .unwrap()
        .iter()
        .map(brief)
        .collect()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = json!([
        ["R2", "Größe, in\ntwo lines", 3, ["CLM-0002"], ["a", "b"]],
        ["R1", "Root", null, [], []]
    ]);
    let with = |separator: &str| {
        TABLE
            .replace(", ", "\0")
            .replace(',', separator)
            .replace('\0', ", ")
    };
    let titled = format!(
        "Requirements; draft 2\n\n,,\n{}\n,,,,\n",
        TABLE
            .replace("id,statement", " ID ,STATEMENT")
            .replace(",3,", ",3.0,")
    );
    let lines = concat!(
        r#"{"id": "R2", "Statement": "Größe, in\ntwo lines", "integrity": 3, "#,
        r#""parents": ["R1"], "tags": ["a", "b"]}"#,
        "\n\n",
        r#"{"id": "R1", "Statement": "Root"}"#,
    );
    for text in [
        TABLE.into(),
        format!("\u{FEFF}{}", TABLE.replace('\n', "\r\n")),
        format!("sep=;\n{}", with(";")),
        with("\t"),
        titled,
        lines.into(),
    ] {
        assert_eq!(imported(&text, ""), expected, "{text}");
    }
    let marked = format!("\u{FEFF}{}", with("\t"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(imported(utf16, ""), expected);
    let latin1: Vec<u8> = TABLE.chars().map(|c| c as u8).collect();
    assert_eq!(imported(latin1, ""), expected);
    assert_eq!(
        imported(
            TABLE.replace("statement", "What it does"),
            "--map 'statement=what it does'"
        ),
        expected
    );
}

#[test]
fn doorstop_tables_need_no_flags() {
    let table = "\
uid,level,text,ref,links,active,derived,header,normative,reviewed
REQ1,1.0,Overview,,,True,False,,False,
REQ2,1.1,One,,,True,False,,True,
REQ3,1.2,Two,,REQ2:abc=,True,False,,True,
";
    assert_eq!(
        imported(table, ""),
        json!([
            ["REQ2", "One", null, [], []],
            ["REQ3", "Two", null, ["CLM-0001"], []]
        ])
    );
}

#[test]
fn importing_again_updates() {
    let repo = Sandbox::new();
    repo.write("t.csv", TABLE);
    repo.claims("import t.csv --dry-run").says("Would add 2");
    assert!(!repo.dir.join("claims.json").exists());
    repo.record("import t.csv");
    repo.write("t.csv", TABLE.replace("Root", "Reworded") + "R3,New,,R2,\n");
    assert_eq!(
        repo.json("import t.csv"),
        json!({"dry_run": false, "added": ["CLM-0003"], "updated": ["CLM-0002"], "unchanged": 1})
    );
    repo.record("verify");
}

#[test]
fn a_bad_row_is_named_and_nothing_is_written() {
    let repo = project();
    for (old, new, cause) in [
        ("R1,Root", "\nR1, ", "row 4, column 'statement'"),
        (",3,", ",7,", "row 2, column 'integrity_level'"),
        (
            ",R1,",
            ",R9,",
            "row 2, column 'parents': no claim is called 'R9'",
        ),
        ("Root,,", "Root,,R2", "its own ancestor"),
        (
            "R1,Root",
            "R2,Root",
            "row 3, column 'id': row 2 is about the same claim",
        ),
        ("Root", "Root, unquoted,,,x", "row 3, column 6"),
        ("Root", "\"Root", "line 4 opens a quote"),
        ("statement", "other", "no column of statements"),
    ] {
        repo.write("t.csv", TABLE.replace(old, new));
        repo.refuses("import t.csv", cause);
    }
}

#[test]
fn an_export_keeps_text_as_text_and_imports_back_unchanged() {
    let repo = project();
    repo.record(
        "add '=SUM(A1) | <b>' --parent 1 --tag 'a,b' --source \"'-x\" --artifact @x --artifact y
         retire 1 -m +Gone",
    );
    repo.snapshot(
        "export",
        &["export", "export --format markdown", "export --at HEAD~1"],
    );
    let before = repo.read("claims.json");
    repo.record("export -o ../m.csv\nimport ../m.csv");
    assert_eq!(repo.read("claims.json"), before);

    let other = Sandbox::new();
    other.write("m.csv", repo.read("../m.csv"));
    other.record("add Unrelated\nimport m.csv\nimport m.csv");
    let claim = other.json("show 4");
    assert_eq!(other.statements().len(), 4);
    assert_eq!(
        json!([
            claim["statement"],
            claim["tags"],
            claim["source"],
            claim["derived_from"]
        ]),
        json!(["=SUM(A1) | <b>", ["a,b"], "'-x", ["CLM-0002"]])
    );
    repo.refuses("export -o claims.json", "is the catalog");
}

#[test]
fn check_puts_each_problem_on_its_line() {
    let repo = project();
    repo.replace("src/net.rs", "0..3", "0..4");
    repo.commit("Broken on main");
    repo.git("switch -qc feature");
    repo.write("src/a, b.rs", "\nunsafe\n");
    let formats = ["github", "junit", "sarif"].map(|format| {
        repo.claims(&format!("check --format {format}"))
            .exits(1)
            .stdout
    });
    snapshot("check_formats", &formats.concat());
    let report = repo.json("check --changed main");
    assert_eq!(
        (
            &report["warnings"],
            &report["failures"][0]["claim"],
            &report["failing_before"]
        ),
        (&json!([]), &json!("CLM-0002"), &json!(["CLM-0001"]))
    );
}

#[test]
fn a_fraction_of_three_digits_is_not_read_as_thousands() {
    let repo = Sandbox::new();
    repo.record("add 'It helps'");
    let import = |size: &str| {
        let table = format!("claim,locator,tier,stance,n\n1,Paper,RCT,supports,{size}\n");
        repo.write("table.csv", table);
        repo.claims("import table.csv")
    };
    for fraction in ["0.125", ".500", "1234.567"] {
        import(fraction).exits(2).says("is not a whole number");
    }
    import("12.500").exits(0);
}
