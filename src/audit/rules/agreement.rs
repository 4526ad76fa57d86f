//! The rule `agreement`.

use std::collections::{BTreeMap, HashMap};

use super::{Check, Rule, Violation};
use crate::audit::collector::Collector;
use crate::audit::gap::{AssessedStatement, GapComparison};
use crate::audit::plan::{Claimed, Requirement, Role};
use crate::audit::{Finding, Implementation, Severity};
use crate::catalog::Place;

pub static RULE: Rule = Rule {
    id: "agreement",
    severity: Severity::Info,
    summary: "A component has what statements name.",
    documentation: "\
This is no problem: it shows what was checked and found. There is one finding for each component,
with the tier that it reached. At tier 1 the names are defined, which does not show that they work.
A statement counts only if no other finding speaks against it or against those definitions.

For example, \"Implement `list_entries`\" is ticked, and `src` defines that function.",
    needs_decision: false,
    breaks_a_promise: false,
    check: Check::Last(check),
};

fn check<'a>(comparison: &'a GapComparison<'a>, findings: &mut Collector<'a>) {
    let mut by_component: BTreeMap<&str, Vec<&AssessedStatement>> = BTreeMap::new();
    for assessed in &comparison.statements {
        if let Some(component) = assessed.components.first()
            && is_borne_out(assessed)
            && !findings.speaks_against(assessed)
        {
            by_component.entry(component).or_default().push(assessed);
        }
    }
    let mut tiers = HashMap::new();
    for component in &comparison.inventory.components {
        tiers.insert(component.id.as_str(), component.achieved_tier);
    }
    for (component, agreed) in by_component {
        let agreement = ComponentAgreement {
            component,
            statements: agreed.len(),
            tier: tiers.get(component).copied().unwrap_or(1),
        };
        let statements = agreed.iter().map(|assessed| assessed.statement);
        let evidence = agreed.iter().flat_map(|assessed| assessed.evidence());
        findings.report(agreement, statements, evidence);
    }
}

fn is_borne_out(assessed: &AssessedStatement) -> bool {
    let statement = assessed.statement;
    assessed.implementation == Implementation::Present
        && assessed.evidence().next().is_some()
        && statement.requirement != Requirement::Rejected
        && statement.claimed != Claimed::NotStarted
        && statement.names.iter().all(|it| it.role != Role::Unwanted)
}

struct ComponentAgreement<'a> {
    component: &'a str,
    statements: usize,
    tier: u8,
}

impl Violation for ComponentAgreement<'_> {
    fn rule(&self) -> &'static Rule {
        &RULE
    }

    fn cause(&self) -> String {
        self.component.into()
    }

    fn place(&self) -> Place {
        Place {
            path: self.component.into(),
            lines: None,
        }
    }

    fn title(&self) -> String {
        let what = match self.statements {
            1 => "what 1 statement names".into(),
            count => format!("what {count} statements name"),
        };
        let component = match self.component {
            "." => "The root folder",
            folder => folder,
        };
        format!("{component} has {what}, at tier {}", self.tier)
    }

    fn advice(&self) -> String {
        "Nothing to do.".into()
    }

    fn add_details(&self, finding: &mut Finding) {
        finding.tier = self.tier;
    }
}
