//! One pattern, and the lines of a file that it matches.

use std::cell::RefCell;
use std::sync::{LazyLock, OnceLock};

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkMatch};
use regex_syntax::hir::{Class, ClassUnicode, HirKind};

use super::charset::{ALNUM, upper};
use super::ere::{self, MAX_NESTING, Mistake};
use super::node::{Assertion, Node};
use super::translate::{BAD_BYTE, BAD_LETTER, Dialect, translate};
use crate::error::{Code, Error, Result};
use crate::text::clipped;

// These limits turn a pattern that would run for hours into an error.

/// Far longer than any pattern that is typed.
const MAX_PATTERN_BYTES: usize = 8 << 10;
/// The most characters that a pattern may have with its counted repeats written out.
const MAX_EXPANDED: u64 = 50_000;
/// Bounds the copies that counted repeats make, times the length of a line.
const MAX_WORK_PER_LINE: u64 = 1_000_000_000;
/// Ten times fancy-regex's default, since every start in a long line counts towards it.
const MAX_BACKTRACKS: usize = 10_000_000;
/// Translation nests a few levels for each of the pattern's own.
const MAX_TRANSLATED_NESTING: u32 = 10 * MAX_NESTING as u32;
/// Each thread has a cache for each pattern, and a catalog may have thousands of those.
const DFA_CACHE_BYTES: usize = 8 << 20;
/// How much of a pattern an error quotes, so that the message fits on a line or two.
const QUOTED_CHARACTERS: usize = 60;

/// Each engine is compiled when it is first needed. Most never are.
pub struct Pattern {
    text: String,
    ignore_case: bool,
    tree: Node,
    idle_escapes: Vec<char>,
    has_word_edge: bool,
    has_buffer_edge: bool,
    has_back_reference: bool,
    /// How many characters its counted repeats add when they are written out.
    copies: u64,
    ascii: OnceLock<Result<RegexMatcher>>,
    loose: OnceLock<Result<RegexMatcher>>,
    unicode: OnceLock<Result<RegexMatcher>>,
    exact: OnceLock<Result<fancy_regex::Regex>>,
    across_lines: OnceLock<Result<fancy_regex::Regex>>,
}

fn past_limit(text: &str, why: impl std::fmt::Display) -> Error {
    let message = format!("the pattern '{}' {why}", clipped(text, QUOTED_CHARACTERS));
    Code::Limit.error(message, "Simplify it, or split it into several searches.")
}

fn parse(text: &str, ignore_case: bool) -> Result<ere::Parsed> {
    if text.len() > MAX_PATTERN_BYTES {
        let limit = MAX_PATTERN_BYTES >> 10;
        return Err(past_limit(
            text,
            format!("is longer than the limit of {limit} KiB"),
        ));
    }
    match ere::parse(text, ignore_case) {
        Ok(parsed) if parsed.tree.expanded_size() > MAX_EXPANDED => {
            let why = format!("repeats to more than the limit of {MAX_EXPANDED} characters");
            Err(past_limit(text, why))
        }
        Ok(parsed) => Ok(parsed),
        Err(Mistake::TooDeep) => {
            let why = format!("nests deeper than the limit of {MAX_NESTING}");
            Err(past_limit(text, why))
        }
        Err(Mistake::Syntax(what, advice)) => {
            let text = clipped(text, QUOTED_CHARACTERS);
            Err(Code::BadPattern.error(format!("'{text}' is not a valid pattern: {what}"), advice))
        }
    }
}

impl Pattern {
    pub fn new(text: &str, ignore_case: bool) -> Result<Self> {
        let ere::Parsed { tree, idle_escapes } = parse(text, ignore_case)?;
        Ok(Self {
            text: text.to_owned(),
            ignore_case,
            idle_escapes,
            has_word_edge: tree.asserts(Assertion::is_word_edge),
            has_buffer_edge: tree.asserts(Assertion::is_buffer_edge),
            has_back_reference: tree.any(&|node| matches!(node, Node::BackReference(_))),
            copies: tree.expanded_size() - tree.size(),
            tree,
            ascii: OnceLock::new(),
            loose: OnceLock::new(),
            unicode: OnceLock::new(),
            exact: OnceLock::new(),
            across_lines: OnceLock::new(),
        })
    }

    pub fn definition(&self) -> (&str, bool) {
        (&self.text, self.ignore_case)
    }

    /// A warning for escapes from other dialects, which would prove a false absence here.
    pub fn warning(&self) -> Option<String> {
        let letter = *self.idle_escapes.first()?;
        let instead = match letter {
            'd' => " For a digit, write [0-9].",
            'D' => " For anything but a digit, write [^0-9].",
            't' => " For a tab or a space, write [[:blank:]].",
            'r' => " For a carriage return, write [[:space:]].",
            _ => "",
        };
        let meaning = if self.ignore_case && letter.is_lowercase() {
            "matches nothing"
        } else {
            "is just the letter"
        };
        Some(format!(
            r"\{letter} {meaning} in git grep -E, and so here.{instead}"
        ))
    }

    pub(super) fn required_literals(&self) -> Option<Vec<String>> {
        super::literals::required(&self.tree).filter(|_| !self.has_buffer_edge)
    }

    fn source(&self, dialect: Dialect) -> String {
        translate(&self.tree, dialect, self.ignore_case)
    }

    fn too_hard(&self, cause: impl std::fmt::Display) -> Error {
        past_limit(&self.text, format_args!("takes too much work ({cause})"))
    }

    fn automaton(&self, dialect: Dialect) -> Result<&RegexMatcher> {
        let slot = match dialect {
            Dialect::Ascii => &self.ascii,
            Dialect::Unicode => &self.unicode,
            _ => &self.loose,
        };
        let build = || {
            let mut builder = RegexMatcherBuilder::new();
            builder
                .multi_line(true)
                .line_terminator(Some(b'\n'))
                .nest_limit(MAX_TRANSLATED_NESTING)
                .dfa_size_limit(DFA_CACHE_BYTES);
            builder
                .build(&self.source(dialect))
                .map_err(|error| self.too_hard(error))
        };
        slot.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    /// Where the first match starts.
    fn backtrack(&self, dialect: Dialect, text: &str) -> Result<Option<usize>> {
        let slot = if dialect == Dialect::Exact {
            &self.exact
        } else {
            &self.across_lines
        };
        let build = || {
            let mut builder = fancy_regex::RegexBuilder::new(&self.source(dialect));
            builder
                .backtrack_limit(MAX_BACKTRACKS)
                .build()
                .map_err(|error| self.too_hard(error))
        };
        let regex = slot.get_or_init(build).as_ref().map_err(Clone::clone)?;
        Ok(regex
            .find(text)
            .map_err(|error| self.too_hard(error))?
            .map(|found| found.start()))
    }

    /// Under -i, glibc compares a back-reference by upper-case forms.
    fn as_text(&self, bytes: &[u8]) -> String {
        let text = with_stand_ins(bytes);
        if self.ignore_case && self.has_back_reference {
            text.chars().map(upper).collect()
        } else {
            text
        }
    }

    fn check_work(&self, data: &[u8]) -> Result<()> {
        let too_long = |bytes: &[u8]| bytes.len() as u64 * self.copies > MAX_WORK_PER_LINE;
        if too_long(data) && data.split(|&byte| byte == b'\n').any(too_long) {
            return Err(self.too_hard("it has counted repeats, and a line is very long"));
        }
        Ok(())
    }

    /// The line comes without its newline.
    pub(super) fn matches(&self, line: &[u8]) -> Result<bool> {
        self.check_work(line)?;
        let ascii = line.is_ascii();
        if self.first_engine(ascii)?.is_match(line) != Ok(true) {
            Ok(false)
        } else if self.is_certain(ascii) {
            Ok(true)
        } else if self.has_back_reference || word_edges_are_disputed(line) {
            let start = self.backtrack(Dialect::Exact, &self.as_text(line))?;
            Ok(start.is_some())
        } else {
            Ok(self.automaton(Dialect::Unicode)?.is_match(line) == Ok(true))
        }
    }

    /// The fastest engine that misses no match in such text.
    fn first_engine(&self, ascii: bool) -> Result<&RegexMatcher> {
        self.automaton(if ascii {
            Dialect::Ascii
        } else {
            Dialect::Loose
        })
    }

    /// Whether a match of the first, fast engine needs no second look.
    fn is_certain(&self, ascii: bool) -> bool {
        !self.has_back_reference && (ascii || !self.has_word_edge)
    }

    /// Visits each matching line with its offset in the file, until `visit` returns false.
    fn find(&self, data: &[u8], mut visit: impl FnMut(usize, &[u8]) -> bool) -> Result<()> {
        thread_local! {
            // A byte-order mark is content to git, and so is every byte of a binary file.
            static SEARCHER: RefCell<Searcher> = RefCell::new(
                SearcherBuilder::new().bom_sniffing(false).line_number(false).build(),
            );
        }
        self.check_work(data)?;
        if self.has_buffer_edge {
            return self.find_stepwise(data, visit);
        }
        let ascii = data.is_ascii();
        let automaton = self.first_engine(ascii)?;
        let mut last_line_matched = false;
        let sink = EachLine(|offset, line: &[u8]| {
            let content = line.strip_suffix(b"\n").unwrap_or(line);
            if !self.is_certain(ascii) && !self.matches(content)? {
                return Ok(true);
            }
            last_line_matched = offset + line.len() == data.len();
            Ok(visit(offset, content))
        });
        SEARCHER.with_borrow_mut(|searcher| searcher.search_slice(automaton, data, sink))?;
        if !last_line_matched && self.matches_after_last_line(data)? {
            visit(data.len(), b"");
        }
        Ok(())
    }

    /// git looks for the next match in the whole file, and so can land past a final newline.
    fn matches_after_last_line(&self, data: &[u8]) -> Result<bool> {
        let Some(body) = data.strip_suffix(b"\n") else {
            return Ok(false);
        };
        if !self.matches(b"")? {
            return Ok(false);
        }
        // It stops short if it can find a match that runs from the last line into the newline.
        let crosses = self
            .tree
            .any(&|node| matches!(node, Node::Set(set) if set.has_ascii(b'\n')));
        let start = memchr::memrchr(b'\n', body).map_or(0, |newline| newline + 1);
        let last_line = self.as_text(&data[start..]);
        Ok(!crosses || self.backtrack(Dialect::AcrossLines, &last_line)? == Some(last_line.len()))
    }

    /// `\`` and `\'` mean the ends of what git has yet to search, so this takes git's own steps.
    fn find_stepwise(
        &self,
        data: &[u8],
        mut visit: impl FnMut(usize, &[u8]) -> bool,
    ) -> Result<()> {
        let text = self.as_text(data);
        let mut rest = text.as_str();
        let mut offset = 0;
        let mut lines = data.split(|&byte| byte == b'\n');
        while !rest.is_empty()
            && let Some(start) = self.backtrack(Dialect::AcrossLines, rest)?
        {
            let skipped = rest[..start].matches('\n').count();
            for line in lines.by_ref().take(skipped) {
                offset += line.len() + 1;
            }
            let line = lines.next().unwrap_or_default();
            if self.matches(line)? && !visit(offset, line) {
                break;
            }
            offset += line.len() + 1;
            rest = rest[start..]
                .split_once('\n')
                .map_or("", |(_, after)| after);
        }
        Ok(())
    }

    /// Like `find`, with each line's number in place of its offset.
    pub fn find_numbered(
        &self,
        data: &[u8],
        mut visit: impl FnMut(usize, &[u8]) -> bool,
    ) -> Result<()> {
        let mut counted_to = 0;
        let mut number = 1;
        self.find(data, |offset, line| {
            number += memchr::memchr_iter(b'\n', &data[counted_to..offset]).count();
            counted_to = offset;
            visit(number, line)
        })
    }

    pub fn count(&self, data: &[u8]) -> Result<u32> {
        let mut lines = 0;
        self.find(data, |_, _| {
            lines += 1;
            true
        })?;
        Ok(lines)
    }
}

struct EachLine<F>(F);

impl<F: FnMut(usize, &[u8]) -> Result<bool>> Sink for EachLine<F> {
    type Error = Error;

    fn matched(&mut self, _: &Searcher, line: &SinkMatch<'_>) -> Result<bool> {
        (self.0)(line.absolute_byte_offset() as usize, line.bytes())
    }
}

impl grep_searcher::SinkError for Error {
    fn error_message<T: std::fmt::Display>(message: T) -> Self {
        Code::Io.error(format!("the search failed: {message}"), "Try again.")
    }
}

fn with_stand_ins(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| {
            if char::from(byte).is_alphabetic() {
                BAD_LETTER
            } else {
                BAD_BYTE
            }
        }));
    }
    text
}

/// Whether the line has a character that only Unicode counts as part of a word, such as a mark.
fn word_edges_are_disputed(line: &[u8]) -> bool {
    static DISPUTED: LazyLock<ClassUnicode> = LazyLock::new(|| {
        match regex_syntax::parse(&format!(r"[\w--[{ALNUM}_]]")).map(|hir| hir.into_kind()) {
            Ok(HirKind::Class(Class::Unicode(class))) => class,
            _ => unreachable!("the expression is a class"),
        }
    });
    let ranges = DISPUTED.ranges();
    let disputed = |c| {
        ranges
            .get(ranges.partition_point(|range| range.end() < c))
            .is_some_and(|range| range.start() <= c)
    };
    std::str::from_utf8(line).map_or(true, |text| {
        text.chars().filter(|c| !c.is_ascii()).any(disputed)
    })
}
