//! The names that a change took out of a file.
//!
//! Parsing every old version would take several times as long as the rest of the audit, so this
//! goes by the look of the lines that were removed.

use heck::ToKebabCase;
use rustc_hash::FxHashSet;

use super::file::quoted_words;
use super::history::RemovedKind;
use crate::audit::words::re;
use crate::code::FileClass;
use crate::syntax::Language;

pub fn removed_names(path: &str, old: &str, new: &str) -> Vec<(RemovedKind, String)> {
    let kept: FxHashSet<&str> = new.lines().collect();
    let removed: Vec<&str> = old.lines().filter(|line| !kept.contains(line)).collect();
    let removed = removed.join("\n");

    let mut names = Vec::new();
    if Language::of(path).is_some() {
        for name in defined_names(&removed) {
            names.push((RemovedKind::Definition, name.to_owned()));
        }
    }
    if FileClass::of(path) == FileClass::Test {
        return names;
    }
    for word in variables_and_flags(&removed).chain(quoted_words(&removed)) {
        names.push((RemovedKind::Word, word.trim_start_matches('-').to_owned()));
    }
    // clap's derive turns fields into flags, and variants into subcommands.
    if old.contains("clap") {
        for member in fields_and_variants(&removed) {
            names.push((RemovedKind::Word, member.to_kebab_case()));
        }
    }
    names
}

fn defined_names(lines: &str) -> impl Iterator<Item = &str> {
    let definition = re!(r"(?xm)
        # After a keyword.
        ^[\ \t]* (?: (?:pub(?:\([a-z]+\))?|export|default|async|abstract|unsafe) \ )*
          (?:fn|def|function|class|struct|enum|trait|interface|type|func(?:\ \([^)]*\))?) \ (\w+)
        # A constant at the top level.
        | ^(?:pub\ |export\ )? (?:const|static) \ (\w+)
        # An arrow function.
        | ^[\ \t]* const \ (\w+) \ =\ (?:async\ )? \(
        # A method.
        | ^[\ \t]+ (?:async\ |private\ |public\ |static\ )* (\w+) \( [^\n]* \{$");
    definition
        .captures_iter(lines)
        .filter_map(|found| first_group(&found))
}

fn variables_and_flags(lines: &str) -> impl Iterator<Item = &str> {
    let words = re!(r"\b[A-Z][A-Z0-9]*(_[A-Z0-9]+)+\b|--[a-z][a-z0-9-]+").find_iter(lines);
    words.map(|word| word.as_str())
}

fn fields_and_variants(lines: &str) -> impl Iterator<Item = &str> {
    let member = re!(r"(?m)^ {4,8}(?:pub )?(?:([a-z_]+):|([A-Z]\w+)[ ({,])");
    member
        .captures_iter(lines)
        .filter_map(|found| first_group(&found))
}

fn first_group<'t>(found: &regex::Captures<'t>) -> Option<&'t str> {
    Some(found.iter().skip(1).flatten().next()?.as_str())
}
