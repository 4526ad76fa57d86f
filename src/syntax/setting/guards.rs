//! Statements that leave on some condition, and so put the rest of their block under it.

use std::ops::Range;

use tree_sitter::Node;

use super::conditions::{Branching, Condition, end_of_content};
use super::jumps::final_jump;
use super::returns::is_a_block;
use super::skips::may_skip;
use super::{Code, Cover, Region};

/// `ancestors` begin with the root.
pub(super) fn regions(code: &Code, node: Node, ancestors: &[Node]) -> Vec<Region> {
    let mut outwards = ancestors.iter().rev();
    let is_a_statement =
        |outer: &Node| matches!(outer.kind(), "expression_statement" | "assignment");
    let Some(&block) = outwards.find(|outer| !is_a_statement(outer)) else {
        return Vec::new();
    };
    let skips = (block == ancestors[0] || is_a_block(block)) && may_skip(code, node);
    let condition = if skips {
        Some(Condition::of(code, node.byte_range()))
    } else {
        condition_of(code, node)
    };
    let Some(condition) = condition else {
        return Vec::new();
    };
    let region = |bytes: Range<usize>| Region {
        cover: Cover::Guard(condition.checksum()),
        bytes,
        cause: node.start_byte(),
    };
    if block != ancestors[0] || skips {
        let rest = node.end_byte()..end_of_content(block);
        return Vec::from_iter((!rest.is_empty()).then(|| region(rest)));
    }
    // A check at the top of a file says nothing about the definitions below it.
    let mut cursor = block.walk();
    let statements = block.named_children(&mut cursor).map(|it| it.byte_range());
    let later = statements.filter(|bytes| bytes.start >= node.end_byte());
    later
        .filter(|bytes| !code.defines(bytes))
        .map(region)
        .collect()
}

fn condition_of(code: &Code, node: Node) -> Option<Condition> {
    let up_to = |jump: Node| Condition::of(code, node.start_byte()..jump.start_byte());
    match node.kind() {
        "if" | "if_statement" | "if_expression" | "if_modifier" | "unless" | "unless_modifier" => {
            let field = code.tree.grammar.field_id_for_name("condition")?;
            let branching = Branching::of(code, node, field)?;
            final_jump(code, *branching.when_true.last()?)?;
            Some(branching.condition)
        }
        "let_declaration" => {
            let otherwise = node.child_by_field_name("alternative")?;
            Some(up_to(otherwise))
        }
        "guard_statement" => final_jump(code, node).map(up_to),
        // As in `ready || return`, and Kotlin's `ready ?: return`.
        "list" | "binary" | "binary_expression" | "elvis_expression" => {
            let is_a_choice = matches!(node.child(1)?.kind(), "||" | "&&" | "or" | "and" | "?:");
            final_jump(code, node.child(2).filter(|_| is_a_choice)?).map(up_to)
        }
        _ => None,
    }
}
