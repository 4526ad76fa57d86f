//! What `check` and the hook found, in words. What is false comes first.

use owo_colors::OwoColorize;

use crate::anchor::Status;
use crate::audit::drift::Drift;
use crate::audit::rules::Violation;
use crate::catalog::keep_first;
use crate::cli::alarms::{self, Detail};
use crate::cli::commands::{diff, verify};
use crate::cli::ui::{Ui, safe};
use crate::cli::words;
use crate::ops::Workspace;
use crate::ops::guard::Report;
use crate::ops::recheck::{AnchorReport, by_change};
use crate::text::{counted, first_few, joined};

/// A longer account is given in brief, which takes about this many lines whatever is wrong.
const SCREEN_LINES: usize = 50;
/// In brief, this many changes get a line each, after the one that is shown.
const BRIEF_CHANGES: usize = 6;
/// In brief, this many of anything else are shown.
const BRIEF_ITEMS: usize = 3;
/// A name may be on any number of lines.
const MAX_MENTIONS: usize = 5;

/// Says whether anything was left out.
pub fn describe(ui: &mut Ui, ws: &Workspace, report: &Report, in_full: bool) -> bool {
    let start = ui.mark();
    Account::new(ui, ws, report, false).write();
    if in_full || ui.lines_since(start) <= SCREEN_LINES {
        return false;
    }
    ui.take_back(start);
    Account::new(ui, ws, report, true).write();
    true
}

struct Account<'a> {
    ui: &'a mut Ui,
    ws: &'a Workspace,
    report: &'a Report,
    is_brief: bool,
    changes_shown: usize,
}

impl<'a> Account<'a> {
    fn new(ui: &'a mut Ui, ws: &'a Workspace, report: &'a Report, is_brief: bool) -> Self {
        Self {
            ui,
            ws,
            report,
            is_brief,
            changes_shown: 0,
        }
    }

    fn write(mut self) {
        let report = self.report;
        let problems = self.shown(&report.problems);
        verify::describe(self.ui, problems);
        self.count_the_rest(&report.problems, "more problem");

        let is_false = |it: &&AnchorReport| it.item.status == Status::Overturned;
        let (overturned, mut others): (Vec<_>, Vec<_>) = report.failures.iter().partition(is_false);
        others.sort_by_key(|it| it.item.status == Status::Changed);
        self.changes(&overturned, "overturned");
        self.refuted();
        self.changes(&others, "blocking");
        self.changes(&Vec::from_iter(&report.warnings), "changed");

        for drift in self.shown(&report.drift) {
            self.drift(drift);
        }
        self.count_the_rest(&report.drift, "more removed name");
        self.markers();
        self.verdicts();
        self.catalog();
    }

    fn shown<T>(&self, all: &'a [T]) -> &'a [T] {
        let most = if self.is_brief {
            BRIEF_ITEMS
        } else {
            all.len()
        };
        &all[..most.min(all.len())]
    }

    fn count_the_rest<T>(&mut self, all: &[T], noun: &str) {
        if self.is_brief && all.len() > BRIEF_ITEMS {
            self.ui.line(format_args!(
                "and {}",
                counted(all.len() - BRIEF_ITEMS, noun)
            ));
        }
    }

    fn changes(&mut self, reports: &[&AnchorReport], sort: &str) {
        let mut left_out = 0;
        for (index, change) in by_change(reports.iter().copied()).into_iter().enumerate() {
            if !self.is_brief {
                alarms::change(self.ui, self.ws, &change, Detail::Full);
            } else if self.changes_shown == 0 {
                alarms::change(self.ui, self.ws, &change, Detail::Brief);
            } else if self.changes_shown <= BRIEF_CHANGES || index == 0 {
                alarms::in_a_line(self.ui, self.ws, &change);
            } else {
                left_out += change.len();
            }
            self.changes_shown += 1;
        }
        if left_out > 0 {
            let more = counted(left_out, &format!("more {sort} anchor"));
            self.ui.line(format_args!("and {more}"));
        }
    }

    fn refuted(&mut self) {
        let all = &self.report.refuted_claims;
        for row in self.shown(all) {
            let lead = format!("{}  ", "refuted".red().bold());
            words::claim_heading(self.ui, &lead, &row.label(), &row.statement);
        }
        self.count_the_rest(all, "more refuted claim");
    }

    fn drift(&mut self, drift: &Drift) {
        let (label, title) = ("drift".yellow().bold().to_string(), drift.title());
        let places = drift
            .mentions
            .iter()
            .map(|mention| self.ws.typed_here(mention));
        if self.is_brief {
            let places = first_few(places, 1);
            self.ui
                .line(format_args!("{label}  {}: {}", safe(&title), safe(&places)));
            return;
        }
        self.ui.line(format_args!("{label}  {}", safe(&title)));
        for place in places.take(MAX_MENTIONS) {
            self.ui.line(format_args!("    {}", safe(&place)));
        }
        if drift.mentions.len() > MAX_MENTIONS {
            let rest = counted(drift.mentions.len() - MAX_MENTIONS, "more line");
            self.ui.line(format_args!("    and {rest}"));
        }
        self.ui.line(format_args!("    {}", safe(&drift.advice())));
    }

    fn markers(&mut self) {
        for marker in self.shown(&self.report.markers) {
            let text = format!("{}: {marker}", self.ws.typed_here(&marker.place));
            self.ui.line(format_args!(
                "{}  {}",
                "marker".yellow().bold(),
                safe(&text)
            ));
        }
        self.count_the_rest(&self.report.markers, "more marker");
    }

    fn verdicts(&mut self) {
        let report = self.report;
        for stale in self.shown(&report.stale) {
            let reasons = joined(self.shown(&stale.reasons), "; ");
            self.ui.line(safe(&format!(
                "The verdict on {} is stale: {reasons}",
                stale.label()
            )));
        }
        self.count_the_rest(&report.stale, "more stale verdict");
        // A signer who is not the auditor is the one to know of.
        let mut signatures = Vec::from_iter(&report.signatures);
        signatures.sort_by_key(|signed| self.is_brief && signed.signer_is_auditor);
        for signed in signatures.iter().take(self.shown(&report.signatures).len()) {
            let line = format!("The verdict on {} is {signed}", signed.claim);
            match signed.signer_is_auditor {
                true => self.ui.line(safe(&line)),
                false => self.ui.line(safe(&line).yellow()),
            }
        }
        self.count_the_rest(&report.signatures, "more signed verdict");
        if !report.failing_before.is_empty() {
            let claims = counted(report.failing_before.len(), "claim");
            self.ui.line(format_args!(
                "The evidence of {claims} was stale before this change: {}",
                "git claims recheck".cyan()
            ));
        }
    }

    /// In brief, only what could have silenced a failure is shown.
    fn catalog(&mut self) {
        let changes = &self.report.changes;
        let Some(against) = self.report.against.as_ref().filter(|_| !changes.is_empty()) else {
            return;
        };
        let heading = format!("Changes to the catalog since {}:", safe(against));
        if !self.is_brief {
            self.ui.line(heading.bold());
            diff::describe(self.ui, changes);
            return;
        }
        let mut claims: Vec<_> = changes.iter().map(|change| change.claim).collect();
        keep_first(&mut claims);
        let silencing: Vec<_> = changes.iter().filter(|it| it.silences).cloned().collect();
        let counts = [
            counted(claims.len(), "claim"),
            format!("{} marked !", silencing.len()),
        ];
        self.ui
            .line(format_args!("{} {}", heading.bold(), joined(counts, ", ")));
        diff::describe(self.ui, &silencing[..silencing.len().min(BRIEF_ITEMS)]);
    }
}
