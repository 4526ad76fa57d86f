//! What the repository shows. This stage learns that documents exist, and never reads one.

mod code;
mod components;
mod history;
mod interface;
mod manifests;
mod stubs;

use std::collections::{BTreeMap, BTreeSet};

pub use components::{Component, component_of};
pub use history::Removal;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Notice;
use super::words::{parts, re};
use crate::catalog::{Lines, Place, vocabulary};
use crate::code::FileClass;
use crate::error::Result;
use crate::progress::Progress;
use crate::repo::{Commit, ObjectId, Repo, Scope, Snapshot};
use crate::syntax::{Language, MAX_SOURCE_BYTES};

vocabulary! {
    /// What a definition defines.
    DefinitionKind {
        Symbol = "symbol",
        Test = "test",
        Program = "program",
        Subcommand = "subcommand",
        Flag = "flag",
        Route = "route",
        Variable = "variable",
        Script = "script",
        Dependency = "dependency",
    }
}

vocabulary! {
    /// Something to know about a definition. A group has subcommands of its own; an open one also takes any other word.
    Property { Function = "function", Stub = "stub", Called = "called", Skipped = "skipped", NeverCompiled = "never-compiled", Group = "group", Open = "open" }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Definition {
    pub kind: DefinitionKind,
    pub name: String,
    /// The types, modules or suites around it; a route's method; a script's runner.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<String>,
    /// Aliases, and the name as documents may write it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spellings: Vec<String>,
    pub path: String,
    pub lines: Lines,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub traits: BTreeSet<Property>,
    /// A stub's own comment, or the requirements and stories that a test cites.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// The file that it was moved from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<String>,
}

impl Definition {
    fn new(kind: DefinitionKind, name: &str, path: &str, lines: Lines) -> Self {
        let (within, spellings, traits, note, moved_from) = Default::default();
        Self {
            kind,
            name: name.into(),
            within,
            spellings,
            path: path.into(),
            lines,
            traits,
            note,
            moved_from,
        }
    }

    pub fn is(&self, wanted: Property) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn place(&self) -> Place {
        Place {
            path: self.path.clone(),
            lines: Some(self.lines),
        }
    }
}

/// What one file holds.
#[derive(Default)]
struct Facts {
    definitions: Vec<Definition>,
    /// How often each identifier occurs, also in comments.
    words: std::collections::HashMap<String, usize>,
    /// String literals that are one word, such as a flag's name.
    literals: Vec<String>,
    /// Rust's `mod` declarations, and the files that attributes and manifests name.
    modules: Vec<String>,
    imports: Vec<String>,
    notice: Option<Notice>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Inventory {
    /// The run that made it.
    pub run: String,
    pub files: BTreeSet<String>,
    pub components: Vec<Component>,
    pub definitions: Vec<Definition>,
    pub removals: Vec<Removal>,
    /// Each identifier, with one file that has it. Source outside tests comes first.
    pub words: BTreeMap<String, String>,
    pub literals: BTreeMap<String, String>,
    /// For each test file, the last name of each thing that it imports.
    pub imports: BTreeMap<String, Vec<String>>,
    pub notices: Vec<Notice>,
    pub limits: Vec<String>,
}

pub fn is_test_file(path: &str) -> bool {
    FileClass::of(path) == FileClass::Test
}

/// The files that this stage reads.
pub fn is_readable(path: &str) -> bool {
    FileClass::of(path).is_own_code()
}

/// `tip` is the commit that the snapshot is, or builds on. `documents` are further files that belong to the plan.
pub fn read(
    repo: &Repo,
    snapshot: Snapshot,
    tip: Option<Commit>,
    scope: &Scope,
    documents: &[String],
    run: &str,
) -> Result<Inventory> {
    // Names are looked up in the whole repository: what lies outside a scope is not absent.
    let files: Vec<(String, ObjectId)> = repo
        .files(snapshot, &Scope::everything())?
        .into_iter()
        .map(|(path, blob)| (path.to_string(), blob))
        .collect();
    let wanted: Vec<_> = files
        .iter()
        .filter(|(path, _)| is_readable(path) && !documents.contains(path))
        .collect();
    let progress = Progress::new("Reading code", wanted.len());
    let read = |(path, blob): &&(String, ObjectId)| {
        progress.step();
        let data = match repo.blob(*blob) {
            Err(error) if error.code == crate::error::Code::MissingObject => {
                return Err(error.within(path));
            }
            data => data.ok().filter(|data| data.len() <= MAX_SOURCE_BYTES),
        };
        Ok(data.map(|data| {
            (
                data.len(),
                if data[..data.len().min(8000)].contains(&0) {
                    Facts::default()
                } else {
                    code::read(path, &String::from_utf8_lossy(&data))
                },
            )
        }))
    };
    let facts: Vec<Option<(usize, Facts)>> = wanted.par_iter().map(read).collect::<Result<_>>()?;
    drop(progress);

    let mut reading = Inventory {
        run: run.into(),
        files: files.iter().map(|(path, _)| path.clone()).collect(),
        ..Inventory::default()
    };
    let unread: Vec<&str> = wanted
        .iter()
        .zip(&facts)
        .filter(|((path, _), facts)| facts.is_none() && Language::of(path).is_some())
        .map(|((path, _), _)| &path[..])
        .collect();
    reading.limits.extend((!unread.is_empty()).then(|| {
        format!(
            "These source files are too large, or unreadable: {}",
            unread.join(" ")
        )
    }));
    let mut facts: Vec<(&String, usize, Facts)> = wanted
        .iter()
        .zip(facts)
        .filter_map(|((path, _), facts)| facts.map(|(size, facts)| (path, size, facts)))
        .collect();
    let source_bytes = facts
        .iter()
        .filter(|(path, ..)| Language::of(path).is_some())
        .map(|(_, size, _)| size)
        .sum();
    facts.sort_by_cached_key(|(path, ..)| (Language::of(path).is_none(), is_test_file(path)));
    stubs::mark_called(&mut facts);
    stubs::mark_never_compiled(&mut facts);

    let mut words = std::collections::HashMap::new();
    for (path, _, facts) in facts {
        facts
            .words
            .into_keys()
            .for_each(|word| _ = words.entry(word).or_insert(path));
        facts
            .literals
            .into_iter()
            .filter(|_| !is_test_file(path))
            .for_each(|literal| {
                _ = reading
                    .literals
                    .entry(literal)
                    .or_insert_with(|| path.clone())
            });
        reading.imports.extend(
            facts
                .definitions
                .iter()
                .any(|found| found.kind == DefinitionKind::Test)
                .then(|| (path.clone(), facts.imports)),
        );
        reading.definitions.extend(facts.definitions);
        reading.notices.extend(facts.notice);
    }
    reading.words = words
        .into_iter()
        .map(|(word, path)| (word, path.clone()))
        .collect();
    for definition in reading.definitions.iter_mut().filter(|definition| {
        matches!(
            definition.kind,
            DefinitionKind::Subcommand | DefinitionKind::Dependency
        )
    }) {
        definition.spellings.extend(
            Some(parts(&definition.name).join("_")).filter(|other| *other != definition.name),
        );
    }
    reading.components = components::find(&reading, scope);
    history::read(repo, snapshot, tip, source_bytes, &mut reading);
    Ok(reading)
}

/// The product's source in a scope, each file with its text, for a model to read.
pub fn sources(
    repo: &Repo,
    snapshot: Snapshot,
    scope: &Scope,
    documents: &[String],
) -> Result<Vec<(String, String)>> {
    let files = repo
        .files(snapshot, scope)?
        .into_iter()
        .map(|(path, blob)| (path.to_string(), blob));
    let wanted = files.filter(|(path, _)| {
        components::is_source(path) && !is_test_file(path) && !documents.contains(path)
    });
    let text = |blob| {
        repo.blob(blob)
            .ok()
            .filter(|data| data.len() <= MAX_SOURCE_BYTES)
            .and_then(|data| String::from_utf8(data).ok())
    };
    Ok(wanted
        .filter_map(|(path, blob)| Some((path, text(blob)?)))
        .collect())
}
