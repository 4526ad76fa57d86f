//! `git claims blame`.

use owo_colors::OwoColorize;

use crate::cli::Answer;
use crate::cli::ui::{Ui, safe};
use crate::cli::words::{self, ID_COLUMNS, INDENT};
use crate::error::Result;
use crate::ops::coverage::{Coverage, Uncovered, coverage, is_a_range};
use crate::ops::recheck::AnchorReport;
use crate::ops::{self, Workspace};

/// Show which claims rest on a file, a line, or your changes
///
/// For a range of commits, it also lists the changed code that no claim covers.
#[derive(clap::Args)]
pub struct Args {
    /// A folder, a file, PATH:A-B, PATH#NAME, or commits as A..B (default: what is uncommitted)
    #[arg(value_name = "PLACE", value_hint = clap::ValueHint::AnyPath)]
    place: Option<String>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    if let Some(range) = args.place.as_ref().filter(|it| is_a_range(ws, it)) {
        ui.report(&coverage(ws, range)?, |ui, it| describe_range(ui, ws, it));
        return Ok(Answer::Yes);
    }
    let place = args.place.map(|typed| ws.place(&typed)).transpose()?;
    let reports = ops::blame::blame(ws, place.as_ref())?;
    ui.report_under("items", &reports, |ui, reports| describe(ui, ws, reports));
    Ok(Answer::Yes)
}

fn describe_range(ui: &mut Ui, ws: &Workspace, coverage: &Coverage) {
    describe(ui, ws, &coverage.items);
    if coverage.items.is_empty() {
        ui.line("No claim rests on what these commits changed.");
    }
    if !coverage.uncovered.is_empty() {
        ui.line("Changed, and covered by no claim".bold());
    }
    for Uncovered { place, name } in &coverage.uncovered {
        let name = name.as_ref().map(|name| format!("  {name}"));
        let text = format!("{}{}", ws.typed_here(place), name.unwrap_or_default());
        ui.line(format_args!("    {}", safe(&text)));
    }
}

fn describe(ui: &mut Ui, ws: &Workspace, reports: &[AnchorReport]) {
    for of_claim in reports.chunk_by(|a, b| a.item.claim == b.item.claim) {
        words::claim_heading(ui, "", &of_claim[0].label(), &of_claim[0].statement);
        for AnchorReport { item, .. } in of_claim {
            let holder = words::holder(item);
            let status = item.status.style(words::status_style(item.status));
            let used = INDENT + ID_COLUMNS + words::STATUS_COLUMNS;
            let place = ui.fit(&words::whereabouts(ws, item), used);
            ui.line(format_args!("    {holder}  {status}  {place}"));
        }
    }
}
