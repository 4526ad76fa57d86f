//! SARIF 2.1.0, for code scanning.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::report::{Diagnostic, Diagnostics, RuleDescription};

/// All but the unreserved characters of a URI, and the slash.
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub(super) fn render(diagnostics: &Diagnostics) -> String {
    let rules: Vec<Value> = diagnostics.rules.iter().map(rule).collect();
    let results: Vec<Value> = diagnostics.items.iter().map(result).collect();
    let driver = json!({
        "name": "git-claims",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules,
    });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "results": results }],
    });
    format!("{log:#}\n")
}

fn rule(description: &RuleDescription) -> Value {
    let mut rule = json!({
        "id": description.id,
        "shortDescription": { "text": description.summary },
    });
    if let Some(documentation) = &description.documentation {
        let help = format!("{}\n\n{}", description.summary, documentation.markdown);
        let first_paragraph = documentation.markdown.split("\n\n").next();
        let reason = first_paragraph.unwrap_or_default().replace('\n', " ");
        rule["fullDescription"] = json!({ "text": reason });
        rule["help"] = json!({ "text": help, "markdown": help });
        rule["properties"] = json!({ "severity": documentation.usual_severity });
    }
    rule
}

fn result(item: &Diagnostic) -> Value {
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
    });
    if item.has_stable_subject {
        result["partialFingerprints"] = json!({ "findingId/v1": item.subject });
    }
    result
}
