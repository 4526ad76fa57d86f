//! `git claims withdraw`.

use owo_colors::OwoColorize;

use crate::catalog::EvidenceId;
use crate::cli::Answer;
use crate::cli::ui::Ui;
use crate::error::Result;
use crate::ops::{self, Workspace};

/// Take back a mistaken piece of evidence
///
/// Nothing is deleted: a neutral item that gives the reason supersedes it.
#[derive(clap::Args)]
pub struct Args {
    /// The evidence
    #[arg(value_name = "EVD")]
    evidence: EvidenceId,
    /// Why it does not count
    #[arg(short, long, value_name = "REASON", allow_hyphen_values = true)]
    message: String,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let note = ops::evidence::withdraw(ws, args.evidence, &args.message)?;
    ui.report(&note, |ui, note| {
        let evidence = args.evidence.bold();
        ui.line(format_args!("Withdrew {evidence}  (noted as {})", note.id));
    });
    Ok(Answer::Yes)
}
