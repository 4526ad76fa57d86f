//! What a change takes out of the code while a document goes on naming it.
//!
//! The hook runs this on every commit, so each step costs more than the one before and runs only
//! on what that one left:
//!
//! 1. [`change`] finds the words that each changed file lost.
//! 2. [`removals`] parses the files that lost one, to learn which of those words they defined.
//! 3. [`mentions`] searches the documents for those names.
//! 4. [`survivors`] searches the rest of the source for the names that a document has.
//! 5. [`successors`] looks for what each was renamed to.

mod change;
mod definitions;
mod documents;
mod files;
mod findings;
mod flags;
mod mentions;
mod passages;
mod removals;
mod successors;
mod survivors;
mod words;

use schemars::JsonSchema;
use serde::Serialize;

use self::change::Change;
pub use self::findings::add_findings;
use self::successors::Successors;
use crate::catalog::{Lines, Place, vocabulary};
use crate::code::Outlines;
use crate::error::Result;
use crate::repo::{Repo, Scope, Snapshot};

vocabulary! {
    /// What a name was the name of. The words go into the ids of findings.
    DriftKind {
        Symbol = "symbol",
        Parameter = "parameter",
        Flag = "flag",
        Variable = "variable",
        Setting = "setting",
        Script = "script",
        File = "file",
    }
}

/// A name that the code has lost, and that documents still have.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Drift {
    pub kind: DriftKind,
    pub name: String,
    /// Where it was defined before the change.
    pub removed_from: Place,
    /// What it seems to have been renamed to.
    pub likely_new_name: Option<String>,
    /// The lines of documents that name it. There is at least one.
    pub mentions: Vec<Place>,
}

/// A name as one version of a file defines it.
struct Defined {
    kind: DriftKind,
    /// As a document would write it, so a flag has its dashes.
    name: String,
    /// For a parameter, its function and the type around that. For a script, its runner.
    owners: Vec<String>,
    path: String,
    /// A file has none.
    line: Option<u32>,
}

/// Says of a document's path whether to search it.
pub type DocumentFilter<'f> = &'f (dyn Fn(&str) -> bool + Sync);

/// The drift that going from `old` to `new` causes.
pub fn find(
    repo: &Repo,
    old: Snapshot,
    new: Snapshot,
    documents: DocumentFilter,
) -> Result<Vec<Drift>> {
    let change = Change::read(repo, old, new)?;
    let outlines = Outlines::new(repo);
    let removed = removals::find(repo, &change, &outlines)?;
    let removed = survivors::drop_kept_by_change(removed, &change)?;
    if removed.is_empty() {
        return Ok(Vec::new());
    }
    let files = repo.files(new, &Scope::everything())?;
    let documented = mentions::find(repo, &files, documents, removed)?;
    let gone = survivors::drop_kept_by_source(repo, &files, documented)?;
    if gone.is_empty() {
        return Ok(Vec::new());
    }

    let successors = Successors::read(&change, &outlines, &gone);
    let mut drift = Vec::new();
    for name in gone {
        let successor = successors.of(&name.defined);
        if successor.is_some() || !successors.is_respelled(&name.defined) {
            drift.extend(Drift::of(name, successor));
        }
    }
    drift.sort_by(|a, b| (&a.mentions[0], &a.name).cmp(&(&b.mentions[0], &b.name)));
    Ok(drift)
}

impl Drift {
    /// `None` if each line that has the old name has the new one too, and so tells of the change.
    fn of(documented: mentions::Documented, successor: Option<&str>) -> Option<Self> {
        let mut mentions = Vec::new();
        for mention in documented.mentions {
            if !successor.is_some_and(|name| words::has_name(&mention.context, name)) {
                mentions.push(place(mention.path, Some(mention.line)));
            }
        }
        mentions.dedup();
        let defined = documented.defined;
        (!mentions.is_empty()).then(|| Self {
            kind: defined.kind,
            name: defined.name,
            removed_from: place(defined.path, defined.line),
            likely_new_name: successor.map(str::to_owned),
            mentions,
        })
    }
}

fn place(path: String, line: Option<u32>) -> Place {
    let lines = line.map(Lines::only);
    Place { path, lines }
}
