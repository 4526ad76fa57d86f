//! What the documents promise. This stage never sees code.

mod blocks;
mod convert;
mod corpus;
mod findings;
mod limits;
mod links;
mod names;
mod phrasing;
mod statements;

pub use convert::convert;
pub use corpus::{Document, DocumentText, Genre, is_document, select};
pub use limits::{Limit, Measure};
pub use names::{Name, Named, Role};
pub use phrasing::WordKind;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Finding, Notice};
use crate::catalog::{Lines, Place, vocabulary};

vocabulary! {
    /// A promise about the product, or a piece of work.
    Class { Checkable = "checkable", Task = "task" }
}

vocabulary! {
    /// Whether the plan wants it.
    Requirement { Required = "required", Optional = "optional", Deferred = "deferred", Rejected = "rejected", Unknown = "unknown" }
}

vocabulary! {
    /// What the documents say of its progress. Nothing has checked that.
    Claimed { NotStarted = "not-started", Underway = "underway", DocumentedComplete = "documented-complete", NoClaim = "no-claim", Unknown = "unknown" }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Statement {
    pub id: String,
    pub text: String,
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
}

impl Statement {
    pub fn place(&self) -> Place {
        Place {
            path: self.path.clone(),
            lines: Some(self.lines),
        }
    }

    pub fn is_ticked(&self) -> bool {
        self.class == Class::Task && self.claimed == Claimed::DocumentedComplete
    }

    /// A plain requirement, for a reader other than the built-in one to fill in.
    pub fn new(document: &Document, text: &str, lines: Lines) -> Self {
        Self {
            id: super::stable_id("S", &[&document.path, text]),
            text: text.into(),
            path: document.path.clone(),
            lines,
            class: Class::Checkable,
            requirement: Requirement::Required,
            claimed: if document.genre == Genre::Guide {
                Claimed::DocumentedComplete
            } else {
                Claimed::NoClaim
            },
            principle: false,
            label: None,
            feature: document.feature(),
            story: None,
            cites: Vec::new(),
            tasks: Vec::new(),
            names: names::in_prose(text),
            genre: document.genre,
            archived: document.is_archived(),
            by_model: false,
        }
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

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub statements: Vec<Statement>,
    pub aspirations: Vec<Aspiration>,
    pub journeys: Vec<Journey>,
    /// Where the plan disagrees with itself, or asks for what it never specifies.
    pub findings: Vec<Finding>,
}

impl Plan {
    /// Reads each document, then ties requirements to their tasks. It looks for no findings.
    pub fn read(documents: &[DocumentText]) -> Self {
        let parts: Vec<Self> = documents.par_iter().map(statements::read).collect();
        let mut plan = Self::default();
        for part in parts {
            plan.statements.extend(part.statements);
            plan.aspirations.extend(part.aspirations);
            plan.journeys.extend(part.journeys);
        }
        links::drop_archived_copies(&mut plan);
        links::link(&mut plan.statements, documents);
        plan
    }
}

pub type Source = DocumentText;

pub fn read(sources: &[Source]) -> (Plan, Vec<Notice>) {
    let mut plan = Plan::read(sources);
    plan.findings = findings::find(&plan.statements, sources);
    let notices = sources
        .iter()
        .filter_map(|source| Notice::scan(&source.document.path, &source.text));
    (plan, notices.collect())
}
