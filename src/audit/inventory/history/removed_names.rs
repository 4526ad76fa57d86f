//! The definitions that commits took away.
//!
//! An old version of a file is parsed only if it had a word that today's code lacks, since parsing
//! them all would take several times as long as the rest of the audit.

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::moved::Departures;
use super::{Edits, FileChange, Removal, RemovedKind};
use crate::audit::inventory::traces::{is_live, is_searchable};
use crate::audit::inventory::{DefinitionKind, Inventory, is_source};
use crate::audit::words::{folded, parts};
use crate::code::FileClass;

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
    edits: &'a Edits<'a>,
    inventory: &'a Inventory,
}

/// `budget` is how many bytes may be compared.
pub(super) fn find<'c>(
    edits: &Edits,
    changes: &'c [FileChange],
    inventory: &Inventory,
    mut budget: usize,
) -> RemovedNames<'c> {
    let versions: Vec<&FileChange> = changes.iter().filter(|it| has_old_names(it)).collect();
    let comparer = Comparer { edits, inventory };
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

impl Comparer<'_> {
    fn loss(&self, change: &FileChange, may_parse: bool) -> Loss {
        let edit = self.edits.of(change);
        let mut loss = Loss {
            bytes_compared: edit.old_bytes + edit.new_bytes,
            ..Loss::default()
        };
        if !is_source(&change.path) {
            let scripts = self.edits.lost_scripts(change).into_iter();
            let was = RemovedKind::Definition(DefinitionKind::Script);
            loss.names.extend(scripts.map(|name| (was, name)));
            return loss;
        }
        loss.seemed_defined = edit.seemed_defined;

        let is_product = is_live(&change.path);
        let mut words: Vec<&str> = edit.words.split(' ').collect();
        words.retain(|word| self.is_lost(word, is_product));
        let lost_a_route = || is_product && edit.routes.iter().any(|it| self.lacks_route(it));
        if may_parse && (!words.is_empty() || lost_a_route()) {
            loss.bytes_parsed = edit.old_bytes;
            for (kind, name) in self.edits.old_definitions(change) {
                let is_gone = match kind {
                    DefinitionKind::Route => self.lacks_route(&name),
                    _ => self.is_lost(&name, is_product),
                };
                loss.names
                    .extend(is_gone.then_some((RemovedKind::Definition(kind), name)));
            }
        }
        // A single word is more likely a comment's than a name.
        let names = words.into_iter().filter(|word| parts(word).len() > 1);
        loss.names
            .extend(names.map(|name| (RemovedKind::Word, name.into())));
        loss
    }

    /// A test that still has the word does not keep the product's name alive.
    fn is_lost(&self, word: &str, was_in_product: bool) -> bool {
        let witness = self.inventory.words.in_any_spelling(word);
        witness.is_none_or(|it| was_in_product && !it.is_live) && is_searchable(&folded(word))
    }

    fn lacks_route(&self, route: &str) -> bool {
        !self.inventory.literals.contains_key(route)
    }
}
