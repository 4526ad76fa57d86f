//! Results as documents for other programs to show.
//!
//! [`check`], [`audit`] and [`done`] each turn their command's result into [`Diagnostics`], and one
//! renderer for each [`ReportFormat`] writes those out. [`matrix`] has the rows of an export, and
//! [`pages`] are the documents for people, in HTML.

pub mod audit;
pub mod check;
mod check_rules;
pub mod ci_log;
pub mod done;
mod formats;
pub mod matrix;
pub mod pages;
mod summary;

use std::collections::HashMap;

pub use formats::ReportFormat;

use crate::audit::rules::Rule;
use crate::audit::sha256;
use crate::catalog::{Lines, Place, Vocabulary, vocabulary};

/// All that one run of a command has to report.
pub struct Diagnostics {
    /// The subcommand.
    command: &'static str,
    /// What was looked at, so that an empty report is not taken for more than it is.
    summary: String,
    /// At least the rules that the diagnostics name.
    rules: Vec<RuleDescription>,
    items: Vec<Diagnostic>,
    /// What the branch did. Only Markdown has room for it.
    sections: Vec<summary::Section>,
}

/// One problem, on the lines where a person would mend it.
struct Diagnostic {
    rule: String,
    /// The id of the record or finding that it is about.
    subject: String,
    /// Whether that id is the same in every run and on every branch. A merge renumbers records.
    has_stable_subject: bool,
    level: DiagnosticLevel,
    /// Plain text, which may quote anything. Its first line can stand alone.
    message: String,
    path: String,
    lines: Lines,
}

vocabulary! {
    /// Only an error makes the command fail. The words are SARIF's.
    DiagnosticLevel { Error = "error", Warning = "warning", Note = "note" }
}

struct RuleDescription {
    id: String,
    summary: &'static str,
    /// Markdown.
    documentation: &'static str,
    /// Only the audit's rules have one.
    usual_severity: Option<&'static str>,
}

impl From<&Rule> for RuleDescription {
    fn from(rule: &Rule) -> Self {
        Self {
            id: rule.id.into(),
            summary: rule.summary,
            documentation: rule.documentation,
            usual_severity: Some(rule.severity.word()),
        }
    }
}

impl Diagnostics {
    /// Each item with its place among those that have the same key, counting from 1.
    fn numbered(&self, key: impl Fn(&Diagnostic) -> String) -> Vec<(&Diagnostic, usize)> {
        let mut counts: HashMap<String, usize> = HashMap::new();
        let mut numbered = Vec::new();
        for item in &self.items {
            let count = counts.entry(key(item)).or_default();
            *count += 1;
            numbered.push((item, *count));
        }
        numbered
    }

    /// Each item with a digest that no other has, by which a code host knows it in the next run.
    ///
    /// The hits of one search are told apart by their order, which moving lines leaves alone.
    fn fingerprinted(&self) -> Vec<(&Diagnostic, String)> {
        let numbered = self.numbered(Diagnostic::identity).into_iter();
        numbered
            .map(|(item, number)| (item, sha256(format!("{}\0{number}", item.identity()))))
            .collect()
    }
}

impl Diagnostic {
    fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// The subject with the rule, for a format that names each problem.
    fn name(&self) -> String {
        format!("{} {}", self.subject, self.rule)
    }

    fn identity(&self) -> String {
        if self.has_stable_subject {
            return self.subject.clone();
        }
        format!("{}\0{}", self.name(), self.path)
    }

    fn place(&self) -> Place {
        Place {
            path: self.path.clone(),
            lines: Some(self.lines),
        }
    }
}

/// Where a problem with a whole file goes, since code hosts show none without a line.
const FIRST_LINE: Lines = Lines { start: 1, end: 1 };
