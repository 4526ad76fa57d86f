//! Digest 1 of Rust. It goes token by token, because the code in a macro has no tree.
//!
//! rustfmt changes more than white space: it adds trailing commas, and braces around a closure or
//! match arm that no longer fits on its line. Comments do not count.

use tree_sitter::Node;

use super::text_or_nothing;
use crate::syntax::tree::{Next, Tree, walk};

pub fn tokens(tree: &Tree, nodes: &[Node]) -> Vec<String> {
    let mut normalised = Normalised::default();
    for &top in nodes {
        walk(top, |node, ancestors| {
            let is_leaf = node.child_count() == 0 || node.kind().ends_with("_literal");
            let text = || text_or_nothing(tree, node).replace("\r\n", "\n");
            match node.kind() {
                "line_comment" | "block_comment" => {}
                "," if ancestors.last().is_some_and(is_tuple_of_one) => {
                    normalised.push("(,)".into())
                }
                // How a line is continued in a string is layout.
                "string_literal" => {
                    normalised.push(text().split("\\\n").map(str::trim_start).collect())
                }
                _ if is_leaf => normalised.push(text()),
                _ => return Next::Enter,
            }
            Next::Skip
        });
    }
    normalised.tokens
}

fn is_tuple_of_one(node: &Node) -> bool {
    matches!(
        node.kind(),
        "tuple_expression" | "tuple_type" | "tuple_pattern"
    ) && node.named_child_count() == 1
}

/// Tokens without the commas and braces that a formatter may add or drop.
#[derive(Default)]
struct Normalised {
    tokens: Vec<String>,
    /// The index of each `{` that is not closed yet.
    open_braces: Vec<usize>,
}

impl Normalised {
    fn last(&self) -> &str {
        self.tokens.last().map_or("", String::as_str)
    }

    fn push(&mut self, token: String) {
        if matches!(token.as_str(), ")" | "]" | "}" | ">" | ";" | "{") && self.last() == "," {
            self.tokens.pop();
        }
        match token.as_str() {
            "," if matches!(self.last(), "}" | ",") => return,
            "{" => self.open_braces.push(self.tokens.len()),
            "}" => {
                if let Some(open) = self.open_braces.pop()
                    && self.unwrap_block(open)
                {
                    return;
                }
            }
            _ => {}
        }
        self.tokens.push(token);
    }

    /// Takes the braces off a closure's or match arm's body of one expression, and says if it did.
    fn unwrap_block(&mut self, open: usize) -> bool {
        let mut semicolons = self.semicolons_after(open);
        let last_statement = semicolons.iter().rev().nth(1).unwrap_or(&open) + 1;
        let ends_in_semicolon = semicolons.last() == Some(&(self.tokens.len() - 1));
        // The semicolon after a final jump is optional.
        if ends_in_semicolon
            && matches!(
                &*self.tokens[last_statement],
                "return" | "break" | "continue"
            )
        {
            self.tokens.pop();
            semicolons.pop();
        }
        let opener = self.tokens[..open].last().map_or("", String::as_str);
        let is_arm = opener == "=>";
        let is_one_expression = semicolons.is_empty() && open + 1 < self.tokens.len();
        if !is_one_expression || !(is_arm || matches!(opener, "|" | "||")) {
            return false;
        }
        self.tokens.remove(open);
        if is_arm && !matches!(self.last(), "}" | ",") {
            self.tokens.push(",".into());
        }
        true
    }

    /// The indices of the semicolons that end the statements of the block opened at an index.
    fn semicolons_after(&self, open: usize) -> Vec<usize> {
        let mut depth = 0;
        let mut semicolons = Vec::new();
        for (index, token) in self.tokens.iter().enumerate().skip(open + 1) {
            match token.as_str() {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                ";" if depth == 0 => semicolons.push(index),
                _ => {}
            }
        }
        semicolons
    }
}
