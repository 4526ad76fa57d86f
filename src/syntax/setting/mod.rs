//! What surrounds a piece of text and decides whether it runs: a comment, a condition, a test.
//!
//! The same text in a dead place is not the same code, so an anchor remembers its covers. Catalogs
//! store them, so what makes a condition's sum cannot change.

mod clauses;
mod conditions;
mod expressions;
mod guards;
mod jumps;
mod keys;
mod marks;
mod owners;
mod plain_text;
mod preprocessor;
mod receivers;
mod returns;
mod shadows;
mod shelving;
mod skips;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::captures::Captures;
use super::tokens::Scan;
use super::tree::{Next, Tree, contains, walk};
use super::vocabulary::Role;
use super::{Definition, Language, SymbolKind, markdown, reader};

pub use keys::is_configuration;
pub use owners::Owner;

/// Something that text can be inside. The gravest come first, and those up to `Test` are dead.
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
    /// A name such as `legacy`, or a heading such as "Planned".
    Shelved,
    Test,
    /// Any other condition or clause, by the checksum of its tokens and its branch.
    If(u32),
    /// A condition on which the function leaves before it gets there.
    Guard(u32),
    /// An expression that it is a part of.
    Formula(u32),
    /// An attribute or decorator.
    Marked(u32),
    /// A section or key that it is under, or a call that it is an argument of.
    Key(u32),
}

impl Cover {
    /// Under a condition, a decorator or a key, text may still be in force. Under these it is not.
    pub fn is_dead(self) -> bool {
        self <= Self::Test
    }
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
        match self.cover {
            // A test is also skipped by marks that are nowhere near it.
            Cover::Skipped => overlaps,
            Cover::Formula(_) => overlaps && !contains(text, &self.bytes),
            _ => overlaps && !text.contains(&self.cause),
        }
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

/// All that can surround text in one file.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Setting {
    pub regions: Vec<Region>,
    /// In the order in which they start.
    pub owners: Vec<Owner>,
    pub is_code: bool,
    /// What a script does at its top level.
    steps: Vec<Range<usize>>,
}

impl Setting {
    /// Of a file in any language or none.
    pub fn of(path: &str, data: &[u8]) -> Self {
        let language = Language::of_file(path, data);
        let tree = language.and_then(|language| Tree::parse(language, data));
        let mut setting = match &tree {
            Some(tree) => Self::of_code(tree),
            None if language.is_some_and(|it| !it.is_code()) => Self::of_document(path, data),
            None => Self::of_plain_text(path, data),
        };
        if language.is_some_and(|it| it.is_code() && it.entry().has_preprocessor) {
            setting.regions.extend(preprocessor::regions(data));
        }
        setting
    }

    fn of_plain_text(path: &str, data: &[u8]) -> Self {
        let mut regions = plain_text::regions(path, data);
        regions.extend(keys::regions(path, data));
        Self {
            regions,
            ..Self::default()
        }
    }

    fn of_document(path: &str, data: &[u8]) -> Self {
        let sections = markdown::outline(data).definitions;
        let blocks = markdown::code_blocks(data).into_iter();
        let mut regions = plain_text::regions(path, data);
        regions.extend(blocks.map(|bytes| Region::from_its_start(Cover::String, bytes)));
        regions.extend(sections.iter().filter_map(shelving::region));
        Self {
            regions,
            owners: owners::of(&sections),
            ..Self::default()
        }
    }

    fn of_code(tree: &Tree) -> Self {
        let (scan, captures) = Scan::of(tree);
        let definitions = reader::definitions(tree, &captures, &scan);
        let code = Code {
            tree,
            scan: &scan,
            captures: &captures,
            definitions: &definitions,
        };
        let mut regions = tests(&definitions);
        regions.extend(shadows::regions(&code));
        regions.extend(marks::regions(&code));
        regions.extend(definitions.iter().filter_map(shelving::region));
        regions.extend(captured(&code));
        regions.extend(structural(&code));
        Self {
            regions,
            owners: owners::of(&definitions),
            is_code: true,
            steps: owners::steps(&code),
        }
    }

    /// As a fingerprint stores them.
    pub fn covers_of(&self, text: &Range<usize>) -> Vec<Cover> {
        let over = self.regions.iter().filter(|region| region.covers(text));
        let mut covers: Vec<Cover> = over.map(|region| region.cover).collect();
        covers.sort_unstable();
        covers.dedup();
        covers
    }

    /// From the outermost inwards. What the text itself names is not its owner.
    pub fn owners_of(&self, text: &Range<usize>) -> impl Iterator<Item = &Owner> {
        let owners = self.owners.iter();
        owners.filter(|owner| contains(&owner.bytes, text) && !text.contains(&owner.name_offset))
    }

    pub fn owner_of(&self, text: &Range<usize>) -> Option<&Owner> {
        self.owners_of(text).last()
    }

    /// Whether both are parts of one function or of the script, so that their order counts.
    pub fn run_in_turn(&self, first: &Range<usize>, second: &Range<usize>) -> bool {
        let is_a_step = |text| self.steps.iter().any(|step| contains(step, text));
        match (self.owner_of(first), self.owner_of(second)) {
            (Some(one), Some(other)) => one.bytes == other.bytes && one.is_a_function(),
            _ => is_a_step(first) && is_a_step(second),
        }
    }
}

/// What the readers of a tree share.
struct Code<'c> {
    tree: &'c Tree<'c>,
    scan: &'c Scan<'c>,
    captures: &'c Captures<'c>,
    definitions: &'c [Definition],
}

impl Code<'_> {
    /// Whether a definition begins in these bytes.
    fn defines(&self, bytes: &Range<usize>) -> bool {
        let next = self
            .definitions
            .partition_point(|it| it.bytes.start < bytes.start);
        let next = self.definitions.get(next);
        next.is_some_and(|it| it.bytes.start < bytes.end)
    }

    /// Whether these bytes have the name of the last definition to begin before their end.
    fn names(&self, bytes: &Range<usize>) -> bool {
        let begun = self
            .definitions
            .partition_point(|it| it.bytes.start < bytes.end);
        let last = self.definitions[..begun].last();
        last.is_some_and(|it| bytes.contains(&it.name_offset))
    }

    fn begins_a_definition(&self, node: Node) -> bool {
        self.defines(&(node.start_byte()..node.start_byte() + 1))
    }
}

/// What the language's queries point out.
fn captured(code: &Code) -> Vec<Region> {
    let mut regions = Vec::new();
    for &(role, node) in code.captures.nodes() {
        match role {
            Role::Comment if has_several_lines(node) => {
                regions.push(Region::from_its_start(Cover::Comment, node.byte_range()));
            }
            Role::String if has_several_lines(node) => regions.push(string(node)),
            Role::Switch | Role::SwitchOfParent => {
                regions.extend(conditions::switched(code, node, role));
            }
            Role::Skipped => {
                regions.push(Region::from_its_start(Cover::Skipped, node.byte_range()))
            }
            _ => {}
        }
    }
    regions
}

/// What the shape of the tree shows, in any language.
fn structural(code: &Code) -> Vec<Region> {
    let mut regions = Vec::new();
    let condition_field = code.tree.grammar.field_id_for_name("condition");
    walk(code.tree.root(), |node, ancestors| {
        if node.child_count() < 2 {
            if node.child_count() == 0 && node.kind() == "return" {
                regions.extend(returns::regions(code, node, ancestors));
            }
            return Next::Enter;
        }
        if let Some(field) = condition_field {
            regions.extend(conditions::branches(code, node, field));
        }
        match node.kind() {
            "decorator" => regions.extend(marks::decorated(code, node)),
            "jsx_element" => regions.extend(receivers::component(code, node)),
            "dictionary" | "object" => regions.extend(shadows::repeated_keys(code, node)),
            _ => regions.extend(clauses::region(code, node)),
        }
        regions.extend(guards::regions(code, node, ancestors));
        regions.extend(expressions::region(code, node, ancestors));
        regions.extend(receivers::region(code, node));
        regions.extend(receivers::closure(code, node, ancestors));
        regions.extend(conditions::right_operand(code, node));
        if node.named_child_count() > 1 && has_several_lines(node) {
            regions.extend(jumps::unreachable_in(code, node));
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
