//! Makes anchors from the working tree.

use std::ffi::OsString;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::elsewhere::same_extension;
use super::fingerprint::{Fingerprint, Resemblance};
use super::searches::why_unsearchable;
use super::text::Text;
use super::*;
use crate::catalog::Unknown;
use crate::error::{Code, Error, Result};
use crate::repo::{BString, Kind, ObjectId, Scope, Target};
use crate::search::{Batch, Pattern, Question, tally};
use crate::syntax::{self, Language, Symbol};
use crate::text::{counted, joined};

/// With more files of its type than this, an anchor assumes that it has a twin rather than look.
const MAX_SIBLINGS: usize = 5_000;
const MAX_SIBLING_BYTES: usize = 128 << 20;

const MISSING_PATH_HINT: &str =
    "Paths are relative to the current directory. Name lines as PATH:12 or PATH:12-20.";

type Siblings = Arc<Vec<(BString, Vec<u8>)>>;

pub struct SearchSpec {
    pub pattern: Pattern,
    pub scope: Scope,
    pub expect: Option<Expect>,
}

/// An anchor, with what goes into its record's `ext`.
pub struct Pinned<A> {
    pub anchor: A,
    pub ext: Ext,
}

pub struct Pinner<'r> {
    repo: &'r Repo,
    commit: String,
    head: Snapshot,
    /// Absent while the index has conflicts.
    staged: Option<Snapshot>,
    pub working: Snapshot,
    missing_path_hint: &'static str,
    siblings: Mutex<HashMap<Option<OsString>, Option<Siblings>>>,
}

impl<'r> Pinner<'r> {
    pub fn new(repo: &'r Repo) -> Result<Self> {
        let everything = Scope::everything();
        Ok(Self {
            repo,
            commit: repo.head_or_zeros()?.to_string(),
            head: repo.head_snapshot()?,
            staged: repo.snapshot(&Target::Staged, &everything).ok(),
            working: repo.snapshot(&Target::WorkingTree, &everything)?,
            missing_path_hint: MISSING_PATH_HINT,
            siblings: Mutex::default(),
        })
    }

    /// For a front end whose paths are not typed relative to the current directory.
    pub fn with_missing_path_hint(mut self, hint: &'static str) -> Self {
        self.missing_path_hint = hint;
        self
    }

    fn is_dirty(&self, scope: &Scope) -> Result<bool> {
        let mut dirty = self.head == self.repo.empty_snapshot();
        for state in self.staged.into_iter().chain([self.working]) {
            self.repo
                .diff(self.head, state, scope, &mut |_, _, _| dirty = true)?;
        }
        Ok(dirty)
    }

    fn anchor(&self, place: &Place) -> Result<FileAnchor> {
        let committed = self.repo.entry(self.head, &place.path)?.is_some();
        let dirty = !committed || self.is_dirty(&Scope::of([&place.path]))?;
        let (path, lines) = (place.path.clone(), place.lines.map(Into::into));
        Ok(FileAnchor {
            path,
            lines,
            commit: self.commit.clone(),
            dirty,
            unknown: Unknown::default(),
        })
    }

    fn absent(&self, path: &str) -> Error {
        let (what, hint) = if self.repo.is_hidden(path.as_bytes()) {
            (
                "is the catalog itself",
                "It changes with every record, so anchor something else.",
            )
        } else if self.repo.root().is_ok_and(|root| root.join(path).exists()) {
            (
                "is not part of the repository",
                "Git ignores it, or it lies behind a link or in a submodule. Use `git add -f`, or --locator.",
            )
        } else {
            ("does not exist", self.missing_path_hint)
        };
        Code::NotFound.error(format!("{path} {what}"), hint)
    }

    /// The regular file at a path in the working tree.
    pub fn read(&self, path: &str) -> Result<(ObjectId, Vec<u8>)> {
        let entry = self
            .repo
            .entry(self.working, path)?
            .ok_or_else(|| self.absent(path))?;
        let (what, hint) = match (entry.blob(), entry.kind) {
            (Some(blob), _) => {
                return Ok((
                    blob,
                    self.repo.blob(blob).map_err(|error| error.within(path))?,
                ));
            }
            (_, Kind::Symlink) => ("a symbolic link", "Anchor the file that it points to."),
            (_, Kind::Submodule) => (
                "a submodule",
                "Keep claims about it in its own repository, or use --exists.",
            ),
            _ => (
                "a folder",
                "Name a file in it, search it with --search, or use --exists.",
            ),
        };
        Err(Code::BadInput.error(format!("{path} is {what}"), hint))
    }

    pub fn existence(&self, path: &str) -> Result<Pinned<FileAnchor>> {
        let entry = self
            .repo
            .entry(self.working, path)?
            .ok_or_else(|| self.absent(path))?;
        let place = Place {
            path: path.to_owned(),
            lines: None,
        };
        // The content is remembered only to follow a rename.
        let mut pinned = match entry.blob().and_then(|_| self.file(&place).ok()) {
            Some(pinned) => pinned,
            None => Pinned {
                anchor: self.anchor(&place)?,
                ext: Ext::default(),
            },
        };
        pinned.ext.set(EXISTS, &true);
        pinned.ext.need(EXISTS.name);
        Ok(pinned)
    }

    pub fn file(&self, place: &Place) -> Result<Pinned<FileAnchor>> {
        let (blob, data) = self.read(&place.path)?;
        let mut print = match place.lines {
            None => Fingerprint::of_file(&data, blob),
            Some(lines) => {
                let text = Text::new(&data).map_err(|error| error.within(&place.path))?;
                let range = lines.within(text.len()).ok_or_else(|| {
                    let message = format!(
                        "{place} is not within the file, which has {}",
                        counted(text.len(), "line")
                    );
                    Code::BadInput.error(
                        message,
                        "Lines count from 1, and a range runs from its first line to its last.",
                    )
                })?;
                Fingerprint::of_lines(&text, range, blob)
            }
        };
        print.twin_elsewhere = self.best_twin(place, &print, &data);
        let mut ext = Ext::default();
        ext.set(FINGERPRINT, &print);
        Ok(Pinned {
            anchor: self.anchor(place)?,
            ext,
        })
    }

    /// The one symbol or section that a name means.
    pub fn find_symbol(&self, path: &str, name: &str) -> Result<Symbol> {
        let (_, data) = self.read(path)?;
        let language = Language::of(path).ok_or_else(|| {
            Code::BadInput.error(
                format!("names cannot be looked up in {path}"),
                "Rust, Python, TypeScript, JavaScript, Go and Markdown have them. Name lines instead.",
            )
        })?;
        let listed = |all: &[Symbol]| {
            joined(
                all.iter().take(20).map(|symbol| {
                    format!(
                        "{path}#{}  (lines {}-{})",
                        symbol.name(),
                        symbol.lines.start,
                        symbol.lines.end
                    )
                }),
                "\n",
            )
        };
        let mut found = syntax::lookup(language, &data, name);
        match found.len() {
            1 => Ok(found.remove(0)),
            0 => {
                let mut all = syntax::symbols(language, &data, |_| true);
                all.sort_by_cached_key(|symbol| {
                    std::cmp::Reverse(
                        (similar::TextDiff::from_chars(symbol.name().as_str(), name).ratio()
                            * 100.0) as u32,
                    )
                });
                Err(Code::NotFound.error(
                    format!("nothing in {path} is called '{name}'"),
                    format!(
                        "Name lines, or one of these:\n{}",
                        listed(&all[..all.len().min(5)])
                    ),
                ))
            }
            count => Err(Code::BadInput.error(
                format!(
                    "'{name}' could mean {count} things in {path}: {}",
                    joined(found.iter().take(20).map(Symbol::name), ", ")
                ),
                format!("Name one of them, or its lines:\n{}", listed(&found)),
            )),
        }
    }

    pub fn symbol(&self, path: &str, symbol: &Symbol) -> Result<Pinned<FileAnchor>> {
        let mut pinned = self.file(&Place {
            path: path.into(),
            lines: Some(symbol.lines),
        })?;
        pinned
            .ext
            .set(SYMBOL, &super::symbol::SymbolPrint::of(symbol));
        Ok(pinned)
    }

    /// Without the pinned commit, only this can tell a copy that was moved from one that was always there.
    fn best_twin(&self, place: &Place, print: &Fingerprint, own: &[u8]) -> Option<u8> {
        let assumed = Some(Resemblance::BEST - 1);
        let Some(files) = self.siblings(&place.path) else {
            return assumed;
        };
        let range = place.lines.and_then(|lines| lines.within(usize::MAX));
        let key_index = range
            .as_ref()
            .zip(print.span.as_ref())
            .map(|(range, span)| range.start + span.key_line);
        let key_line = memchr::memmem::Finder::new(
            key_index
                .and_then(|index| text::lines_of(own).nth(index))
                .unwrap_or_default(),
        );
        let in_file = |(_, data): &(BString, Vec<u8>)| {
            let (Some(range), Some(span)) = (&range, &print.span) else {
                return print.is_of_file(data).then_some(0);
            };
            let text = key_line.find(data).and_then(|_| Text::new(data).ok())?;
            print
                .copies_in(&text, range.len())
                .into_iter()
                .map(|copy| span.around.resemblance(&text, copy).score())
                .max()
        };
        files
            .par_iter()
            .filter(|(path, _)| *path != place.path)
            .filter_map(in_file)
            .max()
    }

    /// The files with the same extension, read once for all anchors. `None` if there is too much to read.
    fn siblings(&self, path: &str) -> Option<Siblings> {
        let read = || {
            let mut files = self.repo.files(self.working, &Scope::everything()).ok()?;
            files.retain(|(other, _)| same_extension(&other.to_string(), path));
            let size = AtomicUsize::new(0);
            let within_limit =
                |data: &Vec<u8>| size.fetch_add(data.len(), Ordering::Relaxed) < MAX_SIBLING_BYTES;
            let read = |(path, blob)| Some((path, self.repo.blob(blob).ok().filter(within_limit)?));
            (files.len() <= MAX_SIBLINGS)
                .then(|| files.into_par_iter().map(read).collect::<Option<_>>())?
                .map(Arc::new)
        };
        let extension = std::path::Path::new(path)
            .extension()
            .map(ToOwned::to_owned);
        self.siblings
            .lock()
            .ok()?
            .entry(extension)
            .or_insert_with(read)
            .clone()
    }

    pub fn search(&self, spec: &SearchSpec) -> Result<Pinned<SearchAnchor>> {
        let SearchSpec {
            pattern,
            scope,
            expect,
        } = spec;
        if let Some(why) = why_unsearchable(self.repo, self.working, scope)? {
            let hint = "A search that reads nothing would prove a false absence. Name files that git tracks or would add.";
            return Err(Code::Refused.error(format!("cannot search there: {why}"), hint));
        }
        // The format knows only literal paths, and its `hits` is the count in those.
        let literal = scope.widened();
        let questions =
            [(self.head, &literal), (self.working, scope)].map(|(snapshot, scope)| Question {
                needle: 0,
                scope,
                snapshot,
                since: None,
                pinned: false,
            });
        let answers = tally(
            self.repo,
            &Cache::default(),
            &Batch::new(std::slice::from_ref(pattern)),
            &questions,
        );
        let (committed, seen) = (answers[0].clone()?.hits, answers[1].clone()?.hits);
        let expect = expect.unwrap_or(Expect::default_for(seen));
        if !expect.contains(seen) {
            let message = format!(
                "the search has {}, and --expect allows {}",
                counted(seen, "hit"),
                expect.in_words()
            );
            return Err(Code::Refused.error(
                message,
                "Evidence has to hold when it is recorded. See the hits with `git grep -nE`.",
            ));
        }
        let too_many = |_| {
            Code::Limit.error(
                "the search has more hits than the format can hold",
                "Narrow its scope.",
            )
        };
        let (text, case_insensitive) = pattern.definition();
        let anchor = SearchAnchor {
            pattern: text.to_owned(),
            case_insensitive,
            scope: scope.paths().to_vec(),
            hits: committed.try_into().map_err(too_many)?,
            commit: self.commit.clone(),
            dirty: self.is_dirty(scope)?,
            unknown: Unknown::default(),
        };
        let mut ext = Ext::default();
        ext.set(SEEN, &seen);
        ext.set(EXPECT, &expect);
        if literal != *scope {
            ext.set(PATHSPEC, &scope.pathspecs());
            ext.need(PATHSPEC.name);
        }
        Ok(Pinned { anchor, ext })
    }
}
