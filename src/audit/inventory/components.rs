//! The parts of the repository, and how far each has been verified.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DefinitionKind, Inventory, Property, is_source};
use crate::catalog::vocabulary;
use crate::repo::Scope;
use crate::suite::{Outcome, Projects, SuiteRun, TestResult};

/// Enough for `packages/NAME/src`. Deeper folders would make too many parts to read.
const COMPONENT_DEPTH: usize = 3;
/// So many files have these names that an import of one says nothing about which.
const COMMON_STEMS: [&str; 4] = ["index", "mod", "lib", "main"];

const READ: u8 = 1;
const RUN: u8 = 2;

vocabulary! {
    /// What ties a run to a component.
    Link {
        TestFile = "test-file",
        BuildTarget = "build-target",
        Dependency = "dependency",
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Component {
    /// Its folder.
    pub id: String,
    pub files: usize,
    pub definitions: usize,
    pub tests: usize,
    pub stubs: usize,
    /// Tier 1 is reading; tier 2 is running the declared build and tests.
    pub eligible_tier: u8,
    pub attempted_tier: u8,
    pub achieved_tier: u8,
    pub outcome: Outcome,
    pub link: Option<Link>,
}

impl Component {
    fn new(id: &str) -> Self {
        Self {
            id: id.into(),
            files: 0,
            definitions: 0,
            tests: 0,
            stubs: 0,
            eligible_tier: READ,
            attempted_tier: READ,
            achieved_tier: READ,
            outcome: Outcome::UnrecognizedStack,
            link: None,
        }
    }

    /// `tested` is the worst result of the tests that can be traced to it.
    fn record_run(&mut self, run: &SuiteRun, tested: Option<(Link, TestResult)>) {
        (self.link, self.outcome) = match tested {
            Some((link, TestResult::Passed)) => (Some(link), Outcome::TestsCompleted),
            Some((link, _)) => (Some(link), Outcome::FailingTest),
            None if run.compiled() => (Some(Link::BuildTarget), Outcome::BuildCompleted),
            // What came of other code says nothing about this code.
            None => match run.outcome {
                Outcome::TestsCompleted | Outcome::FailingTest | Outcome::BuildCompleted => {
                    (None, Outcome::Unknown)
                }
                not_run => (None, not_run),
            },
        };
        let is_verified = matches!(
            self.outcome,
            Outcome::TestsCompleted | Outcome::BuildCompleted
        );
        self.eligible_tier = RUN;
        self.attempted_tier = RUN;
        self.achieved_tier = if is_verified { RUN } else { READ };
    }
}

/// A file's folder, cut to a few levels.
pub fn component_of(path: &str) -> &str {
    let last_slash = path.match_indices('/').take(COMPONENT_DEPTH).last();
    last_slash.map_or(".", |(slash, _)| &path[..slash])
}

pub(super) fn find(inventory: &Inventory, scope: &Scope) -> Vec<Component> {
    let projects = Projects::of(&inventory.files);
    let mut components: BTreeMap<&str, Component> = BTreeMap::new();
    for path in &inventory.files {
        if !is_source(path) || !scope.contains(path.as_bytes()) {
            continue;
        }
        let id = component_of(path);
        let component = components.entry(id).or_insert_with(|| Component::new(id));
        component.files += 1;
        if projects.could_run(path) {
            component.eligible_tier = RUN;
            component.outcome = Outcome::NotAttempted;
        }
    }
    for definition in &inventory.definitions {
        let Some(component) = components.get_mut(component_of(&definition.path)) else {
            continue;
        };
        if definition.kind == DefinitionKind::Test {
            component.tests += 1;
        } else {
            component.definitions += 1;
        }
        component.stubs += usize::from(definition.is(Property::Stub));
    }
    components.into_values().collect()
}

impl Inventory {
    /// Raises the components that a run can be traced to. `tested` has the worst result in each
    /// file whose tests ran.
    pub fn attach_run(&mut self, run: &SuiteRun, tested: &BTreeMap<String, TestResult>) {
        let folder = Scope::of([&run.folder]);
        let never_compiled = self
            .definitions
            .iter()
            .filter(|test| test.is(Property::NeverCompiled));
        let dead: BTreeSet<&String> = never_compiled.map(|test| &test.path).collect();
        let mut covered: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for path in &self.files {
            if folder.contains(path.as_bytes()) && run.covers(path) && !dead.contains(path) {
                covered.entry(component_of(path)).or_default().push(path);
            }
        }
        for component in &mut self.components {
            let Some(files) = covered.get(component.id.as_str()) else {
                continue;
            };
            let imports_one = |test: &str| {
                self.imports
                    .get(test)
                    .is_some_and(|words| names_one_of(words, files))
            };
            let traced = match worst_result(tested, |test| files.contains(&test)) {
                Some(result) => Some((Link::TestFile, result)),
                None => worst_result(tested, imports_one).map(|result| (Link::Dependency, result)),
            };
            component.record_run(run, traced);
        }
    }
}

fn worst_result(
    tested: &BTreeMap<String, TestResult>,
    is_wanted: impl Fn(&str) -> bool,
) -> Option<TestResult> {
    let ran = tested
        .iter()
        .filter(|(file, result)| **result != TestResult::Skipped && is_wanted(file));
    ran.map(|(_, result)| *result).min()
}

fn names_one_of(imported_words: &[String], files: &[&str]) -> bool {
    let mut stems = files
        .iter()
        .filter_map(|path| Path::new(path).file_stem()?.to_str());
    stems
        .any(|stem| !COMMON_STEMS.contains(&stem) && imported_words.iter().any(|word| word == stem))
}
