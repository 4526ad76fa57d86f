//! `git claims done`.

use std::time::Duration;

use owo_colors::OwoColorize;

use crate::catalog::Name;
use crate::cli::args::one_of;
use crate::cli::ui::{Ui, safe};
use crate::cli::words::INDENT;
use crate::cli::{Answer, print_report};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::annotate::CatalogLines;
use crate::ops::done::{Approval, Done, DoneOptions, done};
use crate::ops::run::RunOptions;
use crate::report::{self, ReportFormat};
use crate::text::counted;
use crate::wording::{WordedDone, WordedProblem};

/// Say whether the work on this branch is finished
///
/// It judges all that differs from the default branch, committed or not: the claims that were added
/// or touched, the tasks that were ticked, the audit's new findings, and whatever now asks less of
/// the code. It runs the build and the tests itself, which executes the repository's code. It needs
/// no catalog, and records nothing. Exits 1 if there is a problem.
#[derive(clap::Args)]
pub struct Args {
    /// Claims that have to be met too, whether or not the branch touched them
    #[arg(value_name = "ID")]
    ids: Vec<Name>,
    /// Likewise for each claim with this tag
    #[arg(long)]
    tag: Vec<String>,
    /// The branch or commit that the work began from (default: the default branch)
    #[arg(long, value_name = "REV")]
    against: Option<String>,
    /// Execute nothing, and say what that leaves unchecked
    #[arg(long)]
    no_run: bool,
    /// Also break each claim's code in a temporary checkout, and fail if its tests do not notice
    #[arg(long, conflicts_with = "no_run")]
    challenge: bool,
    /// As a person, accept what the branch retired, reworded, skipped or the like: all, or one
    #[arg(long, value_name = "WHAT", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "")]
    approve: Vec<String>,
    /// Stop each suite after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 1800)]
    timeout: u64,
    /// Print each problem with its file and line; markdown is a summary for a pull request
    #[arg(long, value_parser = one_of::<ReportFormat>(), conflicts_with = "json")]
    format: Option<ReportFormat>,
    /// Show every problem, however many there are
    #[arg(short, long)]
    verbose: bool,
}

/// This many problems fill about a screen.
const MAX_SHOWN: usize = 10;

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let announcer = ui.announcer();
    let run = RunOptions {
        limit: Duration::from_secs(args.timeout),
        challenge: args.challenge,
        announce: Some(Box::new(move |command| announcer.announce(command))),
        ..RunOptions::default()
    };
    // A bare --approve comes as an empty subject.
    let mut subjects = args.approve;
    let is_of_everything = subjects.iter().any(String::is_empty);
    subjects.retain(|subject| !subject.is_empty());
    let options = DoneOptions {
        names: args.ids,
        tags: args.tag,
        against: args.against,
        run: (!args.no_run).then_some(run),
        approval: Approval {
            is_of_everything,
            subjects,
        },
    };
    let done = done(ws, options)?;
    let worded = WordedDone::from(&done);
    let most = if args.verbose { usize::MAX } else { MAX_SHOWN };
    ui.report(&worded, |ui, worded| {
        describe(ui, ws, worded, most);
        conclude(ui, &done);
    });
    if let Some(format) = args.format {
        let catalog = CatalogLines::read(ws);
        let diagnostics = report::done::diagnostics(&worded, &done.summary, &catalog);
        print_report(ui, format, &diagnostics)?;
    }
    Ok(worded.done.into())
}

fn describe(ui: &mut Ui, ws: &Workspace, worded: &WordedDone, most: usize) {
    for problem in worded.problems.iter().take(most) {
        describe_problem(ui, ws, problem);
    }
    if worded.problems.len() > most {
        let more = counted(worded.problems.len() - most, "more problem");
        ui.line(format_args!(
            "and {more}: {}\n",
            "git claims done -v".cyan()
        ));
    }
    for problem in &worded.approved {
        ui.line(format_args!(
            "{}  {}",
            "approved".green(),
            safe(&problem.message)
        ));
    }
    for text in &worded.unchecked {
        ui.line(format_args!("{}  {}", "not checked".yellow(), safe(text)));
    }
}

fn describe_problem(ui: &mut Ui, ws: &Workspace, problem: &WordedProblem) {
    let place = problem.place.as_ref().map(|place| ws.typed_here(place));
    let place = place
        .map(|place| format!("  {}", safe(&place)))
        .unwrap_or_default();
    ui.line(format_args!("{}{place}", problem.rule.red().bold()));
    ui.wrap(INDENT, &problem.message);
    ui.line(format_args!("    {}\n", safe(&problem.next).dimmed()));
}

fn conclude(ui: &mut Ui, done: &Done) {
    let outcome = match done.problems.len() {
        0 => "Done".green().to_string(),
        count => format!("{}: {}", "Not done".red().bold(), counted(count, "problem")),
    };
    let claims = counted(done.claims, "claim");
    let ticks = counted(done.summary.ticks.len(), "ticked task");
    let since = done
        .against
        .as_ref()
        .map(|name| format!(" since {}", safe(name)));
    let since = since.unwrap_or_default();
    ui.line(format_args!(
        "{outcome}; judged {claims} and {ticks}{since}"
    ));
}
