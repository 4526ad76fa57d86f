//! Writes a parsed pattern in the syntax of Rust's regex engines.
//!
//! No one engine is both exact and fast, so there are several dialects.

use std::fmt::Write;

use super::charset::{ALNUM, CharSet};
use super::ere::{Assertion, Node};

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

struct Translator {
    dialect: Dialect,
    /// glibc matches a simple pattern byte by byte, and then its `.` also takes an encoded surrogate.
    bytewise: bool,
}

pub fn translate(tree: &Node, dialect: Dialect, ignore_case: bool) -> String {
    let needs_characters = |node: &Node| match node {
        Node::Assert(assertion) => assertion.is_word_edge(),
        Node::Set(set) => {
            !set.is_dot() && (set.negated || set.chars.len() != 1 || !set.classes.is_empty())
        }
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
            Node::Set(set) if self.bytewise && set.is_dot() => {
                out.push_str(r"(?:[^\x00\n]|(?-u:\xED[\xA0-\xBF][\x80-\xBF]))")
            }
            Node::Set(set) => self.set(set, out),
            Node::Assert(assertion) => out.push_str(&self.assertion(*assertion)),
            Node::Sequence(nodes) => nodes.iter().for_each(|node| self.node(node, out)),
            Node::Choice(branches) => {
                for (index, branch) in branches.iter().enumerate() {
                    out.push_str(if index > 0 { "|" } else { "" });
                    self.node(branch, out);
                }
            }
            Node::Group(inner) => {
                out.push_str(if self.is_exact() { "(" } else { "(?:" });
                self.node(inner, out);
                out.push(')');
            }
            Node::Repeat { inner, min, max } => {
                out.push_str("(?:");
                self.node(inner, out);
                let _ = write!(
                    out,
                    "){{{min},{}}}",
                    max.map(|max| max.to_string()).unwrap_or_default()
                );
            }
            Node::BackReference(group) if self.is_exact() => {
                let _ = write!(out, r"\k<{group}>");
            }
            Node::BackReference(_) => out.push_str(r"(?-u:[^\n]*)"),
        }
    }

    fn assertion(&self, assertion: Assertion) -> String {
        let word = format!("[{ALNUM}_{BAD_LETTER}]");
        let (start, end) = (
            format!("(?<!{word})(?={word})"),
            format!("(?<={word})(?!{word})"),
        );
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
        const NOTHING: &str = "[a&&b]";
        let escaped = |c: char| {
            if c.is_ascii_alphanumeric() {
                c.to_string()
            } else {
                format!(r"\x{{{:X}}}", u32::from(c))
            }
        };
        if self.dialect == Dialect::Ascii {
            let members: String = (0..128)
                .filter(|&byte| byte != b'\n' && set.has_ascii(byte))
                .map(|byte| escaped(byte.into()))
                .collect();
            return out.push_str(&if members.is_empty() {
                NOTHING.into()
            } else {
                format!("[{members}]")
            });
        }
        let mut members: String = set.chars.iter().copied().map(escaped).collect();
        if let ([_], [], false) = (&set.chars[..], &set.classes[..], set.negated) {
            return out.push_str(&members);
        }
        members.extend(set.classes.iter().map(|class| class.unicode));
        if members.is_empty() {
            members = NOTHING.into();
        }
        let never = match self.dialect {
            Dialect::AcrossLines => format!("{BAD_LETTER}{BAD_BYTE}"),
            Dialect::Exact => format!(r"\n{BAD_LETTER}{BAD_BYTE}"),
            _ => r"\n".into(),
        };
        let _ = write!(
            out,
            "[[{}{members}]&&[^{never}]]",
            if set.negated { "^" } else { "" }
        );
    }
}
