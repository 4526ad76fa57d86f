//! A plain word in backticks. The noun after it says what it is, as in "the `sync` command".

use super::{Mention, NameKind, Presence, Resolution, SkipReason, command, symbol};
use crate::audit::inventory::{DefinitionKind, is_searchable};
use crate::audit::plan::WordKind;

pub(super) fn resolve<'a>(mention: &Mention<'_, 'a>, word: &str) -> Resolution<'a> {
    if let Some(dependency) = mention.index.first_named(DefinitionKind::Dependency, word) {
        return Ok(mention.defined(dependency));
    }
    match mention.statement.kind_of(word) {
        Some(WordKind::Function) => symbol::resolve(mention, word),
        Some(WordKind::Subcommand) => as_subcommand(mention, word),
        Some(WordKind::Dependency) => as_undeclared_dependency(mention, word),
        None => Err(SkipReason::PlainWord),
    }
}

fn as_subcommand<'a>(mention: &Mention<'_, 'a>, word: &str) -> Resolution<'a> {
    let index = mention.index;
    if let Some(subcommand) = index.first_named(DefinitionKind::Subcommand, word) {
        return Ok(mention.defined(subcommand));
    }
    let Some(program) = index.all(DefinitionKind::Program).first() else {
        return Err(SkipReason::NoneDeclared);
    };
    let excuse = (!mention.is_subject()).then_some(SkipReason::NotPromised);
    command::subcommand(mention, &program.name, word, excuse)
}

fn as_undeclared_dependency<'a>(mention: &Mention<'_, 'a>, word: &str) -> Resolution<'a> {
    if !mention.is_subject() {
        return Err(SkipReason::NotPromised);
    }
    if !is_searchable(word) {
        return Err(SkipReason::Unsearchable);
    }
    if mention.index.trace(word).is_some() {
        return Err(SkipReason::UsedButUndeclared);
    }
    Ok(mention.found(NameKind::Dependency, word, Presence::Undefined))
}
