//! Environment variables and constants, such as `TOOL_HOME`.

use super::{Mention, NameIndex, NameKind, Presence, Resolution, SkipReason};
use crate::audit::inventory::DefinitionKind;
use crate::audit::plan::Genre;
use crate::audit::words::folded;

/// What settings libraries call the option that reads a variable for every field.
const PREFIXING_OPTIONS: [&str; 9] = [
    "env_prefix",
    "set_env_prefix",
    "env_var_prefix",
    "auto_envvar_prefix",
    "default_env_vars",
    "automatic_env",
    "envconfig",
    "configuration_properties",
    "add_environment_variables",
];

pub(super) fn resolve<'a>(mention: &Mention<'_, 'a>, name: &str) -> Resolution<'a> {
    let index = mention.index;
    let definition = index
        .first_named(DefinitionKind::Variable, name)
        .or_else(|| index.exactly(DefinitionKind::Symbol, name));
    if let Some(definition) = definition {
        return Ok(mention.defined(definition));
    }

    let signs = match index.signs_of(DefinitionKind::Variable, name)? {
        None => index.signs_of(DefinitionKind::Symbol, name)?,
        signs => signs,
    };
    let presence = match signs {
        Some(Presence::Removed(_)) if has_both_halves(index, name) => {
            return Err(SkipReason::MayBeComposed);
        }
        Some(presence) => presence,
        None if has_both_halves(index, name) || has_open_prefix(index, name) => {
            return Err(SkipReason::MayBeComposed);
        }
        None => {
            require_ours(mention, name)?;
            Presence::Undefined
        }
    };
    Ok(mention.found(NameKind::Variable, name, presence))
}

/// Settings libraries put a prefix before each field's name.
fn has_both_halves(index: &NameIndex, name: &str) -> bool {
    let has_option = PREFIXING_OPTIONS.iter().any(|it| index.trace(it).is_some());
    name.match_indices('_').any(|(at, _)| {
        let mut prefixes = [&name[..at], &name[..=at]].into_iter();
        let has_prefix = has_option || prefixes.any(|it| index.file_with_literal(it).is_some());
        has_prefix && index.trace(&name[at..]).is_some()
    })
}

/// Whether the code has the start of the name by itself, as in `TOOL_${key}`.
fn has_open_prefix(index: &NameIndex, name: &str) -> bool {
    let mut prefixes = name.match_indices('_').map(|(at, _)| &name[..=at]);
    prefixes.any(|prefix| index.file_with_word(prefix).is_some())
}

/// A variable is the project's own if it starts with a program's name, or a guide describes it.
fn require_ours(mention: &Mention, name: &str) -> Result<(), SkipReason> {
    let prefix = folded(name.split_once('_').map_or("", |(prefix, _)| prefix));
    let programs = mention.index.all(DefinitionKind::Program);
    if programs.iter().any(|it| folded(&it.name) == prefix) {
        return Ok(());
    }
    if !mention.is_subject() || mention.statement.genre != Genre::Guide {
        return Err(SkipReason::NotPromised);
    }
    if !mention.index.has_any(DefinitionKind::Variable) {
        return Err(SkipReason::NoneDeclared);
    }
    Ok(())
}
