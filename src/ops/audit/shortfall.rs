//! What an audit was asked to check and could not. It must not pass for a clean result.

use super::AuditOptions;
use crate::audit::plan::EnteredBy;
use crate::audit::{AuditSettings, Coverage};
use crate::error::{Code, Error};

pub struct Shortfall {
    pub error: Error,
    /// The user named what could not be read. That is an error whatever else was found.
    pub is_bad_input: bool,
}

pub(super) fn find(
    coverage: &Coverage,
    options: &AuditOptions,
    settings: &AuditSettings,
) -> Option<Shortfall> {
    if let Some(error) = unread_named_document(coverage) {
        return Some(Shortfall {
            error,
            is_bad_input: true,
        });
    }
    let error = suite_not_run(coverage, options, settings).or_else(|| nothing_read(coverage))?;
    Some(Shortfall {
        error,
        is_bad_input: false,
    })
}

fn unread_named_document(coverage: &Coverage) -> Option<Error> {
    for document in &coverage.documents {
        if document.entered_by == EnteredBy::Named
            && let Some(problem) = &document.problem
        {
            return Some(Code::BadInput.error(
                format!("{} could not be read: {problem}", document.path),
                "Mend it or save it in another format, or name only the other documents.",
            ));
        }
    }
    None
}

fn nothing_read(coverage: &Coverage) -> Option<Error> {
    if coverage.documents_read() > 0 {
        return None;
    }
    let message = if coverage.documents.is_empty() {
        "no plan was found, so no promise was checked"
    } else {
        "no document could be read, so no promise was checked"
    };
    let hint = "Name the plan's documents: git claims audit DOC...";
    Some(Code::NotFound.error(message, hint))
}

fn suite_not_run(
    coverage: &Coverage,
    options: &AuditOptions,
    settings: &AuditSettings,
) -> Option<Error> {
    if options.run && coverage.executed.is_empty() {
        return Some(Code::NothingRan.error(
            "--run found no build or tests that it knows",
            "Leave out --run. `git claims run -- COMMAND` runs any test command.",
        ));
    }
    let is_asked_for =
        |folder: &str| options.scope.enters(folder.as_bytes()) && !settings.ignores(folder);
    let mut executed = coverage.executed.iter();
    let suite = executed.find(|it| !it.gave_an_answer() && is_asked_for(&it.folder))?;
    Some(Code::NothingRan.error(
        format!("a suite gave no result: {suite}"),
        "See `git claims run`. To go without it, add its folder to claims.audit.ignore.",
    ))
}
