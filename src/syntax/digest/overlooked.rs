//! What digest 1 drops although it carries meaning. In its languages, digest 2 is both together.
//!
//! Each entry says how many names and numbers came before it, which no formatter changes.

use std::ops::Range;

use gix::bstr::ByteSlice;
use tree_sitter::Node;

use super::{FirstDigest, directives};
use crate::syntax::captures::Captures;
use crate::syntax::tree::{Next, Tree, walk};
use crate::syntax::vocabulary::Role;

pub fn tokens(
    tree: &Tree,
    nodes: &[Node],
    bytes: Range<usize>,
    dialect: FirstDigest,
) -> Vec<Vec<u8>> {
    let captures = Captures::touching(tree, bytes);
    let mut tokens = Vec::new();
    let mut operands = 0_usize;
    // The row on which a directive of several lines would go on.
    let mut continued_on = None;
    for &top in nodes {
        walk(top, |node, ancestors| {
            if node.is_extra() && !node.is_error() {
                let is_continued = continued_on == Some(node.start_position().row);
                let goes_on = is_continued || captures.roles(node).has(Role::OpenDirective);
                if goes_on || directives::is_directive(tree, &captures, node) {
                    tokens.push(
                        tree.data[node.byte_range()]
                            .fields()
                            .flatten()
                            .copied()
                            .collect(),
                    );
                }
                continued_on = goes_on.then(|| node.end_position().row + 1);
                return Next::Skip;
            }
            let mut found = unseen_text(tree, node);
            found.extend(punctuation(tree, node, ancestors, dialect).map(Vec::from));
            for text in found {
                tokens.push([format!("{operands} ").as_bytes(), &text].concat());
            }
            operands += usize::from(is_operand(node));
            Next::Enter
        });
    }
    tokens
}

fn is_operand(node: Node) -> bool {
    let kind = node.kind();
    node.child_count() == 0
        && (kind.ends_with("identifier") || matches!(kind, "integer" | "float" | "number"))
}

/// Bytes that are not UTF-8, and text for which the grammar has no node.
fn unseen_text(tree: &Tree, node: Node) -> Vec<Vec<u8>> {
    let own = &tree.data[node.byte_range()];
    let is_whole = node.child_count() == 0 || node.kind().ends_with("_literal");
    if is_whole || node.kind() == "string_content" {
        let is_lost = std::str::from_utf8(own).is_err();
        let without_returns = || own.iter().copied().filter(|&byte| byte != b'\r').collect();
        return Vec::from_iter(is_lost.then(without_returns));
    }
    let mut gaps = Vec::new();
    let mut done = node.start_byte();
    for child in node.children(&mut node.walk()) {
        gaps.push(done..child.start_byte());
        done = child.end_byte();
    }
    gaps.push(done..node.end_byte());
    let texts = gaps.into_iter().filter_map(|gap| tree.data.get(gap));
    let trimmed = texts.map(<[u8]>::trim_ascii);
    // A backslash that continues a line is layout.
    let filled = trimmed.filter(|text| !text.is_empty() && *text != b"\\");
    filled.map(Vec::from).collect()
}

/// A name for what a node's brackets, commas or prefix mean, where they mean something.
fn punctuation(
    tree: &Tree,
    node: Node,
    ancestors: &[Node],
    dialect: FirstDigest,
) -> Option<String> {
    let parent = ancestors.last()?;
    match dialect {
        FirstDigest::Rust => in_rust(node, *parent),
        FirstDigest::Python => in_python(tree, node, ancestors).map(String::from),
        FirstDigest::Script if is_hole(node, *parent) => Some("hole".into()),
        FirstDigest::Script => ends_a_chain(node, *parent).then(|| "chain".into()),
        FirstDigest::Go => None,
    }
}

fn in_rust(node: Node, parent: Node) -> Option<String> {
    match node.kind() {
        // Digest 1 drops the comma after a brace, as in `f(Unit {}, -1)`.
        "arguments" | "array_expression" | "tuple_expression" => {
            let items = code_children(node).into_iter().filter(Node::is_named);
            let after_braces = items.filter(|item| ends_in_brace(*item) && has_item_after(*item));
            let is_ambiguous = |item: &Node| item.kind() != "closure_expression";
            let count = after_braces.filter(is_ambiguous).count();
            (count > 0).then(|| format!("{count} items"))
        }
        "token_tree" if parent.kind() == "token_tree" && is_tuple_of_one(node) => {
            Some("(,)".into())
        }
        _ => None,
    }
}

fn ends_in_brace(node: Node) -> bool {
    let last = |node: &Node<'_>| node.child_count().checked_sub(1);
    let mut leaf = node;
    while let Some(child) = last(&leaf).and_then(|index| leaf.child(index)) {
        leaf = child;
    }
    leaf.kind() == "}"
}

fn has_item_after(node: Node) -> bool {
    let mut following = std::iter::successors(node.next_named_sibling(), Node::next_named_sibling);
    following.any(|next| !next.is_extra())
}

/// In a macro, where only the token before tells `(a,)` from the arguments of a call.
fn is_tuple_of_one(tokens: Node) -> bool {
    let follows_callee = tokens.prev_sibling().is_some_and(|before| {
        matches!(
            before.kind(),
            "identifier" | "token_tree" | "!" | ">" | "default" | "fn"
        )
    });
    let kinds: Vec<&str> = code_children(tokens).iter().map(Node::kind).collect();
    match &kinds[..] {
        ["(", item @ .., ",", ")"] => !follows_callee && !item.contains(&","),
        _ => false,
    }
}

fn in_python(tree: &Tree, node: Node, ancestors: &[Node]) -> Option<&'static str> {
    let parent = ancestors.last()?;
    let is_in_annotation = || ancestors.iter().any(|outer| outer.kind() == "type");
    match node.kind() {
        "," if is_last_in_list(node) => {
            let can_be_a_tuple = matches!(
                parent.kind(),
                "subscript" | "tuple" | "expression_statement" | "case_clause"
            );
            let commas = code_children(*parent)
                .into_iter()
                .filter(|it| it.kind() == ",");
            (can_be_a_tuple && !is_type_argument(*parent, ancestors) && commas.count() == 1)
                .then_some("(,)")
        }
        // Digest 1 has no shape in an annotation.
        "," if is_in_annotation() => Some(","),
        "(" if is_in_annotation() && !is_mere_wrapping(ancestors) => Some("("),
        ")" if is_in_annotation() && !is_mere_wrapping(ancestors) => Some(")"),
        // In an f-string, `{{` is one brace.
        "escape_interpolation" => {
            let string = ancestors
                .iter()
                .rev()
                .find(|outer| outer.kind() == "string")?;
            let opening = tree.text(string.child(0)?);
            opening.contains(['f', 'F']).then_some("f")
        }
        _ => None,
    }
}

/// Formatters wrap `list[T]` with a comma after `T`.
fn is_type_argument(list: Node, ancestors: &[Node]) -> bool {
    list.kind() == "subscript" && ancestors.iter().any(|outer| outer.kind() == "type")
}

/// Formatters put parentheses around a whole annotation, and around strings that they split.
fn is_mere_wrapping(ancestors: &[Node]) -> bool {
    let [.., outer, parentheses] = ancestors else {
        return false;
    };
    let holds_text = || {
        let content = parentheses.named_child(0);
        content.is_some_and(|content| content.kind().ends_with("string"))
    };
    parentheses.kind() == "parenthesized_expression" && (outer.kind() == "type" || holds_text())
}

fn is_last_in_list(comma: Node) -> bool {
    let mut following = std::iter::successors(comma.next_sibling(), Node::next_sibling);
    let next = following.find(|next| !next.is_extra());
    next.is_none_or(|next| matches!(next.kind(), ")" | "]" | "}" | ":"))
}

/// As in `[, second]`.
fn is_hole(node: Node, parent: Node) -> bool {
    if node.kind() != "," || !matches!(parent.kind(), "array" | "array_pattern") {
        return false;
    }
    let mut before = std::iter::successors(node.prev_sibling(), Node::prev_sibling);
    let previous = before.find(|previous| !previous.is_extra());
    previous.is_some_and(|previous| matches!(previous.kind(), "[" | ","))
}

/// `(a?.b).c` throws where `a?.b.c` does not.
fn ends_a_chain(node: Node, parent: Node) -> bool {
    let is_optional = |link: &Node| link.child_by_field_name("optional_chain").is_some();
    let goes_on = matches!(parent.kind(), "member_expression" | "subscript_expression");
    node.kind() == "parenthesized_expression"
        && goes_on
        && parent.child(0) == Some(node)
        && !is_optional(&parent)
        && node.named_child(0).as_ref().is_some_and(is_optional)
}

fn code_children(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    let children = node.children(&mut cursor);
    children.filter(|child| !child.is_extra()).collect()
}
