//! Makes a file's outline from its tree.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::calls::Brackets;
use super::captures::Captures;
use super::outline::{Definition, Group, Literal, Outline, Parameter, Reference, SymbolKind};
use super::tokens::{Scan, Token, TokenKind, unquoted};
use super::tree::{Tree, contains};
use super::vocabulary::Role;
use super::{Language, body, definitions, fallbacks, imports, markdown};
use crate::catalog::Lines;

/// A longer initialiser is code, and no value that a document would state.
const MAX_VALUE_TOKENS: usize = 12;

impl Outline {
    /// A file past [`super::MAX_SOURCE_BYTES`] has no definitions, and an error at its start.
    pub fn read(language: Language, data: &[u8]) -> Self {
        if !language.is_code() {
            return markdown::outline(data);
        }
        let Some(tree) = Tree::parse(language, data) else {
            return Self {
                error_line: Some(1),
                ..Self::default()
            };
        };
        let (scan, captures) = Scan::of(&tree);
        let outline = Reader::new(&tree, &captures, &scan).outline();
        Self {
            comments: scan.comments,
            error_line: scan.error_line,
            ..outline
        }
    }
}

/// For a caller that has a tree, and needs no more of its outline.
pub fn definitions<'r>(tree: &'r Tree, captures: &'r Captures, scan: &'r Scan) -> Vec<Definition> {
    Reader::new(tree, captures, scan).definitions()
}

struct Reader<'r> {
    tree: &'r Tree<'r>,
    captures: &'r Captures<'r>,
    scan: &'r Scan<'r>,
    brackets: Brackets<'r, 'r>,
}

impl<'r> Reader<'r> {
    fn new(tree: &'r Tree, captures: &'r Captures, scan: &'r Scan) -> Self {
        Self {
            tree,
            captures,
            scan,
            brackets: Brackets::new(&scan.tokens),
        }
    }

    fn outline(&self) -> Outline {
        let mut outline = Outline {
            definitions: self.definitions(),
            ..Outline::default()
        };
        let mut attributes: Vec<Range<usize>> = Vec::new();
        for &(role, node) in self.captures.nodes() {
            match role {
                Role::Package => outline.package = definitions::split_path(&self.tree.text(node)),
                Role::Import => {
                    let import = imports::read(node, self.captures, self.scan);
                    outline.imports.push(import);
                }
                Role::DefaultExport => outline.default_export = Some(lines_of(node)),
                Role::Preview => outline.previews.push(lines_of(node)),
                Role::Group => outline.groups.extend(self.group(node)),
                Role::Skipped => outline.skipped.push(node.byte_range()),
                Role::Submodule => outline.submodules.push(self.tree.text(node).into_owned()),
                Role::Attribute => attributes.push(node.byte_range()),
                _ => {}
            }
        }
        outline.calls = self.brackets.calls(|offset| {
            let started = attributes.partition_point(|bytes| bytes.start <= offset);
            attributes[..started]
                .last()
                .is_some_and(|bytes| bytes.contains(&offset))
        });
        outline.literals = literals(&self.scan.tokens);
        outline.fallbacks = fallbacks::read(&self.scan.tokens);
        outline.references = references(&self.scan.tokens, &outline.definitions);
        drop_fulfilled_declarations(&mut outline.definitions);
        outline
    }

    fn definitions(&self) -> Vec<Definition> {
        let mut definitions = definitions::find(self.tree, self.captures, self.scan);
        let parents = parents(&definitions);
        for &(role, node) in self.captures.nodes() {
            if let Some(owner) = innermost_around(&definitions, &parents, &node.byte_range()) {
                self.add_detail(&mut definitions[owner], role, node);
            }
        }
        for (index, parent) in parents.into_iter().enumerate() {
            if parent.is_some_and(|parent| definitions[parent].is_skipped) {
                definitions[index].is_skipped = true;
            }
            definitions[index].value = self.value_of(&definitions[index]);
            if let Some(body) = &mut definitions[index].body {
                let tokens = self.scan.within(body.bytes.clone());
                body.effect = body::effect(self.tree.language, tokens, |offset| {
                    self.captures
                        .within(offset..offset + 1, Role::GivesUp)
                        .next()
                        .is_some()
                });
            }
        }
        definitions
    }

    fn group(&self, title: Node) -> Option<Group> {
        let roles = self.captures.roles(title);
        let is_literal = roles.has(Role::String);
        Some(Group {
            title: is_literal.then(|| unquoted(&self.tree.text(title))),
            bytes: title.parent()?.parent()?.byte_range(),
            has_rows: roles.has(Role::GroupRows),
        })
    }

    fn value_of(&self, definition: &Definition) -> Option<String> {
        if !matches!(definition.kind, SymbolKind::Value | SymbolKind::Member) {
            return None;
        }
        let tokens = self
            .scan
            .within(definition.name_offset..definition.bytes.end);
        let sign = tokens.iter().position(|token| token.is("="))?;
        let value = match &tokens[sign + 1..] {
            [value @ .., last] if last.is(";") || last.is(",") => value,
            value => value,
        };
        (1..=MAX_VALUE_TOKENS)
            .contains(&value.len())
            .then(|| spaced(value))
    }

    /// Adds what a node says to the definition that it is in.
    fn add_detail(&self, definition: &mut Definition, role: Role, node: Node) {
        let start = node.start_byte();
        // What is in the body belongs to a statement or a closure there.
        let is_in_head = definition
            .body
            .as_ref()
            .is_none_or(|body| start < body.bytes.start);
        match role {
            Role::Attribute if start < definition.name_offset => {
                let indices = self.scan.indices(node.byte_range());
                definition
                    .attributes
                    .extend(self.brackets.attribute(indices));
            }
            Role::MarksTest
                if definition.kind == SymbolKind::Function && self.marks(definition, node) =>
            {
                definition.kind = SymbolKind::Test;
            }
            Role::MarksSkipped if self.marks(definition, node) => definition.is_skipped = true,
            Role::MarksAbstract if self.marks(definition, node) => definition.is_abstract = true,
            Role::Supertypes if definition.kind == SymbolKind::Type => {
                let tokens = self.scan.within(node.byte_range()).iter();
                let names = tokens.filter(|token| token.kind == TokenKind::Name);
                definition.supertypes.extend(names.map(Token::value));
            }
            Role::Parameter if is_in_head => {
                definition.signature.parameters.push(self.parameter(node))
            }
            Role::Generics if is_in_head => {
                definition.signature.generics = spaced(self.scan.within(node.byte_range()));
            }
            Role::Qualifier if is_in_head => {
                definition
                    .signature
                    .qualifiers
                    .push(self.tree.text(node).into_owned());
            }
            _ => {}
        }
    }

    /// False for a mark in the attribute of something inside the definition that has no name.
    fn marks(&self, definition: &Definition, mark: Node) -> bool {
        let mut around = std::iter::successors(Some(mark), Node::parent)
            .take_while(|node| node.start_byte() > definition.name_offset);
        !around.any(|node| self.captures.roles(node).has(Role::Attribute))
    }

    fn parameter(&self, node: Node) -> Parameter {
        let bytes = node.byte_range();
        let first = |role| self.captures.within(bytes.clone(), role).next();
        let default = first(Role::ParameterDefault);
        let end = default.map_or(bytes.end, |default| default.start_byte());
        let mut tokens = self.scan.within(bytes.start..end).to_vec();
        tokens.pop_if(|last| last.is("="));
        for attribute in self.captures.within(bytes.clone(), Role::Attribute) {
            tokens.retain(|token| !attribute.byte_range().contains(&token.start));
        }
        let declaration = spaced(&tokens);

        let name = first(Role::ParameterName);
        if let Some(name) = name {
            tokens.retain(|token| !name.byte_range().contains(&token.start));
        }
        // What is left of `name: Type` or `name?: Type` begins with punctuation.
        let type_name = spaced(&tokens)
            .trim_start_matches(['?', ':', ' '])
            .to_owned();
        Parameter {
            name: name
                .map(|name| self.tree.text(name).into_owned())
                .unwrap_or_default(),
            type_name,
            declaration,
            has_default: default.is_some(),
        }
    }
}

fn lines_of(node: Node) -> Lines {
    Lines::of(node.start_position().row..node.end_position().row + 1)
}

/// A prototype would only make the name of its function ambiguous.
fn drop_fulfilled_declarations(definitions: &mut Vec<Definition>) {
    if !definitions.iter().any(|found| found.is_forward) {
        return;
    }
    let identity = |found: &Definition| (found.path.clone(), found.signature_text());
    let defining = definitions.iter().filter(|found| !found.is_forward);
    let defined: FxHashSet<_> = defining.map(identity).collect();
    definitions.retain(|found| !found.is_forward || !defined.contains(&identity(found)));
}

/// For each definition, the index of the one that it is directly in.
fn parents(definitions: &[Definition]) -> Vec<Option<usize>> {
    let mut open: Vec<usize> = Vec::new();
    let mut parents = Vec::new();
    for (index, definition) in definitions.iter().enumerate() {
        while open
            .pop_if(|outer| !contains(&definitions[*outer].bytes, &definition.bytes))
            .is_some()
        {}
        parents.push(open.last().copied());
        open.push(index);
    }
    parents
}

fn innermost_around(
    definitions: &[Definition],
    parents: &[Option<usize>],
    bytes: &Range<usize>,
) -> Option<usize> {
    let started = definitions.partition_point(|definition| definition.bytes.start <= bytes.start);
    let mut outwards = std::iter::successors(started.checked_sub(1), |&index| parents[index]);
    outwards.find(|&index| contains(&definitions[index].bytes, bytes))
}

/// Tokens as text that is the same however they were laid out.
fn spaced(tokens: &[Token]) -> String {
    let mut text = String::new();
    let mut previous: Option<&Token> = None;
    for token in tokens {
        if previous
            .is_some_and(|last| last.is(",") || last.is(":") || (last.is_word() && token.is_word()))
        {
            text.push(' ');
        }
        text.push_str(&token.text());
        previous = Some(token);
    }
    text
}

fn literals(tokens: &[Token]) -> Vec<Literal> {
    let mut literals = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind != TokenKind::String {
            continue;
        }
        let key = match &tokens[..index] {
            [.., key, sign] if key.is_word() && (sign.is("=") || sign.is(":")) => Some(key.value()),
            _ => None,
        };
        literals.push(Literal {
            text: token.value(),
            key,
            line: token.line,
        });
    }
    literals
}

/// Every name, but for where it is being defined.
fn references(tokens: &[Token], definitions: &[Definition]) -> Vec<Reference> {
    let defining: FxHashSet<usize> = definitions.iter().map(|found| found.name_offset).collect();
    let mut references: Vec<Reference> = Vec::new();
    let mut positions = FxHashMap::default();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind != TokenKind::Name || defining.contains(&token.start) {
            continue;
        }
        let receiver = match &tokens[..index] {
            [.., receiver, separator] if separator.is_separator() && receiver.is_word() => {
                Some(receiver)
            }
            _ => None,
        };
        let key = (token.bytes, receiver.map(|receiver| receiver.bytes));
        let position = *positions.entry(key).or_insert_with(|| {
            references.push(Reference {
                name: token.value(),
                receiver: receiver.map(Token::value),
                lines: Vec::new(),
            });
            references.len() - 1
        });
        references[position].lines.push(token.line);
    }
    references
}
