//! What happened between two versions of a catalog, in words.

use std::collections::HashMap;

use serde::Serialize;

use super::LossKind;
use super::history::{Pair, losses_in};
use super::index::verdict_marks;
use super::records::show_verdict;
use super::renaming::rewrite;
use crate::catalog::{
    Catalog, Claim, ClaimId, DISMISSED_SEVERITY, DISMISSES, Evidence, EvidenceId, REAFFIRMS,
    RESULT, Stance, WITHDRAWAL, vocabulary,
};
use crate::text::joined;

vocabulary! {
    /// What was done to a claim.
    Event {
        Added = "added",
        Reworded = "reworded",
        Edited = "edited",
        IntegrityLowered = "integrity_lowered",
        SourceChanged = "source_changed",
        Attached = "attached",
        Superseded = "superseded",
        Reaffirmed = "reaffirmed",
        Withdrawn = "withdrawn",
        Judged = "judged",
        Retired = "retired",
        Dismissed = "dismissed",
        Renumbered = "renumbered",
        Lost = "lost",
    }
}

#[derive(Clone, Serialize)]
pub struct Change {
    pub claim: ClaimId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub statement: String,
    pub event: Event,
    pub text: String,
    /// It can make a failing check pass with no change to the code, so a reviewer should see it.
    pub silences: bool,
}

impl Change {
    fn new(claim: &Claim, event: Event, text: String, silences: bool) -> Self {
        Self {
            claim: claim.id,
            key: claim.key(),
            statement: claim.statement.clone(),
            event,
            text,
            silences,
        }
    }
}

/// In order of claim, with what was lost last.
pub fn changes(old: &Catalog, new: &Catalog) -> Vec<Change> {
    let pair = Pair::of(old, new);
    let Pair {
        old_index,
        new_index,
        renaming,
        ..
    } = &pair;
    let mut changes = Vec::new();
    for (after, &(_, key)) in new.claims.iter().zip(&new_index.records) {
        let before = old_index.claim(old, key.claim());
        if renaming.is_empty() && before == Some(after) {
            continue;
        }
        let mut before = before.cloned();
        if let Some(before) = &mut before {
            rewrite(before, renaming);
        }
        changes.extend(changes_of(before.as_ref(), after));
    }
    for loss in losses_in(&pair) {
        let claim = new_index.claim(new, loss.claim);
        let Some(claim) = claim.or_else(|| old_index.claim(old, loss.claim)) else {
            continue;
        };
        changes.push(match loss.kind {
            LossKind::Moved => Change::new(claim, Event::Renumbered, loss.to_string(), false),
            _ => Change::new(claim, Event::Lost, loss.to_string(), true),
        });
    }
    changes.sort_by_key(|change| (change.event == Event::Lost, change.claim));
    changes
}

/// An event, and the words for it.
type Worded = (Event, String);

fn changes_of(before: Option<&Claim>, after: &Claim) -> Vec<Change> {
    let change = |(event, text): Worded| {
        let silences = match event {
            Event::Dismissed => true,
            Event::Edited | Event::Attached => false,
            // A new claim had no check that could fail.
            _ => before.is_some(),
        };
        Change::new(after, event, text, silences)
    };
    let mut changes: Vec<Change> = match before {
        Some(before) => edits(before, after).into_iter().map(change).collect(),
        None => vec![change((Event::Added, "added".into()))],
    };
    changes.extend(dismissal(before, after).map(change));
    let successors = after.successors().into_iter();
    let replaced: HashMap<_, _> = successors.map(|(old, newer)| (newer.id, old)).collect();
    for item in &after.evidence {
        if before.is_none_or(|before| before.item(item.id).is_none()) {
            let mut arrived = change(arrival(item, replaced.get(&item.id).copied()));
            arrived.silences &= !is_only_a_failure(after, item);
            changes.push(arrived);
        }
    }
    let known = before.map(verdict_marks).unwrap_or_default();
    for (verdict, mark) in after.verdicts.iter().zip(verdict_marks(after)) {
        if !known.contains(&mark) {
            changes.push(change((
                Event::Judged,
                format!("judged {}", show_verdict(verdict)),
            )));
        }
    }
    if !after.is_active() && before.is_none_or(Claim::is_active) {
        let reason = after.status.reason.as_deref().unwrap_or_default();
        changes.push(change((Event::Retired, format!("retired: {reason}"))));
    }
    changes
}

/// Whether it is a test's failure that replaces nothing but results, and so hides no anchor.
fn is_only_a_failure(claim: &Claim, item: &Evidence) -> bool {
    let is_a_result = |id: EvidenceId| claim.item(id).is_some_and(|it| it.ext.has(RESULT));
    let is_in_order =
        |(old, newer): (EvidenceId, &Evidence)| newer.id != item.id || is_a_result(old);
    item.stance == Stance::Refutes
        && item.ext.has(RESULT)
        && claim.successors().into_iter().all(is_in_order)
}

/// A dismissal that is new, or that now covers something else.
fn dismissal(before: Option<&Claim>, after: &Claim) -> Option<Worded> {
    let finding = after.ext.get(DISMISSES)?;
    let covered = |claim: &Claim| (claim.ext.get(DISMISSES), claim.ext.get(DISMISSED_SEVERITY));
    if !after.is_active() || before.map(covered) == Some(covered(after)) {
        return None;
    }
    let text = match after.ext.get(DISMISSED_SEVERITY) {
        Some(severity) => format!("dismisses the audit's {severity} finding {finding}"),
        None => format!("dismisses the audit's finding {finding}"),
    };
    Some((Event::Dismissed, text))
}

fn arrival(item: &Evidence, replaced: Option<EvidenceId>) -> Worded {
    let Evidence {
        id,
        stance,
        locator,
        summary,
        ..
    } = item;
    let Some(old) = replaced else {
        return (
            Event::Attached,
            format!("{id} attached ({stance}): {locator}"),
        );
    };
    if item.ext.has(WITHDRAWAL) {
        (Event::Withdrawn, format!("{old} withdrawn: {summary}"))
    } else if item.ext.has(REAFFIRMS) {
        (
            Event::Reaffirmed,
            format!("{old} reaffirmed as {id}: {summary}"),
        )
    } else {
        (
            Event::Superseded,
            format!("{old} superseded by {id} ({stance}): {locator}"),
        )
    }
}

/// Words one field of a claim. An empty text means that it has no value.
type Show = fn(&Claim) -> String;

/// The fields whose change is a plain edit.
const PLAIN_FIELDS: [(&str, Show); 8] = [
    ("key", |claim| claim.key().unwrap_or_default()),
    ("kind", |claim| claim.kind.to_string()),
    ("level", |claim| claim.level.to_string()),
    ("method", |claim| claim.verification_method.to_string()),
    ("source", |claim| joined(&claim.source, "")),
    ("parents", |claim| joined(&claim.derived_from, " ")),
    ("artifacts", |claim| claim.artifacts.join(", ")),
    ("tags", |claim| claim.tags.join(", ")),
];

/// `from OLD to NEW`, if they differ.
fn difference(before: &Claim, after: &Claim, show: impl Fn(&Claim) -> String) -> Option<String> {
    let or_none = |text: String| if text.is_empty() { "none".into() } else { text };
    let old = or_none(show(before));
    let new = or_none(show(after));
    (old != new).then(|| format!("from {old} to {new}"))
}

fn edits(before: &Claim, after: &Claim) -> Vec<Worded> {
    let mut events = Vec::new();
    if before.statement != after.statement {
        events.push((
            Event::Reworded,
            format!("reworded from: {}", before.statement),
        ));
    }
    if let Some(change) = difference(before, after, |claim| joined(claim.integrity_level, "")) {
        events.push(if after.integrity_level < before.integrity_level {
            (
                Event::IntegrityLowered,
                format!("integrity level lowered {change}"),
            )
        } else {
            (Event::Edited, format!("integrity level raised {change}"))
        });
    }
    for (name, show) in PLAIN_FIELDS {
        if let Some(change) = difference(before, after, show) {
            events.push((Event::Edited, format!("{name} changed {change}")));
        }
    }
    for name in before.changed_attributes(after) {
        let show = |claim: &Claim| claim.attributes().remove(&name).unwrap_or_default();
        if let Some(change) = difference(before, after, show) {
            events.push((Event::Edited, format!("attribute {name} changed {change}")));
        }
    }
    if before.source_anchor_differs(after) {
        events.push(source_change(before, after));
    }
    events
}

fn source_change(before: &Claim, after: &Claim) -> Worded {
    let Some(anchor) = &after.source_anchor else {
        return (Event::SourceChanged, "source anchor removed".into());
    };
    let place = anchor.place();
    if before.source_anchor.is_none() {
        (Event::Edited, format!("source anchored at {place}"))
    } else {
        (
            Event::SourceChanged,
            format!("source pinned again at {place}"),
        )
    }
}
