//! The branches of conditions. Grammars agree on the names of their fields, so no query is needed.
//!
//! A flag that is off cannot be told from one that is on. So every condition is a cover, and one
//! that an anchor was not under before is enough to have it looked at.

use std::num::NonZeroU16;
use std::ops::Range;

use tree_sitter::Node;

use super::{Code, Cover, Region, has_several_lines};
use crate::syntax::tokens::Token;
use crate::syntax::vocabulary::Role;

const FALSE: [&str; 7] = ["false", "False", "FALSE", "0", "nil", "None", "null"];
const TRUE: [&str; 4] = ["true", "True", "TRUE", "1"];
/// Nodes with these words in their kind have a condition, and do not switch code off by it.
const NO_BRANCHES: [&str; 7] = ["do", "repeat", "for", "switch", "match", "guard", "preproc"];

/// A condition's tokens, without what a formatter may add.
pub struct Condition {
    words: Vec<String>,
    /// As in `unless`.
    is_negated: bool,
    start: usize,
}

impl Condition {
    pub fn new(words: Vec<String>, start: usize) -> Self {
        Self {
            words,
            is_negated: false,
            start,
        }
    }

    pub(super) fn of(code: &Code, bytes: Range<usize>) -> Self {
        let mut tokens = code.scan.within(bytes.clone());
        while let [first, inner @ .., last] = tokens
            && first.is("(")
            && last.is(")")
        {
            tokens = inner;
        }
        let counted = tokens.iter().filter(|it| !it.is(",") && !it.is(";"));
        Self::new(counted.map(Token::value).collect(), bytes.start)
    }

    /// Its value, where that is plain to see.
    pub fn constant(&self) -> Option<bool> {
        let words: Vec<&str> = self.words.iter().map(String::as_str).collect();
        let has_or = words.iter().any(|word| matches!(*word, "||" | "or"));
        let value = match words[..] {
            [only] if TRUE.contains(&only) => true,
            [only] if FALSE.contains(&only) => false,
            [first, "&&" | "and", ..] if FALSE.contains(&first) && !has_or => false,
            _ => return None,
        };
        Some(value != self.is_negated)
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(self.words.join(" ").as_bytes())
    }

    /// The part of a file that runs when the condition has this value.
    pub fn region(&self, value: bool, bytes: Range<usize>) -> Region {
        let cover = if self.constant() == Some(!value) {
            Cover::Never
        } else {
            let branch = value != self.is_negated;
            let text = format!("{branch} {}", self.words.join(" "));
            Cover::If(crc32fast::hash(text.as_bytes()))
        };
        Region {
            cover,
            bytes,
            cause: self.start,
        }
    }
}

/// An `if`, a `while` or the like, taken apart.
pub(super) struct Branching<'t> {
    pub condition: Condition,
    pub when_true: Vec<Node<'t>>,
    when_false: Vec<Node<'t>>,
}

impl<'t> Branching<'t> {
    pub fn of(code: &Code, node: Node<'t>, field: NonZeroU16) -> Option<Self> {
        node.child_by_field_id(field.get())?;
        let mut words = node.kind().split('_');
        if words.any(|word| NO_BRANCHES.contains(&word)) {
            return None;
        }
        let mut condition: Option<Range<usize>> = None;
        let (mut when_true, mut when_false) = (Vec::new(), Vec::new());
        let (mut is_past_else, mut is_negated) = (false, false);
        let mut cursor = node.walk();
        let mut has_child = cursor.goto_first_child();
        while has_child {
            let child = cursor.node();
            is_negated |= !child.is_named() && matches!(child.kind(), "unless" | "until");
            is_past_else |= cursor.field_name() == Some("alternative")
                || matches!(child.kind(), "else" | "else_clause" | "elif_clause");
            if cursor.field_id() == Some(field) && !is_past_else {
                let start = condition.map_or(child.start_byte(), |earlier| earlier.start);
                condition = Some(start..child.end_byte());
            } else if child.is_named() && is_past_else {
                when_false.push(child);
            } else if child.is_named() && !child.is_extra() {
                when_true.push(child);
            }
            has_child = cursor.goto_next_sibling();
        }
        // In these grammars the later branches stand beside this one, and not in it.
        if matches!(node.kind(), "elif_clause" | "else_if_clause") {
            let next = node.next_named_sibling();
            when_false.extend(std::iter::successors(next, Node::next_named_sibling));
        }
        Some(Self {
            condition: Condition {
                is_negated,
                ..Condition::of(code, condition?)
            },
            when_true,
            when_false,
        })
    }
}

pub(super) fn branches(code: &Code, node: Node, field: NonZeroU16) -> Vec<Region> {
    let Some(branching) = Branching::of(code, node, field) else {
        return Vec::new();
    };
    let mut regions = Vec::new();
    for (value, nodes) in [(true, branching.when_true), (false, branching.when_false)] {
        if let (Some(first), Some(last)) = (nodes.first(), nodes.last()) {
            let bytes = first.start_byte()..end_of_content(*last);
            regions.push(branching.condition.region(value, bytes));
        }
    }
    regions
}

/// What follows `&&` or `||`, if it is a block of its own, as in JSX, or a command.
pub(super) fn right_operand(code: &Code, node: Node) -> Option<Region> {
    if node.child_count() != 3 || !has_several_lines(node) {
        return None;
    }
    let runs_when = match node.child(1)?.kind() {
        "&&" | "and" => true,
        "||" | "or" => false,
        _ => return None,
    };
    let is_a_command = node.kind() == "list";
    let right = node
        .child(2)
        .filter(|right| is_a_command || has_several_lines(*right))?;
    let condition = Condition::of(code, node.child(0)?.byte_range());
    Some(condition.region(runs_when, right.start_byte()..end_of_content(right)))
}

/// What an attribute or a comment makes conditional.
pub(super) fn switched(code: &Code, switch: Node, role: Role) -> Option<Region> {
    let subject = if role == Role::SwitchOfParent {
        switch.parent()?
    } else {
        let mut following = std::iter::successors(switch.next_sibling(), Node::next_sibling);
        following
            .find(|node| !node.is_extra() && !code.captures.roles(*node).has(Role::Attribute))?
    };
    let mut condition = Condition::of(code, switch.byte_range());
    if switch.is_extra() {
        let text = code.tree.text(switch);
        condition.words = text.split_whitespace().map(String::from).collect();
    }
    Some(condition.region(true, switch.end_byte()..end_of_content(subject)))
}

/// Before the closing brackets, since lines that merely begin with those are not under the cover.
pub(super) fn end_of_content(node: Node) -> usize {
    let last_named = |node: &Node<'_>| node.named_child_count().checked_sub(1);
    let mut last = node;
    while let Some(child) = last_named(&last).and_then(|index| last.named_child(index as u32)) {
        last = child;
    }
    last.end_byte()
}
