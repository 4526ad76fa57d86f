//! BMAD: `_bmad-output/`, with its epics in `planning-artifacts/` and a file for each story in
//! `implementation-artifacts/`.
//!
//! Stories are numbered within their epic, as `Story 1.2`. Their progress is kept apart from them,
//! in `sprint-status.yaml`.

use std::ops::Range;

use super::{Conventions, Layout, Topic};
use crate::audit::plan::document::{DocumentText, Genre};
use crate::audit::plan::formats::{Format, Usage, YAML};
use crate::audit::plan::path::DocumentPath;
use crate::audit::plan::statement::Claimed;
use crate::audit::words::re;

const SPRINT_STATUS: Format = Format {
    usage: Usage::Authored,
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

    fn own_format(&self, path: &DocumentPath) -> Option<&'static Format> {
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
        let mut stories = Vec::new();
        if file.document.format != "yaml" {
            return stories;
        }
        for line in re!(r"(?m)^ +(\d+)-(\d+)-[^:\n]*: *([a-z-]+)").captures_iter(&file.text) {
            let (_, [epic, story, status]) = line.extract();
            stories.push((format!("Story {epic}.{story}"), progress(status)));
        }
        stories
    }
}

fn progress(status: &str) -> Claimed {
    match status {
        "done" => Claimed::DocumentedComplete,
        "in-progress" | "review" => Claimed::Underway,
        "backlog" | "ready-for-dev" | "drafted" => Claimed::NotStarted,
        _ => Claimed::Unknown,
    }
}
