//! The functions, types and sections that text can be a part of.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Code;
use crate::syntax::tree::contains;
use crate::syntax::vocabulary::Role;
use crate::syntax::{Definition, SymbolKind};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Owner {
    /// Without modules, between which code may move freely. A section has only its own name.
    pub path: Vec<String>,
    /// What tells it from an overload.
    pub signature: String,
    pub kind: SymbolKind,
    pub bytes: Range<usize>,
    pub name_offset: usize,
}

impl Owner {
    pub fn is_a_function(&self) -> bool {
        matches!(self.kind, SymbolKind::Function | SymbolKind::Test)
    }
}

pub(super) fn of(definitions: &[Definition]) -> Vec<Owner> {
    let mut owners = Vec::new();
    // Each with the path that it gives to what is inside it.
    let mut open: Vec<(&Definition, Vec<String>)> = Vec::new();
    for definition in definitions {
        open.retain(|(outer, _)| {
            contains(&outer.bytes, &definition.bytes)
                && definition.owners().starts_with(&outer.path)
        });
        let (named, mut path) = match open.last() {
            Some((outer, _)) if outer.kind == SymbolKind::Section => (outer.path.len(), Vec::new()),
            Some((outer, path)) => (outer.path.len(), path.clone()),
            None => (0, Vec::new()),
        };
        if definition.kind != SymbolKind::Module {
            path.extend_from_slice(&definition.path[named..]);
            owners.push(Owner {
                path: path.clone(),
                signature: definition.signature_text(),
                kind: definition.kind,
                bytes: definition.bytes.clone(),
                name_offset: definition.name_offset,
            });
        }
        open.push((definition, path));
    }
    owners
}

/// The statements at the top of a file that do something, and neither define nor import.
pub(super) fn steps(code: &Code) -> Vec<Range<usize>> {
    let root = code.tree.root();
    let mut steps = Vec::new();
    for statement in root.named_children(&mut root.walk()) {
        let bytes = statement.byte_range();
        let acts = matches!(
            statement.kind(),
            "expression_statement" | "call" | "command" | "pipeline"
        );
        let mut imports = code.captures.within(bytes.clone(), Role::Import);
        if acts && !code.defines(&bytes) && imports.next().is_none() {
            steps.push(bytes);
        }
    }
    steps
}
