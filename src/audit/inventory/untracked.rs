//! The paths that a repository leaves out on purpose: what git ignores, and what submodules hold.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};

use super::text_of;
use crate::repo::{ObjectId, Repo};

/// Patterns as `.gitignore` has them, and the file that they come from.
#[derive(Clone, Serialize, Deserialize)]
pub struct UntrackedPaths {
    pub source: String,
    patterns: Vec<String>,
}

pub(super) fn read(repo: &Repo, paths: &[(String, ObjectId)]) -> Vec<UntrackedPaths> {
    let mut lists = Vec::new();
    for (path, blob) in paths {
        let pattern_in: fn(&str) -> Option<&str> = match path.rsplit('/').next() {
            Some(".gitignore") => |line| Some(line),
            Some(".gitmodules") => submodule_path,
            _ => continue,
        };
        let text = text_of(repo, *blob).unwrap_or_default();
        lists.push(UntrackedPaths {
            source: path.clone(),
            patterns: text
                .lines()
                .filter_map(pattern_in)
                .map(String::from)
                .collect(),
        });
    }
    lists
}

fn submodule_path(line: &str) -> Option<&str> {
    let (key, value) = line.split_once('=')?;
    (key.trim() == "path").then_some(value.trim())
}

impl UntrackedPaths {
    /// With its final slash, or empty at the root.
    pub fn folder(&self) -> &str {
        &self.source[..self.source.rfind('/').map_or(0, |slash| slash + 1)]
    }

    /// It takes paths from [`Self::folder`].
    pub fn matcher(&self) -> Gitignore {
        let mut builder = GitignoreBuilder::new("");
        for pattern in &self.patterns {
            // Git too passes over a pattern that it cannot read.
            let _ = builder.add_line(None, pattern);
        }
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    }
}
