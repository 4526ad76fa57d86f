//! Backlog.md: a file for each task in `backlog/tasks/`, and later in `backlog/completed/`.
//!
//! A task's title and status are in its front matter, and its criteria are checkboxes.

use std::ops::Range;

use super::{Conventions, Layout, Status, Tracked, owned_by};
use crate::audit::plan::document::{DocumentText, Genre};
use crate::audit::plan::formats::{
    Converted, Converter, DocumentFormat, FrontMatter, MARKDOWN, Page, Progress, Unreadable,
};
use crate::audit::plan::path::DocumentPath;
use crate::audit::plan::statement::Claimed;
use crate::audit::words::re;

const TASK_FILE: DocumentFormat = DocumentFormat {
    converter: Converter::Text(convert),
    ..MARKDOWN
};

pub struct BacklogMd;

impl Conventions for BacklogMd {
    fn layout(&self) -> Layout {
        Layout::BacklogMd
    }

    fn home(&self, path: &DocumentPath) -> Option<Range<usize>> {
        let folder = re!(r"(?:^|/)(\.?backlog/(?:tasks|completed|drafts|archive)/)");
        Some(folder.captures(path.as_str())?.get(1)?.range())
    }

    /// Drafts are not agreed yet, and archiving is how the tool deletes.
    fn includes(&self, path: &DocumentPath) -> bool {
        self.own_format(path).is_some()
    }

    fn genre_by_place(&self, _path: &DocumentPath) -> Option<Genre> {
        Some(Genre::Tasks)
    }

    fn own_format(&self, path: &DocumentPath) -> Option<&'static DocumentFormat> {
        let task = re!(r"(^|/)\.?backlog/(tasks|completed)/[^/]*\d[^/]*\.md$");
        task.is_match(path.as_str()).then_some(&TASK_FILE)
    }

    fn tracked(&self, documents: &[DocumentText]) -> Vec<Tracked> {
        let done = owned_by(self.layout(), documents).filter_map(done_task);
        done.collect()
    }
}

/// The title is the first line that conversion leaves.
fn done_task(file: &DocumentText) -> Option<Tracked> {
    let mut lines = file.text.lines().enumerate();
    let (at, title) = lines.find(|(_, line)| !line.is_empty())?;
    let (id, _) = title.strip_prefix("- [x] ")?.split_once(": ")?;
    let status = Status::at(file, at, Claimed::DocumentedComplete);
    Some(Tracked::new(id.into(), status, file))
}

fn convert(text: &str) -> Result<Converted, Unreadable> {
    let mut page = Page::default();
    let mut body_start = 0;
    if let Some(front) = FrontMatter::of(text) {
        let value = |key| front.field(key).map(|it| it.value).unwrap_or_default();
        let Some(checkbox) = Progress::of(&value("status")).checkbox() else {
            page.discard("a task that was closed without being done");
            return Ok(page.finish());
        };
        if let Some(title) = front.field("title") {
            let task = format!("{checkbox} {}: {}", value("id"), title.value);
            page.item(title.line, 0, false, &task);
        }
        body_start = front.line_count();
    }
    // These tell how the work went, or are the same in every task.
    let is_aside = re!(r"(?i)^## (implementation|final summary|definition of done|notes|comments)");
    let criterion_number = re!(r"^(\s*- \[.\] )#\d+ ");
    let mut in_aside = false;
    for (at, line) in text.lines().enumerate().skip(body_start) {
        if line.starts_with("## ") {
            in_aside = is_aside.is_match(line) || (in_aside && !line.contains("Criteria"));
        }
        if in_aside {
            page.discard("notes on the work");
        } else {
            page.copy(at, &criterion_number.replace(line, "$1"));
        }
    }
    Ok(page.finish())
}
