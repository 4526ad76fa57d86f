//! BMAD: `_bmad-output/`, with its epics in `planning-artifacts/` and a file for each story in
//! `implementation-artifacts/`.
//!
//! Stories are numbered within their epic, as `Story 1.2`. Their progress is kept apart from them,
//! in `sprint-status.yaml`.

use std::collections::HashMap;
use std::ops::Range;

use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, ScanError};

use super::{Conventions, Layout, Status, Topic, Tracked};
use crate::audit::plan::document::{DocumentText, Genre};
use crate::audit::plan::formats::{
    Converted, Converter, DocumentFormat, Progress, Unreadable, Usage, YAML,
};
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
        // Earlier versions kept their stories under `docs/`.
        let story = re!(r"(^|/)(stories|sprint-artifacts)/(story-)?\d+[.-]\d[^/]*$");
        let is_work = path.is_within("implementation-artifacts/") || story.is_match(path.as_str());
        is_work.then_some(Genre::Tasks)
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
        let story = |entry: SprintEntry| {
            let (_, [epic, story]) = re!(r"^(\d+)-(\d+)-").captures(&entry.key)?.extract();
            Some((format!("Story {epic}.{story}"), entry.claimed))
        };
        entries_of(file).into_iter().filter_map(story).collect()
    }

    /// A story's file is named after its key, and lies beside the sprint file or in `stories/`.
    fn tracked(&self, documents: &[DocumentText]) -> Vec<Tracked> {
        let mut listed = HashMap::new();
        for file in documents {
            let folder = file.document.path.trim_end_matches(|c| c != '/');
            for entry in entries_of(file) {
                let status = Status::at(file, entry.line, entry.claimed);
                listed.insert((folder, entry.key), status);
            }
        }
        let story = |file: &DocumentText| {
            let path = file.document.path.strip_suffix(".md")?;
            let (folder, key) = path.split_at(path.trim_end_matches(|c| c != '/').len());
            let status = |folder| listed.get(&(folder, key.to_owned())).cloned();
            let status = status(folder).or_else(|| status(folder.strip_suffix("stories/")?))?;
            Some(Tracked {
                own: Status::at_top_of(file),
                ..Tracked::new(format!("story {key}"), status, file)
            })
        };
        documents.iter().filter_map(story).collect()
    }
}

/// Such as `1-2-log-in: done`.
struct SprintEntry {
    key: String,
    claimed: Claimed,
    /// From 0.
    line: usize,
}

fn entries_of(file: &DocumentText) -> Vec<SprintEntry> {
    if YAML.name != Some(&file.document.format) {
        return Vec::new();
    }
    sprint_status(&file.text).unwrap_or_default()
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

/// Agents edit this file as text, and leave keys repeated. A loader would refuse those, so this
/// takes the parser's events, and the last entry wins.
fn sprint_status(yaml: &str) -> Result<Vec<SprintEntry>, ScanError> {
    // The settings above this key hold paths such as `{project-root}/docs`, which are not YAML.
    let statuses = re!(r"(?m)^development_status:").find(yaml);
    let (settings, statuses) = yaml.split_at(statuses.map_or(0, |key| key.start()));
    let lines_above = settings.lines().count();
    let mut parser = Parser::new_from_str(statuses);
    let mut stories = Vec::new();
    let mut open_key: Option<String> = None;
    loop {
        let (event, marker) = parser.next_token()?;
        match (event, open_key.take()) {
            (Event::Scalar(key, ..), None) => open_key = Some(key),
            (Event::Scalar(status, ..), Some(key)) => {
                let line = lines_above + marker.line().saturating_sub(1);
                stories.extend(story(key, &status, line));
            }
            (Event::StreamEnd, _) => return Ok(stories),
            _ => {}
        }
    }
}

/// `None` for the entries of epics and retrospectives, and for lists of stories.
fn story(key: String, status: &str, line: usize) -> Option<SprintEntry> {
    re!(r"^\d+-\d+").find(&key)?;
    // A remark may follow.
    let status = re!(r"^[a-z-]+").find(status)?.as_str();
    let claimed = Progress::of(status).claimed();
    Some(SprintEntry { key, claimed, line })
}
