//! What stands outside a definition, and is a part of its meaning all the same.

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::captures::Captures;
use super::digest::directives;
use super::outline::{Definition, Outline, SymbolKind};
use super::tree::{Tree, contains};
use super::vocabulary::Role;
use super::{SourceFile, markdown};

/// Catalogs store it, so what goes into it is frozen with digest 2.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Context {
    /// The types, functions or sections around it. It may move between modules freely.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owners: Vec<String>,
    /// For a constant whose value comes from its place in a list, a checksum of that place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<u32>,
    /// A checksum of the directive comments beside it, or of where a section's links lead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub directives: Option<u32>,
}

impl Context {
    pub(super) fn of_all(file: &SourceFile, definitions: &[&Definition]) -> Vec<Self> {
        let tree = Tree::parse(file.language, file.data);
        let context_of = |definition: &&Definition| match &tree {
            Some(tree) => Self::of_code(tree, &file.outline, definition),
            None => Self::of_section(file, definition),
        };
        definitions.iter().map(context_of).collect()
    }

    fn of_code(tree: &Tree, outline: &Outline, definition: &Definition) -> Self {
        let found = definition.nodes.iter().filter_map(|it| tree.node_at(it));
        let nodes: Vec<Node> = found.collect();
        let mut context = Self {
            owners: owners(outline, definition, |it| it.kind == SymbolKind::Module),
            ..Self::default()
        };
        if let (Some(&first), Some(&last)) = (nodes.first(), nodes.last()) {
            context.position = position(tree, last);
            context.directives = checksum(directives::beside(tree, first, last));
        }
        context
    }

    fn of_section(file: &SourceFile, section: &Definition) -> Self {
        // A document's title says nothing that its sections do not.
        let definitions = file.outline.definitions.iter();
        let has_a_title = definitions.filter(|it| it.path.len() == 1).count() == 1;
        let is_title = |outer: &Definition| has_a_title && outer.path.len() == 1;
        Self {
            owners: owners(&file.outline, section, is_title),
            position: None,
            directives: checksum(markdown::referenced_targets(file.data, &section.bytes)),
        }
    }
}

/// The names around a definition, less those that the neutral definitions around it give.
fn owners(
    outline: &Outline,
    definition: &Definition,
    is_neutral: impl Fn(&Definition) -> bool,
) -> Vec<String> {
    let mut counts = vec![true; definition.owners().len()];
    let mut named_so_far = 0;
    for outer in &outline.definitions {
        if contains(&outer.bytes, &definition.bytes) && definition.owners().starts_with(&outer.path)
        {
            let own_names = named_so_far.min(outer.path.len())..outer.path.len();
            counts[own_names].fill(!is_neutral(outer));
            named_so_far = outer.path.len();
        }
    }
    let names = definition.owners().iter().zip(counts);
    let counted = names.filter(|(_, counts)| *counts);
    counted.map(|(name, _)| name.clone()).collect()
}

/// How many come before it, and the nearest of those that is given a value.
fn position(tree: &Tree, node: Node) -> Option<u32> {
    let captures = Captures::touching(tree, node.byte_range());
    if !captures.roles(node).has(Role::Counted) {
        return None;
    }
    // In some grammars each constant is a statement of its own.
    let node = node
        .parent()
        .filter(|it| it.kind() == "expression_statement")
        .unwrap_or(node);
    let before = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
    let earlier: Vec<Node> = before.filter(|it| it.kind() == node.kind()).collect();
    let has_value = |node: &&Node| node.children(&mut node.walk()).any(|it| it.kind() == "=");
    let mut parts = vec![earlier.len().to_string()];
    if let Some(valued) = earlier.iter().find(has_value) {
        let text = tree.text(*valued);
        let (_, value) = text.split_once('=').unwrap_or_default();
        parts.push(value.split_whitespace().collect());
        let distance = earlier.iter().position(|it| it == valued);
        parts.extend(distance.map(|distance| distance.to_string()));
    }
    checksum(parts)
}

fn checksum(parts: Vec<String>) -> Option<u32> {
    (!parts.is_empty()).then(|| crc32fast::hash(parts.join("\n").as_bytes()))
}
