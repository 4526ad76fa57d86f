//! Finds the folders of a repository that hold a project.

use std::path::{Path, PathBuf};

use super::command::Command;
use super::execution::Suite;
use super::runners::Runner;
use crate::code::{FileClass, paths};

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

    /// Those of the projects that are not vendored, generated or examples.
    pub fn own_projects(&self, manifests: &[&str]) -> Vec<&str> {
        let mut folders = self.projects(manifests);
        folders.retain(|folder| FileClass::of(&format!("{folder}/")) == FileClass::Product);
        folders
    }

    /// Those of a runner's own projects that have tests in one of its languages.
    pub fn tested_projects(&self, runner: &dyn Runner) -> Vec<&str> {
        let is_test = |path: &str| runner.covers(path) && FileClass::of(path) == FileClass::Test;
        let mut folders = self.own_projects(runner.manifests());
        folders.retain(|folder| {
            self.files
                .iter()
                .any(|path| lies_in(path, folder) && is_test(path))
        });
        folders
    }

    /// The files at any depth in one of a project's folders.
    pub fn files_in(&self, project: &str, name: &str) -> impl Iterator<Item = &String> {
        let prefix = match project {
            "." => format!("{name}/"),
            _ => format!("{project}/{name}/"),
        };
        self.files
            .iter()
            .filter(move |path| path.starts_with(&prefix))
    }

    /// The project's own script for starting a build tool, or else the tool itself.
    pub fn wrapper_or(&self, folder: &str, wrapper: &str, tool: &str) -> Command {
        if self.has(folder, wrapper) {
            Command::new(format!("./{wrapper}"))
        } else {
            Command::new(tool)
        }
    }

    /// It may be untracked.
    pub fn has(&self, folder: &str, name: &str) -> bool {
        self.root.join(folder).join(name).exists()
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

/// A path's folder, which is `.` at the root, and its name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or((".", path))
}

/// Like [`paths::lies_in`], for a project's folder, which is `.` at the root.
pub fn lies_in(path: &str, folder: &str) -> bool {
    folder == "." || paths::lies_in(path, folder)
}

pub fn may_be_project(folder: &str) -> bool {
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
