//! Rechecks all the searches at once, reading each blob one time for them all.

use std::collections::HashMap;

use super::item::Item;
use super::kinds::search::{CountedSearch, Counts};
use super::reason::Reason;
use super::recheck::RecheckContext;
use crate::error::Result;
use crate::repo::Form;
use crate::search::{Batch, Pattern, Question, tally};

/// Counts each search at its pinned commit and at the target. The items are in the same order.
pub fn recheck(context: &RecheckContext, searches: &[&CountedSearch]) -> Vec<Item> {
    let mut batch = SearchBatch::default();
    let mut positions = Vec::new();
    for search in searches {
        positions.push(batch.add(context, search));
    }
    let patterns = Batch::new(&batch.patterns);
    let answers = tally(context.repo, context.cache, &patterns, &batch.questions);
    let answer = |position: Option<usize>| answers[position?].as_ref().ok();

    let mut items = Vec::new();
    for (search, positions) in searches.iter().zip(positions) {
        items.push(match positions {
            Ok(positions) => {
                let counts = Counts {
                    at_pin: answer(positions.at_pin),
                    literally_at_pin: answer(positions.literally_at_pin),
                    at_target: &answers[positions.at_target],
                };
                search.judge(context, &counts)
            }
            Err(reason) => Item::failing(&search.anchored, reason, search.found(None, None)),
        });
    }
    items
}

/// The questions of many searches, with each distinct pattern compiled once.
#[derive(Default)]
struct SearchBatch<'s> {
    patterns: Vec<Pattern>,
    /// The position in `patterns` of each pattern's text and case.
    compiled: HashMap<(&'s str, bool), Result<usize>>,
    questions: Vec<Question<'s>>,
}

/// Where among the answers a search's [`Counts`] are.
struct Positions {
    at_pin: Option<usize>,
    literally_at_pin: Option<usize>,
    at_target: usize,
}

impl<'s> SearchBatch<'s> {
    fn add(
        &mut self,
        context: &RecheckContext,
        search: &'s CountedSearch,
    ) -> Result<Positions, Reason> {
        if let Some(feature) = search.anchored.ext.unmet_need() {
            return Err(Reason::UnknownFeature(feature));
        }
        let needle = self.compile(search).map_err(Reason::Unreadable)?;
        let mut ask = |scope, snapshot, pinned| {
            self.questions.push(Question {
                needle,
                scope,
                snapshot,
                since: None,
                // At the pin it checks the record, whose count is git's.
                form: if pinned { Form::Stored } else { Form::Content },
                pinned,
            });
            self.questions.len() - 1
        };
        let pin = context.pinned_snapshot(&search.anchor.commit);
        Ok(Positions {
            at_pin: pin.map(|pin| ask(&search.scope, pin, true)),
            literally_at_pin: pin.map(|pin| ask(&search.literal_scope, pin, true)),
            at_target: ask(&search.scope, context.target, false),
        })
    }

    fn compile(&mut self, search: &'s CountedSearch) -> Result<usize> {
        let key = (&*search.anchor.pattern, search.anchor.case_insensitive);
        let position = self.compiled.entry(key).or_insert_with(|| {
            self.patterns.push(search.pattern()?);
            Ok(self.patterns.len() - 1)
        });
        position.clone()
    }
}
