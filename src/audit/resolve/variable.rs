//! Environment variables and constants, such as `TOOL_HOME`.

use super::{Mention, NameIndex, NameKind, Presence, Resolution, SkipReason};
use crate::audit::inventory::DefinitionKind;
use crate::audit::plan::Genre;
use crate::audit::words::folded;
use crate::code::FileClass;
use crate::syntax::Language;

pub(super) fn resolve<'a>(mention: &Mention<'_, 'a>, name: &str) -> Resolution<'a> {
    let index = mention.index;
    let definition = index
        .first_named(DefinitionKind::Variable, name)
        .or_else(|| index.exactly(DefinitionKind::Symbol, name));
    if let Some(definition) = definition {
        return Ok(mention.defined(definition));
    }

    let removal = index.removal(name);
    // A test or a settings file may still name a variable that nothing reads any more.
    let mentioning = index
        .file_with_word(name)
        .filter(|file| removal.is_none() || is_live_source(file));
    let presence = if let Some(file) = mentioning {
        Presence::MentionedIn(file)
    } else if may_be_composed(index, name) {
        return Err(SkipReason::MayBeComposed);
    } else if let Some(removal) = removal {
        Presence::Removed(removal)
    } else {
        require_ours(mention, name)?;
        Presence::Undefined
    };
    Ok(mention.found(NameKind::Variable, name, presence))
}

fn is_live_source(path: &str) -> bool {
    Language::of(path).is_some() && FileClass::of(path) != FileClass::Test
}

/// Settings libraries put a prefix before each field's name.
fn may_be_composed(index: &NameIndex, name: &str) -> bool {
    let (prefix, field) = name.split_once('_').unwrap_or_default();
    index.file_with_literal(&format!("{prefix}_")).is_some()
        && index.file_with_any_spelling(field).is_some()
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
