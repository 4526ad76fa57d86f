//! The two readers: one of documents, and one of code. Neither sees what the other does.

use std::collections::HashMap;

use serde::Deserialize;

use super::prompts::{BUILD, PLAN, Prompt};
use super::{Consultation, MAX_REASON_CHARS, Questions};
use crate::audit::plan::{Document, DocumentText, Plan, Requirement, Statement};
use crate::audit::words::{folded, on_one_line};
use crate::audit::{Evidence, Proof};
use crate::catalog::{Lines, Vocabulary};
use crate::error::Result;
use crate::text::clipped;

/// Shorter quotations are found everywhere, and show nothing.
const MIN_QUOTE_BYTES: usize = 8;
/// A line is cut so that this many fit in a prompt, lest one minified line fill it.
const MIN_LINES_PER_PROMPT: usize = 4;

struct ShownFile<'f> {
    path: &'f str,
    text: &'f str,
}

/// An answer from either reader.
#[derive(Deserialize)]
struct Quotation {
    #[serde(default)]
    path: String,
    quote: String,
    requirement: Option<String>,
    summary: Option<String>,
}

/// A quotation that is really there.
struct Located {
    /// Among the files that the reader was shown.
    file: usize,
    lines: Lines,
    answer: Quotation,
}

impl Consultation<'_> {
    /// Adds the statements that the built-in reader missed, and returns what the model observed
    /// in `code`, which is each file's path and text.
    pub fn read(
        &mut self,
        documents: &[DocumentText],
        plan: &mut Plan,
        code: &[(String, String)],
    ) -> Result<Vec<Evidence>> {
        let live: Vec<&DocumentText> = documents
            .iter()
            .filter(|read| read.document.may_promise_behaviour())
            .collect();
        let prose: Vec<ShownFile> = live
            .iter()
            .map(|read| ShownFile::new(&read.document.path, &read.text))
            .collect();
        let code: Vec<ShownFile> = code
            .iter()
            .map(|(path, text)| ShownFile::new(path, text))
            .collect();
        let about_prose = self.questions_about(&prose, &PLAN);
        let about_code = self.questions_about(&code, &BUILD);
        self.announce(
            "Reading (judging will add about half as much)",
            &[&about_prose, &about_code],
        );

        let mut already_read = AlreadyRead::from_plan(plan);
        for quoted in self.quotations(&about_prose, &prose)? {
            let statement = quoted.statement(&live[quoted.file].document);
            if !already_read.covers(&statement) {
                already_read.add(&statement.path, statement.lines, &statement.text);
                plan.statements.push(statement);
            }
        }
        let observed = self.quotations(&about_code, &code)?;
        Ok(observed
            .iter()
            .map(|quoted| quoted.observation(code[quoted.file].path))
            .collect())
    }

    /// A long file is spread over several inputs, and has its header in each.
    fn questions_about(&self, files: &[ShownFile], prompt: &'static Prompt) -> Questions {
        let longest_line = self.model.batch / MIN_LINES_PER_PROMPT;
        let mut pieces = Vec::new();
        for file in files {
            let lines = file.text.lines();
            let lines = lines.map(|line| format!("{}\n", clipped(line, longest_line)));
            for piece in self.model.batches(lines) {
                pieces.push(file.header() + &piece);
            }
        }
        Questions {
            prompt,
            inputs: self.model.batches(pieces),
        }
    }

    fn quotations(&mut self, questions: &Questions, files: &[ShownFile]) -> Result<Vec<Located>> {
        let mut found = Vec::new();
        self.ask(questions, |input, answer: Quotation| {
            let Some(located) = answer.locate(input, files) else {
                return false;
            };
            found.push(located);
            true
        })?;
        Ok(found)
    }
}

impl<'f> ShownFile<'f> {
    fn new(path: &'f str, text: &'f str) -> Self {
        Self { path, text }
    }

    fn header(&self) -> String {
        format!("\n===== {} =====\n", self.path)
    }

    /// Where a quotation stands, however it or the file is wrapped or emphasised.
    fn find(&self, quote: &str) -> Option<Lines> {
        let counts = |c: &char| !c.is_whitespace() && !matches!(c, '*' | '`');
        let wanted: String = quote.chars().filter(counts).collect();
        if wanted.len() < MIN_QUOTE_BYTES {
            return None;
        }
        let mut squeezed = String::new();
        let mut line_ends = Vec::new();
        for line in self.text.lines() {
            squeezed.extend(line.chars().filter(counts));
            line_ends.push(squeezed.len());
        }
        let start = squeezed.find(&wanted)?;
        let first = line_ends.partition_point(|&end| end <= start);
        let last = line_ends.partition_point(|&end| end < start + wanted.len());
        Some(Lines::of(first..last + 1))
    }
}

impl Quotation {
    /// Looks in the file that it names or, if it names none, in any file of its input.
    fn locate(self, input: &str, files: &[ShownFile]) -> Option<Located> {
        for (index, file) in files.iter().enumerate() {
            if (self.path.is_empty() || self.path == file.path)
                && input.contains(&file.header())
                && let Some(lines) = file.find(&self.quote)
            {
                return Some(Located {
                    file: index,
                    lines,
                    answer: self,
                });
            }
        }
        None
    }
}

impl Located {
    fn statement(&self, document: &Document) -> Statement {
        let word = self.answer.requirement.as_deref().unwrap_or_default();
        Statement {
            requirement: Requirement::read(word).unwrap_or(Requirement::Unknown),
            by_model: true,
            // With no names, it cannot give what passes for a built-in finding.
            names: Vec::new(),
            ..Statement::new(document, &on_one_line(&self.answer.quote), self.lines)
        }
    }

    fn observation(&self, path: &str) -> Evidence {
        let summary = self.answer.summary.as_deref().unwrap_or_default();
        // The judge must get no code, not even by way of a summary.
        let summary = on_one_line(&summary.replace(self.answer.quote.trim(), "this line"));
        let summary = format!("A model reads: {}", clipped(&summary, MAX_REASON_CHARS));
        Evidence::new(Proof::Code, path, Some(self.lines), summary)
    }
}

/// For each document, the lines and the folded text of what has been read out of it.
#[derive(Default)]
struct AlreadyRead(HashMap<String, Vec<(Lines, String)>>);

impl AlreadyRead {
    fn from_plan(plan: &Plan) -> Self {
        let mut read = Self::default();
        for statement in &plan.statements {
            read.add(&statement.path, statement.lines, &statement.text);
        }
        for wish in &plan.aspirations {
            read.add(&wish.path, wish.lines, &wish.text);
        }
        read
    }

    fn add(&mut self, path: &str, lines: Lines, text: &str) {
        let of_document = self.0.entry(path.into()).or_default();
        of_document.push((lines, folded(text)));
    }

    /// A model may quote a little more or less of a sentence than the built-in reader took.
    fn covers(&self, statement: &Statement) -> bool {
        let Some(of_document) = self.0.get(&statement.path) else {
            return false;
        };
        let new = folded(&statement.text);
        of_document.iter().any(|(lines, old)| {
            *old == new
                || (lines.overlaps(statement.lines) && (old.contains(&new) || new.contains(old)))
        })
    }
}
