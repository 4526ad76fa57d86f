//! Work whose progress a plan records in two places, which may come to disagree.

use crate::audit::plan::document::DocumentText;
use crate::audit::plan::formats::Progress;
use crate::audit::plan::statement::Claimed;
use crate::audit::words::re;
use crate::catalog::{Lines, Place};

/// Further down, a status belongs to one section, or is the name of a field in the product.
const HEAD_LINES: usize = 30;

/// A story, a phase or a change.
#[derive(Clone)]
pub struct Tracked {
    /// What the plan calls it, such as `story 1-2-log-in`.
    pub name: String,
    /// What the overview says, such as a sprint file or a roadmap.
    pub listed: Status,
    /// What its own file says, if that has a status besides its checkboxes.
    pub own: Option<Status>,
    /// Where its tasks are.
    pub tasks: Place,
}

#[derive(Clone)]
pub struct Status {
    pub claimed: Claimed,
    pub place: Place,
}

impl Tracked {
    pub(super) fn new(name: String, listed: Status, tasks: &DocumentText) -> Self {
        Self {
            name,
            listed,
            own: None,
            tasks: Place {
                path: tasks.document.path.clone(),
                lines: None,
            },
        }
    }
}

impl Status {
    /// `line` counts from 0.
    pub(super) fn at(file: &DocumentText, line: usize, claimed: Claimed) -> Self {
        let place = Place {
            path: file.document.path.clone(),
            lines: Some(Lines::of(line..line + 1)),
        };
        Self { claimed, place }
    }

    /// From a line such as `**Status:** Done` at the top of the file.
    pub(super) fn at_top_of(file: &DocumentText) -> Option<Self> {
        let label = re!(r"(?i)^[-*# ]*status[* ]*:[^a-z]*([a-z][a-z_ -]*)");
        let mut head = file.text.lines().enumerate().take(HEAD_LINES);
        let (at, found) = head.find_map(|(at, line)| Some((at, label.captures(line)?)))?;
        Some(Self::at(file, at, Progress::of(&found[1]).claimed()))
    }

    pub fn is_done(&self) -> bool {
        self.claimed == Claimed::DocumentedComplete
    }

    /// A word that is not understood is neither this nor done.
    pub fn is_open(&self) -> bool {
        matches!(self.claimed, Claimed::NotStarted | Claimed::Underway)
    }
}
