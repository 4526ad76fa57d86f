//! Digest 1 of Python, TypeScript, JavaScript and Go.
//!
//! It goes by the shape of the tree, which makes parentheses and separators needless: formatters
//! add and drop both. Comments and the style of quotes do not count.

use tree_sitter::Node;

use super::{FirstDigest, text_or_nothing};
use crate::syntax::tokens::unescape_quotes;
use crate::syntax::tree::{Next, Tree, walk};

/// What a node adds to the digest.
enum Share<'t> {
    Nothing,
    /// Only what its children add.
    Children,
    Tokens(Vec<String>),
    /// Part of a string, which joins any part directly before it.
    Text(String),
    /// Its children, enclosed under this label.
    Group(&'t str),
}

pub fn tokens(tree: &Tree, nodes: &[Node], dialect: FirstDigest) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    // The depths of the groups that have been opened and not closed.
    let mut open: Vec<usize> = Vec::new();
    for &top in nodes {
        walk(top, |node, ancestors| {
            while open.pop_if(|depth| *depth >= ancestors.len()).is_some() {
                tokens.push(")".into());
            }
            match share_of(node, ancestors, text_or_nothing(tree, node), dialect) {
                Share::Nothing => {}
                Share::Children => return Next::Enter,
                Share::Tokens(own) => tokens.extend(own),
                Share::Text(text) => match tokens.last_mut() {
                    Some(last) if last.starts_with('"') => last.push_str(&text),
                    _ => tokens.push(format!("\"{text}")),
                },
                Share::Group(label) => {
                    tokens.push(format!("({label}"));
                    open.push(ancestors.len());
                    return Next::Enter;
                }
            }
            Next::Skip
        });
    }
    tokens.extend(open.iter().map(|_| ")".into()));
    tokens
}

fn share_of<'t>(node: Node<'t>, ancestors: &[Node], text: &str, dialect: FirstDigest) -> Share<'t> {
    if node.is_extra() && !node.is_error() {
        return Share::Nothing;
    }
    if let Some(share) = share_of_text(node, ancestors, text) {
        return share;
    }
    if only_groups(node, ancestors, dialect) {
        return Share::Children;
    }
    let parent = ancestors.last().map_or("", Node::kind);
    match node.kind() {
        // A formatter puts one before the first member of a wrapped union.
        "|" | "&" if dialect == FirstDigest::Script && parent.ends_with("_type") => Share::Nothing,
        "(" | ")" | "," | "\n" => Share::Nothing,
        ";" if parent != "for_statement" && parent != "for_clause" => Share::Nothing,
        "number" | "integer" | "float" => Share::Tokens(vec![text.to_lowercase()]),
        _ if node.child_count() == 0 => Share::Tokens(vec![text.replace("\r\n", "\n")]),
        "expression_list" | "pattern_list" | "tuple_pattern" => Share::Group("tuple"),
        "concatenated_string" => Share::Group("string"),
        kind => Share::Group(kind),
    }
}

/// For the parts of strings and of JSX text.
fn share_of_text<'t>(node: Node, ancestors: &[Node], text: &str) -> Option<Share<'t>> {
    let words = || {
        text.split_whitespace()
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let grandparent = ancestors.iter().rev().nth(1).map_or("", Node::kind);
    Some(match node.kind() {
        "string_end" | "\"" | "'" => Share::Nothing,
        "string_start" => match text.to_lowercase().replace(['"', '\'', 'f', 'u'], "") {
            prefix if prefix.is_empty() => Share::Nothing,
            prefix => Share::Tokens(vec![prefix]),
        },
        // Formatters indent docstrings.
        "string_content" if grandparent == "expression_statement" => Share::Text(words().join(" ")),
        "string_content" | "string_fragment" | "escape_sequence" => {
            Share::Text(unescape_quotes(text))
        }
        "jsx_text" => Share::Tokens(words()),
        "jsx_expression" if matches!(text, "{\" \"}" | "{' '}") => Share::Nothing,
        _ => return None,
    })
}

/// Whether a formatter may add or drop the node around the same children.
fn only_groups(node: Node, ancestors: &[Node], dialect: FirstDigest) -> bool {
    let parent = ancestors.last().map_or("", Node::kind);
    let has_one_member = |children| node.named_child_count() == 1 && node.child_count() == children;
    let is_optional = match node.kind() {
        "parenthesized_expression"
        | "parenthesized_type"
        | "required_parameter"
        | "empty_statement" => true,
        "string" => parent == "concatenated_string",
        "formal_parameters" => parent == "arrow_function",
        "union_type" | "intersection_type" => has_one_member(2),
        "tuple_pattern" => has_one_member(3),
        _ => false,
    };
    // Python's grammar has two trees for an annotation, with parentheses around it and without.
    let is_in_annotation = || ancestors.iter().any(|outer| outer.kind() == "type");
    is_optional || (dialect == FirstDigest::Python && node.child_count() > 0 && is_in_annotation())
}
