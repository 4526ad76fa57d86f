//! Writes a parsed pattern in the syntax of Rust's regex engines.
//!
//! No one engine is both exact and fast, so there are several dialects.

use std::fmt::Write;

use super::charset::{ALNUM, CharSet};
use super::node::{Assertion, Node};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// For ASCII text only. Its small classes are quick to compile and to run.
    Ascii,
    /// Leaves out word edges, which are slow in other text, so it may match too much.
    Loose,
    /// Has Unicode's word edges, which are glibc's except beside a few characters.
    Unicode,
    /// For fancy-regex, which has back-references and can spell out glibc's word edges.
    Exact,
    /// Like `Exact`, but `\s` and its kin match a newline, as in git's first look at a whole file.
    AcrossLines,
}

/// Stand-ins for bytes that are not UTF-8, for an engine that takes only text. Nothing matches
/// them, but glibc reads such a byte as Latin-1 to decide whether a word ends there.
pub const BAD_LETTER: char = '\u{FDD0}';
pub const BAD_BYTE: char = '\u{FDD1}';

/// A class with no members. The engines have no shorter way to write one.
const NOTHING: &str = "[a&&b]";
/// `.`, or the three bytes that would encode a surrogate.
const DOT_OR_SURROGATE: &str = r"(?:[^\x00\n]|(?-u:\xED[\xA0-\xBF][\x80-\xBF]))";

struct Translator {
    dialect: Dialect,
    /// glibc matches a simple pattern byte by byte, and then `.` also takes an encoded surrogate.
    bytewise: bool,
}

pub fn translate(tree: &Node, dialect: Dialect, ignore_case: bool) -> String {
    let needs_characters = |node: &Node| match node {
        Node::Assert(assertion) => assertion.is_word_edge(),
        Node::Set(set) => !set.is_dot() && !set.is_single(),
        _ => false,
    };
    let bytewise = dialect == Dialect::Loose && !ignore_case && !tree.any(&needs_characters);
    let mut out = String::new();
    Translator { dialect, bytewise }.node(tree, &mut out);
    out
}

impl Translator {
    fn is_exact(&self) -> bool {
        matches!(self.dialect, Dialect::Exact | Dialect::AcrossLines)
    }

    fn node(&self, node: &Node, out: &mut String) {
        match node {
            Node::Set(set) if self.bytewise && set.is_dot() => out.push_str(DOT_OR_SURROGATE),
            Node::Set(set) if self.dialect == Dialect::Ascii => out.push_str(&ascii_set(set)),
            Node::Set(set) => self.set(set, out),
            Node::Assert(assertion) => out.push_str(&self.assertion(*assertion)),
            Node::Sequence(nodes) => {
                for node in nodes {
                    self.node(node, out);
                }
            }
            Node::Choice(branches) => {
                for (index, branch) in branches.iter().enumerate() {
                    if index > 0 {
                        out.push('|');
                    }
                    self.node(branch, out);
                }
            }
            Node::Group(inner) => {
                // Only back-references need a group to capture.
                out.push_str(if self.is_exact() { "(" } else { "(?:" });
                self.node(inner, out);
                out.push(')');
            }
            Node::Repeat { inner, min, max } => {
                out.push_str("(?:");
                self.node(inner, out);
                let max = max.map(|max| max.to_string()).unwrap_or_default();
                let _ = write!(out, "){{{min},{max}}}");
            }
            Node::BackReference(group) if self.is_exact() => {
                let _ = write!(out, r"\k<{group}>");
            }
            // The fast engines only pick the lines to look at, so any text will do for them.
            Node::BackReference(_) => out.push_str(r"(?-u:[^\n]*)"),
        }
    }

    fn assertion(&self, assertion: Assertion) -> String {
        let word = format!("[{ALNUM}_{BAD_LETTER}]");
        let start = format!("(?<!{word})(?={word})");
        let end = format!("(?<={word})(?!{word})");
        let (simple, exact) = match assertion {
            Assertion::BufferStart if self.dialect == Dialect::AcrossLines => return r"\A".into(),
            Assertion::BufferEnd if self.dialect == Dialect::AcrossLines => return r"\z".into(),
            Assertion::LineStart | Assertion::BufferStart => return "(?m:^)".into(),
            Assertion::LineEnd | Assertion::BufferEnd => return "(?m:$)".into(),
            Assertion::WordEdge => (r"\b", format!("(?:{start}|{end})")),
            Assertion::NotWordEdge => (r"\B", format!("(?!{start}|{end})")),
            Assertion::WordStart => (r"\b{start}", start),
            Assertion::WordEnd => (r"\b{end}", end),
        };
        match self.dialect {
            Dialect::Ascii => format!("(?-u:{simple})"),
            Dialect::Loose => String::new(),
            Dialect::Unicode => simple.into(),
            Dialect::Exact | Dialect::AcrossLines => exact,
        }
    }

    fn set(&self, set: &CharSet, out: &mut String) {
        let mut members: String = set.chars.iter().copied().map(escaped).collect();
        if set.is_single() {
            out.push_str(&members);
            return;
        }
        members.extend(set.classes.iter().map(|class| class.unicode));
        if members.is_empty() {
            members = NOTHING.into();
        }
        // No set matches a stand-in, and within a line none may match the newline.
        let never = match self.dialect {
            Dialect::AcrossLines => format!("{BAD_LETTER}{BAD_BYTE}"),
            Dialect::Exact => format!(r"\n{BAD_LETTER}{BAD_BYTE}"),
            _ => r"\n".into(),
        };
        let negation = if set.negated { "^" } else { "" };
        let _ = write!(out, "[[{negation}{members}]&&[^{never}]]");
    }
}

fn escaped(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        c.to_string()
    } else {
        format!(r"\x{{{:X}}}", u32::from(c))
    }
}

/// Lists the set's ASCII members one by one.
fn ascii_set(set: &CharSet) -> String {
    let members: String = (0..128)
        .filter(|&byte| byte != b'\n' && set.has_ascii(byte))
        .map(|byte| escaped(byte.into()))
        .collect();
    if members.is_empty() {
        NOTHING.into()
    } else {
        format!("[{members}]")
    }
}
