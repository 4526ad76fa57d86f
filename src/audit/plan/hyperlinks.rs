//! The links from a document to other files of its repository.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};
use serde::{Deserialize, Serialize};

use super::document::{Document, Genre};
use crate::audit::words::re;
use crate::catalog::Lines;
use crate::text::LineIndex;

#[derive(Clone, Serialize, Deserialize)]
pub struct Hyperlink {
    /// Decoded, and without its fragment. It is relative to the document, or starts with a slash.
    pub target: String,
    /// Of the document that it is in.
    pub document: String,
    pub lines: Lines,
    /// Whether its document tells users what exists today.
    pub is_in_guide: bool,
}

/// In the order of their lines. Converted formats have rules of their own for where a link leads.
pub fn read(document: &Document, markdown: &str) -> Vec<Hyperlink> {
    if !matches!(document.format.as_str(), "markdown" | "mdx") {
        return Vec::new();
    }
    // Nobody browses finished work by its links.
    if document.genre == Genre::Tasks || document.is_archived() {
        return Vec::new();
    }
    let index = LineIndex::of(markdown);
    let is_in_guide = document.genre == Genre::Guide;
    let mut links = Vec::new();
    for (offset, address) in addresses(markdown) {
        let Some(target) = file_in(&address) else {
            continue;
        };
        let line = index.line_at(offset);
        links.push(Hyperlink {
            target,
            document: document.path.clone(),
            lines: Lines::of(line..line + 1),
            is_in_guide,
        });
    }
    links
}

/// Of each link and image, with its offset.
fn addresses(markdown: &str) -> Vec<(usize, String)> {
    let comment_or_tag = re!(concat!(
        r"(?s)<!--.*?(-->|$)",
        r#"|<(a|img)\s([^<>]*\s)?(href|src)=["'](?<address>[^"']+)"#,
    ));
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut addresses = Vec::new();
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        match event {
            Event::Start(Tag::Link {
                link_type: LinkType::Email,
                ..
            }) => {}
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                addresses.push((range.start, dest_url.into_string()));
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                let tags = comment_or_tag.captures_iter(&markdown[range.clone()]);
                for address in tags.filter_map(|tag| tag.name("address")) {
                    addresses.push((range.start + address.start(), address.as_str().into()));
                }
            }
            _ => {}
        }
    }
    addresses
}

/// `None` for another site's address, a place in the same document, or a blank to fill in.
fn file_in(address: &str) -> Option<String> {
    let is_elsewhere = re!(r"^([A-Za-z][A-Za-z0-9+.-]*:|//|[~@#?])").is_match(address);
    let blank = re!(concat!(
        r"(?i)[{}<>$*|\\…]|\.\.\.|%s\b",
        r"|path/to|\b(your|my)[-_]|xxx|^(url|link|todo|tbd)([-_]|$)",
    ));
    if address.is_empty() || is_elsewhere || blank.is_match(address) {
        return None;
    }
    // Editors take `a.rs:12` for a line of a file.
    let file = re!(r"[#?]|:\d").split(address).next()?;
    Some(percent_decode_str(file).decode_utf8().ok()?.into_owned())
}
