//! A search that reads nothing finds nothing, which must not pass for an absence.

use std::fmt::{self, Display};

use crate::error::Result;
use crate::repo::{Kind, Repo, Scope, Snapshot};

/// A path or glob of a scope that has nothing to search.
#[derive(Clone, Debug)]
pub enum Unsearchable {
    Catalog(String),
    Absent(String),
    Submodule(String),
    Symlink(String),
    Empty(String),
    NoMatch(String),
}

/// The first part of the scope that has nothing to search, if there is one.
pub fn why_unsearchable(
    repo: &Repo,
    snapshot: Snapshot,
    scope: &Scope,
) -> Result<Option<Unsearchable>> {
    for path in scope.paths() {
        if !repo.has_searchable(snapshot, path.as_bytes())? {
            return Ok(Some(diagnose(repo, snapshot, path.clone())?));
        }
    }
    for (spec, part) in scope.inclusions() {
        if repo.files(snapshot, &part)?.is_empty() {
            return Ok(Some(Unsearchable::NoMatch(spec)));
        }
    }
    Ok(None)
}

fn diagnose(repo: &Repo, snapshot: Snapshot, path: String) -> Result<Unsearchable> {
    let entry = repo.entry(snapshot, &path)?;
    if repo.is_hidden(path.as_bytes()) {
        return Ok(Unsearchable::Catalog(path));
    }
    Ok(match entry.map(|entry| entry.kind) {
        None => Unsearchable::Absent(path),
        Some(Kind::Submodule) => Unsearchable::Submodule(path),
        Some(Kind::Symlink) => Unsearchable::Symlink(path),
        Some(_) => Unsearchable::Empty(path),
    })
}

impl Display for Unsearchable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, why) = match self {
            Self::Catalog(path) => (path, "is the catalog, which searches leave out"),
            Self::Absent(path) => (path, "does not exist, or git ignores it"),
            Self::Submodule(path) => (path, "is a submodule, which searches do not enter"),
            Self::Symlink(path) => (path, "is a symbolic link, which searches do not follow"),
            Self::Empty(path) => (path, "holds no file to search"),
            Self::NoMatch(glob) => return write!(f, "no file matches {glob}"),
        };
        let subject = if path == "." { "the repository" } else { path };
        write!(f, "{subject} {why}")
    }
}
