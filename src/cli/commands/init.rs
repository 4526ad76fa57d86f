use super::*;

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
    ui.report(&serde_json::json!({ "done": done }), |ui, _| {
        done.iter().for_each(|step| ui.line(safe(step)));
        if done.is_empty() {
            ui.line(if args.remove {
                "Nothing was set up, so nothing changed"
            } else {
                "Already set up, so nothing changed"
            });
        }
    });
    Ok(Answer::Yes)
}
