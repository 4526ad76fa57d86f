//! The searches that show a name to be defined, or to be absent.

use crate::anchor::{Expect, SearchSpec};
use crate::audit::inventory::{Definition, DefinitionKind};
use crate::audit::plan::Name;
use crate::ops::evidence::Pointer;
use crate::repo::Scope;
use crate::search::Pattern;

/// The documents name what is absent, so a search for it has to leave them out.
const NOT_CODE: [&str; 5] = [
    ":(exclude)*.md",
    ":(exclude)*.mdx",
    ":(exclude)*.txt",
    ":(exclude)*.rst",
    ":(exclude)*.html",
];
const DEFINING_KEYWORDS: &str = "fn|def|func|function|class|struct|enum|trait|interface|type|const";
/// Of an extended regular expression, as `git grep -E` reads it.
const SPECIAL_CHARACTERS: &str = r"\.[]{}()*+?^$|";

/// A search for the start of the defining line, which edits to the body leave alone.
pub(super) fn for_definition(definition: &Definition, excerpt: &str) -> Option<Pointer> {
    // An attribute may repeat a symbol's name. For a flag or a route, it is the definition.
    let is_attribute = |line: &str| {
        definition.kind == DefinitionKind::Symbol && line.trim_start().starts_with(['#', '@'])
    };
    let mut lines = excerpt.lines().filter(|line| !is_attribute(line));
    let pattern = lines.find_map(|line| up_to_name(line, &definition.name))?;
    let scope = Scope::of([&definition.path]);
    search(&pattern, scope, Expect::default_for(1))
}

/// A pattern for the line as far as the name, which it may spell in another case or with `_`.
fn up_to_name(line: &str, name: &str) -> Option<String> {
    let name = name.replace('-', "_").to_lowercase();
    let start = line.replace('-', "_").to_ascii_lowercase().find(&name)?;
    let (head, rest) = line.split_at_checked(start + name.len())?;
    let mut pattern = escaped(head.trim_start());
    let word_goes_on = rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    if head.ends_with(char::is_alphanumeric) && !word_goes_on {
        pattern += r"\b";
    }
    Some(pattern)
}

/// A search that finds nothing until the name is built. `None` where text cannot show that.
pub(super) fn for_absence(name: &Name) -> Option<Pointer> {
    let pattern = match name {
        Name::Symbol { name } => {
            let name = escaped(name.rsplit([':', '.']).next()?);
            format!(r"\b({DEFINING_KEYWORDS}) +{name}\b")
        }
        Name::Flag { name } => {
            let field = escaped(&name.replace('-', "_"));
            format!(r"--{}\b|\b{field}\b", escaped(name))
        }
        Name::Variable { name } | Name::Script { name, .. } | Name::Word { word: name } => {
            format!(r"\b{}\b", escaped(name))
        }
        Name::Path { .. } | Name::Route { .. } | Name::Command { .. } => return None,
    };
    let scope = Scope::of_pathspecs(&NOT_CODE.map(String::from)).ok()?;
    search(&pattern, scope, Expect::exactly(0))
}

fn search(pattern: &str, scope: Scope, expect: Expect) -> Option<Pointer> {
    Some(Pointer::Search(Box::new(SearchSpec {
        pattern: Pattern::new(pattern, false).ok()?,
        scope,
        expect: Some(expect),
    })))
}

fn escaped(text: &str) -> String {
    let mut pattern = String::new();
    for c in text.chars() {
        if SPECIAL_CHARACTERS.contains(c) {
            pattern.push('\\');
        }
        pattern.push(c);
    }
    pattern
}
