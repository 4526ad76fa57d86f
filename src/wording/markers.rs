//! What is wrong with a marker, and what to do about it.

use std::fmt::{self, Display, Formatter};

use crate::catalog::RecordId;
use crate::ops::link::{MarkerFault, MarkerProblem};

impl MarkerProblem {
    /// It has a record's id in the place of a key.
    pub(super) fn names_an_id(&self) -> bool {
        let is_an_id = self.key.contains('-') && self.key.parse::<RecordId>().is_ok();
        matches!(self.fault, MarkerFault::Unknown) && is_an_id
    }
}

impl Display for MarkerProblem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let key = &self.key;
        match self.fault {
            MarkerFault::Unknown if self.names_an_id() => write!(
                f,
                "{key} is an id, which a merge may change. Give that claim a key with \
                 `git claims edit {key} --key KEY`, and name that"
            ),
            MarkerFault::Unknown => write!(f, "no claim has the key {key}"),
            MarkerFault::Retired => write!(f, "the claim with the key {key} is retired"),
            MarkerFault::Ambiguous => write!(f, "several claims have the key {key}"),
            MarkerFault::Adrift => write!(f, "{key} stands above no code"),
            MarkerFault::Unlinked => write!(f, "{key} is not linked yet: git claims link"),
        }
    }
}
