//! The sentences and shell lines for what operations return, shared by every front end.
//!
//! Operations deal in types. This module gives those types their `Display`, and where JSON holds
//! the same sentence, their `Serialize`.

/// Writes each of these types to JSON as the string that it displays.
macro_rules! serialize_as_displayed {
    ($($name:ty),+) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )+};
}

mod branch;
mod brief;
mod damage;
mod dossier;
mod markers;
mod notices;
mod problems;
mod remedies;
mod setup;
mod steps;
mod tool_calls;

pub use notices::{Aside, Asides};
pub use problems::{WordedDone, WordedProblem};
pub use steps::{WordedOverview, WordedStep};
pub use tool_calls::{marker_for_tools, tool_call};
