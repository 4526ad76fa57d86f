//! Was a task's work done, and then replaced by a later commit or a later plan?
//!
//! A tick says what was done at the time. A guide speaks of today, so this clears no guide.

use std::collections::HashMap;

use super::{Case, Doubt, Verifier};
use crate::audit::plan::{Name, Role};
use crate::audit::resolve::NameKind;
use crate::audit::words::folded;
use crate::catalog::Place;
use crate::code::paths::name_of;

/// By each folded name, a statement that removes it or replaces it.
pub(super) type Retirements = HashMap<String, Place>;

pub(super) fn doubt(verifier: &Verifier, case: &Case) -> Option<Doubt> {
    case.task()?;
    let missing = case.missing?;
    if missing.was_removed || verifier.comparison.index.lost_word(missing.name).is_some() {
        return Some(Doubt::BuiltAndReplaced);
    }
    let name = match missing.kind {
        NameKind::File => name_of(missing.name),
        _ => missing.name,
    };
    let retirements = verifier.retirements.get_or_init(|| retirements(verifier));
    retirements
        .get(&folded(name))
        .cloned()
        .map(Doubt::RetiredBy)
}

fn retirements(verifier: &Verifier) -> Retirements {
    let mut retirements = Retirements::new();
    for statement in &verifier.comparison.plan.statements {
        for named in &statement.names {
            if matches!(named.role, Role::Outgoing | Role::Unwanted)
                && let Some(name) = last_part(&named.name)
            {
                retirements
                    .entry(folded(name))
                    .or_insert_with(|| statement.place());
            }
        }
    }
    retirements
}

fn last_part(name: &Name) -> Option<&str> {
    match name {
        Name::Path { path } => Some(name_of(path)),
        Name::Symbol { name } => name.rsplit([':', '.', '#']).next(),
        Name::Flag { name } | Name::Variable { name } => Some(name),
        _ => None,
    }
}
