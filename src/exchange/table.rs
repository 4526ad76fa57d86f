//! Reads CSV, TSV and JSON Lines, as people and spreadsheets save them, into rows of text.

use std::cmp::Reverse;

use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::quotes::requote;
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

    pub fn has(&self, column: usize) -> bool {
        !self.cell(column).trim().is_empty()
    }
}

pub struct Table {
    pub header: Vec<String>,
    /// Those below the header that are not empty.
    pub rows: Vec<Record>,
    /// How many titles and notes stand above the header.
    pub rows_above: usize,
}

/// `score` says how much a row looks like the header, from 0.
pub fn read_table(text: &str, score: impl Fn(&[String]) -> usize) -> Result<Table> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\0') {
        return Err(Code::BadInput.error("this is not a text file", "Save the sheet as CSV."));
    }
    if text.trim_start().starts_with('{') {
        return json_lines(&text);
    }
    if serde_json::from_str::<Vec<IgnoredAny>>(&text).is_ok() {
        return Err(Code::BadInput.error(
            "this is a JSON array, and not JSON Lines",
            "Put each object on a line of its own, as `jq -c '.[]'` does.",
        ));
    }
    let layout = find_layout(&text, score);
    let strict = requote(&text, layout.delimiter);
    if let Some(error) = strict.error {
        return Err(error);
    }
    let mut rows = records(&strict.text, layout.delimiter).skip(layout.header);
    let header = rows.next().ok_or_else(|| {
        Code::BadInput.error(
            "the file is empty",
            "It needs a header row, and a row for each claim.",
        )
    })?;
    // A sheet that was pasted together repeats its header.
    let rows = rows.filter(|row| row.cells != header.cells).collect();
    Ok(Table {
        header: header.cells,
        rows,
        rows_above: layout.header,
    })
}

struct Layout {
    delimiter: u8,
    /// How many rows stand above the header.
    header: usize,
    score: usize,
    width: usize,
}

impl Layout {
    /// The width tells that `statement;` is split by semicolons, and is not one cell.
    fn rank(&self) -> (usize, Reverse<usize>, usize) {
        (self.score, Reverse(self.header), self.width)
    }
}

/// The delimiter and the row that make the best header. If none is any good, commas and the first.
fn find_layout(text: &str, score: impl Fn(&[String]) -> usize) -> Layout {
    let mut best = Layout {
        delimiter: b',',
        header: 0,
        score: 0,
        width: 0,
    };
    for delimiter in DELIMITERS {
        let strict = requote(text, delimiter).text;
        for (header, record) in records(&strict, delimiter).take(MAX_PREAMBLE).enumerate() {
            let layout = Layout {
                delimiter,
                header,
                score: score(&record.cells),
                width: record.cells.len(),
            };
            if layout.score > 0 && layout.rank() >= best.rank() {
                best = layout;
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

fn json_lines(text: &str) -> Result<Table> {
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
    Ok(Table {
        header,
        rows,
        rows_above: 0,
    })
}

fn as_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(|item| as_cell(item) + "\n").collect(),
        other => other.to_string(),
    }
}
