//! A file's parse tree, and walks over it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use tree_sitter::{Node, Parser};

use super::outline::NodeAddress;
use super::{Language, MAX_SOURCE_BYTES};

pub struct Tree<'d> {
    pub language: Language,
    pub grammar: tree_sitter::Language,
    pub data: &'d [u8],
    parsed: tree_sitter::Tree,
}

impl<'d> Tree<'d> {
    /// `None` for a language with no grammar, and for a file that is too large or would hang it.
    pub fn parse(language: Language, data: &'d [u8]) -> Option<Self> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        if data.len() > MAX_SOURCE_BYTES || (language.entry().hangs_grammar)(data) {
            return None;
        }
        let grammar = language.entry().grammar?();
        let parsed = PARSER.with_borrow_mut(|parser| {
            parser.set_language(&grammar).ok()?;
            parser.parse(data, None)
        })?;
        Some(Self {
            language,
            grammar,
            data,
            parsed,
        })
    }

    pub fn root(&self) -> Node<'_> {
        self.parsed.root_node()
    }

    pub fn text(&self, node: Node) -> Cow<'d, str> {
        String::from_utf8_lossy(&self.data[node.byte_range()])
    }

    pub fn node_at(&self, address: &NodeAddress) -> Option<Node<'_>> {
        let Range { start, end } = address.bytes;
        let innermost = self.root().descendant_for_byte_range(start, end)?;
        let mut around = std::iter::successors(Some(innermost), Node::parent);
        around.find(|node| node.kind_id() == address.kind_id && node.byte_range() == (start..end))
    }
}

pub fn address_of(node: Node) -> NodeAddress {
    NodeAddress {
        bytes: node.byte_range(),
        kind_id: node.kind_id(),
    }
}

pub fn line_of(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

pub fn contains(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// What a walk does after it has seen a node.
#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    Enter,
    Skip,
}

/// Visits a node and all below it in order, each with its ancestors up to `top`.
///
/// It does not recurse, because generated code nests deeper than the stack allows.
pub fn walk<'t>(top: Node<'t>, mut visit: impl FnMut(Node<'t>, &[Node<'t>]) -> Next) {
    let mut cursor = top.walk();
    let mut ancestors = Vec::new();
    loop {
        let node = cursor.node();
        if visit(node, &ancestors) == Next::Enter && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if ancestors.pop().is_none() || !cursor.goto_parent() {
                return;
            }
        }
    }
}
