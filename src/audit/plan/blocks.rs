//! Markdown as a flat list of blocks, each with its lines and with its own text on one line.

use std::mem::{replace, take};
use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::audit::words::re;
use crate::catalog::Lines;
use crate::text::LineIndex;

#[derive(Clone, PartialEq)]
pub enum BlockKind {
    Heading(usize),
    Paragraph,
    /// `depth` is 1 in the outermost list, and `number` is its place in a numbered one.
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
    pub kind: BlockKind,
    pub text: String,
    pub lines: Lines,
    /// How many lists are around it. An item's second paragraph has the item's depth here.
    nesting: usize,
    /// Of a row.
    pub cells: Vec<Cell>,
}

pub struct Cell {
    /// What the table's head calls it.
    pub column: Arc<str>,
    pub text: String,
}

impl Block {
    /// 0 for anything but a list item.
    pub fn depth(&self) -> usize {
        match self.kind {
            BlockKind::Item { depth, .. } => depth,
            _ => 0,
        }
    }

    /// Whether it is still part of an earlier item of this depth.
    pub fn is_under_item(&self, item_depth: usize) -> bool {
        match self.kind {
            BlockKind::Item { depth, .. } => depth > item_depth,
            BlockKind::Heading(_) => false,
            _ => self.nesting >= item_depth,
        }
    }
}

pub fn blocks(markdown: &str) -> Vec<Block> {
    let mut splitter = Splitter {
        markdown,
        index: LineIndex::of(markdown),
        blocks: Vec::new(),
        kind: BlockKind::Paragraph,
        span: None,
        lists: Vec::new(),
        columns: Vec::new(),
        cells: Vec::new(),
    };
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    // Front matter and the names of a table's columns state nothing.
    let mut is_skipping = false;
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        match event {
            Event::Start(Tag::MetadataBlock(_) | Tag::TableHead) => is_skipping = true,
            Event::End(TagEnd::MetadataBlock(_) | TagEnd::TableHead) => is_skipping = false,
            Event::Start(Tag::TableCell) if is_skipping => {
                splitter.columns.push(one_line(&markdown[range]).into());
            }
            _ if is_skipping => {}
            Event::Start(tag) => splitter.open(tag, range),
            Event::End(tag) => splitter.close(tag),
            Event::Text(_) | Event::Code(_) | Event::InlineHtml(_) => splitter.include(range),
            _ => {}
        }
    }
    splitter.blocks
}

struct Splitter<'m> {
    markdown: &'m str,
    index: LineIndex,
    blocks: Vec<Block>,
    /// Of the block that is being read.
    kind: BlockKind,
    /// Where that block's text is, once it has any.
    span: Option<Range<usize>>,
    /// For each enclosing list, the number of its next item.
    lists: Vec<Option<u64>>,
    /// Of the latest table.
    columns: Vec<Arc<str>>,
    /// Of the row that is being read.
    cells: Vec<Cell>,
}

impl Splitter<'_> {
    fn open(&mut self, tag: Tag, range: Range<usize>) {
        match tag {
            Tag::Heading { level, .. } => self.begin(BlockKind::Heading(level as usize)),
            Tag::List(first_number) => {
                self.begin(BlockKind::Paragraph);
                self.lists.push(first_number);
            }
            Tag::Item => {
                let number = self.next_number();
                let depth = self.lists.len();
                self.begin(BlockKind::Item { depth, number });
            }
            Tag::Table(_) => self.columns.clear(),
            Tag::TableRow => self.begin(BlockKind::Row),
            Tag::TableCell => self.add_cell(range),
            Tag::CodeBlock(fence) => self.begin(BlockKind::Code {
                language: language_of(&fence),
            }),
            Tag::HtmlBlock => self.begin(BlockKind::Paragraph),
            // Their markers have to be inside the span, or only half of a pair would be.
            Tag::Emphasis | Tag::Strong | Tag::Link { .. } => self.include(range),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::List(_) => {
                self.begin(BlockKind::Paragraph);
                self.lists.pop();
            }
            TagEnd::Paragraph
            | TagEnd::Heading(_)
            | TagEnd::Item
            | TagEnd::TableRow
            | TagEnd::CodeBlock => self.begin(BlockKind::Paragraph),
            _ => {}
        }
    }

    fn add_cell(&mut self, range: Range<usize>) {
        let column = self
            .columns
            .get(self.cells.len())
            .cloned()
            .unwrap_or_default();
        let text = one_line(&self.markdown[range]);
        self.cells.push(Cell { column, text });
    }

    fn next_number(&mut self) -> Option<u64> {
        let next = self.lists.last_mut()?.as_mut()?;
        *next += 1;
        Some(*next - 1)
    }

    fn include(&mut self, range: Range<usize>) {
        match &mut self.span {
            Some(span) => span.end = span.end.max(range.end),
            None => self.span = Some(range),
        }
    }

    /// Ends the block that was being read.
    fn begin(&mut self, next: BlockKind) {
        let kind = replace(&mut self.kind, next);
        let cells = take(&mut self.cells);
        let Some(span) = self.span.take() else {
            return;
        };
        let last_byte = span.end.saturating_sub(1).max(span.start);
        let lines = Lines::of(self.index.line_at(span.start)..self.index.line_at(last_byte) + 1);
        let text = match kind {
            BlockKind::Code { .. } => self.markdown[span].to_owned(),
            _ => one_line(&self.markdown[span]),
        };
        self.blocks.push(Block {
            kind,
            text,
            lines,
            nesting: self.lists.len(),
            cells,
        });
    }
}

fn language_of(fence: &CodeBlockKind) -> String {
    let CodeBlockKind::Fenced(info) = fence else {
        return String::new();
    };
    let language = info.split([' ', ',', '{']).next();
    language.unwrap_or_default().to_lowercase()
}

fn one_line(raw: &str) -> String {
    without_markup(&unwrapped(raw))
}

/// Joins a block's lines, without the markers that a quotation repeats on each.
fn unwrapped(raw: &str) -> String {
    let words: Vec<&str> = raw
        .lines()
        .flat_map(|line| line.trim_start_matches(['>', ' ', '\t']).split_whitespace())
        .collect();
    words.join(" ")
}

/// Backticks stay, since they mark names, and so does all that stands between them.
fn without_markup(text: &str) -> String {
    let markup = re!(concat!(
        r"\*\*",                // bold
        r"|(\])\([^)]*\)",      // a link's target
        r"|\\([\[\]_*#.<>|-])", // an escape
    ));
    let mut plain = String::with_capacity(text.len());
    for (index, part) in text.split_inclusive('`').enumerate() {
        if index % 2 == 0 {
            plain += &markup.replace_all(part, "$1$2");
        } else {
            plain += part;
        }
    }
    plain
}
