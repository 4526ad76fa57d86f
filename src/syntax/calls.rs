//! Reads calls and attributes from tokens. Nearly every language writes them as `owner.name(a, b)`.

use std::ops::Range;

use super::outline::{Argument, Call};
use super::tokens::{Token, TokenKind};

/// Type arguments between a name and its parenthesis are looked through up to this many tokens, so
/// that a comparison with `>` does not send the search back through the whole file.
const MAX_TYPE_ARGUMENT_TOKENS: usize = 100;
/// A longer argument is code or a sentence, and no value that a document would state.
const MAX_VALUE_BYTES: usize = 60;

/// A file's tokens, with their brackets paired.
pub struct Brackets<'s, 'd> {
    tokens: &'s [Token<'d>],
    /// For a bracket, the index of the other one. For any other token, its own.
    partners: Vec<usize>,
    /// Each opening bracket that has a string directly in it, with the bracket around it.
    with_strings: Vec<(usize, Option<usize>)>,
}

fn opens(token: &Token) -> bool {
    matches!(
        token.bytes,
        b"(" | b"[" | b"{" | b"${" | b"#{" | b"#[" | b"$(" | b"\\("
    )
}

fn closes(token: &Token) -> bool {
    matches!(token.bytes, b")" | b"]" | b"}")
}

impl<'s, 'd> Brackets<'s, 'd> {
    pub fn new(tokens: &'s [Token<'d>]) -> Self {
        let mut partners: Vec<usize> = (0..tokens.len()).collect();
        let mut with_strings = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            if token.kind == TokenKind::String {
                if let Some((&inner, outer)) = open.split_last() {
                    with_strings.push((inner, outer.last().copied()));
                }
            } else if opens(token) {
                open.push(index);
            } else if closes(token)
                && let Some(opening) = open.pop()
            {
                partners.swap(opening, index);
            }
        }
        with_strings.sort_unstable();
        with_strings.dedup();
        Self {
            tokens,
            partners,
            with_strings,
        }
    }

    /// The calls that are given a string. `is_attribute` is asked about the offset of each name.
    pub fn calls(&self, is_attribute: impl Fn(usize) -> bool) -> Vec<Call> {
        let mut calls = Vec::new();
        for &(opening, outer) in &self.with_strings {
            let Some(name) = self.name_before(opening) else {
                continue;
            };
            let within = outer.and_then(|outer| self.name_before(outer));
            calls.push(Call {
                within: within.map(|index| self.tokens[index].value()),
                is_attribute: is_attribute(self.tokens[name].start),
                ..self.call(name, self.arguments(opening))
            });
        }
        calls
    }

    /// The attribute that these tokens make up, which need not have arguments.
    pub fn attribute(&self, indices: Range<usize>) -> Option<Call> {
        let first_word = indices
            .clone()
            .find(|&index| self.tokens[index].is_word())?;
        let name = self.last_name_from(first_word);
        let has_arguments = name + 1 < indices.end && self.tokens[name + 1].is("(");
        let arguments = if has_arguments {
            self.arguments(name + 1)
        } else {
            Vec::new()
        };
        Some(Call {
            is_attribute: true,
            ..self.call(name, arguments)
        })
    }

    fn call(&self, name: usize, arguments: Vec<Argument>) -> Call {
        Call {
            name: self.tokens[name].value(),
            receiver: self.receiver_of(name),
            within: None,
            is_attribute: false,
            arguments,
            line: self.tokens[name].line,
        }
    }

    /// The index of the name that an opening bracket calls or indexes.
    fn name_before(&self, opening: usize) -> Option<usize> {
        if !matches!(self.tokens[opening].bytes, b"(" | b"[") {
            return None;
        }
        let mut index = opening.checked_sub(1)?;
        if self.tokens[index].is(">") {
            index = self.start_of_type_arguments(index)?.checked_sub(1)?;
        }
        if self.tokens[index].is("!") || self.tokens[index].is("::") {
            index = index.checked_sub(1)?;
        }
        (self.tokens[index].kind == TokenKind::Name).then_some(index)
    }

    fn start_of_type_arguments(&self, end: usize) -> Option<usize> {
        let mut depth = 0;
        for index in (0..=end).rev().take(MAX_TYPE_ARGUMENT_TOKENS) {
            match self.tokens[index].bytes {
                b">" => depth += 1,
                b"<" if depth == 1 => return Some(index),
                b"<" => depth -= 1,
                _ => {}
            }
        }
        None
    }

    fn receiver_of(&self, name: usize) -> Option<String> {
        let index = name.checked_sub(2)?;
        if !self.tokens[index + 1].is_separator() {
            return None;
        }
        let named = if self.tokens[index].is_word() {
            Some(index)
        } else {
            self.name_before(self.partners[index])
        };
        Some(
            named
                .map(|index| self.tokens[index].value())
                .unwrap_or_default(),
        )
    }

    /// The index of `c` in `a.b.c`, from that of `a`.
    fn last_name_from(&self, mut index: usize) -> usize {
        while let [separator, next, ..] = &self.tokens[index + 1..]
            && separator.is_separator()
            && next.is_word()
        {
            index += 2;
        }
        index
    }

    /// The indices directly inside a bracket. An inner pair is there only as its opening bracket.
    fn directly_in(&self, opening: usize) -> impl Iterator<Item = usize> {
        let closing = self.partners[opening];
        let next = move |&index: &usize| Some(index.max(*self.partners.get(index)?) + 1);
        std::iter::successors(Some(opening + 1), next).take_while(move |&index| index < closing)
    }

    fn arguments(&self, opening: usize) -> Vec<Argument> {
        let indices: Vec<usize> = self.directly_in(opening).collect();
        let pieces = indices.split(|&index| self.tokens[index].is(","));
        pieces.filter_map(|piece| self.argument(piece)).collect()
    }

    fn argument(&self, indices: &[usize]) -> Option<Argument> {
        let first = *indices.first()?;
        let mut argument = Argument {
            name: None,
            texts: Vec::new(),
            code: self.short_code(first, *indices.last()?),
        };
        if self.tokens[first].is_word() {
            argument.name = Some(self.tokens[self.last_name_from(first)].value());
        }
        let mut candidates = Vec::new();
        for &index in indices {
            match self.tokens[index].bytes {
                b"(" | b"[" => candidates.extend(self.directly_in(index)),
                _ => candidates.push(index),
            }
        }
        for token in candidates.into_iter().map(|index| &self.tokens[index]) {
            if token.kind == TokenKind::String {
                argument.texts.push(token.value());
            }
        }
        Some(argument)
    }

    /// Of the argument that starts and ends with these tokens.
    fn short_code(&self, first: usize, last: usize) -> Option<String> {
        let tokens = match &self.tokens[first..=last.max(self.partners[last])] {
            [name, sign, value @ ..] if name.is_word() && (sign.is("=") || sign.is(":")) => value,
            whole => whole,
        };
        let bytes = tokens.last()?.end().saturating_sub(tokens[0].start);
        (bytes <= MAX_VALUE_BYTES).then(|| tokens.iter().map(Token::text).collect())
    }
}
