//! Digest 2: every token, byte for byte, and the shape of the tree.
//!
//! The shape carries what white space means, as when a newline ends a statement. Nothing else is
//! left out unless the language's `layout.scm` says so.

use std::ops::Range;

use gix::bstr::ByteSlice;
use tree_sitter::Node;

use super::unparsed;
use crate::syntax::captures::{Captures, Roles};
use crate::syntax::tree::{Next, Tree, walk};
use crate::syntax::vocabulary::Role;

// The first byte of each token in the digest, so that no text can pass for structure.
const TEXT: u8 = b't';
const QUOTED: u8 = b'q';
const OPEN: u8 = b'(';
const CLOSE: u8 = b')';

pub fn tokens(tree: &Tree, nodes: &[Node], bytes: Range<usize>) -> Vec<Vec<u8>> {
    let captures = Captures::touching(tree, bytes);
    let mut list = TokenList {
        data: tree.data,
        tokens: Vec::new(),
        open: Vec::new(),
        done: 0,
    };
    for &top in nodes {
        list.done = top.start_byte();
        walk(top, |node, ancestors| {
            list.close_from(ancestors.len());
            list.add(node, ancestors.len(), captures.roles(node))
        });
        list.close_from(0);
    }
    list.tokens
}

/// A node whose children are being added.
struct OpenNode {
    depth: usize,
    end: usize,
    counts: bool,
}

struct TokenList<'d> {
    data: &'d [u8],
    tokens: Vec<Vec<u8>>,
    open: Vec<OpenNode>,
    /// The offset up to which the text has been dealt with.
    done: usize,
}

impl TokenList<'_> {
    fn add(&mut self, node: Node, depth: usize, roles: Roles) -> Next {
        self.add_hidden_text(node.start_byte());
        let is_whole = [Role::String, Role::Spaced, Role::Caseless, Role::Verbatim]
            .iter()
            .any(|role| roles.has(*role));
        if roles.has(Role::Ignored) {
            self.done = node.end_byte();
            return Next::Skip;
        }
        if is_whole || node.child_count() == 0 {
            self.add_text(node, roles);
            return Next::Skip;
        }
        let counts = !roles.has(Role::Unwrapped);
        if counts {
            self.push(OPEN, node.kind().as_bytes());
        }
        self.open.push(OpenNode {
            depth,
            end: node.end_byte(),
            counts,
        });
        Next::Enter
    }

    fn add_text(&mut self, node: Node, roles: Roles) {
        self.done = node.end_byte();
        let mut text = self.data[node.byte_range()].replace("\r\n", "\n");
        // A newline that ends a statement shows in the shape.
        if !node.is_named() && text.trim_ascii().is_empty() {
            return;
        }
        if roles.has(Role::Spaced) {
            text = words(&text).collect::<Vec<_>>().join(&b' ');
            // A doc block gains a star in its margin when its text moves to a line of its own.
            if let Some(content) = text.strip_prefix(b"/** * ") {
                text = [b"/** ", content].concat();
            }
        }
        if roles.has(Role::Unparsed) {
            text = unparsed::without_layout(&text);
        }
        if roles.has(Role::Caseless) {
            text.make_ascii_lowercase();
        }
        if roles.has(Role::Indented) {
            text = without_common_indentation(&text);
        }
        match &text[..] {
            [_, content @ .., _] if roles.has(Role::Quoted) => self.push(QUOTED, content),
            _ => self.push(TEXT, &text),
        }
    }

    /// Grammars hide some tokens, which leaves their text between the nodes.
    fn add_hidden_text(&mut self, until: usize) {
        let data = self.data;
        for word in words(data.get(self.done..until).unwrap_or_default()) {
            self.push(TEXT, word);
        }
        self.done = self.done.max(until);
    }

    fn close_from(&mut self, depth: usize) {
        while let Some(node) = self.open.pop_if(|node| node.depth >= depth) {
            self.add_hidden_text(node.end);
            if node.counts {
                self.push(CLOSE, b"");
            }
        }
    }

    fn push(&mut self, tag: u8, text: &[u8]) {
        self.tokens.push([&[tag], text].concat());
    }
}

/// What stands between white space. A backslash that only continues a line is white space too.
fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.lines_with_terminator().map(|line| {
        let continued = line.strip_suffix(b"\\\n").or(line.strip_suffix(b"\\\r\n"));
        continued.unwrap_or(line)
    });
    lines
        .flat_map(|line| line.split(u8::is_ascii_whitespace))
        .filter(|word| !word.is_empty())
}

/// The first line is left alone, since it begins at the opening quote.
fn without_common_indentation(text: &[u8]) -> Vec<u8> {
    let mut lines: Vec<&[u8]> = text.split_str("\n").collect();
    let indentation = |line: &[u8]| line.len() - line.trim_ascii_start().len();
    let filled = lines[1..]
        .iter()
        .filter(|line| !line.trim_ascii().is_empty());
    let common = filled.map(|line| indentation(line)).min().unwrap_or(0);
    for line in &mut lines[1..] {
        *line = line.get(common..).unwrap_or_default();
    }
    lines.join(&b'\n')
}
