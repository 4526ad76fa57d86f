//! A claim's card: its source, links, evidence, tests and verdicts.

use std::collections::HashMap;

use askama::Template;
use askama::filters::HtmlSafe;

use super::Edition;
use super::anchor::AnchorView;
use super::parts::{Badge, Prose, Tone};
use crate::anchor::link_name;
use crate::catalog::{
    Anchor, Claim, ClaimId, Evidence, EvidenceId, Label, RESULT, Ruling, Stance, Verdict,
    WITHDRAWAL,
};
use crate::ops::dossier::{Condition, Entry, LinkedTest, TestOutcome};
use crate::ops::signatures::SignatureState;
use crate::text::short_id;

/// The claims that a page has, so that a card links only to those.
pub struct Claims {
    conditions: HashMap<ClaimId, Condition>,
    edition: Edition,
}

#[derive(Template)]
#[template(path = "claim.html")]
pub struct Card<'e> {
    entry: &'e Entry,
    claim: &'e Claim,
    page: &'e Claims,
    /// The ids of the groups that it is in.
    groups: String,
}

impl HtmlSafe for Card<'_> {}

impl Claims {
    pub fn new(entries: &[Entry], edition: Edition) -> Self {
        let conditions = entries.iter().map(|it| (it.claim().id, it.condition));
        Self {
            conditions: conditions.collect(),
            edition,
        }
    }

    pub fn card<'e>(&'e self, entry: &'e Entry, groups: String) -> Card<'e> {
        Card {
            entry,
            claim: entry.claim(),
            page: self,
            groups,
        }
    }
}

pub fn badge_of(condition: Condition) -> Badge {
    match condition {
        Condition::Tampered => Badge::new("Edited by hand", Tone::Bad),
        Condition::Refuted => Badge::new("Refuted", Tone::Bad),
        Condition::Disputed => Badge::new("Disputed", Tone::Bad),
        Condition::Stale => Badge::new("Out of date", Tone::Warning),
        Condition::NotEnoughInfo => Badge::new("Inconclusive", Tone::Note),
        Condition::Unverified => Badge::new("Not judged", Tone::Quiet),
        Condition::Supported => Badge::new("Supported", Tone::Good),
        Condition::Retired => Badge::new("Retired", Tone::Quiet),
    }
}

/// People know a requirement by its key.
pub fn name_of(label: &Label) -> String {
    label.key.clone().unwrap_or_else(|| label.id.to_string())
}

impl<'e> Card<'e> {
    fn badge(&self) -> Badge {
        badge_of(self.entry.condition)
    }

    fn kinds(&self) -> String {
        let mut kinds = vec![self.badge().words];
        if self.claim.is_active() {
            kinds.push(match self.entry.is_signed() {
                true => "Signed",
                false => "Not signed",
            });
            kinds.extend(self.entry.tests.is_empty().then_some("No test"));
            kinds.extend(self.entry.tests.iter().map(|it| test_badge(it).words));
        }
        kinds.extend((!self.entry.changes.is_empty()).then_some("Changed"));
        kinds.join("|")
    }

    fn description(&self) -> String {
        let claim = self.claim;
        let (kind, level, method) = (claim.kind, claim.level, claim.verification_method);
        let mut parts = vec![
            kind.to_string().replace('_', "-"),
            format!("{level} level"),
            format!("checked by {}", method.to_string().replace('_', " ")),
        ];
        parts.extend(
            claim
                .integrity_level
                .map(|it| format!("integrity level {it}")),
        );
        parts.extend(claim.tags.iter().map(|tag| format!("tag {tag}")));
        parts.extend(claim.artifacts.iter().map(|it| format!("about {it}")));
        parts.join(" · ")
    }

    /// Why its condition is what it is, where its verdict does not say.
    fn warnings(&self) -> Vec<String> {
        let entry = self.entry;
        let mut warnings = Vec::from_iter(entry.broken_seals.iter().map(ToString::to_string));
        if entry.condition == Condition::Disputed {
            warnings.push("The verdict is supported, but evidence against it still holds".into());
        }
        let reasons = entry.why_stale();
        if entry.has_good_signature() && !entry.signature_stands && reasons.is_empty() {
            warnings.push("Its source or a child's verdict has changed since it was signed".into());
        }
        for reason in reasons {
            warnings.push(format!("Out of date: {reason}"));
        }
        warnings
    }

    /// What its source is called, unless that only repeats the lines at which it was pinned.
    fn source(&self) -> Option<&'e String> {
        let anchor = self.claim.source_anchor.as_ref();
        let pinned = anchor.map(|it| format!("{}:", it.path));
        let is_a_place = |name: &&String| pinned.as_ref().is_some_and(|it| name.starts_with(it));
        self.claim.source.as_ref().filter(|name| !is_a_place(name))
    }

    /// `None` if the page does not have that claim.
    fn badge_of_relative(&self, label: &Label) -> Option<Badge> {
        self.page.conditions.get(&label.id).copied().map(badge_of)
    }

    fn relatives(&self) -> Vec<(&'static str, &'e [Label])> {
        let shown = &self.entry.shown;
        let mut relatives = vec![
            ("Part of", &shown.parents[..]),
            ("Children", &shown.children),
        ];
        relatives.retain(|(_, labels)| !labels.is_empty());
        relatives
    }

    fn anchor(&self, evidence: Option<&Evidence>) -> Option<AnchorView<'e>> {
        let anchor = self.entry.shown.anchor_of(evidence.map(|item| item.id))?;
        Some(AnchorView::new(anchor, self.page.edition))
    }

    fn link_of(&self, test: &LinkedTest) -> Option<AnchorView<'e>> {
        self.anchor(Some(self.claim.item(test.link)?))
    }

    /// What stands, without the tests and their results.
    fn evidence(&self) -> Vec<&'e Evidence> {
        let runs = self.entry.tests.iter().filter_map(|it| it.run.as_ref());
        let results: Vec<EvidenceId> = runs.map(|run| run.evidence).collect();
        let standing = self.claim.standing_evidence();
        standing
            .filter(|item| link_name(item).is_none() && !results.contains(&item.id))
            .collect()
    }

    fn about(&self, item: &Evidence) -> String {
        let stance = match item.stance {
            Stance::Supports => "supports",
            Stance::Refutes => "speaks against it",
            Stance::Neutral => "takes no side",
        };
        let is_checked = item.ext.has(RESULT) || item.is_a_roll_up();
        let check = match item.anchor {
            None if self.entry.failing.contains(&item.id) => " · no longer holds",
            None if !is_checked => " · cannot be checked again",
            _ => "",
        };
        format!(
            "{} · {stance} · {}{check}",
            item.id,
            item.recorded_at.date()
        )
    }

    /// An anchor that was given no summary has one that only repeats its place or its pattern.
    fn summary(&self, item: &'e Evidence) -> Option<&'e str> {
        let names_its_file =
            |it: &Anchor| matches!(it, Anchor::File(file) if item.summary.contains(&file.path));
        let is_stock = item.summary == item.locator
            || (item.summary.starts_with("See ")
                && item.anchor.as_ref().is_some_and(names_its_file));
        let may_quote = item.anchor.is_some() && !self.page.edition.quotes_code();
        (!is_stock && !may_quote).then_some(&item.summary)
    }

    /// Each item that no longer counts, with what became of it.
    fn superseded(&self) -> Vec<(&'e Evidence, String)> {
        let successors = self.claim.successors();
        let mut superseded = Vec::new();
        for item in &self.claim.evidence {
            let Some(newer) = successors.get(&item.id) else {
                continue;
            };
            let date = newer.recorded_at.date();
            superseded.push(match newer.ext.has(WITHDRAWAL) {
                true => (item, format!("withdrawn on {date}: {}", newer.summary)),
                false => (item, format!("replaced by {} on {date}", newer.id)),
            });
        }
        superseded
    }

    /// A search's locator is its pattern, which is as good as code.
    fn locator(&self, item: &'e Evidence) -> &'e str {
        match item.anchor {
            Some(Anchor::Search(_)) if !self.page.edition.quotes_code() => "a search",
            _ => &item.locator,
        }
    }

    /// Newest first.
    fn verdicts(&self) -> Vec<(&'e Verdict, &'e SignatureState)> {
        let signatures = &self.entry.shown.signatures;
        self.claim.verdicts.iter().zip(signatures).rev().collect()
    }

    fn cited(&self, verdict: &Verdict) -> Vec<&'e Evidence> {
        let ids = verdict.evidence_ids.iter();
        ids.filter_map(|&id| self.claim.item(id)).collect()
    }
}

fn ruling_badge(verdict: &Verdict) -> Badge {
    badge_of(match verdict.verdict {
        Ruling::Supported => Condition::Supported,
        Ruling::Refuted => Condition::Refuted,
        Ruling::NotEnoughInfo => Condition::NotEnoughInfo,
    })
}

fn signature_tone(state: &SignatureState) -> Tone {
    match state {
        SignatureState::Absent => Tone::Quiet,
        SignatureState::Good(signed) if signed.signer_is_auditor => Tone::Good,
        SignatureState::Good(_) | SignatureState::NotChecked(_) => Tone::Warning,
        SignatureState::Rejected(_) => Tone::Bad,
    }
}

fn test_badge(test: &LinkedTest) -> Badge {
    match test.outcome {
        TestOutcome::Passed => Badge::new("Test passed", Tone::Good),
        TestOutcome::Failed => Badge::new("Test failed", Tone::Bad),
        TestOutcome::Outdated => Badge::new("Test changed since it ran", Tone::Warning),
        TestOutcome::NotRun => Badge::new("No result", Tone::Quiet),
    }
}
