//! One document of the plan: what the registry says of it, and its text.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formats::{Converted, DocumentFormat, Unreadable};
use super::layouts::{self, LAYOUTS, Layout};
use super::path::DocumentPath;
use crate::audit::words::{re, sha256};
use crate::catalog::{Stamp, keep_first, vocabulary};
use crate::error::Result;
use crate::text::{joined, short_id};

vocabulary! {
    /// What a document is for. A guide tells users what exists today.
    Genre {
        Specification = "specification",
        Tasks = "tasks",
        Design = "design",
        Principles = "principles",
        Decision = "decision",
        Guide = "guide",
        Tickets = "tickets",
    }
}

impl Genre {
    /// Whether a heading that names a story goes on to tell it. Task lists only refer to stories.
    pub(super) fn tells_stories(self) -> bool {
        !matches!(self, Self::Tasks | Self::Guide)
    }
}

/// How a document came to be read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename = "Entry", rename_all = "lowercase")]
pub enum EnteredBy {
    Layout,
    Named,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Document {
    pub path: String,
    #[schemars(pattern("^[0-9a-f]{64}$"))]
    pub sha256: String,
    /// Of the last commit that changed it, or of the audit if that is not known.
    #[schemars(pattern(r"^\d{4}-\d\d-\d\d$"))]
    pub date: String,
    /// As it was saved, before any conversion.
    pub format: String,
    pub genre: Genre,
    pub layout: Layout,
    pub entered_by: EnteredBy,
    /// What conversion left out.
    pub discarded: Vec<String>,
    pub unread_pages: Vec<usize>,
    /// Why none of it could be read.
    pub problem: Option<String>,
}

/// A document with its text as Markdown.
#[derive(Serialize, Deserialize)]
pub struct DocumentText {
    pub document: Document,
    pub text: String,
}

impl DocumentText {
    /// A document that cannot be read stays in the plan, with the reason and no text.
    pub fn convert(path: &str, entered_by: EnteredBy, date: Stamp, bytes: Result<Vec<u8>>) -> Self {
        let parts = DocumentPath::new(path);
        let format = format_of(&parts);
        let sha256 = sha256(bytes.as_deref().unwrap_or_default());
        let conversion = match bytes {
            Ok(bytes) => format.convert(&bytes),
            Err(error) => Err(Unreadable::Failed(error)),
        };
        let (mut converted, problem) = match conversion {
            Ok(converted) => (converted, None),
            Err(unreadable) => (Converted::default(), Some(unreadable.to_string())),
        };
        keep_first(&mut converted.discarded);
        let document = Document {
            path: path.into(),
            sha256,
            date: date.date(),
            format: format.name.unwrap_or(parts.extension()).into(),
            genre: super::selection::genre_of(&parts),
            layout: layouts::owner(&parts).layout(),
            entered_by,
            discarded: converted.discarded.into_iter().map(String::from).collect(),
            unread_pages: converted.unread_pages,
            problem,
        };
        Self {
            document,
            text: converted.markdown,
        }
    }

    /// Its first heading of the top level.
    pub fn title(&self) -> Option<&str> {
        self.text.lines().find_map(|line| line.strip_prefix("# "))
    }
}

pub(super) fn format_of(path: &DocumentPath) -> &'static DocumentFormat {
    layouts::ask(|layout| layout.own_format(path))
        .unwrap_or_else(|| DocumentFormat::for_extension(path.extension()))
}

impl Document {
    /// The innermost feature folder that it lies in, or nothing. Labels start again in each.
    pub fn feature(&self) -> String {
        let folders = LAYOUTS
            .iter()
            .filter_map(|layout| layout.feature_folder(&self.path));
        let innermost = folders.max_by_key(|folder| folder.len());
        innermost.unwrap_or_default().trim_end_matches('/').into()
    }

    pub fn is_archived(&self) -> bool {
        let archive = re!(r"(^|/)archived?/|\.planning/milestones/");
        archive.is_match(&self.path)
    }

    /// An archive may have been replaced, and instructions for agents bind only them.
    pub fn may_promise_behaviour(&self) -> bool {
        !self.is_archived() && self.layout != Layout::AgentInstructions
    }

    pub(super) fn was_named(&self) -> bool {
        self.entered_by == EnteredBy::Named
    }

    /// Whether a statement's lines are those of a converted text, and not of the file.
    pub fn is_converted(&self) -> bool {
        !format_of(&DocumentPath::new(&self.path)).keeps_lines
    }
}

impl Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let way = match self.entered_by {
            EnteredBy::Layout => "found by layout",
            EnteredBy::Named => "named",
        };
        write!(f, "{}: {} {}, ", self.path, self.format, self.genre)?;
        write!(f, "{}, {way}, {}, ", self.layout, self.date)?;
        write!(f, "SHA-256 {}", short_id(&self.sha256))?;
        if !self.discarded.is_empty() {
            write!(f, "; conversion discarded {}", self.discarded.join(", "))?;
        }
        if !self.unread_pages.is_empty() {
            write!(f, "; pages not read: {}", joined(&self.unread_pages, " "))?;
        }
        if let Some(problem) = &self.problem {
            write!(f, "; NOT READ: {problem}")?;
        }
        Ok(())
    }
}
