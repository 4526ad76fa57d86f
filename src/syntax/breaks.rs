//! Small edits that make code give a wrong result, and that are meant neither to crash nor to hang.

use std::ops::Range;

use tree_sitter::Node;

use super::tree::{Next, Tree, line_of, walk};
use super::{SourceFile, SymbolKind};
use crate::catalog::Lines;

/// Each with its opposite.
const OPPOSITES: [(&str, &str); 12] = [
    ("==", "!="),
    ("!=", "=="),
    ("===", "!=="),
    ("!==", "==="),
    ("<", ">="),
    (">=", "<"),
    (">", "<="),
    ("<=", ">"),
    ("-", "+"),
    ("+=", "="),
    ("in", "not in"),
    ("not in", "in"),
];
const TRUTHS: [(&str, &str); 4] = [
    ("true", "false"),
    ("false", "true"),
    ("True", "False"),
    ("False", "True"),
];
/// A break in the head of one of these may hang.
const LOOPS: [&str; 3] = ["while", "for_statement", "do_statement"];
/// With a break in a node whose kind has one of these words, code crashes or does not compile.
const FRAGILE: [&str; 6] = ["subscript", "index", "slice", "type", "pattern", "assert"];
/// In the kinds of node that are not run.
const NOT_CODE: [&str; 5] = [
    "comment",
    "attribute_item",
    "decorator",
    "annotation",
    "import",
];
/// How the names of calls begin that have no bearing on a result.
const CHATTER: [&str; 7] = ["log", "print", "console", "debug", "trac", "warn", "sleep"];
const GIVING_UP: [&str; 4] = ["raise ", "throw ", "panic", "bail!"];

/// How a language spells a wrong result. Those that have one here can be broken.
pub struct Breaking {
    pub falsehood: &'static str,
    /// By the start of a return type, or `""` for any: an expression in which `$` is the right one,
    /// and `TYPE` that type.
    pub wrong_results: &'static [(&'static str, &'static str)],
    /// What stands in for a statement.
    pub nothing: &'static str,
    /// A function's last expression is its result.
    pub has_tails: bool,
}

/// From the likeliest to matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BreakKind {
    Operator,
    Literal,
    Result,
    Statement,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Break {
    pub kind: BreakKind,
    pub line: u32,
    pub bytes: Range<usize>,
    pub replacement: String,
}

struct Breaker<'t> {
    tree: &'t Tree<'t>,
    rules: &'static Breaking,
}

impl SourceFile<'_> {
    /// Those that begin in these lines, outside any test. Empty if its language has no rules.
    pub fn breaks(&self, lines: Option<Lines>) -> Vec<Break> {
        let rules = self.language.entry().breaking.as_ref();
        let (Some(rules), Some(tree)) = (rules, Tree::parse(self.language, self.data)) else {
            return Vec::new();
        };
        let breaker = Breaker { tree: &tree, rules };
        let definitions = self.outline.definitions.iter();
        let tests: Vec<_> = definitions
            .filter(|it| it.kind == SymbolKind::Test)
            .collect();
        let mut found = Vec::new();
        walk(tree.root(), |node, ancestors| {
            let is_a_test = tests.iter().any(|it| it.bytes.contains(&node.start_byte()));
            if (is_a_test && !ancestors.is_empty()) || breaker.is_left_alone(node, ancestors) {
                return Next::Skip;
            }
            let is_wanted = |it: &Break| lines.is_none_or(|own| own.overlaps(Lines::only(it.line)));
            found.extend(
                breaker
                    .breaks_of(node, ancestors)
                    .into_iter()
                    .filter(is_wanted),
            );
            if breaker.guard(node).is_some() || is_fragile(node) {
                return Next::Skip;
            }
            Next::Enter
        });
        found
    }
}

impl Break {
    fn of(kind: BreakKind, node: Node, replacement: String) -> Self {
        Self {
            kind,
            line: line_of(node),
            bytes: node.byte_range(),
            replacement,
        }
    }

    /// A wrong result is made by code that is too long to show.
    pub fn in_brief(&self) -> &str {
        match self.kind {
            BreakKind::Result => "<another value>",
            BreakKind::Statement => "<nothing>",
            BreakKind::Operator | BreakKind::Literal => &self.replacement,
        }
    }

    pub fn applied_to(&self, data: &[u8]) -> Vec<u8> {
        let Range { start, end } = self.bytes;
        [&data[..start], self.replacement.as_bytes(), &data[end..]].concat()
    }
}

fn opposite(pairs: &[(&str, &'static str)], text: &str) -> Option<&'static str> {
    pairs
        .iter()
        .find(|(it, _)| *it == text)
        .map(|&(_, other)| other)
}

/// It may be replaced whole, but nothing inside it.
fn is_fragile(node: Node) -> bool {
    let kind = node.kind();
    let has_a_fragile_word = kind.split('_').any(|word| FRAGILE.contains(&word));
    (has_a_fragile_word && !kind.ends_with("declaration")) || kind == "array_access"
}

fn is_a_function(node: &Node) -> bool {
    let kind = node.kind();
    ["function", "method_", "lambda", "closure", "func_literal"]
        .iter()
        .any(|word| kind.contains(word))
}

impl Breaker<'_> {
    fn is_left_alone(&self, node: Node, ancestors: &[Node]) -> bool {
        let kind = node.kind();
        let is_a_loop_head = ancestors.last().is_some_and(|parent| {
            LOOPS.iter().any(|it| parent.kind().starts_with(it))
                && parent.child_by_field_name("body") != Some(node)
        });
        let is_chatter = kind == "expression_statement" && {
            let text = self.tree.text(node).to_lowercase();
            let callee = text.split('(').next().unwrap_or_default();
            let mut parts = callee.split(['.', ':']);
            !callee.contains('=') && parts.any(|it| CHATTER.iter().any(|word| it.starts_with(word)))
        };
        is_a_loop_head || is_chatter || NOT_CODE.iter().any(|it| kind.contains(it))
    }

    fn breaks_of(&self, node: Node, ancestors: &[Node]) -> Vec<Break> {
        // Turned round, a guard would throw at good input. So it is switched off.
        if let Some(condition) = self.guard(node) {
            let off = match condition.kind() {
                "parenthesized_expression" => format!("({})", self.rules.falsehood),
                _ => self.rules.falsehood.to_owned(),
            };
            return vec![Break::of(BreakKind::Operator, condition, off)];
        }
        let changes = [
            (BreakKind::Operator, self.other_operation(node)),
            (BreakKind::Literal, self.other_literal(node)),
            (BreakKind::Result, self.wrong_result(node, ancestors)),
            (BreakKind::Statement, self.left_out(node, ancestors)),
        ];
        let changes = changes.into_iter();
        changes
            .filter_map(|(kind, text)| Some(Break::of(kind, node, text?)))
            .collect()
    }

    /// The condition of an `if` that only gives up.
    fn guard<'n>(&self, node: Node<'n>) -> Option<Node<'n>> {
        let body = self.tree.text(node.child_by_field_name("consequence")?);
        let first = body.trim_start_matches(|c: char| c == '{' || c.is_whitespace());
        let gives_up = GIVING_UP.iter().any(|word| first.starts_with(word))
            || first.starts_with("return Err(");
        let is_plain = node.child_by_field_name("alternative").is_none();
        node.child_by_field_name("condition")
            .filter(|_| gives_up && is_plain)
    }

    fn other_operation(&self, node: Node) -> Option<String> {
        let kind = node.kind();
        let is_an_operation = ["binary_", "comparison_", "augmented_", "compound_assign"]
            .iter()
            .any(|start| kind.starts_with(start));
        if !is_an_operation || node.named_child_count() != 2 {
            return None;
        }
        let (left, right) = (node.named_child(0)?, node.named_child(1)?);
        let between = &self.tree.data[left.end_byte()..right.start_byte()];
        let operator = std::str::from_utf8(between).ok()?.trim();
        let (left, right) = (self.tree.text(left), self.tree.text(right));
        // A check for nothing keeps the next line from crashing.
        if ["null", "nil", "None", "undefined"].contains(&&*right) {
            return None;
        }
        // Repeating an operand suits text and lists as well as numbers.
        match operator {
            "+" | "/" | "//" if right != "1" || operator == "+" => {
                Some(format!("{left} {operator} {right} {operator} {right}"))
            }
            "*" => Some(format!("{left} * ({right} + {right})")),
            _ => Some(format!(
                "{left} {} {right}",
                opposite(&OPPOSITES, operator)?
            )),
        }
    }

    fn other_literal(&self, node: Node) -> Option<String> {
        let text = self.tree.text(node);
        if node.child_count() > 0 || node.kind().contains("string") {
            return None;
        }
        if let Some(other) = opposite(&TRUTHS, &text) {
            return Some(other.to_owned());
        }
        let digits = text.replace('_', "");
        let is_octal = digits.len() > 1 && digits.starts_with('0');
        let number = digits.parse::<u64>().ok().filter(|_| !is_octal)?;
        Some(number.checked_add(1)?.to_string())
    }

    fn wrong_result(&self, node: Node, ancestors: &[Node]) -> Option<String> {
        let parent = ancestors.last()?;
        let function = ancestors.iter().rfind(|it| is_a_function(it))?;
        let body = function.child_by_field_name("body")?;
        let is_returned = parent.kind().starts_with("return_")
            || parent.kind().starts_with("yield")
            || (body == node
                && function.kind() == "arrow_function"
                && !node.kind().contains("block"));
        let is_the_tail = self.rules.has_tails
            && *parent == body
            && node.next_named_sibling().is_none()
            && !self.tree.text(node).ends_with(';');
        if !node.is_named() || !(is_returned || is_the_tail) {
            return None;
        }
        let mut fields = ["return_type", "result", "type"].into_iter();
        let declared = fields.find_map(|it| function.child_by_field_name(it));
        let declared = declared.map(|it| self.tree.text(it)).unwrap_or_default();
        let mut results = self.rules.wrong_results.iter();
        let (_, wrong) = results.find(|(start, _)| declared.starts_with(start))?;
        let is_needed = !self.rules.has_tails || !declared.is_empty();
        is_needed.then(|| {
            wrong
                .replace("TYPE", &declared)
                .replace('$', &self.tree.text(node))
        })
    }

    /// A call whose result is not used, or an assignment to a field, is there for its effect.
    fn left_out(&self, node: Node, ancestors: &[Node]) -> Option<String> {
        let is_a_statement =
            ["expression_statement", "assignment_statement"].contains(&node.kind());
        if !is_a_statement || !ancestors.iter().any(is_a_function) {
            return None;
        }
        let inner = node.named_child(0)?.kind();
        let text = self.tree.text(node);
        let is_a_call = inner.starts_with("call") || inner.ends_with("invocation");
        let sets_a_field = text
            .split_once(" = ")
            .is_some_and(|(target, _)| target.contains(['.', '[']));
        (is_a_call || sets_a_field).then(|| self.rules.nothing.to_owned())
    }
}
