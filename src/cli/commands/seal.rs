use super::*;

/// Seal a version 1 catalog, or records that have no seal
///
/// Such records are marked as adopted. A record whose seal is wrong is never sealed again.
#[derive(clap::Args)]
pub struct Args {
    /// Trust the unsealed records as they are
    #[arg(long, required = true)]
    adopt: bool,
}

pub fn run(ui: &mut Ui, ws: &Workspace) -> Result<Answer> {
    let adopted = ops::verify::adopt(ws)?;
    ui.report(
        &serde_json::json!({ "adopted": adopted }),
        |ui, _| match adopted {
            0 => ui.line("No record lacks a seal, so nothing changed"),
            _ => ui.line(format_args!(
                "Sealed {} as adopted",
                counted(adopted, "record")
            )),
        },
    );
    Ok(Answer::Yes)
}
