//! What can be told without a grammar: block comments, and the conditions of a YAML pipeline.

use gix::bstr::ByteSlice;

use super::conditions::Condition;
use super::{Cover, Region};

/// Each counts only at the start of a line, where it can hardly be anything else.
const BLOCK_COMMENTS: [(&str, &str); 10] = [
    ("<!--", "-->"),
    ("/*", "*/"),
    ("{/*", "*/}"),
    ("{{/*", "*/}}"),
    ("{#", "#}"),
    ("<%#", "%>"),
    ("<#", "#>"),
    ("--[[", "]]"),
    ("{-", "-}"),
    ("(*", "*)"),
];
/// The keys by which GitHub Actions, GitLab CI and Ansible skip a job or a step, or ignore it.
const CONDITION_KEYS: [&str; 6] = [
    "if:",
    "when:",
    "rules:",
    "continue-on-error:",
    "allow_failure:",
    "ignore_errors:",
];

pub(super) struct Line<'d> {
    /// Without its indentation.
    pub text: &'d [u8],
    /// The offset of that text.
    pub start: usize,
    pub indentation: usize,
}

pub fn regions(path: &str, data: &[u8]) -> Vec<Region> {
    let lines = filled_lines(data);
    if path.ends_with(".yml") || path.ends_with(".yaml") {
        return conditional_mappings(lines, data.len());
    }
    let mut regions: Vec<Region> = Vec::new();
    // A closer that is missing once is missing from there on.
    let mut markers = BLOCK_COMMENTS.to_vec();
    for line in lines {
        let is_in_comment = regions.last().is_some_and(|it| line.start < it.bytes.end);
        let opens = |(opener, _): &(&str, &str)| line.text.starts_with_str(opener);
        let Some(index) = markers.iter().position(opens).filter(|_| !is_in_comment) else {
            continue;
        };
        let (opener, closer) = markers[index];
        let content = line.start + opener.len();
        if let Some(length) = data[content..].find(closer) {
            let bytes = line.start..content + length;
            regions.push(Region::from_its_start(Cover::Comment, bytes));
        } else {
            markers.remove(index);
        }
    }
    regions
}

pub(super) fn filled_lines(data: &[u8]) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut offset = 0;
    for line in data.lines_with_terminator() {
        let indentation = line.len() - line.trim_ascii_start().len();
        if indentation < line.len() {
            lines.push(Line {
                text: line.trim_ascii(),
                start: offset + indentation,
                indentation,
            });
        }
        offset += line.len();
    }
    lines
}

/// A mapping that the lines so far have not left.
struct OpenMapping {
    /// The column of its keys.
    column: usize,
    start: usize,
    conditions: Vec<Condition>,
}

/// Each mapping that has a condition among its keys.
fn conditional_mappings(lines: Vec<Line>, length: usize) -> Vec<Region> {
    let mut regions = Vec::new();
    let mut open: Vec<OpenMapping> = Vec::new();
    let mut close = |mapping: OpenMapping, end: usize| {
        let region = |condition: Condition| condition.region(true, mapping.start..end);
        regions.extend(mapping.conditions.into_iter().map(region));
    };
    for line in lines.iter().filter(|line| !line.text.starts_with(b"#")) {
        while let Some(mapping) = open.pop_if(|mapping| mapping.column > line.indentation) {
            close(mapping, line.start - line.indentation);
        }
        let entry = line.text.strip_prefix(b"- ").unwrap_or(line.text);
        let entry = entry.trim_ascii_start();
        let column = line.indentation + line.text.len() - entry.len();
        if open.last().is_none_or(|mapping| mapping.column < column) {
            open.push(OpenMapping {
                column,
                start: line.start,
                conditions: Vec::new(),
            });
        }
        let value = |key: &&str| entry.strip_prefix(key.as_bytes());
        if let (Some(value), Some(mapping)) =
            (CONDITION_KEYS.iter().find_map(value), open.last_mut())
        {
            // `allow_failure: false` switches nothing off, so such a key is a part of its words.
            let skips = entry.starts_with(b"if:") || entry.starts_with(b"when:");
            let words = if skips { value } else { entry }.fields();
            let words = words.map(|word| word.to_str_lossy().into_owned());
            mapping
                .conditions
                .push(Condition::new(words.collect(), line.start));
        }
    }
    for mapping in open {
        close(mapping, length);
    }
    regions
}
