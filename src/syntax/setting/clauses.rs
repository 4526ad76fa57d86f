//! The clauses that choose by something other than a condition: a case, a `catch`, a `for`.

use tree_sitter::Node;

use super::conditions::{Condition, end_of_content};
use super::{Code, Region};

/// The kinds of node, in any of the grammars.
const CLAUSES: [&str; 37] = [
    "case_clause",
    "case_item",
    "case_statement",
    "catch_block",
    "catch_clause",
    "communication_case",
    "default_case",
    "default_statement",
    "enhanced_for_statement",
    "ensure",
    "except_clause",
    "expression_case",
    "finally_block",
    "finally_clause",
    "for_expression",
    "for_in_statement",
    "for_range_loop",
    "for_statement",
    "foreach_statement",
    "in_clause",
    "lock_statement",
    "match_arm",
    "rescue",
    "switch_block_statement_group",
    "switch_case",
    "switch_default",
    "switch_entry",
    "switch_expression_arm",
    "switch_rule",
    "switch_section",
    "synchronized_statement",
    "try_statement",
    "type_case",
    "using_statement",
    "when",
    "when_entry",
    "with_statement",
];
/// Where the grammar names no body, a child of one of these kinds ends the head, or a block does.
const ENDS_OF_HEAD: [&str; 6] = [":", "=>", "->", "{", "then", "in"];

/// What follows the head of a clause.
pub(super) fn region(code: &Code, node: Node) -> Option<Region> {
    let (head, body_start) = head(code, node)?;
    Some(head.region(true, body_start..end_of_content(node)))
}

/// With the offset at which it ends.
pub(super) fn head(code: &Code, node: Node) -> Option<(Condition, usize)> {
    if !node.is_named() || CLAUSES.binary_search(&node.kind()).is_err() {
        return None;
    }
    let mut cursor = node.walk();
    let mut after_keyword = node.children(&mut cursor).skip(1);
    let body = node.child_by_field_name("body");
    let body = body.or_else(|| after_keyword.find(|child| ends_the_head(*child)))?;
    let head = Condition::of(code, node.start_byte()..body.start_byte());
    Some((head, body.start_byte()))
}

fn ends_the_head(child: Node) -> bool {
    let mut words = child.kind().split('_');
    ENDS_OF_HEAD.contains(&child.kind())
        || words.any(|word| matches!(word, "block" | "statement" | "command"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_kinds_are_sorted() {
        assert!(super::CLAUSES.is_sorted());
    }
}
