//! The two readers: one of documents, and one of code.

use std::collections::HashMap;

use serde::Deserialize;

use super::*;
use crate::audit::plan::{DocumentText, Plan, Requirement, Statement};
use crate::audit::{Evidence, Proof};
use crate::catalog::{Lines, Vocabulary};

/// Shorter quotations are found everywhere, and show nothing.
const MIN_QUOTE: usize = 8;

#[derive(Deserialize)]
struct Quoted {
    #[serde(default)]
    path: String,
    quote: String,
    requirement: Option<String>,
    summary: Option<String>,
}

/// Where a quotation stands in a text, however either is wrapped or emphasised.
fn find_quote(text: &str, quote: &str) -> Option<Lines> {
    let counts = |c: &char| !c.is_whitespace() && !"*`".contains(*c);
    let wanted: String = quote.chars().filter(counts).collect();
    let (mut squeezed, mut ends) = (String::new(), Vec::new());
    for line in text.lines() {
        squeezed.extend(line.chars().filter(counts));
        ends.push(squeezed.len());
    }
    let start = squeezed
        .find(&wanted)
        .filter(|_| wanted.len() >= MIN_QUOTE)?;
    Some(Lines::of(
        ends.partition_point(|&end| end <= start)
            ..ends.partition_point(|&end| end < start + wanted.len()) + 1,
    ))
}

fn header(path: &str) -> String {
    format!("\n===== {path} =====\n")
}

impl Session<'_> {
    fn inputs(&self, files: &[(&String, &String)]) -> Vec<String> {
        let pieces = files.iter().flat_map(|(path, text)| {
            let lines = text
                .lines()
                .map(|line| format!("{}\n", clipped(line, self.model.batch / 4)));
            self.batches(lines)
                .into_iter()
                .map(|piece| header(path) + &piece)
        });
        self.batches(pieces)
    }

    /// Keeps the answers whose quotation is in the file that they name, or with no name, in a file of their prompt.
    fn validated(
        &mut self,
        prompt: &Prompt,
        inputs: &[String],
        files: &[(&String, &String)],
    ) -> Result<Vec<(usize, Lines, Quoted)>> {
        let answers: Vec<(&str, Quoted)> = self.ask(prompt, inputs)?;
        let total = answers.len();
        let locate = |(input, answer): (&str, Quoted)| {
            let shown = files.iter().enumerate().filter(|(_, (path, _))| {
                (answer.path.is_empty() || **path == answer.path) && input.contains(&header(path))
            });
            let (index, lines) = shown
                .into_iter()
                .find_map(|(index, (_, text))| Some((index, find_quote(text, &answer.quote)?)))?;
            Some((index, lines, answer))
        };
        let valid: Vec<_> = answers.into_iter().filter_map(locate).collect();
        self.dropped += total - valid.len();
        Ok(valid)
    }

    /// Adds the statements that the built-in reader missed, and returns what was observed in the code.
    pub fn read(
        &mut self,
        sources: &[DocumentText],
        plan: &mut Plan,
        code: &[(String, String)],
    ) -> Result<Vec<Evidence>> {
        let sources: Vec<&DocumentText> = sources
            .iter()
            .filter(|source| !source.document.is_archived())
            .collect();
        let documents: Vec<_> = sources
            .iter()
            .map(|source| (&source.document.path, &source.text))
            .collect();
        let code: Vec<_> = code.iter().map(|(path, text)| (path, text)).collect();
        let (for_plan, for_build) = (self.inputs(&documents), self.inputs(&code));
        self.estimate(
            "Reading, before about half as much again for judging",
            &[(&PLAN, &for_plan), (&BUILD, &for_build)],
        );

        let bare = |text: &str| crate::audit::words::folded(text);
        let mut known: HashMap<String, Vec<(Lines, String)>> = HashMap::new();
        let read = plan
            .statements
            .iter()
            .map(|statement| (&statement.path, statement.lines, &statement.text));
        read.chain(
            plan.aspirations
                .iter()
                .map(|wish| (&wish.path, wish.lines, &wish.text)),
        )
        .for_each(|(path, lines, text)| {
            known
                .entry(path.clone())
                .or_default()
                .push((lines, bare(text)))
        });
        for (index, lines, answer) in self.validated(&PLAN, &for_plan, &documents)? {
            let (document, text) = (
                &sources[index].document,
                crate::text::joined(answer.quote.split_whitespace(), " "),
            );
            let known = known.entry(document.path.clone()).or_default();
            if !known.iter().any(|(other, words)| {
                *words == bare(&text)
                    || (other.overlaps(lines)
                        && (words.contains(&bare(&text)) || bare(&text).contains(words)))
            }) {
                known.push((lines, bare(&text)));
                let requirement = answer
                    .requirement
                    .and_then(|word| Requirement::read(&word).ok())
                    .unwrap_or(Requirement::Unknown);
                // With no names, it cannot pass for a built-in finding.
                plan.statements.push(Statement {
                    requirement,
                    by_model: true,
                    names: Vec::new(),
                    ..Statement::new(document, &text, lines)
                });
            }
        }
        let observe = |(index, lines, answer): (usize, Lines, Quoted)| {
            // The judge must get no code, not even by way of a summary.
            let summary = answer
                .summary
                .unwrap_or_default()
                .replace(answer.quote.trim(), "this line");
            Evidence::new(
                Proof::Code,
                code[index].0,
                Some(lines),
                format!(
                    "A model reads: {}",
                    clipped(&crate::text::joined(summary.split_whitespace(), " "), 300)
                ),
            )
        };
        Ok(self
            .validated(&BUILD, &for_build, &code)?
            .into_iter()
            .map(observe)
            .collect())
    }
}
