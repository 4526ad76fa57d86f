//! `git claims init`.

use serde_json::json;

use crate::cli::Answer;
use crate::cli::ui::{Ui, safe};
use crate::error::Result;
use crate::ops::{self, Workspace};

/// Set up the catalog, the merge driver and the hooks in this clone
///
/// Run it once in each clone. It is safe to repeat, and never overwrites a hook.
#[derive(clap::Args)]
pub struct Args {
    /// Undo the set-up, keeping the catalog
    #[arg(long)]
    remove: bool,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let done = if args.remove {
        ops::init::remove(ws)?
    } else {
        ops::init::init(ws)?
    };
    ui.report(&json!({ "done": done }), |ui, _| {
        for change in &done {
            ui.line(safe(&change.to_string()));
        }
        if done.is_empty() && args.remove {
            ui.line("Nothing was set up, so nothing changed");
        } else if done.is_empty() {
            ui.line("Already set up, so nothing changed");
        }
    });
    Ok(Answer::Yes)
}
