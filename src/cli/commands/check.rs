use super::*;
use crate::exchange::{ReportFormat, render_annotations};
use crate::ops::guard::{CheckOptions, Report};

/// Check seals, history and anchors; the one command for CI
///
/// Fails on a bad seal, a lost record, and an anchor that does not hold. Lines that only changed give a warning,
/// unless their claim has integrity level 3 or 4. It also lists what the branch did to the catalog.
#[derive(clap::Args)]
pub struct Args {
    /// The published branch (default: the default branch)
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
    /// Fail unless each claim at or above this integrity level has a fresh verdict from an allowed signer
    #[arg(long, value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(1..=4), conflicts_with = "no_history")]
    require_signed: Option<u8>,
    /// Print each problem with its file and line, for a pull request
    #[arg(long, value_parser = one_of::<ReportFormat>(), conflicts_with = "json")]
    format: Option<ReportFormat>,
}

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let Args {
        against,
        strict,
        no_history,
        changed,
        require_signed,
        format,
    } = args;
    let report = ops::guard::check(
        ws,
        &CheckOptions {
            against,
            strict,
            no_history,
            changed,
            require_signed,
        },
    )?;
    ui.report(&report, |ui, report| {
        if let (Some(against), false) = (&report.against, report.changes.is_empty()) {
            ui.line(format_args!("Changes to the catalog since {}:", safe(against)).bold());
            diff::describe(ui, &report.changes);
            ui.line("");
        }
        describe(ui, ws, report);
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
        ui.line(words::anchor_totals(&report.anchors));
        let history = report
            .against
            .as_ref()
            .map_or("history not checked".into(), |against| {
                format!("history checked against {}", safe(against))
            });
        match (report.ok, report.warnings.len()) {
            (false, _) => ui.line(format_args!("{}; {history}", "Failed".red().bold())),
            (true, 0) => ui.line(format_args!("{}; {history}", "Passed".green())),
            (true, warnings) => ui.line(format_args!(
                "{} with {}; {history}",
                "Passed".green(),
                counted(warnings, "warning")
            )),
        }
    });
    if let Some(format) = format {
        // The account in words stays in the log, where users' text must not pass for a command to GitHub.
        ui.defuse_workflow_commands();
        ui.divert();
        written(
            ui.raw(render_annotations(&ops::annotate::annotate(ws, &report), format).as_bytes()),
        )?;
    }
    Ok(report.ok.into())
}

/// What blocks comes last, where it is seen.
pub fn describe(ui: &mut Ui, ws: &Workspace, report: &Report) {
    report
        .warnings
        .iter()
        .chain(&report.failures)
        .for_each(|finding| words::finding(ui, ws, finding));
    verify::describe(ui, &report.problems);
    if !report.failing_before.is_empty() {
        let claims = counted(report.failing_before.len(), "claim");
        ui.line(format_args!(
            "The evidence of {claims} was stale before this change: {}",
            "git claims recheck".cyan()
        ));
    }
}
