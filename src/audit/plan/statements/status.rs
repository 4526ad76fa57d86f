//! The `Status:` line at the top of a story or a decision record, which speaks for all of it.

use crate::audit::plan::statement::{Claimed, Requirement, Statement};
use crate::audit::words::re;

/// Further down, a status belongs to one section, or is the name of a field in the product.
const HEAD_BYTES: usize = 2000;

#[derive(Clone, Copy)]
pub enum DocumentStatus {
    Progress(Claimed),
    Rejected,
    /// Not agreed yet, or no longer.
    NotInForce,
}

impl DocumentStatus {
    pub fn find(markdown: &str) -> Option<Self> {
        let head = &markdown[..markdown.floor_char_boundary(HEAD_BYTES)];
        // It may be a bullet, in bold, or a heading with the word below it.
        let first_word = re!(r"(?im)^[-*# ]*status[*: \r\n]+([a-z]+)").captures(head)?;
        match first_word[1].to_lowercase().as_str() {
            "done" | "complete" | "completed" | "implemented" => {
                Some(Self::Progress(Claimed::DocumentedComplete))
            }
            // "In progress" or "in review".
            "in" | "review" => Some(Self::Progress(Claimed::Underway)),
            "backlog" | "ready" => Some(Self::Progress(Claimed::NotStarted)),
            "rejected" => Some(Self::Rejected),
            "proposed" | "superseded" | "deprecated" => Some(Self::NotInForce),
            _ => None,
        }
    }

    pub fn apply_to(self, statement: &mut Statement) {
        match self {
            Self::Progress(claimed) => statement.claimed = claimed,
            Self::Rejected => statement.requirement = Requirement::Rejected,
            Self::NotInForce => statement.requirement = Requirement::Unknown,
        }
    }
}
