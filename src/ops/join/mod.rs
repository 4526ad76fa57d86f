//! Joining catalogs: as git's merge driver, afterwards by hand, and ahead of time.

mod driver;
mod mentions;
mod renumber;
mod repair;
mod resolve;
mod sides;

pub use driver::{DriverFiles, drive};
pub use renumber::renumber;
pub(super) use repair::sound_catalog;
pub use resolve::resolve;
use serde::Serialize;

use crate::merge::{Conflict, Joined, Renumbered, Side};

#[derive(Default, Serialize)]
pub struct JoinOutcome {
    /// Whether a catalog was written.
    pub joined: bool,
    pub renumbered: Vec<Renumbered>,
    pub conflicts: Vec<Conflict>,
}

impl JoinOutcome {
    fn written(renumbered: Vec<Renumbered>) -> Self {
        Self {
            joined: true,
            renumbered,
            conflicts: Vec::new(),
        }
    }

    fn stopped(conflicts: Vec<Conflict>) -> Self {
        Self {
            conflicts,
            ..Self::default()
        }
    }
}

/// Chooses a side for one claim, given all its conflicts.
pub type Decide<'d> = &'d mut dyn FnMut(&[Conflict]) -> Option<Side>;

/// A join, or the conflicts that stopped it.
type Attempt = Result<Joined, Vec<Conflict>>;
