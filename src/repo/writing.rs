//! The few changes that we make to a repository: to its rule files, its config and its index.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::command::GitRun;
use super::{ByteSlice, Repo};
use crate::atomic;
use crate::error::{Code, Error, Result};

/// Appends the lines that a file lacks, and says whether there were any.
pub fn ensure_lines(path: &Path, lines: &[String]) -> Result<bool> {
    if std::fs::read(path).is_ok_and(|old| lines.iter().all(|line| has_line(&old, line))) {
        return Ok(false);
    }
    refuse_link(path)?;
    append_missing(path, lines).map_err(|cause| Error::io("write", path, &cause))?;
    Ok(true)
}

fn has_line(text: &[u8], line: &str) -> bool {
    text.lines().any(|known| known == line.as_bytes())
}

/// Reads the file again under a lock, so that two processes do not both add a line.
fn append_missing(path: &Path, lines: &[String]) -> std::io::Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let mut file = std::fs::File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)?;
    file.lock()?;
    let mut old = Vec::new();
    file.read_to_end(&mut old)?;
    let mut added = String::new();
    if !old.is_empty() && !old.ends_with(b"\n") {
        added.push('\n');
    }
    for line in lines.iter().filter(|line| !has_line(&old, line)) {
        added.push_str(line);
        added.push('\n');
    }
    file.write_all(added.as_bytes())
}

/// Takes a line out of a file, and says whether it was there. An emptied file is removed.
pub fn remove_line(path: &Path, line: &str) -> Result<bool> {
    let old = std::fs::read(path).unwrap_or_default();
    let new: Vec<u8> = old
        .lines_with_terminator()
        .filter(|known| known.trim_ascii_end() != line.as_bytes())
        .flatten()
        .copied()
        .collect();
    if new == old {
        return Ok(false);
    }
    refuse_link(path)?;
    let written = if new.is_empty() {
        std::fs::remove_file(path)
    } else {
        atomic::write(path, &new)
    };
    written
        .map(|()| true)
        .map_err(|cause| Error::io("write", path, &cause))
}

/// A committed link could point at any file of the user's.
fn refuse_link(path: &Path) -> Result<()> {
    if path.is_symlink() {
        return Err(Code::Refused.error(
            format!("{} is a symbolic link", path.display()),
            "Replace it with a plain file.",
        ));
    }
    Ok(())
}

/// A pattern for an ignore file that matches exactly this path.
pub fn literal_pattern(path: &str) -> String {
    let mut pattern = String::from("/");
    for c in path.chars() {
        if matches!(c, '\\' | '*' | '?' | '[') {
            pattern.push('\\');
        }
        pattern.push(c);
    }
    pattern
}

impl Repo {
    /// A file such as `exclude`, whose rules apply to this clone alone.
    pub fn info_file(&self, name: &str) -> PathBuf {
        self.common_dir().join("info").join(name)
    }

    /// Changes go through git itself, so that its locks and formats are kept.
    pub fn run_git<S: AsRef<std::ffi::OsStr>>(&self, arguments: &[S]) -> Result<()> {
        GitRun::new(&self.here, arguments)?.stdout().map(drop)
    }

    /// Undoes [`Self::first_time`], and says whether there was anything to undo.
    pub fn forget(&self, name: &str) -> bool {
        std::fs::remove_file(self.common_dir().join("claims").join(name)).is_ok()
    }

    /// True only the first time that it is asked about this name in this clone.
    pub fn first_time(&self, name: &str) -> bool {
        let folder = self.common_dir().join("claims");
        std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::File::create_new(folder.join(name)))
            .is_ok()
    }
}
