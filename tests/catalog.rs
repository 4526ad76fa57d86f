//! Writing records, and the seals that guard them.

use serde_json::json;

use crate::sandbox::{BINARY, Output, RETRY, Sandbox, project};

const GOLDEN: &str = include_str!("golden/claims.json");

#[test]
fn commands_print_what_they_stored() {
    let repo = Sandbox::with(&[
        ("src/net.rs", RETRY),
        ("README.md", "It tries three times.\n"),
    ]);
    repo.snapshot(
        "writing",
        &[
            "add 'A call is tried three times' --from README.md:1 --tag area:net",
            "attach 1 src/net.rs:4-9 --verdict",
            "attach clm-1 --search 'unsafe \\{' -- src",
            "attach 1 --locator https://example.com/review --stance NEUTRAL",
            "withdraw 3 -m 'Wrong link'",
            "verdict 1 supported -m 'Read the loop'",
            "edit 1 --kind non-functional --integrity 2",
            "edit 1 --integrity 2",
            "retire 1 -m 'Retries are gone'",
            "verify",
            "--json show EVD-0002",
        ],
    );
    assert_eq!(repo.git("status --porcelain"), "?? claims.json");
}

#[test]
fn the_golden_catalog_verifies_and_is_written_back_byte_for_byte() {
    let repo = Sandbox::new();
    repo.write("claims.json", GOLDEN);
    repo.claims("verify").exits(0);
    repo.record("edit 1");
    assert_eq!(repo.read("claims.json"), GOLDEN);
    // Its digests of statements must still come out the same.
    assert_eq!(repo.json("list --stale --text parent")["claims"], json!([]));
}

#[test]
fn golden_fingerprints_still_find_their_lines() {
    let repo = Sandbox::new();
    repo.write("claims.json", GOLDEN);
    repo.write("README.md", "# Net\n\nIt tries three times.\n");
    repo.write("src/retry.rs", format!("// Moved.\n{RETRY}"));
    assert_eq!(
        repo.recheck("1"),
        [
            "moved src/retry.rs:4-12",
            "current 0/null",
            "current README.md",
            "current README.md:3-3"
        ]
    );
}

#[test]
fn what_we_write_fits_our_schema() {
    let schema = Sandbox::new().json("schema");
    let validator = jsonschema::validator_for(&schema).unwrap();
    let mut catalog: serde_json::Value = serde_json::from_str(GOLDEN).unwrap();
    validator.validate(&catalog).unwrap();
    validator.validate(&project().catalog()).unwrap();
    catalog["claims"][0]["kind"] = json!("odd");
    assert!(!validator.is_valid(&catalog));
}

#[test]
fn unknown_properties_survive_a_write_untouched() {
    let repo = project();
    let odd = r#""x": {"z": 123456789012345678901234567890, "a": [1.10, 1e3]}"#;
    let places = [
        "\"schema_version\"",
        "\"statement\"",
        "\"state\"",
        "\"locator\"",
        "\"path\"",
        "\"start\"",
        "\"pattern\"",
        "\"by\"",
        "\"auditor\"",
    ];
    for key in places {
        repo.replace("claims.json", key, &format!("{odd}, {key}"));
    }
    repo.record("edit 1 --tag kept\nadd Another\nverify");
    assert_eq!(repo.read("claims.json").matches(odd).count(), places.len());
}

#[test]
fn every_sealed_field_is_guarded() {
    let repo = project();
    for (pointer, value, record) in [
        ("/next_claim_seq", json!(4), "next_claim_seq"),
        ("/next_evidence_seq", json!(9), "next_evidence_seq"),
        ("/claims/0/statement", json!("Other"), "CLM-0001"),
        ("/claims/0/verdicts", json!([]), "CLM-0001"),
        ("/claims/0/evidence", json!([]), "CLM-0001"),
        ("/claims/0/seal/by", json!("adopt"), "CLM-0001"),
        (
            "/claims/0/evidence/0/anchor/file/lines/end",
            json!(4),
            "EVD-0001",
        ),
        (
            "/claims/0/evidence/0/ext/fingerprint/bytes",
            json!(4),
            "EVD-0001",
        ),
        ("/claims/1/evidence/0/ext/expect", json!("0.."), "EVD-0002"),
        (
            "/claims/1/evidence/0/ext",
            json!({"expect": "0.."}),
            "EVD-0002",
        ),
        (
            "/claims/1/verdicts/0/auditor",
            json!("Other"),
            "CLM-0002 verdict 1",
        ),
    ] {
        repo.tamper(|catalog| *catalog.pointer_mut(pointer).unwrap() = value);
        assert_eq!(
            repo.claims("verify --json").exits(1).json()["problems"][0]["record"],
            record,
            "{pointer}"
        );
        repo.refuses("add Another", "does not match its seal");
        repo.refuses("seal --adopt", "cannot adopt");
        repo.git("restore claims.json");
    }
}

#[test]
fn a_failed_seal_shows_the_difference_and_the_way_back() {
    let repo = project();
    repo.replace("claims.json", "tried three times", "tried five times");
    repo.tamper(|catalog| drop(catalog["claims"].as_array_mut().unwrap().pop()));
    repo.snapshot("failed_seal", &["verify", "list", "add More"]);

    repo.commit("Commit the damage");
    let hint = repo.json("verify")["problems"][0]["hint"]
        .as_str()
        .unwrap()
        .to_owned();
    repo.run(&hint[hint.find("git restore").unwrap()..])
        .exits(0);
    repo.claims("verify").exits(0);
}

#[test]
fn version_1_is_adopted() {
    let repo = project();
    repo.forge(|catalog| catalog["schema_version"] = json!(1));
    let catalog = repo.catalog();
    assert_eq!(
        (
            &catalog["schema_version"],
            &catalog["claims"][0]["seal"]["by"]
        ),
        (&json!(2), &json!("adopt"))
    );

    repo.record("edit 1 --tag new");
    let claim = repo.json("show 1");
    assert_eq!(
        (&claim["seal"]["by"], &claim["evidence"][0]["seal"]["by"]),
        (&json!("server"), &json!("adopt"))
    );

    repo.tamper(|catalog| catalog["schema_version"] = json!(1));
    repo.claims("verify").exits(1);
    repo.refuses("add More", "version 1");
    repo.refuses("seal --adopt", "says version 1 but has seals");
}

#[test]
fn write_rules_are_kept() {
    let repo = project();
    repo.record("add Child --parent 1\nadd Old\nretire 4 -m Gone\nwithdraw 2 -m Mistake");
    for (command, cause) in [
        ("add '  '", "statement is empty"),
        ("add New --tag ' '", "tag is empty"),
        ("add New --parent 9", "no claim CLM-0009"),
        ("add New --parent 4", "CLM-0004 is retired"),
        ("add --hlep", "no such flag"),
        ("edit 1 --parent 3", "its own ancestor"),
        ("edit 1 --parent 1", "its own ancestor"),
        ("edit 1 --untag absent", "has no tag"),
        ("edit 4 --tag x", "retired"),
        ("attach 4 README.md", "retired"),
        ("attach 1 README.md:2-9", "not within the file"),
        ("attach 1 README.md:0", "not within the file"),
        ("attach 1 README.md:3-2", "not within the file"),
        ("attach 1 src", "is a folder"),
        ("attach 1 nothing.rs", "does not exist"),
        ("attach 1 ../outside", "outside the repository"),
        ("attach 1 claims.json", "the catalog itself"),
        ("attach 1 --search x -- nowhere", "nowhere does not exist"),
        ("attach 1 --search fn --expect 0", "expected to have none"),
        (
            "attach 1 README.md --supersedes 2",
            "not evidence of CLM-0001",
        ),
        ("withdraw 2 -m Again", "was superseded"),
        ("verdict 3 supported -m Trust", "must cite evidence"),
        ("verdict 1 refuted -m No --cite 1", "must cite evidence"),
        ("verdict 2 supported -m Yes --cite 2", "was superseded"),
        ("verdict 1 maybe -m Hm", "not one of"),
    ] {
        repo.refuses(command, cause);
    }
}

#[test]
fn edit_adds_to_lists_and_clears_fields() {
    let repo = project();
    repo.record(
        "edit 2 --tag a --tag ' b ' --artifact x --parent 1 \
         --source Spec --from README.md:3 --integrity 4",
    );
    let claim = repo.json(
        "edit 2 --tag a --tag c --untag b --unartifact x --unparent 1 \
         --clear from --clear INTEGRITY",
    );
    assert_eq!(
        (&claim["tags"], &claim["artifacts"], &claim["derived_from"]),
        (&json!(["a", "c"]), &json!([]), &json!([]))
    );
    assert_eq!(claim["source"], "Spec");
    assert!(
        ["source_anchor", "integrity_level"]
            .iter()
            .all(|field| claim.get(field).is_none())
            && claim["ext"]["fingerprint"].is_null(),
        "{claim}"
    );
}

#[test]
fn forty_writers_at_once_lose_nothing() {
    let repo = Sandbox::new();
    std::thread::scope(|scope| {
        for number in 0..40 {
            let repo = &repo;
            scope.spawn(move || repo.record(&format!("add 'Claim {number}'")));
        }
    });
    assert_eq!(repo.claims("verify --json").exits(0).json()["claims"], 40);
    assert_eq!(repo.git("status --porcelain"), "?? claims.json");
    assert_eq!(
        repo.read(".git/info/exclude")
            .matches(".claims.json.lock")
            .count(),
        1
    );
}

#[cfg(unix)]
#[test]
fn a_write_that_is_cut_short_leaves_the_old_file() {
    use std::os::unix::fs::PermissionsExt;
    let repo = project();
    let before = repo.read("claims.json");
    // Past the size limit a write fails as on a full disk. If the signal is not ignored, it kills
    // the writer.
    repo.run("sh -c \"trap '' XFSZ; ulimit -f 1; git-claims add More\"")
        .exits(2)
        .says("Free some disk space");
    assert_ne!(repo.run("sh -c 'ulimit -f 1; git-claims add More'").code, 0);
    assert!(repo.dir.join(".claims.json.tmp").exists());
    assert_eq!(
        (repo.read("claims.json"), repo.git("status --porcelain")),
        (before, String::new())
    );

    let path = repo.dir.join("claims.json");
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o640)).unwrap();
    repo.record("add More");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn another_catalog_can_be_named() {
    let repo = Sandbox::with(&[("docs/a [1]/page.md", "needle\n")]);
    repo.at("docs").record(
        "--catalog 'a [1]/c.json' add 'No needle'
         --catalog 'a [1]/c.json' attach 1 --search needle",
    );
    let listed = Output::of(
        "count",
        repo.command(BINARY)
            .env("CLAIMS_CATALOG", "docs/a [1]/c.json")
            .args(["count", "needle"]),
    );
    assert_eq!(listed.stdout, "1\n");
    assert_eq!(repo.git("status --porcelain"), "?? \"docs/a [1]/c.json\"");
}
