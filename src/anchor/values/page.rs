//! A file as tokens, among which a value is a short run.
//!
//! Anchors store tokens, so the way that text is cut into them cannot change.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::catalog::Lines;
use crate::code::FileClass;
use crate::error::{Code, Result};
use crate::syntax::MAX_SOURCE_BYTES;
use crate::text::decode;

/// Stands in a context for the start or the end of a line, or in prose of a paragraph.
pub const EDGE: &str = "";
/// Stands in a context for any kind of quote, since formatters swap them.
pub const QUOTE: &str = "\"";
/// Stands in a context for any other number, since that may change too.
const ANY_NUMBER: &str = "0";
const BLANK: &str = "…";
/// No context is read further than this on each side.
const HORIZON: usize = 40;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let grouped = r"[0-9]{1,3}(?:,[0-9]{3})+\b";
    let stage = r"[-.]?(?i:alpha|beta|rc|pre|dev|post|snapshot|canary|next|nightly)";
    let suffix = format!(r"(?:{stage}(?:[.-]?[0-9]+)*|[ab][0-9]+|\.Final|\.RELEASE)+\b");
    let version = format!(r"[0-9]+(?:\.[0-9]+)+{suffix}");
    let number = format!(r"{grouped}|{version}|[0-9]+(?:[._][0-9]+)*");
    Regex::new(&format!(r"{number}|[\p{{L}}\p{{M}}_]+|\S")).expect("the pattern is valid")
});

/// A line of prose that does not go on from the one above: an item, a heading, a row or a fence.
static OPENS_A_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[-*+] |[0-9]+[.)] |#|\||```|~~~)").expect("the pattern is valid")
});

struct Token {
    bytes: Range<usize>,
    line: u32,
    /// No context reaches across its start.
    follows_an_edge: bool,
}

pub struct Page<'d> {
    pub path: &'d str,
    pub text: Cow<'d, str>,
    tokens: Vec<Token>,
}

/// Prose is wrapped anew, so its line ends mean nothing.
pub fn is_prose(path: &str) -> bool {
    FileClass::of(path) == FileClass::Document
}

pub fn is_number(text: &str) -> bool {
    tokens_of(text, false).len() == 1 && has_digits_first(text)
}

fn has_digits_first(token: &str) -> bool {
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    unsigned.starts_with(|c: char| c.is_ascii_digit())
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// `30_000` is `30,000`, and `1.85.0` is `v1.85`. But `1.10` is not `1.1`.
pub fn is_same_value(a: &str, b: &str) -> bool {
    let plain = |text: &str| {
        let number = Some(text.strip_prefix('v').unwrap_or(text)).filter(|it| is_number(it))?;
        let digits = number.replace(['_', ','], "");
        Some(digits.trim_end_matches(".0").to_owned())
    };
    match (plain(a), plain(b)) {
        (Some(a), Some(b)) => a == b,
        _ => a.split_whitespace().eq(b.split_whitespace()),
    }
}

/// A sentence with a blank wherever it had this number. A string stays, since it is often the very
/// thing that the sentence is about.
pub fn without_value(sentence: &str, value: &str) -> String {
    let mut blanked = sentence.to_owned();
    if is_number(value)
        && let Ok(page) = Page::new("", sentence.as_bytes())
    {
        for run in page.runs_of(value).iter().rev() {
            blanked.replace_range(page.bytes_of(run), BLANK);
        }
    }
    blanked
}

impl<'d> Page<'d> {
    pub fn new(path: &'d str, data: &'d [u8]) -> Result<Self> {
        if data.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            let message = format!("{path} is larger than the limit of {limit} MiB for a value");
            return Err(Code::Limit.error(message, "Use a search."));
        }
        let text = decode(data);
        let tokens = tokens_of(&text, is_prose(path));
        Ok(Self { path, text, tokens })
    }

    pub fn text_of(&self, run: &Range<usize>) -> &str {
        &self.text[self.bytes_of(run)]
    }

    pub fn bytes_of(&self, run: &Range<usize>) -> Range<usize> {
        self.tokens[run.start].bytes.start..self.tokens[run.end - 1].bytes.end
    }

    pub fn line_of(&self, run: &Range<usize>) -> u32 {
        self.tokens[run.start].line
    }

    /// The line on which the context of a run begins.
    pub fn opening_line(&self, run: &Range<usize>) -> u32 {
        let first = (0..=run.start).rfind(|&index| self.is_edge(index));
        self.tokens[first.unwrap_or(0)].line
    }

    pub fn is_in_a_link(&self, run: &Range<usize>) -> bool {
        let before = &self.text[..self.bytes_of(run).start];
        let word = before
            .rsplit(char::is_whitespace)
            .next()
            .unwrap_or_default();
        word.rsplit_once("://")
            .is_some_and(|(_, rest)| !rest.contains([')', '>', '"']))
    }

    pub fn is_within(&self, run: &Range<usize>, lines: Option<Lines>) -> bool {
        lines.is_none_or(|lines| lines.contains(self.line_of(run)))
    }

    fn token(&self, index: usize) -> &str {
        self.text_of(&(index..index + 1))
    }

    /// The digits in `u32` and `sha256` are no value. Those in `v2` and `go1.21` are.
    fn is_a_number(&self, index: usize) -> bool {
        let token = self.token(index);
        let is_glued = self.is_glued_at(index) && self.token(index - 1) != "v";
        has_digits_first(token) && (!is_glued || token.contains('.'))
    }

    /// Whether the start of this token is in the middle of a name.
    fn is_glued_at(&self, index: usize) -> bool {
        let Some(token) = self.tokens.get(index) else {
            return false;
        };
        let (before, after) = self.text.split_at(token.bytes.start);
        let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        before.ends_with(in_name) && after.starts_with(in_name)
    }

    pub fn numbers(&self) -> Vec<Range<usize>> {
        let indices = (0..self.tokens.len()).filter(|&index| self.is_a_number(index));
        indices.map(|index| index..index + 1).collect()
    }

    /// Each place that has this value whole.
    pub fn runs_of(&self, value: &str) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        if is_number(value.strip_prefix('v').unwrap_or(value)) {
            runs = self.numbers();
        } else if let length @ 1.. = tokens_of(value, false).len() {
            let starts = 0..(self.tokens.len() + 1).saturating_sub(length);
            runs.extend(starts.map(|start| start..start + length));
            runs.retain(|run| !self.is_glued_at(run.start) && !self.is_glued_at(run.end));
        }
        runs.retain(|run| is_same_value(self.text_of(run), value));
        runs
    }

    /// The runs of at most `longest` tokens between these two tokens of context. Each opening is
    /// tried with its first few `closings`, since the value may hold the closing token itself.
    pub fn runs_between(
        &self,
        [opening, closing]: [&str; 2],
        longest: usize,
        closings: usize,
    ) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        for start in 0..self.tokens.len() {
            if self.before(start).next() != Some(opening) || self.in_context(start) == QUOTE {
                continue;
            }
            let ends = start + 1..=self.tokens.len().min(start + longest);
            let is_unbroken = |&end: &usize| end == start + 1 || !self.is_edge(end - 1);
            let is_closed = |&end: &usize| self.after(end).next() == Some(closing);
            let ends = ends.take_while(is_unbroken).filter(is_closed);
            runs.extend(ends.take(closings).map(|end| start..end));
        }
        runs
    }

    fn is_edge(&self, index: usize) -> bool {
        let token = self.tokens.get(index);
        token.is_none_or(|token| token.follows_an_edge)
    }

    fn in_context(&self, index: usize) -> &str {
        match self.token(index) {
            "'" | "`" | "“" | "”" | "‘" | "’" => QUOTE,
            _ if self.is_a_number(index) => ANY_NUMBER,
            token => token,
        }
    }

    /// The context that leads up to a token, from the nearest.
    pub fn before(&self, start: usize) -> impl Iterator<Item = &str> {
        let indices = (1..=start).rev().take_while(|&index| !self.is_edge(index));
        let tokens = indices.map(|index| self.in_context(index - 1));
        tokens.chain([EDGE]).take(HORIZON)
    }

    /// The context from a token on.
    pub fn after(&self, end: usize) -> impl Iterator<Item = &str> {
        let indices = (end..).take_while(|&index| !self.is_edge(index));
        let tokens = indices.map(|index| self.in_context(index));
        tokens.chain([EDGE]).take(HORIZON)
    }
}

fn tokens_of(text: &str, is_prose: bool) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut offset, mut open_parentheses, mut goes_on) = (0, 0_usize, false);
    for (content, line) in text.split_inclusive('\n').zip(1..) {
        let trimmed = content.trim();
        let mut follows_an_edge = !goes_on || (is_prose && OPENS_A_BLOCK.is_match(trimmed));
        for found in TOKEN.find_iter(content) {
            let mut token = Token {
                bytes: offset + found.start()..offset + found.end(),
                line,
                follows_an_edge: std::mem::take(&mut follows_an_edge),
            };
            let joins_the_last = |last: &mut Token| match &text[last.bytes.clone()] {
                "-" => is_a_sign(text, last.bytes.start),
                // A formatter adds this comma when it gives each argument a line.
                "," => found.as_str() == ")",
                _ => false,
            };
            if let Some(last) = tokens
                .pop_if(joins_the_last)
                .filter(|_| found.as_str() != ")")
            {
                token.bytes.start = last.bytes.start;
                token.follows_an_edge = last.follows_an_edge;
            }
            open_parentheses += usize::from(found.as_str() == "(");
            open_parentheses = open_parentheses.saturating_sub(usize::from(found.as_str() == ")"));
            tokens.push(token);
        }
        goes_on = if is_prose {
            !trimmed.is_empty() && !trimmed.starts_with(['#', '|'])
        } else {
            trimmed.ends_with(['(', '='])
                || (open_parentheses > 0 && !trimmed.ends_with(['{', ';']))
        };
        // One in a string or a comment may never be closed.
        if trimmed.is_empty() || trimmed.ends_with('{') {
            open_parentheses = 0;
        }
        offset += content.len();
    }
    tokens
}

/// Whether the dash at this offset makes a number negative, and is not in a name or a range.
fn is_a_sign(text: &str, offset: usize) -> bool {
    let (before, after) = text.split_at(offset);
    // In `${PORT:-80}` the dash is the shell's.
    let is_joined = before.ends_with(|c: char| c.is_alphanumeric() || "_-)]}:".contains(c));
    !is_joined && has_digits_first(after)
}

#[cfg(test)]
mod tests {
    use super::{Page, is_same_value};

    #[test]
    fn numbers_are_read_whole_and_names_have_none() {
        let text =
            "let a: u32 = f(30_000, 1,500); // v2, go1.21, 1.0.0-rc.1, 2.1rc2, -1, 3-4 and 5s.";
        let page = Page::new("a.rs", text.as_bytes()).unwrap();
        let numbers = page.numbers();
        let numbers: Vec<&str> = numbers.iter().map(|run| page.text_of(run)).collect();
        assert_eq!(
            numbers.join(" "),
            "30_000 1,500 2 1.21 1.0.0-rc.1 2.1rc2 -1 3 4 5"
        );
    }

    #[test]
    fn only_the_spelling_of_a_value_may_differ() {
        for (a, b) in [("30_000", "30,000"), ("1.85.0", "v1.85"), ("a  b", "a\nb")] {
            assert!(is_same_value(a, b), "{a} and {b}");
        }
        for (a, b) in [("1.10", "1.1"), ("10", "1"), ("1.0.1", "1.1"), ("On", "on")] {
            assert!(!is_same_value(a, b), "{a} and {b}");
        }
    }
}
