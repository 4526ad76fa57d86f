//! The files that were deleted, and where each went if it was only renamed.

use std::collections::HashMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FileChange, Removal, RemovedKind};
use crate::audit::inventory::text_of;
use crate::code::FileClass;
use crate::repo::{ObjectId, Repo};

/// A line that more of a commit's new files have is boilerplate. Passing over it keeps the
/// comparison linear.
const MAX_FILES_PER_LINE: usize = 20;

/// The latest removal of each file that is gone. `budget` is how many bytes may be compared.
pub(super) fn removed_files(
    repo: &Repo,
    changes: &[FileChange],
    present: &[(String, ObjectId)],
    mut budget: usize,
) -> Vec<Removal> {
    let by_content: HashMap<ObjectId, &str> = present
        .iter()
        .map(|(path, blob)| (*blob, path.as_str()))
        .collect();
    // Where each path is today. Commits come newest first, so a chain of renames is followed.
    let mut today: HashMap<&str, Option<&str>> = HashMap::new();
    for (path, _) in present {
        today.insert(path, Some(path));
    }
    let mut removals = Vec::new();
    for commit in changes.chunk_by(|a, b| a.commit == b.commit) {
        let is_gone = |it: &&FileChange| it.new.is_none() && !today.contains_key(it.path.as_str());
        let deleted: Vec<&FileChange> = commit.iter().filter(is_gone).collect();
        let renames = renames(repo, &deleted, commit, &mut budget);
        for change in deleted {
            let old = change.old.filter(|old| !old.is_empty_blob());
            let copy = old.and_then(|old| by_content.get(&old).copied());
            let moved_to = copy.or_else(|| *today.get(renames.get(change.path.as_str())?)?);
            today.insert(&change.path, moved_to);
            removals.push(Removal {
                moved_to: moved_to.map(String::from),
                ..change.removal(RemovedKind::File, change.path.clone())
            });
        }
    }
    removals
}

/// For each deleted file, the new one of the same commit that has its content or else its name.
fn renames<'c>(
    repo: &Repo,
    deleted: &[&'c FileChange],
    commit: &'c [FileChange],
    budget: &mut usize,
) -> HashMap<&'c str, &'c str> {
    let mut renames = HashMap::new();
    let added: Vec<&FileChange> = commit.iter().filter(|it| it.old.is_none()).collect();
    if deleted.is_empty() || added.is_empty() {
        return renames;
    }
    let by_name: HashMap<&str, &FileChange> =
        added.iter().map(|&it| (it.file_name(), it)).collect();
    let texts: Vec<String> = added.iter().map(|it| text(repo, it, budget)).collect();
    let new_files = NewFiles::new(&texts);
    for change in deleted {
        let similar = new_files.most_like(&text(repo, change, budget));
        let namesake = by_name.get(change.file_name()).copied();
        if let Some(new) = similar.map(|index| added[index]).or(namesake) {
            renames.insert(change.path.as_str(), new.path.as_str());
        }
    }
    renames
}

/// Of a file that was added or deleted. Empty once the budget is spent.
fn text(repo: &Repo, change: &FileChange, budget: &mut usize) -> String {
    let class = FileClass::of(&change.path);
    if *budget == 0 || matches!(class, FileClass::Vendored | FileClass::Generated) {
        return String::new();
    }
    let blob = change.old.or(change.new);
    let text = blob
        .and_then(|blob| text_of(repo, blob))
        .unwrap_or_default();
    *budget = budget.saturating_sub(text.len());
    text
}

struct NewFiles<'t> {
    by_line: FxHashMap<&'t str, Vec<usize>>,
    sizes: Vec<usize>,
}

impl<'t> NewFiles<'t> {
    fn new(texts: &'t [String]) -> Self {
        let mut by_line: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        let mut sizes = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let lines = distinct_lines(text);
            sizes.push(size(&lines));
            for line in lines {
                by_line.entry(line).or_default().push(index);
            }
        }
        Self { by_line, sizes }
    }

    /// As in git, half of the larger of the two files must be in both.
    fn most_like(&self, old: &str) -> Option<usize> {
        let lines = distinct_lines(old);
        let mut shared: FxHashMap<usize, usize> = FxHashMap::default();
        for line in &lines {
            let files = self.by_line.get(line);
            for &file in files
                .filter(|it| it.len() <= MAX_FILES_PER_LINE)
                .into_iter()
                .flatten()
            {
                *shared.entry(file).or_default() += line.len();
            }
        }
        let old_size = size(&lines);
        shared.retain(|&file, bytes| *bytes * 2 >= old_size.max(self.sizes[file]));
        let (file, _) = shared
            .into_iter()
            .max_by_key(|&(file, bytes)| (bytes, file))?;
        Some(file)
    }
}

fn distinct_lines(text: &str) -> FxHashSet<&str> {
    let lines = text.lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).collect()
}

fn size(lines: &FxHashSet<&str>) -> usize {
    lines.iter().map(|line| line.len()).sum()
}
