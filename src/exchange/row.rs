//! Reads typed values from the cells of one row.

use super::cells::items;
use super::exporters::{Exporter, doorstop_document};
use super::{Field, Record, Sheet};
use crate::catalog::Vocabulary;
use crate::error::{Code, Error, Result};
use crate::text::joined;

#[derive(Clone, Copy)]
pub struct SheetRow<'s> {
    pub sheet: &'s Sheet,
    pub(super) record: &'s Record,
}

impl<'s> SheetRow<'s> {
    /// `None` if there is no such column.
    pub fn raw(self, field: Field) -> Option<&'s str> {
        Some(self.record.cell(self.sheet.column(field)?))
    }

    /// `None` if the cell is empty too.
    pub fn text(self, field: Field) -> Option<&'s str> {
        self.raw(field)
            .map(str::trim)
            .filter(|text| !text.is_empty())
    }

    /// The items in all of the field's columns.
    pub fn list(self, field: Field) -> Option<Vec<String>> {
        let columns = self.sheet.columns.get(&field)?.iter();
        let cells = columns.map(|&column| self.record.cell(column));
        Some(cells.flat_map(items).map(String::from).collect())
    }

    /// Whether the field has more columns than the one that [`Self::raw`] reads.
    pub fn is_spread(self, field: Field) -> bool {
        let columns = self.sheet.columns.get(&field);
        columns.is_some_and(|columns| columns.len() > 1)
    }

    pub fn word<T: Vocabulary>(self, field: Field) -> Result<Option<T>> {
        let Some(text) = self.text(field) else {
            return Ok(None);
        };
        T::read(text).map(Some).map_err(|why| {
            let hint = format!("Correct the cell, or leave the column out with --map {field}=");
            self.blame(field, Code::BadInput.error(why, hint))
        })
    }

    pub fn number(self, field: Field) -> Result<Option<u64>> {
        let Some(text) = self.text(field) else {
            return Ok(None);
        };
        whole_number(text).map(Some).ok_or_else(|| {
            let message = format!("'{text}' is not a whole number");
            let error = Code::BadInput.error(message, "Correct the cell, or empty it.");
            self.blame(field, error)
        })
    }

    /// Each attribute that the table has a column for. One that the row lacks is empty.
    pub fn attributes(self) -> impl Iterator<Item = (&'s str, String)> {
        self.sheet.attributes.iter().map(move |(name, columns)| {
            let cells = columns.iter().map(|&it| self.record.cell(it).trim());
            (
                name.as_str(),
                joined(cells.filter(|it| !it.is_empty()), "\n"),
            )
        })
    }

    /// What the rest of its file calls the row, where that is no id of the user's.
    pub fn handle(self) -> Option<&'s str> {
        let has_one = self.sheet.exporter.is_some_and(Exporter::has_handles);
        Some(self.record.cell(0)).filter(|it| has_one && !it.is_empty())
    }

    /// A handle that is meant to be the same in each later export.
    pub fn identifier(self) -> Option<&'s str> {
        self.handle().filter(|_| !self.sheet.is_assertion())
    }

    /// The document or module that the row is a part of.
    pub fn document(self) -> Option<&'s str> {
        if self.sheet.exporter == Some(Exporter::Doorstop) {
            return doorstop_document(self.text(Field::Id)?);
        }
        self.sheet
            .document
            .as_deref()
            .filter(|it| !it.trim().is_empty())
    }

    /// `row 7`, or what its format has for rows.
    pub fn position(self) -> String {
        let number = self.record.number;
        match self.sheet.exporter {
            Some(Exporter::Reqif) => format!("object {}", self.record.cell(0)),
            Some(Exporter::Assertion) if self.sheet.is_evidence() => format!("source {number}"),
            Some(Exporter::Assertion) => "the claim".to_owned(),
            _ => format!("row {number}"),
        }
    }

    /// Says which cell an error is about.
    pub fn blame(self, field: Field, error: Error) -> Error {
        let column = self
            .sheet
            .column(field)
            .map_or(field.word(), |index| self.sheet.header[index].trim());
        let (name, row) = (&self.sheet.name, self.position());
        error.within(format_args!("{name}: {row}, column '{column}'"))
    }
}

/// An id such as `7` or `2.1`, which any other table may have too.
pub fn is_plain_number(id: &str) -> bool {
    id.starts_with(|c: char| c.is_ascii_digit())
        && id.chars().all(|c| c.is_ascii_digit() || c == '.')
}

/// A whole number, however a spreadsheet shows it: `3`, `3.0`, `12,500`.
fn whole_number(text: &str) -> Option<u64> {
    let fractions = [".0", ",0", ".00", ",00"];
    let whole = fractions.iter().find_map(|zeros| text.strip_suffix(zeros));
    let separators = [',', '.', ' ', '\'', '\u{A0}', '\u{202F}'];
    let groups: Vec<&str> = whole.unwrap_or(text).split(separators).collect();
    let (first, thousands) = groups.split_first()?;
    // A separator that does not mark off thousands begins a fraction, as in `0.125` or `2.5`.
    let may_lead = (1..=3).contains(&first.len()) && !first.starts_with('0');
    if thousands.iter().any(|group| !may_lead || group.len() != 3) {
        return None;
    }
    groups.concat().parse().ok()
}
