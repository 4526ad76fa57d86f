//! An export from a ticket tracker, as a list of tasks.

use serde_json::{Value, json};

use super::page::Page;
use super::{Converted, Converter, DocumentFormat, Progress, Unreadable, Usage, all_prose};
use crate::audit::words::{folded, on_one_line, re};
use crate::exchange::read_table;
use crate::text::joined;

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

/// An array of objects, as `gh issue list --json` prints it, an object on each line, or the
/// answer to a search in Jira's API.
pub const JSON: DocumentFormat = DocumentFormat {
    name: Some("json"),
    extensions: &["json", "jsonl"],
    converter: Converter::Text(convert_json),
    ..CSV
};

// What trackers call each column, folded. Where a file has several, the first listed is taken.
const KEY_COLUMNS: &[&str] = &["issuekey", "key", "id", "issueid", "number"];
const TITLE_COLUMNS: &[&str] = &[
    "summary",
    "title",
    "name",
    "subject",
    "statement",
    "requirement",
];
const STATUS_COLUMNS: &[&str] = &["status", "state"];
const CATEGORY_COLUMNS: &[&str] = &["statuscategory", "statecategory", "statetype"];
const REASON_COLUMNS: &[&str] = &["statereason", "reason", "resolvedreason"];
const COMPLETED_COLUMNS: &[&str] = &["completed", "completedat"];
const CANCELED_COLUMNS: &[&str] = &["canceled", "canceledat"];
const DESCRIPTION_COLUMNS: &[&str] = &["description", "body"];

struct TicketColumns {
    key: Option<usize>,
    /// A tree from Azure Boards has one for each level, and fills one in each row.
    titles: Vec<usize>,
    description: Option<usize>,
    status: Option<usize>,
    /// Jira sorts each team's own statuses into To Do, In Progress and Done.
    category: Option<usize>,
    /// Jira's word on how a ticket ended.
    resolution: Option<usize>,
    /// GitHub's and Azure's word on the last change of state, whichever that was.
    reason: Option<usize>,
    /// Linear dates these two, whatever a team calls them.
    completed: Option<usize>,
    canceled: Option<usize>,
}

fn convert_json(text: &str) -> Result<Converted, Unreadable> {
    match serde_json::from_str(text) {
        Ok(Value::Array(tickets)) => convert_tickets(&tickets),
        Ok(answer) => match answer["issues"].as_array() {
            Some(tickets) => convert_tickets(tickets),
            None => convert_tickets(&[answer]),
        },
        Err(_) if text.trim_start().starts_with('{') => convert(text),
        Err(error) => Err(Unreadable::Malformed {
            expected: "JSON file",
            cause: error.to_string(),
        }),
    }
}

fn convert_tickets(tickets: &[Value]) -> Result<Converted, Unreadable> {
    convert(&joined(tickets.iter().map(as_row), "\n"))
}

/// Jira's API nests what its CSV export has in columns.
fn as_row(ticket: &Value) -> String {
    let fields = &ticket["fields"];
    if !fields["summary"].is_string() {
        return ticket.to_string();
    }
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let row = json!({
        "key": text(&ticket["key"]),
        "summary": text(&fields["summary"]),
        "description": text(&fields["description"]),
        "status": text(&fields["status"]["name"]),
        "status category": text(&fields["status"]["statusCategory"]["name"]),
        "resolution": text(&fields["resolution"]["name"]),
    });
    row.to_string()
}

fn convert(text: &str) -> Result<Converted, Unreadable> {
    // The header is the widest row that has a title column.
    let likeness = |row: &[String]| usize::from(!titles(row).is_empty()) * row.len();
    let table = read_table(text, likeness)?;
    let columns = TicketColumns::of(&table.header).ok_or(Unreadable::NoTitleColumn)?;
    let mut page = Page::default();
    page.discard("every column but the key, title, status and description");
    for row in table.rows {
        let Some(mut ticket) = columns.text(&row.cells) else {
            continue;
        };
        if let Some(progress) = columns.progress(&row.cells) {
            let Some(checkbox) = progress.checkbox() else {
                page.discard("tickets that were closed without being done");
                continue;
            };
            ticket = format!("{checkbox} {ticket}");
        }
        // A statement's line number is the ticket's row number.
        page.item(row.number.saturating_sub(1), 0, false, &ticket);
    }
    Ok(page.finish())
}

fn position(header: &[String], names: &[&str]) -> Option<usize> {
    names
        .iter()
        .find_map(|name| header.iter().position(|cell| folded(cell) == *name))
}

fn titles(header: &[String]) -> Vec<usize> {
    let is_level = |&column: &usize| re!(r"^title\d$").is_match(&folded(&header[column]));
    let levels = (0..header.len()).filter(is_level);
    let title = position(header, TITLE_COLUMNS);
    title.into_iter().chain(levels).collect()
}

fn cell(cells: &[String], column: Option<usize>) -> String {
    let text = column.and_then(|column| cells.get(column));
    text.map_or(String::new(), |text| on_one_line(text))
}

impl TicketColumns {
    fn of(header: &[String]) -> Option<Self> {
        let columns = Self {
            key: position(header, KEY_COLUMNS),
            titles: titles(header),
            description: position(header, DESCRIPTION_COLUMNS),
            status: position(header, STATUS_COLUMNS),
            category: position(header, CATEGORY_COLUMNS),
            resolution: position(header, &["resolution"]),
            reason: position(header, REASON_COLUMNS),
            completed: position(header, COMPLETED_COLUMNS),
            canceled: position(header, CANCELED_COLUMNS),
        };
        (!columns.titles.is_empty()).then_some(columns)
    }

    /// `None` for a row that says nothing, such as a total under the table.
    fn text(&self, cells: &[String]) -> Option<String> {
        let within_row = self.titles.iter().take(cells.len());
        let mut titles = within_row.map(|&column| cell(cells, Some(column)));
        let title = titles.find(|title| !title.is_empty()).unwrap_or_default();
        let description = cell(cells, self.description);
        if title.is_empty() && description.is_empty() {
            return None;
        }
        let mut parts = vec![cell(cells, self.key), title];
        if !description.is_empty() {
            parts.push(format!("— {description}"));
        }
        parts.retain(|part| !part.is_empty());
        Some(parts.join(" "))
    }

    /// `None` if the export says nothing of progress.
    fn progress(&self, cells: &[String]) -> Option<Progress> {
        self.status.or(self.category).or(self.completed)?;
        let meaning = |column| Progress::of(&cell(cells, column));
        let is_dated = |column| re!(r"\d[-/. ]+\d").is_match(&cell(cells, column));
        let words = [self.status, self.category, self.resolution, self.reason];
        if words.map(meaning).contains(&Progress::Dropped) || is_dated(self.canceled) {
            return Some(Progress::Dropped);
        }
        let progress = match (meaning(self.category), meaning(self.status)) {
            (Progress::Unknown, Progress::Unknown) if is_dated(self.completed) => Progress::Done,
            (Progress::Unknown, status) => status,
            (category, _) => category,
        };
        // Closing a ticket as "Deferred", or with a team's own word, does not say that it is built.
        let resolution = folded(&cell(cells, self.resolution));
        let has_resolution = !matches!(resolution.as_str(), "" | "unresolved");
        let ended_otherwise = (has_resolution && meaning(self.resolution) != Progress::Done)
            || meaning(self.reason) == Progress::Open;
        if progress == Progress::Done && ended_otherwise {
            return Some(Progress::Unknown);
        }
        Some(progress)
    }
}
