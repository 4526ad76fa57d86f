//! Long flags, such as `--dry-run`. Names here come without the dashes.

use super::{Mention, NameIndex, NameKind, Presence, Resolution, SkipReason, is_placeholder};
use crate::audit::inventory::DefinitionKind;

/// A flag that stands alone, and so may be any program's.
pub(super) fn resolve<'a>(mention: &Mention<'_, 'a>, name: &str) -> Resolution<'a> {
    let excuse = (!mention.is_subject()).then_some(SkipReason::NotPromised);
    resolve_with(mention, name, excuse)
}

/// With an `excuse`, a flag that the repository never had is skipped for that reason.
pub(super) fn resolve_with<'a>(
    mention: &Mention<'_, 'a>,
    name: &str,
    excuse: Option<SkipReason>,
) -> Resolution<'a> {
    let presence = presence(mention.index, name, excuse)?;
    Ok(mention.found(NameKind::Flag, &format!("--{name}"), presence))
}

fn presence<'a>(
    index: &NameIndex<'a>,
    name: &str,
    excuse: Option<SkipReason>,
) -> Result<Presence<'a>, SkipReason> {
    // Argument parsers derive `--no-color` from `color`.
    let positive = name.strip_prefix("no-").unwrap_or(name);
    for spelling in [name, positive] {
        if let Some(definition) = index.first_named(DefinitionKind::Flag, spelling) {
            return Ok(Presence::Defined(definition));
        }
    }
    if is_placeholder(name) {
        return Err(SkipReason::Placeholder);
    }
    if matches!(name, "help" | "version") {
        return Err(SkipReason::SuppliedByParser);
    }
    let signs = match index.signs_of(DefinitionKind::Flag, name)? {
        None => index.signs_of(DefinitionKind::Flag, positive)?,
        signs => signs,
    };
    match (signs, excuse) {
        // In a repository without a program, a flag in passing is some other program's.
        (Some(removed @ Presence::Removed(_)), _) if index.has_any(DefinitionKind::Program) => {
            Ok(removed)
        }
        (_, Some(excuse)) => Err(excuse),
        (Some(presence), None) => Ok(presence),
        (None, None) if index.has_any(DefinitionKind::Flag) => Ok(Presence::Undefined),
        (None, None) => Err(SkipReason::NoneDeclared),
    }
}
