//! Functions that take arguments, and are empty or give one answer whatever those are.

use super::Sign;
use super::notes::Note;
use crate::code::{BaseTypes, CodeFile};
use crate::syntax::{Definition, Effect, SymbolKind};

/// Whole bodies, without their braces, spaces and `return`.
const IDLE_BODIES: [&str; 13] = [
    "", "pass", "true", "True", "false", "False", "null", "nil", "None", "[]", "Ok(())", "nil,nil",
    "true,nil",
];

pub fn find(file: &CodeFile, bases: &BaseTypes) -> Vec<Note> {
    let mut notes = Vec::new();
    for function in &file.outline.definitions {
        if function.kind == SymbolKind::Function
            && let Some(body) = &function.body
            && body.effect == Effect::Nothing
            && let Some(text) = file.text.get(body.bytes.clone())
            && is_idle(text)
            && takes_arguments(function)
            && !bases.hold(function)
            && !is_required_as_it_is(function)
        {
            notes.push(Note::new(function.lines.start, Sign::Constant, ""));
        }
    }
    notes
}

/// A body with a comment is not, since that most often says why it is so.
fn is_idle(body: &str) -> bool {
    let is_layout = |letter: char| letter.is_whitespace() || "{};".contains(letter);
    let bare = body.replace(is_layout, "");
    IDLE_BODIES.contains(&bare.trim_start_matches("return"))
}

/// A name that begins with `_` says that it is ignored on purpose.
fn takes_arguments(function: &Definition) -> bool {
    let parameters = function.signature.parameters.iter();
    let mut declarations = parameters.map(|it| it.declaration.as_str());
    declarations.any(|it| !it.starts_with('_') && !it.ends_with("self") && it != "cls")
}

/// A framework gives meaning to a decorated function, and a constructor may only declare fields.
fn is_required_as_it_is(function: &Definition) -> bool {
    let name = function.name();
    !function.attributes.is_empty()
        || function.is_abstract
        || matches!(name, "constructor" | "__construct" | "init")
        || function.owners().last().is_some_and(|owner| owner == name)
}
