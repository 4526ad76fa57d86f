//! The command line. A command parses its arguments, calls one operation, and shows what that returns.

mod args;
mod commands;
mod ui;
mod words;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use commands::Command;
use ui::Ui;

use crate::error::{Code, Error, Result};
use crate::ops::Workspace;

/// Keep claims about a repository tied to evidence, and learn when the evidence stops holding
#[derive(Parser)]
#[command(name = "git-claims", bin_name = "git claims", version, max_term_width = 110, after_help = AFTER_HELP)]
struct Cli {
    /// Run as if started in this directory
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = GLOBAL, value_hint = clap::ValueHint::DirPath)]
    directory: Option<PathBuf>,
    /// The catalog to use instead of claims.json at the repository's root
    #[arg(long, global = true, value_name = "PATH", env = "CLAIMS_CATALOG", hide_env_values = true, help_heading = GLOBAL)]
    catalog: Option<OsString>,
    /// Print the result, or the error, as one JSON value
    #[arg(long, global = true, help_heading = GLOBAL)]
    json: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", ignore_case = true, help_heading = GLOBAL)]
    color: clap::ColorChoice,
    #[command(subcommand)]
    command: Command,
}

const GLOBAL: &str = "Global options";
const AFTER_HELP: &str = "\
To begin:
  git claims add \"Nothing here uses unsafe code\"
  git claims attach 1 --search 'unsafe' --verdict -- src
  git claims recheck

Exit status: 0 if it holds, 1 if it does not or could not be shown to, 2 if there is no answer.";

/// What a command found, for its exit status.
enum Answer {
    Yes,
    No,
    /// There is no answer, but what was printed so far helps to see why. As JSON it holds the error.
    Failed(Error),
}

impl From<bool> for Answer {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

pub fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return usage(&error),
    };
    let color = match cli.color {
        clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
        clap::ColorChoice::Always => anstream::ColorChoice::Always,
        clap::ColorChoice::Never => anstream::ColorChoice::Never,
    };
    let mut ui = Ui::new(cli.json, color);
    let mut workspace = None;
    let answer = execute(cli, &mut ui, &mut workspace);
    let notices = workspace.map(|ws| ws.take_notices()).unwrap_or_default();
    let answer = answer.and_then(|answer| written(ui.flush()).map(|()| answer));
    ui.show_asides(notices);
    match answer {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Ok(Answer::Failed(_)) if ui.json => ExitCode::from(2),
        Ok(Answer::Failed(error)) | Err(error) => fail(&mut ui, &error),
    }
}

fn execute(cli: Cli, ui: &mut Ui, workspace: &mut Option<Workspace>) -> Result<Answer> {
    if let Some(directory) = &cli.directory {
        std::env::set_current_dir(directory)
            .map_err(|cause| Error::io("enter", directory, &cause))?;
    }
    let catalog = cli.command.catalog().or(cli
        .catalog
        .filter(|path| !path.is_empty())
        .map(PathBuf::from));
    let welcomes_hints = cli.command.welcomes_hints();
    let answer = cli.command.run(ui, || {
        Ok(&*workspace.insert(Workspace::open(catalog.as_deref())?))
    })?;
    workspace
        .iter()
        .filter(|_| welcomes_hints)
        .for_each(Workspace::hint_at_init_once);
    Ok(answer)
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
    let _ = ui.flush();
    ExitCode::from(2)
}

fn usage(error: &clap::Error) -> ExitCode {
    let wants_json = std::env::args_os()
        .take_while(|arg| arg != "--")
        .any(|arg| arg == "--json");
    if !error.use_stderr() || !wants_json {
        let _ = error.print();
        return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
    }
    let text = error.to_string();
    let cause = text
        .split("\n\n")
        .next()
        .unwrap_or_default()
        .trim_start_matches("error: ");
    let message = crate::text::joined(cause.lines().map(str::trim), " ");
    fail(
        &mut Ui::new(true, anstream::ColorChoice::Never),
        &Code::Usage.error(message, "See `git claims help COMMAND`."),
    )
}
