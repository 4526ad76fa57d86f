//! The reports that a user names, which are JUnit or TRX files, or folders of them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ignore::WalkBuilder;

use super::{junit, trx, xml};
use crate::error::{Code, Result};
use crate::suite::case::Report;
use crate::text::read;

/// Each named file, and the reports at any depth in each named folder.
pub fn reports_at(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut reports = Vec::new();
    for path in paths {
        if path.is_dir() {
            reports.extend(reports_in(path));
        } else {
            reports.push(path.clone());
        }
    }
    crate::catalog::keep_first(&mut reports);
    reports
}

fn reports_in(folder: &Path) -> Vec<PathBuf> {
    // Git mostly ignores the folders that reports are written to.
    let walk = WalkBuilder::new(folder).standard_filters(false).build();
    let mut files: Vec<PathBuf> = walk.flatten().map(|entry| entry.into_path()).collect();
    files.retain(|file| file.is_file() && may_be_report(file));
    files.sort();
    files
}

/// Other XML, such as coverage, is passed over. What is empty or unreadable may be a report that
/// was never finished, so it is kept, to be refused.
fn may_be_report(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    if extension != "xml" && extension != "trx" {
        return false;
    }
    let root = xml::root(&read(file).unwrap_or_default());
    root.is_none_or(|root| root == trx::ROOT || junit::ROOTS.contains(&root.as_str()))
}

/// Reads all that is named. A folder has to hold a report.
pub fn read_reports(paths: &[PathBuf]) -> Result<Report> {
    let reports = reports_at(paths);
    let holds_one = |path: &Path| reports.iter().any(|report| report.starts_with(path));
    if let Some(empty) = paths.iter().find(|path| path.is_dir() && !holds_one(path)) {
        return Err(Code::NotFound.error(
            format!("{} holds no JUnit or TRX report", empty.display()),
            "Name the folder that the test runner wrote its .xml or .trx files to.",
        ));
    }
    reports.iter().map(|it| read_report(it)).collect()
}

fn read_report(path: &Path) -> Result<Report> {
    let text = read(path)?;
    let (format, parsed) = if xml::root(&text).is_some_and(|root| root == trx::ROOT) {
        ("TRX", trx::parse(&text))
    } else {
        ("JUnit", junit::parse(&text))
    };
    let mut report = parsed.map_err(|malformed| {
        let before = text.bytes().take(malformed.offset);
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        let place = format!("{}:{line}", path.display());
        Code::BadInput.error(
            format!("{place}: this is not a {format} report: {}", malformed.flaw),
            "Name the XML file that the test runner wrote, once it has finished.",
        )
    })?;
    let written = modified(path);
    for case in &mut report.cases {
        case.reported_at = written;
    }
    Ok(report)
}

/// Reports as they were before a command ran. One that is not written again is an earlier run's.
pub struct Earlier(HashMap<PathBuf, Option<SystemTime>>);

impl Earlier {
    pub fn of(reports: impl IntoIterator<Item = PathBuf>) -> Self {
        let with_time = |path: PathBuf| (path.clone(), modified(&path));
        Self(reports.into_iter().map(with_time).collect())
    }

    pub fn was_written_since(&self, report: &Path) -> bool {
        modified(report) != self.0.get(report).copied().flatten()
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}
