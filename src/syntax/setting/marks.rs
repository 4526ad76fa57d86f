//! The attributes and decorators of a definition, which bear on everything in it.

use tree_sitter::Node;

use super::conditions::Condition;
use super::{Code, Cover, Region};
use crate::syntax::tokens::Token;
use crate::syntax::vocabulary::Role;
use crate::syntax::{Definition, SymbolKind};

/// These speak to the compiler, a linter, a log or the reader, and switch nothing on or off.
const HARMLESS: [&str; 19] = [
    "allow",
    "cold",
    "Deprecated",
    "deprecated",
    "derive",
    "doc",
    "expect",
    "inline",
    "instrument",
    "must_use",
    "Nullable",
    "Obsolete",
    "Override",
    "override",
    "rustfmt",
    "Slf4j",
    "Suppress",
    "SuppressWarnings",
    "tracing",
];
/// People silence these warnings for code that has lost its callers.
const WARNINGS_OF_DISUSE: [&str; 2] = ["dead_code", "unused"];

pub(super) fn regions(code: &Code) -> Vec<Region> {
    let mut regions = Vec::new();
    for definition in code.definitions {
        let head = definition.bytes.start..definition.name_offset;
        let attributes = code.captures.within(head, Role::Attribute);
        for attribute in attributes {
            regions.extend(marked(code, attribute, definition.bytes.end));
        }
        regions.extend(qualified_test(code, definition));
    }
    regions
}

/// TypeScript's grammar puts those of a method before it, and not in it.
pub(super) fn decorated(code: &Code, decorator: Node) -> Option<Region> {
    if code.captures.roles(decorator).has(Role::Attribute) {
        return None;
    }
    let parent = decorator.parent()?;
    if parent.kind() != "class_body" {
        return marked(code, decorator, parent.end_byte());
    }
    let mut following = std::iter::successors(Some(decorator), Node::next_named_sibling);
    let method = following.find(|node| !node.is_extra() && node.kind() != "decorator")?;
    marked(code, decorator, method.end_byte())
}

fn marked(code: &Code, mark: Node, end: usize) -> Option<Region> {
    let tokens = code.scan.within(mark.byte_range());
    let name = tokens.iter().find(|token| token.is_word())?;
    if HARMLESS.iter().any(|harmless| name.is(harmless)) && !admits_disuse(tokens) {
        return None;
    }
    Some(Region {
        cover: Cover::Marked(Condition::of(code, mark.byte_range()).checksum()),
        bytes: mark.end_byte()..end,
        cause: mark.start_byte(),
    })
}

fn admits_disuse(mark: &[Token]) -> bool {
    mark.iter()
        .any(|token| WARNINGS_OF_DISUSE.contains(&token.value().as_str()))
}

/// As in `it.skipIf(slow)("title", …)`, where what is called does the work of a decorator.
fn qualified_test(code: &Code, test: &Definition) -> Option<Region> {
    let head = test.bytes.start..test.name_offset;
    let [_, separator, _, ..] = code.scan.within(head.clone()) else {
        return None;
    };
    let is_a_test = matches!(test.kind, SymbolKind::Test | SymbolKind::Module);
    (is_a_test && separator.is(".")).then(|| {
        let cover = Cover::Marked(Condition::of(code, head).checksum());
        Region::from_its_start(cover, test.bytes.clone())
    })
}
