//! The working tree as a snapshot: what `git add -A` would stage, with nothing staged or stored.

use std::collections::HashMap;
use std::io::Read;
use std::sync::mpsc;

use gix::filter::plumbing::pipeline::convert::ToGitOutcome;
use gix::index::entry::{Flags, Mode, Stage, Stat, stat};
use gix::worktree::stack::state::{attributes, ignore as excludes};
use ignore::{DirEntry, WalkBuilder, WalkState};

use super::index::entry_of;
use super::objects::{MAX_BLOB_BYTES, Unstored, too_large};
use super::*;

/// What all walking threads share.
struct Survey<'a> {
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
    survey: &'a Survey<'a>,
    excludes: Option<gix::worktree::Stack>,
    filters: Option<(gix::filter::plumbing::Pipeline, gix::worktree::Stack)>,
}

enum Seen {
    Descend,
    Skip,
    Take(Entry),
}

impl Repo {
    pub(super) fn working_tree(&self, needed: &Scope) -> Result<Snapshot> {
        let index = self.index()?;
        let tracked = || {
            index
                .entries()
                .iter()
                .map(|entry| (entry.path(&index), entry))
        };
        let survey = Survey {
            repo: self,
            root: self.root()?,
            needed,
            index: &index,
            stat: stat::Options {
                use_nsec: true,
                ..self.git().stat_options().unwrap_or_default()
            },
            precompose: self.config_flag("core.precomposeUnicode"),
            spellings: (self.config_flag("core.ignoreCase")).then(|| {
                tracked()
                    .map(|(path, _)| (path.to_ascii_lowercase(), path))
                    .collect()
            }),
        };
        let mut found = survey.walk()?;

        // Files outside a sparse checkout are not on disk, and git takes them from the index.
        let on_disk = found.len();
        for (path, entry) in tracked() {
            if entry
                .flags
                .intersects(Flags::SKIP_WORKTREE | Flags::ASSUME_VALID)
            {
                match found[..on_disk].binary_search_by(|(other, _)| other.as_bstr().cmp(path)) {
                    Ok(position) if entry.flags.contains(Flags::ASSUME_VALID) => {
                        found[position].1 = entry_of(entry)
                    }
                    Ok(_) => {}
                    Err(_) => self.add_from_index(path, entry_of(entry), on_disk, &mut found)?,
                }
            }
        }
        // The sort is stable, so of two entries for a path the one from disk stays.
        found.sort_by(|a, b| a.0.cmp(&b.0));
        found.dedup_by(|a, b| a.0 == b.0);
        let paths: Vec<(&[u8], Entry)> = found
            .iter()
            .map(|(path, entry)| (path.as_bytes(), *entry))
            .collect();
        self.build_tree(&paths, 0).map(Snapshot)
    }

    /// A folder of a sparse index is opened up only if some file on disk lies in it.
    fn add_from_index(
        &self,
        path: &BStr,
        entry: Entry,
        on_disk: usize,
        found: &mut Vec<(BString, Entry)>,
    ) -> Result<()> {
        let next = found[..on_disk].partition_point(|(other, _)| other.as_bstr() < path);
        match entry.folder() {
            Some(folder) if next < on_disk && found[next].0.starts_with(path) => {
                for (name, inner) in self.tree(folder)?.iter() {
                    let slash: &[u8] = if inner.kind == Kind::Folder {
                        b"/"
                    } else {
                        b""
                    };
                    self.add_from_index(
                        [path, name, slash].concat().as_bstr(),
                        inner,
                        on_disk,
                        found,
                    )?;
                }
            }
            _ => found.push((path.to_owned(), entry)),
        }
        Ok(())
    }
}

impl Survey<'_> {
    /// Everything on disk that counts, sorted by path.
    fn walk(&self) -> Result<Vec<(BString, Entry)>> {
        let (sender, receiver) = mpsc::channel();
        // The walker's own ignore rules are close to git's, and gix's are the same.
        WalkBuilder::new(self.root)
            .standard_filters(false)
            .build_parallel()
            .run(|| {
                let sender = sender.clone();
                let mut surveyor = Surveyor {
                    survey: self,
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

    /// A folder that cannot be listed stays in the snapshot, so that only what looks inside it fails.
    fn unlisted(&self, error: &ignore::Error) -> Result<Option<(BString, Entry)>> {
        let mut inner = error;
        while let ignore::Error::WithDepth { err, .. } = inner {
            inner = err;
        }
        match (inner, error.io_error()) {
            (ignore::Error::WithPath { path, .. }, Some(cause)) if path != self.root => {
                let mut relative = self.relative(path)?;
                let id = self.unreadable(relative.as_bstr(), Error::io("list", path, cause))?;
                relative.push(b'/');
                Ok(Some((
                    relative,
                    Entry {
                        kind: Kind::Folder,
                        id,
                    },
                )))
            }
            _ => Err(failed("list the working tree", error)),
        }
    }

    /// An id that gives this error when it is read.
    fn unreadable(&self, path: &BStr, error: Error) -> Result<ObjectId> {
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
    fn visit(&mut self, visited: &DirEntry) -> (Result<Option<(BString, Entry)>>, WalkState) {
        let seen = self
            .survey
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
        let Survey {
            repo,
            needed,
            index,
            ..
        } = *self.survey;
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
            return Ok(match tracked {
                Some(tracked) if tracked.mode.is_submodule() => Seen::Take(entry_of(tracked)),
                _ if index
                    .prefixed_entries([path, &b"/"[..]].concat().as_bstr())
                    .is_some() =>
                {
                    Seen::Descend
                }
                _ if self.is_ignored(path, Mode::DIR)? => Seen::Skip,
                _ if visited.path().join(".git").exists() => Seen::Take(Entry {
                    kind: Kind::Submodule,
                    id: repo.git().object_hash().null(),
                }),
                _ => Seen::Descend,
            });
        }
        if !(kind.is_file() || kind.is_symlink())
            || (tracked.is_none() && self.is_ignored(path, Mode::FILE)?)
        {
            return Ok(Seen::Skip);
        }
        let metadata = gix::index::fs::Metadata::from_path_no_follow(visited.path());
        if let (Some(tracked), Ok(now)) = (tracked, &metadata)
            && self.survey.is_unchanged(tracked, now)
        {
            return Ok(Seen::Take(entry_of(tracked)));
        }
        // Where links are checked out as plain files, they are still links.
        let tracked = tracked.map(entry_of);
        let emulated = tracked.is_some_and(|tracked| tracked.kind == Kind::Symlink)
            && repo.config_is_off("core.symlinks");
        if kind.is_symlink() || emulated {
            let id = tracked.map_or(repo.git().object_hash().null(), |tracked| tracked.id);
            return Ok(Seen::Take(Entry {
                kind: Kind::Symlink,
                id,
            }));
        }
        let id = if metadata.is_ok_and(|now| now.len() > MAX_BLOB_BYTES) {
            self.survey.unreadable(path, too_large())?
        } else {
            self.hash_file(visited.path(), path)
                .or_else(|error| self.survey.unreadable(path, error))?
        };
        let kind = tracked
            .filter(|tracked| tracked.blob().is_some())
            .map_or(Kind::File, |tracked| tracked.kind);
        Ok(Seen::Take(Entry { kind, id }))
    }

    fn is_ignored(&mut self, path: &BStr, mode: Mode) -> Result<bool> {
        let git = self.survey.repo.git();
        let stack = match &mut self.excludes {
            Some(stack) => stack,
            unset => {
                let stack = git.excludes(
                    self.survey.index,
                    None,
                    excludes::Source::WorktreeThenIdMappingIfNotSkipped,
                );
                unset.insert(
                    stack
                        .map_err(|error| failed("read the ignore rules", &error))?
                        .detach(),
                )
            }
        };
        let rules = stack.at_entry(path, Some(mode), &git.objects);
        Ok(rules
            .map_err(|error| failed(format_args!("read the ignore rules for {path}"), &error))?
            .is_excluded())
    }

    fn hash_file(&mut self, on_disk: &Path, path: &BStr) -> Result<ObjectId> {
        let repo = self.survey.repo;
        let raw = std::fs::read(on_disk).map_err(|cause| Error::io("read", on_disk, &cause))?;
        let converted = self
            .convert(&raw, path)
            .map_err(|error| failed(format_args!("apply git's filters to {path}"), &*error))?;
        let id = repo.hash(gix::objs::Kind::Blob, converted.as_deref().unwrap_or(&raw))?;
        if self
            .survey
            .index
            .entry_by_path(path)
            .is_none_or(|tracked| tracked.id != id)
        {
            repo.memory.keep_unstored(
                id,
                converted.map_or_else(|| Unstored::OnDisk(on_disk.to_owned()), Unstored::Converted),
            );
        }
        Ok(id)
    }

    /// The content as git would store it, if that differs from the file.
    fn convert(
        &mut self,
        raw: &[u8],
        path: &BStr,
    ) -> Result<Option<Vec<u8>>, Box<dyn std::error::Error>> {
        let Survey { repo, index, .. } = *self.survey;
        let git = repo.git();
        let (pipeline, stack) = match &mut self.filters {
            Some(filters) => filters,
            unset => {
                let stack = git
                    .attributes_only(index, attributes::Source::WorktreeThenIdMapping)?
                    .detach();
                unset.insert(gix::filter::Pipeline::new(git, stack)?.into_parts())
            }
        };
        let rules = stack.at_entry(path, None, &git.objects)?;
        let outcome = pipeline.convert_to_git(
            raw,
            &gix::path::from_bstr(path)?,
            &mut |_, wanted| _ = rules.matching_attributes(wanted),
            // git leaves CRLF alone in a file whose staged version has it.
            &mut |staged| {
                let blob = index
                    .entry_by_path(path)
                    .and_then(|tracked| repo.blob(tracked.id).ok());
                Ok(blob.map(|blob| *staged = blob))
            },
        )?;
        let mut converted = Vec::new();
        match outcome {
            ToGitOutcome::Unchanged(_) => return Ok(None),
            mut changed => changed.read_to_end(&mut converted)?,
        };
        Ok((converted != raw).then_some(converted))
    }
}
