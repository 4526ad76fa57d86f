//! How the things that several commands show are worded and coloured.

use std::collections::BTreeMap;

use owo_colors::{OwoColorize, Style};

use super::ui::{Ui, safe};
use crate::anchor::{Found, Item, MatchingLine, Status};
use crate::catalog::{State, Vocabulary};
use crate::ops::Workspace;
use crate::ops::list::{Row, Standing};
use crate::ops::recheck::Finding;
use crate::text::{counted, joined, shell_word, short_id};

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
    match (row.state, row.stale) {
        (State::Retired, _) => ("retired".into(), Style::new().dimmed()),
        (_, true) => (format!("{}, stale", row.verdict), Style::new().yellow()),
        (_, false) => (row.verdict.to_string(), standing_style(row.verdict)),
    }
}

/// `3 current, 1 moved`
pub fn breakdown<K: Vocabulary>(counts: &BTreeMap<K, usize>, style: fn(K) -> Style) -> String {
    joined(
        counts.iter().map(|(&key, count)| {
            format!("{count} {}", key.word())
                .style(style(key))
                .to_string()
        }),
        ", ",
    )
}

/// `4 anchors: 3 current, 1 moved`
pub fn anchor_totals(counts: &BTreeMap<Status, usize>) -> String {
    match counts.values().sum::<usize>() {
        0 => "No anchors to check".into(),
        total => format!(
            "{}: {}",
            counted(total, "anchor"),
            breakdown(counts, status_style)
        ),
    }
}

/// `EVD-0003`, or `source`.
pub fn holder(item: &Item) -> String {
    item.evidence
        .map_or_else(|| "source".into(), |id| id.to_string())
}

/// Where the anchor is now, or what it searches for.
pub fn whereabouts(ws: &Workspace, item: &Item) -> String {
    match &item.found {
        Found::File {
            pinned,
            symbol: Some(symbol),
            ..
        } => {
            format!(
                "{} ({symbol})",
                ws.typed_here(&item.place().unwrap_or(pinned.clone()))
            )
        }
        Found::File { pinned, .. } => match item.place() {
            Some(now) if now.lines.is_none() && now.path == pinned.path => ws.typed_here(pinned),
            Some(now) if now != *pinned => {
                format!("{} (was {})", ws.typed_here(&now), ws.typed_here(pinned))
            }
            _ => ws.typed_here(pinned),
        },
        Found::Search {
            pattern,
            case_insensitive,
            scope,
            pathspec,
            ..
        } => {
            let scope = if pathspec.is_empty() { scope } else { pathspec };
            let scope = if scope == &["."] {
                String::new()
            } else {
                format!(" in {}", scope.join(" "))
            };
            format!(
                "search {}{}{scope}",
                shell_word(pattern),
                if *case_insensitive { " -i" } else { "" }
            )
        }
    }
}

/// The status, the ids and the place, on one line.
pub fn headline(ui: &mut Ui, ws: &Workspace, item: &Item) {
    let (status, holder) = (item.status, holder(item));
    let place = ui.fit(&whereabouts(ws, item), status.word().len() + 22);
    ui.line(format_args!(
        "{}  {} {holder}  {place}",
        status.style(status_style(status)),
        item.claim.bold()
    ));
}

pub fn matches(ui: &mut Ui, ws: &Workspace, indent: usize, lines: &[MatchingLine]) {
    for MatchingLine { path, line, text } in lines {
        let place = format!("{}:{line}:", safe(&ws.repo.path_from_here(path)));
        let text = ui.fit(text, indent + place.chars().count() + 1);
        ui.line(format_args!("{:indent$}{} {text}", "", place.magenta()));
    }
}

/// Why an anchor fails, and what to do about it.
pub fn failure(ui: &mut Ui, ws: &Workspace, indent: usize, finding: &Finding) {
    let Item {
        reason,
        explanation,
        found,
        ..
    } = &finding.item;
    reason.iter().for_each(|reason| ui.wrap(indent, reason));
    for line in &explanation.diff {
        let style = match line.sign {
            '-' => Style::new().red(),
            '+' => Style::new().green(),
            _ => Style::new().dimmed(),
        };
        let text = format!("{} {}", line.sign, ui.fit(&line.text, indent + 2));
        ui.line(format_args!(
            "{:indent$}{}",
            "",
            text.trim_end().style(style)
        ));
    }
    matches(ui, ws, indent, &explanation.matches);
    if let Found::Search {
        hits: Some(hits), ..
    } = found
        && let (1.., more @ 1..) = (
            explanation.matches.len(),
            hits.saturating_sub(explanation.matches.len() as u64),
        )
    {
        ui.wrap(indent, &format!("and {more} more"));
    }
    if let Some(rename) = &explanation.renamed {
        ui.wrap(indent, &format!("it seems to be {} now", rename.to));
    }
    if let Some(culprit) = &explanation.culprit {
        let about = ui.fit(
            &format!("{} ({})", culprit.subject, culprit.author),
            indent + 17,
        );
        ui.line(format_args!(
            "{:indent$}since {} {about}",
            "",
            short_id(&culprit.commit).yellow()
        ));
    }
    for remedy in &finding.remedies {
        ui.line(format_args!(
            "{:indent$}{} {}",
            "",
            format_args!("{}:", remedy.when).dimmed(),
            safe(&remedy.command.to_string()).cyan()
        ));
    }
}

/// A failing anchor in full, with a blank line after it.
pub fn finding(ui: &mut Ui, ws: &Workspace, finding: &Finding) {
    headline(ui, ws, &finding.item);
    let statement = ui.fit(&finding.statement, 6);
    ui.line(format_args!("    \"{statement}\""));
    failure(ui, ws, 4, finding);
    ui.line("");
}
