//! What surrounds a piece of text and decides whether it runs: a comment, a condition, a test.
//!
//! The same text in a dead place is not the same code, so an anchor remembers its covers. Catalogs
//! store them, so what makes a condition's sum cannot change.

mod conditions;
mod jumps;
mod plain_text;
mod preprocessor;
mod shadows;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::captures::Captures;
use super::tokens::Scan;
use super::tree::{Next, Tree, walk};
use super::vocabulary::Role;
use super::{Definition, Language, SymbolKind, markdown, reader};

/// Something that text can be inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cover {
    Comment,
    /// A string, a heredoc, or a block of code in a document.
    String,
    /// A condition that is plainly false.
    Never,
    /// A jump that is always taken comes before it.
    Unreachable,
    /// A later definition takes the name of the one that it is in.
    Shadowed,
    Skipped,
    Test,
    /// Any other condition, by the checksum of its tokens and its branch.
    If(u32),
}

/// A part of a file that lies under one cover.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    pub cover: Cover,
    pub bytes: Range<usize>,
    /// The offset of what makes it so, such as the condition.
    pub cause: usize,
}

impl Region {
    /// A cause within the text is a part of that text, and is compared with it.
    pub fn covers(&self, text: &Range<usize>) -> bool {
        let overlaps = self.bytes.start < text.end && text.start < self.bytes.end;
        // A test is also skipped by marks that are nowhere near it.
        overlaps && (self.cover == Cover::Skipped || !text.contains(&self.cause))
    }

    fn from_its_start(cover: Cover, bytes: Range<usize>) -> Self {
        let cause = bytes.start;
        Self {
            cover,
            bytes,
            cause,
        }
    }
}

/// All the regions of a file, in any language or none.
pub fn regions(path: &str, data: &[u8]) -> Vec<Region> {
    let Some(language) = Language::of_file(path, data) else {
        return plain_text::regions(path, data);
    };
    if !language.is_code() {
        let blocks = markdown::code_blocks(data).into_iter();
        let mut regions = plain_text::regions(path, data);
        regions.extend(blocks.map(|bytes| Region::from_its_start(Cover::String, bytes)));
        return regions;
    }
    let mut regions = match Tree::parse(language, data) {
        Some(tree) => in_code(&tree),
        None => plain_text::regions(path, data),
    };
    if language.entry().has_preprocessor {
        regions.extend(preprocessor::regions(data));
    }
    regions
}

/// What the readers of a tree share.
struct Code<'c> {
    tree: &'c Tree<'c>,
    scan: &'c Scan<'c>,
    captures: &'c Captures<'c>,
}

fn in_code(tree: &Tree) -> Vec<Region> {
    let (scan, captures) = Scan::of(tree);
    let code = Code {
        tree,
        scan: &scan,
        captures: &captures,
    };
    let definitions = reader::definitions(tree, &captures, &scan);
    let mut regions = tests(&definitions);
    regions.extend(shadows::regions(&code, &definitions));
    for &(role, node) in captures.nodes() {
        match role {
            Role::Comment if has_several_lines(node) => {
                regions.push(Region::from_its_start(Cover::Comment, node.byte_range()));
            }
            Role::String if has_several_lines(node) => regions.push(string(node)),
            Role::Switch | Role::SwitchOfParent => {
                regions.extend(conditions::switched(&code, node, role));
            }
            _ => {}
        }
    }
    let condition_field = tree.grammar.field_id_for_name("condition");
    walk(tree.root(), |node, _| {
        if node.child_count() < 2 {
            return Next::Enter;
        }
        if let Some(field) = condition_field {
            regions.extend(conditions::branches(&code, node, field));
        }
        regions.extend(conditions::right_operand(&code, node));
        if node.named_child_count() > 1 && has_several_lines(node) {
            regions.extend(jumps::unreachable_in(&code, node));
        }
        Next::Enter
    });
    regions
}

fn string(node: Node) -> Region {
    Region {
        cover: Cover::String,
        bytes: node.byte_range(),
        // A heredoc's node begins with its text, and what opens it comes before.
        cause: node.start_byte() - usize::from(node.kind().starts_with("heredoc_")),
    }
}

fn tests(definitions: &[Definition]) -> Vec<Region> {
    let mut regions = Vec::new();
    for definition in definitions {
        if definition.kind == SymbolKind::Test {
            let bytes = definition.bytes.clone();
            regions.push(Region::from_its_start(Cover::Test, bytes));
        }
        if definition.is_skipped {
            let bytes = definition.bytes.clone();
            regions.push(Region::from_its_start(Cover::Skipped, bytes));
        }
    }
    regions
}

fn has_several_lines(node: Node) -> bool {
    node.start_position().row < node.end_position().row
}
