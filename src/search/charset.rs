//! Sets of characters as glibc defines them.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

/// A named class such as `[:alpha:]`.
#[derive(Clone, Copy)]
pub struct Class {
    has_ascii: fn(&u8) -> bool,
    /// All its members, in the syntax of the regex crate.
    pub unicode: &'static str,
}

pub const ALNUM: &str = r"[\p{Alphabetic}\p{Nd}]";
const SPACE: &str = r"[\s--[\x{85}\x{A0}\x{2007}\x{202F}]]";

impl Class {
    pub fn named(name: &str) -> Option<Self> {
        let (has_ascii, unicode): (fn(&u8) -> bool, _) = match name {
            "alnum" => (u8::is_ascii_alphanumeric, ALNUM),
            // C allows only 0 to 9 as digits, so glibc counts other scripts' digits as letters.
            "alpha" => (u8::is_ascii_alphabetic, r"[\p{Alphabetic}\p{Nd}--0-9]"),
            "blank" => (
                |byte| b" \t".contains(byte),
                r"[\t\p{Zs}--[\x{A0}\x{2007}\x{202F}]]",
            ),
            "cntrl" => (u8::is_ascii_control, r"[\p{Cc}\p{Zl}\p{Zp}]"),
            "digit" => (u8::is_ascii_digit, "[0-9]"),
            "graph" => (
                u8::is_ascii_graphic,
                r"[[^\p{Cc}\p{Cn}\p{Z}]\x{A0}\x{2007}\x{202F}]",
            ),
            "lower" => (
                u8::is_ascii_lowercase,
                r"[\p{Lowercase}\x{1C5}\x{1C8}\x{1CB}\x{1F2}]",
            ),
            "print" => (
                |byte| (b' '..=b'~').contains(byte),
                r"[^\p{Cc}\p{Cn}\p{Zl}\p{Zp}]",
            ),
            "punct" => (
                u8::is_ascii_punctuation,
                r"[[^\p{Cc}\p{Cn}\p{Z}\p{Alphabetic}\p{Nd}]\x{A0}\x{2007}\x{202F}]",
            ),
            "space" => (|byte| b" \t\n\x0B\x0C\r".contains(byte), SPACE),
            "upper" => (u8::is_ascii_uppercase, r"[\p{Uppercase}\p{Lt}]"),
            "xdigit" => (u8::is_ascii_hexdigit, "[0-9A-Fa-f]"),
            _ => return None,
        };
        Some(Self { has_ascii, unicode })
    }
}

#[derive(Clone, Default)]
pub struct CharSet {
    pub negated: bool,
    pub chars: Vec<char>,
    pub classes: Vec<Class>,
}

impl CharSet {
    pub fn of(chars: impl IntoIterator<Item = char>) -> Self {
        Self {
            chars: chars.into_iter().collect(),
            ..Self::default()
        }
    }

    /// glibc's `.` does not match NUL.
    pub fn dot() -> Self {
        Self {
            negated: true,
            ..Self::of(['\0', '\n'])
        }
    }

    pub fn is_dot(&self) -> bool {
        self.negated && self.chars == ['\0', '\n']
    }

    pub fn has_ascii(&self, byte: u8) -> bool {
        let is_listed = self.chars.contains(&char::from(byte))
            || self.classes.iter().any(|class| (class.has_ascii)(&byte));
        is_listed != self.negated
    }

    /// Whether it is one character, as written in a literal.
    pub fn is_single(&self) -> bool {
        !self.negated && self.chars.len() == 1 && self.classes.is_empty()
    }
}

/// C's `towupper`, which never turns one character into several.
pub fn upper(c: char) -> char {
    let mut mapped = c.to_uppercase();
    if mapped.len() == 1 {
        mapped.next().unwrap_or(c)
    } else {
        c
    }
}

/// The characters that Unicode's simple case folding makes equal to this one.
pub fn folding_to(c: char) -> Vec<char> {
    let mut class = ClassUnicode::new([ClassUnicodeRange::new(c, c)]);
    class.case_fold_simple();
    class
        .iter()
        .flat_map(|range| range.start()..=range.end())
        .collect()
}

/// The characters whose upper-case form is this one.
pub fn raising_to(c: char) -> impl Iterator<Item = char> {
    // The dotless i raises to I, although it folds to nothing else.
    folding_to(c)
        .into_iter()
        .chain(['ı'])
        .filter(move |&other| upper(other) == c)
}
