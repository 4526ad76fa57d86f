//! OpenSpec: what is built is in `openspec/specs/`, and each proposal in `openspec/changes/NAME/`.
//!
//! A proposal lists requirements as `ADDED`, `MODIFIED`, `REMOVED` or `RENAMED`. Once it is carried
//! out it moves to `changes/archive/`, and its requirements are copied into `specs/`.

use std::ops::Range;

use super::{Conventions, Layout, Shelf, Topic};
use crate::audit::plan::document::Genre;
use crate::audit::plan::path::DocumentPath;
use crate::audit::words::re;

pub struct OpenSpec;

impl Conventions for OpenSpec {
    fn layout(&self) -> Layout {
        Layout::OpenSpec
    }

    fn home(&self, path: &DocumentPath) -> Option<Range<usize>> {
        path.find_folder("openspec/")
    }

    fn genre_by_place(&self, path: &DocumentPath) -> Option<Genre> {
        (path.stem() == "project").then_some(Genre::Principles)
    }

    fn feature_folder<'p>(&self, path: &'p str) -> Option<&'p str> {
        let change = re!(r"^(.*/)?openspec/changes/(archive/)?[^/]+/").find(path)?;
        Some(change.as_str())
    }

    fn shelf(&self, path: &str) -> Option<Shelf> {
        if path.contains("openspec/specs/") {
            Some(Shelf::Built)
        } else if path.contains("openspec/changes/") {
            Some(Shelf::Proposed)
        } else {
            path.contains("openspec/").then_some(Shelf::General)
        }
    }

    fn heading_topic(&self, title: &str, genre: Genre) -> Option<Topic> {
        if re!(r"(?i)^REMOVED\b").is_match(title) {
            Some(Topic::Withdrawn)
        } else if re!(r"(?i)^RENAMED").is_match(title) {
            Some(Topic::Past)
        } else {
            (genre.tells_stories() && title.starts_with("Scenario:")).then_some(Topic::Journey)
        }
    }
}
