//! A commit's files in a temporary folder, and what a checkout lacks.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::lending::Loan;
use crate::error::{Code, Error, Result};
use crate::repo::{ByteSlice, ObjectId, Repo, Scope, Snapshot};

/// How `git ls-files --stage` begins the entry of a submodule.
const SUBMODULE_MODE: &str = "160000 ";

/// Cargo goes by the times of files, so in a shared folder each tree would run the other's build.
/// These paths are relative to the folder that Cargo is run in.
const OWN_BUILD_FOLDERS: [(&str, &str); 2] = [
    ("CARGO_TARGET_DIR", "target"),
    ("CARGO_BUILD_BUILD_DIR", "target"),
];

pub struct Checkout {
    folder: TempDir,
    /// The user's search paths and build folders, made to lead here and not into the working tree.
    pub variables: Vec<(&'static str, OsString)>,
}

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
        let mut checkout = Self {
            folder: temporary_folder()?,
            variables: OWN_BUILD_FOLDERS
                .map(|(name, path)| (name, path.into()))
                .into(),
        };
        let root = checkout.root();
        clone_at(repo.common_dir(), &commit.to_string(), &root)?;
        if let Ok(working) = repo.root() {
            lend_submodules(working, &root);
            let loan = Loan::new(working, &root);
            loan.lend_dependencies(files);
            checkout.variables.extend(loan.search_paths());
        }
        Ok(checkout)
    }

    /// Makes the files that it was checked out with those of the working tree.
    pub fn take_over(&self, repo: &Repo, own: Snapshot, working: Snapshot) -> Result<()> {
        let mut changes = Vec::new();
        repo.diff(own, working, &Scope::everything(), &mut |path, _, blob| {
            changes.push((path.to_path_lossy().into_owned(), blob.is_some()));
        })?;
        // Removals come first, since a file may have to make way for a folder, or the reverse.
        changes.sort_by_key(|&(_, exists)| exists);
        for (path, exists) in changes {
            let original = repo.root()?.join(&path);
            let failed = |cause| Error::io("copy", &original, &cause);
            if exists {
                let copy = make_room_for_file(&self.root(), &path).map_err(failed)?;
                fs::copy(&original, copy).map_err(failed)?;
            } else {
                make_room(&self.root(), &path).map_err(failed)?;
            }
        }
        Ok(())
    }

    pub fn root(&self) -> PathBuf {
        self.folder.path().join("checkout")
    }
}

/// Takes away the file at a path of a checkout, and any link on the way to it, which a write would
/// follow out of the checkout.
pub fn make_room(root: &Path, path: &Path) -> std::io::Result<PathBuf> {
    let mut whole = root.to_owned();
    for name in path {
        fs::create_dir_all(&whole)?;
        whole.push(name);
        if whole.is_symlink() || whole.is_file() {
            fs::remove_file(&whole)?;
        }
    }
    Ok(whole)
}

/// Likewise, and takes away a folder that stands where the file is to go.
pub fn make_room_for_file(root: &Path, path: &Path) -> std::io::Result<PathBuf> {
    let whole = make_room(root, path)?;
    if whole.is_dir() {
        fs::remove_dir_all(&whole)?;
    }
    Ok(whole)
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
            let _ = fs::remove_dir_all(folder.join(".git"));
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
