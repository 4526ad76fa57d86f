//! An export from a ticket tracker, as a list of tasks.

use super::{Converted, Converter, DocumentFormat, Unreadable, Usage, all_prose, output};
use crate::audit::words::{folded, on_one_line, re};
use crate::exchange::read_records;

pub const CSV: DocumentFormat = DocumentFormat {
    name: Some("csv"),
    extensions: &["csv"],
    usage: Usage::Tickets,
    converter: Converter::Text(convert),
    keeps_lines: false,
    prose: all_prose,
};

pub const TSV: DocumentFormat = DocumentFormat {
    name: Some("tsv"),
    extensions: &["tsv"],
    ..CSV
};

// What trackers call each column, folded. Where a file has several, the first listed is taken.
const KEY_COLUMNS: &[&str] = &["issuekey", "key", "id", "number"];
const TITLE_COLUMNS: &[&str] = &[
    "summary",
    "title",
    "name",
    "subject",
    "statement",
    "requirement",
];
const STATUS_COLUMNS: &[&str] = &["status", "state"];
const DESCRIPTION_COLUMNS: &[&str] = &["description", "body"];

struct TicketColumns {
    key: Option<usize>,
    title: usize,
    status: Option<usize>,
    description: Option<usize>,
}

fn convert(text: &str) -> Result<Converted, Unreadable> {
    // The header is the widest row that has a title column.
    let likeness = |row: &[String]| position(row, TITLE_COLUMNS).map_or(0, |_| row.len());
    let (header, rows) = read_records(text, likeness)?;
    let columns = TicketColumns {
        key: position(&header, KEY_COLUMNS),
        title: position(&header, TITLE_COLUMNS).ok_or(Unreadable::NoTitleColumn)?,
        status: position(&header, STATUS_COLUMNS),
        description: position(&header, DESCRIPTION_COLUMNS),
    };
    let mut markdown = String::new();
    let mut lines_written = 0;
    for row in rows {
        let Some(ticket) = columns.ticket(&row.cells) else {
            continue;
        };
        // Blank lines make a statement's line number the ticket's row number.
        markdown += &"\n".repeat(row.number.saturating_sub(lines_written + 1));
        markdown += &output::list_item(0, false, &ticket);
        lines_written = row.number;
    }
    Ok(Converted {
        markdown,
        discarded: vec!["every column but the key, title, status and description"],
        unread_pages: Vec::new(),
    })
}

fn position(header: &[String], names: &[&str]) -> Option<usize> {
    names
        .iter()
        .find_map(|name| header.iter().position(|cell| folded(cell) == *name))
}

impl TicketColumns {
    /// `None` for a row that says nothing, such as a total under the table.
    fn ticket(&self, cells: &[String]) -> Option<String> {
        let cell = |column: Option<usize>| match column.and_then(|column| cells.get(column)) {
            Some(text) => on_one_line(text),
            None => String::new(),
        };
        let title = cell(Some(self.title));
        let description = cell(self.description);
        if title.is_empty() && description.is_empty() {
            return None;
        }
        let mut parts = Vec::new();
        if self.status.is_some() {
            parts.push(checkbox(&cell(self.status)).to_owned());
        }
        parts.extend([cell(self.key), title]);
        if !description.is_empty() {
            parts.push(format!("— {description}"));
        }
        parts.retain(|part| !part.is_empty());
        Some(parts.join(" "))
    }
}

fn checkbox(status: &str) -> &'static str {
    let done = re!(r"(?i)^(done|closed|resolved|completed?|fixed|shipped|released|merged)$");
    let underway = re!(r"(?i)progress|review|doing|testing|^started");
    if done.is_match(status) {
        "[x]"
    } else if underway.is_match(status) {
        "[~]"
    } else {
        "[ ]"
    }
}
