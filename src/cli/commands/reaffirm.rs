use super::*;

/// Say that you looked at a change, and that the claim still stands
///
/// Pins the changed lines as they are now, and repeats the claim's verdict under your name.
#[derive(clap::Args)]
pub struct Args {
    /// Claims or evidence
    #[arg(value_name = "ID", required = true)]
    ids: Vec<RecordId>,
    /// What you saw
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    message: String,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let reaffirmed = ops::reaffirm::reaffirm(ws, &args.ids, &args.message, None)?;
    ui.report(&serde_json::json!({ "reaffirmed": reaffirmed }), |ui, _| {
        for entry in &reaffirmed {
            let verdict = entry.verdict.map(|ruling| format!(" as {ruling}")).unwrap_or_default();
            ui.line(format_args!("Reaffirmed {}{verdict}", entry.claim.bold()));
            for anchor in &entry.anchors {
                let what = anchor
                    .evidence
                    .zip(anchor.superseded)
                    .map_or("source".into(), |(new, old)| format!("{new} supersedes {old}"));
                ui.line(format_args!("    {what}  {}", safe(&anchor.locator)));
            }
        }
        if reaffirmed.is_empty() {
            ui.line(
                "No anchor has changed, so there is nothing to reaffirm. To renew a verdict, use `git claims verdict`.",
            );
        }
    });
    Ok(Answer::Yes)
}
