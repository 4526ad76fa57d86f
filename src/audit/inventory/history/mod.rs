//! What the repository once had. That tells a name of ours that is gone from someone else's.

mod dropped_uses;
mod edits;
mod moved;
mod removed_names;
mod renames;

use std::cmp::Reverse;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::edits::Edits;
use super::{DefinitionKind, Inventory};
use crate::code::paths::name_of;
use crate::repo::{Cache, Commit, ObjectId, Repo, Snapshot};
use crate::text::counted;

/// A name that went earlier than this has mostly left the documents too.
const MAX_COMMITS: usize = 1000;
/// Merged branches are read for this many of the latest commits, since reading them all would
/// double the time that history takes.
const MAX_MERGES: usize = 200;
/// A longer branch is another project's history that was merged in.
const MAX_BRANCH_COMMITS: usize = 200;
/// Old versions are read up to this many times the size of today's source, so that history costs
/// about as much as parsing does.
const BUDGET_FACTOR: usize = 3;
/// A small project gets this much all the same, which takes a fraction of a second.
const MIN_BUDGET_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RemovedKind {
    File,
    /// The old version of the file was parsed, and had this definition.
    Definition(DefinitionKind),
    /// The code had the word. That is no ground for saying that anything was removed.
    Word,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Removal {
    pub was: RemovedKind,
    pub name: String,
    pub path: String,
    /// The commit that removed it. `None` for a change that is not committed.
    pub commit: Option<String>,
    /// For a file, the path that now has its content, or most of it.
    pub moved_to: Option<String>,
}

impl Removal {
    pub fn is_file(&self) -> bool {
        self.was == RemovedKind::File
    }
}

/// What one commit did to one file.
struct FileChange {
    /// `None` for what is not committed.
    commit: Option<ObjectId>,
    path: String,
    old: Option<ObjectId>,
    new: Option<ObjectId>,
}

impl FileChange {
    fn file_name(&self) -> &str {
        name_of(&self.path)
    }

    fn removal(&self, was: RemovedKind, name: String) -> Removal {
        Removal {
            was,
            name,
            path: self.path.clone(),
            commit: self.commit.map(|id| id.to_string()),
            moved_to: None,
        }
    }
}

/// The files that the latest commits changed. That can be read while the code is.
pub(super) struct Past<'r> {
    repo: &'r Repo,
    commit_count: usize,
    /// Those of the main line, and then those of the branches that it merged.
    changes: Vec<FileChange>,
    on_main_line: usize,
}

impl<'r> Past<'r> {
    pub fn read(repo: &'r Repo, snapshot: Snapshot, tip: Option<Commit>) -> Self {
        let ancestors = tip.into_iter().flat_map(|tip| repo.first_parents(tip));
        let commits: Vec<Commit> = ancestors.take(MAX_COMMITS).collect();
        let cache = repo.cache_of_changes();
        let mut changes = changes(repo, &cache, snapshot, &commits);
        let on_main_line = changes.len();
        changes.extend(changes_on_merged_branches(repo, &cache, &commits));
        Self {
            repo,
            commit_count: commits.len(),
            changes,
            on_main_line,
        }
    }

    /// Adds what was removed or moved. `present` are the snapshot's files.
    pub fn add_to(
        &self,
        inventory: &mut Inventory,
        present: &[(String, ObjectId)],
        source_bytes: usize,
    ) {
        let repo = self.repo;
        let main_line = &self.changes[..self.on_main_line];
        let budget = (source_bytes * BUDGET_FACTOR).max(MIN_BUDGET_BYTES);
        let edits = Edits::new(repo);
        let (files, names) = rayon::join(
            || renames::removed_files(repo, &self.changes, present, budget),
            || removed_names::find(&edits, main_line, inventory, budget),
        );
        inventory.removals = files;
        inventory.removals.extend(names.removals);
        moved::mark(&mut inventory.definitions, &names.departures);
        dropped_uses::mark(&edits, main_line, &mut inventory.wiring.dead);
        if !names.is_complete || self.commit_count == MAX_COMMITS || repo.is_shallow() {
            inventory.limits.push(format!(
                "History was read for {}, and {}. \
                 What was removed earlier may be taken for another project's name.",
                counted(self.commit_count, "commit"),
                counted(names.versions_read, "old file version")
            ));
        }
    }
}

/// Newest first, beginning with what the snapshot changes in the newest commit.
fn changes(repo: &Repo, cache: &Cache, snapshot: Snapshot, commits: &[Commit]) -> Vec<FileChange> {
    let after = |(index, older): (usize, &Commit)| {
        let newer = index.checked_sub(1).map(|index| &commits[index]);
        let new_snapshot = newer.map_or(snapshot, |newer| newer.snapshot);
        let commit = newer.map(|newer| newer.id);
        changes_between(repo, cache, older.snapshot, new_snapshot, commit)
    };
    commits
        .par_iter()
        .enumerate()
        .flat_map_iter(after)
        .collect()
}

/// A file that came and went on a branch never shows among the first parents.
fn changes_on_merged_branches(repo: &Repo, cache: &Cache, main_line: &[Commit]) -> Vec<FileChange> {
    let mut seen: FxHashSet<ObjectId> = main_line.iter().map(|commit| commit.id).collect();
    let mut merged = Vec::new();
    // Oldest first, so that each branch ends where it left the main line or an earlier branch.
    for merge in main_line.iter().take(MAX_MERGES).rev() {
        let tip = merge.parents.get(1).and_then(|&parent| repo.commit(parent));
        let branch = tip.into_iter().flat_map(|tip| repo.first_parents(tip));
        merged.extend(
            branch
                .take_while(|commit| seen.insert(commit.id))
                .take(MAX_BRANCH_COMMITS),
        );
    }
    merged.retain(|commit| commit.parents.len() == 1);
    merged.sort_by_key(|commit| Reverse(commit.time));
    merged.truncate(MAX_COMMITS);
    let of_commit = |commit: &Commit| match repo.commit(commit.parents[0]) {
        Some(parent) => changes_between(
            repo,
            cache,
            parent.snapshot,
            commit.snapshot,
            Some(commit.id),
        ),
        None => Vec::new(),
    };
    merged.par_iter().flat_map_iter(of_commit).collect()
}

fn changes_between(
    repo: &Repo,
    cache: &Cache,
    old: Snapshot,
    new: Snapshot,
    commit: Option<ObjectId>,
) -> Vec<FileChange> {
    let change = |(path, old, new)| FileChange {
        commit,
        path,
        old,
        new,
    };
    let changed = repo.changed_paths(cache, old, new);
    changed.into_iter().map(change).collect()
}
