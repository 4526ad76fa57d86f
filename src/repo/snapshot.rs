//! One view of all the files, be they in a commit, the index or the working tree.

use std::cmp::Ordering;
use std::sync::Arc;

use super::tree::{Tree, git_order};
use super::{BStr, BString, ByteSlice, Entry, Kind, ObjectId, Repo, Scope};
use crate::error::{Code, Result};

/// git refuses deeper trees too.
const MAX_DEPTH: usize = 2048;

/// Which state of the repository to look at.
#[derive(Clone, Debug, Default)]
pub enum Target {
    /// What `git add -A` would stage.
    #[default]
    WorkingTree,
    Staged,
    Revision(String),
}

/// A root tree. Equal snapshots have equal content, wherever each came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Snapshot(pub ObjectId);

type Visit<'v> = &'v mut dyn FnMut(&BStr, Option<ObjectId>, Option<ObjectId>);

impl Repo {
    /// For the working tree, only what lies in `needed` is looked at.
    pub fn snapshot(&self, target: &Target, needed: &Scope) -> Result<Snapshot> {
        match target {
            Target::WorkingTree => self.working_tree(needed),
            Target::Staged => self.staged(),
            Target::Revision(name) => Ok(self.resolve(name)?.snapshot),
        }
    }

    pub fn empty_snapshot(&self) -> Snapshot {
        Snapshot(ObjectId::empty_tree(self.git().object_hash()))
    }

    /// Empty before the first commit.
    pub fn head_snapshot(&self) -> Result<Snapshot> {
        Ok(self
            .head()?
            .map_or_else(|| self.empty_snapshot(), |head| head.snapshot))
    }

    /// What is at a path. An error means that it could not be told.
    pub fn entry(&self, snapshot: Snapshot, path: impl AsRef<[u8]>) -> Result<Option<Entry>> {
        let mut entry = Entry::of_folder(snapshot.0);
        for name in path
            .as_ref()
            .split_str("/")
            .filter(|name| !matches!(*name, b"" | b"."))
        {
            let Some(folder) = entry.folder() else {
                return Ok(None);
            };
            let Some(inner) = self.tree(folder)?.get(name) else {
                return Ok(None);
            };
            entry = inner;
        }
        Ok(Some(entry))
    }

    /// The blob of the regular file at a path.
    pub fn file(&self, snapshot: Snapshot, path: impl AsRef<[u8]>) -> Result<Option<ObjectId>> {
        Ok(self.entry(snapshot, path)?.and_then(Entry::blob))
    }

    /// Whether a search of this path would read at least one file.
    pub fn has_searchable(&self, snapshot: Snapshot, path: &[u8]) -> Result<bool> {
        let Some(entry) = self.entry(snapshot, path)? else {
            return Ok(false);
        };
        let Some(folder) = entry.folder() else {
            return Ok(entry.blob().is_some() && !self.is_hidden(path));
        };
        // A folder's own files come first, so that most answers take one tree.
        let mut pending = vec![(path.to_owned(), folder)];
        while let Some((path, folder)) = pending.pop() {
            for (name, entry) in self.tree(folder)?.iter() {
                let inner = if path == b"." {
                    name.to_owned()
                } else {
                    [&path[..], name].join(&b'/')
                };
                if let Some(folder) = entry.folder() {
                    pending.push((inner, folder));
                } else if entry.blob().is_some() && !self.is_hidden(&inner) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Every regular file in the scope, in order of path.
    pub fn files(&self, snapshot: Snapshot, scope: &Scope) -> Result<Vec<(BString, ObjectId)>> {
        let mut files = Vec::new();
        let nothing = self.empty_snapshot();
        self.diff(nothing, snapshot, scope, &mut |path, _, blob| {
            if let Some(blob) = blob {
                files.push((path.to_owned(), blob));
            }
        })?;
        Ok(files)
    }

    /// The paths that [`Self::files`] leaves out because they are no regular files.
    pub fn symlinks_and_submodules(&self, snapshot: Snapshot) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        let mut pending = vec![(String::new(), snapshot.0)];
        while let Some((folder, id)) = pending.pop() {
            for (name, entry) in self.tree(id)?.iter() {
                let name = name.as_bstr();
                match entry.kind {
                    Kind::Folder => pending.push((format!("{folder}{name}/"), entry.id)),
                    Kind::Symlink | Kind::Submodule => paths.push(format!("{folder}{name}")),
                    Kind::File | Kind::Executable => {}
                }
            }
        }
        Ok(paths)
    }

    /// Visits each regular file whose content differs, in order of path, with its old and new blob.
    pub fn diff(&self, old: Snapshot, new: Snapshot, scope: &Scope, visit: Visit) -> Result<()> {
        self.diff_folders([Some(old.0), Some(new.0)], &mut Vec::new(), scope, visit)
    }

    fn tree_or_empty(&self, id: Option<ObjectId>) -> Result<Arc<Tree>> {
        match id {
            Some(id) => self.tree(id),
            None => Ok(Arc::default()),
        }
    }

    /// `path` is the folder's, with its slash. One buffer serves the whole walk.
    fn diff_folders(
        &self,
        ids: [Option<ObjectId>; 2],
        path: &mut Vec<u8>,
        scope: &Scope,
        visit: Visit,
    ) -> Result<()> {
        if ids[0] == ids[1] {
            return Ok(());
        }
        if path.iter().filter(|&&byte| byte == b'/').count() > MAX_DEPTH {
            return Err(Code::Limit.error(
                format!("folders nest more than {MAX_DEPTH} deep"),
                "Choose a narrower scope.",
            ));
        }
        let old = self.tree_or_empty(ids[0])?;
        let new = self.tree_or_empty(ids[1])?;
        let mut old = old.iter().peekable();
        let mut new = new.iter().peekable();
        let folder_length = path.len();
        // Both trees are sorted, so each step takes the lesser name, from both if they share it.
        loop {
            let (name, order) = match (old.peek(), new.peek()) {
                (None, None) => return Ok(()),
                (Some(&(name, _)), None) => (name, Ordering::Less),
                (None, Some(&(name, _))) => (name, Ordering::Greater),
                (Some(&a), Some(&b)) => match git_order(a, b) {
                    Ordering::Greater => (b.0, Ordering::Greater),
                    order => (a.0, order),
                },
            };
            let pair = [
                old.next_if(|_| order.is_le()).map(|(_, entry)| entry),
                new.next_if(|_| order.is_ge()).map(|(_, entry)| entry),
            ];
            if pair[0] == pair[1] {
                continue;
            }
            path.truncate(folder_length);
            path.extend_from_slice(name);
            let folders = pair.map(|entry| entry?.folder());
            let blobs = pair.map(|entry| entry?.blob());
            if folders != [None, None] && scope.enters(path) {
                path.push(b'/');
                self.diff_folders(folders, path, scope, visit)?;
            } else if blobs[0] != blobs[1] && scope.contains(path) && !self.is_hidden(path) {
                visit(path.as_bstr(), blobs[0], blobs[1]);
            }
        }
    }
}
