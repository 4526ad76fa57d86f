//! `git claims diff`.

use owo_colors::OwoColorize;

use crate::catalog::Label;
use crate::cli::Answer;
use crate::cli::ui::Ui;
use crate::cli::words::{self, INDENT};
use crate::error::Result;
use crate::merge::Change;
use crate::ops::{self, Workspace};

/// Say in words what happened to the catalog
#[derive(clap::Args)]
pub struct Args {
    /// A, A..B or A...B, as for git diff (default: from HEAD to the working tree)
    #[arg(value_name = "REV[..REV]")]
    range: Option<String>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let changes = ops::diff::diff(ws, args.range.as_deref())?;
    ui.report_under("changes", changes.as_slice(), describe);
    if changes.is_empty() {
        ui.hint("The catalog has not changed.");
    }
    Ok(Answer::Yes)
}

pub fn describe(ui: &mut Ui, changes: &[Change]) {
    // After a renumbering, one id can stand for two claims.
    let is_same_claim = |a: &Change, b: &Change| a.claim == b.claim && a.statement == b.statement;
    for of_claim in changes.chunk_by(is_same_claim) {
        let claim = Label::new(of_claim[0].claim, of_claim[0].key.as_deref());
        words::claim_heading(ui, "", &claim, &of_claim[0].statement);
        for change in of_claim {
            let text = ui.fit(&change.text, INDENT);
            if change.silences {
                ui.line(format_args!("  {}", format!("! {text}").yellow()));
            } else {
                ui.line(format_args!("    {text}"));
            }
        }
    }
}
