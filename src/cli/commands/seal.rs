//! `git claims seal`.

use crate::cli::Answer;
use crate::cli::ui::Ui;
use crate::error::Result;
use crate::ops::{self, Workspace};
use crate::text::counted;

/// Seal a version 1 catalog, or records that have no seal
///
/// Such records are marked as adopted. A record whose seal is wrong is never sealed again.
#[derive(clap::Args)]
pub struct Args {
    /// Trust the unsealed records as they are
    #[arg(long, required = true)]
    adopt: bool,
}

pub fn run(ui: &mut Ui, ws: &Workspace) -> Result<Answer> {
    let adopted = ops::verify::adopt(ws)?;
    ui.report_under("adopted", &adopted, |ui, &adopted| {
        if adopted == 0 {
            ui.line("No record lacks a seal, so nothing changed");
        } else {
            let records = counted(adopted, "record");
            ui.line(format_args!("Sealed {records} as adopted"));
        }
    });
    Ok(Answer::Yes)
}
