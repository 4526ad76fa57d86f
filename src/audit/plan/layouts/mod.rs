//! How each planning tool arranges and writes its documents.
//!
//! To add one, write a file that implements [`Conventions`], give it a word in [`Layout`], and
//! list it in [`LAYOUTS`].

mod agent_instructions;
mod backlog_md;
mod bmad;
mod decision_records;
mod gsd;
mod kiro;
mod openspec;
mod plain;
mod spec_kit;
mod task_master;
mod tracked;

use std::ops::Range;

pub use self::plain::is_named_like_a_plan;
pub use self::tracked::{Status, Tracked};
use super::Plan;
use super::document::{DocumentText, Genre};
use super::formats::DocumentFormat;
use super::path::DocumentPath;
use super::statement::Claimed;
use crate::catalog::vocabulary;

vocabulary! {
    /// The planning tool whose layout a document follows.
    Layout {
        SpecKit = "spec-kit",
        Kiro = "kiro",
        OpenSpec = "openspec",
        Bmad = "bmad",
        Gsd = "gsd",
        TaskMaster = "task-master",
        BacklogMd = "backlog-md",
        AgentInstructions = "agent-instructions",
        DecisionRecords = "decision-records",
        Plain = "plain",
    }
}

/// A document belongs to the first that has a home in its path.
pub static LAYOUTS: &[&dyn Conventions] = &[
    &kiro::Kiro,
    &openspec::OpenSpec,
    &bmad::Bmad,
    &gsd::Gsd,
    &task_master::TaskMaster,
    &backlog_md::BacklogMd,
    &spec_kit::SpecKit,
    &agent_instructions::AgentInstructions,
    &decision_records::DecisionRecords,
    &plain::Plain,
];

/// All that is particular to one layout. Only the first two methods have to be written.
pub trait Conventions: Sync {
    fn layout(&self) -> Layout;

    /// The part of a path that shows a document to be this layout's own, such as `.kiro/`.
    fn home(&self, path: &DocumentPath) -> Option<Range<usize>>;

    // These are asked of the layout that a document belongs to.

    /// Whether the document is read without being named.
    fn includes(&self, _path: &DocumentPath) -> bool {
        true
    }

    /// The genre that a place has in this layout, whatever the file is called.
    fn genre_by_place(&self, _path: &DocumentPath) -> Option<Genre> {
        None
    }

    /// The genre where neither place nor name gives one.
    fn fallback_genre(&self, _path: &DocumentPath, _may_be_guide: bool) -> Genre {
        Genre::Design
    }

    /// Whether a checkbox in such a document stands for work on the product.
    fn has_tasks_in(&self, _genre: Genre) -> bool {
        true
    }

    /// Whether each list item in a document of principles is a principle.
    fn lists_principles(&self) -> bool {
        true
    }

    // These are asked of every layout, in order, about any document. Teams move a tool's files
    // to folders of their own, and copy its notation into documents that they write by hand.

    /// The format of a file that the tool keeps for itself, which is read though it is no prose.
    fn own_format(&self, _path: &DocumentPath) -> Option<&'static DocumentFormat> {
        None
    }

    fn genre_by_name(&self, _path: &DocumentPath) -> Option<Genre> {
        None
    }

    /// The folder, with its final slash, within which labels such as T001 are unique.
    fn feature_folder<'p>(&self, _path: &'p str) -> Option<&'p str> {
        None
    }

    /// For a tool that keeps proposed changes apart from what is built.
    fn shelf(&self, _path: &str) -> Option<Shelf> {
        None
    }

    fn heading_topic(&self, _title: &str, _genre: Genre) -> Option<Topic> {
        None
    }

    /// Whether a paragraph opens a journey, as a heading may.
    fn opens_journey(&self, _paragraph: &str) -> bool {
        false
    }

    /// The label of the story that a heading opens.
    fn story_of_heading(&self, _title: &str) -> Option<String> {
        None
    }

    /// The label of the story that a task says it serves.
    fn story_of_task(&self, _task: &str) -> Option<String> {
        None
    }

    /// The label that a task starts with.
    fn task_label<'t>(&self, _task: &'t str) -> Option<&'t str> {
        None
    }

    /// The label that a numbered item takes from a heading above it.
    fn item_label(&self, _title: &str, _number: u64) -> Option<String> {
        None
    }

    /// The labels of the requirements that a task cites.
    fn cited_labels(&self, _task: &str) -> Vec<String> {
        Vec::new()
    }

    /// The words that the tool leaves in a requirement where it could not decide.
    fn question_marker(&self) -> Option<&'static str> {
        None
    }

    /// What a status file says of each story, by the story's label.
    fn story_progress(&self, _file: &DocumentText) -> Vec<(String, Claimed)> {
        Vec::new()
    }

    // These are given all the documents, once each has been read.

    /// Corrects what reading each document alone, and as any other, gets wrong.
    fn revise(&self, _plan: &mut Plan, _documents: &[DocumentText]) {}

    /// The work whose progress the tool records in two places.
    fn tracked(&self, _documents: &[DocumentText]) -> Vec<Tracked> {
        Vec::new()
    }
}

/// Where a document is kept, in a tool that amends its specification by proposals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    /// It describes what is built.
    Built,
    Proposed,
    /// It is about the project as a whole.
    General,
}

/// What a heading says about the section under it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// Its statements are the steps of a journey.
    Journey,
    /// It lists what is not to be built.
    OutOfScope,
    /// Its requirements held once, and are taken back.
    Withdrawn,
    Future,
    /// What it names is on its way out, or belongs to some other project.
    Past,
    Principles,
    /// The heading itself states a principle.
    Article,
    /// Each of its blocks states a principle.
    Decision,
    /// Its checkboxes are conditions to meet, not work to do.
    Criteria,
    /// It lists what the product does.
    Features,
}

/// The layout that a document belongs to.
pub fn owner(path: &DocumentPath) -> &'static dyn Conventions {
    let is_home = |layout: &&dyn Conventions| layout.home(path).is_some();
    LAYOUTS
        .iter()
        .copied()
        .find(is_home)
        .unwrap_or(&plain::Plain)
}

fn owned_by(layout: Layout, documents: &[DocumentText]) -> impl Iterator<Item = &DocumentText> {
    let is_read = |file: &&DocumentText| file.document.problem.is_none();
    let read = documents.iter().filter(is_read);
    read.filter(move |file| file.document.layout == layout)
}

/// Gives each layout its say on the plan as a whole.
pub fn settle(plan: &mut Plan, documents: &[DocumentText]) {
    for layout in LAYOUTS {
        layout.revise(plan, documents);
        plan.tracked.extend(layout.tracked(documents));
    }
}

/// The first answer that any layout gives.
pub fn ask<T>(question: impl Fn(&dyn Conventions) -> Option<T>) -> Option<T> {
    LAYOUTS.iter().copied().find_map(question)
}

pub fn question_markers() -> impl Iterator<Item = &'static str> {
    LAYOUTS.iter().filter_map(|layout| layout.question_marker())
}
