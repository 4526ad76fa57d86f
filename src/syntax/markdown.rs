//! The sections of a Markdown file.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use super::link_names::{LinkNames, slug};
use super::outline::{Definition, Outline, SymbolKind};
use crate::catalog::Lines;
use crate::text::LineIndex;

struct Heading {
    level: HeadingLevel,
    start: usize,
    title: String,
}

pub fn events(text: &str) -> Parser<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    Parser::new_ext(text, options)
}

/// The text that a section's `bytes` are offsets into.
pub fn text_of(data: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(data.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(data))
}

pub fn outline(data: &[u8]) -> Outline {
    let text = text_of(data);
    let headings = headings(&text);
    let line_index = LineIndex::of(&text);
    let mut outline = Outline::default();
    let mut link_names = LinkNames::default();
    let mut enclosing: Vec<&Heading> = Vec::new();
    for (index, heading) in headings.iter().enumerate() {
        while enclosing
            .pop_if(|outer| outer.level >= heading.level)
            .is_some()
        {}
        enclosing.push(heading);
        let next = headings[index + 1..]
            .iter()
            .find(|next| next.level <= heading.level);
        let end = next.map_or(text.len(), |next| next.start);
        let section = text[heading.start..end].trim_end();
        let first_row = line_index.line_at(heading.start);
        let mut definition = Definition::new(
            enclosing.iter().map(|outer| slug(&outer.title)).collect(),
            SymbolKind::Section,
            Lines::of(first_row..first_row + section.lines().count()),
            heading.start..heading.start + section.len(),
        );
        definition.link_names = link_names.next(&heading.title);
        outline.definitions.push(definition);
    }
    outline
}

fn headings(text: &str) -> Vec<Heading> {
    let mut headings = Vec::new();
    let mut open = None;
    for (event, range) in events(text).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                open = Some(Heading {
                    level,
                    start: range.start,
                    title: String::new(),
                });
            }
            (Event::End(TagEnd::Heading(_)), _) => headings.extend(open.take()),
            (Event::Text(words) | Event::Code(words), Some(heading)) => {
                heading.title.push_str(&words)
            }
            _ => {}
        }
    }
    headings
}

/// Where the links in a part of the text lead, for those whose target is defined apart from them.
pub fn referenced_targets(data: &[u8], part: &Range<usize>) -> Vec<String> {
    let text = text_of(data);
    let mut targets = Vec::new();
    for (event, range) in events(&text).into_offset_iter() {
        if let Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                ..
            },
        ) = event
            && matches!(
                link_type,
                LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut
            )
            && part.contains(&range.start)
        {
            targets.push(dest_url.into_string());
        }
    }
    targets
}

/// From the end of each opening fence, as offsets into the file's own bytes.
pub fn code_blocks(data: &[u8]) -> Vec<Range<usize>> {
    let text = text_of(data);
    let in_text = LineIndex::of(&text);
    let in_file: Vec<usize> = memchr::memchr_iter(b'\n', data).collect();
    let end_of_line = |offset: usize| {
        let row = in_text.line_at(offset);
        in_file.get(row).copied().unwrap_or(data.len())
    };
    let mut blocks = Vec::new();
    for (event, range) in events(&text).into_offset_iter() {
        if matches!(
            event,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
        ) {
            blocks.push(end_of_line(range.start)..end_of_line(range.end - 1));
        }
    }
    blocks
}
