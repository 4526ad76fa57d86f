//! Reads an import statement: the module that it names, and the names that it brings in.

use tree_sitter::Node;

use super::captures::Captures;
use super::outline::{Binding, Import};
use super::tokens::{Scan, Token, TokenKind};
use super::tree::line_of;
use super::vocabulary::Role;
use crate::catalog::Lines;

pub fn read(statement: Node, captures: &Captures, scan: &Scan) -> Import {
    let tokens = scan.within(statement.byte_range());
    let named = tokens
        .iter()
        .filter(|token| matches!(token.kind, TokenKind::Name | TokenKind::String));
    let mut modules = captures.within(statement.byte_range(), Role::ImportModule);
    let module = match modules.next() {
        Some(node) => Some(joined(scan.within(node.byte_range()))),
        None => only_string(tokens),
    };
    Import {
        names: named.map(Token::value).collect(),
        module,
        bindings: bindings(statement, captures, scan),
        is_reexport: tokens.iter().take(1).any(is_exporting),
        lines: Lines {
            start: line_of(statement),
            end: statement.end_position().row as u32 + 1,
        },
    }
}

fn is_exporting(first: &Token) -> bool {
    first.is("export") || first.is("pub")
}

fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(Token::value).collect()
}

/// `None` if the module's name is computed, as in `require(base + "/x")`.
fn only_string(tokens: &[Token]) -> Option<String> {
    let position = tokens
        .iter()
        .position(|token| token.kind == TokenKind::String)?;
    let is_computed = tokens[position + 1..].iter().any(Token::is_word)
        || tokens.iter().any(|token| token.is("+"))
        || tokens.iter().filter(|token| token.is("(")).count() > 1;
    (!is_computed).then(|| tokens[position].value())
}

fn bindings(statement: Node, captures: &Captures, scan: &Scan) -> Vec<Binding> {
    let bytes = statement.byte_range();
    let mut bindings = Vec::new();
    for node in captures.within(bytes.clone(), Role::ImportDefault) {
        bindings.push(Binding {
            name: Binding::DEFAULT.into(),
            local: joined(scan.within(node.byte_range())),
        });
    }
    for node in captures.within(bytes.clone(), Role::ImportName) {
        let name = joined(scan.within(node.byte_range()));
        let local = match scan.within(node.end_byte()..bytes.end) {
            [keyword, alias, ..] if keyword.is("as") => alias.value(),
            _ => name.clone(),
        };
        bindings.push(Binding { name, local });
    }
    bindings
}
