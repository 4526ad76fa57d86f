//! Decision records: one file for each decision, in `adr/`, `adrs/` or `decisions/`.
//!
//! Only a record's `Decision` section binds the project. The rest gives reasons.

use std::ops::Range;

use super::{Conventions, Layout, Topic};
use crate::audit::plan::document::Genre;
use crate::audit::plan::path::DocumentPath;

const FOLDERS: [&str; 3] = ["adr/", "adrs/", "decisions/"];

pub struct DecisionRecords;

impl Conventions for DecisionRecords {
    fn layout(&self) -> Layout {
        Layout::DecisionRecords
    }

    fn home(&self, path: &DocumentPath) -> Option<Range<usize>> {
        FOLDERS.iter().find_map(|folder| path.find_folder(folder))
    }

    fn genre_by_place(&self, _path: &DocumentPath) -> Option<Genre> {
        Some(Genre::Decision)
    }

    fn heading_topic(&self, title: &str, genre: Genre) -> Option<Topic> {
        (genre == Genre::Decision && title.starts_with("Decision")).then_some(Topic::Decision)
    }
}
