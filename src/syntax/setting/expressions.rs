//! Formulas of several lines, of which one line says nothing without the others.

use tree_sitter::Node;

use super::conditions::Condition;
use super::{Code, Cover, Region, has_several_lines};

const FORMULAS: [&str; 10] = [
    "binary_expression",
    "boolean_operator",
    "conditional_expression",
    "dictionary_comprehension",
    "generator_expression",
    "list_comprehension",
    "not_operator",
    "set_comprehension",
    "ternary_expression",
    "unary_expression",
];

pub(super) fn region(code: &Code, node: Node, ancestors: &[Node]) -> Option<Region> {
    let is_a_formula = |node: &Node| FORMULAS.contains(&node.kind());
    if !has_several_lines(node)
        || !is_a_formula(&node)
        || ancestors.last().is_some_and(is_a_formula)
    {
        return None;
    }
    // With a block or markup in it, any edit to those would count.
    let mut tokens = code.scan.within(node.byte_range()).iter();
    if tokens.any(|token| token.is("{") || token.is("</") || token.is("/>")) {
        return None;
    }
    let cover = Cover::Formula(Condition::of(code, node.byte_range()).checksum());
    Some(Region::from_its_start(cover, node.byte_range()))
}
