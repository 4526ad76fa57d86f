//! Is the missing script or file one that the reader has, and not this repository?
//!
//! What a tutorial plainly has its reader create is not looked up at all. This needs the code.

use super::{Case, Doubt, Verifier};
use crate::audit::inventory::DefinitionKind;
use crate::audit::resolve::NameKind;
use crate::audit::words::parts;
use crate::text::is_listed;

/// In the path of a page that is written for those who work on this repository.
const FOR_CONTRIBUTORS: &str = "readme contributing contribute development developer developing \
    dev hacking agents claude gemini copilot testing setup release releasing";

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    let statement = case.description()?;
    let missing = case.missing?;
    if !matches!(missing.kind, NameKind::Script | NameKind::File) {
        return None;
    }
    // The manual of a task runner is full of recipes that are not its own.
    let runner = missing.name.split(' ').next()?;
    let index = &verifier.comparison.index;
    if index.exactly(DefinitionKind::Program, runner).is_some() {
        return Some(Doubt::ReadersProject);
    }
    let words = parts(&statement.path);
    let is_for_contributors = words.iter().any(|word| is_listed(word, FOR_CONTRIBUTORS));
    // A page that merely proposes scripts often names real ones beside them.
    let has_company = missing.kind == NameKind::Script
        && verifier.tallies.mostly_resolves(statement, missing.kind);
    (!is_for_contributors && !has_company && !missing.was_removed).then_some(Doubt::MayBeForeign)
}
