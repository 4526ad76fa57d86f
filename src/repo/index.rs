//! The index as a snapshot.

use gix::index::entry::{Flags, Stage};

use super::{ByteSlice, Entry, Kind, ObjectId, Repo, Snapshot, failed};
use crate::error::{Code, Result};

pub(super) fn entry_of(staged: &gix::index::Entry) -> Entry {
    let kind = staged
        .mode
        .to_tree_entry_mode()
        .map_or(Kind::File, |mode| Kind::of(mode.kind()));
    Entry {
        kind,
        id: staged.id,
    }
}

impl Repo {
    /// The file that `GIT_INDEX_FILE` names, if git set it.
    pub(super) fn index(&self) -> Result<gix::worktree::Index> {
        self.root()?;
        self.git()
            .index_or_empty()
            .map_err(|error| failed("read the index", &error))
    }

    pub(super) fn staged(&self) -> Result<Snapshot> {
        let index = self.index()?;
        if let Some(unmerged) = index
            .entries()
            .iter()
            .find(|entry| entry.stage() != Stage::Unconflicted)
        {
            let message = format!("{} has an unresolved conflict", unmerged.path(&index));
            return Err(Code::Conflict.error(
                message,
                "Resolve it and `git add` it, or leave out --staged.",
            ));
        }
        let staged = index
            .entries()
            .iter()
            .filter(|entry| !entry.flags.contains(Flags::INTENT_TO_ADD));
        let paths: Vec<(&[u8], Entry)> = staged
            .map(|entry| (entry.path(&index).as_bytes(), entry_of(entry)))
            .collect();
        self.build_tree(&paths, 0).map(Snapshot)
    }

    /// The base, ours and theirs of a path that is in conflict.
    pub fn conflict_stages(&self, path: &str) -> Result<Option<[Option<ObjectId>; 3]>> {
        let index = self.index()?;
        let stages = [Stage::Base, Stage::Ours, Stage::Theirs];
        let blobs = stages.map(|stage| {
            index
                .entry_by_path_and_stage(path.into(), stage)
                .map(|entry| entry.id)
        });
        Ok(blobs.iter().any(Option::is_some).then_some(blobs))
    }
}
