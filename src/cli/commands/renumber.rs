use super::*;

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
    ui.report(&ops::join::renumber(ws, &args.onto)?, |ui, outcome| {
        for record in &outcome.renumbered {
            ui.line(format_args!(
                "Renumbered {} to {}",
                record.old,
                record.new.bold()
            ));
        }
        let state = if outcome.joined {
            "now has"
        } else {
            "already had"
        };
        ui.line(format_args!(
            "{} {state} every record of {} under its published id",
            safe(&ws.file.name),
            safe(&args.onto)
        ));
    });
    Ok(Answer::Yes)
}
