use super::*;

/// Record a claim
#[derive(clap::Args)]
pub struct Args {
    /// One sentence that could be shown false
    #[arg(allow_hyphen_values = true, value_parser = sentence)]
    statement: String,
    #[command(flatten)]
    fields: FieldArgs,
}

/// A statement may begin with a flag's name, but a mistyped flag is no statement.
fn sentence(text: &str) -> Result<String, &'static str> {
    if text.starts_with('-') && !text.contains(' ') {
        Err("there is no such flag")
    } else {
        Ok(text.to_owned())
    }
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let claim =
        ops::claims::add(ws, vec![args.fields.into_fields(ws, Some(args.statement))?])?.remove(0);
    ui.report(&claim, |ui, claim| {
        let statement = ui.fit(&claim.statement, 16);
        ui.line(format_args!("Added {}  {statement}", claim.id.bold()));
    });
    if claim.id == ClaimId(1) {
        ws.hint("Now tie it to code: git claims attach 1 PATH:A-B, or git claims attach 1 --search PATTERN");
    }
    Ok(Answer::Yes)
}
