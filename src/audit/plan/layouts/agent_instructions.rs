//! Instructions for coding agents: `AGENTS.md`, `CLAUDE.md`, `.cursor/rules/` and the like.
//!
//! Their "must" binds the agent, and not the product. But an agent believes the paths and commands
//! in them, so those are checked as a guide's are.

use std::collections::HashSet;
use std::ops::Range;

use regex::Regex;

use super::{Conventions, Layout, owned_by};
use crate::audit::plan::Plan;
use crate::audit::plan::document::{DocumentText, Genre};
use crate::audit::plan::formats::{
    Converted, Converter, DocumentFormat, MARKDOWN, Page, Unreadable,
};
use crate::audit::plan::names::Name;
use crate::audit::plan::path::DocumentPath;
use crate::audit::plan::statement::{Class, Requirement, Statement};
use crate::audit::words::re;

const INSTRUCTIONS: DocumentFormat = DocumentFormat {
    converter: Converter::Text(without_generated_text),
    ..MARKDOWN
};

pub struct AgentInstructions;

impl Conventions for AgentInstructions {
    fn layout(&self) -> Layout {
        Layout::AgentInstructions
    }

    fn home(&self, path: &DocumentPath) -> Option<Range<usize>> {
        let place = re!(concat!(
            r"(?:^|/)(",
            r"(?:\.(?:claude|gemini)/)?(?:agents?|claude|gemini|qwen|crush|warp)\.md",
            r"|\.(?:cursor|windsurf|cline)rules",
            r"|(?:\.(?:cursor|claude|windsurf|roo)/rules|\.clinerules)/.*\.mdc?",
            r"|\.github/(?:copilot-instructions|instructions/.*)\.md",
            r"|\.junie/guidelines\.md",
            r")$",
        ));
        Some(place.captures(path.as_str())?.get(1)?.range())
    }

    /// Planning tools install manuals for themselves among the project's own rules.
    fn includes(&self, path: &DocumentPath) -> bool {
        let installed = re!(concat!(
            r"(rules|instructions)/(.*/)?(bmad|task-?master|openspec|speckit|gsd",
            r"|dev_workflow|self_improve|[a-z]+_rules\.)",
        ));
        !installed.is_match(path.as_str())
    }

    fn genre_by_place(&self, _path: &DocumentPath) -> Option<Genre> {
        Some(Genre::Guide)
    }

    /// Agents go through such lists anew for each change.
    fn has_tasks_in(&self, _genre: Genre) -> bool {
        false
    }

    fn own_format(&self, path: &DocumentPath) -> Option<&'static DocumentFormat> {
        self.home(path).map(|_| &INSTRUCTIONS)
    }

    fn revise(&self, plan: &mut Plan, documents: &[DocumentText]) {
        let own = owned_by(self.layout(), documents);
        let own: HashSet<&str> = own.map(|file| file.document.path.as_str()).collect();
        plan.aspirations.retain(|it| !own.contains(&*it.path));
        plan.journeys.retain(|it| !own.contains(&*it.path));
        plan.statements
            .retain_mut(|it| !own.contains(&*it.path) || keep_paths_and_commands(it));
    }
}

/// Returns whether anything is left to check.
fn keep_paths_and_commands(statement: &mut Statement) -> bool {
    statement.principle = false;
    statement.names.retain(|named| {
        matches!(
            named.name,
            Name::Path { .. } | Name::Command { .. } | Name::Script { .. }
        )
    });
    statement.class == Class::Checkable
        && statement.requirement != Requirement::Rejected
        && !statement.names.is_empty()
}

/// Tools keep their own manuals, and digests of old plans, between markers in these files.
fn without_generated_text(text: &str) -> Result<Converted, Unreadable> {
    let mut page = Page::default();
    let mut closing: Option<&Regex> = None;
    for (at, line) in text.lines().enumerate() {
        closing = closing.or_else(|| end_of_generated_text(line));
        match closing {
            Some(marker) => {
                page.discard("what tools have written into it");
                closing = closing.filter(|_| !marker.is_match(line));
            }
            None => page.copy(at, line),
        }
    }
    Ok(page.finish())
}

/// If the line starts generated text, what its last line looks like.
fn end_of_generated_text(line: &str) -> Option<&'static Regex> {
    if line.starts_with("<!-- MANUAL ADDITIONS") {
        None
    } else if line.starts_with("Auto-generated from all feature plans") {
        // Spec-kit writes the whole file, and leaves one place for people.
        Some(re!(r"^<!-- MANUAL ADDITIONS START"))
    } else if line.starts_with("# Task Master AI") {
        Some(re!(r"^_This guide ensures"))
    } else if re!(r"(?i)^<!-- *(begin\b.*|\S*[-:](start|begin)\b.*|.* start *)-->").is_match(line) {
        Some(re!(r"(?i)^<!--.*\bend\b.*-->"))
    } else if re!(r"^<[a-z-]+-(guidelines|context)>").is_match(line) {
        Some(re!(r"</[a-z-]+-(guidelines|context)>"))
    } else {
        None
    }
}
