//! Definitions and keys that lose to a later one, in the languages that allow that.

use std::collections::HashMap;

use tree_sitter::Node;

use super::{Code, Cover, Region};
use crate::syntax::definitions::split_path;
use crate::syntax::tokens::unquoted;
use crate::syntax::vocabulary::Role;
use crate::syntax::{Definition, SymbolKind};

/// Only the last few namesakes are tried, so that a file with thousands is not slow.
const MAX_TRIED: usize = 8;

pub(super) fn regions(code: &Code) -> Vec<Region> {
    let replaceable = code.tree.language.entry().replaceable;
    let mut by_path: HashMap<&[String], Vec<&Definition>> = HashMap::new();
    for definition in code.definitions {
        if replaceable.contains(&definition.kind) || definition.kind == SymbolKind::Value {
            let namesakes = by_path.entry(&definition.path).or_default();
            namesakes.push(definition);
        }
    }
    let rebindings = rebindings(code);
    let mut regions = Vec::new();
    for (path, namesakes) in by_path {
        for (index, earlier) in namesakes.iter().enumerate() {
            let mut later = namesakes[index + 1..].iter().take(MAX_TRIED);
            let redefined = later.find(|later| replaces(code, later, earlier));
            let redefined = redefined.filter(|_| replaceable.contains(&earlier.kind));
            let is_value = earlier.kind == SymbolKind::Value;
            let altered = rebindings.parts.get(path).filter(|_| is_value);
            let rebound = rebindings.wholes.get(path).max(altered);
            let rebound = rebound.filter(|at| **at >= earlier.bytes.end);
            if let Some(&cause) = redefined.map(|later| &later.bytes.start).or(rebound) {
                regions.push(Region {
                    cover: Cover::Shadowed,
                    bytes: earlier.bytes.clone(),
                    cause,
                });
            }
        }
    }
    regions
}

/// For each path, the last place at which it is given another value without a definition.
#[derive(Default)]
struct Rebindings {
    wholes: HashMap<Vec<String>, usize>,
    /// `options` in `options.verify = false`. A function is none the worse for a new property.
    parts: HashMap<Vec<String>, usize>,
}

fn rebindings(code: &Code) -> Rebindings {
    let mut rebindings = Rebindings::default();
    for &(role, node) in code.captures.nodes() {
        if role == Role::Rebinds {
            let mut path = split_path(&code.tree.text(node));
            path.retain(|name| name != "prototype");
            let variable = path.iter().take(1).cloned().collect();
            rebindings.parts.insert(variable, node.start_byte());
            rebindings.wholes.insert(path, node.start_byte());
        }
    }
    rebindings
}

/// The entries of a dictionary or object whose key comes again.
pub(super) fn repeated_keys(code: &Code, literal: Node) -> Vec<Region> {
    let mut entries = HashMap::new();
    let mut regions = Vec::new();
    for entry in literal.named_children(&mut literal.walk()) {
        if let Some(key) = entry.child_by_field_name("key")
            && let Some(bytes) = entries.insert(unquoted(&code.tree.text(key)), entry.byte_range())
        {
            regions.push(Region {
                cover: Cover::Shadowed,
                bytes,
                cause: entry.start_byte(),
            });
        }
    }
    regions
}

fn replaces(code: &Code, later: &Definition, earlier: &Definition) -> bool {
    // As `@size.setter` does.
    let adds_to_it = later
        .attributes
        .iter()
        .any(|attribute| attribute.has_receiver(earlier.name()));
    // Two objects that have no name may each have a method with this one.
    let shares_its_block =
        || block_of(code, earlier).is_some_and(|block| later.bytes.end <= block.end_byte());
    later.bytes.start >= earlier.bytes.end
        && later.signature.qualifiers == earlier.signature.qualifiers
        && !adds_to_it
        && shares_its_block()
}

fn block_of<'c>(code: &Code<'c>, definition: &Definition) -> Option<Node<'c>> {
    let parent = code.tree.node_at(definition.nodes.last()?)?.parent()?;
    if parent.kind() == "expression_statement" {
        return parent.parent();
    }
    Some(parent)
}
