//! Which file a symbol was moved from.
//!
//! No finding rests on this, and parsing every old version would take several times as long as the
//! rest of the audit. So it goes by the look of the lines that were removed.

use std::collections::HashMap;

use crate::audit::inventory::{Definition, DefinitionKind};
use crate::audit::words::re;

/// For each name, the last file to lose a line that looks like its definition.
pub(super) type Departures<'c> = HashMap<String, &'c str>;

/// A symbol was moved if its name left a file that no longer defines it.
pub(super) fn mark(definitions: &mut [Definition], departures: &Departures) {
    let mut left = departures.clone();
    for definition in definitions.iter() {
        if left.get(&definition.name) == Some(&definition.path.as_str()) {
            left.remove(&definition.name);
        }
    }
    for definition in definitions {
        if definition.kind == DefinitionKind::Symbol {
            definition.moved_from = left.get(&definition.name).map(|&path| path.into());
        }
    }
}

pub(super) fn seems_to_define(line: &str) -> Option<&str> {
    let definition = re!(r"(?x)
        # After a keyword.
        ^[\ \t]* (?: (?:pub(?:\([a-z]+\))?|export|default|async|abstract|unsafe) \ )*
          (?:fn|def|function|class|struct|enum|trait|interface|type|func(?:\ \([^)]*\))?) \ (\w+)
        # A constant at the top level.
        | ^(?:pub\ |export\ )? (?:const|static) \ (\w+)
        # An arrow function.
        | ^[\ \t]* const \ (\w+) \ =\ (?:async\ )? \(
        # A method.
        | ^[\ \t]+ (?:async\ |private\ |public\ |static\ )* (\w+) \( .* \{$");
    let groups = definition.captures(line)?;
    Some(groups.iter().skip(1).flatten().next()?.as_str())
}
