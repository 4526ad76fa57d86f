//! Long flags, such as `--dry-run`. Names here come without the dashes.

use super::{Mention, NameIndex, NameKind, Presence, Resolution, SkipReason, is_placeholder};
use crate::audit::inventory::DefinitionKind;

/// A program that declares fewer flags probably compares its arguments with strings.
const MIN_DECLARED_FLAGS: usize = 3;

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
    let spellings = spellings(index, name);
    for spelling in &spellings {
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
    if let Some(file) = spellings.iter().find_map(|it| file_with_string(index, it)) {
        return Ok(Presence::MentionedIn(file));
    }
    // A repository without a program had the word for some other purpose.
    if let Some(removal) = index.removal(name)
        && (excuse.is_none() || index.has_any(DefinitionKind::Program))
    {
        return Ok(Presence::Removed(removal));
    }
    match excuse {
        Some(excuse) => Err(excuse),
        None if index.has_any(DefinitionKind::Flag) => Ok(Presence::Undefined),
        None => Err(SkipReason::NoneDeclared),
    }
}

/// Argument parsers derive `--no-color` from `color`.
fn spellings<'n>(index: &NameIndex, name: &'n str) -> Vec<&'n str> {
    let may_be_derived = index.has_any(DefinitionKind::Flag) || index.removal(name).is_none();
    match name.strip_prefix("no-") {
        Some(positive) if may_be_derived => vec![name, positive],
        _ => vec![name],
    }
}

fn file_with_string<'a>(index: &NameIndex<'a>, name: &str) -> Option<&'a str> {
    if let Some(file) = index.file_with_literal(&format!("--{name}")) {
        return Some(file);
    }
    if index.all(DefinitionKind::Flag).len() < MIN_DECLARED_FLAGS {
        return index.file_with_literal(name);
    }
    None
}
