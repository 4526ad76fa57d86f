//! Workflow commands, which GitHub Actions turns into notes on the lines of a pull request.

use super::without_controls;
use crate::report::{Diagnostic, DiagnosticLevel, Diagnostics};

pub(super) fn render(diagnostics: &Diagnostics) -> String {
    // GitHub shows ten notes of each level for a step, so every problem gets one before any gets
    // a second.
    let mut items = diagnostics.numbered(Diagnostic::name);
    items.sort_by_key(|&(_, number)| number);
    items.into_iter().map(|(item, _)| command(item)).collect()
}

fn command(item: &Diagnostic) -> String {
    let level = match item.level {
        DiagnosticLevel::Error => "error",
        DiagnosticLevel::Warning => "warning",
        DiagnosticLevel::Note => "notice",
    };
    format!(
        "::{level} file={},line={},endLine={},title={}::{}\n",
        escape_property(&item.path),
        item.lines.start,
        item.lines.end,
        escape_property(&item.name()),
        escape_data(&item.message)
    )
}

/// The runner decodes only these few escapes, so general percent-encoding would show through.
fn escape_data(text: &str) -> String {
    without_controls(text)
        .replace('%', "%25")
        .replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
