//! The parts of the repository, and how far each has been verified.

use super::*;
use crate::suite::{Outcome, SuiteRun, TestResult};

vocabulary! {
    /// What ties a run to a component.
    Link { TestFile = "test-file", BuildTarget = "build-target", Dependency = "dependency" }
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

/// A file's folder, cut to three levels.
pub fn component_of(path: &str) -> &str {
    path.match_indices('/')
        .take(3)
        .last()
        .map_or(".", |(slash, _)| &path[..slash])
}

pub(super) fn is_source(path: &str) -> bool {
    is_readable(path)
        && re!(r"\.(rs|py|[mc]?[jt]sx?|go|c|cc|cpp|java|kt|rb|php|cs|swift|sh)$").is_match(path)
}

pub(super) fn find(reading: &Inventory, scope: &Scope) -> Vec<Component> {
    let manifests = reading.files.iter().filter(|path| {
        re!(r"(^|/)(Cargo\.toml|go\.mod|package\.json|pyproject\.toml|setup\.py|pytest\.ini|test_\w+\.py)$")
            .is_match(path)
    });
    let projects: BTreeSet<&str> = manifests
        .map(|path| {
            if path.ends_with(".py") {
                ""
            } else {
                &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
            }
        })
        .collect();
    let mut components: BTreeMap<&str, Component> = BTreeMap::new();
    for path in reading
        .files
        .iter()
        .filter(|path| is_source(path) && scope.contains(path.as_bytes()))
    {
        let id = component_of(path);
        let new = || Component {
            id: id.into(),
            files: 0,
            definitions: 0,
            tests: 0,
            stubs: 0,
            eligible_tier: 1,
            attempted_tier: 1,
            achieved_tier: 1,
            outcome: Outcome::UnrecognizedStack,
            link: None,
        };
        let component = components.entry(id).or_insert_with(new);
        component.files += 1;
        if Language::of(path).is_some()
            && std::iter::once("")
                .chain(path.match_indices('/').map(|(slash, _)| &path[..=slash]))
                .any(|folder| projects.contains(folder))
        {
            (component.eligible_tier, component.outcome) = (2, Outcome::NotAttempted);
        }
    }
    for definition in &reading.definitions {
        if let Some(component) = components.get_mut(component_of(&definition.path)) {
            *if definition.kind == DefinitionKind::Test {
                &mut component.tests
            } else {
                &mut component.definitions
            } += 1;
            component.stubs += usize::from(definition.is(Property::Stub));
        }
    }
    components.into_values().collect()
}

impl Inventory {
    /// Raises the components that a run can be traced to. `tested` has the worst result in each file whose tests ran.
    pub fn attach_run(&mut self, run: &SuiteRun, tested: &BTreeMap<String, TestResult>) {
        let folder = Scope::of([&run.folder]);
        let is_built = |path: &str| match Language::of(path) {
            Some(Language::Rust) => run.name == "cargo",
            Some(Language::Go) => run.name == "go",
            Some(Language::Python) => run.name == "pytest",
            language => {
                language.is_some_and(Language::is_script)
                    && ["npm", "pnpm", "yarn"].contains(&&run.name[..])
            }
        };
        let dead: BTreeSet<&String> = self
            .definitions
            .iter()
            .filter(|found| found.is(Property::NeverCompiled))
            .map(|found| &found.path)
            .collect();
        for component in &mut self.components {
            let own = self.files.iter().filter(|path| {
                component_of(path) == component.id
                    && folder.contains(path.as_bytes())
                    && is_built(path)
            });
            let files: Vec<&String> = own.filter(|path| !dead.contains(path)).collect();
            if files.is_empty() {
                continue;
            }
            let is_imported = |test: &String| {
                let stem = |path: &&String| {
                    Some(std::path::Path::new(path).file_stem()?.to_str()?.to_owned())
                };
                self.imports.get(test).is_some_and(|imports| {
                    files.iter().filter_map(stem).any(|stem| {
                        imports.contains(&stem)
                            && !["index", "mod", "lib", "main"].contains(&&stem[..])
                    })
                })
            };
            let worst = |wanted: &dyn Fn(&String) -> bool| {
                tested
                    .iter()
                    .filter(|(file, result)| **result != TestResult::Skipped && wanted(file))
                    .map(|(_, result)| *result)
                    .min()
            };
            let by_tests = worst(&|file| files.contains(&file))
                .map(|result| (Link::TestFile, result))
                .or_else(|| worst(&is_imported).map(|result| (Link::Dependency, result)));
            // A compiler takes in the whole package. A build script need not.
            let compiled = ["cargo", "go"].contains(&&run.name[..])
                && run.steps.first().is_some_and(|build| build.exit == Some(0));
            (component.link, component.outcome, component.achieved_tier) = match by_tests {
                Some((link, TestResult::Passed)) => (Some(link), Outcome::TestsCompleted, 2),
                Some((link, _)) => (Some(link), Outcome::FailingTest, 1),
                None if compiled => (Some(Link::BuildTarget), Outcome::BuildCompleted, 2),
                None if matches!(
                    run.outcome,
                    Outcome::TestsCompleted | Outcome::FailingTest | Outcome::BuildCompleted
                ) =>
                {
                    (None, Outcome::Unknown, 1)
                }
                None => (None, run.outcome, 1),
            };
            (component.eligible_tier, component.attempted_tier) = (2, 2);
        }
    }
}
