//! The problems that `audit` found, each on a file and a line.

use super::{
    Diagnostic, DiagnosticLevel, Diagnostics, FIRST_LINE, RuleDescription, RuleDocumentation,
};
use crate::audit::rules::{RULES, Rule};
use crate::audit::{Finding, Registry, Severity};
use crate::catalog::{Place, Vocabulary};
use crate::ops::annotate::CatalogLines;

/// `fails` says which findings make the command fail. Those are the errors.
pub fn diagnostics(
    registry: &Registry,
    catalog: &CatalogLines,
    fails: impl Fn(&Finding) -> bool,
) -> Diagnostics {
    let mut items = Vec::new();
    for finding in registry.findings() {
        let level = match finding.severity {
            _ if fails(finding) => DiagnosticLevel::Error,
            _ if finding.is_old() => continue,
            Severity::High | Severity::Medium => DiagnosticLevel::Warning,
            Severity::Low => DiagnosticLevel::Note,
            Severity::Info => continue,
        };
        let place = place_in_file(finding, registry, catalog);
        items.push(Diagnostic {
            rule: finding.rule.clone(),
            subject: finding.id.clone(),
            has_stable_subject: true,
            level,
            message: message(finding),
            path: place.path,
            lines: place.lines.unwrap_or(FIRST_LINE),
        });
    }
    Diagnostics {
        command: "audit",
        summary: registry.coverage.summary(),
        rules: RULES.iter().copied().map(describe_rule).collect(),
        items,
    }
}

fn place_in_file(finding: &Finding, registry: &Registry, catalog: &CatalogLines) -> Place {
    let mut place = finding.location.clone();
    if let Some(claim) = finding.claim
        && place.lines.is_none()
    {
        return catalog.place_of(&claim.to_string());
    }
    if registry.coverage.is_converted(&place.path) {
        place.lines = None;
    }
    place
}

fn message(finding: &Finding) -> String {
    let mut lines = vec![finding.title.as_str()];
    if let Some(remark) = &finding.remark {
        lines.push(remark);
    }
    lines.push(&finding.advice);
    lines.join("\n")
}

fn describe_rule(rule: &Rule) -> RuleDescription {
    RuleDescription {
        id: rule.id.into(),
        summary: rule.summary.into(),
        documentation: Some(RuleDocumentation {
            markdown: rule.documentation,
            usual_severity: rule.severity.word(),
        }),
    }
}
