//! The promises that only a reader can decide, from the likeliest to hide a gap.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::tally::Conclusion;
use super::{Assessment, Implementation, Registry};
use crate::audit::inventory::{Definition, DefinitionKind, Property};
use crate::audit::plan::{Class, Genre, Requirement, Statement};
use crate::audit::rules::agreement;
use crate::audit::words::stems;
use crate::audit::{Evidence, Proof};
use crate::catalog::{Place, keep_first};
use crate::code::FileClass;
use crate::code::paths::name_of;

/// How many places a reader will follow up.
const MAX_PLACES: usize = 3;
/// A word that more definitions have says nothing of where something is.
const MAX_DEFINITIONS_PER_WORD: usize = 60;
/// Large, so that dividing it by how common a word is loses little.
const POINTS_PER_WORD: usize = 1000;

pub struct Undecided<'r> {
    pub statement: &'r Statement,
    /// Where its code is likeliest to be.
    pub code: Vec<Place>,
    /// What the audit saw there that is worth a look.
    pub doubt: Option<String>,
    urgency: u32,
}

struct Guesser<'r> {
    evidence: HashMap<&'r String, &'r Evidence>,
    /// By each stem of their names, and of their files' names.
    definitions: HashMap<String, Vec<&'r Definition>>,
    /// By their files: those that cannot run, or that do nothing.
    suspects: HashMap<&'r str, Vec<&'r Definition>>,
    /// The titles of lesser findings, by the statements that they cite.
    remarks: HashMap<&'r String, &'r String>,
}

impl Registry {
    pub fn undecided(&self) -> Vec<Undecided<'_>> {
        let guesser = Guesser::of(self);
        let assessed = self.plan.statements.iter().zip(&self.gap.assessments);
        let mut said = HashSet::new();
        let mut promises = Vec::new();
        for ((statement, assessment), conclusion) in assessed.zip(self.conclusions()) {
            let is_settled = matches!(conclusion, Conclusion::Contradicted | Conclusion::NotDue);
            if is_settled || !is_a_promise(statement) || !said.insert(&statement.text) {
                continue;
            }
            let promise = guesser.guess(statement, assessment);
            // That what a task names exists does not show that it does all that the task says.
            if conclusion == Conclusion::Undecided
                || promise.doubt.is_some()
                || statement.is_ticked()
            {
                promises.push(promise);
            }
        }
        promises.sort_by_key(|promise| Reverse(promise.urgency));
        promises
    }
}

fn is_a_promise(statement: &Statement) -> bool {
    let is_due = statement.class == Class::Checkable || statement.is_ticked();
    is_due && statement.requirement == Requirement::Required && !statement.is_a_pleasantry()
}

/// The points only put promises in order. What kind of promise it is counts for most, then a
/// doubt about its code, then how much of what it names is missing.
fn urgency(statement: &Statement, assessment: &Assessment, has_doubt: bool) -> u32 {
    // Someone has said that a ticked task is done, where a requirement may only be a wish.
    let kind = match (statement.class, statement.genre) {
        (Class::Task, _) if statement.leaves_no_trace() || statement.asks_for_words() => 2,
        (Class::Task, _) => 8,
        _ if statement.is_only_a_step() || statement.is_fragment() => 0,
        _ if statement.label.is_some() || statement.has_keyword() => 5,
        (_, Genre::Specification | Genre::Guide) if !statement.opens_with_code() => 2,
        _ => 0,
    };
    let doubt = if has_doubt { 4 } else { 0 };
    let shortfall = match assessment.implementation {
        Implementation::Absent | Implementation::Partial => 3,
        Implementation::Trace | Implementation::Unknown => 1,
        Implementation::Present => 0,
    };
    kind + doubt + shortfall + u32::from(!statement.archived)
}

/// Why a definition may not do what its name says.
fn suspicion(definition: &Definition) -> Option<&'static str> {
    [
        (Property::Stub, "is a stub"),
        (Property::Unreachable, "is run only by tests, or by nothing"),
        (Property::Idle, "does next to nothing"),
        (Property::Skipped, "is skipped"),
    ]
    .into_iter()
    .find_map(|(property, words)| definition.is(property).then_some(words))
}

impl<'r> Guesser<'r> {
    fn of(registry: &'r Registry) -> Self {
        let mut guesser = Self {
            evidence: registry.evidence.iter().map(|it| (&it.id, it)).collect(),
            definitions: HashMap::new(),
            suspects: HashMap::new(),
            remarks: HashMap::new(),
        };
        for definition in &registry.build.definitions {
            if suspicion(definition).is_some() {
                guesser
                    .suspects
                    .entry(&definition.path)
                    .or_default()
                    .push(definition);
            }
            let is_work =
                ![DefinitionKind::Dependency, DefinitionKind::Test].contains(&definition.kind);
            if is_work && FileClass::of(&definition.path) == FileClass::Product {
                let file = name_of(&definition.path);
                let file = file.split('.').next().unwrap_or_default();
                for stem in stems(&format!("{} {file}", definition.name)) {
                    guesser
                        .definitions
                        .entry(stem)
                        .or_default()
                        .push(definition);
                }
            }
        }
        for finding in registry
            .findings()
            .into_iter()
            .filter(|it| !agreement::RULE.raised(it))
        {
            for statement in &finding.statements {
                guesser.remarks.entry(statement).or_insert(&finding.title);
            }
        }
        guesser
    }

    fn guess(&self, statement: &'r Statement, assessment: &Assessment) -> Undecided<'r> {
        let words = stems(&format!(
            "{} {}",
            statement.text,
            statement.details.join(" ")
        ));
        let named = assessment
            .evidence
            .iter()
            .filter_map(|id| self.evidence.get(id));
        let named = named.filter(|it| [Proof::Code, Proof::File].contains(&it.kind));
        let mut code: Vec<Place> = named.map(|it| it.location.clone()).collect();
        code.retain(|place| FileClass::of(&place.path).is_own_code());
        code.extend(self.by_words(&words));
        keep_first(&mut code);
        code.truncate(MAX_PLACES);

        let remark = self
            .remarks
            .get(&statement.id)
            .map(|title| title.to_string());
        let doubt = remark.or_else(|| code.iter().find_map(|it| self.suspect_at(it, &words)));
        Undecided {
            urgency: urgency(statement, assessment, doubt.is_some()),
            statement,
            code,
            doubt,
        }
    }

    /// A rare word counts for more.
    fn by_words(&self, words: &BTreeSet<String>) -> Vec<Place> {
        let mut scores: HashMap<Place, usize> = HashMap::new();
        let found = words.iter().filter_map(|word| self.definitions.get(word));
        for definitions in found.filter(|it| it.len() <= MAX_DEFINITIONS_PER_WORD) {
            let points = POINTS_PER_WORD / (1 + definitions.len().ilog2() as usize);
            for definition in definitions {
                *scores.entry(definition.place()).or_default() += points;
            }
        }
        let mut ranked = Vec::from_iter(scores);
        ranked.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        ranked
            .into_iter()
            .take(MAX_PLACES)
            .map(|(place, _)| place)
            .collect()
    }

    fn suspect_at(&self, place: &Place, words: &BTreeSet<String>) -> Option<String> {
        let mut suspects = self.suspects.get(place.path.as_str())?.iter();
        let suspect = suspects.find(|it| {
            let is_there = place.lines.is_none_or(|lines| lines.overlaps(it.lines));
            is_there && !stems(&it.name).is_disjoint(words)
        })?;
        Some(format!("{} {}", suspect.name, suspicion(suspect)?))
    }
}
