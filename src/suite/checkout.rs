//! A commit's files in a temporary folder, and what a checkout lacks.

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
/// How `git ls-files --stage` begins the entry of a submodule.
const SUBMODULE_MODE: &str = "160000 ";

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
        clone_at(repo.common_dir(), &commit.to_string(), &root)?;
        if let Ok(working) = repo.root() {
            lend_submodules(working, &root);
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

fn clone_at(source: &Path, commit: &str, root: &Path) -> Result<()> {
    let mut clone = git();
    clone.args(["clone", "-qn", "--shared", "--"]);
    clone.arg(source).arg(root);
    finish(clone, commit)?;

    let mut switch = git();
    switch.arg("-C").arg(root).args(["checkout", "-q", commit]);
    finish(switch, commit)
}

fn finish(mut git: Command, commit: &str) -> Result<()> {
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

/// The path and the commit of each submodule in a checkout's index.
fn submodules(root: &Path) -> Vec<(String, String)> {
    let mut list = git();
    list.arg("-C").arg(root).args(["ls-files", "--stage", "-z"]);
    let entries = list.output().map(|output| output.stdout);
    let submodule = |entry: &str| {
        let (commit, rest) = entry.strip_prefix(SUBMODULE_MODE)?.split_once(' ')?;
        let (_stage, path) = rest.split_once('\t')?;
        Some((path.to_owned(), commit.to_owned()))
    };
    let entries = entries.unwrap_or_default();
    let entries = String::from_utf8_lossy(&entries);
    entries.split('\0').filter_map(submodule).collect()
}

/// Each comes from the working tree's own clone of it.
fn lend_submodules(working: &Path, checkout: &Path) {
    for (path, commit) in submodules(checkout) {
        let (source, folder) = (working.join(&path), checkout.join(&path));
        if clone_at(&source, &commit, &folder).is_ok() {
            lend_submodules(&source, &folder);
        } else {
            // Without it, the run says that the submodule is missing.
            let _ = std::fs::remove_dir_all(folder.join(".git"));
        }
    }
}

/// One of the files or submodules that is not there, as in a sparse checkout or a partial clone.
pub fn missing_part(root: &Path, files: &[String]) -> Option<String> {
    // A name that is not UTF-8 cannot be looked for by its text.
    let mut named = files.iter().filter(|path| !path.contains('\u{FFFD}'));
    if let Some(file) = named.find(|path| root.join(path).symlink_metadata().is_err()) {
        return Some(file.clone());
    }
    submodules(root).into_iter().find_map(|(path, _)| {
        let folder = root.join(&path);
        if !folder.join(".git").exists() {
            return Some(path);
        }
        missing_part(&folder, &[]).map(|inner| format!("{path}/{inner}"))
    })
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
