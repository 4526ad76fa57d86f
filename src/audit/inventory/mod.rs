//! What the repository shows. This stage learns that documents exist, and never reads one.

mod components;
mod copied_projects;
mod definition;
mod file;
mod history;
mod hollow_tests;
mod odd_paths;
mod references;
mod scan;
mod shortcuts;
mod stubs;
mod traces;
pub mod untracked;
mod values;
mod wiring;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use serde::{Deserialize, Serialize};

pub use self::components::{Component, component_of};
pub use self::definition::{Definition, DefinitionKind, Property};
use self::file::FileInventory;
use self::history::Past;
pub use self::history::{Removal, RemovedKind};
pub use self::hollow_tests::{Flaw, HollowTests};
use self::odd_paths::OddPaths;
pub use self::references::{BrokenReference, Target};
use self::scan::Scan;
pub use self::shortcuts::{Shortcut, Sign};
pub use self::traces::{is_live, is_searchable};
use self::untracked::UntrackedPaths;
pub use self::values::{GivenValue, Giver};
pub use self::wiring::{DeadCode, UnreadFlag, UnreadSetting, Wiring};
pub use self::words::Words;
use crate::audit::SteeringText;
use crate::code::{Codebase, FileClass, FileId, Reach};
use crate::error::Result;
use crate::repo::{Commit, ObjectId, Repo, Scope, Snapshot};
use crate::syntax::{Language, MAX_SOURCE_BYTES};

#[derive(Default, Serialize, Deserialize)]
pub struct Inventory {
    /// The run that made it.
    pub run: String,
    pub files: BTreeSet<String>,
    pub odd_paths: OddPaths,
    /// Folders with a licence of their own.
    pub copied_projects: BTreeSet<String>,
    /// Files that may hold code, and could not be read.
    pub unread: Vec<String>,
    pub components: Vec<Component>,
    pub definitions: Vec<Definition>,
    pub values: Vec<GivenValue>,
    pub broken_references: Vec<BrokenReference>,
    pub removals: Vec<Removal>,
    pub untracked: Vec<UntrackedPaths>,
    pub words: Words,
    /// Each quoted word outside tests, with one file that has it. Live source comes first.
    pub literals: BTreeMap<String, String>,
    /// For each file with tests, the words in its imports.
    pub imports: BTreeMap<String, Vec<String>>,
    pub wiring: Wiring,
    pub shortcuts: Vec<Shortcut>,
    pub hollow_tests: Vec<HollowTests>,
    pub notices: Vec<SteeringText>,
    pub limits: Vec<String>,
}

/// `tip` is the commit that the snapshot is, or builds on. `documents` are further files that
/// belong to the plan.
pub fn read(
    repo: &Repo,
    snapshot: Snapshot,
    tip: Option<Commit>,
    scope: &Scope,
    documents: &[String],
    run: &str,
) -> Result<Inventory> {
    // Names are looked up in the whole repository: what lies outside a scope is not absent.
    let paths = paths_in(repo, snapshot, &Scope::everything())?;
    let (code, past) = rayon::join(
        || Codebase::read(repo, &paths, documents),
        || Past::read(repo, snapshot, tip),
    );
    let mut inventory = Inventory {
        run: run.into(),
        files: code.paths.clone(),
        untracked: untracked::read(repo, &paths),
        odd_paths: OddPaths::read(repo, snapshot, &paths)?,
        copied_projects: copied_projects::find(&paths),
        unread: code.unread.clone(),
        ..Inventory::default()
    };
    let order = citing_order(&code);
    let (reach, scans) = rayon::join(
        || Reach::of(&code),
        || {
            let scans = Scan::of_all(repo, &code);
            inventory.take_in_scans(&code, &scans, &order);
            scans
        },
    );
    let text_at = |path: &str| {
        let (_, blob) = paths.iter().find(|(other, _)| other == path)?;
        Some(crate::text::decode(&repo.blob(*blob).ok()?).into_owned())
    };
    let untracked = inventory.untracked.clone();
    let (mut broken_references, mut shortcuts, mut hollow_tests) = Default::default();
    rayon::scope(|parallel| {
        parallel.spawn(|_| {
            broken_references = references::find(&code, &reach, &scans, &untracked, &text_at);
        });
        parallel.spawn(|_| shortcuts = shortcuts::find(&code, &reach, &scans));
        parallel.spawn(|_| hollow_tests = hollow_tests::find(&code));
        inventory.take_in_definitions(&code, &reach, &order);
        stubs::mark(&code, &reach, &mut inventory.definitions);
        inventory.wiring = Wiring::of(&code, &reach, &inventory.definitions);
    });
    let source_bytes = code.source_bytes();
    // Freeing it takes a while, and nothing waits for that.
    rayon::spawn(move || drop((code, scans)));
    inventory = Inventory {
        broken_references,
        shortcuts,
        hollow_tests,
        ..inventory
    };
    inventory.components = components::find(&inventory, scope);
    past.add_to(&mut inventory, &paths, source_bytes);
    Ok(inventory)
}

/// The first file that has a name is the one that is cited for it, so live source comes first.
fn citing_order(code: &Codebase) -> Vec<FileId> {
    let mut order = Vec::from_iter(0..code.files.len());
    order.sort_by_cached_key(|&id| {
        let file = &code.files[id];
        let is_test = file.class == FileClass::Test;
        (!is_live(&file.path), file.language.is_none(), is_test)
    });
    order
}

impl Inventory {
    fn take_in_scans(&mut self, code: &Codebase, scans: &[Scan], order: &[FileId]) {
        let files = || order.iter().map(|&id| (&code.files[id], &scans[id]));
        self.words = Words::of(files().map(|(file, scan)| (&*file.path, &*scan.words)));
        for (file, scan) in files() {
            self.notices.extend(scan.steering_text.clone());
            // Its strings name no flag or route that a user could reach.
            if file.is_never_compiled {
                continue;
            }
            for word in &scan.quoted_words {
                if !self.literals.contains_key(word) {
                    self.literals.insert(word.clone(), file.path.clone());
                }
            }
        }
        let given = scans.iter().flat_map(|scan| &scan.values);
        self.values = values::with_constants(given.cloned().collect());
    }

    fn take_in_definitions(&mut self, code: &Codebase, reach: &Reach, order: &[FileId]) {
        let read = |&id: &FileId| {
            FileInventory::read(&code.files[id], |index| reach.is_unreachable(id, index))
        };
        let files: Vec<FileInventory> = order.par_iter().map(read).collect();
        for (&id, file) in order.iter().zip(files) {
            if let Some(imports) = file.test_imports {
                self.imports.insert(code.files[id].path.clone(), imports);
            }
            self.definitions.extend(file.definitions);
        }
    }
}

fn paths_in(repo: &Repo, snapshot: Snapshot, scope: &Scope) -> Result<Vec<(String, ObjectId)>> {
    let files = repo.files(snapshot, scope)?.into_iter();
    Ok(files.map(|(path, blob)| (path.to_string(), blob)).collect())
}

/// The product's source in a scope, each file with its text, for a model to read.
pub fn sources(
    repo: &Repo,
    snapshot: Snapshot,
    scope: &Scope,
    documents: &[String],
) -> Result<Vec<(String, String)>> {
    let mut sources = Vec::new();
    for (path, blob) in paths_in(repo, snapshot, scope)? {
        if is_source(&path)
            && FileClass::of(&path) != FileClass::Test
            && !documents.contains(&path)
            && let Some(text) = text_of(repo, blob)
        {
            sources.push((path, text));
        }
    }
    Ok(sources)
}

/// Whether it is the project's own code, in a language that is read.
fn is_source(path: &str) -> bool {
    Language::of(path).is_some() && FileClass::of(path).is_own_code()
}

/// `None` if the blob is missing, too large, or not UTF-8.
fn text_of(repo: &Repo, blob: ObjectId) -> Option<String> {
    let data = repo
        .blob(blob)
        .ok()
        .filter(|data| data.len() <= MAX_SOURCE_BYTES)?;
    String::from_utf8(data).ok()
}
