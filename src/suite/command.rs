//! One command of a suite.

use std::fmt::{self, Display};
use std::path::Path;
use std::time::Duration;

use crate::error::Result;
use crate::process::{Finished, supervise};
use crate::text::{joined, shell_word};

/// In an argument or a variable, stands for the path that the runner should report to.
pub const REPORT: &str = "{report}";

/// Asks for output that is the same everywhere, and for no waiting on a person.
const PLAIN_OUTPUT: [(&str, &str); 4] = [
    ("CI", "true"),
    ("NO_COLOR", "1"),
    ("CARGO_TERM_COLOR", "never"),
    ("CARGO_TERM_QUIET", "false"),
];

#[derive(Clone, Debug)]
pub struct Command {
    program: String,
    arguments: Vec<String>,
    variables: Vec<(&'static str, String)>,
}

impl Command {
    pub fn new(program: impl Into<String>) -> Self {
        Self {
            program: program.into(),
            arguments: Vec::new(),
            variables: Vec::new(),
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

    pub fn env(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub fn execute(&self, folder: &Path, report: &Path, limit: Duration) -> Result<Finished> {
        let fill = |text: &String| text.replace(REPORT, &report.to_string_lossy());
        let mut process = crate::process::command(&self.program);
        process.args(self.arguments.iter().map(fill));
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
        f.write_str(&joined(shown.map(|word| shell_word(word)), " "))
    }
}
