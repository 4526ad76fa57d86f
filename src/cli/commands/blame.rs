use super::*;

/// Show which claims rest on a file, a line, or your changes
#[derive(clap::Args)]
pub struct Args {
    /// A file, a folder or lines (default: the files that differ from HEAD)
    #[arg(value_name = "PATH[:LINE]", value_hint = clap::ValueHint::AnyPath)]
    place: Option<String>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let place = args.place.map(|typed| ws.place(&typed)).transpose()?;
    let findings = ops::blame::blame(ws, place.as_ref())?;
    ui.report(&serde_json::json!({ "items": findings }), |ui, _| {
        for of_claim in findings.chunk_by(|a, b| a.item.claim == b.item.claim) {
            let statement = ui.fit(&of_claim[0].statement, 10);
            ui.line(format_args!(
                "{}  {statement}",
                of_claim[0].item.claim.bold()
            ));
            for item in of_claim.iter().map(|finding| &finding.item) {
                let (status, place) = (
                    item.status.style(words::status_style(item.status)),
                    ui.fit(&words::whereabouts(ws, item), 28),
                );
                ui.line(format_args!(
                    "    {}  {status}  {place}",
                    words::holder(item)
                ));
            }
        }
    });
    Ok(Answer::Yes)
}
