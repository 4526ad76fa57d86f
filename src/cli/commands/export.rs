//! `git claims export`.

use std::io::IsTerminal;
use std::path::PathBuf;

use serde_json::json;

use crate::catalog::State;
use crate::cli::args::{FilterArgs, one_of};
use crate::cli::ui::{Ui, safe};
use crate::cli::{Answer, written};
use crate::error::{Code, Result};
use crate::exchange::{ExportFormat, Matrix, NamedFormat};
use crate::ops::dossier::DossierOptions;
use crate::ops::show::Detail;
use crate::ops::{self, Workspace};
use crate::report::matrix;
use crate::report::pages::{self, Edition};
use crate::text::counted;

/// Write a report for an assessor, or the traceability matrix as a table
///
/// HTML is the report: coverage, and each claim with its code, tests and verdicts. CSV, TSV, XLSX
/// and ReqIF have the same facts as columns, then one for each attribute that an import kept, and
/// can be edited and imported again. Retired claims are included unless you pass --active.
#[derive(clap::Args)]
pub struct Args {
    /// Use the catalog and the code of this commit
    #[arg(long, value_name = "REV")]
    at: Option<String>,
    /// Also say what has changed since this commit
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// The format (default: by the output's extension, or else csv)
    #[arg(long, value_parser = one_of::<ExportFormat>())]
    format: Option<ExportFormat>,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Who an HTML report is for: a stakeholder's quotes no code
    #[arg(long, value_parser = one_of::<Edition>())]
    edition: Option<Edition>,
    #[command(flatten)]
    filter: FilterArgs,
    /// Only active claims
    #[arg(long, conflicts_with_all = ["retired", "all"])]
    active: bool,
}

impl Args {
    fn format(&self, ui: &mut Ui) -> Result<ExportFormat> {
        let Some(path) = &self.output else {
            return Ok(self.format.unwrap_or(ExportFormat::Csv));
        };
        let name = path.display();
        match (self.format, NamedFormat::of(path)) {
            (None, NamedFormat::Known(format)) => Ok(format),
            (None, NamedFormat::Other) => Err(Code::Usage.error(
                format!("an export cannot be written in the format that {name} is named for"),
                "End the name in .html, .csv, .tsv, .xlsx, .reqif, .reqifz, .md or .json.",
            )),
            (asked, NamedFormat::Unsaid) => Ok(asked.unwrap_or(ExportFormat::Csv)),
            (Some(asked), named) => {
                if named != NamedFormat::Known(asked) {
                    ui.warn(format!("--format {asked} is not what {name} is named for."));
                }
                Ok(asked)
            }
        }
    }
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let mut format = args.format(ui)?;
    if ui.json && args.output.is_none() {
        format = ExportFormat::Json;
    }
    let is_a_page = format == ExportFormat::Html;
    if args.edition.is_some() && !is_a_page {
        let hint = "Leave out --edition, or write a page: git claims export -o report.html";
        return Err(Code::Usage.error(format!("{format} has no editions"), hint));
    }
    let options = DossierOptions {
        at: args.at,
        since: args.since,
        output: args.output.clone(),
        filter: args
            .filter
            .into_filter(args.active.then_some(State::Active)),
        detail: if is_a_page {
            Detail::Code
        } else {
            Detail::Signatures
        },
    };
    let dossier = ops::dossier::dossier(ws, &options)?;
    let rows = matrix::rows(&dossier);
    let bytes = match format {
        ExportFormat::Html => {
            let edition = args.edition.unwrap_or(Edition::Full);
            pages::assessment(&ws.project_name(), &dossier, edition).into_bytes()
        }
        ExportFormat::Json => format!("{:#}\n", json!({ "claims": rows })).into_bytes(),
        ExportFormat::Csv => Matrix::of(&rows).into_csv(b','),
        ExportFormat::Tsv => Matrix::of(&rows).into_csv(b'\t'),
        ExportFormat::Markdown => Matrix::of(&rows).to_markdown(),
        ExportFormat::Xlsx => Matrix::of(&rows).to_xlsx()?,
        ExportFormat::Reqif => Matrix::of(&rows).to_reqif(),
        ExportFormat::Reqifz => Matrix::of(&rows).to_reqifz(),
    };
    let Some(path) = &args.output else {
        print(ui, &bytes, format)?;
        return Ok(Answer::Yes);
    };
    ws.write_output(path, &bytes)?;
    ui.report_under("claims", &rows, |ui, rows| {
        let claims = counted(rows.len(), "claim");
        let path = path.to_string_lossy();
        ui.line(format_args!("Wrote {claims} to {}", safe(&path)));
    });
    Ok(Answer::Yes)
}

fn print(ui: &mut Ui, bytes: &[u8], format: ExportFormat) -> Result<()> {
    if ui.json || !std::io::stdout().is_terminal() {
        return written(ui.raw(bytes));
    }
    if !format.is_text() {
        return Err(Code::Usage.error(
            format!("a terminal cannot show {format}"),
            format!("Name a file: git claims export -o claims.{format}"),
        ));
    }
    // A file gets users' text as it is, but a terminal must not get their control characters.
    for line in String::from_utf8_lossy(bytes).lines() {
        ui.line(safe(line));
    }
    Ok(())
}
