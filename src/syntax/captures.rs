//! What a language's queries find in a tree.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, QueryCursor, QueryMatch, StreamingIterator};

use super::SymbolKind;
use super::query::CompiledQuery;
use super::tree::Tree;
use super::vocabulary::{Meaning, NamePart, Role};

/// Deeper than this, code is generated and its names are of no use.
const MAX_DEPTH: u32 = 200;
/// The rest of a line is looked through this far, since minified code is all one line.
const MAX_LINE_BYTES: usize = 1000;

/// A node that a definition's pattern matched.
pub struct DefinitionMatch<'t> {
    pub node: Node<'t>,
    pub kind: Option<SymbolKind>,
    pub pattern: usize,
    pub names: Vec<(NamePart, Node<'t>)>,
    pub body: Option<Node<'t>>,
    /// Kinds of node, with spaces between them.
    pub outside: Option<&'static str>,
    pub is_open: bool,
    pub is_forward: bool,
}

/// All the roles of one node.
#[derive(Clone, Copy, Default)]
pub struct Roles(u64);

impl Roles {
    pub fn has(self, role: Role) -> bool {
        self.0 & (1 << role as u32) != 0
    }
}

pub struct Captures<'t> {
    tree: &'t Tree<'t>,
    compiled: &'static CompiledQuery,
    /// Kept between searches for its buffers.
    cursor: Option<QueryCursor>,
    pub candidates: Vec<DefinitionMatch<'t>>,
    /// By the node's id.
    roles: FxHashMap<usize, Roles>,
    /// In order of their start.
    nodes: Vec<(Role, Node<'t>)>,
}

impl<'t> Captures<'t> {
    /// None yet. A walk over the tree gathers them with [`Self::visit`], and then sorts them.
    pub fn new(tree: &'t Tree) -> Self {
        Self {
            tree,
            compiled: tree.language.query(&tree.grammar),
            cursor: None,
            candidates: Vec::new(),
            roles: FxHashMap::default(),
            nodes: Vec::new(),
        }
    }

    /// All the matches that touch a range of bytes, for asking about [`Self::roles`].
    pub fn touching(tree: &'t Tree, bytes: Range<usize>) -> Self {
        let mut captures = Self::new(tree);
        captures
            .cursor
            .get_or_insert_default()
            .set_byte_range(bytes);
        captures.search(tree.root(), MAX_DEPTH);
        captures
    }

    /// Gives a node's roles. Its ancestors must have been visited.
    pub fn visit(&mut self, node: Node<'t>, depth: usize) -> Roles {
        match &self.compiled.starting_kinds {
            Some(kinds) if kinds.contains(node.kind_id().into()) && depth <= MAX_DEPTH as usize => {
                self.search(node, 0);
            }
            None if depth == 0 => self.search(node, MAX_DEPTH),
            _ => {}
        }
        self.roles(node)
    }

    pub fn sort(&mut self) {
        self.nodes.sort_by_key(|(_, node)| node.start_byte());
    }

    /// Adds the matches that start at a node, or up to so many levels below it.
    fn search(&mut self, top: Node<'t>, levels: u32) {
        let mut cursor = self.cursor.take().unwrap_or_default();
        cursor.set_max_start_depth(Some(levels));
        let mut matches = cursor.matches(&self.compiled.query, top, self.tree.data);
        while let Some(found) = matches.next() {
            self.add(found);
        }
        drop(matches);
        self.cursor = Some(cursor);
    }

    fn add(&mut self, found: &QueryMatch<'_, 't>) {
        let compiled = self.compiled;
        let mut defined = None;
        let mut names = Vec::new();
        let mut body = None;
        for capture in found.captures() {
            match compiled.meanings[capture.index as usize] {
                Meaning::Definition(kind) => defined = Some((capture.node, kind)),
                Meaning::Name(part) => names.push((part, capture.node)),
                Meaning::Body => body = Some(capture.node),
                Meaning::Role(role) => self.give(capture.node, role),
                Meaning::PredicateOnly => {}
            }
        }
        let Some((node, kind)) = defined else { return };
        let pattern = found.pattern_index;
        self.candidates.push(DefinitionMatch {
            node,
            kind,
            pattern,
            names,
            body,
            outside: compiled.setting(pattern, "outside"),
            is_open: compiled.setting(pattern, "open").is_some(),
            is_forward: compiled.setting(pattern, "forward").is_some(),
        });
    }

    fn give(&mut self, node: Node<'t>, role: Role) {
        let roles = self.roles.entry(node.id()).or_default();
        if !roles.has(role) {
            roles.0 |= 1 << role as u32;
            self.nodes.push((role, node));
        }
    }

    pub fn roles(&self, node: Node) -> Roles {
        self.roles.get(&node.id()).copied().unwrap_or_default()
    }

    /// Each node that has a role, in order, and once for each of its roles.
    pub fn nodes(&self) -> &[(Role, Node<'t>)] {
        &self.nodes
    }

    /// The first node with a role that starts after a node, on the line where that one ends.
    pub fn next_on_line(&self, after: Node, role: Role) -> Option<Node<'t>> {
        let first = self
            .within(after.end_byte()..after.end_byte() + MAX_LINE_BYTES, role)
            .next()?;
        (first.start_position().row == after.end_position().row).then_some(first)
    }

    /// The nodes with a role that start in a range of bytes.
    pub fn within(&self, bytes: Range<usize>, role: Role) -> impl Iterator<Item = Node<'t>> {
        let first = self
            .nodes
            .partition_point(|(_, node)| node.start_byte() < bytes.start);
        self.nodes[first..]
            .iter()
            .take_while(move |(_, node)| node.start_byte() < bytes.end)
            .filter(move |(found, _)| *found == role)
            .map(|(_, node)| *node)
    }
}
