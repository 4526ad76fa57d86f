//! Names that say that what they hold is not in use: `mod legacy`, `pay_old`, or "Planned".

use heck::ToSnakeCase;

use super::{Cover, Region};
use crate::syntax::{Definition, SymbolKind};

const OUT_OF_USE: [&str; 9] = [
    "bak",
    "dead",
    "deprecated",
    "disabled",
    "legacy",
    "obsolete",
    "old",
    "removed",
    "unused",
];
/// Only in a heading, since code has these in many an honest name.
const NOT_SO_TODAY: [&str; 14] = [
    "dropped",
    "future",
    "ideas",
    "no",
    "non",
    "not",
    "planned",
    "proposed",
    "roadmap",
    "soon",
    "todo",
    "unsupported",
    "upcoming",
    "wip",
];

pub(super) fn region(definition: &Definition) -> Option<Region> {
    let name = definition.name().to_snake_case();
    let shelves = |word| {
        OUT_OF_USE.contains(&word)
            || (definition.kind == SymbolKind::Section && NOT_SO_TODAY.contains(&word))
    };
    name.split('_').any(shelves).then(|| Region {
        cover: Cover::Shelved,
        bytes: definition.bytes.clone(),
        cause: definition.name_offset,
    })
}
