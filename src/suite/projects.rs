//! Finds the folders of a repository that hold a project.

use std::path::{Path, PathBuf};

use super::execution::Suite;

/// How deep a project may lie. This reaches `packages/NAME`, and few samples.
const MAX_DEPTH: usize = 2;
/// A manifest in one of these is a sample or a dependency. Not every folder of tests is listed,
/// since `e2e` and the like often are projects of their own.
const NOT_PROJECTS: [&str; 7] = [
    "node_modules",
    "examples",
    "fixtures",
    "testdata",
    "vendor",
    "docs",
    "tests",
];

/// A repository's files, and where they are checked out.
pub struct Tree<'a> {
    pub root: &'a Path,
    pub files: &'a [String],
}

impl Tree<'_> {
    /// The folders that hold one of these manifests, each before those inside it. The root is `.`.
    pub fn projects(&self, manifests: &[&str]) -> Vec<&str> {
        let mut folders = Vec::new();
        for path in self.files {
            let (folder, name) = split(path);
            if manifests.contains(&name) && may_be_project(folder) {
                folders.push(folder);
            }
        }
        folders.sort_by_key(|&folder| (folder != ".", folder));
        folders.dedup();
        folders
    }

    pub fn read(&self, folder: &str, name: &str) -> Option<String> {
        crate::text::read(&self.root.join(folder).join(name)).ok()
    }

    /// What has this name in the folder, or else in the nearest one above it. It may be untracked.
    pub fn nearest(&self, folder: &str, name: &str) -> Option<PathBuf> {
        let here = self.root.join(folder);
        here.ancestors()
            .take_while(|above| above.starts_with(self.root))
            .map(|above| above.join(name))
            .find(|path| path.exists())
    }
}

/// A path's folder and name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or((".", path))
}

pub fn lies_in(path: &str, folder: &str) -> bool {
    folder == "." || Path::new(path).starts_with(folder)
}

fn may_be_project(folder: &str) -> bool {
    let is_excluded = |name: &str| NOT_PROJECTS.contains(&name) || name.starts_with('.');
    folder == "." || (folder.split('/').count() <= MAX_DEPTH && !folder.split('/').any(is_excluded))
}

/// The suite of each folder, but for those that an outer project's tests take in already.
pub fn outermost(folders: Vec<&str>, suite_in: impl Fn(&str) -> Option<Suite>) -> Vec<Suite> {
    let mut suites: Vec<Suite> = Vec::new();
    for folder in folders {
        let takes_it_in = |outer: &Suite| outer.test.is_some() && lies_in(folder, &outer.folder);
        if !suites.iter().any(takes_it_in) {
            suites.extend(suite_in(folder));
        }
    }
    suites
}
