//! The files that a change deletes.

use std::collections::BTreeSet;

use super::change::Change;
use super::{Defined, DriftKind};
use crate::audit::inventory::untracked::{self, UntrackedMatcher};
use crate::code::FileClass;
use crate::code::paths::{folders_around, follow};
use crate::error::Result;
use crate::repo::{Kind, Repo, Snapshot};

/// Leaves out a file that git now ignores, since a build or the reader will make it.
pub fn deleted(repo: &Repo, change: &Change) -> Result<Vec<Defined>> {
    let ignored = ignore_rules(repo, change)?;
    let mut deleted = Vec::new();
    for file in change.files.iter().filter(|file| file.is_deleted()) {
        let path = &file.path;
        let is_ours = !matches!(
            FileClass::of(path),
            FileClass::Generated | FileClass::Vendored
        );
        if is_ours && !is_linked(repo, change.new, path) && ignored.keeps_out(path).is_none() {
            deleted.push(Defined {
                kind: DriftKind::File,
                name: path.clone(),
                owners: Vec::new(),
                path: path.clone(),
                line: None,
            });
        }
    }
    Ok(deleted)
}

/// Whether the path now leads through a link or into a submodule, where the file may well be.
pub fn is_linked(repo: &Repo, snapshot: Snapshot, path: &str) -> bool {
    let ends = path.match_indices('/').map(|(slash, _)| slash);
    ends.chain([path.len()]).any(|end| {
        let entry = repo.entry(snapshot, &path[..end]).ok().flatten();
        entry.is_some_and(|entry| matches!(entry.kind, Kind::Symlink | Kind::Submodule))
    })
}

/// Those that could cover a deleted file.
fn ignore_rules(repo: &Repo, change: &Change) -> Result<UntrackedMatcher> {
    let deleted = change.files.iter().filter(|file| file.is_deleted());
    let folders: BTreeSet<&str> = deleted.flat_map(|it| folders_around(&it.path)).collect();
    let mut files = Vec::new();
    for path in folders.iter().filter_map(|it| follow(it, ".gitignore")) {
        if let Some(blob) = repo.file(change.new, &path)? {
            files.push((path, blob));
        }
    }
    Ok(UntrackedMatcher::new(&untracked::read(repo, &files)))
}
