//! A commit's files in a temporary folder.

#[cfg(unix)]
use std::os::unix::fs::symlink as link_folder;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as link_folder;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::error::{Code, Error, Result};
use crate::repo::{ObjectId, Repo};

/// Installed dependencies, which are lent from the working tree because nothing here downloads.
const LENT: [&str; 3] = ["node_modules", ".venv", "venv"];
/// Dependencies are installed at the root, or beside one of these.
const MANIFESTS: [&str; 2] = ["package.json", "pyproject.toml"];

pub struct Checkout(TempDir);

pub fn temporary_folder() -> Result<TempDir> {
    tempfile::Builder::new()
        .prefix("git-claims-")
        .tempdir()
        .map_err(|cause| Error::io("create a folder in", &std::env::temp_dir(), &cause))
}

impl Checkout {
    /// A clone that shares the objects, so that tests which call git work and the repository
    /// gains no worktree.
    pub fn new(repo: &Repo, commit: ObjectId, files: &[String]) -> Result<Self> {
        let checkout = Self(temporary_folder()?);
        let root = checkout.root();

        let mut clone = git();
        clone.args(["clone", "-qn", "--shared", "--"]);
        clone.arg(repo.common_dir()).arg(&root);
        finish(clone, commit)?;

        let mut switch = git();
        switch.arg("-C").arg(&root);
        switch.args(["checkout", "-q", &commit.to_string()]);
        finish(switch, commit)?;

        if let Ok(working) = repo.root() {
            lend_dependencies(working, &root, files);
        }
        Ok(checkout)
    }

    pub fn root(&self) -> PathBuf {
        self.0.path().join("checkout")
    }
}

fn git() -> Command {
    let mut git = crate::process::command("git");
    git.args(["-c", "core.hooksPath=none"]);
    git
}

fn finish(mut git: Command, commit: ObjectId) -> Result<()> {
    let output = git
        .output()
        .map_err(|cause| Error::io("run", Path::new("git"), &cause))?;
    if output.status.success() {
        return Ok(());
    }
    let cause = String::from_utf8_lossy(&output.stderr);
    Err(Code::Repository.error(
        format!("cannot check out {commit}: {}", cause.trim()),
        "Check it out yourself, and leave out --at.",
    ))
}

fn lend_dependencies(working: &Path, checkout: &Path, files: &[String]) {
    let folders = files
        .iter()
        .filter(|path| MANIFESTS.iter().any(|name| path.ends_with(name)))
        .filter_map(|path| Path::new(path).parent());
    for folder in folders.chain([Path::new("")]) {
        for name in LENT {
            let installed = working.join(folder).join(name);
            if installed.is_dir() {
                // Without the link, the run says that the dependencies are missing.
                let _ = link_folder(installed, checkout.join(folder).join(name));
            }
        }
    }
}
