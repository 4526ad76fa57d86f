//! The traceability matrix: each claim with its links, evidence and verdict.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::assessed::{self, Assessed};
use super::attributes::header_for;
use super::cells::{guarded, list_cell};
use super::columns::{Field, folded};
use super::{archive, reqif, xlsx};
use crate::catalog::{
    Attributes, ClaimId, ClaimKind, Level, Method, Ruling, Stamp, State, Vocabulary,
};
use crate::error::Result;
use crate::text::joined;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct MatrixRow {
    pub id: ClaimId,
    /// The user's own id for it.
    pub key: Option<String>,
    pub statement: String,
    pub kind: ClaimKind,
    pub level: Level,
    pub integrity_level: Option<u8>,
    pub verification_method: Method,
    pub source: Option<String>,
    pub source_anchor: Option<String>,
    pub parents: Vec<ClaimId>,
    pub children: Vec<ClaimId>,
    pub artifacts: Vec<String>,
    pub tags: Vec<String>,
    pub state: State,
    pub reason: Option<String>,
    pub verdict: Option<Ruling>,
    pub stale: bool,
    pub auditor: Option<String>,
    /// One line for each standing item.
    pub evidence: Vec<String>,
    pub created_at: Stamp,
    pub updated_at: Stamp,
    #[serde(flatten, skip_deserializing)]
    #[schemars(skip)]
    pub assessed: Option<Assessed>,
    /// What an import kept from columns that no field is for.
    #[serde(default, skip_serializing_if = "Attributes::is_empty")]
    pub attributes: Attributes,
}

type Column = (&'static str, fn(&MatrixRow) -> String);

const COLUMNS: [Column; 20] = [
    ("id", |row| row.id.to_string()),
    ("key", |row| joined(&row.key, "")),
    ("statement", |row| row.statement.clone()),
    ("kind", |row| row.kind.to_string()),
    ("level", |row| row.level.to_string()),
    ("integrity_level", |row| joined(row.integrity_level, "")),
    ("verification_method", |row| {
        row.verification_method.to_string()
    }),
    ("source", |row| joined(&row.source, "")),
    ("source_anchor", |row| joined(&row.source_anchor, "")),
    ("parents", |row| list_cell(&row.parents)),
    ("children", |row| list_cell(&row.children)),
    ("artifacts", |row| list_cell(&row.artifacts)),
    ("tags", |row| list_cell(&row.tags)),
    ("state", |row| row.state.to_string()),
    ("reason", |row| joined(&row.reason, "")),
    ("verdict", |row| {
        row.verdict
            .map_or("unverified".into(), |ruling| ruling.to_string())
    }),
    ("stale", |row| if row.stale { "stale" } else { "" }.into()),
    ("auditor", |row| joined(&row.auditor, "")),
    ("evidence", |row| row.evidence.join("\n")),
    ("created_at", |row| row.created_at.to_string()),
];

/// Whether it heads a column of the matrix that no import has a field for.
pub fn is_only_exported(header: &str) -> bool {
    let name = folded(header);
    let is_field = Field::ALL.iter().any(|field| field.word() == name);
    !is_field && is_exported(header)
}

/// Whether it heads one of the columns that every matrix has.
pub fn is_exported(header: &str) -> bool {
    let name = folded(header);
    titles().any(|title| title == name)
}

fn titles() -> impl Iterator<Item = &'static str> {
    let titles = COLUMNS.map(|(title, _)| title).into_iter();
    titles.chain(assessed::COLUMNS.map(|(title, _)| title))
}

/// In the order of [`titles`].
fn own_cells(row: &MatrixRow) -> impl Iterator<Item = String> {
    let of_assessed = assessed::COLUMNS.map(|(_, cell)| row.assessed.as_ref().map(cell));
    let cells = COLUMNS.iter().map(|(_, cell)| cell(row));
    cells.chain(of_assessed.map(Option::unwrap_or_default))
}

/// The rows as text: our columns, and then one for each attribute that any claim has.
pub struct Matrix<'r> {
    pub rows: &'r [MatrixRow],
    pub header: Vec<String>,
    pub cells: Vec<Vec<String>>,
}

impl<'r> Matrix<'r> {
    pub fn of(rows: &'r [MatrixRow]) -> Self {
        let names: BTreeSet<&String> = rows.iter().flat_map(|it| it.attributes.keys()).collect();
        let own = titles().map(String::from);
        let header = own.chain(names.iter().map(|name| header_for(name)));
        let cells_of = |row: &MatrixRow| {
            let attribute = |&name: &&String| row.attributes.get(name).cloned().unwrap_or_default();
            own_cells(row).chain(names.iter().map(attribute)).collect()
        };
        Self {
            rows,
            header: header.collect(),
            cells: rows.iter().map(cells_of).collect(),
        }
    }
}

/// A page has no room for them all.
const IN_MARKDOWN: [&str; 8] = [
    "id",
    "statement",
    "parents",
    "children",
    "state",
    "verdict",
    "stale",
    "evidence",
];
/// These are there too, unless they would be empty.
const IN_MARKDOWN_IF_FILLED: [&str; 4] = ["key", "test_results", "verdict_signed", "changes_since"];

impl Matrix<'_> {
    pub fn into_csv(self, delimiter: u8) -> Vec<u8> {
        render_csv(self, delimiter).expect("writing to memory cannot fail")
    }

    pub fn to_markdown(&self) -> Vec<u8> {
        render_markdown(self).into_bytes()
    }

    pub fn to_xlsx(&self) -> Result<Vec<u8>> {
        xlsx::write(self)
    }

    pub fn to_reqif(&self) -> Vec<u8> {
        reqif::write(self)
    }

    pub fn to_reqifz(&self) -> Vec<u8> {
        archive::pack("claims.reqif", &self.to_reqif())
    }
}

fn render_csv(matrix: Matrix, delimiter: u8) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .from_writer(Vec::new());
    for cells in [matrix.header].into_iter().chain(matrix.cells) {
        writer.write_record(cells.into_iter().map(guarded))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

fn render_markdown(matrix: &Matrix) -> String {
    let mut columns = Vec::new();
    for (column, title) in titles().enumerate() {
        let is_filled = || matrix.cells.iter().any(|cells| !cells[column].is_empty());
        if IN_MARKDOWN.contains(&title) || (IN_MARKDOWN_IF_FILLED.contains(&title) && is_filled()) {
            columns.push(column);
        }
    }
    let mut table = markdown_line(columns.iter().map(|&column| &matrix.header[column]));
    table += &markdown_line(columns.iter().map(|_| "---"));
    for cells in &matrix.cells {
        table += &markdown_line(columns.iter().map(|&it| as_markdown_text(&cells[it])));
    }
    table
}

fn markdown_line(cells: impl Iterator<Item = impl std::fmt::Display>) -> String {
    format!("| {} |\n", joined(cells, " | "))
}

fn as_markdown_text(cell: &str) -> String {
    let escaped = |c: char| match c {
        '\n' => "<br>".into(),
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{c}"),
        _ if c.is_control() => " ".into(),
        _ => c.to_string(),
    };
    cell.trim_end().chars().map(escaped).collect()
}
