//! Reads each test's result from what a runner wrote or printed, one format to a file.

pub mod ctest;
mod go;
mod jest;
mod junit;
mod libtest;
mod rspec;
mod trx;
mod xml;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::case::Case;
use crate::error::{Code, Result};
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
    pub fn read(self, report: &Path, output: &str) -> Vec<Case> {
        let written = || read(report).unwrap_or_default();
        match self {
            Self::Libtest => libtest::parse(output),
            Self::GoEvents => go::parse(output),
            Self::Ctest => ctest::read(report),
            Self::Junit | Self::Trx if report.is_dir() => {
                let files = files_in(report);
                files.iter().flat_map(|file| self.read(file, "")).collect()
            }
            Self::Jest => jest::parse(&written()),
            Self::Rspec => rspec::parse(&written()),
            Self::Trx => trx::parse(&written()).unwrap_or_default(),
            Self::Junit => junit::parse(&written()).unwrap_or_default(),
            Self::Undeclared if report.exists() => [Self::Jest, Self::Junit]
                .map(|format| format.read(report, output))
                .concat(),
            Self::Undeclared => [libtest::parse(output), go::parse(output)].concat(),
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

/// Reads a report that the user named, which is JUnit or TRX.
pub fn read_report(path: &Path) -> Result<Vec<Case>> {
    let text = read(path)?;
    let (format, parsed) = if xml::has_root(&text, trx::ROOT) {
        ("TRX", trx::parse(&text))
    } else {
        ("JUnit", junit::parse(&text))
    };
    parsed.map_err(|malformed| {
        let before = text.bytes().take(malformed.offset);
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        let place = format!("{}:{line}", path.display());
        Code::BadInput.error(
            format!("{place}: this is not a {format} report: {}", malformed.flaw),
            "Name the XML file that the test runner wrote, once it has finished.",
        )
    })
}

/// A report as it was before a command ran. One that is not written again is an earlier run's.
pub struct Watched {
    pub path: PathBuf,
    modified: Option<SystemTime>,
}

impl Watched {
    pub fn new(path: PathBuf) -> Self {
        let modified = modified(&path);
        Self { path, modified }
    }

    pub fn has_changed(&self) -> bool {
        modified(&self.path) != self.modified
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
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
