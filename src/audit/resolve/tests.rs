//! Why names are skipped. What they resolve to shows in the cases of `tests/fixtures/rules`.

use serde_json::{from_value, json};

use super::{NameIndex, SkipReason, resolve};
use crate::audit::inventory::Inventory;
use crate::audit::plan::{DocumentText, Plan};
use crate::repo::Cache;

/// A program `packer`, with two subcommands, a flag, a script and a route.
fn inventory() -> Inventory {
    let mut inventory = Inventory::default();
    inventory.files.insert("src/main.rs".into());
    for (kind, name, within) in [
        ("program", "packer", None),
        ("subcommand", "pack", None),
        ("subcommand", "unpack", None),
        ("flag", "dry-run", None),
        ("script", "lint", Some("npm")),
        ("route", "/users", Some("GET")),
    ] {
        let definition = json!({
            "kind": kind,
            "name": name,
            "within": Vec::from_iter(within),
            "path": "src/main.rs",
            "lines": { "start": 1, "end": 1 },
        });
        inventory.definitions.push(from_value(definition).unwrap());
    }
    inventory
}

/// For each name in a ticked task, or each part of it: why it was skipped, if it was.
fn skips(task: &str) -> Vec<Option<SkipReason>> {
    let document = json!({
        "path": "TODO.md",
        "sha256": "",
        "date": "",
        "format": "markdown",
        "genre": "tasks",
        "layout": "plain",
        "entered_by": "named",
        "discarded": [],
        "unread_pages": [],
    });
    let text = DocumentText {
        document: from_value(document).unwrap(),
        text: format!("- [x] {task}\n"),
    };
    let plan = Plan::read(&[text], &Cache::default());
    let statement = &plan.statements[0];
    let inventory = inventory();
    let index = NameIndex::new(&inventory);
    let names = statement.names.iter();
    let parts = names.flat_map(|named| resolve(&index, statement, named));
    parts.map(|part| part.resolution.err()).collect()
}

#[test]
fn a_skipped_name_keeps_its_reason() {
    for (task, reason) in [
        ("Replace the old `load_users`", SkipReason::OfAnotherTime),
        ("Add one such as `src/zip.rs`", SkipReason::OnlyAnExample),
        ("Talk about `load_users`", SkipReason::NotPromised),
        ("Talk about `things`", SkipReason::PlainWord),
        ("Add `--my-flag`", SkipReason::Placeholder),
        ("Add `--version`", SkipReason::SuppliedByParser),
        ("Run `make deploy`", SkipReason::NoneDeclared),
        ("Run `rsync here there`", SkipReason::OtherProgram),
        ("Run `yarn prettier`", SkipReason::MayBeProgram),
        ("Add `serde::from_magic`", SkipReason::ForeignOwner),
        ("Create `src/settings.json`", SkipReason::NotSource),
        ("Talk about `theirs/setup.py`", SkipReason::ForeignFolder),
        ("Add `GET /api/v1`", SkipReason::OnlyAPrefix),
    ] {
        assert_eq!(skips(task), [Some(reason)], "{task}");
    }
}

#[test]
fn each_part_of_a_command_line_has_its_own_outcome() {
    assert_eq!(
        skips("Run `packer pack photos --dry-run`"),
        [None, Some(SkipReason::MayBeArgument), None]
    );
    assert_eq!(
        skips("Run `packer verify --dry-run`"),
        [None, Some(SkipReason::CommandIsAbsent)]
    );
}
