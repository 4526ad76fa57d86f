//! The sections of a Markdown file, named as GitHub names them in a link.

use std::borrow::Cow;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::outline::{Definition, Outline, SymbolKind};
use crate::catalog::Lines;

struct Heading {
    level: HeadingLevel,
    start: usize,
    title: String,
}

pub fn slug(title: &str) -> String {
    let mut slug = String::new();
    for letter in title.trim().chars() {
        if letter == ' ' {
            slug.push('-');
        } else if letter.is_alphanumeric() || matches!(letter, '-' | '_') {
            slug.extend(letter.to_lowercase());
        }
    }
    slug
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
    let newlines: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let mut outline = Outline::default();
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
        let first_row = newlines.partition_point(|&newline| newline < heading.start);
        outline.definitions.push(Definition::new(
            enclosing.iter().map(|outer| slug(&outer.title)).collect(),
            SymbolKind::Section,
            Lines::of(first_row..first_row + section.lines().count()),
            heading.start..heading.start + section.len(),
        ));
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
