//! Is the document one that nobody is meant to keep true, such as a report or a dated note?

use super::{Case, Doubt, Verifier, is_listed};
use crate::audit::resolve::NameKind;
use crate::audit::words::{parts, re};

/// In the path of such a document.
const RECORDS: &str = "report reports analysis review reviews retro retrospective summary research \
    proposal proposals rfc rfcs plan plans planning roadmap ideas notes changelog history blog \
    posts migration migrating upgrade upgrading legacy old archive archived deprecated versioned";

pub(super) fn doubt(_: &Verifier, case: &Case) -> Option<Doubt> {
    let statement = case.description()?;
    let path = &statement.path;
    let is_dated = re!(r"(19|20)\d\d-?[01]\d-?[0-3]\d|/v?\d+\.[\dx]+[./]").is_match(path);
    let is_record = is_dated || parts(path).iter().any(|word| is_listed(word, RECORDS));
    // A tour of the source goes stale with each move, and stops nobody. A script to run does.
    let is_tour = case.missing.is_some_and(|it| it.kind == NameKind::File)
        && !(statement.opens_with_code() && case.missing_file()?.ends_with(".sh"));
    (is_record || is_tour).then_some(Doubt::OldRecord)
}
