//! Reads CSV, TSV and JSON Lines, as people and spreadsheets save them, into rows of text.

use serde_json::Value;

use crate::error::{Code, Result};

/// How far down a header may stand under titles and notes.
const MAX_PREAMBLE: usize = 30;

pub struct Record {
    /// As a spreadsheet counts rows, or for JSON Lines the line.
    pub number: usize,
    pub cells: Vec<String>,
}

/// The header, then each row that is not empty. `score` says how much a row looks like the header, from 0.
pub fn read_records(
    text: &str,
    score: impl Fn(&[String]) -> usize,
) -> Result<(Vec<String>, Vec<Record>)> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\0') {
        return Err(Code::BadInput.error("this is not a text file", "Save the sheet as CSV."));
    } else if text.trim_start().starts_with('{') {
        return json_lines(&text);
    }
    let candidates = [b'|', b'\t', b';', b','].map(|delimiter| {
        let top = records(&text, delimiter).take(MAX_PREAMBLE).enumerate();
        let best = top
            .map(|(index, record)| (score(&record.cells), std::cmp::Reverse(index)))
            .max()
            .unwrap_or_default();
        (best, delimiter)
    });
    let ((score, header), delimiter) = candidates
        .into_iter()
        .max_by_key(|&(best, _)| best)
        .expect("there are delimiters");
    let mut rows = records(&text, delimiter).skip(if score > 0 { header.0 } else { 0 });
    let header = rows.next().ok_or_else(|| {
        Code::BadInput.error(
            "the file is empty",
            "It needs a header row, and a row for each claim.",
        )
    })?;
    let rows: Vec<Record> = rows.collect();
    if let Some(line) = unclosed_quote(&text, delimiter) {
        return Err(Code::BadInput.error(
            format!("line {line} opens a quote that is never closed"),
            "Close it, or write a quote inside a cell as \"\".",
        ));
    }
    // A sheet that was pasted together repeats its header.
    let rows = rows
        .into_iter()
        .filter(|row| row.cells != header.cells)
        .collect();
    Ok((header.cells, rows))
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut number = 0;
    let numbered = reader.into_records().flatten().map(move |record| {
        // The reader passes over blank lines, which a spreadsheet shows as rows.
        let start = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        number += 1 + text.as_bytes()[start..]
            .iter()
            .take_while(|&&byte| byte == b'\n')
            .count();
        Record {
            number,
            cells: record.iter().map(String::from).collect(),
        }
    });
    numbered.filter(|record| record.cells.iter().any(|cell| !cell.trim().is_empty()))
}

/// The reader would take the rest of the file as one cell.
fn unclosed_quote(text: &str, delimiter: u8) -> Option<usize> {
    let (mut line, mut opened, mut may_open) = (1, None, true);
    for byte in text.bytes() {
        line += usize::from(byte == b'\n');
        (opened, may_open) = match (byte, opened) {
            (b'"', None) if may_open => (Some(line), false),
            (b'"', Some(_)) => (None, true),
            (_, opened) => (
                opened,
                opened.is_none() && (byte == delimiter || byte == b'\n'),
            ),
        };
    }
    opened
}

fn json_lines(text: &str) -> Result<(Vec<String>, Vec<Record>)> {
    fn cell(value: &Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(items) => items.iter().map(|item| cell(item) + "\n").collect(),
            other => other.to_string(),
        }
    }
    let (mut header, mut rows) = (Vec::<String>::new(), Vec::new());
    for (number, line) in (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty())
    {
        let object: serde_json::Map<String, Value> =
            serde_json::from_str(line).map_err(|error| {
                Code::BadInput.error(
                    format!(
                        "row {number}, column {}: this is not a JSON object",
                        error.column()
                    ),
                    "JSON Lines has one whole object on each line.",
                )
            })?;
        header.extend(
            object
                .keys()
                .filter(|key| !header.contains(key))
                .cloned()
                .collect::<Vec<_>>(),
        );
        if header.len() > 1000 {
            return Err(Code::Limit.error(
                "the objects have more than the limit of 1000 different keys",
                "Keep only the fields to import.",
            ));
        }
        rows.push(Record {
            number,
            cells: header
                .iter()
                .map(|key| object.get(key).map(cell).unwrap_or_default())
                .collect(),
        });
    }
    Ok((header, rows))
}
