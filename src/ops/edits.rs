//! The files that differ between two snapshots, and the lines in which they do.

use std::collections::HashSet;

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::catalog::{Lines, Place};
use crate::code::{FileClass, Outlines, lines_of_code};
use crate::error::Result;
use crate::repo::{ByteSlice, ObjectId, Repo, Scope, Snapshot};
use crate::syntax::MAX_SOURCE_BYTES;

pub(super) struct Edit {
    pub path: String,
    pub class: FileClass,
    /// Empty where there is no such file, or it is binary, generated or too large to read.
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    pub hunks: Vec<Hunk>,
}

/// Lines that gave way to others.
pub(super) struct Hunk {
    /// `None` if lines were only removed.
    pub added: Option<Lines>,
    /// The line that the change begins at now.
    pub line: u32,
    /// The code on both sides, without comments. Empty if that is the same on both.
    pub code: String,
}

pub(super) struct Edits(pub Vec<Edit>);

impl Edits {
    pub fn between(repo: &Repo, old: Snapshot, new: Snapshot) -> Result<Self> {
        let mut files = Vec::new();
        repo.diff(old, new, &Scope::everything(), &mut |path, old, new| {
            files.push((path.to_string(), [old, new]));
        })?;
        let (mut deleted, mut added) = (HashSet::new(), HashSet::new());
        for (_, blobs) in &files {
            match *blobs {
                [old, None] => deleted.extend(old),
                [None, new] => added.extend(new),
                _ => {}
            }
        }
        let moved: HashSet<ObjectId> = &deleted & &added;
        let outlines = Outlines::new(repo);
        let read = |(path, blobs): (String, [Option<ObjectId>; 2])| {
            let mut edit = Edit::read(repo, path, blobs)?;
            if !blobs.iter().flatten().all(|blob| moved.contains(blob)) {
                edit.hunks = edit.find_hunks(&outlines);
            }
            Ok(edit)
        };
        let edits: Result<Vec<Edit>> = files.into_par_iter().map(read).collect();
        edits.map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, path: &str) -> Option<&Edit> {
        self.0.iter().find(|edit| edit.path == path)
    }

    /// Whether anything but documents has changed.
    pub fn have_more_than_documents(&self) -> bool {
        self.0.iter().any(|edit| edit.class != FileClass::Document)
    }

    /// The place is in the newer snapshot.
    pub fn touch(&self, place: &Place) -> bool {
        self.of(&place.path).is_some_and(|edit| {
            let mut hunks = edit.hunks.iter();
            place
                .lines
                .is_none_or(|it| hunks.any(|hunk| hunk.touches(it)))
        })
    }
}

impl Edit {
    fn read(repo: &Repo, path: String, blobs: [Option<ObjectId>; 2]) -> Result<Self> {
        let class = FileClass::of(&path);
        let is_read = class.is_own_code() || class == FileClass::Document;
        let text_of = |blob: Option<ObjectId>| -> Result<Vec<u8>> {
            let data = blob.filter(|_| is_read).map(|blob| repo.blob(blob));
            let is_text = |data: &Vec<u8>| data.len() <= MAX_SOURCE_BYTES && !data.contains(&0);
            Ok(data.transpose()?.filter(is_text).unwrap_or_default())
        };
        Ok(Self {
            old: text_of(blobs[0])?,
            new: text_of(blobs[1])?,
            path,
            class,
            hunks: Vec::new(),
        })
    }

    fn find_hunks(&self, outlines: &Outlines) -> Vec<Hunk> {
        let [old, new] = [&self.old, &self.new].map(|data| Vec::from_iter(data.lines()));
        let [old_code, new_code] =
            [&self.old, &self.new].map(|data| lines_of_code(outlines, &self.path, data));
        let mut hunks = Vec::new();
        for step in capture_diff_slices(Algorithm::Patience, &old, &new) {
            let (tag, removed, added) = step.as_tag_tuple();
            if tag == DiffTag::Equal {
                continue;
            }
            let [was, is] = [(&old_code, &removed), (&new_code, &added)]
                .map(|(code, range)| code.get(range.clone()).unwrap_or_default().join(" "));
            let is_the_same = was.split_whitespace().eq(is.split_whitespace());
            hunks.push(Hunk {
                line: added.start as u32 + 1,
                added: (!added.is_empty()).then(|| Lines::of(added)),
                code: if is_the_same {
                    String::new()
                } else {
                    format!("{was} {is}")
                },
            });
        }
        hunks
    }

    /// The hunks that change more than comments and layout.
    pub fn work(&self) -> impl Iterator<Item = &Hunk> {
        self.hunks.iter().filter(|hunk| !hunk.code.is_empty())
    }
}

impl Hunk {
    /// Of lines in the newer version.
    pub fn touches(&self, lines: Lines) -> bool {
        match self.added {
            Some(added) => added.overlaps(lines),
            None => lines.start < self.line && self.line <= lines.end,
        }
    }

    pub fn place_in(&self, edit: &Edit) -> Place {
        Place {
            path: edit.path.clone(),
            lines: self.added,
        }
    }
}
