//! A commit's files in a temporary folder.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::{Code, Error, Result};
use crate::repo::{ObjectId, Repo};

/// Installed dependencies, which are lent from the working tree because nothing here downloads.
const LENT: [&str; 3] = ["node_modules", ".venv", "venv"];

pub struct Checkout(TempDir);

pub fn temporary_folder() -> Result<TempDir> {
    tempfile::Builder::new()
        .prefix("git-claims-")
        .tempdir()
        .map_err(|cause| Error::io("create a folder in", &std::env::temp_dir(), &cause))
}

impl Checkout {
    /// A clone that shares the objects, so that tests which call git work and the repository gains no worktree.
    pub fn new(repo: &Repo, commit: ObjectId, files: &[String]) -> Result<Self> {
        let checkout = Self(temporary_folder()?);
        let git = |arguments: &[&std::ffi::OsStr]| {
            let output = crate::process::command("git")
                .args(["-c", "core.hooksPath=none"])
                .args(arguments)
                .output();
            let output = output.map_err(|cause| Error::io("run", Path::new("git"), &cause))?;
            let message = format!(
                "cannot check out {commit}: {}",
                String::from_utf8_lossy(&output.stderr).trim()
            );
            if output.status.success() {
                Ok(())
            } else {
                Err(Code::Repository.error(message, "Check it out yourself, and leave out --at."))
            }
        };
        let root = checkout.root();
        git(&[
            "clone".as_ref(),
            "-qn".as_ref(),
            "--shared".as_ref(),
            "--".as_ref(),
            repo.common_dir().as_ref(),
            root.as_ref(),
        ])?;
        git(&[
            "-C".as_ref(),
            root.as_ref(),
            "checkout".as_ref(),
            "-q".as_ref(),
            commit.to_string().as_ref(),
        ])?;

        let manifests = files
            .iter()
            .filter(|path| path.ends_with("package.json") || path.ends_with("pyproject.toml"));
        for folder in manifests
            .filter_map(|path| Path::new(path).parent())
            .chain([Path::new("")])
        {
            for lent in LENT.iter().map(|name| folder.join(name)) {
                if let Some(installed) = repo
                    .root()
                    .ok()
                    .map(|working| working.join(&lent))
                    .filter(|installed| installed.is_dir())
                {
                    // Without the link, the run says that the dependencies are missing.
                    #[cfg(unix)]
                    let _ = std::os::unix::fs::symlink(installed, root.join(&lent));
                    #[cfg(windows)]
                    let _ = std::os::windows::fs::symlink_dir(installed, root.join(&lent));
                }
            }
        }
        Ok(checkout)
    }

    pub fn root(&self) -> PathBuf {
        self.0.path().join("checkout")
    }
}
