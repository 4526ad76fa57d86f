//! Blobs and trees by id, whether git stores them or only the index or the working tree has them.

use std::path::PathBuf;
use std::sync::{Arc, RwLock};

use gix::hashtable::HashMap;
use gix::prelude::Find;

use super::tree::Tree;
use super::{Entry, Kind, ObjectId, Repo, failed};
use crate::error::{Code, Error, Result};

/// Each thread holds a whole blob in memory, so this bounds what one huge file can cost.
pub const MAX_BLOB_BYTES: u64 = 256 << 20;

/// Where to find content that the object database does not have.
#[derive(Clone)]
pub(super) enum Unstored {
    OnDisk(PathBuf),
    /// A file that git's filters change on the way in.
    Converted(Vec<u8>),
    Unreadable(Error),
}

#[derive(Default)]
pub(super) struct Memory {
    trees: RwLock<HashMap<ObjectId, Arc<Tree>>>,
    unstored: RwLock<HashMap<ObjectId, Unstored>>,
}

const UNPOISONED: &str = "nothing panics while it holds this lock";

impl Memory {
    pub fn keep_tree(&self, id: ObjectId, tree: Tree) -> Arc<Tree> {
        self.trees
            .write()
            .expect(UNPOISONED)
            .entry(id)
            .or_insert_with(|| Arc::new(tree))
            .clone()
    }

    pub fn keep_unstored(&self, id: ObjectId, content: Unstored) {
        self.unstored.write().expect(UNPOISONED).insert(id, content);
    }

    fn unstored(&self, id: ObjectId) -> Option<Unstored> {
        self.unstored.read().expect(UNPOISONED).get(&id).cloned()
    }
}

pub(super) fn too_large() -> Error {
    let message = format!(
        "it is larger than the limit of {} MiB for one file",
        MAX_BLOB_BYTES >> 20
    );
    Code::Limit.error(message, "Choose a scope that leaves this file out.")
}

impl Repo {
    pub(super) fn hash(&self, kind: gix::objs::Kind, data: &[u8]) -> Result<ObjectId> {
        gix::objs::compute_hash(self.git().object_hash(), kind, data)
            .map_err(|error| failed("hash an object", &error))
    }

    /// The id that git would give this content. Nothing is stored.
    pub fn blob_id(&self, data: &[u8]) -> Result<ObjectId> {
        self.hash(gix::objs::Kind::Blob, data)
    }

    /// Whether the object database has it.
    pub fn stores(&self, id: ObjectId) -> bool {
        self.git().has_object(id)
    }

    /// An id in this repository's hash format, from its full hex form.
    pub fn parse_id(&self, hex: &str) -> Option<ObjectId> {
        ObjectId::from_hex(hex.as_bytes())
            .ok()
            .filter(|id| id.kind() == self.git().object_hash())
    }

    pub(super) fn stored(&self, id: ObjectId, kind: gix::objs::Kind) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match self.git().objects.try_find(&id, &mut bytes) {
            Ok(Some(found)) if found.kind == kind => {
                let size = found.data.len();
                bytes.truncate(size);
                Ok(bytes)
            }
            Ok(_) => Err(Code::MissingObject.error(
                format!("{kind} {} is not in this clone", id.to_hex_with_len(10)),
                "In a partial clone, `git fetch --refetch --no-filter` brings what is missing.",
            )),
            Err(_) if self.is_too_large(id) => Err(too_large()),
            Err(error) => Err(failed(format_args!("read {kind} {id}"), &error)),
        }
    }

    fn is_too_large(&self, id: ObjectId) -> bool {
        let header = self.git().find_header(id);
        header.is_ok_and(|header| header.size() > MAX_BLOB_BYTES)
    }

    pub fn blob(&self, id: ObjectId) -> Result<Vec<u8>> {
        match self.memory.unstored(id) {
            None => self.stored(id, gix::objs::Kind::Blob),
            Some(Unstored::Converted(bytes)) => Ok(bytes),
            Some(Unstored::Unreadable(error)) => Err(error),
            Some(Unstored::OnDisk(path)) => {
                let bytes =
                    std::fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
                if self.blob_id(&bytes)? != id {
                    return Err(Code::Io.error("it changed while it was being read", "Try again."));
                }
                Ok(bytes)
            }
        }
    }

    pub(super) fn tree(&self, id: ObjectId) -> Result<Arc<Tree>> {
        if let Some(tree) = self.memory.trees.read().expect(UNPOISONED).get(&id) {
            return Ok(tree.clone());
        }
        if let Some(Unstored::Unreadable(error)) = self.memory.unstored(id) {
            return Err(error);
        }
        let bytes = if id.is_empty_tree() {
            Vec::new()
        } else {
            self.stored(id, gix::objs::Kind::Tree)?
        };
        let mut tree = Tree::default();
        for entry in gix::objs::TreeRefIter::from_bytes(&bytes, id.kind()) {
            let entry = entry.map_err(|error| failed(format_args!("read tree {id}"), &error))?;
            tree.push(
                entry.filename,
                Entry {
                    kind: Kind::of(entry.mode.kind()),
                    id: entry.oid.to_owned(),
                },
            );
        }
        Ok(self.memory.keep_tree(id, tree))
    }
}
