//! Turns what the queries matched into definitions: their full names, and where they begin and end.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::captures::{Captures, DefinitionMatch};
use super::outline::{Body, Definition, Effect};
use super::tokens::{Scan, unquoted};
use super::tree::{Tree, address_of, contains};
use super::vocabulary::{NamePart, Role};
use crate::catalog::Lines;
use crate::text::is_listed;

/// A definition or scope that later ones may be inside.
struct Enclosing {
    bytes: Range<usize>,
    path: Vec<String>,
}

pub fn find<'t>(tree: &'t Tree, captures: &Captures<'t>, scan: &Scan) -> Vec<Definition> {
    let extents = Extents::new(captures, scan);
    let mut definitions = Vec::new();
    let mut enclosing: Vec<Enclosing> = Vec::new();
    for candidate in winners(tree, &captures.candidates) {
        let nodes = extents.nodes_of(candidate);
        let (first, last) = (nodes[0], nodes[nodes.len() - 1]);
        let own_bytes = candidate.node.start_byte()..last.end_byte();
        // One declaration may define several names, and none of them is inside another.
        let is_left =
            |outer: &mut Enclosing| outer.bytes == own_bytes || !contains(&outer.bytes, &own_bytes);
        while enclosing.pop_if(is_left).is_some() {}

        let mut path = enclosing
            .last()
            .map_or_else(Vec::new, |outer| outer.path.clone());
        path.extend(names_of(tree, candidate));
        if let Some(kind) = candidate.kind {
            let bytes = first.start_byte()..last.end_byte();
            definitions.push(Definition {
                name_offset: name_offset(candidate),
                body: candidate.body.map(|body| Body {
                    bytes: body.byte_range(),
                    effect: Effect::Works,
                }),
                is_forward: candidate.is_forward,
                nodes: nodes.into_iter().map(address_of).collect(),
                ..Definition::new(path.clone(), kind, lines_of(first, last), bytes)
            });
        }
        enclosing.push(Enclosing {
            bytes: own_bytes,
            path,
        });
    }
    definitions
}

/// For each node, the matches of the earliest pattern that applies. Outer nodes come first.
fn winners<'c, 't>(
    tree: &'t Tree,
    candidates: &'c [DefinitionMatch<'t>],
) -> Vec<&'c DefinitionMatch<'t>> {
    let mut winners: Vec<&DefinitionMatch> = candidates
        .iter()
        .filter(|found| applies(tree, found))
        .collect();
    winners.sort_by_key(|found| {
        let place = (found.node.start_byte(), Reverse(found.node.end_byte()));
        (
            place,
            found.pattern,
            name_offset(found),
            found.body.is_none(),
        )
    });
    winners.dedup_by(|later, kept| {
        later.node == kept.node
            && (later.pattern != kept.pattern || name_offset(later) == name_offset(kept))
    });
    winners
}

fn applies<'t>(tree: &'t Tree, candidate: &DefinitionMatch<'t>) -> bool {
    let Some(kinds) = candidate.outside else {
        return true;
    };
    // From the root down, since finding a node's parent starts at the root each time.
    let inwards = |outer: &Node<'t>| outer.child_with_descendant(candidate.node);
    let mut ancestors = std::iter::successors(Some(tree.root()), inwards)
        .take_while(|node| *node != candidate.node);
    !ancestors.any(|ancestor| is_listed(ancestor.kind(), kinds))
}

fn name_offset(candidate: &DefinitionMatch) -> usize {
    let name = candidate
        .names
        .last()
        .map_or(candidate.node, |(_, name)| *name);
    name.start_byte()
}

/// Finds what belongs to a definition beyond its own node.
struct Extents<'e, 't> {
    captures: &'e Captures<'t>,
    scan: &'e Scan<'e>,
    /// By the id of each of its children.
    wrappers: FxHashMap<usize, Node<'t>>,
    /// By the offset of its end.
    attributes: BTreeMap<usize, Node<'t>>,
}

impl<'e, 't> Extents<'e, 't> {
    fn new(captures: &'e Captures<'t>, scan: &'e Scan) -> Self {
        let mut wrappers = FxHashMap::default();
        let mut attributes = BTreeMap::new();
        for &(role, node) in captures.nodes() {
            if role == Role::Wrapper {
                wrappers.extend(
                    node.children(&mut node.walk())
                        .map(|child| (child.id(), node)),
                );
            } else if role == Role::Attribute {
                attributes.insert(node.end_byte(), node);
            }
        }
        Self {
            captures,
            scan,
            wrappers,
            attributes,
        }
    }

    /// In order: the attributes before it, its node with whatever wraps that, and its open end.
    fn nodes_of(&self, candidate: &DefinitionMatch<'t>) -> Vec<Node<'t>> {
        let mut outermost = candidate.node;
        while let Some(wrapper) = self.wrappers.get(&outermost.id()) {
            outermost = *wrapper;
        }
        let backwards = std::iter::successors(Some(outermost), |node| self.attribute_before(*node));
        let mut nodes: Vec<Node> = backwards.collect();
        nodes.reverse();
        if candidate.is_open {
            for following in std::iter::successors(node_after(outermost), |node| node_after(*node))
            {
                nodes.push(following);
                if self.captures.roles(following).has(Role::End) {
                    break;
                }
            }
        }
        while let Some(trailer) = self
            .captures
            .next_on_line(nodes[nodes.len() - 1], Role::Trailer)
        {
            nodes.push(trailer);
        }
        nodes
    }

    /// The nearest one, if no token is in between. It may be a comment, which has none itself.
    fn attribute_before(&self, node: Node) -> Option<Node<'t>> {
        let (&end, &attribute) = self.attributes.range(..=node.start_byte()).next_back()?;
        let token_end = self.scan.end_of_token_before(node.start_byte());
        let is_adjacent = token_end.is_none_or(|token_end| token_end <= end);
        (is_adjacent && attribute.start_byte() < node.start_byte()).then_some(attribute)
    }
}

/// The next sibling, or that of the nearest ancestor that has one.
fn node_after(node: Node) -> Option<Node> {
    std::iter::successors(Some(node), Node::parent).find_map(|outer| outer.next_sibling())
}

fn lines_of(first: Node, last: Node) -> Lines {
    let end = last.end_position();
    // A node that takes in its final newline ends at the start of the next line.
    let rows = first.start_position().row..end.row + usize::from(end.column > 0);
    Lines::of(rows)
}

fn names_of(tree: &Tree, candidate: &DefinitionMatch) -> Vec<String> {
    let mut names = Vec::new();
    for &(part, node) in &candidate.names {
        let text = tree.text(node);
        match part {
            NamePart::Owner => names.insert(0, bare_type(&text)),
            NamePart::Plain => names.push(text.trim_matches(['"', '\'', '`']).to_owned()),
            NamePart::Type => names.push(bare_type(&text)),
            NamePart::Path => names.extend(split_path(&text)),
            NamePart::Title => names.push(unquoted(&text)),
        }
    }
    names
}

/// `Client` from `&mut net::Client<T>`.
fn bare_type(text: &str) -> String {
    let without_arguments = text.split(['<', '[']).next().unwrap_or_default();
    let name = without_arguments.rsplit([':', ' ', '&', '*']).next();
    name.unwrap_or_default().to_owned()
}

/// `net`, `Client` and `retry` from `net::Client<T>::retry`, with dots or backslashes too.
pub fn split_path(text: &str) -> Vec<String> {
    let mut names = vec![String::new()];
    let mut angle_depth = 0_usize;
    for letter in text.chars().filter(|letter| !letter.is_whitespace()) {
        let name = names.last_mut().expect("it starts with one name");
        // In `operator<` the bracket is part of the name.
        let is_operator = name.strip_prefix("operator").is_some_and(|rest| {
            !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_')
        });
        match letter {
            '<' | '>' if is_operator => name.push(letter),
            '<' => angle_depth += 1,
            '>' => angle_depth = angle_depth.saturating_sub(1),
            _ if angle_depth > 0 => {}
            ':' | '.' | '\\' => names.push(String::new()),
            _ => name.push(letter),
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[cfg(test)]
mod tests {
    use super::split_path;

    #[test]
    fn a_qualified_name_is_split_without_its_type_arguments() {
        assert_eq!(
            split_path("::net::Map<a::K, V>::find"),
            ["net", "Map", "find"]
        );
        assert_eq!(
            split_path("Version::operator <="),
            ["Version", "operator<="]
        );
        assert_eq!(split_path("Ptr<T>::operator->"), ["Ptr", "operator->"]);
        assert_eq!(split_path(r"App\Http"), ["App", "Http"]);
    }
}
