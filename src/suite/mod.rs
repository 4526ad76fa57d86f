//! Running a repository's declared build and tests, and reading what they report.
//!
//! A runner finds the [`Suite`]s of its projects. Running one gives a [`SuiteRun`], which holds the
//! cases that its report told of. A [`TestIndex`] says which test in the source each case
//! belongs to.

mod case;
mod checkout;
mod command;
mod crashes;
mod errors;
mod execution;
mod file_times;
mod homes;
mod index;
mod lending;
mod lookup;
mod naming;
mod outcome;
mod projects;
mod reports;
mod run;
mod runners;
mod skips;
mod sought;
mod sources;
mod tally;
mod test;

pub use case::TestResult;
pub use checkout::{Checkout, make_room, make_room_for_file, missing_part};
pub use crashes::Frame;
pub use execution::Suite;
pub use index::TestIndex;
pub use lookup::{TestFinder, TestSource, find_test};
pub use outcome::Outcome;
#[cfg(test)]
pub use reports::Format;
pub use reports::{Earlier, read_reports, reports_at};
pub use run::{Step, SuiteRun};
pub use runners::{Projects, detect, is_a_manifest};
pub use skips::are_in_skipped_groups;
pub use sought::Sought;
pub use tally::Observation;
pub use test::Test;
