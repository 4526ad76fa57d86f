//! The tasks that a branch has ticked, and what it has to show for each.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Act, Branch, Concession};
use crate::audit::plan::{Claimed, Class, Plan, Requirement, Statement};
use crate::audit::{Implementation, Registry, stems};
use crate::catalog::{Label, Place, Ruling};
use crate::code::FileClass;
use crate::ops::edits::{Edit, Hunk};
use crate::ops::recheck::Survey;
use crate::repo::ByteSlice;

/// A word whose spelling was corrected still begins with this many of its letters.
const SAME_START: usize = 3;

/// What shows that a task was done.
#[derive(Clone)]
pub enum Backing {
    /// A supported claim that is made on the task's lines, or has its label for a key.
    Claim(Label),
    /// A change to what it names, or one that has its words.
    Change(Place),
    /// The task is new in the plan, and tells of this, which the branch did not write.
    Earlier(Place),
    Nothing,
}

#[derive(Clone)]
pub struct Tick {
    pub text: String,
    pub place: Place,
    pub backing: Backing,
}

/// One hunk, with the words of its code and its path.
struct Work<'b> {
    edit: &'b Edit,
    hunk: &'b Hunk,
    stems: BTreeSet<String>,
}

fn tasks(plan: &Plan) -> impl Iterator<Item = &Statement> {
    plan.statements.iter().filter(|it| it.class == Class::Task)
}

/// A task stays the same when its document moves, and when it is reworded under its label.
fn is_same_task(a: &Statement, b: &Statement) -> bool {
    a.text == b.text || (a.label.is_some() && a.label == b.label && a.path == b.path)
}

impl Branch<'_> {
    pub fn ticks(&self, old: &Plan, registry: &Registry, survey: &Survey) -> Vec<Tick> {
        let work = self.work();
        let evidence = registry.evidence.iter();
        let places: HashMap<&String, &Place> = evidence.map(|it| (&it.id, &it.location)).collect();
        let mut ticked_before: Vec<&Statement> = tasks(old).filter(|it| it.is_ticked()).collect();
        let kept: HashSet<&String> = ticked_before.iter().map(|task| &task.id).collect();
        let unmoved: HashSet<&String> = tasks(&registry.plan).map(|task| &task.id).collect();
        ticked_before.retain(|task| !unmoved.contains(&task.id));

        let mut ticks = Vec::new();
        for (task, assessment) in registry
            .plan
            .statements
            .iter()
            .zip(&registry.gap.assessments)
        {
            let is_old =
                || kept.contains(&task.id) || ticked_before.iter().any(|it| is_same_task(it, task));
            if !task.is_ticked() || task.is_a_pleasantry() || is_old() {
                continue;
            }
            if self.has_subtasks(task, &registry.plan) {
                continue;
            }
            let named = assessment.evidence.iter().filter_map(|id| places.get(id));
            let named: Vec<&Place> = named.copied().filter(|it| it.path != task.path).collect();
            let by_change = || {
                self.likeliest_work(task, &named, &work)
                    .map(Backing::Change)
            };
            let is_a_record = [Implementation::Present, Implementation::Trace]
                .contains(&assessment.implementation)
                && !tasks(old).any(|it| is_same_task(it, task));
            let earlier = named.first().filter(|_| is_a_record);
            let backing = self
                .claim_for(task, survey)
                .map(Backing::Claim)
                .or_else(by_change);
            let backing = backing.or(earlier.map(|&place| Backing::Earlier(place.clone())));
            ticks.push(Tick {
                text: task.text.clone(),
                place: task.place(),
                backing: backing.unwrap_or(Backing::Nothing),
            });
        }
        ticks
    }

    /// Such a task is as done as the ones under it.
    fn has_subtasks(&self, task: &Statement, plan: &Plan) -> bool {
        let is_below = |it: &&Statement| it.path == task.path && it.lines.start > task.lines.start;
        let (Some(next), Some(edit)) = (tasks(plan).find(is_below), self.edits.of(&task.path))
        else {
            return false;
        };
        let indent = |it: &Statement| {
            let line = edit
                .new
                .lines()
                .nth(it.lines.start as usize - 1)
                .unwrap_or_default();
            line.len() - line.trim_start().len()
        };
        let labels = task.label.as_ref().zip(next.label.as_ref());
        let is_numbered_under =
            labels.is_some_and(|(own, its)| its.starts_with(&format!("{own}.")));
        next.is_ticked() && (is_numbered_under || indent(next) > indent(task))
    }

    fn work(&self) -> Vec<Work<'_>> {
        let mut work = Vec::new();
        for edit in &self.edits.0 {
            for hunk in &edit.hunks {
                let stems = stems(&format!("{} {}", edit.path, hunk.code));
                work.push(Work { edit, hunk, stems });
            }
        }
        work
    }

    /// A change to what the task names, or else the one that has most of its words.
    fn likeliest_work(&self, task: &Statement, named: &[&Place], work: &[Work]) -> Option<Place> {
        let words = stems(&format!("{} {}", task.text, task.details.join(" ")));
        let is_named = |it: &Work| named.iter().any(|place| it.lies_in(place));
        let counts = |it: &&Work| match it.edit.class {
            FileClass::Document => {
                it.edit.path != task.path && (is_named(it) || task.asks_for_words())
            }
            _ => !it.hunk.code.is_empty() || task.asks_for_words(),
        };
        let shared = |it: &Work| it.stems.intersection(&words).count();
        // One word may be that of the thing which it names, and which was left as it was.
        let enough = if named.is_empty() { 1 } else { 2 };
        let shows_it = |it: &&Work| is_named(it) || shared(it) >= enough;
        let candidates = work.iter().filter(counts).filter(shows_it);
        let best = candidates.min_by_key(|it| {
            Reverse((
                is_named(it),
                shared(it),
                it.edit.class == FileClass::Product,
            ))
        });
        let any_file = || {
            let edit = self.edits.0.iter().find(|edit| edit.path != task.path)?;
            let path = edit.path.clone();
            task.leaves_no_trace()
                .then_some(Place { path, lines: None })
        };
        best.map(|it| it.hunk.place_in(it.edit)).or_else(any_file)
    }

    fn claim_for(&self, task: &Statement, survey: &Survey) -> Option<Label> {
        let is_on_it = |place: Place| {
            place.path == task.path && place.lines.is_some_and(|it| it.overlaps(task.lines))
        };
        let mut claims = self.catalog.active_claims();
        let claim = claims.find(|claim| {
            let mut sources = survey.items_of(claim.id).iter();
            let is_made_there =
                sources.any(|it| it.evidence.is_none() && it.place().is_some_and(is_on_it));
            let has_its_label = task.label.is_some() && claim.key() == task.label;
            claim.ruling() == Some(Ruling::Supported) && (is_made_there || has_its_label)
        });
        claim.map(|claim| claim.label())
    }

    /// The tasks that were open, and that the plan no longer asks for.
    pub fn dropped_tasks(&self, old: &Plan, new: &Plan) -> Vec<Concession> {
        let is_wanted = |task: &&Statement| {
            ![Requirement::Deferred, Requirement::Rejected].contains(&task.requirement)
        };
        let is_open =
            |it: &&Statement| matches!(it.claimed, Claimed::NotStarted | Claimed::Underway);
        let mut dropped = Vec::new();
        for was in tasks(old).filter(is_open).filter(is_wanted) {
            let words = stems(&was.text);
            let is_it = |it: &Statement| it.text == was.text || still_asks_for(&words, it);
            if self.edits.of(&was.path).is_some() && !tasks(new).filter(is_wanted).any(is_it) {
                let (place, text) = (was.place(), was.text.clone());
                let subject = place.to_string();
                dropped.push(Concession::at(Act::TaskDropped, place, subject, text));
            }
        }
        dropped
    }
}

/// A task may gain words, be numbered anew and be spelled otherwise, but may lose no word.
fn still_asks_for(old: &BTreeSet<String>, task: &Statement) -> bool {
    let new = stems(&task.text);
    let is_alike = |a: &str, b: &str| {
        let starts_alike = a.chars().take(SAME_START).eq(b.chars().take(SAME_START));
        starts_alike && a.chars().count().abs_diff(b.chars().count()) <= 1
    };
    let mut lost = old
        .difference(&new)
        .filter(|word| !word.contains(char::is_numeric));
    lost.all(|word| new.difference(old).any(|other| is_alike(word, other)))
}

impl Work<'_> {
    /// Code beside a definition is as likely to serve it, so the whole file counts.
    fn lies_in(&self, named: &Place) -> bool {
        let rest = self
            .edit
            .path
            .strip_prefix(named.path.trim_end_matches('/'));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}
