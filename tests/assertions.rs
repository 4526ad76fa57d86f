//! The weighing, and checking an assertion by building it again.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, guarded, project};

/// Weighs studies given as `COUNT TIER SIZE STANCE`, where a dash leaves a cell empty.
fn weigh(studies: &[&str]) -> Value {
    let repo = Sandbox::new();
    let mut table = String::from("claim,locator,tier,sample_size,stance\n");
    for (group, study) in studies.iter().enumerate() {
        let words: Vec<&str> = study
            .split(' ')
            .map(|word| if word == "-" { "" } else { word })
            .collect();
        for copy in 0..words[0].parse().unwrap() {
            table += &format!("1,Paper {group}.{copy},{}\n", words[1..].join(","));
        }
    }
    repo.write("evidence.csv", table);
    repo.record("add 'Zinc shortens colds'\nimport evidence.csv");
    repo.json("assert 1 --health")
}

/// An empty `uncertainty` means that none may be named.
#[track_caller]
fn assert_weighs(studies: &[&str], verdict: &str, uncertainty: &str) {
    let assertion = weigh(studies);
    assert_eq!(assertion["verdict"], verdict);
    let named = assertion["uncertainties"].to_string();
    assert!(named.contains(uncertainty), "{named}");
    assert_eq!(uncertainty.is_empty(), named == "[]", "{named}");
}

#[test]
fn all_six_verdicts_are_reached() {
    assert_weighs(&["2 RCT 240 supports"], "STRONG_SUPPORT", "");
    assert_weighs(&["1 RCT 240 supports"], "MODERATE_SUPPORT", "one source");
    assert_weighs(&["1 RCT 40 supports"], "WEAK_SUPPORT", "Small n");
    assert_weighs(&["1 RCT 12 supports"], "INSUFFICIENT_EVIDENCE", "Small n");
    assert_weighs(
        &["1 RCT 240 supports", "1 RCT 300 refutes"],
        "CONTESTED",
        "Disagreement",
    );
    assert_weighs(
        &["1 meta-analysis 900 refutes", "1 cohort 200 supports"],
        "AGAINST",
        "not calibrated",
    );
}

#[test]
fn weak_or_neutral_evidence_makes_no_false_balance() {
    assert_weighs(
        &[
            "1 RCT 240 supports",
            "60 expert-curated - refutes",
            "60 - - refutes",
        ],
        "WEAK_SUPPORT",
        "Disagreement",
    );
    assert_weighs(
        &["200 mechanistic - supports"],
        "WEAK_SUPPORT",
        "only mechanistic",
    );
    assert_weighs(
        &["40 cohort 5000 supports"],
        "MODERATE_SUPPORT",
        "Observational only",
    );
    assert_weighs(
        &["1 RCT 240 supports", "5 RCT 240 neutral"],
        "INSUFFICIENT_EVIDENCE",
        "no effect",
    );
    assert_weighs(
        &["1 RCT 40 refutes", "1 RCT 240 neutral"],
        "INSUFFICIENT_EVIDENCE",
        "no effect",
    );
    assert_weighs(&["1 - - supports"], "INSUFFICIENT_EVIDENCE", "unrated");
}

#[test]
fn confidence_is_in_the_side_that_the_answer_takes() {
    let [one, many, against, contested] = [
        &["1 RCT 240 supports"][..],
        &["6 RCT 240 supports"],
        &["6 RCT 240 refutes"],
        &["3 RCT 240 supports", "3 RCT 240 refutes"],
    ]
    .map(|studies| weigh(studies)["confidence"].as_f64().unwrap());
    assert!(
        contested < one && one < many && many == against && many < 1.0,
        "{contested} {one} {many} {against}"
    );
}

#[test]
fn one_source_counts_once_however_it_is_spelled() {
    let repo = Sandbox::new();
    repo.record("add 'Zinc shortens colds'");
    for locator in [
        "10.1000/Zinc.7",
        "doi:10.1000/zinc.7",
        "https://doi.org/10.1000%2FZINC.7",
        "http://dx.doi.org/10.1000/zinc.7",
        "https://www.example.org/trial/",
        "http://example.org/trial?utm_source=feed#results",
    ] {
        repo.record(&format!(
            "attach 1 --locator '{locator}' --tier RCT --sample-size 240 -m Trial"
        ));
    }
    assert_eq!(
        repo.json("assert 1 --health")["evidence"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    repo.snapshot("assert_explain", &["assert 1 --health --explain"]);
}

#[test]
fn a_study_of_nobody_is_refused() {
    let repo = project();
    repo.refuses(
        "attach 1 --locator Paper --tier RCT --sample-size 0",
        "sample",
    );
    repo.write(
        "evidence.csv",
        "claim,locator,tier,sample_size,stance\n1,Paper,RCT,0,supports\n",
    );
    repo.claims("import evidence.csv")
        .exits(2)
        .says("not a possible sample size");
}

#[test]
fn stale_and_superseded_evidence_weighs_nothing_and_a_bad_seal_gets_no_answer() {
    let repo = project();
    assert_eq!(repo.json("assert 1")["verdict"], "WEAK_SUPPORT");
    repo.replace("src/net.rs", "0..3", "0..1");
    repo.commit("Fail fast");
    let stale = repo.json("assert 1");
    assert_eq!(
        (&stale["verdict"], &stale["evidence"]),
        (&json!("INSUFFICIENT_EVIDENCE"), &json!([]))
    );
    assert!(
        ["Stale anchors", "recorded verdict"]
            .iter()
            .all(|words| stale.to_string().contains(words)),
        "{stale}"
    );
    repo.record("attach 2 --locator Review --stance refutes --kind proof --supersedes 2");
    assert_eq!(
        repo.json("assert 2")["evidence"].as_array().unwrap().len(),
        1
    );
    repo.tamper(|catalog| catalog["claims"][0]["evidence"][0]["summary"] = json!("Edited"));
    repo.claims("assert 1").exits(2).says("gets no assertion");
}

/// A copy for each way of changing or removing one value.
pub fn single_edits(value: &Value) -> Vec<Value> {
    let mut edits = Vec::new();
    match value {
        Value::Object(object) => {
            for (key, field) in object {
                for edit in single_edits(field) {
                    edits.push(with_field(value, key, edit));
                }
                let mut copy = object.clone();
                copy.remove(key);
                edits.push(Value::Object(copy));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                for edit in single_edits(item) {
                    let mut copy = items.clone();
                    copy[index] = edit;
                    edits.push(Value::Array(copy));
                }
                let mut copy = items.clone();
                copy.remove(index);
                edits.push(Value::Array(copy));
            }
        }
        Value::String(text) => edits.push(json!(format!("{text}x"))),
        Value::Number(number) => edits.push(match number.as_u64() {
            Some(whole) => json!(whole + 1),
            None => json!(0.123),
        }),
        _ => edits.push(json!(false)),
    }
    edits
}

fn with_field(object: &Value, key: &str, value: Value) -> Value {
    let mut copy = object.clone();
    copy[key] = value;
    copy
}

#[test]
fn every_single_edit_is_caught_without_a_signature() {
    let repo = project();
    repo.on(
        "main",
        "attach 1 --locator doi:10.1000/x --tier RCT --sample-size 40 -m Trial",
    );
    for flags in ["", "--health"] {
        repo.claims(&format!("assert 1 {flags} -o ../a.json"))
            .exits(0)
            .says("not signed");
        repo.claims("assert --check ../a.json")
            .exits(0)
            .says("still current")
            .says("src/net.rs:3-11");
        repo.claims("assert --check ../a.json --sign")
            .exits(1)
            .says("no signature");
        let whole: Value = serde_json::from_str(&repo.read("../a.json")).unwrap();
        let mut edits = single_edits(&whole);
        let provenance = whole["provenance"].as_str().unwrap();
        let earlier = provenance.replace(&repo.git("rev-parse @"), &repo.git("rev-parse @~"));
        edits.push(with_field(&whole, "verdict", json!("STRONG_SUPPORT")));
        edits.push(with_field(&whole, "extra", json!(1)));
        edits.push(with_field(&whole, "provenance", json!(earlier)));
        assert!(edits.len() > 35);
        for edit in edits {
            repo.write("../edited.json", edit.to_string());
            assert_eq!(
                repo.claims("assert --check ../edited.json").code,
                1,
                "{edit}"
            );
        }
    }
    assert!(jsonschema::is_valid(
        &repo.json("schema assertion"),
        &repo.json("assert 1")
    ));
    assert!(!jsonschema::is_valid(
        &repo.json("schema assertion"),
        &repo.json("assert 1 --health")
    ));
}

#[test]
fn an_assertion_outlives_renumbering_and_rewording() {
    let repo = guarded();
    repo.on(
        "topic",
        "add 'It waits, as CLM-0001 needs'\nattach 3 src/net.rs:13-15\nadd 'CLM-0003 is brief'",
    );
    repo.record("assert 3 -o ../waits.json\nassert 4 -o ../brief.json");
    repo.on("main", "add 'Another claim'\nattach 3 README.md");
    repo.git("merge -q topic");
    for (file, id) in [("waits", "CLM-0004"), ("brief", "CLM-0005")] {
        let checked = repo.json(&format!("assert --check ../{file}.json"));
        assert_eq!(
            [
                &checked["authentic"],
                &checked["current"],
                &checked["claim"]
            ],
            [&json!(true), &json!(true), &json!(id)]
        );
    }
    repo.on("main", "edit 4 --statement 'It sleeps'");
    repo.claims("assert --check ../waits.json")
        .exits(0)
        .says("no longer current");
}

/// The files were written by weighing 1, and are never written again.
#[test]
fn released_assertions_stay_checkable() {
    let repo = Sandbox::with(&[("claims.json", include_str!("golden/studies/claims.json"))]);
    for assertion in [
        include_str!("golden/studies/health.json"),
        include_str!("golden/studies/claim.json"),
    ] {
        repo.write("../a.json", assertion);
        repo.claims("assert --check ../a.json")
            .exits(0)
            .says("still current");
    }
}

#[test]
fn importing_fewer_columns_keeps_what_a_study_had() {
    let repo = project();
    repo.record(
        "attach 1 --locator doi:10.1000/a --tier RCT --sample-size 2000 -m 'A large trial'",
    );
    repo.write(
        "evidence.csv",
        "claim,locator,stance\n1,doi:10.1000/a,refutes\n",
    );
    repo.record("import evidence.csv");
    repo.claims("show 1").says("refutes, RCT, n = 2000");
    assert_eq!(
        repo.json("assert 1")["evidence"][1]["source"],
        "A large trial"
    );
}

#[test]
fn output_replaces_earlier_output_but_no_other_committed_file() {
    let repo = project();
    repo.on(
        "main",
        "assert 1 -o a.json\nexport -o matrix.csv\naudit --html guide.html",
    );
    repo.record("assert 2 --health -o a.json\nexport -o matrix.csv\naudit --html guide.html");
    for command in ["assert 1 -o", "export --format csv -o", "audit --html"] {
        repo.refuses(&format!("{command} README.md"), "committed file");
    }
    assert!(repo.read("README.md").starts_with("# Net"));
}
