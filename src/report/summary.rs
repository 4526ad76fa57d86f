//! What a branch did to its promises, for whoever reviews it.

use super::{Diagnostic, DiagnosticLevel, Diagnostics, FIRST_LINE, RuleDescription};
use crate::catalog::{Label, Place};
use crate::ops::annotate::CatalogLines;
use crate::ops::branch::{Backing, Summary};

/// The rule of each `!`.
pub(super) const MARK: &str = "marked";

/// A heading over a short list.
pub(super) struct Section {
    pub title: &'static str,
    /// Each has our own words, and then those that may be a user's.
    pub entries: Vec<(String, String)>,
    /// No entry may be left out to keep it short.
    pub is_whole: bool,
}

impl Diagnostics {
    /// Adds the summary's sections, and a warning on the line of each `!`.
    pub fn with_summary(mut self, summary: &Summary, catalog: &CatalogLines) -> Self {
        let marks = marks(summary, catalog);
        let entries = marks.iter().map(|it| ("!".to_owned(), it.message.clone()));
        let marked = Section {
            title: "Could make a failing check pass",
            entries: entries.collect(),
            is_whole: true,
        };
        self.sections = [marked].into_iter().chain(sections(summary)).collect();
        self.sections.retain(|section| !section.entries.is_empty());
        if !marks.is_empty() {
            self.rules.push(RuleDescription {
                id: MARK.into(),
                summary: "This could make a failing check pass with no change to the code.",
                documentation: "It may well be right, and a reviewer should see it.",
                usual_severity: None,
            });
        }
        self.items.extend(marks);
        self
    }
}

fn marks(summary: &Summary, catalog: &CatalogLines) -> Vec<Diagnostic> {
    let mark = |subject: String, place: Place, message| Diagnostic {
        rule: MARK.into(),
        subject,
        has_stable_subject: false,
        level: DiagnosticLevel::Warning,
        message,
        path: place.path,
        lines: place.lines.unwrap_or(FIRST_LINE),
    };
    let mut marks = Vec::new();
    for change in &summary.marks {
        let id = change.claim.to_string();
        let message = format!(
            "{}: {}",
            Label::new(change.claim, change.key.as_deref()),
            change.text
        );
        marks.push(mark(id.clone(), catalog.place_of(&id), message));
    }
    for concession in &summary.concessions {
        if let Some(place) = concession.place.clone() {
            marks.push(mark(
                concession.subject.clone(),
                place,
                concession.to_string(),
            ));
        }
    }
    marks
}

fn sections(summary: &Summary) -> [Section; 3] {
    let section = |title, entries| Section {
        title,
        entries,
        is_whole: false,
    };
    let flips = summary.flipped.iter().map(|it| {
        let text = format!("{}: {} (by {})", it.claim, it.statement, it.auditor);
        (format!("{} → {}", it.was, it.is), text)
    });
    let ticks = summary.ticks.iter().map(|it| {
        let text = format!("{}: {} (backed by {})", it.place, it.text, it.backing);
        let mark = match it.backing {
            Backing::Nothing => "nothing to show",
            _ => "ticked",
        };
        (mark.to_owned(), text)
    });
    let touched = summary.touched.iter().map(|row| {
        let text = format!("{}: {}", row.label(), row.statement);
        (row.standing_in_words(), text)
    });
    [
        section("Verdicts that flipped", flips.collect()),
        section("Tasks ticked", ticks.collect()),
        section("Promises touched", touched.collect()),
    ]
}
