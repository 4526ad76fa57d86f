//! Bringing in claims and evidence from tables.
//!
//! It is all or nothing, and a second import updates what the first one added.

mod claims;
mod evidence;
mod fields;
mod names;
mod omissions;

use std::path::PathBuf;

use serde::Serialize;

use crate::catalog::{Catalog, Key, RecordId};
use crate::error::Result;
use crate::exchange::{Field, Sheet};
use crate::ops::Workspace;

/// On a claim: the user's own id for it.
pub const KEY: Key<String> = Key::new("key");
/// On a claim: a second id that its tracker has for it, by which a later table may name a parent.
const OTHER_ID: Key<String> = Key::new("other_id");

#[derive(Default, Serialize)]
pub struct Imported {
    pub dry_run: bool,
    pub added: Vec<RecordId>,
    pub updated: Vec<RecordId>,
    pub unchanged: usize,
}

/// `mapping` gives the header to read a field from, where that is not a usual one.
pub fn import(
    ws: &Workspace,
    files: &[PathBuf],
    mapping: &[(Field, String)],
    dry_run: bool,
) -> Result<Imported> {
    let mut sheets = Vec::new();
    for file in files {
        sheets.push(Sheet::read(file, mapping)?);
    }
    for sheet in &sheets {
        omissions::report(ws, sheet);
    }
    let imported = if dry_run {
        apply(ws, &mut ws.load_verified()?, &sheets)?
    } else {
        ws.write(|catalog| apply(ws, catalog, &sheets))?.1
    };
    Ok(Imported {
        dry_run,
        ..imported
    })
}

/// Claims come first, whatever the order of the files, so that evidence can name them.
fn apply(ws: &Workspace, catalog: &mut Catalog, sheets: &[Sheet]) -> Result<Imported> {
    let mut claim_rows = Vec::new();
    let mut evidence_rows = Vec::new();
    for sheet in sheets {
        if sheet.is_evidence() {
            evidence_rows.extend(sheet.rows());
        } else {
            claim_rows.extend(sheet.rows());
        }
    }
    let mut imported = Imported::default();
    let names = claims::import_rows(ws, catalog, &claim_rows, &mut imported)?;
    for row in evidence_rows {
        let name = row.text(Field::Claim).unwrap_or_default();
        let claim = names.claim(row, Field::Claim, name)?;
        evidence::import_row(catalog, claim, row, &mut imported)?;
    }
    Ok(imported)
}
