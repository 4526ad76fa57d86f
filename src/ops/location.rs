//! Where the catalog really is, when the way to it leads through symbolic links.

use std::path::{Path, PathBuf};

use crate::error::{Code, Result};
use crate::repo::Repo;

/// The file that a path leads to, which need not exist yet.
///
/// A write must reach the file behind a link, not replace the link. But anyone can commit a link,
/// so a path that starts in the working tree has to end there.
pub(super) fn real_path(repo: &Repo, named: &Path) -> Result<PathBuf> {
    let real = behind_links(named);
    let (Ok(root), Ok(inside)) = (repo.root(), repo.path_from_root(named)) else {
        return Ok(real);
    };
    let is_linked = Path::new(&inside)
        .ancestors()
        .any(|part| root.join(part).is_symlink());
    if is_linked && real.is_symlink() {
        return Err(Code::NotFound.error(
            format!("{inside} is a symbolic link that leads to no file"),
            "Bring back the file that it led to, or remove the link.",
        ));
    }
    if is_linked && !is_in_working_tree(root, &real) {
        return Err(Code::Refused.error(
            format!("a symbolic link leads {inside} out of this repository's files"),
            "Put the file in the place of the link. A catalog can also be named with --catalog.",
        ).with_tool_hint("Put the file in the place of the link."));
    }
    Ok(real)
}

fn behind_links(path: &Path) -> PathBuf {
    if let Ok(real) = dunce::canonicalize(path) {
        return real;
    }
    if let (Some(folder), Some(name)) = (path.parent(), path.file_name())
        && let Ok(real_folder) = dunce::canonicalize(folder)
    {
        return real_folder.join(name);
    }
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Neither the git directory nor a repository inside this one has its history here.
fn is_in_working_tree(root: &Path, real: &Path) -> bool {
    let is_foreign = |part: &Path| {
        let name = part.file_name().unwrap_or_default();
        name.eq_ignore_ascii_case(".git") || part.join(".git").exists()
    };
    let mut below_root = real.ancestors().take_while(|part| *part != root);
    real.starts_with(root) && !below_root.any(is_foreign)
}
