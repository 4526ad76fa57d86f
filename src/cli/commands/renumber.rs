//! `git claims renumber`.

use owo_colors::OwoColorize;

use crate::cli::Answer;
use crate::cli::ui::{Ui, safe};
use crate::error::Result;
use crate::merge::Renumbered;
use crate::ops::{self, Workspace};

/// Move this branch's ids past those of a published catalog
///
/// Published records get their published ids, and any that are missing here come back.
#[derive(clap::Args)]
pub struct Args {
    /// The revision that has the published catalog
    #[arg(long, value_name = "REV")]
    onto: String,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let outcome = ops::join::renumber(ws, &args.onto)?;
    ui.report(&outcome, |ui, outcome| {
        for Renumbered { old, new, .. } in &outcome.renumbered {
            ui.line(format_args!("Renumbered {old} to {}", new.bold()));
        }
        let has = if outcome.joined {
            "now has"
        } else {
            "already had"
        };
        ui.line(format_args!(
            "{} {has} every record of {} under its published id",
            safe(&ws.file.name),
            safe(&args.onto)
        ));
    });
    Ok(Answer::Yes)
}
