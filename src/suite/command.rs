//! One command of a suite.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::Result;
use crate::process::{Ending, Log, supervise_into_log};
use crate::text::{joined, shell_word};

/// In an argument or a variable, stands for the path that the runner should report to.
pub const REPORT: &str = "{report}";
/// Likewise, for a temporary folder that lasts as long as the suite's run.
pub const SCRATCH: &str = "{scratch}";

/// The variable that gives [`REPORT`] to a script of ours that a runner loads.
pub const REPORT_VARIABLE: &str = "GIT_CLAIMS_REPORT";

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
    /// Folders to put ahead of those in an inherited search path.
    search_paths: Vec<(&'static str, Vec<PathBuf>)>,
}

impl Command {
    pub fn new(program: impl Into<String>) -> Self {
        Self {
            program: program.into(),
            arguments: Vec::new(),
            unshown: Vec::new(),
            variables: Vec::new(),
            search_paths: Vec::new(),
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
    pub fn env_path(mut self, name: &'static str, first: impl Into<Vec<PathBuf>>) -> Self {
        self.search_paths.push((name, first.into()));
        self
    }

    /// The variables in `inherited` take the place of those that this process has.
    pub fn execute(
        &self,
        folder: &Path,
        scratch: &Path,
        inherited: &[(&str, OsString)],
        limit: Duration,
    ) -> Result<(Ending, Log)> {
        let fill = |text: &str| {
            text.replace(REPORT, &report_in(scratch).to_string_lossy())
                .replace(SCRATCH, &scratch.to_string_lossy())
        };
        let program = &self.program;
        // By itself, Windows finds no script such as `pnpm.cmd`, and ignores the command's folder.
        #[cfg(windows)]
        let program = which::which_in(program, Some(search_path("PATH", &[], inherited)), folder)
            .unwrap_or_else(|_| program.into());
        let mut process = crate::process::command(program);
        process.args(
            self.arguments
                .iter()
                .chain(&self.unshown)
                .map(|it| fill(it)),
        );
        process.current_dir(folder).envs(PLAIN_OUTPUT);
        process.envs(inherited.iter().cloned());
        for (name, value) in &self.variables {
            process.env(name, fill(value));
        }
        for (name, first) in &self.search_paths {
            let path = search_path(name, first, inherited);
            process.env(name, fill(&path.to_string_lossy()));
        }
        supervise_into_log(process, limit, &self.to_string())
    }
}

fn search_path(name: &str, first: &[PathBuf], inherited: &[(&str, OsString)]) -> OsString {
    let given = inherited.iter().find(|(other, _)| *other == name);
    let rest = given.map_or_else(|| std::env::var_os(name), |(_, value)| Some(value.clone()));
    let rest = rest.iter().flat_map(std::env::split_paths);
    std::env::join_paths(first.iter().cloned().chain(rest)).unwrap_or_default()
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
