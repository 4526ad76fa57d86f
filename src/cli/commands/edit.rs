use super::*;
use crate::ops::claims::{Optional, Removals};

/// Change a claim's statement or other fields
///
/// --parent, --artifact and --tag add to the claim's lists. Rewording a claim makes its verdict stale, and
/// those of its children.
#[derive(clap::Args)]
pub struct Args {
    /// The claim
    id: ClaimId,
    /// The new wording
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    statement: Option<String>,
    #[command(flatten)]
    fields: FieldArgs,
    /// Remove a parent
    #[arg(long, value_name = "ID")]
    unparent: Vec<ClaimId>,
    /// Remove an artifact
    #[arg(long, value_name = "TEXT")]
    unartifact: Vec<String>,
    /// Remove a tag
    #[arg(long, value_name = "TAG")]
    untag: Vec<String>,
    /// Empty a field
    #[arg(long, value_name = "FIELD", value_parser = one_of::<Optional>())]
    clear: Vec<Optional>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let removals = Removals {
        clear: args.clear,
        parents: args.unparent,
        artifacts: args.unartifact,
        tags: args.untag,
    };
    let (claim, changed) = ops::claims::edit(
        ws,
        args.id,
        removals,
        args.fields.into_fields(ws, args.statement)?,
    )?;
    ui.report(&claim, |ui, claim| match changed {
        true => ui.line(format_args!("Edited {}", claim.id.bold())),
        false => ui.line(format_args!(
            "{} is already like that, so nothing changed",
            claim.id.bold()
        )),
    });
    Ok(Answer::Yes)
}
