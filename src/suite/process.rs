//! Runs one command of a suite.

use std::path::Path;
use std::time::Duration;

use super::detect::{Command, REPORT};
use crate::error::Result;
pub use crate::process::Ending;

/// How it ended, and all that it printed.
pub fn execute(
    command: &Command,
    folder: &Path,
    report: &Path,
    limit: Duration,
) -> Result<(Ending, String)> {
    let fill = |text: &String| text.replace(REPORT, &report.to_string_lossy());
    let mut process = crate::process::command(&command.words[0]);
    process
        .args(command.words[1..].iter().map(fill))
        .current_dir(folder);
    process.envs([
        ("CI", "true"),
        ("NO_COLOR", "1"),
        ("CARGO_TERM_COLOR", "never"),
        ("CARGO_TERM_QUIET", "false"),
    ]);
    process.envs(
        command
            .variables
            .iter()
            .map(|(name, value)| (name, fill(value))),
    );
    let finished = crate::process::supervise(process, None, limit, &command.to_string())?;
    Ok((finished.ending, finished.output))
}
