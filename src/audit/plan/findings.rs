//! Where the plan disagrees with itself, or asks for something that it never specifies.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::*;
use crate::audit::Severity;
use crate::audit::words::{folded, re, stems};
use crate::text::clipped;

/// How many earlier limits in the same unit each one is compared with.
const WINDOW: usize = 500;

pub struct Limit {
    /// What is measured, and whether this is its least.
    dimension: (String, bool),
    value: f64,
    written: String,
    subject: BTreeSet<String>,
}

/// The one bound that a sentence sets.
pub fn limit_in(text: &str) -> Option<Limit> {
    let bound = re!(
        r"(?i)\b(at most|at least|no (more|less|fewer|longer) than|up to|within|under|max(imum)?|min(imum)?|limit(ed|s)?|exceeds?|expires?|times? ?out|less than|capped)\b"
    );
    if !text.contains(|c: char| c.is_ascii_digit()) || !bound.is_match(text) {
        return None;
    }
    let body = re!(r"^[A-Z]+-?\d+ ?[:.]").replace(text, "");
    let mut amounts = re!(r"(?: |^)(\d[\d,]*(?:\.\d+)?) ?([A-Za-z]+|%)").captures_iter(&body);
    let amount = amounts.next().filter(|_| amounts.next().is_none())?;
    let unit = amount[2].to_lowercase();
    let (dimension, scale) = match unit
        .strip_suffix('s')
        .filter(|unit| unit.len() > 1)
        .unwrap_or(&unit)
    {
        "ms" | "millisecond" => ("time", 0.001),
        "s" | "sec" | "second" => ("time", 1.0),
        "min" | "minute" => ("time", 60.0),
        "h" | "hour" => ("time", 3600.0),
        "day" => ("time", 86400.0),
        "kb" | "kib" => ("size", 1.0),
        "mb" | "mib" => ("size", 1024.0),
        "gb" | "gib" => ("size", 1024.0 * 1024.0),
        other => (other, 1.0),
    };
    let subject = stems(
        &re!(r"(?i)\b(size|length|after|only|than)\b")
            .replace_all(&bound.replace_all(&body.replace(&amount[0], " "), ""), ""),
    );
    let is_least = re!(r"(?i)at least|minimum|no (less|fewer)").is_match(text);
    Some(Limit {
        dimension: (dimension.into(), is_least),
        value: amount[1].replace(',', "").parse::<f64>().ok()? * scale,
        written: amount[0].trim().into(),
        subject,
    })
}

fn contradiction(a: &Statement, b: &Statement, title: String) -> Finding {
    let mut ids = [a.id.as_str(), &b.id];
    ids.sort_unstable();
    // Two features may well differ, and a later one may replace an earlier one.
    let severity = if a.feature == b.feature || a.feature.is_empty() || b.feature.is_empty() {
        Severity::Medium
    } else {
        Severity::Low
    };
    let finding = Finding::new(
        "contradiction",
        &ids.concat(),
        severity,
        b.place(),
        title,
        format!("Decide which is right. The other is at {}", a.place()),
    );
    Finding {
        statements: ids.map(String::from).into(),
        ..finding.needing_decision()
    }
}

pub fn find(statements: &[Statement], sources: &[Source]) -> Vec<Finding> {
    let mut findings: BTreeMap<String, Finding> = BTreeMap::new();
    let mut add = |finding: Finding| _ = findings.entry(finding.id.clone()).or_insert(finding);
    let is_promise = |statement: &&Statement| {
        statement.class == Class::Checkable
            && !statement.archived
            && !re!(r"(?i)^(given|when|then|and)\b").is_match(&statement.text.replace("WHEN", ""))
            && !statement.text.starts_with('`')
    };
    let mut limits: HashMap<(String, bool), Vec<(&Statement, Limit)>> = HashMap::new();
    let mut stances: HashMap<(BTreeSet<String>, bool), &Statement> = HashMap::new();
    for statement in statements
        .iter()
        .filter(is_promise)
        .filter(|statement| statement.requirement != Requirement::Deferred)
    {
        if let Some(limit) = limit_in(&statement.text) {
            let earlier = limits.entry(limit.dimension.clone()).or_default();
            let clashes = |(_, other): &&(&Statement, Limit)| {
                other.value != limit.value
                    && !limit.subject.is_empty()
                    && other.subject == limit.subject
            };
            if let Some((other, theirs)) = earlier.iter().rev().take(WINDOW).find(clashes) {
                add(contradiction(
                    other,
                    statement,
                    format!(
                        "One limit has two values: {} here, and {} elsewhere",
                        limit.written, theirs.written
                    ),
                ));
            }
            earlier.push((statement, limit));
        } else if matches!(
            statement.requirement,
            Requirement::Required | Requirement::Rejected
        ) {
            let (subject, rejected) = (
                stems(
                    &re!(r"^[A-Z]+-?\d+ ?[:.]|(?i)\b(never|provide|offer|include|allow)\b")
                        .replace_all(&statement.text, ""),
                ),
                statement.requirement == Requirement::Rejected,
            );
            if let Some(other) = stances.get(&(subject.clone(), !rejected)).filter(|other| {
                !subject.is_empty()
                    && !other.path.contains("openspec/changes/")
                    && !statement.path.contains("openspec/")
            }) {
                add(contradiction(
                    other,
                    statement,
                    format!(
                        "Required in one place and ruled out in another: {}",
                        clipped(&statement.text, 80)
                    ),
                ));
            }
            stances.insert((subject, rejected), statement);
        }
    }

    let defined: HashSet<(&str, String)> = statements
        .iter()
        .filter(|statement| statement.class == Class::Checkable)
        .filter_map(|statement| Some((&statement.feature[..], folded(statement.label.as_ref()?))))
        .collect();
    let has_labels: HashSet<&str> = defined.iter().map(|(feature, _)| *feature).collect();
    let mut unspecified = |statement: &Statement, cause: &str, title: String, advice| {
        let searched = sources
            .iter()
            .map(|source| &source.document)
            .filter(|document| {
                [statement.feature.clone(), String::new()].contains(&document.feature())
            });
        let searched = searched
            .map(|document| (document.path.clone(), document.sha256.clone()))
            .collect();
        let finding = Finding::new(
            "unspecified",
            cause,
            Severity::Low,
            statement.place(),
            title,
            advice,
        )
        .needing_decision();
        add(Finding {
            statements: vec![statement.id.clone()],
            searched,
            ..finding
        });
    };
    for statement in statements.iter().filter(|statement| !statement.archived) {
        if statement.class == Class::Checkable
            && re!(r"\[NEEDS CLARIFICATION:|\bTBD\b").is_match(&statement.text)
        {
            unspecified(
                statement,
                &statement.id,
                format!("Left undecided: {}", clipped(&statement.text, 80)),
                "Decide it, and write the answer down.",
            );
        }
        let is_defined = |label: &&String| {
            [&statement.feature[..], ""].iter().any(|&feature| {
                defined.contains(&(feature, folded(label)))
                    || defined.contains(&(feature, folded(label) + "1"))
            })
        };
        for label in statement
            .cites
            .iter()
            .filter(|label| !is_defined(label) && has_labels.contains(&statement.feature[..]))
        {
            unspecified(
                statement,
                &format!("{} {label}", statement.feature),
                format!("A task cites requirement {label}, which no document specifies"),
                "Write that requirement, or correct the reference.",
            );
        }
    }
    findings.into_values().collect()
}
