//! The files that a change deletes, and whether a path in a document means one of them.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::change::{Change, read_text};
use super::{Defined, DriftKind};
use crate::code::FileClass;
use crate::error::Result;
use crate::repo::{Kind, Repo, Snapshot};

pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// With its final slash, or empty at the root.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - base_name(path).len()]
}

/// Leaves out a file that git now ignores, since a build or the reader will make it.
pub fn deleted(repo: &Repo, change: &Change) -> Result<Vec<Defined>> {
    let mut rules = IgnoreRules::default();
    let mut deleted = Vec::new();
    for file in change.files.iter().filter(|file| file.is_deleted()) {
        let path = &file.path;
        let is_ours = !matches!(
            FileClass::of(path),
            FileClass::Generated | FileClass::Vendored
        );
        if is_ours && !is_linked(repo, change.new, path) && !rules.ignore(repo, change.new, path)? {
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

/// The path from the root that a document means by a relative one.
pub fn resolve(document: &str, written: &str) -> String {
    let mut names: Vec<&str> = folder(document).split_terminator('/').collect();
    for name in written.split('/') {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    names.join("/")
}

/// Each folder's `.gitignore`, read once.
#[derive(Default)]
struct IgnoreRules(FxHashMap<String, Gitignore>);

impl IgnoreRules {
    fn ignore(&mut self, repo: &Repo, snapshot: Snapshot, path: &str) -> Result<bool> {
        let inner = path.match_indices('/').map(|(slash, _)| slash + 1);
        for start in [0].into_iter().chain(inner) {
            let (folder, rest) = path.split_at(start);
            if !self.0.contains_key(folder) {
                let rules = read_rules(repo, snapshot, &format!("{folder}.gitignore"))?;
                self.0.insert(folder.to_owned(), rules);
            }
            let matched = self.0[folder].matched_path_or_any_parents(rest, false);
            if matched.is_ignore() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn read_rules(repo: &Repo, snapshot: Snapshot, path: &str) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    if let Some(blob) = repo.file(snapshot, path)? {
        for line in read_text(repo, path, blob)?.lines() {
            // git skips a bad pattern too.
            builder.add_line(None, line).ok();
        }
    }
    Ok(builder.build().unwrap_or_else(|_| Gitignore::empty()))
}
