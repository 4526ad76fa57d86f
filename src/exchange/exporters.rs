//! The tools whose exports are known by their headers, and what is peculiar to each.

use super::columns::{Field, position};
use super::table::Record;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exporter {
    Doors,
    Doorstop,
    Jira,
}

/// Doorstop's columns that say whether a row is a requirement.
const DOORSTOP_FLAGS: [&str; 2] = ["active", "normative"];

impl Exporter {
    pub fn of(header: &[String]) -> Option<Self> {
        let has = |name| position(header, name).is_some();
        if has("uid") && DOORSTOP_FLAGS.into_iter().all(has) {
            Some(Self::Doorstop)
        } else if has("object_heading") || has("object_text") {
            Some(Self::Doors)
        } else if has("issue_key") || has("issue_id") {
            Some(Self::Jira)
        } else {
            None
        }
    }

    /// Its own headers for our fields. Of several for one field, the first that is there counts.
    pub fn headers(self) -> &'static [(&'static str, Field)] {
        match self {
            // `Absolute Number` starts again in each module, whose rows would overwrite another's.
            Self::Doors => &[
                ("object_text", Field::Statement),
                ("object_identifier", Field::Id),
            ],
            Self::Doorstop => &[],
            Self::Jira => &[
                ("summary", Field::Statement),
                ("issue_key", Field::Id),
                ("issue_id", Field::Id),
                ("labels", Field::Tags),
                ("parent_key", Field::Parents),
                ("parent_id", Field::Parents),
            ],
        }
    }

    /// The columns in which `false` takes a row out.
    pub fn flags(self, header: &[String]) -> Vec<usize> {
        if self != Self::Doorstop {
            return Vec::new();
        }
        let found = DOORSTOP_FLAGS.iter().map(|name| position(header, name));
        found.flatten().collect()
    }

    /// Whether it gives a heading a row, which has no text.
    pub fn has_heading_rows(self) -> bool {
        matches!(self, Self::Doors | Self::Doorstop)
    }

    /// Whether it exports what a filter or a view shows, so that a parent may well have no row.
    pub fn exports_excerpts(self) -> bool {
        matches!(self, Self::Doors | Self::Jira)
    }
}

/// Doorstop ends each link in a colon and a checksum.
pub(super) fn strip_checksums(record: &mut Record, column: usize) {
    if let Some(links) = record.cells.get_mut(column) {
        let names = links.lines().filter_map(|link| link.split(':').next());
        *links = crate::text::joined(names, "\n");
    }
}
