//! Which of a table's columns give fields, and which are kept as attributes.

use crate::catalog::{ClaimKind, Level, Method, State, Vocabulary, checked_integrity_level};
use crate::error::Result;
use crate::exchange::{Field, OtherColumns, Sheet, SheetRow, is_exported, is_plain_number};
use crate::ops::Workspace;
use crate::ops::import::claims::says_retired;
use crate::ops::import::ids::{exported_id, key_of, other_id_of};
use crate::ops::import::{ImportOptions, anchors};

/// The fields that take only some words or numbers.
const CLOSED_FIELDS: [Field; 5] = [
    Field::State,
    Field::Kind,
    Field::Level,
    Field::Method,
    Field::Integrity,
];

pub(super) fn sort_out(
    ws: &Workspace,
    sheet: &mut Sheet,
    options: &ImportOptions,
) -> Result<OtherColumns> {
    let is_mapped = |field| options.selection.mapping.iter().any(|(it, _)| *it == field);
    for field in [Field::Evidence, Field::Test] {
        if !is_mapped(field) && !anchors::is_for_anchors(ws, sheet, field)? {
            sheet.leave_out(field);
        }
    }
    if sheet.is_evidence() {
        return Ok(sheet.keep_other_columns(goes_into_evidence, |_| false));
    }
    // In a requirements document, a level is more often a place in the outline, such as 3.1.
    let is_outline = sheet
        .rows()
        .all(|row| row.text(Field::Level).is_none_or(is_plain_number));
    for field in CLOSED_FIELDS {
        // A table can be corrected, but a tool that writes ReqIF has levels and kinds of its own.
        let may_be_foreign =
            field == Field::State || (field == Field::Level && is_outline) || sheet.is_reqif();
        if may_be_foreign && !is_mapped(field) && has_only_foreign_words(sheet, field) {
            sheet.leave_out(field);
        }
    }
    // What a catalog says of its own verdicts and evidence would go out of date in an attribute.
    let is_ours = sheet.rows().any(|row| exported_id(row).is_some());
    let may_keep = |header: &str| options.keep_attributes && !(is_ours && is_exported(header));
    Ok(sheet.keep_other_columns(goes_into_claim, may_keep))
}

fn has_only_foreign_words(sheet: &Sheet, field: Field) -> bool {
    let is_ours = |word: &str| match field {
        Field::State => State::read(word).is_ok(),
        Field::Kind => ClaimKind::read(word).is_ok(),
        Field::Level => Level::read(word).is_ok(),
        Field::Method => Method::read(word).is_ok(),
        _ => word
            .parse()
            .is_ok_and(|it| checked_integrity_level(it).is_ok()),
    };
    let mut words = sheet.rows().filter_map(|row| row.text(field)).peekable();
    words.peek().is_some() && !words.any(is_ours)
}

fn goes_into_claim(row: SheetRow, field: Field) -> bool {
    match field {
        Field::Claim
        | Field::Locator
        | Field::Summary
        | Field::Stance
        | Field::Tier
        | Field::SampleSize => false,
        Field::Reason => says_retired(row),
        // It only serves to find the claim of a row that was exported from a catalog.
        Field::CreatedAt => exported_id(row).is_some(),
        // A claim has room for two ids of the user's.
        Field::Id => {
            exported_id(row).is_some() || [key_of(row), other_id_of(row)].contains(&row.text(field))
        }
        _ => true,
    }
}

fn goes_into_evidence(row: SheetRow, field: Field) -> bool {
    match field {
        Field::Claim
        | Field::Locator
        | Field::Summary
        | Field::Stance
        | Field::Kind
        | Field::Tier
        | Field::SampleSize => true,
        Field::Source => row.text(Field::Summary).is_none(),
        _ => false,
    }
}
