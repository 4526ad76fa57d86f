//! Comments that a tool acts on.

use tree_sitter::Node;

use crate::syntax::captures::Captures;
use crate::syntax::tree::Tree;
use crate::syntax::vocabulary::Role;

/// Whether a comment counts. A language with digest 1 names those that do, and any other names
/// those that do not.
pub fn is_directive(tree: &Tree, captures: &Captures, node: Node) -> bool {
    let roles = captures.roles(node);
    if tree.language.entry().first_digest.is_some() {
        return roles.has(Role::Directive);
    }
    roles.has(Role::Comment) && !roles.has(Role::Ignored)
}

/// A comment's words, however it is laid out.
fn words(tree: &Tree, comment: Node) -> String {
    tree.text(comment).split_whitespace().collect()
}

/// Those above a definition, and one at the end of its last line.
pub fn beside(tree: &Tree, first: Node, last: Node) -> Vec<String> {
    let above = std::iter::successors(before(first), |node| before(*node));
    let mut comments: Vec<Node> = above.take_while(Node::is_extra).collect();
    // One that ends a line belongs to that line.
    comments.retain(|comment| stands_alone(tree, *comment));
    let trailing = after(last).filter(|node| node.start_position().row == last.end_position().row);
    comments.extend(trailing.filter(Node::is_extra));
    comments.retain(|comment| {
        let captures = Captures::touching(tree, comment.byte_range());
        is_directive(tree, &captures, *comment)
            && !captures.roles(*comment).has(Role::SwitchOfParent)
    });
    comments.iter().map(|node| words(tree, *node)).collect()
}

fn stands_alone(tree: &Tree, comment: Node) -> bool {
    let line_start = comment.start_byte() - comment.start_position().column;
    let before = &tree.data[line_start..comment.start_byte()];
    before.trim_ascii().is_empty()
}

/// The node that ends last before this one, less the newlines that some grammars keep.
fn before(node: Node) -> Option<Node> {
    let mut outwards = std::iter::successors(Some(node), Node::parent);
    let previous = outwards.find_map(|outer| outer.prev_sibling())?;
    if previous.kind() == "\n" {
        return before(previous);
    }
    Some(previous)
}

fn after(node: Node) -> Option<Node> {
    let mut outwards = std::iter::successors(Some(node), Node::parent);
    let next = outwards.find_map(|outer| outer.next_sibling())?;
    if matches!(next.kind(), "," | ";") {
        return next.next_sibling();
    }
    Some(next)
}
