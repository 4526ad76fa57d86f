//! A `return` deep in a `try`, a `switch` or a loop, which also passes over what follows those.

use tree_sitter::Node;

use super::conditions::{Branching, Condition, end_of_content};
use super::{Code, Cover, Region, clauses};

/// The kinds of node, in any of the grammars, whose children run one after another.
const BLOCKS: [&str; 11] = [
    "block",
    "body_statement",
    "compound_statement",
    "constructor_body",
    "do",
    "statement_block",
    "statement_list",
    "statements",
    "switch_block_statement_group",
    "switch_case",
    "then",
];
/// A `return` leaves the nearest node with one of these words in its kind.
const FUNCTION_WORDS: [&str; 7] = [
    "async", "closure", "func", "function", "lambda", "method", "accessor",
];
/// Generated code has chains of thousands of `else if`, each inside the one before.
const MAX_DEPTH: usize = 200;

/// The rest of each block that the keyword leaves, but for its own. `ancestors` begin at the root.
pub(super) fn regions(code: &Code, keyword: Node, ancestors: &[Node]) -> Vec<Region> {
    let mut regions = Vec::new();
    let mut choice = None;
    let mut has_left_a_block = false;
    let mut inner = keyword;
    for &outer in ancestors.iter().rev().take(MAX_DEPTH) {
        if is_a_function(outer) {
            break;
        }
        if is_a_block(outer) {
            let rest = inner.end_byte()..end_of_content(outer);
            if (has_left_a_block || choice.is_some()) && !rest.is_empty() {
                regions.push(Region {
                    cover: Cover::Guard(choice.unwrap_or_default()),
                    bytes: rest,
                    cause: keyword.start_byte(),
                });
            }
            has_left_a_block = true;
        }
        choice = choice.or_else(|| Some(choice_of(code, outer)?.checksum()));
        inner = outer;
    }
    regions
}

pub(super) fn is_a_block(node: Node) -> bool {
    BLOCKS.contains(&node.kind())
}

fn is_a_function(node: Node) -> bool {
    let mut words = node.kind().split('_');
    words.any(|word| FUNCTION_WORDS.contains(&word))
}

/// What decides whether the inside of a node runs.
fn choice_of(code: &Code, node: Node) -> Option<Condition> {
    let field = code.tree.grammar.field_id_for_name("condition");
    match field.and_then(|field| Branching::of(code, node, field)) {
        Some(branching) => Some(branching.condition),
        None => Some(clauses::head(code, node)?.0),
    }
}
