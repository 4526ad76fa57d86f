//! `git claims run`.

use std::path::PathBuf;
use std::time::Duration;

use owo_colors::{OwoColorize, Style};

use crate::catalog::Label;
use crate::cli::ui::{Ui, safe};
use crate::cli::words::{self, INDENT};
use crate::cli::{Answer, WithError};
use crate::error::{Code, Error, Result};
use crate::ops::run::{Challenge, LinkResult, OutputRun, Run, RunOptions};
use crate::ops::{self, Workspace};
use crate::suite::{Outcome, SuiteRun, TestResult};
use crate::text::{counted, joined};

/// Run the build and tests, and record the results on the claims that link to them
///
/// It finds Cargo, Go, pytest, npm, pnpm, yarn, Maven, Gradle, dotnet, Composer, Bundler and CTest
/// projects, and then executes each command of an --output-of anchor. This runs the repository's
/// code. Exits 1 if the build or a test fails or an output differs, and 2 if nothing ran or
/// something could not.
#[derive(clap::Args)]
pub struct Args {
    /// Run in a temporary checkout of this commit. Results are recorded only if its code is HEAD's
    /// or the working tree's
    #[arg(long, value_name = "REV")]
    at: Option<String>,
    /// Read these JUnit or TRX reports, or folders of them: after COMMAND, or else instead of
    /// running anything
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
    /// Only execute the commands whose output a document shows
    #[arg(long, conflicts_with_all = ["junit", "command"])]
    no_tests: bool,
    /// Also break each claim's anchored code in a temporary checkout, to see if its tests notice
    #[arg(long, conflicts_with_all = ["no_tests", "dry_run"])]
    challenge: bool,
    /// A test command to run instead of the declared ones
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

/// This many failed tests are named. `--json` has them all.
const MAX_NAMED: usize = 10;

pub fn run(ui: &mut Ui, ws: &Workspace, args: Args) -> Result<Answer> {
    let announcer = ui.announcer();
    let options = RunOptions {
        at: args.at,
        command: args.command,
        junit: args.junit,
        limit: Duration::from_secs(args.timeout),
        verdict: args.verdict,
        dry_run: args.dry_run,
        no_tests: args.no_tests,
        challenge: args.challenge,
        only_challenge: None,
        announce: Some(Box::new(move |command| announcer.announce(command))),
    };
    let run = ops::run::run(ws, &options)?;
    let failed = matches!(run.outcome, Outcome::BuildFailed | Outcome::FailingTest);
    let answer = match nothing_ran(&run) {
        Some(error) => Answer::Failed(error),
        None => (!failed).into(),
    };
    ui.report(&WithError::new(&run, &answer), |ui, _| describe(ui, &run));
    Ok(answer)
}

/// The error of a run that gave no answer.
fn nothing_ran(run: &Run) -> Option<Error> {
    let mut outputs = run.outputs.iter();
    let unanswered = outputs.find_map(|output| Some((output, output.problem.as_ref()?)));
    if let (Outcome::EnvironmentLimitation, Some((output, problem))) = (run.outcome, unanswered) {
        return Some(Code::NothingRan.error(
            format!("`{}` gave no answer: {problem}", output.command),
            format!(
                "Run it yourself to see why, or see `git claims show {}`.",
                output.claim
            ),
        ));
    }
    let mut suites = run.suites.iter().filter(|it| it.outcome == run.outcome);
    let suite = suites
        .clone()
        .find(|it| it.gave_no_answer())
        .or(suites.next());
    let hint = match run.outcome {
        Outcome::BuildFailed
        | Outcome::FailingTest
        | Outcome::TestsCompleted
        | Outcome::BuildCompleted
        | Outcome::NotAttempted => return None,
        Outcome::UnrecognizedStack => {
            "Give the test command after --, or its results with --junit."
        }
        _ if run.suites.iter().any(SuiteRun::failed_for_lack_of_files) => {
            "Complete it with `git submodule update --init --recursive` or \
             `git sparse-checkout disable`. In a partial clone, check that commit out first."
        }
        _ if suite.is_some_and(SuiteRun::printed_too_much) => {
            "Make it print less, or run it yourself and give its report with --junit."
        }
        Outcome::EnvironmentLimitation => "Install what it lacks, or raise --timeout.",
        Outcome::UnrunnableSuite | Outcome::Unknown => "Run the test command yourself to see why.",
    };
    let reason = match suite.and_then(|suite| suite.reason.as_ref()) {
        Some(reason) => reason.to_string(),
        None => "no known build or tests were found".into(),
    };
    let what = match suite {
        Some(suite)
            if run.suites.len() > 1 || suite.failed_for_lack_of_files() || suite.was_stopped() =>
        {
            format!("{} gave no answer", suite.name)
        }
        _ => "nothing ran".into(),
    };
    let message = format!("{what} ({}): {reason}", run.outcome);
    Some(Code::NothingRan.error(message, hint))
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
        describe_suite(ui, suite);
    }
    if !run.totals.is_empty() {
        let tests = counted(run.totals.values().sum::<usize>(), "test");
        let breakdown = words::breakdown(&run.totals, style);
        ui.line(format_args!("{tests}: {breakdown}"));
    }
    for name in run.failed.iter().take(MAX_NAMED) {
        ui.wrap(INDENT, &format!("failed: {name}"));
    }
    for output in &run.outputs {
        describe_output(ui, output);
    }
    for link in &run.links {
        let claim = words::label(&Label::new(link.claim, link.key.as_deref()));
        let test = safe(&link.test);
        ui.line(format_args!("{claim}  {test}  {}", link_outcome(link)));
        describe_challenge(ui, link);
    }
    for links in run.links.chunk_by(|a, b| a.claim == b.claim) {
        if let Some(ruling) = run.verdicts.get(&links[0].claim) {
            let claim = words::label(&Label::new(links[0].claim, links[0].key.as_deref()));
            ui.line(format_args!("{claim} is {ruling}"));
        }
    }
}

fn describe_suite(ui: &mut Ui, suite: &SuiteRun) {
    let mut heading = suite.name.bold().to_string();
    if suite.folder != "." {
        heading += &format!(" in {}", safe(&suite.folder));
    }
    heading += &format!(": {}", suite.outcome);
    if let Some(reason) = &suite.reason {
        heading += &format!(" ({})", safe(&reason.to_string()));
    }
    ui.line(heading);
    for step in &suite.steps {
        ui.wrap(INDENT, &format!("$ {}", step.command));
    }
    if let Some(failed) = suite.steps.last().filter(|step| step.exit != Some(0)) {
        for line in failed.output.lines() {
            ui.line(format_args!("    {}", safe(line).dimmed()));
        }
    }
}

/// One that matched has its line among the links.
fn describe_output(ui: &mut Ui, output: &OutputRun) {
    let command = safe(&output.command);
    let place = safe(&joined(&output.place, "")).into_owned();
    match (output.matched, &output.problem) {
        (Some(true), _) => {}
        (Some(false), _) => {
            let exit = output.exit.filter(|&status| status != 0);
            let exit = exit.map(|status| format!(", and exits with {status}"));
            let heading = format!("{place} is not what `{command}` prints");
            ui.line(format_args!(
                "{}{}",
                heading.red().bold(),
                exit.unwrap_or_default()
            ));
            words::diff(ui, &output.diff, usize::MAX);
        }
        (None, Some(problem)) => ui.line(format_args!("`{command}`: {}", safe(problem))),
        (None, None) => ui.line(format_args!("not run, for {place}: $ {command}")),
    }
}

fn describe_challenge(ui: &mut Ui, link: &LinkResult) {
    let outcome = match link.challenge {
        None => return,
        Some(Challenge::Caught) => "caught".green().to_string(),
        Some(Challenge::Survived) => "survived".red().bold().to_string(),
        Some(Challenge::Untried) => {
            let why =
                "it takes a pass, and a break of anchored code that builds and does not crash";
            ui.line(format_args!("    {}: {why}", "untried".yellow()));
            return;
        }
    };
    for tried in &link.breaks {
        ui.line(format_args!("    {outcome}: {}", safe(&tried.to_string())));
    }
}

fn link_outcome(link: &LinkResult) -> String {
    if let Some(reason) = link.reason {
        let withdrawal = link
            .recorded
            .map(|id| format!(", so {id} withdraws its last pass"));
        let withdrawal = withdrawal.unwrap_or_default();
        let shown = link.result.filter(|&result| result != TestResult::Skipped);
        let shown = shown
            .map(|result| format!("{result}, but "))
            .unwrap_or_default();
        return format!("{shown}{}: {reason}{withdrawal}", "proves nothing".yellow());
    }
    let Some(result) = link.result else {
        return String::new();
    };
    let result = result.style(style(result));
    match link.recorded {
        Some(id) => format!("{result}, recorded as {id}"),
        None => format!("{result}, as before"),
    }
}
