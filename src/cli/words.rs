//! How the things that several commands show are laid out and coloured.

use std::collections::BTreeMap;

use anstream::adapter::strip_str;
use owo_colors::{OwoColorize, Style};
use unicode_width::UnicodeWidthStr;

use crate::anchor::{DiffLine, Found, Item, MatchingLine, OutputState, Status};
use crate::catalog::{Label, Place, State, Vocabulary};
use crate::cli::ui::{Ui, safe};
use crate::ops::Workspace;
use crate::ops::list::{Row, Standing};
use crate::ops::recheck::AnchorReport;
use crate::ops::remedy::rewording;
use crate::text::{counted, joined, shell_word, short_id};

/// Details stand this far in from the line that they belong to.
pub const INDENT: usize = 4;
/// The columns of an id such as `CLM-0001`, with the two spaces after it.
pub const ID_COLUMNS: usize = "CLM-0001  ".len();
/// The columns of the longest status.
pub const STATUS_COLUMNS: usize = "commit_missing".len();

pub fn status_style(status: Status) -> Style {
    match status {
        Status::Current | Status::Moved => Style::new().green(),
        Status::Changed => Style::new().yellow().bold(),
        _ => Style::new().red().bold(),
    }
}

pub fn standing_style(standing: Standing) -> Style {
    match standing {
        Standing::Supported => Style::new().green(),
        Standing::Refuted => Style::new().red().bold(),
        Standing::NotEnoughInfo => Style::new().yellow(),
        Standing::Unverified => Style::new().dimmed(),
    }
}

/// A claim's state in a word or two, and its colour.
pub fn badge(row: &Row) -> (String, Style) {
    let style = if row.state == State::Retired {
        Style::new().dimmed()
    } else if row.stale {
        Style::new().yellow()
    } else {
        standing_style(row.verdict)
    };
    (row.standing_in_words(), style)
}

/// `CLM-0001 (REQ-3)`, in bold.
pub fn label(label: &Label) -> String {
    safe(&label.to_string()).bold().to_string()
}

/// The columns of a label, with the two spaces after it.
pub fn label_columns(label: &Label) -> usize {
    safe(&label.to_string()).width() + "  ".len()
}

/// `CLM-0001 (REQ-3)  The statement`, after `lead`.
pub fn claim_heading(ui: &mut Ui, lead: &str, claim: &Label, statement: &str) {
    let statement = ui.fit(
        statement,
        strip_str(lead).to_string().len() + label_columns(claim),
    );
    ui.line(format_args!("{lead}{}  {statement}", label(claim)));
}

/// `3 current, 1 moved`
pub fn breakdown<K: Vocabulary>(counts: &BTreeMap<K, usize>, style: fn(K) -> Style) -> String {
    let mut parts = Vec::new();
    for (&key, count) in counts {
        let part = format!("{count} {}", key.word());
        parts.push(part.style(style(key)).to_string());
    }
    joined(parts, ", ")
}

/// `4 anchors: 3 current, 1 moved`
pub fn anchor_totals(counts: &BTreeMap<Status, usize>) -> String {
    let total: usize = counts.values().sum();
    if total == 0 {
        return "No anchors to check".to_owned();
    }
    let anchors = counted(total, "anchor");
    format!("{anchors}: {}", breakdown(counts, status_style))
}

/// `, n = 120`, or nothing.
pub fn sample_size(size: Option<u64>) -> String {
    size.map(|size| format!(", n = {size}")).unwrap_or_default()
}

/// `EVD-0003`, or `source`.
pub fn holder(item: &Item) -> String {
    match item.evidence {
        Some(id) => id.to_string(),
        None => "source".to_owned(),
    }
}

/// Where the anchor is now, or what it searches for.
pub fn whereabouts(ws: &Workspace, item: &Item) -> String {
    match &item.found {
        Found::File { values, .. } if item.status.holds() && !values.is_empty() => {
            let places = values.iter().map(|it| ws.typed_here(&it.place()));
            format!(
                "{} ({})",
                joined(places, " = "),
                joined(&values[0].value, "")
            )
        }
        Found::File { values, pinned, .. } if !values.is_empty() => {
            ws.typed_here(item.place().as_ref().unwrap_or(pinned))
        }
        Found::File {
            output: Some(output),
            pinned,
            ..
        } => {
            let place = ws.typed_here(item.place().as_ref().unwrap_or(pinned));
            format!("{place} ({})", last_run(output, item))
        }
        Found::File {
            pinned,
            symbol: Some(symbol),
            ..
        } => {
            let now = item.place();
            let place = ws.typed_here(now.as_ref().unwrap_or(pinned));
            format!("{place} ({symbol})")
        }
        Found::File { pinned, .. } => match item.place() {
            Some(now) if has_moved(pinned, &now) => {
                format!("{} (was {})", ws.typed_here(&now), ws.typed_here(pinned))
            }
            _ => ws.typed_here(pinned),
        },
        Found::Search {
            pattern,
            case_insensitive,
            ..
        } => search_in_brief(pattern, *case_insensitive, item.found.searched_paths()),
    }
}

/// `last run 2026-03-01 at 1a2b3c4d5e: $ tool -h`
fn last_run(output: &OutputState, item: &Item) -> String {
    let when = match &output.last_run {
        Some(run) => format!("last run {} at {}", run.at.date(), short_id(&run.commit)),
        None if item.status.holds() => "never run".to_owned(),
        None => "not run as it is now".to_owned(),
    };
    format!("{when}: $ {}", output.command)
}

/// Lines that are gone from their file have not moved.
fn has_moved(pinned: &Place, now: &Place) -> bool {
    now.path != pinned.path || (now.lines.is_some() && now.lines != pinned.lines)
}

fn search_in_brief(pattern: &str, ignore_case: bool, scope: &[String]) -> String {
    let mut text = format!("search {}", shell_word(pattern));
    if ignore_case {
        text.push_str(" -i");
    }
    if scope != ["."] {
        text.push_str(" in ");
        text.push_str(&scope.join(" "));
    }
    text
}

/// The status, the ids and the place, on one line.
pub fn headline(ui: &mut Ui, ws: &Workspace, report: &AnchorReport) {
    let (item, claim) = (&report.item, report.label());
    let used = item.status.word().len() + 2 + label_columns(&claim) + ID_COLUMNS;
    let place = ui.fit(&whereabouts(ws, item), used);
    ui.line(format_args!(
        "{}  {} {}  {place}",
        item.status.style(status_style(item.status)),
        label(&claim),
        holder(item)
    ));
}

/// Why an anchor fails, with at most `most` lines of its diff or its hits.
pub fn failure(ui: &mut Ui, ws: &Workspace, item: &Item, most: usize) {
    if let Some(reason) = &item.reason {
        ui.wrap(INDENT, &reason.to_string());
    }
    diff(ui, &item.explanation.diff, most);
    let hits = &item.explanation.matches;
    let shown = hits.len().min(most);
    matches(ui, ws, &hits[..shown]);
    if let Found::Search {
        hits: Some(hits), ..
    } = item.found
        && 0 < shown
        && (shown as u64) < hits
    {
        ui.wrap(INDENT, &format!("and {} more", hits - shown as u64));
    }
    causes(ui, item);
    if let Some(wording) = &item.explanation.wording {
        ui.wrap(INDENT, &format!("it now says: {wording}"));
    }
}

pub fn remedies(ui: &mut Ui, report: &AnchorReport) {
    for remedy in report.remedies.iter().chain(&rewording(&report.item)) {
        let when = format!("{}:", remedy.when);
        let command = remedy.command.to_string();
        ui.line(format_args!(
            "    {} {}",
            when.dimmed(),
            safe(&command).cyan()
        ));
    }
}

/// At most `most` of its lines.
pub fn diff(ui: &mut Ui, lines: &[DiffLine], most: usize) {
    for line in lines.iter().take(most) {
        let style = match line.sign {
            '-' => Style::new().red(),
            '+' => Style::new().green(),
            _ => Style::new().dimmed(),
        };
        let text = format!("{} {}", line.sign, ui.fit(&line.text, INDENT + "+ ".len()));
        ui.line(format_args!("    {}", text.trim_end().style(style)));
    }
    if lines.len() > most {
        let more = format!("… and {}", counted(lines.len() - most, "more line"));
        ui.line(format_args!("    {}", more.dimmed()));
    }
}

/// The hits of a search, as grep shows them.
pub fn matches(ui: &mut Ui, ws: &Workspace, lines: &[MatchingLine]) {
    for MatchingLine { path, line, text } in lines {
        let place = format!("{}:{line}:", safe(&ws.repo.path_from_here(path)));
        let text = ui.fit(text, INDENT + place.chars().count() + 1);
        ui.line(format_args!("    {} {text}", place.magenta()));
    }
}

/// The rename and the commit that broke an anchor, where they are known.
fn causes(ui: &mut Ui, item: &Item) {
    if let Some(rename) = &item.explanation.renamed {
        ui.wrap(INDENT, &format!("it seems to be {} now", rename.to));
    }
    if let Some(culprit) = &item.explanation.culprit {
        let commit = short_id(&culprit.commit);
        let about = format!("{} ({})", culprit.subject, culprit.author);
        let about = ui.fit(&about, INDENT + "since ".len() + commit.len() + 1);
        ui.line(format_args!("    since {} {about}", commit.yellow()));
    }
}
