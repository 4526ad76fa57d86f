//! What the repository once had. That tells a name of ours that is gone from someone else's.

use std::collections::{HashMap, HashSet};

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use serde::{Deserialize, Serialize};

use super::removed_names::removed_names;
use super::{DefinitionKind, Inventory, is_source, text_of};
use crate::catalog::vocabulary;
use crate::code::FileClass;
use crate::repo::{Commit, ObjectId, Repo, Scope, Snapshot};

/// A name that went earlier than this has mostly left the documents too.
const MAX_COMMITS: usize = 1000;
/// Old versions are read up to this many times the size of today's source, so that history costs
/// about as much as parsing does.
const BUDGET_FACTOR: usize = 3;
/// A small project gets this much all the same, which takes a fraction of a second.
const MIN_BUDGET_BYTES: usize = 8 << 20;
/// Versions are compared in parallel, and the budget is looked at after each batch.
const BATCH: usize = 64;

vocabulary! {
    /// A file, something that was defined, or a word or string that was merely there.
    RemovedKind {
        File = "file",
        Definition = "definition",
        Word = "word",
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Removal {
    pub was: RemovedKind,
    pub name: String,
    pub path: String,
    /// The commit that removed it. `None` for a change that is not committed.
    pub commit: Option<String>,
    /// For a file, the path that now has its content or its name.
    pub moved_to: Option<String>,
}

impl Removal {
    pub fn is_file(&self) -> bool {
        self.was == RemovedKind::File
    }

    pub fn was_defined(&self) -> bool {
        self.was == RemovedKind::Definition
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
        self.path.rsplit('/').next().unwrap_or_default()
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

    /// Whether it replaced or deleted a file in which names are looked for.
    fn has_old_names(&self) -> bool {
        let has_scripts =
            self.path.ends_with("package.json") && FileClass::of(&self.path).is_own_code();
        self.old.is_some() && (has_scripts || is_source(&self.path))
    }
}

/// `present` are the snapshot's files.
pub(super) fn read(
    repo: &Repo,
    snapshot: Snapshot,
    tip: Option<Commit>,
    present: &[(String, ObjectId)],
    source_bytes: usize,
    inventory: &mut Inventory,
) {
    let ancestors = tip.into_iter().flat_map(|tip| repo.first_parents(tip));
    let commits: Vec<Commit> = ancestors.take(MAX_COMMITS).collect();
    let changes = changes(repo, snapshot, &commits);
    add_removed_files(&changes, present, inventory);

    let versions: Vec<&FileChange> = changes
        .iter()
        .filter(|change| change.has_old_names())
        .collect();
    let budget = (source_bytes * BUDGET_FACTOR).max(MIN_BUDGET_BYTES);
    let versions_read = add_removed_names(repo, &versions, budget, &mut inventory.removals);
    mark_moved_definitions(inventory);
    if versions_read < versions.len() || commits.len() == MAX_COMMITS || repo.is_shallow() {
        inventory.limits.push(format!(
            "History was read for {} commits, and {versions_read} old versions of files. \
             What was removed earlier may be taken for another project's name.",
            commits.len()
        ));
    }
}

/// Newest first, beginning with what the snapshot changes in the newest commit.
fn changes(repo: &Repo, snapshot: Snapshot, commits: &[Commit]) -> Vec<FileChange> {
    let after = |(index, older): (usize, &Commit)| {
        let newer = index.checked_sub(1).map(|index| &commits[index]);
        let new_snapshot = newer.map_or(snapshot, |newer| newer.snapshot);
        let commit = newer.map(|newer| newer.id);
        let mut changes = Vec::new();
        // A partial clone may lack old trees, and then history is just shorter.
        let _ = repo.diff(
            older.snapshot,
            new_snapshot,
            &Scope::everything(),
            &mut |path, old, new| {
                changes.push(FileChange {
                    commit,
                    path: path.to_string(),
                    old,
                    new,
                });
            },
        );
        changes
    };
    commits
        .par_iter()
        .enumerate()
        .flat_map_iter(after)
        .collect()
}

fn add_removed_files(
    changes: &[FileChange],
    present: &[(String, ObjectId)],
    inventory: &mut Inventory,
) {
    let by_content: HashMap<ObjectId, &String> =
        present.iter().map(|(path, blob)| (*blob, path)).collect();
    // A commit that deletes a file and adds one of the same name has moved and edited it.
    let mut added = HashMap::new();
    for change in changes {
        if change.old.is_none() && inventory.files.contains(&change.path) {
            added.insert((change.commit, change.file_name()), &change.path);
        }
    }
    let mut seen = HashSet::new();
    for change in changes {
        let (Some(old), None) = (change.old, change.new) else {
            continue;
        };
        if inventory.files.contains(&change.path) || !seen.insert(&change.path) {
            continue;
        }
        let same_content = by_content.get(&old).filter(|_| !old.is_empty_blob());
        let moved_to = same_content.or(added.get(&(change.commit, change.file_name())));
        inventory.removals.push(Removal {
            moved_to: moved_to.map(|path| (*path).clone()),
            ..change.removal(RemovedKind::File, change.path.clone())
        });
    }
}

/// Adds the latest removal of each name, and says how many versions the budget allowed for.
fn add_removed_names(
    repo: &Repo,
    versions: &[&FileChange],
    mut budget: usize,
    removals: &mut Vec<Removal>,
) -> usize {
    let text = |blob: Option<ObjectId>| {
        blob.and_then(|blob| text_of(repo, blob))
            .unwrap_or_default()
    };
    let compare = |change: &&FileChange| {
        let (old, new) = (text(change.old), text(change.new));
        (
            old.len() + new.len(),
            removed_names(&change.path, &old, &new),
        )
    };
    let mut seen = HashSet::new();
    let mut versions_read = 0;
    for batch in versions.chunks(BATCH) {
        let compared: Vec<_> = batch.par_iter().map(compare).collect();
        for (change, (size, names)) in batch.iter().zip(compared) {
            budget = budget.saturating_sub(size);
            for (was, name) in names {
                if seen.insert((was, name.clone())) {
                    removals.push(change.removal(was, name));
                }
            }
        }
        versions_read += batch.len();
        if budget == 0 {
            break;
        }
    }
    versions_read
}

/// A symbol was moved if its name was removed from a file that no longer defines it.
fn mark_moved_definitions(inventory: &mut Inventory) {
    let removed = inventory
        .removals
        .iter()
        .filter(|removal| removal.was_defined());
    let mut left: HashMap<&str, &String> = removed
        .map(|removal| (removal.name.as_str(), &removal.path))
        .collect();
    for definition in &inventory.definitions {
        if left.get(definition.name.as_str()) == Some(&&definition.path) {
            left.remove(definition.name.as_str());
        }
    }
    for definition in &mut inventory.definitions {
        if definition.kind == DefinitionKind::Symbol {
            definition.moved_from = left
                .get(definition.name.as_str())
                .map(|path| (*path).clone());
        }
    }
}
