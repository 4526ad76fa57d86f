//! One command of a suite.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::Result;
use crate::process::{Finished, supervise};
use crate::text::{joined, shell_word};

/// In an argument or a variable, stands for the path that the runner should report to.
pub const REPORT: &str = "{report}";
/// Likewise, for a temporary folder that lasts as long as the suite's run.
pub const SCRATCH: &str = "{scratch}";

/// Asks for output that is the same everywhere, and for no waiting on a person. `NO_COLOR` is not
/// among them, because it would fail the tests of a program's own colours.
const PLAIN_OUTPUT: [(&str, &str); 3] = [
    ("CI", "true"),
    ("CARGO_TERM_COLOR", "never"),
    ("CARGO_TERM_QUIET", "false"),
];

#[derive(Clone, Debug)]
pub struct Command {
    program: String,
    arguments: Vec<String>,
    /// After the arguments. They only serve this tool, so a person is not shown them.
    unshown: Vec<String>,
    variables: Vec<(&'static str, String)>,
}

impl Command {
    pub fn new(program: impl Into<String>) -> Self {
        Self {
            program: program.into(),
            arguments: Vec::new(),
            unshown: Vec::new(),
            variables: Vec::new(),
        }
    }

    /// A program that on Windows is a script, which is not found without its extension.
    pub fn script(program: &str, extension: &str) -> Self {
        if cfg!(windows) {
            Self::new(format!("{program}.{extension}"))
        } else {
            Self::new(program)
        }
    }

    pub fn arg(mut self, argument: impl Into<String>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn unshown(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.unshown.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn env(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    /// Puts folders ahead of those in an inherited search path.
    pub fn env_path(self, name: &'static str, first: impl Into<Vec<PathBuf>>) -> Self {
        let mut folders = first.into();
        if let Some(inherited) = std::env::var_os(name) {
            folders.extend(std::env::split_paths(&inherited));
        }
        let path = std::env::join_paths(folders).unwrap_or_default();
        self.env(name, path.to_string_lossy())
    }

    pub fn execute(&self, folder: &Path, scratch: &Path, limit: Duration) -> Result<Finished> {
        let fill = |text: &String| {
            text.replace(REPORT, &report_in(scratch).to_string_lossy())
                .replace(SCRATCH, &scratch.to_string_lossy())
        };
        let mut process = crate::process::command(&self.program);
        process.args(self.arguments.iter().chain(&self.unshown).map(fill));
        process.current_dir(folder).envs(PLAIN_OUTPUT);
        for (name, value) in &self.variables {
            process.env(name, fill(value));
        }
        supervise(process, None, limit, &self.to_string())
    }
}

/// As a person would type it, which is without the arguments that ask for a report.
impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = std::iter::once(&self.program).chain(&self.arguments);
        let shown = words.filter(|word| !word.contains(REPORT));
        let quoted = shown.map(|word| shell_word(&word.replace(SCRATCH, "TMP")).into_owned());
        f.write_str(&joined(quoted, " "))
    }
}

/// The file or folder that [`REPORT`] stands for.
pub fn report_in(scratch: &Path) -> PathBuf {
    scratch.join("report")
}
