//! GitLab's Code Quality report.

use serde_json::{Value, json};

use super::on_one_line;
use crate::report::{Diagnostic, DiagnosticLevel, Diagnostics};

pub(super) fn render(diagnostics: &Diagnostics) -> String {
    let mut issues = Vec::new();
    // GitLab keeps one issue for each fingerprint, and compares branches by them.
    for (item, fingerprint) in diagnostics.fingerprinted() {
        issues.push(issue(item, &fingerprint));
    }
    format!("{:#}\n", Value::Array(issues))
}

fn issue(item: &Diagnostic, fingerprint: &str) -> Value {
    let severity = match item.level {
        DiagnosticLevel::Error => "major",
        DiagnosticLevel::Warning => "minor",
        DiagnosticLevel::Note => "info",
    };
    json!({
        "check_name": item.rule,
        "description": on_one_line(&format!("{} [{}]", item.headline(), item.subject)),
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {
            "path": item.path,
            "lines": { "begin": item.lines.start, "end": item.lines.end },
        },
    })
}
