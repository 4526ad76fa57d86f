//! Is the document one that nobody is meant to keep true, such as a report or a dated note?

use super::{Case, Doubt, Verifier};
use crate::audit::records::is_record;
use crate::audit::resolve::{NameKind, is_script};

pub(super) fn doubt(_: &Verifier, case: &Case) -> Option<Doubt> {
    let statement = case.description()?;
    // A tour of the source goes stale with each move, and stops nobody. A script to run does.
    let is_tour = case.missing.is_some_and(|it| it.kind == NameKind::File)
        && !(statement.opens_with_code() && is_script(case.missing_file()?));
    (is_record(&statement.path) || is_tour).then_some(Doubt::OldRecord)
}
