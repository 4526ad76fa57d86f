use std::path::PathBuf;

use super::*;
use crate::catalog::Vocabulary;
use crate::exchange::Field;

/// Add or update claims from CSV, TSV or JSON Lines
///
/// Columns are id, statement, kind, level, integrity_level, verification_method, source, from, parents, artifacts
/// and tags, in any case. Only statement is needed. Importing a file again updates its claims. If any row is bad,
/// nothing is written.
///
/// A table with the columns claim and locator adds evidence instead, with summary, stance, kind, tier and sample_size.
#[derive(clap::Args)]
pub struct Args {
    /// The tables; one may have parents in another
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Read a field from a column with another name, or with no HEADER not at all
    #[arg(long, value_name = "FIELD=HEADER", value_parser = mapping)]
    map: Vec<(Field, String)>,
    /// Say what would happen, and write nothing
    #[arg(long)]
    dry_run: bool,
}

fn mapping(text: &str) -> Result<(Field, String), String> {
    let (field, header) = text
        .split_once('=')
        .ok_or("expected FIELD=HEADER, as in statement=Requirement")?;
    Ok((Field::read(field)?, header.into()))
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    ui.report(
        &ops::import::import(ws, &args.files, &args.map, args.dry_run)?,
        |ui, imported| {
            let some = |ids: &[RecordId]| match ids {
                [] => "0".into(),
                [first, .., last] if ids.len() > 4 => format!("{} ({first} … {last})", ids.len()),
                _ => format!("{} ({})", ids.len(), joined(ids, " ")),
            };
            let [add, update] = if imported.dry_run {
                ["Would add", "update"]
            } else {
                ["Added", "updated"]
            };
            ui.line(format_args!(
                "{add} {}, {update} {}; {} unchanged",
                some(&imported.added),
                some(&imported.updated),
                imported.unchanged
            ));
        },
    );
    Ok(Answer::Yes)
}
