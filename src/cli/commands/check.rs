//! `git claims check`

use owo_colors::OwoColorize;

use crate::audit::drift::Drift;
use crate::audit::rules::Violation;
use crate::cli::args::one_of;
use crate::cli::commands::{diff, verify};
use crate::cli::ui::{Ui, safe};
use crate::cli::{Answer, words, written};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::annotate::CatalogLines;
use crate::ops::guard::{CheckOptions, Report, check};
use crate::report::{self, Diagnostics, ReportFormat};
use crate::text::{counted, joined};

/// Together these keep the drift of a large change from pushing all else off the screen.
const MAX_NAMES: usize = 20;
const MAX_MENTIONS: usize = 5;

/// Check seals, history and anchors; the one command for CI
///
/// Fails on a bad seal, a lost record, and an anchor that does not hold. Lines that only changed
/// give a warning, unless their claim has integrity level 3 or 4. It also warns of names that the
/// branch removed while a document still has them, and lists what the branch did to the catalog.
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
    /// Print each problem with its file and line, for a pull request
    #[arg(long, value_parser = one_of::<ReportFormat>(), conflicts_with = "json")]
    format: Option<ReportFormat>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let options = CheckOptions {
        against: args.against,
        strict: args.strict,
        no_history: args.no_history,
        changed: args.changed,
        require_signed: args.require_signed,
    };
    let result = check(ws, &options)?;
    ui.report(&result, |ui, result| {
        describe_changes(ui, result);
        describe(ui, ws, result);
        describe_verdicts(ui, result);
        describe_signatures(ui, result);
        describe_outcome(ui, result);
    });
    if let Some(format) = args.format {
        let diagnostics = report::check::diagnostics(&result, &CatalogLines::read(ws));
        print_report(ui, format, &diagnostics)?;
    }
    Ok(result.ok.into())
}

/// Gives stdout to the report, and sends the account in words to stderr.
pub fn print_report(ui: &mut Ui, format: ReportFormat, diagnostics: &Diagnostics) -> Result<()> {
    ui.divert();
    written(ui.raw(format.render(diagnostics).as_bytes()))
}

/// What blocks comes last, where it is seen.
pub fn describe(ui: &mut Ui, ws: &Workspace, report: &Report) {
    describe_drift(ui, ws, &report.drift);
    for anchor in report.warnings.iter().chain(&report.failures) {
        words::finding(ui, ws, anchor);
    }
    verify::describe(ui, &report.problems);
    if !report.failing_before.is_empty() {
        let claims = counted(report.failing_before.len(), "claim");
        ui.line(format_args!(
            "The evidence of {claims} was stale before this change: {}",
            "git claims recheck".cyan()
        ));
    }
}

fn describe_drift(ui: &mut Ui, ws: &Workspace, all: &[Drift]) {
    let indent = " ".repeat(words::INDENT);
    for drift in all.iter().take(MAX_NAMES) {
        let label = "drift".yellow().bold().to_string();
        ui.line(format_args!("{label}  {}", safe(&drift.title())));
        for mention in drift.mentions.iter().take(MAX_MENTIONS) {
            ui.line(format_args!("{indent}{}", safe(&ws.typed_here(mention))));
        }
        if drift.mentions.len() > MAX_MENTIONS {
            let rest = counted(drift.mentions.len() - MAX_MENTIONS, "more line");
            ui.line(format_args!("{indent}and {rest}"));
        }
        ui.line(format_args!("{indent}{}", safe(&drift.advice())));
    }
    if all.len() > MAX_NAMES {
        let rest = counted(all.len() - MAX_NAMES, "more removed name");
        ui.line(format_args!("Documents have {rest}, which --json lists."));
    }
}

fn describe_changes(ui: &mut Ui, report: &Report) {
    if let Some(against) = &report.against
        && !report.changes.is_empty()
    {
        ui.line(format_args!("Changes to the catalog since {}:", safe(against)).bold());
        diff::describe(ui, &report.changes);
        ui.line("");
    }
}

fn describe_verdicts(ui: &mut Ui, report: &Report) {
    if !report.refuted.is_empty() {
        ui.wrap(0, &format!("Refuted: {}", joined(&report.refuted, " ")));
    }
    for stale in &report.stale {
        ui.line(format_args!(
            "The verdict on {} is stale: {}",
            stale.claim,
            joined(&stale.reasons, "; ")
        ));
    }
}

fn describe_signatures(ui: &mut Ui, report: &Report) {
    for signed in &report.signatures {
        let line = format!("The verdict on {} is {signed}", signed.claim);
        if signed.signer_is_auditor {
            ui.line(safe(&line));
        } else {
            ui.line(safe(&line).yellow());
        }
    }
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
