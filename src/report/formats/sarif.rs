//! SARIF 2.1.0, for code scanning.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::report::{Diagnostic, DiagnosticLevel, Diagnostics, RuleDescription};
use crate::text::clipped;

/// All but the unreserved characters of a URI, and the slash.
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// GitHub refuses a run that has more.
const MAX_RESULTS: usize = 25_000;
/// GitHub takes a thousand characters of a description, and the ellipsis is one.
const MAX_DESCRIPTION_CHARS: usize = 999;
/// As long as the hashes that GitHub's own tools give.
const HASH_DIGITS: usize = 16;

pub(super) fn render(diagnostics: &Diagnostics) -> String {
    let rules: Vec<Value> = diagnostics.rules.iter().map(rule).collect();
    let mut items = diagnostics.fingerprinted();
    let left_out = items.len().saturating_sub(MAX_RESULTS);
    if left_out > 0 {
        items.sort_by_key(|(item, _)| item.level != DiagnosticLevel::Error);
        items.truncate(MAX_RESULTS);
    }
    let results: Vec<Value> = items
        .iter()
        .map(|(item, hash)| result(item, hash))
        .collect();
    let driver = json!({
        "name": "git-claims",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules,
    });
    let mut run = json!({ "tool": { "driver": driver }, "results": results });
    if left_out > 0 {
        run["properties"] = json!({ "resultsLeftOut": left_out });
    }
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    });
    format!("{log:#}\n")
}

fn rule(description: &RuleDescription) -> Value {
    let help = format!("{}\n\n{}", description.summary, description.documentation);
    let first_paragraph = description.documentation.split("\n\n").next();
    let reason = first_paragraph.unwrap_or_default().replace('\n', " ");
    let mut rule = json!({
        "id": description.id,
        "shortDescription": { "text": description.summary },
        "fullDescription": { "text": clipped(&reason, MAX_DESCRIPTION_CHARS) },
        "help": { "text": help, "markdown": help },
    });
    if let Some(severity) = description.usual_severity {
        rule["properties"] = json!({ "severity": severity });
    }
    rule
}

fn result(item: &Diagnostic, fingerprint: &str) -> Value {
    let uri = utf8_percent_encode(&item.path, ESCAPED_IN_PATH).to_string();
    // In a message, square brackets make a link.
    let text = item.message.replace('[', "\\[").replace(']', "\\]");
    let mut result = json!({
        "ruleId": item.rule,
        "level": item.level,
        "message": { "text": text },
        "locations": [{
            "physicalLocation": {
                "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" },
                "region": { "startLine": item.lines.start, "endLine": item.lines.end },
            },
        }],
        // GitHub reads no other key, and would otherwise go by the text of the line.
        "partialFingerprints": {
            "primaryLocationLineHash": format!("{}:1", &fingerprint[..HASH_DIGITS]),
        },
    });
    if item.has_stable_subject {
        result["partialFingerprints"]["findingId/v1"] = json!(item.subject);
    }
    result
}
