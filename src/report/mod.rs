//! Results as documents for other programs to show.
//!
//! [`check`] and [`audit`] each turn their command's result into [`Diagnostics`], and one renderer
//! for each [`ReportFormat`] writes those out. [`guide`] is the audit as an HTML page.

pub mod audit;
pub mod check;
mod formats;
pub mod guide;

pub use formats::ReportFormat;

use crate::catalog::{Lines, Place, vocabulary};

/// All that one run of a command has to report.
pub struct Diagnostics {
    /// The subcommand.
    command: &'static str,
    /// What was looked at, so that an empty report is not taken for more than it is.
    summary: String,
    /// At least the rules that the diagnostics name.
    rules: Vec<RuleDescription>,
    items: Vec<Diagnostic>,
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
    summary: String,
    documentation: Option<RuleDocumentation>,
}

struct RuleDocumentation {
    markdown: &'static str,
    usual_severity: &'static str,
}

impl Diagnostic {
    fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// The subject with the rule, for a format that names each problem.
    fn name(&self) -> String {
        format!("{} {}", self.subject, self.rule)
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
