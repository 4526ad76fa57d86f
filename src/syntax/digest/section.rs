//! Digest 1 of a Markdown section: its words, code and link targets, however the lines are wrapped.

use pulldown_cmark::{Event, Tag, TagEnd};
use sha2::{Digest, Sha256};

use crate::syntax::markdown;
use crate::syntax::outline::Definition;

pub fn digests(data: &[u8], sections: &[&Definition]) -> Vec<String> {
    let text = markdown::text_of(data);
    sections
        .iter()
        .map(|section| digest(&text[section.bytes.clone()]))
        .collect()
}

fn digest(section: &str) -> String {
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
