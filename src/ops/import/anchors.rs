//! The columns `evidence` and `test`, whose cells become anchors.

use std::sync::LazyLock;

use regex::Regex;

use crate::anchor::Pinner;
use crate::catalog::{Catalog, Claim, Evidence, NewEvidence, RecordId, TEST};
use crate::error::Result;
use crate::exchange::{Field, Sheet, SheetRow};
use crate::ops::Workspace;
use crate::ops::evidence::{draft, on_test};
use crate::ops::import::Imported;
use crate::ops::import::names::ClaimRow;
use crate::suite::TestFinder;
use crate::syntax::qualifies;

/// How an export words an item: `EVD-0003 supports, current: src/net.rs:14-22`.
static EXPORTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^EVD-[0-9]+ (supports|refutes|neutral)").expect("it is valid"));
/// A path with a folder, an extension, lines or a name. A URL is none.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[^\s:]*(?:[^\s:]/\w\w|\w\.[a-zA-Z]\w*(?:$|[\s,;:#])|:[0-9])")
        .expect("it is valid")
});
static NAME_IN_CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\S*(?:\w_\w|::|[a-z][A-Z])| > ").expect("it is valid"));

/// Empty in one of our own exports, where the column only says what the catalog has.
fn cell(row: SheetRow<'_>, field: Field) -> Option<&str> {
    row.text(field).filter(|cell| !EXPORTED.is_match(cell))
}

/// A column of that name may hold notes such as "Manual" or "See the lab's report". It is for us
/// only if one of its cells is a place or a test, or is written like one.
pub(super) fn is_for_anchors(ws: &Workspace, sheet: &Sheet, field: Field) -> Result<bool> {
    let cells: Vec<&str> = sheet.rows().filter_map(|row| cell(row, field)).collect();
    if field == Field::Evidence {
        return Ok(cells
            .iter()
            .any(|it| PLACE.is_match(it) || ws.on_disk(it).is_file()));
    }
    if cells.is_empty() || cells.iter().any(|cell| NAME_IN_CODE.is_match(cell)) {
        return Ok(!cells.is_empty());
    }
    let lists = sheet.rows().filter_map(|row| row.list(field));
    let names: Vec<String> = lists
        .flatten()
        .chain(cells.into_iter().map(String::from))
        .collect();
    let finder = TestFinder::new(&ws.repo, ws.present()?, names.iter().map(String::as_str))?;
    Ok(names.iter().any(|name| finder.knows(name)))
}

/// What a claim has once had is left alone, since pinning it again would hide a change.
pub(super) fn import_rows(
    ws: &Workspace,
    catalog: &mut Catalog,
    rows: &[ClaimRow],
    imported: &mut Imported,
) -> Result<()> {
    let fields = [Field::Evidence, Field::Test];
    if rows
        .iter()
        .all(|it| fields.iter().all(|&field| cell(it.row, field).is_none()))
    {
        return Ok(());
    }
    let pinner = ws.pinner()?;
    let tests = rows.iter().filter_map(|it| it.row.list(Field::Test));
    let tests: Vec<String> = tests.flatten().collect();
    let anchorer = Anchorer {
        ws,
        finder: TestFinder::new(&ws.repo, pinner.working, tests.iter().map(String::as_str))?,
        pinner: &pinner,
    };
    for &ClaimRow { row, claim, .. } in rows {
        if !catalog.claim(claim)?.is_active() {
            continue;
        }
        for field in fields {
            for typed in anchorer.items(catalog.claim(claim)?, row, field) {
                let new = anchorer.draft(catalog.claim(claim)?, field, &typed);
                if let Some(new) = new.map_err(|error| row.blame(field, error))? {
                    let id = catalog.attach(claim, new)?.id;
                    imported.added.push(RecordId::Evidence(id));
                }
            }
        }
    }
    Ok(())
}

struct Anchorer<'a> {
    ws: &'a Workspace,
    pinner: &'a Pinner<'a>,
    finder: TestFinder<'a>,
}

impl Anchorer<'_> {
    /// A title or a signature may hold a comma, so a cell that names one thing is not split.
    fn items(&self, claim: &Claim, row: SheetRow, field: Field) -> Vec<String> {
        let Some(whole) = row.text(field) else {
            return Vec::new();
        };
        let mut items = row.list(field).unwrap_or_default();
        if !whole.contains('\n') && EXPORTED.is_match(whole) {
            return Vec::new();
        }
        if items.len() > 1 && !row.is_spread(field) && self.draft(claim, field, whole).is_ok() {
            return vec![whole.to_owned()];
        }
        items.retain(|item| !EXPORTED.is_match(item));
        items
    }

    /// `None` if the claim has it already.
    fn draft(&self, claim: &Claim, field: Field, typed: &str) -> Result<Option<NewEvidence>> {
        if field == Field::Test {
            return self.draft_link(claim, typed);
        }
        let place = self.ws.place_or_symbol(typed)?;
        // Once its file has gone, what was typed can no longer be taken apart.
        let is_of_it =
            |item: &Evidence| place.is_pinned_in(self.pinner, item) || item.locator == typed;
        if claim.evidence.iter().any(is_of_it) {
            return Ok(None);
        }
        draft(self.ws, self.pinner, &place.into()).map(Some)
    }

    fn draft_link(&self, claim: &Claim, typed: &str) -> Result<Option<NewEvidence>> {
        let mut linked = claim.evidence.iter().filter_map(|item| item.ext.get(TEST));
        match self.finder.find(typed) {
            Ok(test) if linked.any(|name| name == test.to_string()) => Ok(None),
            Ok(test) => on_test(self.ws, self.pinner, &test).map(Some),
            // Its link says that it is gone.
            Err(_) if linked.any(|name| qualifies(&Vec::from_iter(name.split("::")), typed)) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}
