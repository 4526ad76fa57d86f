//! Git trees in memory: parsed from the object database, or built from a list of paths.

use std::cmp::Ordering;
use std::ops::Range;

use gix::objs::tree::{EntryKind, name_order};

use super::{ByteSlice, ObjectId, Repo};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Executable,
    Symlink,
    Submodule,
    Folder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub kind: Kind,
    pub id: ObjectId,
}

impl Entry {
    pub(super) fn of_folder(id: ObjectId) -> Self {
        Self {
            kind: Kind::Folder,
            id,
        }
    }

    /// The content of a regular file. git grep skips every other kind.
    pub fn blob(self) -> Option<ObjectId> {
        matches!(self.kind, Kind::File | Kind::Executable).then_some(self.id)
    }

    pub fn folder(self) -> Option<ObjectId> {
        (self.kind == Kind::Folder).then_some(self.id)
    }
}

impl Kind {
    pub(super) fn of(kind: EntryKind) -> Self {
        match kind {
            EntryKind::Blob => Self::File,
            EntryKind::BlobExecutable => Self::Executable,
            EntryKind::Link => Self::Symlink,
            EntryKind::Commit => Self::Submodule,
            EntryKind::Tree => Self::Folder,
        }
    }

    fn mode(self) -> &'static [u8] {
        match self {
            Self::File => b"100644",
            Self::Executable => b"100755",
            Self::Symlink => b"120000",
            Self::Submodule => b"160000",
            Self::Folder => b"40000",
        }
    }
}

/// One folder's entries, in git's order. Their names share one buffer.
#[derive(Default)]
pub(super) struct Tree {
    names: Vec<u8>,
    entries: Vec<(Range<u32>, Entry)>,
}

pub(super) fn git_order((a, a_entry): (&[u8], Entry), (b, b_entry): (&[u8], Entry)) -> Ordering {
    name_order(
        a,
        a_entry.kind == Kind::Folder,
        b,
        b_entry.kind == Kind::Folder,
    )
}

impl Tree {
    pub fn push(&mut self, name: &[u8], entry: Entry) {
        let start = self.names.len() as u32;
        self.names.extend_from_slice(name);
        self.entries.push((start..self.names.len() as u32, entry));
    }

    fn name(&self, range: &Range<u32>) -> &[u8] {
        &self.names[range.start as usize..range.end as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u8], Entry)> {
        self.entries
            .iter()
            .map(|(name, entry)| (self.name(name), *entry))
    }

    pub fn get(&self, name: &[u8]) -> Option<Entry> {
        // git sorts a folder as if its name ended in a slash, so a name has two possible places.
        self.find(name, false).or_else(|| self.find(name, true))
    }

    fn find(&self, name: &[u8], as_folder: bool) -> Option<Entry> {
        let position = self.entries.binary_search_by(|(range, entry)| {
            let is_folder = entry.kind == Kind::Folder;
            name_order(self.name(range), is_folder, name, as_folder)
        });
        Some(self.entries[position.ok()?].1)
    }

    fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (name, entry) in self.iter() {
            for part in [entry.kind.mode(), b" ", name, b"\0", entry.id.as_bytes()] {
                bytes.extend_from_slice(part);
            }
        }
        bytes
    }
}

impl Repo {
    /// The tree that `git write-tree` would make of these sorted paths. Nothing is written.
    ///
    /// `skip` is the length of the folder prefix that they all share.
    pub(super) fn build_tree(&self, mut paths: &[(&[u8], Entry)], skip: usize) -> Result<ObjectId> {
        let mut tree = Tree::default();
        while let Some(&(path, entry)) = paths.first() {
            let mut used = 1;
            match path[skip..].find_byte(b'/').map(|slash| skip + slash) {
                None => tree.push(&path[skip..], entry),
                // A sparse index lists a whole folder as one entry that ends in a slash.
                Some(slash) if slash + 1 == path.len() => tree.push(&path[skip..slash], entry),
                Some(slash) => {
                    used = paths.partition_point(|(other, _)| other.starts_with(&path[..=slash]));
                    let id = self.build_tree(&paths[..used], slash + 1)?;
                    tree.push(&path[skip..slash], Entry::of_folder(id));
                }
            }
            paths = &paths[used..];
        }
        let id = self.hash(gix::objs::Kind::Tree, &tree.encode())?;
        self.memory.keep_tree(id, tree);
        Ok(id)
    }
}
