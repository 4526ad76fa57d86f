//! `git claims list`.

use owo_colors::OwoColorize;

use crate::catalog::State;
use crate::cli::args::FilterArgs;
use crate::cli::ui::Ui;
use crate::cli::{Answer, words};
use crate::error::Result;
use crate::ops::list::Row;
use crate::ops::{self, Workspace};

/// List claims, one to a line
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    filter: FilterArgs,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let filter = args.filter.into_filter(Some(State::Active));
    let rows = ops::list::list(ws, &filter)?;
    ui.report_under("claims", rows.as_slice(), describe);
    Ok(Answer::Yes)
}

fn describe(ui: &mut Ui, rows: &[Row]) {
    let badges: Vec<_> = rows.iter().map(words::badge).collect();
    let widest = badges.iter().map(|(badge, _)| badge.len()).max();
    let width = widest.unwrap_or(0);
    let label_widths = rows.iter().map(|row| words::label_columns(&row.label()));
    let label_width = label_widths.max().unwrap_or(0);
    for (row, (badge, style)) in rows.iter().zip(badges) {
        let statement = ui.fit(&row.statement, label_width + width + "  ".len() + 1);
        let badge = badge.style(style);
        let label = words::label(&row.label());
        let padding = " ".repeat(label_width - words::label_columns(&row.label()));
        ui.line(format_args!(
            "{label}{padding}  {badge:width$}  {statement}"
        ));
    }
}
