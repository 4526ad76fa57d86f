//! Running git itself, for what gix cannot do.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output};

use super::ByteSlice;
use crate::error::{Code, Error, Result};

/// How a git command ended.
pub(super) struct GitRun {
    subcommand: String,
    output: Output,
}

impl GitRun {
    /// Git inherits our environment, so in the same folder it finds the same repository.
    pub fn new<S: AsRef<OsStr>>(folder: &Path, arguments: &[S]) -> Result<Self> {
        let output = Command::new("git")
            .current_dir(folder)
            .env("GIT_NO_LAZY_FETCH", "1")
            .args(["--literal-pathspecs", "--no-replace-objects"])
            .args(arguments)
            .output();
        let output = output.map_err(|cause| {
            Error::io("run", Path::new("git"), &cause).with_hint("Check that git is on your PATH.")
        })?;
        let subcommand = arguments[0].as_ref().display().to_string();
        Ok(Self { subcommand, output })
    }

    /// What it printed, or else its complaint as an error.
    pub fn stdout(self) -> Result<Vec<u8>> {
        if self.output.status.success() {
            return Ok(self.output.stdout);
        }
        let complaint = self.output.stderr.trim().as_bstr();
        Err(Code::Repository.error(
            format!("git {} failed: {complaint}", self.subcommand),
            "Deal with what git says, and run this again.",
        ))
    }

    /// For a command with `--quiet`, which says that there is no answer by failing in silence.
    pub fn answer(self) -> Result<Option<Vec<u8>>> {
        let Output { status, stderr, .. } = &self.output;
        let code = status.code();
        if code == Some(1) || (code.is_some_and(|code| code != 0) && stderr.is_empty()) {
            return Ok(None);
        }
        Ok(Some(self.stdout()?.trim_ascii_end().to_owned()))
    }
}
