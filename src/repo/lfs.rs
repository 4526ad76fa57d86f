//! Git LFS, which commits a small pointer in place of a file and keeps the content elsewhere.
//!
//! Content is read from this clone's store. Nothing is downloaded.

use std::io::ErrorKind;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::objects::{MAX_BLOB_BYTES, too_large};
use super::{ObjectId, Repo};
use crate::error::{Code, Error, Result};

/// The specification keeps every pointer below this size.
const MAX_POINTER_BYTES: usize = 1024;
/// The first lines that git-lfs accepts: today's, and two from before its release.
const VERSIONS: [&str; 3] = [
    "version https://git-lfs.github.com/spec/v1",
    "version https://hawser.github.com/spec/v1",
    "version http://git-media.io/v/2",
];

/// Which of an LFS file's two forms to read. Any other file has only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    /// The pointer. It changes exactly when the content does, but has none of its text.
    Stored,
    /// What a checkout shows.
    Content,
}

struct Pointer {
    sha256: [u8; 32],
    size: u64,
    /// An extension, such as encryption, changed the content before it was put in the store.
    is_transformed: bool,
}

impl Pointer {
    fn parse(blob: &[u8]) -> Option<Self> {
        if blob.len() >= MAX_POINTER_BYTES {
            return None;
        }
        let lines = str::from_utf8(blob).ok()?.trim().lines();
        let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
        let [version, extensions @ .., oid, size] = lines.as_slice() else {
            return None;
        };
        if !VERSIONS.contains(version) || !extensions.iter().all(|line| line.starts_with("ext-")) {
            return None;
        }
        let sha256 = hex::decode(oid.strip_prefix("oid sha256:")?).ok()?;
        Some(Self {
            sha256: sha256.try_into().ok()?,
            size: size.strip_prefix("size ")?.parse().ok()?,
            is_transformed: !extensions.is_empty(),
        })
    }
}

impl Repo {
    pub fn read(&self, id: ObjectId, form: Form) -> Result<Vec<u8>> {
        let stored = self.blob(id)?;
        match form {
            Form::Stored => Ok(stored),
            Form::Content => self.lfs_content(&stored).unwrap_or(Ok(stored)),
        }
    }

    /// A file's text: its blob, or what that points to.
    pub fn content(&self, id: ObjectId) -> Result<Vec<u8>> {
        self.read(id, Form::Content)
    }

    pub fn is_lfs_pointer(&self, id: ObjectId) -> bool {
        self.blob(id)
            .is_ok_and(|stored| Pointer::parse(&stored).is_some())
    }

    /// What a blob points to. `None` if it is no pointer.
    pub fn lfs_content(&self, stored: &[u8]) -> Option<Result<Vec<u8>>> {
        Some(self.follow(&Pointer::parse(stored)?))
    }

    fn follow(&self, pointer: &Pointer) -> Result<Vec<u8>> {
        if pointer.is_transformed {
            return Err(Code::Refused.error(
                "only an extension of Git LFS can read its content",
                "Anchor the whole file, or choose a scope that leaves it out.",
            ));
        }
        if pointer.size > MAX_BLOB_BYTES {
            return Err(too_large());
        }
        let path = self.lfs_path(pointer);
        let content = std::fs::read(&path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Code::MissingObject.error(
                "its Git LFS content is not in this clone",
                "Get it with `git lfs fetch`, or choose a scope that leaves this file out.",
            ),
            _ => Error::io("read", &path, &cause),
        })?;
        if Sha256::digest(&content)[..] != pointer.sha256 {
            return Err(Code::Repository.error(
                "its Git LFS content is damaged",
                "Run `git lfs fsck`, and then `git lfs fetch`.",
            ));
        }
        Ok(content)
    }

    fn lfs_path(&self, pointer: &Pointer) -> PathBuf {
        let storage = self.config("lfs.storage").filter(|path| !path.is_empty());
        let store = self.common_dir().join(storage.as_deref().unwrap_or("lfs"));
        let name = hex::encode(pointer.sha256);
        store.join(format!("objects/{}/{}/{name}", &name[..2], &name[2..4]))
    }
}
