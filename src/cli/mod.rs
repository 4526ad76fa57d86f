//! The command line. A command parses its arguments, calls one operation, and shows the result.

mod alarms;
mod args;
mod commands;
mod help;
mod ui;
mod words;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::ColorChoice;
use clap::{CommandFactory, FromArgMatches, Parser};
use serde::Serialize;

use crate::cli::commands::Command;
use crate::cli::ui::Ui;
use crate::error::{Code, Error, Result};
use crate::ops::place::PathOrigin;
use crate::ops::{self, Workspace};
use crate::report::{Diagnostics, ReportFormat};
use crate::text::joined;

/// Keep claims about a repository tied to evidence, and learn when the evidence stops holding
#[derive(Parser)]
#[command(name = "git-claims", bin_name = "git claims", version)]
#[command(max_term_width = 110, after_help = AFTER_HELP)]
struct Cli {
    /// Run as if started in this directory
    #[arg(short = 'C', value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    #[arg(global = true, help_heading = GLOBAL)]
    directory: Option<PathBuf>,
    /// The catalog to use instead of claims.json at the repository's root
    #[arg(long, value_name = "PATH", env = "CLAIMS_CATALOG")]
    #[arg(hide_env_values = true, global = true, help_heading = GLOBAL)]
    catalog: Option<OsString>,
    /// Print the result, or the error, as one JSON value
    #[arg(long, global = true, help_heading = GLOBAL)]
    json: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    #[arg(global = true, help_heading = GLOBAL)]
    color: clap::ColorChoice,
    #[command(subcommand)]
    command: Command,
}

const GLOBAL: &str = "Global options";
const AFTER_HELP: &str = "\
To begin:
  git claims audit
  git claims add --from README.md:3 --evidence src/net.rs#retry --verdict
  git claims recheck

Exit status: 0 if it holds, 1 if it does not or could not be shown to, 2 if there is no answer.";

const EXIT_NO: u8 = 1;
const EXIT_NO_ANSWER: u8 = 2;

/// What a command found, for its exit status.
enum Answer {
    Yes,
    No,
    /// There is no answer, but what was printed helps to see why. As JSON it holds the error.
    Failed(Error),
}

impl From<bool> for Answer {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

/// A result as JSON, with the reason why it is no answer if there is one.
#[derive(Serialize)]
struct WithError<'r, T> {
    #[serde(flatten)]
    result: &'r T,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'r Error>,
}

impl<'r, T> WithError<'r, T> {
    fn new(result: &'r T, answer: &'r Answer) -> Self {
        let error = match answer {
            Answer::Failed(error) => Some(error),
            Answer::Yes | Answer::No => None,
        };
        Self { result, error }
    }
}

pub fn run() -> ExitCode {
    let matches = help::grouped(Cli::command()).try_get_matches();
    let cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) => return usage(&error),
    };
    let color = match cli.color {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
    };
    let mut ui = Ui::new(cli.json, color);
    match execute(cli, &mut ui) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(EXIT_NO),
        Ok(Answer::Failed(_)) if ui.json => ExitCode::from(EXIT_NO_ANSWER),
        Ok(Answer::Failed(error)) | Err(error) => fail(&mut ui, &error),
    }
}

/// Runs the command, and prints its result and then its warnings and hints.
fn execute(cli: Cli, ui: &mut Ui) -> Result<Answer> {
    if let Some(directory) = &cli.directory {
        std::env::set_current_dir(directory)
            .map_err(|cause| Error::io("enter", directory, &cause))?;
    }
    let named = cli.catalog.filter(|path| !path.is_empty());
    let catalog = cli.command.catalog().or(named.map(PathBuf::from));
    let wants_setup_reminder = cli.command.wants_setup_reminder();

    let mut workspace = None;
    let answer = cli.command.run(ui, || {
        let opened = open_here(catalog.as_deref())?;
        Ok(&*workspace.insert(opened))
    });
    let flushed = match answer {
        Ok(_) => written(ui.flush()),
        Err(_) => Ok(()),
    };
    ui.show_asides(workspace.iter().flat_map(Workspace::take_notices).collect());
    if let Some(ws) = &workspace
        && wants_setup_reminder
        && answer.is_ok()
    {
        ops::init::remind_once(ws);
        ui.show_asides(ws.take_notices());
    }
    flushed.and(answer)
}

fn open_here(catalog: Option<&Path>) -> Result<Workspace> {
    let here = std::env::current_dir()
        .map_err(|cause| Error::io("read", Path::new("the current directory"), &cause))?;
    Workspace::open(&here, PathOrigin::CurrentDirectory, catalog)
}

/// Gives stdout to the report, and sends the account in words to stderr.
fn print_report(ui: &mut Ui, format: ReportFormat, diagnostics: &Diagnostics) -> Result<()> {
    ui.divert();
    written(ui.raw(format.render(diagnostics).as_bytes()))
}

/// A reader that has closed the pipe has what it wanted.
fn written(result: std::io::Result<()>) -> Result<()> {
    match result {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write to", Path::new("standard output"), &cause))
        }
        _ => Ok(()),
    }
}

fn fail(ui: &mut Ui, error: &Error) -> ExitCode {
    ui.error(error);
    // There is nowhere left to report a failure to write.
    let _ = ui.flush();
    ExitCode::from(EXIT_NO_ANSWER)
}

/// Shows the help, the version, or what is wrong with the arguments.
fn usage(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() {
        let _ = error.print();
        return ExitCode::SUCCESS;
    }
    // The arguments did not parse, so the flag has to be looked for by hand.
    let mut flags = std::env::args_os().take_while(|arg| arg != "--");
    if !flags.any(|flag| flag == "--json") {
        let _ = error.print();
        return ExitCode::from(EXIT_NO_ANSWER);
    }
    let text = error.to_string();
    let first_paragraph = text.split("\n\n").next().unwrap_or_default();
    let lines = first_paragraph.trim_start_matches("error: ").lines();
    let message = joined(lines.map(str::trim), " ");
    let error = Code::Usage.error(message, "See `git claims help COMMAND`.");
    fail(&mut Ui::new(true, ColorChoice::Never), &error)
}
