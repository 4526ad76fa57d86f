//! The definitions that commits took away.
//!
//! An old version of a file is parsed only if it had a word that today's code lacks, since parsing
//! them all would take several times as long as the rest of the audit.

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::moved::{Departures, seems_to_define};
use super::{FileChange, Removal, RemovedKind};
use crate::audit::inventory::traces::{is_live, is_searchable, tokens};
use crate::audit::inventory::{Definition, DefinitionKind, Inventory, is_source, text_of};
use crate::audit::words::{folded, parts, re};
use crate::code::{FileClass, Outlines, ecosystems, frameworks};
use crate::repo::{ObjectId, Repo};

/// Versions are compared in parallel, and the budgets are looked at after each batch.
const BATCH: usize = 64;
/// Parsing is about this much slower than comparing lines, so it gets that much less to read.
const PARSING_COST: usize = 4;

#[derive(Default)]
pub(super) struct RemovedNames<'c> {
    /// The latest of each name.
    pub removals: Vec<Removal>,
    pub departures: Departures<'c>,
    pub versions_read: usize,
    pub is_complete: bool,
}

/// What one change took out of its file.
#[derive(Default)]
struct Loss {
    names: Vec<(RemovedKind, String)>,
    seemed_defined: Vec<String>,
    bytes_compared: usize,
    bytes_parsed: usize,
}

struct Comparer<'a> {
    repo: &'a Repo,
    outlines: Outlines<'a>,
    inventory: &'a Inventory,
    /// Today's folded words.
    in_live_source: FxHashSet<String>,
    in_other_files: FxHashSet<String>,
}

/// `budget` is how many bytes may be compared.
pub(super) fn find<'c>(
    repo: &Repo,
    changes: &'c [FileChange],
    inventory: &Inventory,
    mut budget: usize,
) -> RemovedNames<'c> {
    let versions: Vec<&FileChange> = changes.iter().filter(|it| has_old_names(it)).collect();
    let comparer = Comparer::new(repo, inventory);
    let mut parsing_budget = budget / PARSING_COST;
    let mut found = RemovedNames::default();
    let mut seen = FxHashSet::default();
    for batch in versions.chunks(BATCH) {
        let compare = |change: &&FileChange| comparer.loss(change, parsing_budget > 0);
        let losses: Vec<Loss> = batch.par_iter().map(compare).collect();
        for (&change, loss) in batch.iter().zip(losses) {
            budget = budget.saturating_sub(loss.bytes_compared);
            parsing_budget = parsing_budget.saturating_sub(loss.bytes_parsed);
            for (was, name) in loss.names {
                if seen.insert((was, name.clone())) {
                    found.removals.push(change.removal(was, name));
                }
            }
            for name in loss.seemed_defined {
                found.departures.entry(name).or_insert(&change.path);
            }
        }
        found.versions_read += batch.len();
        if budget == 0 {
            break;
        }
    }
    found.is_complete = found.versions_read == versions.len() && parsing_budget > 0;
    found
}

fn has_old_names(change: &FileChange) -> bool {
    let has_scripts =
        change.file_name() == "package.json" && FileClass::of(&change.path).is_own_code();
    change.old.is_some() && (has_scripts || is_source(&change.path))
}

impl<'a> Comparer<'a> {
    fn new(repo: &'a Repo, inventory: &'a Inventory) -> Self {
        let live_files: FxHashSet<&String> =
            inventory.files.iter().filter(|it| is_live(it)).collect();
        let mut in_live_source = FxHashSet::default();
        let mut in_other_files = FxHashSet::default();
        for (word, file) in &inventory.words {
            if live_files.contains(file) {
                in_live_source.insert(folded(word));
            } else {
                in_other_files.insert(folded(word));
            }
        }
        Self {
            repo,
            outlines: Outlines::new(repo),
            inventory,
            in_live_source,
            in_other_files,
        }
    }

    fn loss(&self, change: &FileChange, may_parse: bool) -> Loss {
        let (old, new) = (self.text(change.old), self.text(change.new));
        let mut loss = Loss {
            bytes_compared: old.len() + new.len(),
            ..Loss::default()
        };
        if !is_source(&change.path) {
            loss.names = lost_scripts(&change.path, &old, &new);
            return loss;
        }
        let kept: FxHashSet<&str> = new.lines().collect();
        let removed: Vec<&str> = old.lines().filter(|line| !kept.contains(line)).collect();
        let seemed_defined = removed.iter().filter_map(|line| seems_to_define(line));
        loss.seemed_defined = seemed_defined.map(String::from).collect();

        let is_product = is_live(&change.path);
        let mut words: FxHashSet<&str> = removed.iter().flat_map(|line| tokens(line)).collect();
        words.retain(|word| self.is_lost(word, is_product));
        let lost_a_route = || is_product && removed.iter().any(|line| self.has_lost_route(line));
        if may_parse && (!words.is_empty() || lost_a_route()) {
            loss.bytes_parsed = old.len();
            for found in self.definitions(&change.path, &old, is_product) {
                if self.is_gone(&found, is_product) {
                    loss.names
                        .push((RemovedKind::Definition(found.kind), found.name));
                }
            }
        }
        // A single word is more likely a comment's than a name.
        let names = words.into_iter().filter(|word| parts(word).len() > 1);
        loss.names
            .extend(names.map(|name| (RemovedKind::Word, name.into())));
        loss
    }

    fn text(&self, blob: Option<ObjectId>) -> String {
        let text = blob.and_then(|blob| text_of(self.repo, blob));
        text.unwrap_or_default()
    }

    /// A test that still has the word does not keep the product's name alive.
    fn is_lost(&self, word: &str, was_in_product: bool) -> bool {
        let word = folded(word);
        is_searchable(&word)
            && !self.in_live_source.contains(&word)
            && (was_in_product || !self.in_other_files.contains(&word))
    }

    fn has_lost_route(&self, line: &str) -> bool {
        let mut routes = re!(r#"\(["'](/[\w/:{}-]+)["']"#).captures_iter(line);
        routes.any(|route| !self.inventory.literals.contains_key(&route[1]))
    }

    fn is_gone(&self, old: &Definition, was_in_product: bool) -> bool {
        match old.kind {
            DefinitionKind::Route => !self.inventory.literals.contains_key(&old.name),
            _ => self.is_lost(&old.name, was_in_product),
        }
    }

    fn definitions(&self, path: &str, text: &str, is_product: bool) -> Vec<Definition> {
        let Some(source) = self.outlines.read(path, text.as_bytes()) else {
            return Vec::new();
        };
        let mut definitions = Vec::new();
        for found in &source.outline.definitions {
            let kind = DefinitionKind::Symbol;
            definitions.push(Definition::new(kind, found.name(), path, found.lines));
        }
        if is_product {
            let declared = frameworks::declarations(&source.outline).into_iter();
            definitions.extend(declared.map(|it| Definition::declared(it, path)));
        }
        definitions
    }
}

fn lost_scripts(path: &str, old: &str, new: &str) -> Vec<(RemovedKind, String)> {
    let scripts = |text| {
        let declared = ecosystems::declarations(path, text).into_iter();
        let definitions = declared.map(|it| Definition::declared(it, path));
        definitions.filter(|it| it.kind == DefinitionKind::Script)
    };
    let kept: FxHashSet<String> = scripts(new).map(|script| script.name).collect();
    let lost = scripts(old).filter(|script| !kept.contains(&script.name));
    lost.map(|script| (RemovedKind::Definition(script.kind), script.name))
        .collect()
}
