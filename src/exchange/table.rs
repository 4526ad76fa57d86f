//! Reads CSV, TSV and JSON Lines, as people and spreadsheets save them, into rows of text.

use std::cmp::Reverse;

use serde_json::{Map, Value};

use crate::error::{Code, Result};

/// How far down a header may stand under titles and notes.
const MAX_PREAMBLE: usize = 30;
/// Every row has a cell for every key, so objects that share no keys would fill the memory.
const MAX_KEYS: usize = 1000;
/// Of two that do equally well, the later is the commoner and wins.
const DELIMITERS: [u8; 4] = [b'|', b'\t', b';', b','];

pub struct Record {
    /// As a spreadsheet counts rows, or for JSON Lines the line.
    pub number: usize,
    pub cells: Vec<String>,
}

impl Record {
    /// Empty where the row stops short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// The header, then each row that is not empty.
///
/// `score` says how much a row looks like the header, from 0.
pub fn read_records(
    text: &str,
    score: impl Fn(&[String]) -> usize,
) -> Result<(Vec<String>, Vec<Record>)> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\0') {
        return Err(Code::BadInput.error("this is not a text file", "Save the sheet as CSV."));
    }
    if text.trim_start().starts_with('{') {
        return json_lines(&text);
    }
    let layout = find_layout(&text, score);
    let mut rows = records(&text, layout.delimiter).skip(layout.header);
    let header = rows.next().ok_or_else(|| {
        Code::BadInput.error(
            "the file is empty",
            "It needs a header row, and a row for each claim.",
        )
    })?;
    if let Some(line) = unclosed_quote(&text, layout.delimiter) {
        return Err(Code::BadInput.error(
            format!("line {line} opens a quote that is never closed"),
            "Close it, or write a quote inside a cell as \"\".",
        ));
    }
    // A sheet that was pasted together repeats its header.
    let rows = rows.filter(|row| row.cells != header.cells).collect();
    Ok((header.cells, rows))
}

struct Layout {
    delimiter: u8,
    /// How many rows stand above the header.
    header: usize,
    score: usize,
}

/// The delimiter and the row that make the best header. If none is any good, commas and the first.
fn find_layout(text: &str, score: impl Fn(&[String]) -> usize) -> Layout {
    let mut best = Layout {
        delimiter: b',',
        header: 0,
        score: 0,
    };
    for delimiter in DELIMITERS {
        for (header, record) in records(text, delimiter).take(MAX_PREAMBLE).enumerate() {
            let score = score(&record.cells);
            if score > 0 && (score, Reverse(header)) >= (best.score, Reverse(best.header)) {
                best = Layout {
                    delimiter,
                    header,
                    score,
                };
            }
        }
    }
    best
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
        let rest = text.as_bytes()[start..].iter();
        number += 1 + rest.take_while(|&&byte| byte == b'\n').count();
        Record {
            number,
            cells: record.iter().map(String::from).collect(),
        }
    });
    numbered.filter(|record| record.cells.iter().any(|cell| !cell.trim().is_empty()))
}

/// The line of a quote that is never closed. The reader would take all after it as one cell.
fn unclosed_quote(text: &str, delimiter: u8) -> Option<usize> {
    let mut line = 1;
    let mut opened = None;
    // At the start of a cell, or just after a closing quote, where a second makes a doubled one.
    let mut may_open = true;
    for byte in text.bytes() {
        if byte == b'\n' {
            line += 1;
        }
        if byte == b'"' && opened.is_some() {
            opened = None;
            may_open = true;
        } else if byte == b'"' && may_open {
            opened = Some(line);
        } else {
            may_open = byte == delimiter || byte == b'\n';
        }
    }
    opened
}

fn json_lines(text: &str) -> Result<(Vec<String>, Vec<Record>)> {
    let mut header: Vec<String> = Vec::new();
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        if line.trim().is_empty() {
            continue;
        }
        let object: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
            let column = error.column();
            Code::BadInput.error(
                format!("row {number}, column {column}: this is not a JSON object"),
                "JSON Lines has one whole object on each line.",
            )
        })?;
        for key in object.keys() {
            if !header.contains(key) {
                header.push(key.clone());
            }
            if header.len() > MAX_KEYS {
                return Err(Code::Limit.error(
                    format!("the objects have more than the limit of {MAX_KEYS} different keys"),
                    "Keep only the fields to import.",
                ));
            }
        }
        let cell = |key| object.get(key).map(as_cell).unwrap_or_default();
        let cells = header.iter().map(cell).collect();
        rows.push(Record { number, cells });
    }
    Ok((header, rows))
}

fn as_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(|item| as_cell(item) + "\n").collect(),
        other => other.to_string(),
    }
}
