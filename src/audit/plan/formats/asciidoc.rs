//! AsciiDoc as Markdown, line for line.

use std::mem::take;

use regex::Captures;

use super::page::{Page, dedented, term};
use super::{Converted, Converter, DocumentFormat, Unreadable, Usage, all_prose};
use crate::audit::words::re;

pub const ASCIIDOC: DocumentFormat = DocumentFormat {
    name: Some("asciidoc"),
    extensions: &["adoc", "asciidoc"],
    usage: Usage::Authored,
    converter: Converter::Text(convert),
    keeps_lines: true,
    prose: all_prose,
};

/// The older way to write titles, from the document's own down.
const UNDERLINES: [char; 4] = ['=', '-', '~', '^'];
/// An underline that differs more from its title's length opens a block instead.
const UNDERLINE_SLACK: usize = 1;

#[derive(Default)]
struct AsciiDocReader<'t> {
    lines: Vec<&'t str>,
    page: Page,
    /// The language that a line such as `[source,sh]` has given to the next block.
    language: Option<&'t str>,
    /// The number of lists around the present line.
    depth: usize,
    in_paragraph: bool,
    in_table: bool,
}

fn convert(text: &str) -> Result<Converted, Unreadable> {
    let text = text.replace('\t', " ");
    let mut reader = AsciiDocReader {
        lines: text.lines().map(str::trim_end).collect(),
        ..AsciiDocReader::default()
    };
    reader.page.discard("link targets");
    let mut at = 0;
    while at < reader.lines.len() {
        at = reader.read_line(at);
    }
    Ok(reader.page.finish())
}

/// Each `read_` method is given the line where something starts, and returns the line after it.
impl AsciiDocReader<'_> {
    fn read_line(&mut self, at: usize) -> usize {
        let line = self.lines[at];
        let in_paragraph = take(&mut self.in_paragraph);
        let says_nothing = re!(concat!(
            r"^(\+|--|={4,}|\*{4,}|_{4,}|'{3,}|<<<)$", // a joint, a container's edge or a break
            r"|^//|^:!?[\w-]+!?:( |$)",                // a comment or an attribute
            r"|^[a-z]+::\S*\[.*\]$",                   // an image or a condition
        ));
        if line.is_empty() {
            self.end_list_unless_joined(at + 1);
        } else if re!(r"^(/{4,}|\+{4,})$").is_match(line) {
            return self.closing_line(at, line) + 1;
        } else if re!(r"^(-{4,}|\.{4,}|```\w*)$").is_match(line) {
            return self.read_listing(at);
        } else if line.starts_with("include::") {
            self.page.discard("included files");
        } else if line.starts_with("|===") {
            self.in_table = !self.in_table;
        } else if re!(r"^\[.*\]$").is_match(line) {
            let source = re!(r"^\[(?:source[^,\]]*)?, *([\w-]+)|^\[source").captures(line);
            let language = source.map(|it| it.get(1).map_or("", |name| name.as_str()));
            self.language = language.or(self.language);
        } else if !says_nothing.is_match(line) {
            return self.read_text(at, in_paragraph);
        }
        at + 1
    }

    fn end_list_unless_joined(&mut self, next: usize) {
        if self.lines.get(next) != Some(&"+") {
            self.depth = 0;
        }
    }

    fn read_text(&mut self, at: usize, in_paragraph: bool) -> usize {
        let line = self.lines[at];
        if let Some(title) = re!(r"^(=+|#+) +(.+?)( =+)?$").captures(line) {
            self.page.heading(at, title[1].len(), &inline(&title[2]));
        } else if !in_paragraph && let Some(level) = self.underlined_level(at) {
            self.page.heading(at, level, &inline(line));
            return at + 2;
        } else if re!(r"^\.[^. ]").is_match(line) && !in_paragraph {
            // A block's caption would run into the text below it.
        } else if self.language.is_none() && self.add_item(at) {
            self.in_paragraph = true;
        } else if self.language.is_some() || (line.starts_with(' ') && !in_paragraph) {
            let filled = self.lines[at..].iter().take_while(|line| !line.is_empty());
            let end = at + filled.count();
            self.add_code(at, end);
            return end;
        } else {
            self.page.text(at, self.depth, &inline(line));
            self.in_paragraph = true;
        }
        at + 1
    }

    fn underlined_level(&self, at: usize) -> Option<usize> {
        let (title, underline) = (self.lines[at], self.lines.get(at + 1)?);
        let fits = title.chars().count().abs_diff(underline.len()) <= UNDERLINE_SLACK;
        if !fits || !title.starts_with(char::is_alphanumeric) || underline.is_empty() {
            return None;
        }
        let repeats = |character: &char| underline.chars().all(|c| c == *character);
        Some(UNDERLINES.iter().position(repeats)? + 1)
    }

    /// Adds the line if it starts an item of a list, a definition or a row of a table.
    fn add_item(&mut self, at: usize) -> bool {
        let line = self.lines[at].trim_start();
        let mut depth = 0;
        let mut is_numbered = false;
        let text = if let Some(item) = re!(r"^(\*+|\.+|-|\d+\.|<\d+>) +(.*)").captures(line) {
            depth = item[1].matches(['*', '.']).count().saturating_sub(1);
            is_numbered = item[1].contains('.');
            inline(&item[2].replacen("[*] ", "[x] ", 1))
        } else if self.in_table && line.starts_with('|') {
            inline(line[1..].trim_start())
        } else if let Some(entry) = re!(r"^(.*?[^: ])(?::{2,4}|;;)( .*|$)").captures(line) {
            term(&inline(&entry[1])) + &inline(&entry[2])
        } else {
            return false;
        };
        self.page.item(at, depth, is_numbered, &text);
        self.depth = depth + 1;
        true
    }

    fn read_listing(&mut self, at: usize) -> usize {
        let mut delimiter = self.lines[at];
        if let Some(language) = delimiter.strip_prefix("```") {
            self.language = Some(language);
            delimiter = "```";
        }
        let end = self.closing_line(at, delimiter);
        self.add_code(at + 1, end);
        end + 1
    }

    /// A block that is never closed runs to the end.
    fn closing_line(&self, opening: usize, delimiter: &str) -> usize {
        let below = self.lines[opening + 1..].iter();
        opening + 1 + below.take_while(|line| **line != delimiter).count()
    }

    fn add_code(&mut self, start: usize, end: usize) {
        let callout_or_include = re!(r"( +(# *|// *)?<\d+>)+$|^include::.*");
        let mut code = dedented(&self.lines[start..end]);
        for line in &mut code {
            *line = callout_or_include.replace(line, "").into_owned();
        }
        let language = self.language.take().unwrap_or_default();
        self.page.code(start, self.depth, language, &code);
    }
}

/// Code loses the marks that shield it, and links their targets.
fn inline(text: &str) -> String {
    let markup = re!(concat!(
        r"``(?<code>[^`]+)``|`\+{1,2}(?<shielded>[^`]+?)\+{1,2}`|`(?<plain>[^`]+)`",
        r"|(?:link:|xref:|image:|https?://)[^\s\[:]*(?::[^\s\[:]*)?\[(?<label>[^\[\]]*)\]",
        r"|<<(?:[^<>,]*, *)?(?<reference>[^<>]*)>>",
        r"|\[\[[^\[\]]*\]\]| \+$",
    ));
    let replace = |found: &Captures| {
        let group = |names: &[&str]| names.iter().find_map(|name| found.name(name));
        match group(&["code", "shielded", "plain"]) {
            Some(code) => format!("`{}`", code.as_str()),
            None => group(&["label", "reference"]).map_or(String::new(), |it| it.as_str().into()),
        }
    };
    markup.replace_all(text, replace).into_owned()
}
