//! Paths and places as people type them: `PATH`, `PATH:A`, `PATH:A-B` and `PATH#NAME`.
//!
//! A path that exists is always taken as it is, whatever it looks like.

use std::path::{Path, PathBuf};

use crate::anchor::{Heir, Pinned, Pinner, SYMBOL};
use crate::catalog::{Anchor, Evidence, Ext, FileAnchor, Lines, Place};
use crate::error::Result;
use crate::ops::Workspace;
use crate::repo::{Scope, Target};
use crate::syntax::qualifies;

/// How the user knows the directory that their paths start from.
#[derive(Clone, Copy)]
pub enum PathOrigin {
    CurrentDirectory,
    /// For a client that has a current directory of its own.
    Root,
}

pub(super) struct TypedPaths {
    pub start: PathBuf,
    pub origin: PathOrigin,
}

/// What a typed place stands for. Its path is from the root.
#[derive(Clone, PartialEq)]
pub enum Designation {
    Place(Place),
    Symbol { path: String, name: String },
}

impl From<Heir> for Designation {
    fn from(heir: Heir) -> Self {
        match heir.name.clone() {
            Some(name) => Self::Symbol {
                path: heir.path,
                name,
            },
            None => Self::Place(heir.place()),
        }
    }
}

impl Designation {
    pub(super) fn pin(&self, pinner: &Pinner) -> Result<Pinned<FileAnchor>> {
        match self {
            Self::Place(place) => pinner.file(place),
            Self::Symbol { path, name } => pinner.symbol(path, &pinner.find_symbol(path, name)?),
        }
    }

    /// Whether the anchor was made from this, whatever has become of it since.
    pub(super) fn is_pinned_by(&self, pinner: &Pinner, anchor: &FileAnchor, ext: &Ext) -> bool {
        match (self, ext.get(SYMBOL)) {
            (Self::Place(place), _) => anchor.place() == *place,
            (Self::Symbol { path, name }, Some(pinned)) if anchor.path == *path => {
                match pinner.find_symbol(path, name) {
                    Ok(symbol) => pinned.is_named_as(&symbol),
                    Err(_) => qualifies(&pinned.path, name),
                }
            }
            (Self::Symbol { .. }, _) => false,
        }
    }

    /// Likewise for the anchor of an evidence item.
    pub(super) fn is_pinned_in(&self, pinner: &Pinner, item: &Evidence) -> bool {
        match &item.anchor {
            Some(Anchor::File(anchor)) => self.is_pinned_by(pinner, anchor, &item.ext),
            _ => false,
        }
    }

    /// Where it is in the working tree.
    pub(super) fn locate(&self, pinner: &Pinner) -> Result<Place> {
        match self {
            Self::Place(place) => Ok(place.clone()),
            Self::Symbol { path, name } => Ok(Place {
                path: path.clone(),
                lines: Some(pinner.find_symbol(path, name)?.lines),
            }),
        }
    }
}

impl Workspace {
    /// Where a typed path is, whatever the current directory of this process.
    pub fn on_disk(&self, typed: impl AsRef<Path>) -> PathBuf {
        self.typed_paths.start.join(typed)
    }

    fn exists(&self, typed: &str) -> bool {
        !typed.is_empty() && self.on_disk(typed).symlink_metadata().is_ok()
    }

    /// Reads a place. A name stands for the lines that it has in the working tree.
    pub fn place(&self, typed: &str) -> Result<Place> {
        match self.place_or_symbol(typed)? {
            Designation::Place(place) => Ok(place),
            symbol @ Designation::Symbol { .. } => symbol.locate(&self.pinner()?),
        }
    }

    /// Reads `PATH`, `PATH:A` or `PATH:A-B`.
    fn numbered_place(&self, typed: &str) -> Result<Place> {
        let (path, lines) = match split_lines(typed) {
            Some((path, lines)) if !self.exists(typed) => (path, Some(lines)),
            _ => (typed, None),
        };
        Ok(Place {
            path: self.repo.path_from_root(path)?,
            lines,
        })
    }

    /// Reads `PATH#NAME`, or else a path with any lines.
    pub fn place_or_symbol(&self, typed: &str) -> Result<Designation> {
        match split_name(typed, |path| self.exists(path)) {
            Some((path, name)) => Ok(Designation::Symbol {
                path: self.repo.path_from_root(path)?,
                name: name.to_owned(),
            }),
            None => self.numbered_place(typed).map(Designation::Place),
        }
    }

    pub fn places(&self, typed: &[String]) -> Result<Vec<Designation>> {
        typed.iter().map(|it| self.place_or_symbol(it)).collect()
    }

    /// Reads pathspecs. Paths that the target has count as existing.
    pub fn scope(&self, typed: &[String], target: &Target) -> Result<Scope> {
        let tip = self.tip_of(target)?;
        self.repo.scope(typed, tip.map(|commit| commit.snapshot))
    }

    /// A place as the user would type it.
    pub fn typed_here(&self, place: &Place) -> String {
        let typed = Place {
            path: self.repo.path_from_here(&place.path),
            lines: place.lines,
        };
        typed.to_string()
    }

    /// The hint for a path that was not found.
    pub fn path_hint(&self) -> &'static str {
        match self.typed_paths.origin {
            PathOrigin::CurrentDirectory => "Paths are relative to the current directory.",
            PathOrigin::Root => "Paths are from the repository's root.",
        }
    }

    /// A pinner whose errors fit the way that this user types paths.
    pub(super) fn pinner(&self) -> Result<Pinner<'_>> {
        let pinner = Pinner::new(&self.repo)?;
        Ok(match self.typed_paths.origin {
            PathOrigin::CurrentDirectory => pinner,
            PathOrigin::Root => pinner.with_missing_path_hint(self.path_hint()),
        })
    }
}

fn split_lines(typed: &str) -> Option<(&str, Lines)> {
    let (path, range) = typed.rsplit_once(':')?;
    let (start, end) = range.split_once('-').unwrap_or((range, range));
    let lines = Lines {
        start: start.parse().ok()?,
        end: end.parse().ok()?,
    };
    Some((path, lines))
}

/// Both a path and a name may hold a `#`, so the split is at the first that leaves a real path.
fn split_name(typed: &str, exists: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    if exists(typed) {
        return None;
    }
    typed
        .match_indices('#')
        .map(|(mark, _)| (&typed[..mark], &typed[mark + 1..]))
        .find(|(path, _)| exists(path))
}

#[cfg(test)]
mod tests {
    use super::{split_lines, split_name};
    use crate::catalog::Lines;

    fn split(typed: &str) -> Option<(&str, &str)> {
        split_name(typed, |path| {
            ["a.cc", "c#/b.cs", "notes", "notes#1"].contains(&path)
        })
    }

    #[test]
    fn a_name_is_all_that_follows_the_path() {
        for name in [
            "Client.retry(int, String)",
            "operator()",
            "f(std::string)",
            "Class#method",
            "Step:2",
        ] {
            assert_eq!(split(&format!("a.cc#{name}")), Some(("a.cc", name)));
        }
    }

    #[test]
    fn a_path_may_hold_the_mark() {
        assert_eq!(split("c#/b.cs#B#run"), Some(("c#/b.cs", "B#run")));
        assert_eq!(split("notes#1"), None);
        assert_eq!(split("gone.cc#f"), None);
    }

    #[test]
    fn lines_are_numbers_after_the_last_colon() {
        let lines = |start, end| Lines { start, end };
        assert_eq!(split_lines("a:b:3"), Some(("a:b", lines(3, 3))));
        assert_eq!(split_lines("a:3-5"), Some(("a", lines(3, 5))));
        assert_eq!(split_lines("a:3-"), None);
        assert_eq!(split_lines("a.cc#f(std::string)"), None);
    }
}
