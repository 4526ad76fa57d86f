//! Reads one file.

use super::*;
use crate::syntax::{Source, SymbolKind};

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| {
            (3..80).contains(&word.len()) && !word.starts_with(|c: char| c.is_ascii_digit())
        })
}

/// String literals that could be the name of a flag, a command, a variable or a route.
pub fn literals(text: &str) -> impl Iterator<Item = &str> {
    re!(r#"["'`][\w/:{}-]{2,60}["'`]"#)
        .find_iter(text)
        .map(|quoted| &quoted.as_str()[1..quoted.len() - 1])
}

/// Turns offsets into lines.
pub struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn at(&self, offset: usize) -> Lines {
        let line = self.0.partition_point(|&newline| newline < offset);
        Lines::of(line..line + 1)
    }
}

pub(super) fn read(path: &str, text: &str) -> Facts {
    let mut facts = Facts {
        notice: Notice::scan(path, text),
        ..Facts::default()
    };
    for word in identifiers(text) {
        match facts.words.get_mut(word) {
            Some(count) => *count += 1,
            None => _ = facts.words.insert(word.into(), 1),
        }
    }
    let lines = LineIndex(memchr::memchr_iter(b'\n', text.as_bytes()).collect());
    manifests::read(path, text, &lines, &mut facts);
    let Some(source) =
        Language::of(path).and_then(|language| Source::parse(language, text.as_bytes()))
    else {
        return facts;
    };
    let found = source.definitions();
    let cited = |text: &str| {
        crate::text::joined(
            re!(r"\b(?:N?FR|SC|REQ)-?\d+\b|\bStory \d+\.\d+")
                .find_iter(text)
                .map(|label| label.as_str()),
            ",",
        )
    };
    let mut skipped_suite = 0..0;
    for symbol in &found {
        let mut definition = Definition::new(
            if symbol.kind == SymbolKind::Test {
                DefinitionKind::Test
            } else {
                DefinitionKind::Symbol
            },
            symbol.name(),
            path,
            symbol.lines(),
        );
        definition.within = symbol.path[..symbol.path.len() - 1].to_vec();
        let is_skipped = || {
            let head = source.slice(
                symbol.nodes[0].start_byte()
                    ..symbol
                        .node
                        .child_by_field_name("arguments")
                        .map_or(symbol.node.start_byte(), |arguments| arguments.start_byte()),
            );
            re!(r"#\[ignore|@(pytest\.mark|unittest)\.skip\b|^x(it|test|describe)|\.(skip|todo|fixme)$").is_match(head)
                || re!(r"^func [^\n]*\n\s*t\.Skip\(").is_match(source.text(symbol.node))
        };
        match symbol.kind {
            SymbolKind::Test => {
                definition.traits.extend(
                    (is_skipped() || skipped_suite.contains(&symbol.node.start_byte()))
                        .then_some(Property::Skipped),
                );
                definition.note = cited(&format!(
                    "{} {}",
                    symbol.path.join(" "),
                    source.text(symbol.node).lines().take(3).collect::<String>()
                ));
            }
            SymbolKind::Function => {
                definition.traits.insert(Property::Function);
                if let Some(note) = stubs::stub_note(&source, symbol, text).filter(|_| {
                    !is_test_file(path) && !symbol.path.iter().any(|name| name == "tests")
                }) {
                    definition.traits.insert(Property::Stub);
                    definition.note = note;
                }
            }
            SymbolKind::Module if source.language == Language::Rust => {
                facts.modules.push(symbol.path.join("/"))
            }
            SymbolKind::Module if is_skipped() => skipped_suite = symbol.node.byte_range(),
            _ => {}
        }
        facts.definitions.push(definition);
    }
    if source.language == Language::Rust {
        // Also those inside macros such as cfg_if, which have no tree.
        let declared =
            re!(r#"\bmod (?:r#)?(\w+);|(?:path = |include!\()"([^"]+\.rs)""#).captures_iter(text);
        facts.modules.extend(
            declared.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().into())),
        );
    }
    if facts
        .definitions
        .iter()
        .any(|found| found.kind == DefinitionKind::Test)
    {
        let imports =
            re!(r"(?m)^\s*(?:use|import|from|\} from) [^\n]*|require\([^\n]*").find_iter(text);
        facts.imports = imports
            .flat_map(|line| {
                line.as_str()
                    .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')
            })
            .filter(|word| word.len() > 1)
            .map(String::from)
            .collect();
    }
    if !is_test_file(path) {
        // Rust keeps its tests at the end of the file that they test.
        let product = &text[..text.find("#[cfg(test)]\nmod tests {").unwrap_or(text.len())];
        facts.literals = literals(product).map(String::from).collect();
        interface::read(
            path,
            product,
            &source,
            &found,
            &lines,
            &mut facts.definitions,
        );
    }
    facts
}
