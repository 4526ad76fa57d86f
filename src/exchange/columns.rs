//! Which column holds which field.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Record, SheetRow, read_records};
use crate::catalog::{Vocabulary, vocabulary};
use crate::error::{Code, Result};
use crate::text::{clipped, decode, guessed_encoding, joined, read_bytes};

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

/// Columns that doorstop adds. Its level is an outline number, and not one of ours.
const FROM_DOORSTOP: [&str; 5] = ["level", "active", "normative", "derived", "reviewed"];

/// How much of a header row an error quotes. A file that is no table may have a very long one.
const QUOTED_HEADER_CHARACTERS: usize = 300;

/// The position of each field's column.
type Columns = BTreeMap<Field, usize>;

/// `Sample size` and `sample-size` are both `sample_size`.
fn folded(header: &str) -> String {
    let lower = header.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric());
    joined(words.filter(|word| !word.is_empty()), "_")
}

pub struct Sheet {
    pub name: String,
    pub(super) header: Vec<String>,
    pub(super) columns: Columns,
    records: Vec<Record>,
    /// The encoding that it was read in, where that had to be guessed.
    pub guessed_encoding: Option<&'static str>,
    /// Columns that were not read.
    pub ignored: Vec<String>,
    /// Rows that doorstop marks as headings, or as inactive.
    pub left_out: usize,
}

/// The mapping has the first claim on a column, then a field's own name, then its aliases.
fn columns_of(header: &[String], mapping: &[(Field, String)]) -> Columns {
    let header: Vec<String> = header.iter().map(|name| folded(name)).collect();
    let mut columns = Columns::new();
    let mut assign = |name: &str, field| {
        if !name.is_empty()
            && let Some(index) = header.iter().position(|found| found == name)
            && !columns.values().any(|&taken| taken == index)
        {
            columns.entry(field).or_insert(index);
        }
    };
    for (field, name) in mapping {
        assign(&folded(name), *field);
    }
    let own_names = Field::ALL.iter().map(|&field| (field.word(), field));
    for (name, field) in own_names.chain(ALIASES) {
        if !mapping.iter().any(|(mapped, _)| *mapped == field) {
            assign(name, field);
        }
    }
    columns
}

fn is_enough(columns: &Columns) -> bool {
    columns.contains_key(&Field::Statement) || columns.contains_key(&Field::Claim)
}

impl Sheet {
    /// `mapping` gives fields their headers. An empty header leaves the field out.
    pub fn read(path: &Path, mapping: &[(Field, String)]) -> Result<Self> {
        let name = path.display().to_string();
        let score = |row: &[String]| {
            let columns = columns_of(row, mapping);
            if is_enough(&columns) {
                columns.len()
            } else {
                0
            }
        };
        let bytes = read_bytes(path)?;
        let text = decode(&bytes);
        let (header, records) = read_records(&text, score).map_err(|error| error.within(&name))?;
        let mut sheet = Self {
            name,
            columns: columns_of(&header, mapping),
            header,
            records,
            guessed_encoding: guessed_encoding(&bytes).map(|encoding| encoding.name()),
            ignored: Vec::new(),
            left_out: 0,
        };
        sheet.check_header(mapping)?;
        // With no locator beside it, a column called `claim` holds statements and not ids.
        let columns = &mut sheet.columns;
        if !columns.contains_key(&Field::Locator)
            && !columns.contains_key(&Field::Statement)
            && let Some(index) = columns.remove(&Field::Claim)
        {
            columns.insert(Field::Statement, index);
        }
        let mut known = REPORTED.to_vec();
        if let Some(flags) = sheet.doorstop_flags() {
            sheet.read_as_doorstop(flags);
            known.extend(FROM_DOORSTOP);
        }
        sheet.ignored = sheet.unread_columns(&known);
        sheet.check_widths()?;
        Ok(sheet)
    }

    fn check_header(&self, mapping: &[(Field, String)]) -> Result<()> {
        let Self {
            name,
            header,
            columns,
            ..
        } = self;
        let row = header.join(", ");
        let found = format!(
            "The first row has: {}",
            clipped(&row, QUOTED_HEADER_CHARACTERS)
        );
        for (field, wanted) in mapping {
            if !wanted.is_empty() && !columns.contains_key(field) {
                let message = format!("{name} has no column '{wanted}'");
                return Err(Code::BadInput.error(message, found));
            }
        }
        if !is_enough(columns) {
            return Err(Code::BadInput.error(
                format!("{name} has no column of statements"),
                format!("Name it with --map statement=HEADER. {found}"),
            ));
        }
        for &index in columns.values() {
            let title = &header[index];
            if header[index + 1..]
                .iter()
                .any(|later| folded(later) == folded(title))
            {
                let message = format!("{name} has two columns called '{title}'");
                return Err(Code::BadInput.error(message, "Rename one of them."));
            }
        }
        Ok(())
    }

    /// A row with too many cells was split in the wrong place, so none of them can be trusted.
    fn check_widths(&self) -> Result<()> {
        let width = self.header.len();
        for record in &self.records {
            if record
                .cells
                .iter()
                .skip(width)
                .any(|cell| !cell.trim().is_empty())
            {
                let place = format!("{}: row {}, column {}", self.name, record.number, width + 1);
                return Err(Code::BadInput.error(
                    format!("{place}: the row has more cells than the header"),
                    "Put quotes around a cell that holds the separator.",
                ));
            }
        }
        Ok(())
    }

    /// In a table that doorstop exported, the columns that say whether a row is a requirement.
    fn doorstop_flags(&self) -> Option<[usize; 2]> {
        let position = |name: &str| self.header.iter().position(|found| folded(found) == name);
        position("uid")?;
        Some([position("active")?, position("normative")?])
    }

    fn read_as_doorstop(&mut self, flags: [usize; 2]) {
        self.columns.remove(&Field::Level);
        let statement = self.columns.get(&Field::Statement);
        let total = self.records.len();
        self.records.retain(|record| {
            let is_off = |&flag: &usize| record.cell(flag).trim().eq_ignore_ascii_case("false");
            let has_text = statement.is_some_and(|&text| !record.cell(text).trim().is_empty());
            has_text && !flags.iter().any(is_off)
        });
        self.left_out = total - self.records.len();

        let Some(&parents) = self.columns.get(&Field::Parents) else {
            return;
        };
        for record in &mut self.records {
            // Each link ends in a colon and a checksum.
            if let Some(links) = record.cells.get_mut(parents) {
                *links = joined(
                    links.lines().filter_map(|link| link.split(':').next()),
                    "\n",
                );
            }
        }
    }

    fn unread_columns(&self, known: &[&str]) -> Vec<String> {
        let mut unread = Vec::new();
        for (index, title) in self.header.iter().enumerate() {
            let name = folded(title);
            let is_read = self.columns.values().any(|&read| read == index);
            if !is_read && !name.is_empty() && !known.contains(&name.as_str()) {
                unread.push(title.clone());
            }
        }
        unread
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
