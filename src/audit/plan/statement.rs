//! What is read out of a document: statements, aspirations and journeys.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::document::{Document, Genre};
use super::layouts::{self, Shelf};
use super::names::{self, Name, Named};
use crate::audit::words::stable_id;
use crate::catalog::{Lines, Place, vocabulary};

vocabulary! {
    /// A promise about the product, or a piece of work.
    Class { Checkable = "checkable", Task = "task" }
}

vocabulary! {
    /// Whether the plan wants it.
    Requirement {
        Required = "required",
        Optional = "optional",
        Deferred = "deferred",
        Rejected = "rejected",
        Unknown = "unknown",
    }
}

vocabulary! {
    /// What the documents say of its progress. Nothing has checked that.
    Claimed {
        NotStarted = "not-started",
        Underway = "underway",
        DocumentedComplete = "documented-complete",
        NoClaim = "no-claim",
        Unknown = "unknown",
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Statement {
    pub id: String,
    pub text: String,
    /// For a task, each bullet or paragraph under it. Their names are among the task's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
    pub path: String,
    /// For a converted document, in its converted text.
    pub lines: Lines,
    pub class: Class,
    pub requirement: Requirement,
    pub claimed: Claimed,
    pub principle: bool,
    /// The document's own id for it, such as FR-001, which is unique only within its feature.
    pub label: Option<String>,
    pub feature: String,
    pub story: Option<String>,
    /// The labels that it refers to.
    pub cites: Vec<String>,
    /// The tasks that carry it out.
    pub tasks: Vec<String>,
    pub names: Vec<Named>,
    pub genre: Genre,
    pub archived: bool,
    pub by_model: bool,
    /// Only the rules need this and the next. `cached` has to list what is skipped here.
    #[serde(skip)]
    pub stated_value: Option<StatedValue>,
    /// What a heading such as "Requirement: Login" above it calls its requirement.
    #[serde(skip)]
    pub heading: Option<String>,
}

/// The default or the limit that a statement gives to one of its names.
#[derive(Clone, Serialize, Deserialize)]
pub struct StatedValue {
    pub name: Name,
    /// As it is written, with any backticks and its unit.
    pub words: String,
}

impl Statement {
    /// A plain requirement, before its surroundings are taken into account.
    pub fn new(document: &Document, text: &str, lines: Lines) -> Self {
        Self::naming(document, text, lines, names::in_prose(text))
    }

    pub(super) fn naming(document: &Document, text: &str, lines: Lines, names: Vec<Named>) -> Self {
        let claimed = match document.genre {
            Genre::Guide => Claimed::DocumentedComplete,
            _ => Claimed::NoClaim,
        };
        Self {
            id: stable_id("S", &[&document.path, text]),
            text: text.into(),
            details: Vec::new(),
            path: document.path.clone(),
            lines,
            class: Class::Checkable,
            requirement: Requirement::Required,
            claimed,
            principle: false,
            label: None,
            feature: document.feature(),
            story: None,
            cites: Vec::new(),
            tasks: Vec::new(),
            names,
            genre: document.genre,
            archived: document.is_archived(),
            by_model: false,
            stated_value: None,
            heading: None,
        }
    }

    pub fn place(&self) -> Place {
        Place {
            path: self.path.clone(),
            lines: Some(self.lines),
        }
    }

    pub fn is_ticked(&self) -> bool {
        self.class == Class::Task && self.claimed == Claimed::DocumentedComplete
    }

    /// Whether it proposes a change to the specification, and so is meant to differ from it.
    pub fn is_proposal(&self) -> bool {
        self.shelf() == Some(Shelf::Proposed)
    }

    /// Whether its planning tool keeps proposals beside the specification that they amend.
    pub fn is_amended_by_proposals(&self) -> bool {
        self.shelf().is_some()
    }

    pub(super) fn shelf(&self) -> Option<Shelf> {
        layouts::ask(|layout| layout.shelf(&self.path))
    }
}

/// A wish that nothing could show false. It never becomes a finding.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Aspiration {
    pub id: String,
    pub text: String,
    pub path: String,
    pub lines: Lines,
    pub would_be_checkable_with: String,
}

/// A way through the product.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Journey {
    pub id: String,
    pub title: String,
    pub path: String,
    pub lines: Lines,
    /// Ids of statements.
    pub steps: Vec<String>,
}
