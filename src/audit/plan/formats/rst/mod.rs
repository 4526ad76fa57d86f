//! reStructuredText as Markdown, line for line.

mod directives;
mod inline;

use std::ops::Range;

use self::directives::Directive;
use super::page::{Page, dedented, indent_of, term};
use super::{Converted, Converter, DocumentFormat, Unreadable, Usage, all_prose};
use crate::audit::words::re;

pub const RST: DocumentFormat = DocumentFormat {
    name: Some("restructuredtext"),
    extensions: &["rst", "rest"],
    usage: Usage::Authored,
    converter: Converter::Text(convert),
    keeps_lines: true,
    prose: all_prose,
};

/// Shorter runs of punctuation are markup of other kinds, such as `::` and `..`.
const MIN_UNDERLINE: usize = 3;

/// A title's level is the order in which its style first appears.
#[derive(PartialEq)]
struct TitleStyle {
    character: char,
    has_overline: bool,
}

#[derive(Default)]
struct RstReader<'t> {
    lines: Vec<&'t str>,
    page: Page,
    title_styles: Vec<TitleStyle>,
    /// The indent of each list item or described object that encloses the present line.
    items: Vec<usize>,
    /// Of the blocks that follow `::`.
    default_language: &'t str,
    in_simple_table: bool,
}

fn convert(text: &str) -> Result<Converted, Unreadable> {
    let text = text.replace('\t', "        ");
    let mut reader = RstReader {
        lines: text.lines().map(str::trim_end).collect(),
        ..RstReader::default()
    };
    reader.page.discard("link targets");
    let mut at = 0;
    while at < reader.lines.len() {
        at = reader.read_block(at);
    }
    Ok(reader.page.finish())
}

/// Each `read_` method is given the line where something starts, and returns the line after it.
impl<'t> RstReader<'t> {
    fn line(&self, at: usize) -> &'t str {
        self.lines.get(at).copied().unwrap_or_default()
    }

    fn read_block(&mut self, at: usize) -> usize {
        let text = self.line(at).trim_start();
        if text.is_empty() {
            return at + 1;
        }
        let indent = indent_of(self.line(at));
        while self.items.pop_if(|item| *item >= indent).is_some() {}

        if re!(r"^=+( +=+)+$").is_match(text) {
            self.in_simple_table = !self.line(at + 1).is_empty();
        } else if underline(text).is_some() || re!(r"^\+[-=+]+\+$|^-+( +-+)+$").is_match(text) {
            // An overline, a transition, or the border of a table's row.
        } else if text == ".." || text.starts_with(".. ") {
            return self.read_explicit_markup(at, text);
        } else if let Some(character) = underline(self.line(at + 1)) {
            self.add_title(at, character);
        } else if self.in_simple_table || re!(r"^\|.* \|$").is_match(text) {
            self.add_row(at, text);
        } else if text.starts_with(">>> ") {
            return self.read_code(at..self.next_blank(at), "pycon");
        } else {
            return self.read_paragraph(at);
        }
        at + 1
    }

    fn add_title(&mut self, at: usize, character: char) {
        let style = TitleStyle {
            character,
            has_overline: at > 0 && self.line(at - 1) == self.line(at + 1),
        };
        let known = self.title_styles.iter().position(|known| *known == style);
        let level = known.unwrap_or(self.title_styles.len()) + 1;
        if known.is_none() {
            self.title_styles.push(style);
        }
        let title = inline::markdown(self.line(at).trim());
        self.page.heading(at, level, &title);
    }

    /// A row is a list item, since a Markdown table would need lines of its own.
    fn add_row(&mut self, at: usize, row: &str) {
        let cells = re!(r" *\| +| {2,}").replace_all(row.trim_matches(['|', ' ']), " | ");
        let text = inline::markdown(&cells);
        let depth = self.items.len();
        if re!(r"^\| +\|").is_match(row) {
            self.page.text(at, depth + 1, &text);
        } else {
            self.page.item(at, depth, false, &text);
        }
    }

    fn read_paragraph(&mut self, at: usize) -> usize {
        let indent = indent_of(self.line(at));
        let first = self.line(at).trim_start();
        let item = ListItem::starting(first, indent_of(self.line(at + 1)) > indent);
        let end = self.paragraph_end(at, indent + usize::from(item.is_some()));

        let mut text = item.as_ref().map_or(first, |item| &item.text).to_owned();
        for line in &self.lines[at + 1..end] {
            text += "\n";
            text += line.trim_start();
        }
        let introduces_code = text.ends_with("::");
        if introduces_code {
            text.pop();
        }
        let text = inline::markdown(&text);
        let mut text_indent = indent_of(self.line(end - 1));
        match item {
            Some(item) => {
                let depth = self.items.len();
                self.page.item(at, depth, item.is_numbered, &text);
                self.items.push(indent);
                text_indent = text_indent.max(indent + item.marker_width);
            }
            None => self.page.text(at, self.items.len(), &text),
        }
        if introduces_code {
            return self.read_code(self.body(end, text_indent), self.default_language);
        }
        end
    }

    fn paragraph_end(&self, at: usize, least_indent: usize) -> usize {
        // People leave out the blank line that should stand before these.
        let starts_block = re!(r"^ *([-*+•]|\.\.) ");
        let continues = |line: &&&str| {
            !line.is_empty() && indent_of(line) >= least_indent && !starts_block.is_match(line)
        };
        at + 1 + self.lines[at + 1..].iter().take_while(continues).count()
    }

    /// A directive, a comment, a link's target or a substitution.
    fn read_explicit_markup(&mut self, at: usize, text: &'t str) -> usize {
        let indent = indent_of(self.line(at));
        let Some(found) = re!(r"^\.\. +([\w:.+-]+?) ?::(?: +|$)(.*)").captures(text) else {
            let has_no_body = text.starts_with(".. _") || text == "..";
            if has_no_body && self.line(at + 1).is_empty() {
                return at + 1;
            }
            return self.body(at + 1, indent).end;
        };
        let (_, [name, argument]) = found.extract();
        let after_options = self.after_options(at + 1, indent);
        match Directive::of(name, argument) {
            Directive::Code { language } => {
                return self.read_code(self.body(after_options, indent), language);
            }
            Directive::Discarded(what) => {
                self.page.discard(what);
                return self.body(at + 1, indent).end;
            }
            Directive::Highlight { language } => self.default_language = language,
            Directive::Describes(name) => {
                let depth = self.items.len();
                self.page.item(at, depth, false, &format!("`{name}`"));
                self.items.push(indent);
            }
            Directive::Note => {
                let text = inline::markdown(argument);
                self.page.text(at, self.items.len(), &text);
            }
            Directive::Container => {}
        }
        after_options
    }

    fn after_options(&self, start: usize, indent: usize) -> usize {
        let is_option =
            |line: &&&str| indent_of(line) > indent && re!(r"^ +:[\w-]+:( |$)").is_match(line);
        start + self.lines[start..].iter().take_while(is_option).count()
    }

    fn read_code(&mut self, lines: Range<usize>, language: &str) -> usize {
        let code = dedented(&self.lines[lines.clone()]);
        let depth = self.items.len();
        self.page.code(lines.start, depth, language, &code);
        lines.end
    }

    /// The lines from `start` on that are indented further, without blank ones at either end.
    fn body(&self, start: usize, indent: usize) -> Range<usize> {
        let mut body = start..start;
        for (at, line) in (start..).zip(&self.lines[start..]) {
            if line.is_empty() {
                continue;
            }
            if indent_of(line) <= indent {
                break;
            }
            if body.is_empty() {
                body.start = at;
            }
            body.end = at + 1;
        }
        body
    }

    fn next_blank(&self, at: usize) -> usize {
        let filled = self.lines[at..].iter().take_while(|line| !line.is_empty());
        at + filled.count()
    }
}

/// The first line of an item, in a list of any kind.
struct ListItem {
    text: String,
    is_numbered: bool,
    marker_width: usize,
}

impl ListItem {
    fn starting(line: &str, is_next_line_indented: bool) -> Option<Self> {
        // A row of a `list-table` has two bullets.
        if let Some(marker) = re!(r"^(([-*+•] +)+|\(?(\d+|#)[.)] +)").find(line) {
            return Some(Self {
                text: line[marker.end()..].into(),
                is_numbered: marker.as_str().contains(['.', ')']),
                marker_width: marker.end(),
            });
        }
        let text = if let Some(option) = re!(r"^(--?\w.*?)(?: {2,}|$)(.*)").captures(line) {
            format!("{} {}", term(&option[1]), &option[2])
        } else if re!(r"^:[^:`]+:( |$)").is_match(line) {
            line[1..].into()
        } else if is_next_line_indented {
            line.into()
        } else {
            return None;
        };
        Some(Self {
            text,
            is_numbered: false,
            marker_width: 0,
        })
    }
}

/// The character that the whole line repeats.
fn underline(line: &str) -> Option<char> {
    let first = line.chars().next().filter(char::is_ascii_punctuation)?;
    (line.len() >= MIN_UNDERLINE && line.chars().all(|c| c == first)).then_some(first)
}
