//! `git claims resolve`.

use std::io::IsTerminal;

use owo_colors::OwoColorize;

use crate::catalog::{Label, Name};
use crate::cli::Answer;
use crate::cli::ui::{Ui, safe};
use crate::cli::words::INDENT;
use crate::error::{Code, Result};
use crate::merge::{Conflict, Renumbered, Side};
use crate::ops::join::JoinOutcome;
use crate::ops::{self, Workspace};

/// Finish a merge of the catalog, or repair one that was made as plain text
///
/// With no real disagreement it needs no flags. In a terminal it asks about each claim. The result
/// is staged. As in git, during a rebase ours is the branch that you rebase onto.
#[derive(clap::Args)]
pub struct Args {
    /// Take our side for these claims, or with no id for all the rest
    #[arg(long, value_name = "ID", num_args = 0..)]
    ours: Option<Vec<Name>>,
    /// Take their side for these claims, or with no id for all the rest
    #[arg(long, value_name = "ID", num_args = 0..)]
    theirs: Option<Vec<Name>>,
}

impl Args {
    fn refuse_overlap(&self) -> Result<()> {
        if let (Some(ours), Some(theirs)) = (&self.ours, &self.theirs)
            && (ours == theirs
                || ours
                    .iter()
                    .any(|id| theirs.iter().any(|other| is_same(id, other))))
        {
            return Err(Code::Usage.error(
                "--ours and --theirs cover the same claim",
                "Give each claim one side, as in --ours 3 --theirs 5",
            ));
        }
        Ok(())
    }

    /// The side whose flag names the claim, or else the one whose flag names none.
    fn side_for(&self, conflicts: &[Conflict]) -> Option<Side> {
        let mut for_the_rest = None;
        for (side, ids) in [(Side::Ours, &self.ours), (Side::Theirs, &self.theirs)] {
            let Some(ids) = ids else { continue };
            if ids.is_empty() {
                for_the_rest = Some(side);
            } else if ids.iter().any(|id| conflicts.iter().any(|it| it.is_of(id))) {
                return Some(side);
            }
        }
        for_the_rest
    }
}

fn is_same(a: &Name, b: &Name) -> bool {
    a == b || (a.as_id().is_some() && a.as_id() == b.as_id())
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    args.refuse_overlap()?;
    let mut may_ask = !ui.json && std::io::stdin().is_terminal();
    let outcome = ops::join::resolve(ws, &mut |conflicts| {
        let mut side = args.side_for(conflicts);
        if side.is_none() && may_ask {
            side = ask(ui, conflicts);
            may_ask = side.is_some();
        }
        side
    })?;
    ui.report(&outcome, |ui, outcome| {
        describe(ui, outcome);
        if outcome.joined {
            ui.line(format_args!(
                "Joined the catalogs and staged {}. Go on with git: commit, or --continue.",
                safe(&ws.file.name)
            ));
        } else if outcome.conflicts.is_empty() {
            ui.line("The catalog is sound and not in conflict, so there is nothing to resolve");
        }
    });
    Ok(outcome.conflicts.is_empty().into())
}

/// `None` if the user quits.
fn ask(ui: &mut Ui, conflicts: &[Conflict]) -> Option<Side> {
    explain(ui, conflicts);
    loop {
        match ui.ask("Take [o]urs, [t]heirs, or [q]uit?")?.trim() {
            "o" | "ours" => return Some(Side::Ours),
            "t" | "theirs" => return Some(Side::Theirs),
            "q" | "quit" => return None,
            _ => {}
        }
    }
}

/// The conflicts of one claim.
fn explain(ui: &mut Ui, conflicts: &[Conflict]) {
    let name = match conflicts[0].claim {
        Some(id) => safe(&Label::new(id, conflicts[0].key.as_deref()).to_string()).into_owned(),
        None => "The catalog".to_owned(),
    };
    let statement = ui.fit(&conflicts[0].statement, "conflict  ".len() + name.len() + 2);
    let heading = format!("{}  {}  {statement}", "conflict".red().bold(), name.bold());
    ui.line(heading.trim_end());
    for conflict in conflicts {
        ui.wrap(INDENT, &conflict.dispute.to_string());
        ui.wrap(INDENT + 2, &format!("ours:   {}", conflict.ours));
        ui.wrap(INDENT + 2, &format!("theirs: {}", conflict.theirs));
    }
}

pub fn describe(ui: &mut Ui, outcome: &JoinOutcome) {
    for Renumbered { side, old, new } in &outcome.renumbered {
        ui.line(format_args!("Renumbered {old} to {} ({side})", new.bold()));
    }
    for of_claim in outcome.conflicts.chunk_by(|a, b| a.identity == b.identity) {
        explain(ui, of_claim);
    }
    if !outcome.conflicts.is_empty() {
        ui.line(format_args!(
            "Choose a side for each: {}, or add --ours [ID] or --theirs [ID]",
            "git claims resolve".cyan()
        ));
    }
}
