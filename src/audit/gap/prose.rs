//! A statement that names nothing takes its state from its tasks and the tests that cite it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::AssessedStatement;
use crate::audit::inventory::{Definition, DefinitionKind, Inventory, Property, component_of};
use crate::audit::plan::{Class, Statement};
use crate::audit::words::{folded, stems};
use crate::audit::{Evidence, Implementation};
use crate::code::FileClass;

/// A word that more components use says nothing of where something is.
const MAX_COMPONENTS_PER_WORD: usize = 50;
/// Shared among the components that use a word. Large, so that whole numbers are exact enough.
const POINTS_PER_WORD: usize = 1000;
/// How many guesses a reader will follow up.
const MAX_GUESSES: usize = 3;

pub(super) struct ProseIndex<'a> {
    /// By the statement's id, as its own names decide it.
    states: HashMap<&'a str, Implementation>,
    /// By each folded label that the test cites.
    tests: HashMap<String, &'a Definition>,
    /// The features that use each folded label.
    features: HashMap<String, HashSet<&'a str>>,
    /// The components whose functions have each stem in their names.
    components: HashMap<String, BTreeSet<&'a str>>,
}

impl<'a> ProseIndex<'a> {
    pub(super) fn new(statements: &[AssessedStatement<'a>], inventory: &'a Inventory) -> Self {
        let mut index = Self {
            states: HashMap::new(),
            tests: HashMap::new(),
            features: HashMap::new(),
            components: HashMap::new(),
        };
        for assessed in statements {
            let statement = assessed.statement;
            index.states.insert(&statement.id, assessed.implementation);
            if let Some(label) = &statement.label {
                let features = index.features.entry(folded(label)).or_default();
                features.insert(&statement.feature);
            }
        }
        for test in inventory.definitions.iter().filter(|it| is_live_test(it)) {
            for label in test.note.split_terminator(',') {
                index.tests.insert(folded(label), test);
            }
        }
        let functions = inventory
            .definitions
            .par_iter()
            .filter(|it| is_product_function(it));
        let stemmed: Vec<_> = functions.map(|it| (it, stems(&it.name))).collect();
        for (function, stems) in stemmed {
            for stem in stems {
                let components = index.components.entry(stem).or_default();
                components.insert(component_of(&function.path));
            }
        }
        index
    }

    pub(super) fn infer(&self, assessed: &mut AssessedStatement) {
        let statement = assessed.statement;
        let mut states = Vec::new();
        for task in &statement.tasks {
            states.extend(self.states.get(task.as_str()).copied());
        }
        if let Some(test) = self.test_citing(statement) {
            states.push(Implementation::Present);
            assessed.citing_test = Some(Evidence::of_definition(test));
        }
        assessed.implementation = Implementation::of_all(states);
        assessed.components = self.likeliest_components(&statement.text);
    }

    fn test_citing(&self, statement: &Statement) -> Option<&'a Definition> {
        if statement.class != Class::Checkable {
            return None;
        }
        // FR-001 in a test's title cannot tell which of several features it means.
        if let Some(label) = statement.label.as_deref().map(folded)
            && self.features[&label].len() == 1
            && let Some(test) = self.tests.get(&label)
        {
            return Some(test);
        }
        let story = folded(statement.story.as_ref()?);
        self.tests.get(&story).copied()
    }

    fn likeliest_components(&self, text: &str) -> Vec<String> {
        let mut scores: BTreeMap<&str, usize> = BTreeMap::new();
        for stem in stems(text) {
            let Some(components) = self.components.get(&stem) else {
                continue;
            };
            if components.len() > MAX_COMPONENTS_PER_WORD {
                continue;
            }
            for component in components {
                *scores.entry(component).or_default() += POINTS_PER_WORD / components.len();
            }
        }
        let mut ranked: Vec<_> = scores.into_iter().collect();
        ranked.sort_by_key(|&(_, score)| Reverse(score));
        ranked.truncate(MAX_GUESSES);
        ranked.into_iter().map(|(name, _)| name.into()).collect()
    }
}

fn is_live_test(definition: &Definition) -> bool {
    definition.kind == DefinitionKind::Test
        && !definition.is(Property::Skipped)
        && !definition.is(Property::NeverCompiled)
}

fn is_product_function(definition: &Definition) -> bool {
    definition.kind == DefinitionKind::Symbol
        && definition.is(Property::Function)
        && FileClass::of(&definition.path) != FileClass::Test
}
