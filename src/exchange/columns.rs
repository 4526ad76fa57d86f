//! Which column holds which field, and reading typed values from cells.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Record, read_records};
use crate::catalog::{Vocabulary, vocabulary};
use crate::error::{Code, Error, Result};
use crate::text::joined;

vocabulary! {
    /// What a column can hold. A table with `claim` and `locator` is one of evidence.
    Field {
        Id = "id",
        Key = "key",
        Statement = "statement",
        Kind = "kind",
        Level = "level",
        Integrity = "integrity_level",
        Method = "verification_method",
        Source = "source",
        From = "from",
        Parents = "parents",
        Artifacts = "artifacts",
        Tags = "tags",
        State = "state",
        Reason = "reason",
        CreatedAt = "created_at",
        Claim = "claim",
        Locator = "locator",
        Summary = "summary",
        Stance = "stance",
        Tier = "tier",
        SampleSize = "sample_size",
    }
}

/// Other headers for a field. They count only where its own name is absent.
const ALIASES: [(&str, Field); 17] = [
    ("uid", Field::Id),
    ("text", Field::Statement),
    ("requirement", Field::Statement),
    ("integrity", Field::Integrity),
    ("method", Field::Method),
    ("parent", Field::Parents),
    ("derived_from", Field::Parents),
    ("links", Field::Parents),
    ("artifact", Field::Artifacts),
    ("tag", Field::Tags),
    ("claim_id", Field::Claim),
    ("url", Field::Locator),
    ("doi", Field::Locator),
    ("n", Field::SampleSize),
    ("size", Field::SampleSize),
    ("samplesize", Field::SampleSize),
    ("createdat", Field::CreatedAt),
];

/// Columns that an export adds, and that an import has no use for.
const REPORTED: [&str; 6] = [
    "source_anchor",
    "children",
    "verdict",
    "stale",
    "auditor",
    "evidence",
];

fn folded(header: &str) -> String {
    joined(
        header
            .to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty()),
        "_",
    )
}

pub struct Sheet {
    pub name: String,
    header: Vec<String>,
    columns: BTreeMap<Field, usize>,
    records: Vec<Record>,
    /// Columns that were not read.
    pub ignored: Vec<String>,
    /// Rows that doorstop marks as headings, or as inactive.
    pub left_out: usize,
}

fn columns_of(header: &[String], mapping: &[(Field, String)]) -> BTreeMap<Field, usize> {
    let header: Vec<String> = header.iter().map(|name| folded(name)).collect();
    let own = Field::ALL
        .iter()
        .map(|&field| (field.word().to_owned(), field));
    let mut columns = BTreeMap::new();
    let is_mapped = |field: Field| mapping.iter().any(|(mapped, _)| *mapped == field);
    let usual = own
        .chain(ALIASES.map(|(name, field)| (name.to_owned(), field)))
        .filter(|&(_, field)| !is_mapped(field));
    for (name, field) in mapping
        .iter()
        .map(|(field, name)| (folded(name), *field))
        .chain(usual)
    {
        if let Some(index) = header
            .iter()
            .position(|found| !name.is_empty() && *found == name)
            && !columns.values().any(|&taken| taken == index)
        {
            columns.entry(field).or_insert(index);
        }
    }
    columns
}

impl Sheet {
    /// `mapping` gives fields their headers. An empty header leaves the field out.
    pub fn read(path: &Path, mapping: &[(Field, String)]) -> Result<Self> {
        let name = path.display().to_string();
        let is_enough = |columns: &BTreeMap<Field, usize>| {
            columns.contains_key(&Field::Statement) || columns.contains_key(&Field::Claim)
        };
        let score = |row: &[String]| {
            Some(columns_of(row, mapping))
                .filter(is_enough)
                .map_or(0, |columns| columns.len())
        };
        let (header, mut records) =
            read_records(&crate::text::read(path)?, score).map_err(|error| error.within(&name))?;
        let mut columns = columns_of(&header, mapping);
        let headers = format!(
            "The first row has: {}",
            crate::text::clipped(&header.join(", "), 300)
        );
        if let Some((_, absent)) = mapping
            .iter()
            .find(|(field, wanted)| !wanted.is_empty() && !columns.contains_key(field))
        {
            return Err(Code::BadInput.error(format!("{name} has no column '{absent}'"), headers));
        } else if !is_enough(&columns) {
            return Err(Code::BadInput.error(
                format!("{name} has no column of statements"),
                format!("Name it with --map statement=HEADER. {headers}"),
            ));
        } else if let Some(&index) = columns.values().find(|&&index| {
            header[index + 1..]
                .iter()
                .any(|later| folded(later) == folded(&header[index]))
        }) {
            return Err(Code::BadInput.error(
                format!("{name} has two columns called '{}'", header[index]),
                "Rename one of them.",
            ));
        }
        if !columns.contains_key(&Field::Locator) && !columns.contains_key(&Field::Statement) {
            let claims = columns.remove(&Field::Claim);
            columns.extend(claims.map(|index| (Field::Statement, index)));
        }

        let position = |name: &str| header.iter().position(|found| folded(found) == name);
        let (total, mut known) = (records.len(), REPORTED.to_vec());
        if let (Some(_), Some(active), Some(normative)) =
            (position("uid"), position("active"), position("normative"))
        {
            // doorstop's level is an outline number, and each of its links ends in a checksum.
            columns.remove(&Field::Level);
            known.extend(["level", "active", "normative", "derived", "reviewed"]);
            let cell = |record: &Record, index: usize| {
                record
                    .cells
                    .get(index)
                    .map_or(String::new(), |cell| cell.trim().to_lowercase())
            };
            let has_text = |record: &Record| {
                columns
                    .get(&Field::Statement)
                    .is_some_and(|&text| !cell(record, text).is_empty())
            };
            records.retain(|record| {
                cell(record, active) != "false"
                    && cell(record, normative) != "false"
                    && has_text(record)
            });
            for links in records
                .iter_mut()
                .filter_map(|record| record.cells.get_mut(*columns.get(&Field::Parents)?))
            {
                *links = joined(
                    links.lines().filter_map(|link| link.split(':').next()),
                    "\n",
                );
            }
        }
        let is_unread = |&(index, name): &(usize, &String)| {
            !columns.values().any(|&read| read == index)
                && !folded(name).is_empty()
                && !known.contains(&folded(name).as_str())
        };
        let ignored = header
            .iter()
            .enumerate()
            .filter(is_unread)
            .map(|(_, name)| name.clone())
            .collect();
        let sheet = Self {
            name,
            header,
            columns,
            left_out: total - records.len(),
            records,
            ignored,
        };
        match sheet.records.iter().find(|record| {
            record
                .cells
                .iter()
                .skip(sheet.header.len())
                .any(|cell| !cell.trim().is_empty())
        }) {
            Some(long) => Err(Code::BadInput.error(
                format!(
                    "{}: row {}, column {}: the row has more cells than the header",
                    sheet.name,
                    long.number,
                    sheet.header.len() + 1
                ),
                "Put quotes around a cell that holds the separator.",
            )),
            None => Ok(sheet),
        }
    }

    pub fn is_evidence(&self) -> bool {
        self.columns.contains_key(&Field::Claim) && self.columns.contains_key(&Field::Locator)
    }

    pub fn rows(&self) -> impl Iterator<Item = SheetRow<'_>> {
        self.records.iter().map(|record| SheetRow {
            sheet: self,
            record,
        })
    }
}

#[derive(Clone, Copy)]
pub struct SheetRow<'s> {
    sheet: &'s Sheet,
    record: &'s Record,
}

impl<'s> SheetRow<'s> {
    /// The cell as it was before a spreadsheet was kept from running it. `None` if there is no such column.
    pub fn raw(self, field: Field) -> Option<&'s str> {
        let cell = self
            .record
            .cells
            .get(*self.sheet.columns.get(&field)?)
            .map_or("", String::as_str);
        Some(
            cell.strip_prefix('\'')
                .filter(|rest| super::matrix::looks_like_formula(rest))
                .unwrap_or(cell),
        )
    }

    /// `None` if the cell is empty too.
    pub fn text(self, field: Field) -> Option<&'s str> {
        self.raw(field)
            .map(str::trim)
            .filter(|text| !text.is_empty())
    }

    /// One item to a line or, on a single line, with commas or semicolons between them.
    pub fn list(self, field: Field) -> Option<Vec<String>> {
        let cell = self.raw(field)?;
        let separators: &[char] = if cell.contains('\n') {
            &['\n']
        } else {
            &[',', ';']
        };
        Some(
            cell.split(separators)
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .map(String::from)
                .collect(),
        )
    }

    pub fn word<T: Vocabulary>(self, field: Field) -> Result<Option<T>> {
        let hint = format!("Correct the cell, or leave the column out with --map {field}=");
        self.text(field)
            .map(|text| {
                T::read(text).map_err(|why| self.blame(field, Code::BadInput.error(why, hint)))
            })
            .transpose()
    }

    /// A whole number, however a spreadsheet shows it: `3`, `3.0`, `12,500`.
    pub fn number(self, field: Field) -> Result<Option<u64>> {
        let read = |text: &str| {
            let whole = [".0", ",0", ".00", ",00"]
                .iter()
                .find_map(|zeros| text.strip_suffix(zeros))
                .unwrap_or(text);
            let groups: Vec<&str> = whole
                .split([',', '.', ' ', '\'', '\u{A0}', '\u{202F}'])
                .collect();
            let number = groups[1..]
                .iter()
                .all(|group| group.len() == 3)
                .then(|| groups.concat().parse().ok())
                .flatten();
            number.ok_or_else(|| {
                self.blame(
                    field,
                    Code::BadInput.error(
                        format!("'{text}' is not a whole number"),
                        "Correct the cell, or empty it.",
                    ),
                )
            })
        };
        self.text(field).map(read).transpose()
    }

    pub fn number_in_sheet(self) -> usize {
        self.record.number
    }

    /// Says which cell an error is about.
    pub fn blame(self, field: Field, error: Error) -> Error {
        let column = self
            .sheet
            .columns
            .get(&field)
            .map_or(field.word(), |&index| self.sheet.header[index].trim());
        error.within(format_args!(
            "{}: row {}, column '{column}'",
            self.sheet.name, self.record.number
        ))
    }
}
