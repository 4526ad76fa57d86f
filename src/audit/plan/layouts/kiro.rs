//! Kiro: `.kiro/specs/FEATURE/{requirements,design,tasks}.md`, and `.kiro/steering/`.
//!
//! Each `Requirement 1` has a user story and numbered criteria, which tasks cite as
//! `_Requirements: 1.1, 1.2_`. Kiro writes these words in its user's language.

use std::ops::Range;

use super::{Conventions, Layout};
use crate::audit::plan::document::Genre;
use crate::audit::plan::path::DocumentPath;
use crate::audit::words::re;

pub struct Kiro;

impl Conventions for Kiro {
    fn layout(&self) -> Layout {
        Layout::Kiro
    }

    fn home(&self, path: &DocumentPath) -> Option<Range<usize>> {
        path.find_folder(".kiro/")
    }

    fn genre_by_place(&self, path: &DocumentPath) -> Option<Genre> {
        path.is_within(".kiro/steering/")
            .then_some(Genre::Principles)
    }

    fn opens_journey(&self, paragraph: &str) -> bool {
        paragraph.starts_with("User Story:")
    }

    fn item_label(&self, title: &str, number: u64) -> Option<String> {
        let requirement = re!(r"^(?:Requirement|要件|要求) ?(\d+)").captures(title)?;
        Some(format!("{}.{number}", &requirement[1]))
    }

    fn cited_labels(&self, task: &str) -> Vec<String> {
        let mut labels = Vec::new();
        for list in re!(r"(?:Requirements?|要件|要求): *([\d., ]+)").captures_iter(task) {
            for label in list[1].split([',', ' ']).filter(|label| !label.is_empty()) {
                labels.push(label.trim_end_matches('.').to_owned());
            }
        }
        labels
    }
}
