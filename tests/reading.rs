//! The commands that only show things.

use crate::sandbox::{Sandbox, project};

fn varied() -> Sandbox {
    let repo = project();
    repo.record(
        "add 'The network layer is robust' --level system --tag area:net
         edit 1 --parent 3 --from README.md:3 --artifact src/net.rs
         add 'Waits grow twofold' --parent 1 --parent 3 --kind performance \
             --integrity 3 --tag area:net
         attach 4 src/net.rs:14
         add 'Every call is logged' --parent 3
         attach 5 --search 'log\\(' --stance refutes --verdict -m 'Nothing calls log'
         add 'It runs on a toaster'
         retire 6 -m 'Nobody asked'
         attach 2 --search 'fn '",
    );
    repo.commit("More claims");
    repo
}

#[test]
fn views_of_a_catalog() {
    let repo = varied();
    let before = repo.read("claims.json");
    repo.replace("src/net.rs", "1 << attempt", "1");
    repo.snapshot("status", &["status"]);
    repo.snapshot(
        "reading",
        &[
            "list --all",
            "show 1",
            "show 2",
            "trace 3",
            "trace 4",
            "blame src/net.rs:3",
            "blame src/main.rs",
            "blame",
        ],
    );
    assert_eq!(repo.read("claims.json"), before);
}

#[test]
fn list_filters_narrow_together() {
    let repo = varied();
    for (filter, ids) in [
        ("", "12345"),
        ("--verdict supported", "12"),
        ("--verdict unverified --tag area:net --level system", "3"),
        ("--stale", "2"),
        ("--kind PERFORMANCE", "4"),
        ("--artifact net.rs", "1"),
        ("--text CALL", "15"),
        ("--retired", "6"),
    ] {
        let rows = repo.json(&format!("list {filter}"));
        let found: String = rows["claims"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| &row["id"].as_str().unwrap()[7..])
            .collect();
        assert_eq!(found, ids, "{filter}");
    }
}

#[test]
fn status_names_every_gap() {
    let repo = varied();
    repo.record(
        "attach 3 README.md --verdict
         add Child --parent 4
         verdict 7 not-enough-info -m Unsure
         retire 4 -m Gone",
    );
    let status = repo.json("status");
    let gaps: Vec<_> = status["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["gap"].as_str().unwrap())
        .collect();
    let expected = [
        "refuted",
        "stale",
        "no_evidence",
        "not_enough_info",
        "child_not_supported",
        "retired_parent",
        "refuted_without_source",
    ];
    assert_eq!(gaps, expected);
}

#[test]
fn colour_appears_only_when_asked_for_in_a_pipe() {
    let repo = project();
    repo.replace("src/net.rs", "0..3", "0..5");
    assert!(!repo.claims("recheck").stdout.contains('\x1b'));
    repo.claims("recheck --color always")
        .says("\x1b[32m+     for attempt in 0..5");
}

#[test]
fn a_trace_has_every_claim_within_its_depth() {
    let repo = project();
    repo.record(
        "add Top --key TOP
         add Detour --key DETOUR --parent TOP
         add Shared --key SHARED --parent TOP --parent DETOUR
         add Below --key BELOW --parent SHARED
         add Farthest --parent BELOW",
    );
    repo.claims("trace TOP --depth 3").exits(0).says("Farthest");
}
