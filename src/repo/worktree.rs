//! The working tree as a snapshot: what `git add -A` would stage, with nothing staged or stored.
//!
//! Threads walk the disk. A file that the index vouches for keeps its id there, and any other is
//! hashed. Then come the files that git takes from the index, wherever they are.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc;

use gix::index::entry::{Flags, Mode, Stage, Stat, stat};
use gix::worktree::stack::state::ignore as excludes;
use ignore::{DirEntry, WalkBuilder, WalkState};

use super::filters::Filters;
use super::index::entry_of;
use super::objects::{MAX_BLOB_BYTES, Unstored, too_large};
use super::{BStr, BString, ByteSlice, Entry, Kind, ObjectId, Repo, Scope, Snapshot, failed};
use crate::error::{Error, Result};

/// A path from the root, and what is there.
type Found = (BString, Entry);

/// What all walking threads share.
struct WorktreeScan<'a> {
    repo: &'a Repo,
    root: &'a Path,
    needed: &'a Scope,
    index: &'a gix::index::State,
    stat: stat::Options,
    precompose: bool,
    /// Tracked paths by their lower-case form, where the file system ignores case.
    spellings: Option<HashMap<Vec<u8>, &'a BStr>>,
}

/// One thread's tools. Both are slow to set up, and most files need neither.
struct Surveyor<'a> {
    scan: &'a WorktreeScan<'a>,
    excludes: Option<gix::worktree::Stack>,
    filters: Option<Filters<'a>>,
}

enum Seen {
    Descend,
    Skip,
    Take(Entry),
}

fn spellings(index: &gix::index::State) -> HashMap<Vec<u8>, &BStr> {
    let paths = index.entries().iter().map(|entry| entry.path(index));
    paths
        .map(|path| (path.to_ascii_lowercase(), path))
        .collect()
}

impl Repo {
    pub(super) fn working_tree(&self, needed: &Scope) -> Result<Snapshot> {
        let index = self.index()?;
        let scan = WorktreeScan {
            repo: self,
            root: self.root()?,
            needed,
            index: &index,
            stat: stat::Options {
                use_nsec: true,
                ..self.git().stat_options().unwrap_or_default()
            },
            precompose: self.config_flag("core.precomposeUnicode"),
            spellings: self
                .config_flag("core.ignoreCase")
                .then(|| spellings(&index)),
        };
        let mut found = scan.walk()?;
        self.add_trusted(&index, &mut found)?;
        // The sort is stable, so of two entries for a path the one from disk stays.
        found.sort_by(|a, b| a.0.cmp(&b.0));
        found.dedup_by(|a, b| a.0 == b.0);
        let paths: Vec<(&[u8], Entry)> = found
            .iter()
            .map(|(path, entry)| (path.as_bytes(), *entry))
            .collect();
        self.build_tree(&paths, 0).map(Snapshot)
    }

    /// Adds what git takes from the index: files outside a sparse checkout, which are not on
    /// disk, and those that it was told to skip or to assume unchanged.
    fn add_trusted(&self, index: &gix::index::State, found: &mut Vec<Found>) -> Result<()> {
        let overrules_disk = self.flags_that_overrule_disk();
        // Only this part of the list is sorted.
        let on_disk = found.len();
        for entry in index.entries() {
            if !entry
                .flags
                .intersects(Flags::SKIP_WORKTREE | Flags::ASSUME_VALID)
            {
                continue;
            }
            let path = entry.path(index);
            match found[..on_disk].binary_search_by(|(other, _)| other.as_bstr().cmp(path)) {
                Ok(position) if entry.flags.intersects(overrules_disk) => {
                    found[position].1 = entry_of(entry);
                }
                Ok(_) => {}
                Err(_) => self.add_from_index(path, entry_of(entry), on_disk, found)?,
            }
        }
        Ok(())
    }

    /// In a sparse checkout, git stops skipping a file once it is on disk.
    fn flags_that_overrule_disk(&self) -> Flags {
        if self.config_flag("core.sparseCheckout")
            && !self.config_flag("sparse.expectFilesOutsideOfPatterns")
        {
            Flags::ASSUME_VALID
        } else {
            Flags::ASSUME_VALID | Flags::SKIP_WORKTREE
        }
    }

    /// A folder of a sparse index is opened up only if some file on disk lies in it.
    fn add_from_index(
        &self,
        path: &BStr,
        entry: Entry,
        on_disk: usize,
        found: &mut Vec<Found>,
    ) -> Result<()> {
        let next = found[..on_disk].partition_point(|(other, _)| other.as_bstr() < path);
        match entry.folder() {
            Some(folder) if next < on_disk && found[next].0.starts_with(path) => {
                for (name, inner) in self.tree(folder)?.iter() {
                    let mut inner_path = [path, name].concat();
                    if inner.kind == Kind::Folder {
                        inner_path.push(b'/');
                    }
                    self.add_from_index(inner_path.as_bstr(), inner, on_disk, found)?;
                }
            }
            _ => found.push((path.to_owned(), entry)),
        }
        Ok(())
    }
}

impl WorktreeScan<'_> {
    /// Everything on disk that counts, sorted by path.
    fn walk(&self) -> Result<Vec<Found>> {
        let (sender, receiver) = mpsc::channel();
        // The walker's own ignore rules only come close to git's, so gix's are used instead.
        WalkBuilder::new(self.root)
            .standard_filters(false)
            .build_parallel()
            .run(|| {
                let sender = sender.clone();
                let mut surveyor = Surveyor {
                    scan: self,
                    excludes: None,
                    filters: None,
                };
                Box::new(move |visited| {
                    let (found, state) = match visited {
                        Ok(visited) => surveyor.visit(&visited),
                        Err(error) => (self.unlisted(&error), WalkState::Continue),
                    };
                    if let Some(found) = found.transpose() {
                        sender.send(found).expect("the receiver outlives the walk");
                    }
                    state
                })
            });
        let mut found = receiver.try_iter().collect::<Result<Vec<_>>>()?;
        found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(found)
    }

    fn relative(&self, path: &Path) -> Result<BString> {
        let mut path = std::borrow::Cow::Borrowed(path.strip_prefix(self.root).unwrap_or(path));
        if self.precompose {
            path = gix::utils::str::precompose_path(path);
        }
        let path =
            gix::path::into_bstr(path).map_err(|error| failed("read a file name", &error))?;
        let path = gix::path::to_unix_separators_on_windows(path);
        let tracked = self
            .spellings
            .as_ref()
            .and_then(|spellings| spellings.get(&path.to_ascii_lowercase()));
        Ok(tracked.map_or_else(|| path.into_owned(), |&tracked| tracked.to_owned()))
    }

    /// A folder that cannot be listed stays in the snapshot, so that only a look inside it fails.
    fn unlisted(&self, error: &ignore::Error) -> Result<Option<Found>> {
        let mut inner = error;
        while let ignore::Error::WithDepth { err, .. } = inner {
            inner = err;
        }
        match (inner, error.io_error()) {
            (ignore::Error::WithPath { path, .. }, Some(cause)) if path != self.root => {
                let mut relative = self.relative(path)?;
                let id = self.unreadable(relative.as_bstr(), Error::io("list", path, cause))?;
                relative.push(b'/');
                Ok(Some((relative, Entry::of_folder(id))))
            }
            _ => Err(failed("list the working tree", error)),
        }
    }

    /// An id that gives this error when it is read.
    fn unreadable(&self, path: &BStr, error: Error) -> Result<ObjectId> {
        // Hashed as a tag, it is the id of no blob or tree.
        let id = self.repo.hash(gix::objs::Kind::Tag, path)?;
        self.repo
            .memory
            .keep_unstored(id, Unstored::Unreadable(error));
        Ok(id)
    }

    /// Whether the index's id for the file can be trusted without reading it.
    fn is_unchanged(&self, tracked: &gix::index::Entry, now: &gix::index::fs::Metadata) -> bool {
        // git zeroes the size of an entry that it could not vouch for.
        (tracked.stat.size != 0 || tracked.id.is_empty_blob())
            && Stat::from_fs(now).is_ok_and(|now| tracked.stat.matches(&now, self.stat))
            && !tracked.stat.is_racy(self.index.timestamp(), self.stat)
            && !tracked.flags.contains(Flags::INTENT_TO_ADD)
            && tracked.stage() == Stage::Unconflicted
    }
}

impl Surveyor<'_> {
    fn visit(&mut self, visited: &DirEntry) -> (Result<Option<Found>>, WalkState) {
        let seen = self
            .scan
            .relative(visited.path())
            .and_then(|path| Ok((self.see(visited, path.as_bstr())?, path)));
        match seen {
            Ok((Seen::Descend, _)) => (Ok(None), WalkState::Continue),
            Ok((Seen::Skip, _)) => (Ok(None), WalkState::Skip),
            Ok((Seen::Take(entry), path)) => (Ok(Some((path, entry))), WalkState::Skip),
            Err(error) => (Err(error), WalkState::Quit),
        }
    }

    fn see(&mut self, visited: &DirEntry, path: &BStr) -> Result<Seen> {
        let WorktreeScan {
            repo,
            needed,
            index,
            ..
        } = *self.scan;
        let Some(kind) = visited.file_type().filter(|_| visited.depth() > 0) else {
            return Ok(Seen::Descend);
        };
        if visited.file_name() == ".git" || !needed.enters(path) || repo.is_hidden(path) {
            return Ok(Seen::Skip);
        }
        let tracked = index
            .entry_range(path)
            .map(|range| &index.entries()[range.start]);
        if kind.is_dir() {
            return self.see_folder(visited.path(), path, tracked);
        }
        // git stages no socket, pipe or device.
        if !kind.is_file() && !kind.is_symlink() {
            return Ok(Seen::Skip);
        }
        if tracked.is_none() && self.is_ignored(path, Mode::FILE)? {
            return Ok(Seen::Skip);
        }
        self.file_entry(visited, path, tracked).map(Seen::Take)
    }

    fn see_folder(
        &mut self,
        on_disk: &Path,
        path: &BStr,
        tracked: Option<&gix::index::Entry>,
    ) -> Result<Seen> {
        let WorktreeScan { repo, index, .. } = *self.scan;
        if let Some(tracked) = tracked
            && tracked.mode.is_submodule()
        {
            return Ok(Seen::Take(entry_of(tracked)));
        }
        // Tracked files count even inside an ignored folder.
        let prefix = [path, &b"/"[..]].concat();
        if index.prefixed_entries(prefix.as_bstr()).is_some() {
            return Ok(Seen::Descend);
        }
        if self.is_ignored(path, Mode::DIR)? {
            return Ok(Seen::Skip);
        }
        // git would add a nested repository as a submodule.
        if on_disk.join(".git").exists() {
            return Ok(Seen::Take(Entry {
                kind: Kind::Submodule,
                id: repo.git().object_hash().null(),
            }));
        }
        Ok(Seen::Descend)
    }

    fn file_entry(
        &mut self,
        visited: &DirEntry,
        path: &BStr,
        tracked: Option<&gix::index::Entry>,
    ) -> Result<Entry> {
        let repo = self.scan.repo;
        let metadata = gix::index::fs::Metadata::from_path_no_follow(visited.path());
        if let (Some(tracked), Ok(now)) = (tracked, &metadata)
            && self.scan.is_unchanged(tracked, now)
        {
            return Ok(entry_of(tracked));
        }
        // Where links are checked out as plain files, they are still links.
        let tracked = tracked.map(entry_of);
        let emulated = tracked.is_some_and(|tracked| tracked.kind == Kind::Symlink)
            && repo.config_is_off("core.symlinks");
        if visited.path_is_symlink() || emulated {
            let id = self.hash_link(visited.path(), emulated)?;
            return Ok(Entry {
                kind: Kind::Symlink,
                id,
            });
        }
        let id = if metadata.is_ok_and(|now| now.len() > MAX_BLOB_BYTES) {
            self.scan.unreadable(path, too_large())?
        } else {
            self.hash_file(visited.path(), path)
                .or_else(|error| self.scan.unreadable(path, error))?
        };
        let kind = tracked
            .filter(|tracked| tracked.blob().is_some())
            .map_or(Kind::File, |tracked| tracked.kind);
        Ok(Entry { kind, id })
    }

    fn is_ignored(&mut self, path: &BStr, mode: Mode) -> Result<bool> {
        let git = self.scan.repo.git();
        let stack = match &mut self.excludes {
            Some(stack) => stack,
            unset => {
                let source = excludes::Source::WorktreeThenIdMappingIfNotSkipped;
                let stack = git
                    .excludes(self.scan.index, None, source)
                    .map_err(|error| failed("read the ignore rules", &error))?;
                unset.insert(stack.detach())
            }
        };
        let rules = stack
            .at_entry(path, Some(mode), &git.objects)
            .map_err(|error| failed(format_args!("read the ignore rules for {path}"), &error))?;
        Ok(rules.is_excluded())
    }

    fn hash_file(&mut self, on_disk: &Path, path: &BStr) -> Result<ObjectId> {
        let WorktreeScan { repo, index, .. } = *self.scan;
        let raw = std::fs::read(on_disk).map_err(|cause| Error::io("read", on_disk, &cause))?;
        let filters = match &mut self.filters {
            Some(filters) => filters,
            unset => unset.insert(Filters::new(repo, index)?),
        };
        let converted = filters.clean(&raw, path)?;
        let id = repo.blob_id(converted.as_deref().unwrap_or(&raw))?;
        let staged = index.entry_by_path(path).map(|tracked| tracked.id);
        if staged != Some(id) {
            let content = match converted {
                Some(bytes) => Unstored::Converted(bytes),
                None => Unstored::OnDisk(on_disk.to_owned()),
            };
            repo.memory.keep_unstored(id, content);
        }
        Ok(id)
    }

    fn hash_link(&self, on_disk: &Path, may_be_a_file: bool) -> Result<ObjectId> {
        let target = match std::fs::read_link(on_disk) {
            Err(_) if may_be_a_file => std::fs::read(on_disk),
            target => target.map(|path| path.into_os_string().into_encoded_bytes()),
        };
        let target = target.map_err(|cause| Error::io("read", on_disk, &cause))?;
        let repo = self.scan.repo;
        let id = repo.blob_id(&target)?;
        repo.memory.keep_unstored(id, Unstored::Converted(target));
        Ok(id)
    }
}
