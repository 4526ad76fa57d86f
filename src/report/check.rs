//! The problems that `check` found, each on a file and a line.

use std::collections::BTreeSet;

use super::{Diagnostic, DiagnosticLevel, Diagnostics, FIRST_LINE, check_rules};
use crate::anchor::Item;
use crate::audit::drift::Drift;
use crate::audit::rules::Violation;
use crate::catalog::{Lines, Place};
use crate::ops::annotate::CatalogLines;
use crate::ops::guard::Report;
use crate::ops::recheck::AnchorReport;
use crate::text::joined;

pub fn diagnostics(report: &Report, catalog: &CatalogLines) -> Diagnostics {
    let mut items = Vec::new();
    for damage in &report.problems {
        let message = format!("{}\n{}", damage.message, damage.hint);
        let record = damage.record.clone();
        items.push(in_catalog(catalog, &damage.fault, record, message));
    }
    for anchor in &report.failures {
        items.extend(of_anchor(anchor, DiagnosticLevel::Error, catalog));
    }
    for anchor in &report.warnings {
        items.extend(of_anchor(anchor, DiagnosticLevel::Warning, catalog));
    }
    items.extend(report.drift.iter().flat_map(of_drift));
    for marker in &report.markers {
        items.push(Diagnostic {
            rule: "marker".into(),
            subject: marker.key.clone(),
            has_stable_subject: false,
            level: DiagnosticLevel::Warning,
            message: format!("In this marker, {marker}"),
            path: marker.place.path.clone(),
            lines: marker.place.lines.unwrap_or(FIRST_LINE),
        });
    }
    for signed in report.signatures.iter().filter(|it| !it.signer_is_auditor) {
        let message = format!("The verdict on {} is {signed}", signed.claim);
        items.push(Diagnostic {
            level: DiagnosticLevel::Warning,
            ..in_catalog(catalog, "other_signer", signed.claim.to_string(), message)
        });
    }
    if report.strict {
        items.extend(of_verdicts(report, catalog));
    }
    let rules: BTreeSet<&str> = items.iter().map(|item| item.rule.as_str()).collect();
    Diagnostics {
        command: "check",
        summary: summary(report),
        rules: rules.into_iter().map(check_rules::describe).collect(),
        items,
        sections: Vec::new(),
    }
}

fn summary(report: &Report) -> String {
    let outcome = if report.ok { "Passed" } else { "Failed" };
    match &report.against {
        Some(against) => format!("{outcome}; history checked against {against}"),
        None => format!("{outcome}; history not checked"),
    }
}

/// An error on the line of a record.
fn in_catalog(catalog: &CatalogLines, rule: &str, record: String, message: String) -> Diagnostic {
    let place = catalog.place_of(&record);
    Diagnostic {
        rule: rule.into(),
        subject: record,
        has_stable_subject: false,
        level: DiagnosticLevel::Error,
        message,
        path: place.path,
        lines: place.lines.unwrap_or(FIRST_LINE),
    }
}

/// One for each line that has the name.
fn of_drift(drift: &Drift) -> impl Iterator<Item = Diagnostic> {
    let finding = drift.to_finding();
    drift.mentions.iter().map(move |mention| Diagnostic {
        rule: finding.rule.clone(),
        subject: finding.id.clone(),
        // All its lines share that id, so it cannot be the fingerprint of one.
        has_stable_subject: false,
        level: DiagnosticLevel::Warning,
        message: format!("{}\n{}", finding.title, finding.advice),
        path: mention.path.clone(),
        lines: mention.lines.unwrap_or(FIRST_LINE),
    })
}

fn of_verdicts(report: &Report, catalog: &CatalogLines) -> Vec<Diagnostic> {
    let mut items = Vec::new();
    for claim in &report.refuted_claims {
        let message = format!("{} is refuted", claim.label());
        items.push(in_catalog(
            catalog,
            "refuted",
            claim.id.to_string(),
            message,
        ));
    }
    for stale in &report.stale {
        let claim = stale.claim;
        let reasons = joined(&stale.reasons, "; ");
        let message = format!("The verdict on {} is stale: {reasons}", stale.label());
        items.push(in_catalog(catalog, "stale", claim.to_string(), message));
    }
    items
}

/// One for each place that the anchor points at, or else one on its record.
fn of_anchor(
    anchor: &AnchorReport,
    level: DiagnosticLevel,
    catalog: &CatalogLines,
) -> Vec<Diagnostic> {
    let item = &anchor.item;
    let record = match item.evidence {
        Some(evidence) => format!("{} {evidence}", item.claim),
        None => item.claim.to_string(),
    };
    let mut places = places_of(item);
    if places.is_empty() {
        places.push(catalog.place_of(&record));
    }
    let message = anchor_message(anchor);
    let mut items = Vec::new();
    for place in places {
        items.push(Diagnostic {
            rule: item.status.to_string(),
            subject: record.clone(),
            has_stable_subject: false,
            level,
            message: message.clone(),
            path: place.path,
            lines: place.lines.unwrap_or(FIRST_LINE),
        });
    }
    items
}

fn places_of(item: &Item) -> Vec<Place> {
    let mut places = Vec::new();
    for hit in &item.explanation.matches {
        places.push(Place {
            path: hit.path.clone(),
            lines: Some(Lines::only(hit.line as u32)),
        });
    }
    places.extend(item.place());
    places.dedup();
    places
}

fn anchor_message(anchor: &AnchorReport) -> String {
    let item = &anchor.item;
    let mut details = Vec::new();
    if let Some(reason) = &item.reason {
        details.push(reason.to_string());
    }
    for remedy in &anchor.remedies {
        details.push(remedy.to_string());
    }
    format!(
        "The evidence for {} is {}: {}\n{}",
        anchor.label(),
        item.status,
        anchor.statement,
        details.join("\n")
    )
}
