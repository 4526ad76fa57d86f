//! Command lines, such as `tool remote add --force`: two levels of subcommands, and the flags.

use super::{
    Mention, NameIndex, NameKind, PartResolution, Presence, Resolution, ResolvedName, SkipReason,
    flag, is_placeholder,
};
use crate::audit::inventory::{DefinitionKind, Property};

const HANDLER_MARKS: [&str; 7] = ["cmd", "command", "do", "run", "handle", "handler", "action"];

pub(super) fn resolve<'a>(
    mention: &Mention<'_, 'a>,
    program: &str,
    words: &[String],
    flags: &[String],
) -> Vec<PartResolution<'a>> {
    let index = mention.index;
    if index.exactly(DefinitionKind::Program, program).is_none() {
        return vec![PartResolution::whole(Err(SkipReason::OtherProgram))];
    }
    let mut parts = subcommands(mention, program, words);

    let resolved = || parts.iter().filter_map(|it| it.resolution.as_ref().ok());
    let is_absent = resolved().any(ResolvedName::is_absent);
    let is_unknown = !words.is_empty() && resolved().next().is_none();
    let is_unread = resolved().any(|it| matches!(it.presence, Presence::MentionedIn(_)));
    let excuse = (is_unknown && takes_plugins(index)).then_some(SkipReason::MayBePlugin);
    for name in flags {
        let resolution = if is_absent {
            Err(SkipReason::CommandIsAbsent)
        } else if is_unread {
            // Whatever declares the command declares its flags, and that is not read.
            match flag::resolve_with(mention, name, excuse) {
                Ok(flag) if flag.is_absent() => Err(SkipReason::CommandIsUnread),
                other => other,
            }
        } else {
            flag::resolve_with(mention, name, excuse)
        };
        parts.push(PartResolution::of(format!("--{name}"), resolution));
    }
    parts
}

fn subcommands<'a>(
    mention: &Mention<'_, 'a>,
    program: &str,
    words: &[String],
) -> Vec<PartResolution<'a>> {
    let mut parts: Vec<PartResolution> = Vec::new();
    for word in words {
        let resolution = match parts.as_slice() {
            [] => subcommand(mention, program, word, None),
            [first] => nested_subcommand(mention, &first.resolution, word),
            _ => Err(SkipReason::MayBeArgument),
        };
        parts.push(PartResolution::of(word.clone(), resolution));
    }
    parts
}

fn nested_subcommand<'a>(
    mention: &Mention<'_, 'a>,
    parent: &Resolution,
    word: &str,
) -> Resolution<'a> {
    if let Ok(parent) = parent
        && let Presence::Defined(definition) = parent.presence
    {
        let excuse = (!definition.is(Property::Group)).then_some(SkipReason::MayBeArgument);
        return subcommand(mention, &parent.name, word, excuse);
    }
    Err(SkipReason::MayBeArgument)
}

/// With an `excuse`, a word that is not found is skipped for that reason.
pub(super) fn subcommand<'a>(
    mention: &Mention<'_, 'a>,
    parent: &str,
    word: &str,
    excuse: Option<SkipReason>,
) -> Resolution<'a> {
    let presence = presence(mention.index, word, excuse)?;
    let resolved = mention.found(NameKind::Command, word, presence);
    Ok(resolved.called(format!("{parent} {word}")))
}

fn presence<'a>(
    index: &NameIndex<'a>,
    word: &str,
    excuse: Option<SkipReason>,
) -> Result<Presence<'a>, SkipReason> {
    if let Some(definition) = index.first_named(DefinitionKind::Subcommand, word) {
        return Ok(Presence::Defined(definition));
    }
    if is_placeholder(word) {
        return Err(SkipReason::Placeholder);
    }
    if matches!(word, "help" | "completion" | "version") && index.file_with_literal(word).is_none()
    {
        return Err(SkipReason::SuppliedByParser);
    }
    if let Some(excuse) = excuse {
        return Err(excuse);
    }
    if let Some(presence) = index.signs_of(DefinitionKind::Subcommand, word)? {
        return Ok(presence);
    }
    if let Some(file) = file_with_handler(index, word) {
        Ok(Presence::MentionedIn(file))
    } else if !index.has_any(DefinitionKind::Subcommand) {
        Err(SkipReason::NoneDeclared)
    } else if takes_plugins(index) {
        Err(SkipReason::MayBePlugin)
    } else {
        Ok(Presence::Undefined)
    }
}

/// A dispatcher may find `cmd_sync` or `SyncCommand` by the word alone.
fn file_with_handler<'a>(index: &NameIndex<'a>, word: &str) -> Option<&'a str> {
    HANDLER_MARKS.iter().find_map(|mark| {
        let before = index.trace(&format!("{mark}{word}"));
        before.or_else(|| index.trace(&format!("{word}{mark}")))
    })
}

fn takes_plugins(index: &NameIndex) -> bool {
    let mut subcommands = index.all(DefinitionKind::Subcommand).iter();
    subcommands.any(|subcommand| subcommand.is(Property::Open))
}
