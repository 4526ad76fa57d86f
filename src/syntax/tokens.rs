//! A file as the flat list of its grammar's tokens, in which a whole string is one token.
//!
//! Calls and names are read from this list rather than from the tree, because the inside of a macro
//! or an attribute often has no tree.

use std::borrow::Cow;
use std::ops::Range;

use tree_sitter::Node;

use super::captures::Captures;
use super::outline::Comment;
use super::tree::{Next, Tree, line_of, walk};
use super::vocabulary::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Keyword,
    String,
    /// Punctuation, an operator or a number.
    Other,
}

#[derive(Clone, Copy)]
pub struct Token<'d> {
    pub kind: TokenKind,
    pub bytes: &'d [u8],
    pub start: usize,
    pub line: u32,
}

impl<'d> Token<'d> {
    pub fn is(&self, text: &str) -> bool {
        self.bytes == text.as_bytes()
    }

    pub fn is_word(&self) -> bool {
        matches!(self.kind, TokenKind::Name | TokenKind::Keyword)
    }

    /// Whether it joins a name to its receiver.
    pub fn is_separator(&self) -> bool {
        matches!(
            self.bytes,
            b"." | b"::" | b"->" | b"?." | b"?->" | b"&." | b"\\"
        )
    }

    pub fn end(&self) -> usize {
        self.start + self.bytes.len()
    }

    pub fn text(&self) -> Cow<'d, str> {
        String::from_utf8_lossy(self.bytes)
    }

    /// A string's content, or any other token's text.
    pub fn value(&self) -> String {
        match self.kind {
            TokenKind::String => unquoted(&self.text()),
            _ => self.text().into_owned(),
        }
    }
}

/// What one walk over the tree gives.
#[derive(Default)]
pub struct Scan<'d> {
    /// In order of their start. The code inside a string comes after that string.
    pub tokens: Vec<Token<'d>>,
    pub comments: Vec<Comment>,
    pub error_line: Option<u32>,
}

impl<'d> Scan<'d> {
    /// The same walk gathers the captures, since walking is most of what either costs.
    pub fn of<'t>(tree: &'t Tree<'d>) -> (Self, Captures<'t>) {
        let mut captures = Captures::new(tree);
        let mut scan = Self::default();
        let has_errors = tree.root().has_error();
        // The ends of the strings and interpolations that the walk is in, and which are strings.
        let mut nesting: Vec<(usize, bool)> = Vec::new();
        walk(tree.root(), |node, ancestors| {
            let roles = captures.visit(node, ancestors.len());
            if has_errors && is_error(node) && !roles.has(Role::NoError) {
                scan.error_line.get_or_insert(line_of(node));
            }
            while nesting
                .pop_if(|(end, _)| *end <= node.start_byte())
                .is_some()
            {}
            let is_in_string = nesting.last().is_some_and(|(_, is_string)| *is_string);
            if roles.has(Role::Interpolation) {
                nesting.push((node.end_byte(), false));
            } else if is_in_string {
                return Next::Enter;
            } else if roles.has(Role::Comment) {
                scan.push_comment(tree, node);
                return Next::Skip;
            } else if roles.has(Role::String) {
                scan.push(tree, node, true);
                nesting.push((node.end_byte(), true));
            } else if node.child_count() == 0 {
                scan.push(tree, node, false);
            }
            Next::Enter
        });
        captures.sort();
        (scan, captures)
    }

    fn push(&mut self, tree: &Tree<'d>, node: Node, is_string: bool) {
        let bytes = &tree.data[node.byte_range()];
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'_' || !byte.is_ascii();
        let kind = match bytes.first() {
            None => return,
            Some(_) if is_string => TokenKind::String,
            Some(first) if first.is_ascii_digit() || !bytes.iter().any(is_letter) => {
                TokenKind::Other
            }
            Some(_) if node.is_named() => TokenKind::Name,
            Some(_) => TokenKind::Keyword,
        };
        self.tokens.push(Token {
            kind,
            bytes,
            start: node.start_byte(),
            line: line_of(node),
        });
    }

    fn push_comment(&mut self, tree: &Tree, node: Node) {
        let line = line_of(node);
        self.comments.push(Comment {
            text: tree.text(node).into_owned(),
            line,
            stands_alone: self.tokens.last().is_none_or(|token| token.line < line),
        });
    }

    /// The indices of the tokens that start in a range of bytes.
    pub fn indices(&self, bytes: Range<usize>) -> Range<usize> {
        let index_of = |offset| self.tokens.partition_point(|token| token.start < offset);
        index_of(bytes.start)..index_of(bytes.end)
    }

    /// The offset at which the last token before another offset ends.
    pub fn end_of_token_before(&self, offset: usize) -> Option<usize> {
        self.within(0..offset).last().map(Token::end)
    }

    pub fn within(&self, bytes: Range<usize>) -> &[Token<'d>] {
        &self.tokens[self.indices(bytes)]
    }
}

/// A leaf with an error is a token that the parser had to make up.
fn is_error(node: Node) -> bool {
    node.is_error() || (node.child_count() == 0 && node.has_error())
}

/// A string literal's content, whichever prefix and quotes it has.
pub fn unquoted(literal: &str) -> String {
    // The longest prefixes are such as `br###`. A quote that comes later is content.
    const MAX_PREFIX: usize = 8;
    let opening = literal
        .find(['"', '\'', '`'])
        .filter(|&offset| offset <= MAX_PREFIX);
    let Some(opening) = opening else {
        return literal.to_owned();
    };
    let quoted = literal[opening..].trim_end_matches('#');
    let triple = quoted[..1].repeat(3);
    let is_triple = quoted.len() >= 2 * triple.len() && quoted.starts_with(&triple);
    let quote = if is_triple { &triple } else { &quoted[..1] };
    let content = &quoted[quote.len()..];
    unescape_quotes(content.strip_suffix(quote).unwrap_or(content))
}

pub fn unescape_quotes(text: &str) -> String {
    if !text.contains(['\\', '\r']) {
        return text.to_owned();
    }
    text.replace("\\'", "'")
        .replace("\\\"", "\"")
        .replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use super::unquoted;

    #[test]
    fn quotes_and_prefixes_come_off() {
        for (literal, content) in [
            (r#""""#, ""),
            (r#""'a'""#, "'a'"),
            (r"'it\'s'", "it's"),
            (r##"r#"a"#"##, "a"),
            (r#""""a""""#, "a"),
            ("f'é'", "é"),
            ("\"", ""),
            ("no quotes", "no quotes"),
        ] {
            assert_eq!(unquoted(literal), content);
        }
    }
}
