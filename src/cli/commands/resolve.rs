use std::io::IsTerminal;

use super::*;
use crate::merge::{Conflict, Renumbered, Side};
use crate::ops::join::Outcome;

/// Finish a merge of the catalog, or repair one that was made as plain text
///
/// With no real disagreement it needs no flags. In a terminal it asks about each claim. The result is staged.
/// As in git, during a rebase ours is the branch that you rebase onto.
#[derive(clap::Args)]
pub struct Args {
    /// Take our side for these claims, or with no id for all the rest
    #[arg(long, value_name = "ID", num_args = 0..)]
    ours: Option<Vec<ClaimId>>,
    /// Take their side for these claims, or with no id for all the rest
    #[arg(long, value_name = "ID", num_args = 0..)]
    theirs: Option<Vec<ClaimId>>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let flags = [(Side::Ours, &args.ours), (Side::Theirs, &args.theirs)];
    if let (Some(ours), Some(theirs)) = (&args.ours, &args.theirs)
        && (ours == theirs || ours.iter().any(|id| theirs.contains(id)))
    {
        return Err(Code::Usage.error(
            "--ours and --theirs cover the same claim",
            "Give each claim one side, as in --ours 3 --theirs 5",
        ));
    }
    let flagged = |test: &dyn Fn(&[ClaimId]) -> bool| {
        flags
            .iter()
            .find(|(_, ids)| ids.as_deref().is_some_and(test))
            .map(|&(side, _)| side)
    };
    let mut interactive = !ui.json && std::io::stdin().is_terminal();
    let outcome = ops::join::resolve(ws, &mut |conflicts| {
        let named = flagged(&|ids| conflicts[0].claim.is_some_and(|id| ids.contains(&id)));
        named.or_else(|| flagged(&<[_]>::is_empty)).or_else(|| {
            let answer = interactive.then(|| ask(ui, conflicts)).flatten();
            interactive = answer.is_some();
            answer
        })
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
    let name = conflicts[0]
        .claim
        .map_or_else(|| "The catalog".into(), |id| id.to_string());
    let statement = ui.fit(&conflicts[0].statement, 22);
    ui.line(format!("{}  {}  {statement}", "conflict".red().bold(), name.bold()).trim_end());
    for Conflict {
        dispute,
        ours,
        theirs,
        ..
    } in conflicts
    {
        ui.wrap(4, &dispute.to_string());
        ui.wrap(6, &format!("ours:   {ours}"));
        ui.wrap(6, &format!("theirs: {theirs}"));
    }
}

pub fn describe(ui: &mut Ui, outcome: &Outcome) {
    for Renumbered { side, old, new } in &outcome.renumbered {
        ui.line(format_args!("Renumbered {old} to {} ({side})", new.bold()));
    }
    outcome
        .conflicts
        .chunk_by(|a, b| a.identity == b.identity)
        .for_each(|conflicts| explain(ui, conflicts));
    if !outcome.conflicts.is_empty() {
        ui.line(format_args!(
            "Choose a side for each: {}, or add --ours [ID] or --theirs [ID]",
            "git claims resolve".cyan()
        ));
    }
}
