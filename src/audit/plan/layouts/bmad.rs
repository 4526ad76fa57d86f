//! BMAD: `_bmad-output/`, with its epics in `planning-artifacts/` and a file for each story in
//! `implementation-artifacts/`.
//!
//! Stories are numbered within their epic, as `Story 1.2`. Their progress is kept apart from them,
//! in `sprint-status.yaml`.

use std::ops::Range;

use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, ScanError};

use super::{Conventions, Layout, Topic};
use crate::audit::plan::document::{DocumentText, Genre};
use crate::audit::plan::formats::{Converted, Converter, DocumentFormat, Unreadable, Usage, YAML};
use crate::audit::plan::path::DocumentPath;
use crate::audit::plan::statement::Claimed;
use crate::audit::words::re;

const SPRINT_STATUS: DocumentFormat = DocumentFormat {
    usage: Usage::Authored,
    converter: Converter::Text(check_sprint_status),
    ..YAML
};

pub struct Bmad;

impl Conventions for Bmad {
    fn layout(&self) -> Layout {
        Layout::Bmad
    }

    fn home(&self, path: &DocumentPath) -> Option<Range<usize>> {
        path.find_folder("_bmad-output/")
    }

    fn own_format(&self, path: &DocumentPath) -> Option<&'static DocumentFormat> {
        (path.name() == "sprint-status.yaml").then_some(&SPRINT_STATUS)
    }

    fn genre_by_name(&self, path: &DocumentPath) -> Option<Genre> {
        path.is_within("implementation-artifacts/")
            .then_some(Genre::Tasks)
    }

    fn feature_folder<'p>(&self, path: &'p str) -> Option<&'p str> {
        Some(re!(r"^(.*/)?_bmad-output/").find(path)?.as_str())
    }

    fn heading_topic(&self, title: &str, genre: Genre) -> Option<Topic> {
        let story_or_journey = re!(r"^(Story \d+\.\d|(User )?Journey \d|UJ-\d)");
        (genre.tells_stories() && story_or_journey.is_match(title)).then_some(Topic::Journey)
    }

    fn opens_journey(&self, paragraph: &str) -> bool {
        re!(r"^UJ-\d+\.").is_match(paragraph)
    }

    fn story_of_heading(&self, title: &str) -> Option<String> {
        Some(re!(r"^Story \d+\.\d+").find(title)?.as_str().into())
    }

    fn story_progress(&self, file: &DocumentText) -> Vec<(String, Claimed)> {
        if YAML.name != Some(&file.document.format) {
            return Vec::new();
        }
        sprint_status(&file.text).unwrap_or_default()
    }
}

fn check_sprint_status(yaml: &str) -> Result<Converted, Unreadable> {
    sprint_status(yaml).map_err(|error| Unreadable::Malformed {
        expected: "YAML file",
        cause: error.info().into(),
    })?;
    Ok(Converted {
        markdown: yaml.into(),
        ..Converted::default()
    })
}

/// Reads entries such as `1-2-log-in: done`.
///
/// Agents edit this file as text, and leave keys repeated. A loader would refuse those, so this
/// takes the parser's events, and the last entry wins.
fn sprint_status(yaml: &str) -> Result<Vec<(String, Claimed)>, ScanError> {
    // The settings above this key hold paths such as `{project-root}/docs`, which are not YAML.
    let statuses = re!(r"(?m)^development_status:").find(yaml);
    let mut parser = Parser::new_from_str(&yaml[statuses.map_or(0, |key| key.start())..]);
    let mut stories = Vec::new();
    let mut open_key: Option<String> = None;
    loop {
        match (parser.next_token()?.0, open_key.take()) {
            (Event::Scalar(key, ..), None) => open_key = Some(key),
            (Event::Scalar(status, ..), Some(key)) => stories.extend(story(&key, &status)),
            (Event::StreamEnd, _) => return Ok(stories),
            _ => {}
        }
    }
}

/// `None` for the entries of epics and retrospectives, and for lists of stories.
fn story(key: &str, status: &str) -> Option<(String, Claimed)> {
    let (_, [epic, story]) = re!(r"^(\d+)-(\d+)-").captures(key)?.extract();
    // A remark may follow.
    let status = re!(r"^[a-z-]+").find(status)?.as_str();
    Some((format!("Story {epic}.{story}"), progress(status)))
}

fn progress(status: &str) -> Claimed {
    match status {
        "done" => Claimed::DocumentedComplete,
        "in-progress" | "review" => Claimed::Underway,
        "backlog" | "ready-for-dev" | "drafted" => Claimed::NotStarted,
        _ => Claimed::Unknown,
    }
}
