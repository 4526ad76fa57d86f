use std::path::PathBuf;
use std::time::Duration;

use owo_colors::Style;

use super::*;
use crate::ops::run::{Run, RunOptions};
use crate::suite::{Outcome, TestResult};

/// Run the build and tests, and record the results on the claims that link to them
///
/// It finds Cargo, Go, pytest, and npm, pnpm or yarn with vitest, jest or node's runner. This runs the
/// repository's code. Exits 1 if the build or a test fails, and 2 if nothing ran.
#[derive(clap::Args)]
pub struct Args {
    /// Run in a temporary checkout of this commit
    #[arg(long, value_name = "REV")]
    at: Option<String>,
    /// Read these JUnit reports: after COMMAND, or else instead of running anything
    #[arg(long, value_name = "FILE", num_args = 1..)]
    junit: Vec<PathBuf>,
    /// Also record the verdict that follows for each claim
    #[arg(long)]
    verdict: bool,
    /// Stop each suite after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 1800)]
    timeout: u64,
    /// Only say what would run
    #[arg(long)]
    dry_run: bool,
    /// A test command to run instead of the declared ones
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

const MAX_NAMED: usize = 10;

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let Args {
        at,
        junit,
        verdict,
        timeout,
        dry_run,
        command,
    } = args;
    let run = ops::run::run(
        ws,
        &RunOptions {
            at,
            command,
            junit,
            limit: Duration::from_secs(timeout),
            verdict,
            dry_run,
        },
    )?;
    let hint = match run.outcome {
        Outcome::BuildFailed
        | Outcome::FailingTest
        | Outcome::TestsCompleted
        | Outcome::BuildCompleted
        | Outcome::NotAttempted => {
            ui.report(&run, describe);
            return Ok((run.outcome > Outcome::FailingTest).into());
        }
        Outcome::UnrecognizedStack => {
            "Give the test command after --, or its results with --junit."
        }
        Outcome::EnvironmentLimitation => "Install what it lacks, or raise --timeout.",
        Outcome::UnrunnableSuite | Outcome::Unknown => "Run the test command yourself to see why.",
    };
    let reason = run
        .suites
        .iter()
        .find(|suite| suite.outcome == run.outcome)
        .and_then(|suite| suite.reason.as_deref());
    let error = Code::NothingRan.error(
        format!(
            "nothing ran ({}): {}",
            run.outcome,
            reason.unwrap_or("no build or tests that are known were found")
        ),
        hint,
    );
    let mut report = serde_json::json!(run);
    report["error"] = serde_json::json!(error);
    ui.report(&report, |ui, _| describe(ui, &run));
    Ok(Answer::Failed(error))
}

fn style(result: TestResult) -> Style {
    match result {
        TestResult::Passed => Style::new().green(),
        TestResult::Failed => Style::new().red().bold(),
        TestResult::Skipped => Style::new().yellow(),
    }
}

fn describe(ui: &mut Ui, run: &Run) {
    for suite in &run.suites {
        let folder = if suite.folder == "." {
            String::new()
        } else {
            format!(" in {}", safe(&suite.folder))
        };
        let reason = suite
            .reason
            .as_ref()
            .map(|reason| format!(" ({})", safe(reason)))
            .unwrap_or_default();
        ui.line(format_args!(
            "{}{folder}: {}{reason}",
            suite.name.bold(),
            suite.outcome
        ));
        suite
            .steps
            .iter()
            .for_each(|step| ui.wrap(4, &format!("$ {}", step.command)));
        if let Some(step) = suite.steps.last().filter(|step| step.exit != Some(0)) {
            step.output
                .lines()
                .for_each(|line| ui.line(format_args!("    {}", safe(line).dimmed())));
        }
    }
    if !run.totals.is_empty() {
        ui.line(format_args!(
            "{}: {}",
            counted(run.totals.values().sum::<usize>(), "test"),
            words::breakdown(&run.totals, style)
        ));
        run.failed
            .iter()
            .take(MAX_NAMED)
            .for_each(|name| ui.wrap(4, &format!("failed: {name}")));
    }
    for link in &run.links {
        let outcome = match (link.reason, link.result, link.recorded) {
            (None, Some(result), Some(id)) => {
                format!("{}, recorded as {id}", result.style(style(result)))
            }
            (None, Some(result), None) => format!("{}, as before", result.style(style(result))),
            (reason, ..) => format!(
                "{}: {}",
                "proves nothing".yellow(),
                reason.unwrap_or_default()
            ),
        };
        ui.line(format_args!(
            "{}  {}  {outcome}",
            link.claim.bold(),
            safe(&link.test)
        ));
    }
    run.verdicts
        .iter()
        .for_each(|(id, ruling)| ui.line(format_args!("{} is {ruling}", id.bold())));
}
