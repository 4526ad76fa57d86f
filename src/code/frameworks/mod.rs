//! What users see of the code: commands, flags, routes and environment variables.
//!
//! Each file knows how one library, or one family of them, declares these. It reads outlines only,
//! so it serves every language in which that library is written the same way.

mod argparse;
mod clap;
mod click;
mod cobra;
mod commander;
mod environment;
mod routers;

use heck::ToKebabCase;

use super::{Declaration, Declared};
use crate::syntax::{Call, Outline};

type Framework = fn(&Outline, &mut Vec<Declaration>);

const FRAMEWORKS: [Framework; 7] = [
    environment::read,
    routers::read,
    argparse::read,
    commander::read,
    cobra::read,
    clap::read,
    click::read,
];

/// What a file declares through any framework that is known.
pub fn declarations(outline: &Outline) -> Vec<Declaration> {
    let mut declarations = Vec::new();
    for read in FRAMEWORKS {
        read(outline, &mut declarations);
    }
    declarations
}

/// What frameworks make of a function's or a field's name.
fn derived_name(identifier: &str) -> String {
    identifier.to_kebab_case()
}

/// The word that a text begins with, if it is in lower case as commands and flags are.
fn leading_word<'t>(text: &'t str, punctuation: &[char]) -> Option<&'t str> {
    let is_inside = |letter: char| letter.is_ascii_alphanumeric() || punctuation.contains(&letter);
    let word = text.split(|letter| !is_inside(letter)).next()?;
    word.starts_with(|first: char| first.is_ascii_lowercase())
        .then_some(word)
}

/// Declares the command in a usage line such as `serve <port>`.
fn declare_command(usage: Option<&str>, line: u32, out: &mut Vec<Declaration>) {
    if let Some(name) = usage.and_then(|usage| leading_word(usage, &['_', '-', ':'])) {
        out.push(Declaration::at_line(Declared::Subcommand, name, line));
    }
}

/// Declares the long flags that a call is given as `"-p", "--port"` or `"-p, --port <n>"`.
fn declare_dashed_flags(call: &Call, out: &mut Vec<Declaration>) {
    let texts = call.arguments.iter().filter_map(|argument| argument.text());
    for text in texts.filter(|text| text.starts_with('-')) {
        for after_dashes in text.split("--").skip(1) {
            if let Some(name) = leading_word(after_dashes, &['_', '-']) {
                out.push(Declaration::at_line(Declared::Flag, name, call.line));
            }
        }
    }
}

/// Declares that any command is taken, if the file uses one of these names.
fn declare_any_command(outline: &Outline, signs: &[&str], out: &mut Vec<Declaration>) {
    let mut references = outline.references.iter();
    if let Some(sign) = references.find(|reference| signs.contains(&reference.name.as_str())) {
        out.push(Declaration::at_line(
            Declared::AnyCommand,
            "*",
            sign.lines[0],
        ));
    }
}

#[cfg(test)]
fn described(path: &str, code: &str) -> Vec<String> {
    let language = crate::syntax::Language::of(path).unwrap();
    let all = declarations(&Outline::read(language, code.as_bytes()));
    all.iter().map(Declaration::described).collect()
}
