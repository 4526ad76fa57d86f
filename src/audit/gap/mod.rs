//! Compares the plan with the inventory. It sees those two and the catalog's verdicts, and no file.

pub mod promises;
mod prose;
pub mod shortcuts;
mod stubs;
pub mod test_claims;

use std::collections::{BTreeMap, HashSet};

use rayon::iter::{IntoParallelRefIterator, IntoParallelRefMutIterator, ParallelIterator};

use self::prose::ProseIndex;
use crate::audit::inventory::{Definition, Inventory, component_of};
use crate::audit::plan::{Name, Plan, Role, Statement};
use crate::audit::resolve::{NameIndex, ResolvedName, resolve};
use crate::audit::verify::{Verification, Verifier};
use crate::audit::{Assessment, Evidence, Gap, Implementation, Lookup, rules};
use crate::catalog::{ClaimId, Place, Stamp, keep_first};

/// What a rule about the gap gets to see.
pub struct GapComparison<'a> {
    pub plan: &'a Plan,
    pub inventory: &'a Inventory,
    pub index: NameIndex<'a>,
    /// In the plan's order.
    pub statements: Vec<AssessedStatement<'a>>,
    pub failing_claims: &'a [FailingClaim],
}

/// A statement, with what the repository shows of it.
pub struct AssessedStatement<'a> {
    pub statement: &'a Statement,
    /// The names that could be judged, and the stubs that it claims.
    pub names: Vec<ResolvedName<'a>>,
    /// For a statement that names nothing: a test that cites it.
    citing_test: Option<Evidence>,
    pub implementation: Implementation,
    pub components: Vec<String>,
    pub lookups: Vec<Lookup>,
}

/// A claim in the catalog whose verdict is against it, or out of date.
pub struct FailingClaim {
    pub id: ClaimId,
    pub created_at: Stamp,
    pub statement: String,
    pub place: Place,
    pub failure: ClaimFailure,
    pub is_critical: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClaimFailure {
    Refuted,
    Stale,
}

/// Gives the gap, each piece of evidence that it cites, and what the verification pass did.
pub fn compare(
    plan: &Plan,
    inventory: &Inventory,
    failing_claims: &[FailingClaim],
) -> (Gap, Vec<Evidence>, Verification) {
    let index = NameIndex::new(inventory);
    let comparison = GapComparison {
        plan,
        inventory,
        statements: assess(plan, inventory, &index),
        index,
        failing_claims,
    };
    let (collected, limits) = {
        let verifier = Verifier::new(&comparison);
        (rules::check_gap(&comparison, &verifier), verifier.limits())
    };
    let mut evidence = collected.evidence;
    let mut assessments = Vec::new();
    for mut assessed in comparison.statements {
        if assessed.rests_on_any(&collected.cleared) {
            assessed.implementation = Implementation::Unknown;
        }
        assessments.push(assessed.into_assessment(&mut evidence));
    }
    let gap = Gap {
        assessments,
        findings: collected.findings,
        dismissed: Vec::new(),
        withdrawn: collected.withdrawn,
    };
    let examined = collected.examined;
    let evidence = evidence.into_values().collect();
    (gap, evidence, Verification { examined, limits })
}

fn assess<'a>(
    plan: &'a Plan,
    inventory: &'a Inventory,
    index: &NameIndex<'a>,
) -> Vec<AssessedStatement<'a>> {
    let stubs = stubs::by_claiming_task(plan, inventory);
    let by_names = |statement: &'a Statement| {
        let stubs = stubs.get(statement.id.as_str());
        AssessedStatement::by_names(statement, index, stubs.map_or(&[], Vec::as_slice))
    };
    let mut statements: Vec<_> = plan.statements.par_iter().map(by_names).collect();
    let prose = ProseIndex::new(&statements, inventory);
    statements
        .par_iter_mut()
        .filter(|assessed| assessed.implementation == Implementation::Unknown)
        .for_each(|assessed| prose.infer(assessed));
    statements
}

/// The files and folders that a statement names.
pub fn named_paths(statement: &Statement) -> impl Iterator<Item = &str> {
    let names = statement.names.iter();
    names.filter_map(|named| match &named.name {
        Name::Path { path } => Some(path.as_str()),
        _ => None,
    })
}

impl<'a> GapComparison<'a> {
    /// The names that the plan wants and calls done, each with its statement.
    pub fn promised_names(&self) -> Vec<(&'a Statement, &ResolvedName<'a>)> {
        let mut promised = Vec::new();
        for assessed in &self.statements {
            let statement = assessed.statement;
            if !promises::is_promised(statement) {
                continue;
            }
            for name in &assessed.names {
                if name.role != Role::Unwanted {
                    promised.push((statement, name));
                }
            }
        }
        promised
    }

    /// The ticked tasks that name the file of one of these definitions.
    pub fn ticked_tasks_naming(&self, definitions: &[&Definition]) -> Vec<&'a Statement> {
        let holds_one = |path: &str| definitions.iter().any(|found| found.path == path);
        let statements = self.plan.statements.iter();
        statements
            .filter(|task| task.is_ticked() && named_paths(task).any(holds_one))
            .collect()
    }
}

impl<'a> AssessedStatement<'a> {
    fn by_names(statement: &'a Statement, index: &NameIndex<'a>, stubs: &[&'a Definition]) -> Self {
        let mut names = Vec::new();
        let mut lookups = Vec::new();
        for named in &statement.names {
            for result in resolve(index, statement, named) {
                let outcome = match &result.resolution {
                    Ok(name) => Ok(name.evidence.id.clone()),
                    Err(reason) => Err(*reason),
                };
                lookups.push(Lookup {
                    name: named.name.clone(),
                    part: result.part,
                    outcome,
                });
                if let Ok(name) = result.resolution {
                    names.push(name);
                }
            }
        }
        for stub in stubs {
            names.push(ResolvedName::defined(stub, Role::Subject));
        }

        let mut components = Vec::new();
        for name in names.iter().filter(|name| !name.is_absent()) {
            components.push(component_of(&name.evidence.location.path).to_owned());
        }
        keep_first(&mut components);
        Self {
            statement,
            implementation: Implementation::of_all(names.iter().map(ResolvedName::implementation)),
            names,
            citing_test: None,
            components,
            lookups,
        }
    }

    pub fn evidence(&self) -> impl Iterator<Item = &Evidence> {
        let of_names = self.names.iter().map(|name| &name.evidence);
        of_names.chain(&self.citing_test)
    }

    /// Whether it is one of these statements, or takes its state from one of them.
    fn rests_on_any(&self, ids: &HashSet<String>) -> bool {
        let mut tasks = self.statement.tasks.iter();
        ids.contains(&self.statement.id)
            || (self.names.is_empty() && tasks.any(|it| ids.contains(it)))
    }

    /// Moves its evidence to `store`, and cites it by id.
    fn into_assessment(self, store: &mut BTreeMap<String, Evidence>) -> Assessment {
        let mut cited = Vec::new();
        let of_names = self.names.into_iter().map(|name| name.evidence);
        for item in of_names.chain(self.citing_test) {
            cited.push(item.id.clone());
            store.entry(item.id.clone()).or_insert(item);
        }
        Assessment {
            statement: self.statement.id.clone(),
            implementation: self.implementation,
            evidence: cited,
            components: self.components,
            by_model: false,
            lookups: self.lookups,
        }
    }
}
