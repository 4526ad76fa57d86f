//! The sections of a Markdown file, named as GitHub names them in a link.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use sha2::{Digest, Sha256};

use super::*;

pub fn slug(title: &str) -> String {
    let kept = title
        .trim()
        .chars()
        .filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    kept.flat_map(char::to_lowercase)
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}

fn events(text: &str) -> Parser<'_> {
    Parser::new_ext(
        text,
        Options::ENABLE_TABLES
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS,
    )
}

pub fn sections(text: &str, wanted: impl Fn(&str) -> bool) -> Vec<Symbol> {
    let text = text.trim_start_matches('\u{FEFF}');
    let (mut headings, mut in_heading) = (Vec::new(), false);
    for (event, range) in events(text).into_offset_iter() {
        match (event, headings.last_mut()) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                headings.push((level, range.start, String::new()));
                in_heading = true;
            }
            (Event::End(TagEnd::Heading(_)), _) => in_heading = false,
            (Event::Text(words) | Event::Code(words), Some((_, _, title))) if in_heading => {
                title.push_str(&words)
            }
            _ => {}
        }
    }
    let (mut path, mut sections) = (Vec::new(), Vec::new());
    for (index, (level, start, title)) in headings.iter().enumerate() {
        while path.pop_if(|(outer, _)| *outer >= *level).is_some() {}
        path.push((*level, slug(title)));
        if wanted(&slug(title)) {
            let end = headings[index + 1..]
                .iter()
                .find(|next| next.0 <= *level)
                .map_or(text.len(), |next| next.1);
            let (body, first) = (
                text[*start..end].trim_end(),
                text[..*start].matches('\n').count(),
            );
            let (path, lines) = (
                path.iter().map(|(_, name)| name.clone()).collect(),
                Lines::of(first..first + body.lines().count()),
            );
            sections.push(Symbol {
                path,
                kind: SymbolKind::Section,
                lines,
                tokens: digest(body),
            });
        }
    }
    sections
}

/// Of the words, code and link targets, however the lines are wrapped.
fn digest(section: &str) -> String {
    let mut content = String::new();
    let mut in_code = false;
    for event in events(section) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(code) if in_code => content.push_str(&hex::encode(code.replace('\r', ""))),
            Event::Text(words)
            | Event::Code(words)
            | Event::Html(words)
            | Event::InlineHtml(words) => content.push_str(&words),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                content.push_str(&dest_url)
            }
            Event::TaskListMarker(done) => content.push_str(if done { "[x]" } else { "[ ]" }),
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            _ => content.push(' '),
        }
    }
    hex::encode(Sha256::digest(crate::text::joined(
        content.split_whitespace(),
        " ",
    )))
}
