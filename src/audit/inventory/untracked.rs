//! The paths that a repository leaves out on purpose: what git ignores, and what submodules hold.

use std::collections::HashMap;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};

use super::text_of;
use crate::code::paths::{folder_of, folders_around, name_of};
use crate::repo::{ObjectId, Repo};

/// Patterns as `.gitignore` has them, and the file that they come from.
#[derive(Clone, Serialize, Deserialize)]
pub struct UntrackedPaths {
    source: String,
    patterns: Vec<String>,
}

/// By the folder that they apply to, each with the file that it comes from.
pub struct UntrackedMatcher(HashMap<String, Vec<(String, Gitignore)>>);

/// From those of the files that hold such patterns.
pub fn read(repo: &Repo, paths: &[(String, ObjectId)]) -> Vec<UntrackedPaths> {
    let mut lists = Vec::new();
    for (path, blob) in paths {
        let pattern_in: fn(&str) -> Option<&str> = match name_of(path) {
            ".gitignore" => |line| Some(line),
            ".gitmodules" => submodule_path,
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
    fn matcher(&self) -> Gitignore {
        let mut builder = GitignoreBuilder::new("");
        for pattern in &self.patterns {
            // Git too passes over a pattern that it cannot read.
            let _ = builder.add_line(None, pattern);
        }
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    }
}

impl UntrackedMatcher {
    pub fn new(lists: &[UntrackedPaths]) -> Self {
        let mut by_folder: HashMap<String, Vec<_>> = HashMap::new();
        for list in lists {
            let of_folder = by_folder.entry(folder_of(&list.source).into()).or_default();
            of_folder.push((list.source.clone(), list.matcher()));
        }
        Self(by_folder)
    }

    /// The file that keeps this path out of the repository, if one does.
    pub fn keeps_out(&self, path: &str) -> Option<&str> {
        for folder in folders_around(path) {
            // The matcher panics on a path from the root of the disk.
            let rest = path[folder.len()..].trim_start_matches('/');
            for (source, matcher) in self.0.get(folder).into_iter().flatten() {
                if matcher.matched_path_or_any_parents(rest, false).is_ignore() {
                    return Some(source);
                }
            }
        }
        None
    }
}
