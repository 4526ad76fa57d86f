//! The digests of a Markdown section, which are the same however its lines are wrapped.

use gix::bstr::ByteSlice;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use sha2::{Digest, Sha256};

use super::{DigestVersion, hash};
use crate::syntax::markdown;
use crate::syntax::outline::Definition;

pub fn digests(data: &[u8], sections: &[&Definition], version: DigestVersion) -> Vec<String> {
    let text = markdown::text_of(data);
    let digest = |section: &&Definition| {
        let own = &text[section.bytes.clone()];
        match version {
            DigestVersion::V1 => first_digest(own),
            DigestVersion::V2 => {
                let words = first_digest(own).into_bytes();
                hash([words, structure(own), stray_bytes(data, section)])
            }
        }
    };
    sections.iter().map(digest).collect()
}

/// Which words are in which cell, item, quotation or link, by the number of letters before each.
fn structure(section: &str) -> Vec<u8> {
    let mut marks = String::new();
    let mut letters = 0;
    for event in markdown::events(section) {
        let mark = match event {
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => {
                letters += words.chars().filter(|it| !it.is_whitespace()).count();
                continue;
            }
            Event::Code(code) => format!("`{code}`"),
            Event::Start(Tag::Link { title, .. } | Tag::Image { title, .. }) => format!("[{title}"),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => format!("code {info}"),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => "code ".into(),
            Event::Start(Tag::List(first_number)) => format!("list {}", first_number.is_some()),
            Event::Start(Tag::Item) => "item".into(),
            Event::Start(Tag::TableCell) => "cell".into(),
            Event::Start(Tag::TableRow) => "row".into(),
            Event::Start(Tag::BlockQuote(_)) => "quote".into(),
            Event::Start(Tag::Heading { .. }) => "heading".into(),
            Event::End(TagEnd::List(_) | TagEnd::BlockQuote(_) | TagEnd::Heading(_)) => {
                "end".into()
            }
            _ => continue,
        };
        marks += &format!("{letters} {mark}\n");
    }
    marks.into_bytes()
}

/// Those that are not UTF-8, which all read as one character.
fn stray_bytes(data: &[u8], section: &Definition) -> Vec<u8> {
    let up_to_end = data.lines().take(section.lines.end as usize);
    let own = up_to_end.skip(section.lines.start as usize - 1);
    let chunks = own.flat_map(<[u8]>::utf8_chunks);
    chunks.flat_map(|chunk| chunk.invalid()).copied().collect()
}

/// Its words, code and link targets.
fn first_digest(section: &str) -> String {
    let mut content = String::new();
    let mut in_code = false;
    for event in markdown::events(section) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            // As hex, the white space in code survives the folding below.
            Event::Text(code) if in_code => content.push_str(&hex::encode(code.replace('\r', ""))),
            Event::Text(words)
            | Event::Code(words)
            | Event::Html(words)
            | Event::InlineHtml(words) => {
                content.push_str(&words);
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                content.push_str(&dest_url)
            }
            Event::TaskListMarker(done) => content.push_str(if done { "[x]" } else { "[ ]" }),
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            _ => content.push(' '),
        }
    }
    let words: Vec<&str> = content.split_whitespace().collect();
    hex::encode(Sha256::digest(words.join(" ")))
}
