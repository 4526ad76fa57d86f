//! Running a repository's declared build and tests, and reading what they report.
//!
//! This is the only code that executes anything from the repository. A runner finds the
//! [`Suite`]s of its projects. Running one gives a [`SuiteRun`], which holds the cases that its
//! report told of. A [`TestIndex`] says which test in the source each case belongs to.

mod case;
mod checkout;
mod command;
mod execution;
mod index;
mod naming;
mod outcome;
mod projects;
mod reports;
mod run;
mod runners;
mod test;

pub use case::TestResult;
pub use checkout::Checkout;
pub use execution::Suite;
pub use index::{TestIndex, find_test};
pub use outcome::Outcome;
pub use reports::{Watched, read_report};
pub use run::{Step, SuiteRun};
pub use runners::{Projects, detect};
