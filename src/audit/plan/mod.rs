//! What the documents promise. This stage never sees code.
//!
//! 1. [`selection`] picks the documents by their paths, with the help of [`layouts`].
//! 2. [`formats`] turns each into Markdown, and [`blocks`] splits that.
//! 3. [`statements`] reads the blocks, and [`names`] finds what each statement names.
//! 4. [`links`] ties requirements to the tasks that carry them out.

mod blocks;
mod cached;
mod document;
mod formats;
mod hyperlinks;
mod layouts;
mod limits;
mod links;
mod names;
mod path;
mod phrasing;
mod retirements;
mod selection;
mod statement;
mod statements;

use std::collections::HashMap;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::document::{Document, DocumentText, EnteredBy, Genre};
pub use self::hyperlinks::Hyperlink;
pub use self::layouts::{Status, Tracked};
pub use self::limits::{Limit, Measure};
pub use self::names::{Name, Named, Role};
pub use self::phrasing::WordKind;
pub use self::selection::{is_document, is_in_plan, unread_plan_folders};
pub use self::statement::{
    Aspiration, Claimed, Class, Journey, Requirement, StatedValue, Statement,
};
use super::Finding;
use crate::catalog::Place;
use crate::repo::Cache;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub statements: Vec<Statement>,
    pub aspirations: Vec<Aspiration>,
    pub journeys: Vec<Journey>,
    /// Where the plan disagrees with itself, or asks for what it never specifies.
    pub findings: Vec<Finding>,
    /// Only the rules need these.
    #[serde(skip)]
    pub tracked: Vec<Tracked>,
    #[serde(skip)]
    pub hyperlinks: Vec<Hyperlink>,
    /// By the paths of the documents that have one.
    #[serde(skip)]
    pub titles: HashMap<String, String>,
    /// By name, a note that says that some code was taken out of use.
    #[serde(skip)]
    pub retirements: HashMap<String, Place>,
}

impl Plan {
    /// Reads each document, then ties requirements to their tasks. It looks for no findings.
    pub fn read(documents: &[DocumentText], cache: &Cache) -> Self {
        let read = |document| cached::read(cache, document);
        let parts: Vec<Self> = documents.par_iter().map(read).collect();
        let mut plan = Self::default();
        for part in parts {
            plan.statements.extend(part.statements);
            plan.aspirations.extend(part.aspirations);
            plan.journeys.extend(part.journeys);
            plan.hyperlinks.extend(part.hyperlinks);
        }
        plan.retirements = retirements::find(documents);
        let titled = |it: &DocumentText| Some((it.document.path.clone(), it.title()?.into()));
        plan.titles = documents.iter().filter_map(titled).collect();
        layouts::settle(&mut plan, documents);
        links::drop_archived_copies(&mut plan);
        links::link(&mut plan.statements, documents);
        plan
    }
}
