//! A few words that the terminal and the reports have in common.

use crate::anchor::Found;
use crate::catalog::State;
use crate::ops::list::Row;

impl Row {
    /// `supported`, `supported, stale` or `retired`
    pub fn standing_in_words(&self) -> String {
        if self.state == State::Retired {
            "retired".to_owned()
        } else if self.stale {
            format!("{}, stale", self.verdict)
        } else {
            self.verdict.to_string()
        }
    }
}

impl Found {
    /// Where a search looks: its pathspecs if it has any, or else its plain paths.
    pub fn searched_paths(&self) -> &[String] {
        match self {
            Self::Search {
                scope, pathspec, ..
            } if pathspec.is_empty() => scope,
            Self::Search { pathspec, .. } => pathspec,
            Self::File { .. } => &[],
        }
    }
}
