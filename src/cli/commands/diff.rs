use super::*;
use crate::merge::Change;

/// Say in words what happened to the catalog
#[derive(clap::Args)]
pub struct Args {
    /// A, A..B or A...B, as for git diff (default: from HEAD to the working tree)
    #[arg(value_name = "REV[..REV]")]
    range: Option<String>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let changes = ops::history::diff(ws, args.range.as_deref())?;
    ui.report(&serde_json::json!({ "changes": changes }), |ui, _| {
        describe(ui, &changes)
    });
    if changes.is_empty() {
        ws.hint("The catalog has not changed.");
    }
    Ok(Answer::Yes)
}

pub fn describe(ui: &mut Ui, changes: &[Change]) {
    for of_claim in changes.chunk_by(|a, b| (a.claim, &a.statement) == (b.claim, &b.statement)) {
        let statement = ui.fit(&of_claim[0].statement, 10);
        ui.line(format_args!("{}  {statement}", of_claim[0].claim.bold()));
        for change in of_claim {
            let text = ui.fit(&change.text, 4);
            if change.silences {
                ui.line(format_args!("  {}", format_args!("! {text}").yellow()))
            } else {
                ui.line(format_args!("    {text}"))
            }
        }
    }
}
