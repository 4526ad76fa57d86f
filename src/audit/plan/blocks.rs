//! Markdown as a flat list of blocks, each with its lines and with its own text on one line.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::audit::words::re;
use crate::catalog::Lines;

#[derive(Clone, PartialEq)]
pub enum Kind {
    Heading(usize),
    Paragraph,
    /// `number` is its place in a numbered list.
    Item {
        depth: usize,
        number: Option<u64>,
    },
    Row,
    /// The text keeps its lines.
    Code {
        language: String,
    },
}

pub struct Block {
    pub kind: Kind,
    pub text: String,
    pub lines: Lines,
}

/// Takes out emphasis and link targets. Backticks stay, since they mark names.
fn plain(raw: &str) -> String {
    let unwrapped = crate::text::joined(
        raw.lines()
            .map(|line| line.trim_start_matches(['>', ' ', '\t']))
            .flat_map(str::split_whitespace),
        " ",
    );
    let outside_code = unwrapped
        .split('`')
        .enumerate()
        .map(|(index, part)| match index % 2 {
            0 => re!(r"\*\*|\]\([^)]*\)|\\([\[\]_*#.<>|-])")
                .replace_all(part, |found: &regex::Captures| {
                    found
                        .get(1)
                        .map_or(if &found[0] == "**" { "" } else { "]" }, |kept| {
                            kept.as_str()
                        })
                        .to_owned()
                })
                .into_owned(),
            _ => part.to_owned(),
        });
    crate::text::joined(outside_code, "`")
}

pub fn blocks(text: &str, is_mdx: bool) -> Vec<Block> {
    // A line of JSX would start an HTML block that swallows the Markdown below it.
    let text = if is_mdx {
        re!(r"(?m)^[ \t]*</?[A-Z][^\n]*>[ \t]*$|^(import|export) [^\n]*from [^\n]*$")
            .replace_all(text, "")
    } else {
        text.into()
    };
    let newlines: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line = |offset: usize| newlines.partition_point(|&newline| newline < offset);
    let (mut blocks, mut lists) = (Vec::new(), Vec::<Option<u64>>::new());
    let (mut kind, mut span): (Kind, Option<Range<usize>>) = (Kind::Paragraph, None);
    let mut skipping = false;
    for (event, range) in Parser::new_ext(
        &text,
        Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS,
    )
    .into_offset_iter()
    {
        let next = match event {
            Event::Start(Tag::MetadataBlock(_) | Tag::TableHead)
            | Event::End(TagEnd::MetadataBlock(_) | TagEnd::TableHead) => {
                skipping = matches!(event, Event::Start(_));
                continue;
            }
            _ if skipping => continue,
            Event::Start(Tag::Heading { level, .. }) => Kind::Heading(level as usize),
            Event::Start(Tag::Item) => {
                let number = lists
                    .last_mut()
                    .and_then(|number| number.replace(number.as_ref()? + 1));
                Kind::Item {
                    depth: lists.len(),
                    number,
                }
            }
            Event::Start(Tag::TableRow) => Kind::Row,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => Kind::Code {
                language: info
                    .split([' ', ',', '{'])
                    .next()
                    .unwrap_or_default()
                    .to_lowercase(),
            },
            Event::Start(Tag::CodeBlock(_)) => Kind::Code {
                language: String::new(),
            },
            Event::Start(Tag::List(first)) => {
                lists.push(first);
                Kind::Paragraph
            }
            Event::End(TagEnd::List(_)) => {
                lists.pop();
                Kind::Paragraph
            }
            Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::TableRow
                | TagEnd::CodeBlock,
            )
            | Event::Start(Tag::HtmlBlock) => Kind::Paragraph,
            Event::Text(_)
            | Event::Code(_)
            | Event::InlineHtml(_)
            | Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. }) => {
                span = Some(span.map_or(range.clone(), |span| span.start..span.end.max(range.end)));
                continue;
            }
            _ => continue,
        };
        let finished = std::mem::replace(&mut kind, next);
        if let Some(span) = span.take() {
            let raw = &text[span.clone()];
            let lines =
                Lines::of(line(span.start)..line(span.end.saturating_sub(1).max(span.start)) + 1);
            blocks.push(Block {
                text: if matches!(finished, Kind::Code { .. }) {
                    raw.into()
                } else {
                    plain(raw)
                },
                kind: finished,
                lines,
            });
        }
    }
    blocks
}

/// A full stop inside backticks, or after an abbreviation, ends nothing.
pub fn sentences(text: &str) -> Vec<&str> {
    let (mut sentences, mut start, mut in_code) = (Vec::new(), 0, false);
    for (index, c) in text.char_indices() {
        in_code ^= c == '`';
        let end = index + c.len_utf8();
        let opens = |rest: &str| {
            rest.strip_prefix(' ')
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_uppercase() || c == '`'))
        };
        let abbreviated = || {
            ["e.g", "i.e", "vs", "etc", "cf", "approx", "Dr", "Mr", "No"]
                .iter()
                .any(|short| {
                    text[..index]
                        .strip_suffix(short)
                        .is_some_and(|before| !before.ends_with(char::is_alphabetic))
                })
        };
        if !in_code
            && (c == '。'
                || (matches!(c, '.' | '!' | '?') && opens(&text[end..]) && !abbreviated()))
        {
            sentences.push(text[std::mem::replace(&mut start, end)..end].trim());
        }
    }
    sentences.extend(Some(text[start..].trim()).filter(|rest| !rest.is_empty()));
    sentences
}
