//! Reads each test's result from what a runner wrote or printed, one format to a file.

pub mod ctest;
mod files;
mod go;
mod jest;
mod junit;
mod libtest;
mod node;
mod rspec;
mod trx;
mod vitest;
mod xml;

use std::path::{Path, PathBuf};

pub use self::files::{Earlier, read_reports, reports_at};
pub(super) use self::vitest::unhandled_errors;
use super::case::Report;
use crate::text::{clipped, read};

/// Enough of the output to show a failure, and little enough to store with an audit.
const TAIL_LINES: usize = 30;
const TAIL_LINE_CHARS: usize = 300;

/// How a test command tells of each test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    Libtest,
    GoEvents,
    Jest,
    Node,
    Junit,
    Trx,
    Rspec,
    Ctest,
    /// The command is the user's, or a script's. It may tell in any of these ways, or not at all.
    #[default]
    Undeclared,
}

impl Format {
    /// `report` is the file or folder that the command wrote, and `output` is what it printed. A
    /// report that is missing or cut short has no cases.
    pub fn read(self, report: &Path, output: &str) -> Report {
        let written = || read(report).unwrap_or_default();
        let either = |formats: [Self; 2]| formats.map(|format| format.read(report, output));
        match self {
            Self::Libtest => libtest::parse(output),
            Self::GoEvents => go::parse(output),
            Self::Ctest => Report::of(ctest::read(report)),
            Self::Junit | Self::Trx if report.is_dir() => {
                let files = files_in(report);
                files.iter().map(|file| self.read(file, "")).collect()
            }
            Self::Jest => jest::parse(&written()),
            Self::Node => node::parse(&written()),
            Self::Rspec => rspec::parse(&written()),
            Self::Trx => trx::parse(&written()).unwrap_or_default(),
            Self::Junit => junit::parse(&written()).unwrap_or_default(),
            Self::Undeclared if report.exists() => {
                Report::from_iter(either([Self::Jest, Self::Junit]))
            }
            Self::Undeclared => Report::from_iter(either([Self::Libtest, Self::GoEvents])),
        }
    }
}

/// The files directly in a folder, by name.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    files.retain(|path| path.is_file());
    files.sort();
    files
}

/// The end of a command's output, as a person would want to read it.
pub fn tail(output: &str) -> String {
    let last_first = output.trim_end().lines().rev();
    let mut lines: Vec<String> = last_first.filter_map(readable).take(TAIL_LINES).collect();
    lines.reverse();
    lines.join("\n")
}

fn readable(line: &str) -> Option<String> {
    if let Some(event) = go::Event::parse(line) {
        return event.printed();
    }
    let plain = anstream::adapter::strip_str(line).to_string();
    Some(clipped(&plain, TAIL_LINE_CHARS).into_owned())
}
