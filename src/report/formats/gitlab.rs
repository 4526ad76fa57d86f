//! GitLab's Code Quality report.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::on_one_line;
use crate::audit::sha256;
use crate::report::{Diagnostic, DiagnosticLevel, Diagnostics};

pub(super) fn render(diagnostics: &Diagnostics) -> String {
    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut issues = Vec::new();
    for item in &diagnostics.items {
        // GitLab keeps one issue for each fingerprint, and compares branches by them. So hits of
        // one search are told apart by their order, which moving lines leaves alone.
        let identity = identity(item);
        let count = counts.entry(identity.clone()).or_default();
        *count += 1;
        issues.push(issue(item, &sha256(format!("{identity}\0{count}"))));
    }
    format!("{:#}\n", Value::Array(issues))
}

fn identity(item: &Diagnostic) -> String {
    if item.has_stable_subject {
        return item.subject.clone();
    }
    format!("{}\0{}", item.name(), item.path)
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
