//! `git claims init`.

use crate::cli::Answer;
use crate::cli::args::one_of;
use crate::cli::ui::{Ui, safe};
use crate::error::Result;
use crate::ops::agents::Agent;
use crate::ops::{self, Workspace};

/// Set up the catalog, the merge driver and the hooks in this clone
///
/// Run it once in each clone. It is safe to repeat, and never overwrites a hook.
#[derive(clap::Args)]
pub struct Args {
    /// Instead, give this coding agent the end-of-turn hook, the MCP server and a skill
    #[arg(long, value_name = "NAME", value_parser = one_of::<Agent>())]
    agent: Option<Agent>,
    /// Undo the set-up, keeping the catalog
    #[arg(long)]
    remove: bool,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let done = match args.agent {
        Some(agent) => ops::agents::set_up(ws, agent, !args.remove)?,
        None if args.remove => ops::init::remove(ws)?,
        None => ops::init::init(ws)?,
    };
    ui.report_under("done", &done, |ui, done| {
        for change in done {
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
