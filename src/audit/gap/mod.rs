//! Compares the plan with the build. It sees their results and the catalog's verdicts, and no file.

mod lookup;
mod rules;
mod stubs;

use std::collections::{BTreeMap, HashMap};

use self::lookup::{Index, Sight};
use super::inventory::{DefinitionKind, Inventory, Property, component_of};
use super::plan::{Class, Plan, Role, Statement};
use super::words::{folded, stems};
use super::*;
use crate::catalog::{ClaimId, Place, Stamp};

/// A claim in the catalog that is refuted, or whose verdict is stale.
pub struct Doubt {
    pub claim: ClaimId,
    pub created_at: Stamp,
    pub statement: String,
    pub place: Place,
    pub refuted: bool,
    pub critical: bool,
}

/// Collects findings, one for each cause, and evidence, each piece once.
#[derive(Default)]
struct Ledger {
    findings: BTreeMap<String, Finding>,
    evidence: BTreeMap<String, Evidence>,
}

impl Ledger {
    fn cite(&mut self, evidence: Evidence) -> String {
        self.evidence
            .entry(evidence.id.clone())
            .or_insert(evidence)
            .id
            .clone()
    }

    /// A cause that is known already gains the statement and the evidence, and keeps the higher severity.
    fn report(
        &mut self,
        finding: Finding,
        statement: Option<&Statement>,
        evidence: impl IntoIterator<Item = Evidence>,
    ) -> &mut Finding {
        let cited: Vec<String> = evidence.into_iter().map(|item| self.cite(item)).collect();
        let known = self
            .findings
            .entry(finding.id.clone())
            .or_insert_with(|| finding.clone());
        if finding.severity < known.severity {
            *known = Finding {
                statements: std::mem::take(&mut known.statements),
                evidence: std::mem::take(&mut known.evidence),
                ..finding
            };
        }
        known
            .statements
            .extend(statement.map(|statement| statement.id.clone()));
        known.evidence.extend(cited);
        known
    }
}

pub fn compare(plan: &Plan, reading: &Inventory, doubts: &[Doubt]) -> (Gap, Vec<Evidence>) {
    let (index, mut ledger) = (Index::new(reading), Ledger::default());
    let tied = stubs::tie(plan, reading);
    let mut assessments = Vec::new();
    for statement in &plan.statements {
        let mut sights: Vec<Sight> = statement
            .names
            .iter()
            .flat_map(|named| index.look(statement, named))
            .collect();
        sights.extend(
            tied.get(&statement.id)
                .into_iter()
                .flatten()
                .map(|stub| Sight::of(stub, Role::Subject)),
        );
        sights.retain(|sight| match sight.role {
            Role::Past => false,
            // An example need not exist, unless it is something for users that the repository once had.
            Role::Tentative => {
                sight.state == Implementation::Present
                    || (sight.removed
                        && statement.genre == plan::Genre::Guide
                        && !["symbol", "file"].contains(&sight.noun))
            }
            _ => true,
        });
        rules::statement(&mut ledger, statement, &sights);
        let mut components: Vec<String> = sights
            .iter()
            .filter(|sight| sight.state != Implementation::Absent)
            .map(|sight| component_of(&sight.evidence.location.path).into())
            .collect();
        crate::catalog::keep_first(&mut components);
        let implementation = combined(sights.iter().map(|sight| sight.state));
        let evidence = sights
            .into_iter()
            .map(|sight| ledger.cite(sight.evidence))
            .collect();
        assessments.push(Assessment {
            statement: statement.id.clone(),
            implementation,
            evidence,
            components,
            by_model: false,
        });
    }
    infer_prose(plan, reading, &mut assessments, &mut ledger);
    rules::journeys(&mut ledger, plan);
    rules::code(&mut ledger, plan, reading);
    rules::claims(&mut ledger, doubts);
    rules::agreement(&mut ledger, plan, reading, &assessments);

    let mut findings: Vec<Finding> = ledger.findings.into_values().collect();
    findings
        .iter_mut()
        .flat_map(|finding| [&mut finding.statements, &mut finding.evidence])
        .for_each(crate::catalog::keep_first);
    findings.sort_by(|a, b| (a.severity, &a.location).cmp(&(b.severity, &b.location)));
    (
        Gap {
            assessments,
            findings,
            dismissed: Vec::new(),
        },
        ledger.evidence.into_values().collect(),
    )
}

fn combined(states: impl Iterator<Item = Implementation>) -> Implementation {
    use Implementation::*;
    let join = |a, b| match (a, b) {
        _ if a == b => a,
        (Unknown, other) | (other, Unknown) => other,
        (Present, Trace) | (Trace, Present) => Present,
        (Absent, Trace) | (Trace, Absent) => Trace,
        _ => Partial,
    };
    states.fold(Unknown, join)
}

/// A statement that names nothing takes its state from its tasks and the tests that cite it.
fn infer_prose(
    plan: &Plan,
    reading: &Inventory,
    assessments: &mut [Assessment],
    ledger: &mut Ledger,
) {
    let states: HashMap<&String, Implementation> = plan
        .statements
        .iter()
        .zip(&*assessments)
        .map(|(statement, found)| (&statement.id, found.implementation))
        .collect();
    let live_tests = reading.definitions.iter().filter(|test| {
        test.kind == DefinitionKind::Test
            && !test.is(Property::Skipped)
            && !test.is(Property::NeverCompiled)
    });
    let citing: HashMap<String, _> = live_tests
        .flat_map(|test| {
            test.note
                .split_terminator(',')
                .map(move |label| (folded(label), test))
        })
        .collect();
    let mut features: HashMap<String, std::collections::HashSet<&String>> = HashMap::new();
    for statement in &plan.statements {
        statement.label.iter().for_each(|label| {
            _ = features
                .entry(folded(label))
                .or_default()
                .insert(&statement.feature)
        });
    }
    let mut homes: HashMap<String, std::collections::BTreeSet<&str>> = HashMap::new();
    for definition in reading.definitions.iter().filter(|found| {
        found.kind == DefinitionKind::Symbol
            && found.is(Property::Function)
            && !inventory::is_test_file(&found.path)
    }) {
        stems(&definition.name).into_iter().for_each(|stem| {
            _ = homes
                .entry(stem)
                .or_default()
                .insert(component_of(&definition.path))
        });
    }

    for (statement, found) in plan
        .statements
        .iter()
        .zip(assessments)
        .filter(|(_, found)| found.implementation == Implementation::Unknown)
    {
        // FR-001 in a test's title cannot tell which of several features it means.
        let label = statement
            .label
            .iter()
            .map(|label| folded(label))
            .filter(|label| features[label].len() == 1);
        let test = label
            .chain(statement.story.iter().map(|story| folded(story)))
            .find_map(|label| citing.get(&label))
            .filter(|_| statement.class == Class::Checkable);
        found
            .evidence
            .extend(test.map(|test| ledger.cite(Sight::of(test, Role::Mentioned).evidence)));
        found.implementation = combined(
            statement
                .tasks
                .iter()
                .map(|task| states[task])
                .chain(test.map(|_| Implementation::Present)),
        );
        let mut scores: BTreeMap<&str, usize> = BTreeMap::new();
        for components in stems(&statement.text)
            .iter()
            .filter_map(|stem| homes.get(stem))
            .filter(|components| components.len() <= 50)
        {
            components.iter().for_each(|component| {
                *scores.entry(component).or_default() += 1000 / components.len()
            });
        }
        let mut likeliest: Vec<_> = scores.into_iter().collect();
        likeliest.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
        found.components = likeliest
            .into_iter()
            .take(3)
            .map(|(component, _)| component.into())
            .collect();
    }
}
