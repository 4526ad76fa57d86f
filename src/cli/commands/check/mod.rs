//! `git claims check`

mod account;

use owo_colors::OwoColorize;

pub use self::account::describe;
use crate::cli::args::one_of;
use crate::cli::ui::{Ui, safe};
use crate::cli::{Answer, print_report, words};
use crate::error::{Code, Error, Result};
use crate::ops::Workspace;
use crate::ops::annotate::CatalogLines;
use crate::ops::branch::summarise;
use crate::ops::guard::{CheckOptions, Report, check};
use crate::ops::signatures::SigningRule;
use crate::report::{self, ReportFormat};
use crate::text::counted;

/// Check seals, history and anchors; the one command for CI
///
/// Fails on a bad seal, a lost record, and an anchor that does not hold. Lines that only changed
/// give a warning, unless their claim has integrity level 3 or 4. It also warns of names that the
/// branch removed while a document still has them, and of markers that are not linked, and lists
/// what the branch did to the catalog. What is false comes first, and the rest is cut to a screen.
#[derive(clap::Args)]
pub struct Args {
    /// The published branch, or the commit before a push (default: the default branch)
    #[arg(long, value_name = "REV")]
    against: Option<String>,
    /// Also fail on changed lines, and on a refuted or stale verdict
    #[arg(long)]
    strict: bool,
    /// Skip the comparison with the published branch, as in a shallow clone
    #[arg(long, conflicts_with_all = ["against", "changed"])]
    no_history: bool,
    /// Report only what has broken since this branch left REV
    #[arg(long, value_name = "REV")]
    changed: Option<String>,
    /// Fail unless each claim at or above this integrity level has a fresh verdict from an allowed
    /// signer
    #[arg(
        long,
        value_name = "LEVEL",
        value_parser = clap::value_parser!(u8).range(1..=4),
        conflicts_with = "no_history"
    )]
    require_signed: Option<u8>,
    /// With --require-signed: how many different signers must have given that verdict
    #[arg(
        long,
        value_name = "N",
        default_value_t = 1,
        value_parser = clap::value_parser!(u8).range(1..),
        requires = "require_signed"
    )]
    signers: u8,
    /// Print each problem with its file and line, for a pull request
    #[arg(long, value_parser = one_of::<ReportFormat>(), conflicts_with = "json")]
    format: Option<ReportFormat>,
    /// Show everything, however long it is
    #[arg(short, long)]
    verbose: bool,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let since = args.against.clone().or(args.changed.clone());
    let options = CheckOptions {
        against: args.against,
        strict: args.strict,
        no_history: args.no_history,
        changed: args.changed,
        require_signed: args.require_signed.map(|level| SigningRule {
            level,
            signers: args.signers,
        }),
    };
    let result = check(ws, &options).map_err(|error| offer_no_history(error, &options))?;
    ui.report(&result, |ui, result| {
        if describe(ui, ws, result, args.verbose) {
            let (all, decide) = ("git claims check -v".cyan(), "git claims review".cyan());
            ui.line(format_args!(
                "To see it all: {all}. To go through it: {decide}"
            ));
        }
        describe_outcome(ui, result);
    });
    if let Some(format) = args.format {
        let catalog = CatalogLines::read(ws);
        let mut diagnostics = report::check::diagnostics(&result, &catalog);
        if result.against.is_some() {
            let with_tasks = format == ReportFormat::Markdown;
            // The check has its answer, which a summary that cannot be made must not take away.
            match summarise(ws, since.as_deref(), with_tasks) {
                Ok(summary) => diagnostics = diagnostics.with_summary(&summary, &catalog),
                Err(error) => ui.warn(format!("The report has no summary: {error}")),
            }
        }
        print_report(ui, format, &diagnostics)?;
    }
    Ok(result.ok.into())
}

/// No other command has this way round a history that was not fetched.
fn offer_no_history(error: Error, options: &CheckOptions) -> Error {
    let is_open = !options.no_history && options.require_signed.is_none();
    if error.code != Code::MissingObject || !is_open {
        return error;
    }
    let hint = format!(
        "{}\nOr go without history: git claims check --no-history",
        error.hint
    );
    error.with_hint(hint)
}

fn describe_outcome(ui: &mut Ui, report: &Report) {
    ui.line(words::anchor_totals(&report.anchors));
    let outcome = if !report.ok {
        "Failed".red().bold().to_string()
    } else if report.warning_count() == 0 {
        "Passed".green().to_string()
    } else {
        let warnings = counted(report.warning_count(), "warning");
        format!("{} with {warnings}", "Passed".green())
    };
    let history = match &report.against {
        Some(against) => format!("history checked against {}", safe(against)),
        None => "history not checked".into(),
    };
    ui.line(format_args!("{outcome}; {history}"));
}
