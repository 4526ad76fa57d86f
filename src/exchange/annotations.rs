//! Problems in the formats that put them on a line of a pull request.

use std::collections::BTreeSet;

use serde_json::json;

use crate::catalog::{Lines, vocabulary};

vocabulary! {
    ReportFormat { Sarif = "sarif", Github = "github", Junit = "junit" }
}

pub struct Annotation {
    /// An anchor's status, or the like.
    pub rule: String,
    /// The record that it is about.
    pub subject: String,
    pub blocks: bool,
    pub message: String,
    pub path: String,
    pub lines: Lines,
}

pub fn render_annotations(annotations: &[Annotation], format: ReportFormat) -> String {
    match format {
        ReportFormat::Sarif => sarif(annotations),
        ReportFormat::Github => annotations.iter().map(github).collect(),
        ReportFormat::Junit => junit(annotations),
    }
}

fn level(annotation: &Annotation) -> &'static str {
    if annotation.blocks {
        "error"
    } else {
        "warning"
    }
}

fn sarif(annotations: &[Annotation]) -> String {
    let result = |annotation: &Annotation| {
        let uri = annotation.path.bytes().map(|byte| match byte {
            _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => {
                char::from(byte).to_string()
            }
            _ => format!("%{byte:02X}"),
        });
        json!({
            "ruleId": annotation.rule,
            "level": level(annotation),
            // In a SARIF message, square brackets make a link.
            "message": {"text": annotation.message.replace('[', "\\[").replace(']', "\\]")},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": uri.collect::<String>(), "uriBaseId": "%SRCROOT%"},
                "region": {"startLine": annotation.lines.start, "endLine": annotation.lines.end},
            }}],
        })
    };
    let rules: BTreeSet<&String> = annotations
        .iter()
        .map(|annotation| &annotation.rule)
        .collect();
    let rules: Vec<_> = rules
        .into_iter()
        .map(|rule| json!({"id": rule, "shortDescription": {"text": format!("A claim's check failed: {rule}")}}))
        .collect();
    let run = json!({
        "tool": {"driver": {"name": "git-claims", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
        "results": annotations.iter().map(result).collect::<Vec<_>>(),
    });
    format!(
        "{:#}\n",
        json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
    )
}

fn without_controls(text: &str) -> String {
    text.replace(
        |c: char| {
            (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{FFFE}' | '\u{FFFF}')
        },
        "\u{FFFD}",
    )
}

fn github(annotation: &Annotation) -> String {
    let data = |text: &str| {
        without_controls(text)
            .replace('%', "%25")
            .replace('\n', "%0A")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let Annotation {
        rule,
        subject,
        message,
        path,
        lines: Lines { start, end },
        ..
    } = annotation;
    format!(
        "::{} file={},line={start},endLine={end},title={}::{}\n",
        level(annotation),
        property(path),
        property(&format!("{subject} {rule}")),
        data(message)
    )
}

/// A warning is a skipped test. With nothing to report there is one test, so that the report is not taken for empty.
fn junit(annotations: &[Annotation]) -> String {
    let escaped = |text: &str| quick_xml::escape::escape(without_controls(text)).into_owned();
    let case = |Annotation {
                    rule,
                    subject,
                    blocks,
                    message,
                    path,
                    lines,
                }: &Annotation| {
        let (element, first_line) = (
            if *blocks { "failure" } else { "skipped" },
            escaped(message.lines().next().unwrap_or_default()),
        );
        let place = format!("file=\"{}\" line=\"{}\"", escaped(path), lines.start);
        format!(
            "    <testcase classname=\"claims\" name=\"{} {rule}\" {place}><{element} message=\"{first_line}\">{}</{element}></testcase>\n",
            escaped(subject),
            escaped(message)
        )
    };
    let cases: String = if annotations.is_empty() {
        "    <testcase classname=\"claims\" name=\"check\"/>\n".into()
    } else {
        annotations.iter().map(case).collect()
    };
    let failures = annotations
        .iter()
        .filter(|annotation| annotation.blocks)
        .count();
    let counts = format!(
        "tests=\"{}\" failures=\"{failures}\" errors=\"0\" skipped=\"{}\"",
        annotations.len().max(1),
        annotations.len() - failures
    );
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"git claims check\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}
