//! An export from a ticket tracker, as a list of tasks.

use super::*;
use crate::audit::words::{folded, re};
use crate::exchange::read_records;

const TITLES: [&str; 6] = [
    "summary",
    "title",
    "name",
    "subject",
    "statement",
    "requirement",
];

pub(super) fn convert(text: &str) -> Conversion {
    let column = |header: &[String], names: &[&str]| {
        names
            .iter()
            .find_map(|name| header.iter().position(|found| folded(found) == *name))
    };
    let (header, rows) = read_records(text, |row| column(row, &TITLES).map_or(0, |_| row.len()))
        .map_err(|error| error.message)?;
    let title = column(&header, &TITLES).ok_or("it has no column called Summary or Title")?;
    let [status, body, key] = [
        &["status", "state"][..],
        &["description", "body"],
        &["issuekey", "key", "id", "number"],
    ]
    .map(|names| column(&header, names));
    let mut out = Converted {
        discarded: vec!["every column but the key, title, status and description"],
        ..Converted::default()
    };
    let mut written = 0;
    for row in rows {
        let cell = |index: Option<usize>| {
            crate::text::joined(
                index
                    .and_then(|index| row.cells.get(index))
                    .into_iter()
                    .flat_map(|cell| cell.split_whitespace()),
                " ",
            )
        };
        let mark = match cell(status).to_lowercase() {
            _ if status.is_none() => "",
            state
                if re!(r"^(done|closed|resolved|completed?|fixed|shipped|released|merged)$")
                    .is_match(&state) =>
            {
                "[x] "
            }
            state if re!(r"progress|review|doing|testing|^started").is_match(&state) => "[~] ",
            _ => "[ ] ",
        };
        // A statement's line is then the ticket's row.
        out.text += &"\n".repeat(row.number.saturating_sub(written + 1));
        written = row.number;
        let words = [
            cell(key),
            cell(Some(title)),
            Some(cell(body))
                .filter(|body| !body.is_empty())
                .map(|body| format!("— {body}"))
                .unwrap_or_default(),
        ];
        out.text += &format!(
            "- {mark}{}\n",
            crate::text::joined(words.iter().filter(|word| !word.is_empty()), " ")
        );
    }
    Ok(out)
}
