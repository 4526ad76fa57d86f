//! `git claims verify`.

use owo_colors::{AnsiColors, OwoColorize};
use serde_json::Value;

use crate::cli::Answer;
use crate::cli::ui::{Ui, safe};
use crate::error::Result;
use crate::ops::damage::{Damage, Difference};
use crate::ops::{self, Workspace};
use crate::text::counted;

/// Check that no record was edited or deleted by hand
#[derive(clap::Args)]
pub struct Args {
    /// Also check that nothing was lost or renumbered since this branch left REV
    #[arg(long, value_name = "REV")]
    against: Option<String>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let report = ops::verify::verify(ws, args.against.as_deref())?;
    ui.report(&report, |ui, report| {
        describe(ui, &report.problems);
        if report.ok {
            let claims = counted(report.claims, "claim");
            let seals = counted(report.seals, "seal");
            ui.line(format_args!("{claims} and {seals}: {}", "all good".green()));
        }
    });
    Ok(report.ok.into())
}

/// Problems that share a way out get it once, after them.
pub fn describe(ui: &mut Ui, problems: &[Damage]) {
    for group in problems.chunk_by(|a, b| a.hint == b.hint) {
        for damage in group {
            ui.line(safe(&damage.message.to_string()).red().bold());
            for Difference {
                field,
                committed,
                now,
            } in &damage.differences
            {
                diff_line(ui, '-', AnsiColors::Red, field, committed);
                diff_line(ui, '+', AnsiColors::Green, field, now);
            }
        }
        for line in group[0].hint.to_string().lines() {
            ui.line(safe(line));
        }
    }
}

fn diff_line(ui: &mut Ui, sign: char, color: AnsiColors, field: &str, value: &Value) {
    if !value.is_null() {
        let text = format!("{sign} {field}: {value}");
        ui.line(format_args!("    {}", safe(&text).color(color)));
    }
}
