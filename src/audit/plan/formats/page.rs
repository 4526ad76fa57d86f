//! Writes Markdown that has each piece of text on the line where the source has it.

use super::{Converted, output};
use crate::audit::words::re;

/// It is written from the top down. Lines count from 0, and one that is taken stays as it is.
#[derive(Default)]
pub struct Page {
    converted: Converted,
    lines_written: usize,
    /// Text that is indented for a list that is not open would be read as code.
    open_lists: usize,
}

impl Page {
    pub fn first_free_line(&self) -> usize {
        self.lines_written
    }

    pub fn heading(&mut self, line: usize, level: usize, title: &str) {
        let marks = "#".repeat(level.min(output::HEADING_LEVELS));
        self.put(line, 0, &format!("{marks} {title}"));
    }

    /// `depth` is the number of lists around it. The text may have several lines.
    pub fn text(&mut self, first_line: usize, depth: usize, text: &str) {
        for (line, part) in (first_line..).zip(text.lines()) {
            if !part.trim().is_empty() {
                self.put(line, depth, &escaped(part.trim()));
            }
        }
    }

    /// `depth` is 0 in the outermost list. The text may have several lines.
    pub fn item(&mut self, line: usize, depth: usize, is_numbered: bool, text: &str) {
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        // A dash alone would make a heading of the line above.
        if !first.trim().is_empty() && line >= self.lines_written {
            let item = output::list_item(0, is_numbered, &escaped(first.trim()));
            self.put(line, depth, item.trim_end());
            self.open_lists += 1;
        }
        self.text(line + 1, depth + 1, rest);
    }

    /// The fences take the lines above and below the code.
    pub fn code(&mut self, first_line: usize, depth: usize, language: &str, code: &[String]) {
        let opening = first_line.saturating_sub(1).max(self.lines_written);
        let closing = first_line + code.len();
        if closing <= opening + 1 {
            return;
        }
        let fence = output::fence_for(&code.join("\n"));
        self.put(opening, depth, &format!("{fence}{language}"));
        for (line, text) in (first_line..).zip(code) {
            self.put(line, depth, text);
        }
        self.put(closing, depth, &fence);
    }

    /// For a source that is Markdown already.
    pub fn copy(&mut self, line: usize, markdown: &str) {
        self.put(line, 0, markdown);
    }

    pub fn discard(&mut self, what: &'static str) {
        if !self.converted.discarded.contains(&what) {
            self.converted.discarded.push(what);
        }
    }

    pub fn finish(self) -> Converted {
        self.converted
    }

    fn put(&mut self, line: usize, depth: usize, text: &str) {
        let Some(skipped) = line.checked_sub(self.lines_written) else {
            return;
        };
        self.open_lists = self.open_lists.min(depth).min(output::MAX_LIST_DEPTH);
        let markdown = &mut self.converted.markdown;
        *markdown += &"\n".repeat(skipped);
        *markdown += &output::indent(self.open_lists);
        *markdown += text;
        markdown.push('\n');
        self.lines_written = line + 1;
    }
}

/// Keeps a line from starting a block that its source did not start.
fn escaped(text: &str) -> String {
    let starts_block = re!(r"^([<>]|```|~~~|(#+|[-+*])( |$)|[-=_* ]+$)");
    if starts_block.is_match(text) {
        format!("\\{text}")
    } else {
        text.into()
    }
}

/// What an entry in a list of definitions starts with. All spellings of an option become one code
/// span, as people write them in Markdown.
pub fn term(text: &str) -> String {
    let plain = text.replace(['`', '*'], "");
    if re!(r"^\s*--?\w").is_match(&plain) {
        format!("`{}`", plain.trim())
    } else {
        text.into()
    }
}

/// Gives a replacement as many line breaks as the text that it replaces.
pub fn on_lines_of(original: &str, replacement: String) -> String {
    let breaks = |text: &str| text.matches('\n').count();
    let lost = breaks(original).saturating_sub(breaks(&replacement));
    replacement + &"\n".repeat(lost)
}

pub fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The lines without the indent that they share.
pub fn dedented(lines: &[&str]) -> Vec<String> {
    let filled = lines.iter().filter(|line| !line.trim().is_empty());
    let shared = filled.map(|line| indent_of(line)).min().unwrap_or(0);
    let without_indent = |line: &&str| line.get(shared..).unwrap_or_default().to_owned();
    lines.iter().map(without_indent).collect()
}
