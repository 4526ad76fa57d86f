//! The files of a phase as Markdown.

use crate::audit::plan::formats::{
    Converted, Converter, DocumentFormat, FrontMatter, MARKDOWN, Page, Unreadable,
};
use crate::audit::words::{on_one_line, re};
use crate::text::joined;

/// A prompt for an agent. Its tasks are in tags that look like XML and hold unescaped code.
pub const PLAN: DocumentFormat = DocumentFormat {
    converter: Converter::Text(convert_plan),
    ..MARKDOWN
};

/// A summary or a verification, which tells of the past and has a status.
pub const REPORT: DocumentFormat = DocumentFormat {
    converter: Converter::Text(keep_front_matter),
    ..MARKDOWN
};

fn keep_front_matter(text: &str) -> Result<Converted, Unreadable> {
    let mut page = Page::default();
    page.discard("all but its status");
    let length = FrontMatter::of(text).map_or(0, |front| front.line_count());
    for (at, line) in text.lines().enumerate().take(length) {
        page.copy(at, line);
    }
    Ok(page.finish())
}

fn convert_plan(text: &str) -> Result<Converted, Unreadable> {
    let opening = re!(r"(?m)^ *<(?:task|feature)( [^<>\n]*)?>");
    if !opening.is_match(text) {
        return MARKDOWN.convert(with_checkboxes(text).as_bytes());
    }
    let mut page = Page::default();
    page.discard("all but each task's name, files and result");
    let mut line = 0;
    let mut counted_to = 0;
    let mut openings = opening.find_iter(text).peekable();
    while let Some(tag) = openings.next() {
        // At a checkpoint a person looks or decides, and nothing is built.
        if tag.as_str().contains("checkpoint") {
            continue;
        }
        let end = openings.peek().map_or(text.len(), |next| next.start());
        for (offset, depth, words) in items(&text[tag.end()..end]) {
            let start = (tag.end() + offset).max(counted_to);
            line += text[counted_to..start].matches('\n').count();
            counted_to = start;
            page.item(line.max(page.first_free_line()), depth, false, &words);
        }
    }
    Ok(page.finish())
}

/// A plan in plain Markdown has its tasks as numbered steps, under a heading that says so.
fn with_checkboxes(plan: &str) -> String {
    let heading_of_steps = re!(r"(?i)^## +(implementation |execution )?(tasks|steps|plan)\s*$");
    let step = re!(r"^(\d+\. +)([^\[ ])");
    let (mut in_steps, mut in_code) = (false, false);
    let mut markdown = String::new();
    for line in plan.split_inclusive('\n') {
        in_code ^= line.trim_start().starts_with("```");
        // Below a lesser heading, the numbers are the details of one task.
        if !in_code && line.starts_with('#') {
            in_steps = heading_of_steps.is_match(line);
        }
        if in_steps && !in_code {
            markdown += &step.replace(line, "${1}[ ] ${2}");
        } else {
            markdown += line;
        }
    }
    markdown
}

/// A task and its details as list items, each with its offset and its depth.
fn items(task: &str) -> Vec<(usize, usize, String)> {
    let Some((offset, name)) = element(task, "name").or_else(|| element(task, "title")) else {
        return Vec::new();
    };
    let name = re!(r"^Task \d+: *").replace(name, "");
    let mut items = vec![(offset, 0, format!("[ ] {}", on_one_line(&name)))];
    if let Some((offset, files)) = element(task, "files") {
        let words = files.split([',', ' ', '\n', '`']);
        let paths = words.filter(|word| word.contains(['.', '/']));
        let paths = joined(paths.map(|path| format!("`{path}`")), ", ");
        // A remark may say that a file is to go, or that it is only one possibility.
        if !paths.is_empty() && !files.contains(" (") {
            items.push((offset, 1, format!("Files: {paths}")));
        }
    }
    if let Some((offset, result)) = element(task, "done") {
        items.push((offset, 1, format!("Done: {}", on_one_line(result))));
    }
    items
}

/// The offset and the content of the first one with this name.
fn element<'t>(task: &'t str, name: &str) -> Option<(usize, &'t str)> {
    let (before, rest) = task.split_once(&format!("<{name}>"))?;
    let (content, _) = rest.split_once(&format!("</{name}>"))?;
    Some((before.len(), content.trim()))
}
