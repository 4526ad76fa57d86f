//! From the cells of a row to the fields of a claim.

use crate::catalog::{ATTRIBUTES, Claim, Vocabulary, checked_integrity_level, clean};
use crate::error::Result;
use crate::exchange::{Field, SheetRow, list_cell};

/// Sets the field of each column that the table has.
///
/// An empty cell clears an optional field, and leaves any other as it is.
pub(super) fn fill(claim: &mut Claim, row: SheetRow) -> Result<()> {
    if claim.statement.is_empty() || rewords(row, claim) {
        let cell = row.raw(Field::Statement).unwrap_or_default();
        claim.statement = cleaned(row, Field::Statement, cell)?;
    }
    let stored_source = claim.source.as_deref().unwrap_or_default();
    if differs(row, Field::Source, stored_source) {
        claim.source = match row.text(Field::Source) {
            Some(cell) => Some(cleaned(row, Field::Source, cell)?),
            None => None,
        };
    }
    fill_list(&mut claim.tags, row, Field::Tags)?;
    fill_list(&mut claim.artifacts, row, Field::Artifacts)?;
    claim.kind = row.word(Field::Kind)?.unwrap_or(claim.kind);
    claim.level = row.word(Field::Level)?.unwrap_or(claim.level);
    if let Some(method) = row.word(Field::Method)? {
        claim.verification_method = method;
    }
    if row.raw(Field::Integrity).is_some() {
        claim.integrity_level = integrity_level(row)?;
    }
    // A retired claim is frozen, and a tracker's own values change long after that.
    if claim.is_active() {
        fill_attributes(claim, row);
    }
    Ok(())
}

fn fill_attributes(claim: &mut Claim, row: SheetRow) {
    let mut attributes = claim.attributes();
    for (name, value) in row.attributes() {
        if value.is_empty() {
            attributes.remove(name);
        } else {
            attributes.insert(name.to_owned(), value);
        }
    }
    claim.ext.set_unless_empty(ATTRIBUTES, &attributes);
}

pub(super) fn rewords(row: SheetRow, claim: &Claim) -> bool {
    differs(row, Field::Statement, &claim.statement)
}

/// Line ends inside a cell do not survive a spreadsheet, so they alone are no change.
fn differs(row: SheetRow, field: Field, stored: &str) -> bool {
    let Some(cell) = row.raw(field) else {
        return false;
    };
    cell.trim() != stored.replace("\r\n", "\n").replace('\r', "\n").trim()
}

fn cleaned(row: SheetRow, field: Field, text: &str) -> Result<String> {
    clean(field.word(), text).map_err(|error| row.blame(field, error))
}

fn fill_list(list: &mut Vec<String>, row: SheetRow, field: Field) -> Result<()> {
    if !row.is_spread(field) && !differs(row, field, &list_cell(list)) {
        return Ok(());
    }
    list.clear();
    for item in row.list(field).unwrap_or_default() {
        list.push(cleaned(row, field, &item)?);
    }
    Ok(())
}

fn integrity_level(row: SheetRow) -> Result<Option<u8>> {
    let level = row.number(Field::Integrity)?.map(checked_integrity_level);
    level
        .transpose()
        .map_err(|error| row.blame(Field::Integrity, error))
}
