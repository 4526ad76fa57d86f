//! Functions, types and tests, such as `Client::retry`.

use super::{Mention, NameKind, Presence, Resolution, SkipReason};
use crate::audit::inventory::{Definition, DefinitionKind, Property, Removal};
use crate::audit::plan::{Class, Genre, Name};
use crate::code::FileClass;
use crate::code::paths::ends_in;

/// The last two parts of a qualified name.
struct QualifiedName<'n> {
    owner: Option<&'n str>,
    name: &'n str,
}

/// How well a definition fits a name. An earlier field outweighs all later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SymbolFit {
    has_that_owner: bool,
    is_in_a_named_file: bool,
    is_spelled_alike: bool,
    is_outside_tests: bool,
    is_reachable: bool,
    is_finished: bool,
}

pub(super) fn resolve<'a>(mention: &Mention<'_, 'a>, written: &str) -> Resolution<'a> {
    let index = mention.index;
    let wanted = QualifiedName::read(written).ok_or(SkipReason::PlainWord)?;
    let removal = index.removal(DefinitionKind::Symbol, wanted.name);
    if let Some(definition) = best_definition(mention, &wanted, removal) {
        return Ok(mention.defined(definition));
    }
    // Guides put all sorts of words in backticks.
    let looks_like_code =
        written.contains(['_', ':']) || wanted.name.chars().skip(1).any(char::is_uppercase);
    if mention.statement.genre == Genre::Guide && !looks_like_code {
        return Err(SkipReason::PlainWord);
    }

    let presence = if let Some(presence) = index.signs_of(DefinitionKind::Symbol, wanted.name)? {
        presence
    } else if let Some(owner) = wanted.owner
        && index.named(DefinitionKind::Symbol, owner).is_empty()
    {
        return Err(SkipReason::ForeignOwner);
    } else if mention.is_subject() && mention.statement.class == Class::Task {
        Presence::Undefined
    } else {
        return Err(SkipReason::NotPromised);
    };
    Ok(mention.found(NameKind::Symbol, wanted.name, presence))
}

impl<'n> QualifiedName<'n> {
    fn read(written: &'n str) -> Option<Self> {
        let mut parts = written.rsplit([':', '.', '#']).filter(|it| !it.is_empty());
        let name = parts.next()?;
        let owner = parts.next();
        Some(Self { owner, name })
    }
}

fn best_definition<'a>(
    mention: &Mention<'_, 'a>,
    wanted: &QualifiedName,
    removal: Option<&Removal>,
) -> Option<&'a Definition> {
    let symbols = mention.index.named(DefinitionKind::Symbol, wanted.name);
    let tests = mention.index.named(DefinitionKind::Test, wanted.name);
    let candidates = symbols.iter().chain(tests).copied();
    candidates
        .filter(|found| removal.is_none_or(|removal| makes_up_for(found, removal)))
        .max_by_key(|found| fit(mention, wanted, found))
}

/// A test's helper does not make up for a definition that was removed.
fn makes_up_for(found: &Definition, removal: &Removal) -> bool {
    !is_in_tests(&found.path) || is_in_tests(&removal.path)
}

fn fit(mention: &Mention, wanted: &QualifiedName, found: &Definition) -> SymbolFit {
    let mut outer_names = found.within.iter();
    let mut names = mention.statement.names.iter();
    SymbolFit {
        has_that_owner: outer_names.any(|outer| Some(outer.as_str()) == wanted.owner),
        is_in_a_named_file: names
            .any(|named| matches!(&named.name, Name::Path { path } if ends_in(&found.path, path))),
        is_spelled_alike: found.name == wanted.name,
        is_outside_tests: !is_in_tests(&found.path),
        is_reachable: !found.is(Property::Unreachable),
        is_finished: !found.is(Property::Stub),
    }
}

fn is_in_tests(path: &str) -> bool {
    FileClass::of(path) == FileClass::Test
}
