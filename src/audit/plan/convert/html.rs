//! HTML as Markdown.

use scraper::{Html, Node};

use super::*;

/// The parser takes quadratic time over elements that are never closed.
const MAX_OPEN_ELEMENTS: usize = 5000;

#[derive(Default)]
struct Writer {
    out: Converted,
    /// The text of the block being read, and how its line begins.
    line: String,
    heading: usize,
    in_item: bool,
    /// For each enclosing list, whether it is numbered.
    lists: Vec<bool>,
    in_row: bool,
    preformatted: bool,
}

pub(super) fn convert(text: &str) -> Conversion {
    let containers = crate::audit::words::re!(
        r"(?i)<(/?)(div|span|ul|ol|table|section|blockquote|b|i|em|strong)\b"
    )
    .captures_iter(text);
    let mut depths = containers.scan(0usize, |depth, tag| {
        *depth = if tag[1].is_empty() {
            *depth + 1
        } else {
            depth.saturating_sub(1)
        };
        Some(*depth)
    });
    if depths.any(|depth| depth > MAX_OPEN_ELEMENTS) {
        return Err(format!(
            "it nests deeper than the limit of {MAX_OPEN_ELEMENTS}"
        ));
    }
    let html = Html::parse_document(text);
    let mut writer = Writer::default();
    writer.out.discarded.push("styling");
    let mut pending = vec![(html.tree.root(), true)];
    while let Some((node, entering)) = pending.pop() {
        match node.value() {
            Node::Text(text) => writer.line.push_str(text),
            Node::Element(element) if !entering => writer.close(element.name()),
            Node::Element(element) if !writer.open(element) => {}
            _ if entering => pending.extend(
                [(node, false)]
                    .into_iter()
                    .chain(node.children().rev().map(|child| (child, true))),
            ),
            _ => {}
        }
    }
    writer.end_block();
    Ok(writer.out)
}

const BLOCKS: [&str; 12] = [
    "p",
    "div",
    "section",
    "article",
    "blockquote",
    "dt",
    "dd",
    "li",
    "header",
    "table",
    "summary",
    "figcaption",
];

impl Writer {
    fn end_block(&mut self) {
        let line = crate::text::joined(self.line.split_whitespace(), " ");
        if self.in_row || matches!(&line[..], "" | "[ ]" | "[x]") {
            return;
        }
        self.line.clear();
        self.out.text += &match (std::mem::take(&mut self.heading), self.lists.last()) {
            (level @ 1.., _) => format!("\n{} {line}\n\n", "#".repeat(level)),
            (_, Some(&numbered)) if std::mem::take(&mut self.in_item) => {
                list_item(self.lists.len() - 1, numbered, &line)
            }
            _ => format!("\n{}{line}\n\n", "    ".repeat(self.lists.len())),
        };
    }

    /// Says whether to read what is inside.
    fn open(&mut self, element: &scraper::node::Element) -> bool {
        let lost = match element.name() {
            "head" | "style" => "styling",
            "script" | "template" | "iframe" => "scripts and frames",
            "img" | "svg" | "video" | "canvas" => "images",
            "nav" | "footer" => "navigation",
            _ if element.attr("hidden").is_some()
                || element
                    .attr("style")
                    .is_some_and(|style| style.replace(' ', "").contains("display:none")) =>
            {
                "hidden text"
            }
            _ => "",
        };
        if !lost.is_empty() {
            self.out.discarded.push(lost);
            return false;
        }
        let name = element.name();
        let level = name.strip_prefix('h').and_then(|level| level.parse().ok());
        if BLOCKS.contains(&name) || level.is_some() || ["ul", "ol", "pre", "tr"].contains(&name) {
            self.end_block();
        }
        match name {
            "ul" | "ol" => self.lists.push(name == "ol"),
            "li" => self.in_item = true,
            "pre" => self.preformatted = true,
            "tr" => self.in_row = true,
            "br" => self.line.push('\n'),
            "td" | "th" => self.line.push_str(" | "),
            "input" if element.attr("type") == Some("checkbox") => {
                self.line.push_str(if element.attr("checked").is_some() {
                    "[x] "
                } else {
                    "[ ] "
                })
            }
            _ => self.mark(name),
        }
        self.heading = level.unwrap_or(self.heading);
        true
    }

    fn mark(&mut self, name: &str) {
        match name {
            "code" | "kbd" | "tt" if !self.preformatted => self.line.push('`'),
            "del" | "s" => self.line.push_str("~~"),
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "pre" => {
                self.out.text += &format!(
                    "\n~~~~~\n{}\n~~~~~\n\n",
                    std::mem::take(&mut self.line).trim_matches('\n')
                );
                self.preformatted = false;
            }
            "tr" => {
                self.in_row = false;
                self.line = self.line.trim().trim_start_matches('|').into();
                self.end_block();
            }
            "ul" | "ol" => {
                self.end_block();
                self.lists.pop();
                self.out.text += if self.lists.is_empty() {
                    "\n<!-- -->\n\n"
                } else {
                    ""
                };
            }
            _ if BLOCKS.contains(&name)
                || self.heading > 0 && name.len() == 2 && name.starts_with('h') =>
            {
                self.end_block()
            }
            _ => self.mark(name),
        }
    }
}
