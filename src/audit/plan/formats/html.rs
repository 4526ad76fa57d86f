//! HTML as Markdown.

use std::mem::take;
use std::time::{Duration, Instant};

use html5ever::ParseOpts;
use html5ever::tendril::TendrilSink;
use scraper::node::Element;
use scraper::{Html, HtmlTreeSink, Node};

use super::{Converted, Converter, DocumentFormat, Unreadable, Usage, all_prose, output};
use crate::audit::words::on_one_line;

pub const HTML: DocumentFormat = DocumentFormat {
    name: Some("html"),
    extensions: &["html", "htm"],
    usage: Usage::Derived,
    converter: Converter::Text(convert),
    keeps_lines: false,
    prose: all_prose,
};

/// Each tag costs the parser a pass over the open elements. Browsers stop nesting here too.
const MAX_DEPTH: usize = 512;
/// Small enough that no piece can hold the parser up for long.
const PIECE_BYTES: usize = 4096;
/// A page of the largest size takes a few seconds. One tag with endless attributes takes hours.
const TIME_LIMIT: Duration = Duration::from_secs(20);
/// A row with more text lays out a page, and holds no record.
const MAX_ROW_BYTES: usize = 2000;

/// Elements that set their text apart, and mean nothing more to a plan.
const PLAIN_BLOCKS: [&str; 11] = [
    "p",
    "div",
    "section",
    "article",
    "blockquote",
    "dt",
    "dd",
    "header",
    "table",
    "summary",
    "figcaption",
];

/// What an element becomes in Markdown.
#[derive(Clone, Copy)]
enum Markup {
    Block,
    Heading(usize),
    List { is_numbered: bool },
    Item,
    Row,
    Cell,
    Preformatted,
    Code,
    Struck,
    LineBreak,
    Checkbox { is_checked: bool },
    Nothing,
}

#[derive(Default)]
struct HtmlWriter {
    converted: Converted,
    /// The text of the block that is being read.
    block: String,
    /// That block's level, if it is a heading.
    heading: Option<usize>,
    /// Whether that block is the first of a list item.
    starts_item: bool,
    /// For each enclosing list, whether it is numbered.
    lists: Vec<bool>,
    in_row: bool,
    in_preformatted: bool,
}

enum WalkStep<N> {
    Enter(N),
    Leave(Markup),
}

fn convert(text: &str) -> Result<Converted, Unreadable> {
    let html = parse(text)?;
    let mut writer = HtmlWriter::default();
    writer.converted.discarded.push("styling");
    // A stack of our own, since a page may nest deeper than a thread's stack allows.
    let mut pending = vec![WalkStep::Enter(html.tree.root())];
    while let Some(visit) = pending.pop() {
        let node = match visit {
            WalkStep::Enter(node) => node,
            WalkStep::Leave(markup) => {
                writer.close(markup);
                continue;
            }
        };
        match node.value() {
            Node::Text(text) => writer.block.push_str(text),
            Node::Element(element) => {
                if let Some(loss) = discarded_as(element) {
                    writer.converted.discarded.push(loss);
                    continue;
                }
                let markup = Markup::of(element);
                writer.open(markup);
                pending.push(WalkStep::Leave(markup));
            }
            _ => {}
        }
        pending.extend(node.children().rev().map(WalkStep::Enter));
    }
    writer.end_block();
    Ok(writer.converted)
}

/// Parses a piece at a time, to stop as soon as the tree gets out of hand.
fn parse(text: &str) -> Result<Html, Unreadable> {
    let started = Instant::now();
    let sink = HtmlTreeSink::new(Html::new_document());
    let mut parser = html5ever::parse_document(sink, ParseOpts::default());
    let mut bytes_read = 0;
    let mut nodes_checked = 0;
    while bytes_read < text.len() {
        let end = text.ceil_char_boundary(bytes_read + PIECE_BYTES);
        parser.process(text[bytes_read..end].into());
        bytes_read = end;

        let html = parser.tokenizer.sink.sink.0.borrow();
        let nodes = html.tree.nodes();
        let node_count = nodes.len();
        let mut new_nodes = nodes.rev().take(node_count - nodes_checked);
        if new_nodes.any(|node| node.ancestors().nth(MAX_DEPTH).is_some()) {
            return Err(Unreadable::TooDeep { limit: MAX_DEPTH });
        }
        // Formatting that is never closed is copied into every paragraph after it.
        if node_count > bytes_read + PIECE_BYTES {
            return Err(Unreadable::TooTangled);
        }
        if started.elapsed() > TIME_LIMIT {
            return Err(Unreadable::TooSlow { limit: TIME_LIMIT });
        }
        nodes_checked = node_count;
    }
    Ok(parser.finish())
}

/// What is lost with an element whose content is no part of the document's text.
fn discarded_as(element: &Element) -> Option<&'static str> {
    match element.name() {
        "head" | "style" => Some("styling"),
        "script" | "template" | "iframe" => Some("scripts and frames"),
        "img" | "svg" | "video" | "canvas" => Some("images"),
        "nav" | "footer" => Some("navigation"),
        _ if is_hidden(element) => Some("hidden text"),
        _ => None,
    }
}

fn is_hidden(element: &Element) -> bool {
    let style = element.attr("style").unwrap_or_default();
    element.attr("hidden").is_some() || style.replace(' ', "").contains("display:none")
}

impl Markup {
    fn of(element: &Element) -> Self {
        match element.name() {
            "h1" => Self::Heading(1),
            "h2" => Self::Heading(2),
            "h3" => Self::Heading(3),
            "h4" => Self::Heading(4),
            "h5" => Self::Heading(5),
            "h6" => Self::Heading(6),
            "ul" => Self::List { is_numbered: false },
            "ol" => Self::List { is_numbered: true },
            "li" => Self::Item,
            "tr" => Self::Row,
            "td" | "th" => Self::Cell,
            "pre" => Self::Preformatted,
            "code" | "kbd" | "tt" => Self::Code,
            "del" | "s" => Self::Struck,
            "br" => Self::LineBreak,
            "input" if element.attr("type") == Some("checkbox") => Self::Checkbox {
                is_checked: element.attr("checked").is_some(),
            },
            name if PLAIN_BLOCKS.contains(&name) => Self::Block,
            _ => Self::Nothing,
        }
    }
}

impl HtmlWriter {
    fn open(&mut self, markup: Markup) {
        match markup {
            Markup::Block => self.end_block(),
            Markup::Heading(level) => {
                self.end_block();
                self.heading = Some(level);
            }
            Markup::List { is_numbered } => {
                self.end_block();
                self.lists.push(is_numbered);
            }
            Markup::Item => {
                self.end_block();
                self.starts_item = true;
            }
            Markup::Row => {
                self.end_block();
                self.in_row = true;
            }
            Markup::Preformatted => {
                self.end_block();
                self.in_preformatted = true;
            }
            Markup::Cell => self.block.push_str(" | "),
            Markup::Code if !self.in_preformatted => self.block.push('`'),
            Markup::Struck => self.block.push_str("~~"),
            Markup::LineBreak => self.block.push('\n'),
            Markup::Checkbox { is_checked: true } => self.block.push_str("[x] "),
            Markup::Checkbox { is_checked: false } => self.block.push_str("[ ] "),
            Markup::Code | Markup::Nothing => {}
        }
    }

    fn close(&mut self, markup: Markup) {
        match markup {
            Markup::Block | Markup::Item => self.end_block(),
            Markup::Heading(_) => {
                self.end_block();
                // One without text, such as a logo, is over too. One in a row ends with the row.
                if !self.in_row {
                    self.heading = None;
                }
            }
            Markup::List { .. } => {
                self.end_block();
                self.lists.pop();
                if self.lists.is_empty() {
                    self.converted.markdown += output::END_OF_LIST;
                    self.converted.markdown.push('\n');
                }
            }
            Markup::Row => {
                self.in_row = false;
                self.block = self.block.trim().trim_start_matches('|').into();
                self.end_block();
            }
            Markup::Preformatted => {
                let code = take(&mut self.block);
                self.converted.markdown += &output::code_block(code.trim_matches('\n'));
                self.in_preformatted = false;
            }
            Markup::Code if !self.in_preformatted => self.block.push('`'),
            Markup::Struck => self.block.push_str("~~"),
            _ => {}
        }
    }

    fn end_block(&mut self) {
        // A row is one block, whatever its cells hold.
        if self.in_row && self.block.len() <= MAX_ROW_BYTES {
            self.block.push(' ');
            return;
        }
        self.in_row = false;
        let text = on_one_line(&take(&mut self.block));
        // A checkbox waits for its text, which may be in a paragraph of its own.
        if matches!(text.as_str(), "[ ]" | "[x]") {
            self.block = text + " ";
            return;
        }
        if text.is_empty() {
            return;
        }
        let markdown = if let Some(level) = self.heading.take() {
            output::heading(level, &text)
        } else if let Some(&is_numbered) = self.lists.last()
            && take(&mut self.starts_item)
        {
            output::list_item(self.lists.len() - 1, is_numbered, &text)
        } else {
            output::paragraph(self.lists.len(), &text)
        };
        self.converted.markdown += &markdown;
    }
}
