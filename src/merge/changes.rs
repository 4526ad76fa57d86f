//! What happened between two versions of a catalog, in words.

use serde::Serialize;

use super::index::verdict_marks;
use super::numbering::{renaming, rewrite};
use super::*;
use crate::catalog::{Evidence, REAFFIRMS, SOURCE_FINGERPRINT, WITHDRAWAL, vocabulary};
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
        Renumbered = "renumbered",
        Lost = "lost",
    }
}

#[derive(Clone, Serialize)]
pub struct Change {
    pub claim: ClaimId,
    pub statement: String,
    pub event: Event,
    pub text: String,
    /// It can make a failing check pass with no change to the code, so a reviewer should see it.
    pub silences: bool,
}

/// In order of claim, with what was lost last.
pub fn changes(old: &Catalog, new: &Catalog) -> Vec<Change> {
    let (old_index, new_index) = rayon::join(|| Index::new(old), || Index::new(new));
    let renaming = renaming(&old_index, &new_index);
    let mut changes = Vec::new();
    for (after, &(_, key)) in new.claims.iter().zip(&new_index.records) {
        let before = old_index.claim(old, key.claim());
        if renaming.is_empty() && before == Some(after) {
            continue;
        }
        let mut before = before.cloned();
        before
            .iter_mut()
            .for_each(|before| rewrite(before, &renaming));
        changes.extend(
            events(before.as_ref(), after)
                .into_iter()
                .map(|(event, text)| {
                    let silences =
                        before.is_some() && !matches!(event, Event::Edited | Event::Attached);
                    Change {
                        claim: after.id,
                        statement: after.statement.clone(),
                        event,
                        text,
                        silences,
                    }
                }),
        );
    }
    for loss in losses(old, new) {
        let moved = loss.kind == LossKind::Moved;
        let claim = new_index
            .claim(new, loss.claim)
            .or_else(|| old_index.claim(old, loss.claim));
        changes.extend(claim.map(|claim| Change {
            claim: claim.id,
            statement: claim.statement.clone(),
            event: if moved {
                Event::Renumbered
            } else {
                Event::Lost
            },
            text: loss.to_string(),
            silences: !moved,
        }));
    }
    changes.sort_by_key(|change| (change.event == Event::Lost, change.claim));
    changes
}

fn events(before: Option<&Claim>, after: &Claim) -> Vec<(Event, String)> {
    let mut events = before.map_or_else(
        || vec![(Event::Added, "added".into())],
        |before| edits(before, after),
    );
    let replaced: HashMap<_, _> = after
        .successors()
        .into_iter()
        .map(|(old, newer)| (newer.id, old))
        .collect();
    for Evidence {
        id,
        stance,
        locator,
        summary,
        ext,
        ..
    } in &after.evidence
    {
        events.push(match replaced.get(id) {
            _ if before.is_some_and(|before| before.item(*id).is_some()) => continue,
            Some(old) if ext.has(WITHDRAWAL) => {
                (Event::Withdrawn, format!("{old} withdrawn: {summary}"))
            }
            Some(old) if ext.has(REAFFIRMS) => (
                Event::Reaffirmed,
                format!("{old} reaffirmed as {id}: {summary}"),
            ),
            Some(old) => (
                Event::Superseded,
                format!("{old} superseded by {id} ({stance}): {locator}"),
            ),
            None => (
                Event::Attached,
                format!("{id} attached ({stance}): {locator}"),
            ),
        });
    }
    let known = before.map(verdict_marks).unwrap_or_default();
    for (verdict, _) in after
        .verdicts
        .iter()
        .zip(verdict_marks(after))
        .filter(|(_, mark)| !known.contains(mark))
    {
        events.push((
            Event::Judged,
            format!(
                "judged {} by {}: {}",
                verdict.verdict, verdict.auditor, verdict.rationale
            ),
        ));
    }
    if !after.is_active() && before.is_none_or(Claim::is_active) {
        events.push((
            Event::Retired,
            format!(
                "retired: {}",
                after.status.reason.as_deref().unwrap_or_default()
            ),
        ));
    }
    events
}

fn edits(before: &Claim, after: &Claim) -> Vec<(Event, String)> {
    let mut events = Vec::new();
    if before.statement != after.statement {
        events.push((
            Event::Reworded,
            format!("reworded from: {}", before.statement),
        ));
    }
    let mut compare = |event, verb: &str, show: fn(&Claim) -> String| {
        let [old, new] = [before, after].map(|claim| {
            Some(show(claim))
                .filter(|text| !text.is_empty())
                .unwrap_or_else(|| "none".into())
        });
        events.extend((old != new).then(|| (event, format!("{verb} from {old} to {new}"))));
    };
    let (event, verb) = match after.integrity_level < before.integrity_level {
        true => (Event::IntegrityLowered, "integrity level lowered"),
        false => (Event::Edited, "integrity level raised"),
    };
    compare(event, verb, |claim| joined(claim.integrity_level, ""));
    compare(Event::Edited, "kind changed", |claim| {
        claim.kind.to_string()
    });
    compare(Event::Edited, "level changed", |claim| {
        claim.level.to_string()
    });
    compare(Event::Edited, "method changed", |claim| {
        claim.verification_method.to_string()
    });
    compare(Event::Edited, "source changed", |claim| {
        joined(&claim.source, "")
    });
    compare(Event::Edited, "parents changed", |claim| {
        joined(&claim.derived_from, " ")
    });
    compare(Event::Edited, "artifacts changed", |claim| {
        claim.artifacts.join(", ")
    });
    compare(Event::Edited, "tags changed", |claim| claim.tags.join(", "));
    if before.source_anchor != after.source_anchor
        || before.ext.0.get(SOURCE_FINGERPRINT) != after.ext.0.get(SOURCE_FINGERPRINT)
    {
        events.push(match (&before.source_anchor, &after.source_anchor) {
            (None, Some(anchor)) => (
                Event::Edited,
                format!("source anchored at {}", anchor.place()),
            ),
            (_, Some(anchor)) => (
                Event::SourceChanged,
                format!("source pinned again at {}", anchor.place()),
            ),
            (_, None) => (Event::SourceChanged, "source anchor removed".into()),
        });
    }
    events
}
