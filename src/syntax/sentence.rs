//! What some lines of a document or a comment say, as plain words.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Tag, TagEnd};
use regex::Regex;

use super::Language;
use super::markdown::events;
use crate::catalog::Lines;
use crate::text::{is_listed, joined};

/// A sentence is followed for this many lines on each side.
const MAX_LINES_ADDED: usize = 4;
/// The tags that say how text looks, and are no part of what it says.
const FORMATTING_TAGS: &str = "!-- a b br code em i img kbd span strong sub sup";

static COMMENT_MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"^\s*(?://[/!]?|/\*+!?|\*+/?|#+|--|;+|"""|''')|(?:\*+/|"""|''')\s*$"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Between two sentences. A capital has to follow, which passes over most abbreviations.
static SENTENCE_BREAK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"([^.]{2}[.!?][)\x22]?) +[\p{Lu}`]").expect("the pattern is valid")
});

static OPENS_A_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[-*+] |[0-9]+[.)] |#|\||```|~~~|$)").expect("the pattern is valid")
});

/// The markup of other formats, and what each becomes in Markdown.
static OTHER_MARKUP: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
    let rules = [
        (
            r"(?m)^(?:\.\. \w+::|\[![A-Z]+\])|</?(?:summary|remarks|para|p)>",
            "",
        ),
        (r"`([^`<]+?) *<[^`>]+>`__?", "$1"),
        (r":[\w:]+:`~?([^`]+)`|\{@\w+ +([^}]+)\}", "`$1$2`"),
        (
            r#"<(?:see|paramref|typeparamref) \w+="([^"]+)" */>|<c>([^<]+)</c>"#,
            "`$1$2`",
        ),
        (r"(^|\s)\[([^\]]+)\]\[[^\]]*\]", "$1$2"),
        (r"\[(`[^`]+`)\]([^(]|$)", "$1$2"),
    ];
    rules.map(|(pattern, plain)| (Regex::new(pattern).expect("the pattern is valid"), plain))
});

/// A line of a comment that is for a tool, or about one parameter.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:$|@\w|!/|:\w+.*:|[a-z]+:\S|claim:|eslint-|noqa|nolint|<(?:param|returns))";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The lines of a file, without the marks of comments and quotations.
struct BareLines(Vec<String>);

impl BareLines {
    fn new(text: &str, is_prose: bool) -> Self {
        let bare = |line: &str| match is_prose {
            true => line.trim().trim_start_matches(['>', ' ']).to_owned(),
            false => COMMENT_MARKS.replace_all(line, "").trim().to_owned(),
        };
        Self(text.lines().map(bare).collect())
    }

    /// Whether the sentence of the line above goes on in this one.
    fn runs_into(&self, index: usize) -> bool {
        let (Some(above), Some(line)) = (self.0[..index].last(), self.0.get(index)) else {
            return false;
        };
        let is_open =
            !above.is_empty() && !above.starts_with(['#', '|']) && !above.starts_with("```");
        is_open && !above.ends_with(['.', '!', '?', ':']) && !OPENS_A_BLOCK.is_match(line)
    }

    fn words(&self, range: Range<usize>) -> String {
        let mut markdown = joined(self.0[range].iter().map(|line| cells(line)), "\n");
        for (markup, plain) in OTHER_MARKUP.iter() {
            markdown = markup.replace_all(&markdown, *plain).into_owned();
        }
        plain(&markdown)
    }

    /// A part of a sentence is left out if a whole one remains, and is otherwise made whole.
    fn sentences(&self, mut range: Range<usize>) -> String {
        let goes_on =
            |index: usize| self.runs_into(index) && !self.0[index].starts_with(char::is_uppercase);
        let has_a_break =
            |range: &Range<usize>| SENTENCE_BREAK.is_match(&self.words(range.clone()));
        for _ in 0..MAX_LINES_ADDED {
            if has_a_break(&range) {
                break;
            }
            range.start -= usize::from(goes_on(range.start));
            range.end += usize::from(goes_on(range.end));
        }
        let mut words = self.words(range.clone());
        let break_ends = |words: &str| -> Vec<usize> {
            let breaks = SENTENCE_BREAK.captures_iter(words);
            breaks
                .filter_map(|found| Some(found.get(1)?.end()))
                .collect()
        };
        if goes_on(range.start) {
            words.drain(..break_ends(&words).first().copied().unwrap_or(0));
        }
        if self.runs_into(range.end) {
            match break_ends(&words).pop() {
                Some(end) => words.truncate(end),
                None if goes_on(range.end) => words.push_str(" …"),
                None => {}
            }
        }
        words.trim().to_owned()
    }
}

/// Without markup, and in whole sentences.
///
/// `is_prose` says that the file is a document. In any other, comment marks are taken off.
pub fn sentence(text: &str, lines: Lines, is_prose: bool) -> String {
    let all = BareLines::new(text, is_prose);
    let range = lines.within(all.0.len());
    range.map(|range| all.sentences(range)).unwrap_or_default()
}

/// The lines that say what a section or a definition is: the first paragraph of it, of its
/// comment, or of its docstring.
pub fn opening_lines(path: &str, text: &str, part: Lines) -> Option<Lines> {
    let all: Vec<&str> = text.lines().map(str::trim).collect();
    let range = part.within(all.len())?;
    if Language::of(path).is_some_and(|language| !language.is_code()) {
        return first_paragraph(&all, range);
    }
    let is_comment = |&index: &usize| COMMENT_MARKS.is_match(all[index]);
    let comment = (0..range.start).rev().take_while(is_comment).last();
    let docstring = || {
        let start = range
            .clone()
            .find(|&index| all[index].starts_with("\"\"\""))?;
        let is_closed = |&index: &usize| {
            all[index].ends_with("\"\"\"") && (index > start || all[index].len() > 3)
        };
        let end = (start..range.end).find(is_closed)?;
        let head = all[..start].last()?;
        head.ends_with(':').then_some(start..end + 1)
    };
    let remark = comment.map(|start| start..range.start).or_else(docstring)?;
    let bare = BareLines::new(text, false).0;
    let is_text = |index: &usize| !DIRECTIVE.is_match(&bare[*index]);
    let start = remark.clone().find(is_text)?;
    let length = (start..remark.end).take_while(is_text).count();
    Some(Lines::of(start..start + length))
}

/// Past the heading, and any badges and blocks of code.
fn first_paragraph(all: &[&str], section: Range<usize>) -> Option<Lines> {
    let mut is_in_code = false;
    let is_text = |&index: &usize| {
        let line = all[index];
        let is_a_fence = line.starts_with("```") || line.starts_with("~~~");
        is_in_code ^= is_a_fence;
        !is_in_code
            && !is_a_fence
            && !line.starts_with('#')
            && plain(line).contains(char::is_alphanumeric)
    };
    let start = (section.start + 1..section.end).find(is_text)?;
    let ends_it = |&index: &usize| OPENS_A_BLOCK.is_match(all[index]);
    let end = (start + 1..section.end)
        .find(ends_it)
        .unwrap_or(section.end);
    Some(Lines::of(start..end))
}

/// A table's row, with its cells in a line. Any other line stays as it is.
fn cells(line: &str) -> String {
    let Some(row) = line.strip_prefix('|') else {
        return line.to_owned();
    };
    let row = row.replace(r"\|", "\0");
    let cells = row.split('|').map(str::trim);
    let filled = cells.filter(|cell| !cell.trim_matches(['-', ':']).is_empty());
    joined(filled, " – ").replace('\0', "|")
}

/// Code keeps its backticks. Images, and links that are only a footnote's mark, are left out.
fn plain(markdown: &str) -> String {
    let mut words = String::new();
    let mut link_starts = Vec::new();
    for (event, source) in events(markdown).into_offset_iter() {
        match event {
            // `__init__` is more often a name than emphasis.
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong)
                if markdown[source.clone()].starts_with('_')
                    && !markdown[source.clone()].contains(' ') =>
            {
                words.push_str("__");
            }
            Event::Text(text) => words.push_str(&text),
            Event::Code(code) => words.push_str(&format!("`{code}`")),
            // `<name>` is more often a placeholder than an element.
            Event::InlineHtml(tag) if !is_formatting(&tag) => words.push_str(&tag),
            Event::Html(html) => {
                let fragment = scraper::Html::parse_fragment(&html);
                words.extend(fragment.root_element().text());
            }
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => link_starts.push(words.len()),
            Event::End(end @ (TagEnd::Link | TagEnd::Image)) => {
                let start = link_starts.pop().unwrap_or(words.len());
                if end == TagEnd::Image || !words[start..].contains(char::is_alphanumeric) {
                    words.truncate(start);
                }
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::SoftBreak | Event::HardBreak | Event::End(_) => words.push(' '),
            _ => {}
        }
    }
    joined(words.split_whitespace(), " ")
}

fn is_formatting(tag: &str) -> bool {
    let mut words = tag.trim_start_matches(['<', '/']).split([' ', '/', '>']);
    is_listed(words.next().unwrap_or_default(), FORMATTING_TAGS)
}

#[cfg(test)]
mod tests {
    use super::sentence;
    use crate::catalog::Lines;

    fn said(text: &str, start: u32, end: u32) -> String {
        sentence(text, Lines { start, end }, true)
    }

    #[test]
    fn markup_is_left_out() {
        let item = "* [x] It is **[fast](#a)**, with\n  `-j` <n> jobs[\\*](x). <br>\n* Next\n";
        assert_eq!(said(item, 1, 2), "It is fast, with `-j` <n> jobs.");
        assert_eq!(
            said("| a | b |\n|--|--|\n| `-v` | Says more |\n", 3, 3),
            "`-v` – Says more"
        );
        assert_eq!(
            said("> Quoted, and\n> wrapped.\n", 1, 2),
            "Quoted, and wrapped."
        );
    }

    #[test]
    fn parts_of_other_sentences_are_left_out() {
        let text =
            "The first one\nends here. It tries three\ntimes, e.g. on a timeout. The last\nends.\n";
        assert_eq!(said(text, 2, 3), "It tries three times, e.g. on a timeout.");
        assert_eq!(said(text, 1, 1), "The first one ends here.");
        assert_eq!(
            said("It is not\nneeded at all.\n", 2, 2),
            "It is not needed at all."
        );
    }

    #[test]
    fn other_formats_lose_their_markup_and_keep_their_names() {
        for (text, expected) in [
            (
                ".. note:: See :func:`run` and `the FAQ <faq.html>`_.",
                "See `run` and the FAQ.",
            ),
            (
                "Gives <see langword=\"null\"/> in __init__.py",
                "Gives `null` in __init__.py",
            ),
            ("[Uses][1] {@code x} and [`Vec`].", "Uses `x` and `Vec`."),
            ("| `a \\| b` | ✅ |", "`a | b` – ✅"),
        ] {
            assert_eq!(said(text, 1, 1), expected);
        }
    }

    #[test]
    fn comment_marks_are_left_out() {
        let lines = Lines { start: 1, end: 3 };
        assert_eq!(
            sentence("/**\n * Never blocks.\n */\n", lines, false),
            "Never blocks."
        );
    }
}
