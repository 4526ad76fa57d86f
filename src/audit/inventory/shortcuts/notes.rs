//! Finds the admissions in a file's comments, messages and names.

use serde::{Deserialize, Serialize};

use super::{Sign, phrases};
use crate::code::CodeFile;
use crate::text::clipped;

/// The condition that guards a path stands about this near to what is done there.
const GUARD_LINES: usize = 4;
/// The lines of a long comment that are further from an admission are about something else.
const CONTEXT_LINES: usize = 2;
/// Room for a blank line and the message, and too little for other work before it.
const SUCCESS_LINES: u32 = 2;
/// A longer string is a page, a prompt or a query, and no message.
const MAX_MESSAGE_BYTES: usize = 160;
/// Enough for any line that a person wrote.
const MAX_LINE_CHARS: usize = 200;

/// A sign of a shortcut, not yet tied to a function.
#[derive(Clone, Serialize, Deserialize)]
pub struct Note {
    pub line: u32,
    /// The line after its comment, if that stands by itself.
    pub leads_to: Option<u32>,
    pub sign: Sign,
    pub quote: String,
    pub context: String,
}

impl Note {
    pub fn new(line: u32, sign: Sign, quote: &str) -> Self {
        Self {
            line,
            leads_to: None,
            sign,
            quote: quote.into(),
            context: quote.into(),
        }
    }
}

/// Comments on adjoining lines, or a docstring.
struct Passage<'f> {
    line: u32,
    stands_alone: bool,
    /// Without their markers.
    lines: Vec<&'f str>,
}

pub fn admissions(file: &CodeFile) -> Vec<Note> {
    if !file.is_product_source() {
        return Vec::new();
    }
    let lines: Vec<&str> = file.text.lines().collect();
    let mut notes = Vec::new();
    for passage in comments(file).iter().chain(&docstrings(file, &lines)) {
        let Some(mut note) = passage.admission() else {
            continue;
        };
        if passage.hides_a_call_before_success(file) {
            note.sign = Sign::Faked;
        }
        notes.push(note);
    }
    for literal in &file.outline.literals {
        if literal.text.len() <= MAX_MESSAGE_BYTES
            && let Some(sign) = phrases::in_message(&literal.text)
        {
            notes.push(Note::new(literal.line, sign, literal.text.trim()));
        }
    }
    notes.extend(uses_of_mock_data(file));
    let mut names = file.outline.references.iter().map(|it| &it.name);
    if !notes.is_empty() && names.any(|name| phrases::names_a_switch(name)) {
        notes.retain(|note| !note.sign.is_of_a_stand_in());
    }
    notes.retain(|note| !is_on_a_side_path(note, &lines));
    notes
}

fn is_on_a_side_path(note: &Note, lines: &[&str]) -> bool {
    let above = lines.iter().take(note.line as usize).rev();
    let mut near = above.take(GUARD_LINES + 1);
    phrases::opens_a_side_path(&note.context)
        || near.any(|line| phrases::opens_a_side_path(&clipped(line, MAX_LINE_CHARS)))
}

fn comments(file: &CodeFile) -> Vec<Passage<'_>> {
    let mut passages: Vec<Passage> = Vec::new();
    for comment in &file.outline.comments {
        let lines = comment.text.lines().map(without_markers);
        match passages.last_mut() {
            Some(last)
                if last.stands_alone && comment.stands_alone && last.end() == comment.line =>
            {
                last.lines.extend(lines);
            }
            _ => passages.push(Passage {
                line: comment.line,
                stands_alone: comment.stands_alone,
                lines: lines.collect(),
            }),
        }
    }
    passages
}

fn docstrings<'f>(file: &'f CodeFile, lines: &[&str]) -> Vec<Passage<'f>> {
    let mut passages = Vec::new();
    for literal in &file.outline.literals {
        let line = lines.get(literal.line as usize - 1).unwrap_or(&"");
        if file.language_name() == "python" && line.trim_start().starts_with(r#"""""#) {
            passages.push(Passage {
                line: literal.line,
                stands_alone: false,
                lines: literal.text.lines().map(without_markers).collect(),
            });
        }
    }
    passages
}

fn without_markers(line: &str) -> &str {
    line.trim_matches(['/', '#', '*', '!', '"', ' ', '\t'])
}

impl Passage<'_> {
    /// The line after its last.
    fn end(&self) -> u32 {
        self.line + self.lines.len() as u32
    }

    /// Whether it comments out a call, and the code right after it reports that the call worked.
    fn hides_a_call_before_success(&self, file: &CodeFile) -> bool {
        let after = self.end()..self.end() + SUCCESS_LINES;
        let is_after = |line: &u32| after.contains(line);
        let names = file.outline.references.iter();
        let names = names.filter(|it| it.lines.iter().any(is_after));
        let messages = file.outline.literals.iter().filter(|it| is_after(&it.line));
        let mut texts = names.map(|it| &it.name).chain(messages.map(|it| &it.text));
        self.lines.iter().any(|it| phrases::is_a_disabled_call(it))
            && texts.any(|text| phrases::tells_of_success(text))
    }

    /// The first of its plainest admissions.
    fn admission(&self) -> Option<Note> {
        let lines = self.lines.iter().enumerate();
        let signs = lines.filter_map(|(index, line)| Some((phrases::in_comment(line)?, index)));
        let (sign, index) = signs.min()?;
        let end = self.lines.len().min(index + CONTEXT_LINES + 1);
        let context = self.lines[index.saturating_sub(CONTEXT_LINES)..end].join(" ");
        (!phrases::is_a_wish(&context)).then(|| Note {
            leads_to: self.stands_alone.then(|| self.end()),
            context,
            ..Note::new(self.line + index as u32, sign, self.lines[index])
        })
    }
}

fn uses_of_mock_data(file: &CodeFile) -> Vec<Note> {
    let mut notes = Vec::new();
    for reference in &file.outline.references {
        if phrases::names_mock_data(&reference.name) {
            let lines = reference.lines.iter();
            notes.extend(lines.map(|&line| Note::new(line, Sign::Implied, &reference.name)));
        }
    }
    notes
}
