//! `git claims export`.

use std::io::IsTerminal;
use std::path::PathBuf;

use serde_json::json;

use crate::cli::args::one_of;
use crate::cli::ui::{Ui, safe};
use crate::cli::{Answer, written};
use crate::error::Result;
use crate::exchange::{MatrixFormat, render_matrix};
use crate::ops::{self, Workspace};
use crate::text::counted;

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

impl Args {
    fn format(&self) -> MatrixFormat {
        if let Some(format) = self.format {
            return format;
        }
        let output = self.output.as_ref();
        match output.and_then(|path| path.extension()?.to_str()) {
            Some("md") => MatrixFormat::Markdown,
            Some("json") => MatrixFormat::Json,
            _ => MatrixFormat::Csv,
        }
    }
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let rows = ops::export::export(ws, args.at.as_deref())?;
    if let Some(path) = &args.output {
        ws.write_output(path, &render_matrix(&rows, args.format()))?;
        ui.report(&json!({ "claims": rows }), |ui, _| {
            let claims = counted(rows.len(), "claim");
            let path = path.to_string_lossy();
            ui.line(format_args!("Wrote {claims} to {}", safe(&path)));
        });
    } else if ui.json {
        written(ui.raw(&render_matrix(&rows, MatrixFormat::Json)))?;
    } else if std::io::stdout().is_terminal() {
        // A file gets users' text as it is, but a terminal must not get their control characters.
        let matrix = render_matrix(&rows, args.format());
        for line in String::from_utf8_lossy(&matrix).lines() {
            ui.line(safe(line));
        }
    } else {
        written(ui.raw(&render_matrix(&rows, args.format())))?;
    }
    Ok(Answer::Yes)
}
