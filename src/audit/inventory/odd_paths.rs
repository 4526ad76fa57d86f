//! What a link may lead to, and the list of files does not tell.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::code::FileClass;
use crate::error::Result;
use crate::repo::{ObjectId, Repo, Snapshot};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct OddPaths {
    /// Symbolic links, submodules and the catalog. They are there, and anything may be below them.
    pub opaque: BTreeSet<String>,
    pub empty_documents: BTreeSet<String>,
}

impl OddPaths {
    pub(super) fn read(
        repo: &Repo,
        snapshot: Snapshot,
        files: &[(String, ObjectId)],
    ) -> Result<Self> {
        let mut paths = Self::default();
        paths.opaque.extend(repo.symlinks_and_submodules(snapshot)?);
        paths
            .opaque
            .extend(repo.hidden().iter().map(ToString::to_string));
        for (path, blob) in files {
            if blob.is_empty_blob() && FileClass::of(path) == FileClass::Document {
                paths.empty_documents.insert(path.clone());
            }
        }
        Ok(paths)
    }
}
