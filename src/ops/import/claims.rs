//! Adding and updating the claims of a table.

use std::cell::OnceCell;

use crate::anchor::Pinner;
use crate::catalog::{Catalog, Claim, RecordId, State, Vocabulary, on_cycles};
use crate::error::{Code, Result};
use crate::exchange::{Field, SheetRow};
use crate::ops::Workspace;
use crate::ops::claims::set_source;
use crate::ops::import::fields::fill;
use crate::ops::import::names::{ClaimNames, ClaimRow, key_of};
use crate::ops::import::{Imported, KEY};

/// Returns the names that the claims now go by.
pub(super) fn import_rows(
    ws: &Workspace,
    catalog: &mut Catalog,
    rows: &[SheetRow],
    imported: &mut Imported,
) -> Result<ClaimNames> {
    let (names, rows) = ClaimNames::match_rows(catalog, rows)?;
    let importer = ClaimImporter {
        ws,
        names,
        pinner: OnceCell::new(),
    };

    // New claims are added without their parents, so that a row can name one further down.
    let mut drafts = Vec::new();
    for new in rows.iter().filter(|row| row.is_new) {
        drafts.push(importer.draft(new.row)?);
    }
    let added = catalog.add_claims(drafts)?;
    imported.added = added.into_iter().map(RecordId::Claim).collect();

    let mut to_retire = Vec::new();
    for &row in &rows {
        let changed = importer.update(catalog, row)?;
        let retires = says_retired(row.row) && catalog.claim(row.claim)?.is_active();
        if retires {
            to_retire.push(row);
        }
        if row.is_new {
            continue;
        }
        if changed || retires {
            imported.updated.push(RecordId::Claim(row.claim));
        } else {
            imported.unchanged += 1;
        }
    }
    refuse_cycles(catalog, &rows)?;

    // A retired claim is frozen and cannot become a parent, so this comes last.
    for ClaimRow { row, claim, .. } in to_retire {
        let reason = row.text(Field::Reason).unwrap_or("Retired in an import");
        let retired = catalog.retire(claim, reason);
        retired.map_err(|error| row.blame(Field::Reason, error))?;
    }
    Ok(importer.names)
}

struct ClaimImporter<'w> {
    ws: &'w Workspace,
    names: ClaimNames,
    /// Making one reads the working tree, which only a new source anchor needs.
    pinner: OnceCell<Result<Pinner<'w>>>,
}

impl ClaimImporter<'_> {
    fn draft(&self, row: SheetRow) -> Result<Claim> {
        let mut draft = Claim::draft("");
        self.set_fields(&mut draft, row)?;
        if let Some(key) = key_of(row) {
            draft.ext.set(KEY, &key.to_owned());
        }
        Ok(draft)
    }

    /// Sets the parents and, unless the claim has just been drafted, the rest. Says if it changed.
    fn update(&self, catalog: &mut Catalog, target: ClaimRow) -> Result<bool> {
        let row = target.row;
        let mut claim = catalog.claim(target.claim)?.clone();
        if let Some(parents) = row.list(Field::Parents) {
            let find = |name: &String| self.names.claim(row, Field::Parents, name);
            claim.derived_from = parents.iter().map(find).collect::<Result<_>>()?;
        }
        if !target.is_new {
            self.set_fields(&mut claim, row)?;
        }
        // The other cells have been checked, so only a parent can be refused, or any change at
        // all to a retired claim.
        let suspect = if claim.is_active() {
            Field::Parents
        } else {
            Field::Statement
        };
        let changed = catalog.replace_fields(claim, target.is_new);
        changed.map_err(|error| row.blame(suspect, error))
    }

    fn set_fields(&self, claim: &mut Claim, row: SheetRow) -> Result<()> {
        fill(claim, row)?;
        let Some(typed) = row.text(Field::From) else {
            return Ok(());
        };
        self.pin_source(claim, typed)
            .map_err(|error| row.blame(Field::From, error))
    }

    /// An anchor at the same place is left alone, since pinning it again would hide a change.
    fn pin_source(&self, claim: &mut Claim, typed: &str) -> Result<()> {
        let place = self.ws.place(typed)?;
        if let Some(anchor) = &claim.source_anchor
            && anchor.place() == place
        {
            return Ok(());
        }
        match self.pinner.get_or_init(|| self.ws.pinner()) {
            Ok(pinner) => set_source(claim, Some(pinner.file(&place)?)),
            Err(error) => return Err(error.clone()),
        }
        Ok(())
    }
}

fn says_retired(row: SheetRow) -> bool {
    row.text(Field::State).map(State::read) == Some(Ok(State::Retired))
}

fn refuse_cycles(catalog: &Catalog, rows: &[ClaimRow]) -> Result<()> {
    let cyclic = on_cycles(&catalog.claims);
    let Some(first) = rows.iter().find(|row| cyclic.contains(&row.claim)) else {
        return Ok(());
    };
    let error = Code::Refused.error(
        "these parents make the claim its own ancestor",
        "Remove one link of the cycle.",
    );
    Err(first.row.blame(Field::Parents, error))
}
