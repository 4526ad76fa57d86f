use std::io::IsTerminal;
use std::path::PathBuf;

use super::*;
use crate::exchange::{MatrixFormat, render_matrix};

/// Write the traceability matrix as CSV, Markdown or JSON
///
/// The CSV can be edited and imported again.
#[derive(clap::Args)]
pub struct Args {
    /// Use the catalog and the code of this commit
    #[arg(long, value_name = "REV")]
    at: Option<String>,
    /// The format (default: by the output's extension, or else csv)
    #[arg(long, value_parser = one_of::<MatrixFormat>())]
    format: Option<MatrixFormat>,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let rows = ops::export::export(ws, args.at.as_deref())?;
    let format = args.format.unwrap_or(
        match args
            .output
            .as_ref()
            .and_then(|path| path.extension()?.to_str())
        {
            Some("md") => MatrixFormat::Markdown,
            Some("json") => MatrixFormat::Json,
            _ => MatrixFormat::Csv,
        },
    );
    if let Some(path) = args.output {
        ws.write_output(&path, &render_matrix(&rows, format))?;
        ui.report(&serde_json::json!({ "claims": rows }), |ui, _| {
            ui.line(format_args!(
                "Wrote {} to {}",
                counted(rows.len(), "claim"),
                safe(&path.to_string_lossy())
            ))
        });
    } else if std::io::stdout().is_terminal() && !ui.json {
        String::from_utf8_lossy(&render_matrix(&rows, format))
            .lines()
            .for_each(|line| ui.line(safe(line)));
    } else {
        written(ui.raw(&render_matrix(
            &rows,
            if ui.json { MatrixFormat::Json } else { format },
        )))?;
    }
    Ok(Answer::Yes)
}
