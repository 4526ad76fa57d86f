//! Is the document one that nobody is meant to keep true, such as a report or a dated note?

use super::{Case, Doubt, Verifier};
use crate::audit::records::is_record;
use crate::audit::resolve::is_script;

pub(super) fn doubt(_: &Verifier, case: &Case) -> Option<Doubt> {
    let statement = case.description()?;
    // A tour of the source goes stale with each move, and stops nobody. A missing script does.
    let is_to_be_run = |file: &str| statement.opens_with_code() && is_script(file);
    let is_tour = case.missing_file().is_some_and(|file| !is_to_be_run(file));
    (is_record(&statement.path) || is_tour).then_some(Doubt::OldRecord)
}
