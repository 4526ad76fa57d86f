//! Drift as findings of an audit.

use rustc_hash::FxHashMap;

use super::Drift;
use crate::audit::rules::{Violation, absent};
use crate::audit::{Evidence, Fact, Proof, Registry};

/// Each takes the place of what `absent` says of the same name, with its statements and evidence.
pub fn add_findings(registry: &mut Registry, all: &[Drift]) {
    let mut findings = Vec::new();
    let mut by_name = FxHashMap::default();
    for drift in all {
        let removal = removal(drift);
        let mut finding = drift.to_finding();
        finding.evidence.push(removal.id.clone());
        registry.evidence.push(removal);
        by_name.insert(drift.name.as_str(), findings.len());
        findings.push(finding);
    }

    let mut by_evidence = FxHashMap::default();
    for item in &registry.evidence {
        if let Some(Fact::Removed { name, .. } | Fact::Undefined { name, .. }) = &item.fact
            && let Some(&index) = by_name.get(&**name).or(by_name.get(last_part(name)))
        {
            by_evidence.insert(&item.id, index);
        }
    }
    for other in std::mem::take(&mut registry.gap.findings) {
        let same_name = other.evidence.iter().find_map(|id| by_evidence.get(id));
        match same_name {
            Some(&index) if absent::RULE.raised(&other) => {
                findings[index].statements.extend(other.statements);
                findings[index].evidence.extend(other.evidence);
            }
            _ => findings.push(other),
        }
    }
    findings.sort_by(|a, b| (a.severity, &a.location).cmp(&(b.severity, &b.location)));
    registry.gap.findings = findings;
}

fn removal(drift: &Drift) -> Evidence {
    let Drift { kind, name, .. } = drift;
    let summary = format!("The {kind} {name} was defined here before the change");
    Evidence::new(Proof::History, &drift.removed_from.path, None, summary)
}

/// `open` in `Pool::open`, and `--force` in `tool sync --force`.
fn last_part(name: &str) -> &str {
    name.rsplit([' ', '.', ':']).next().unwrap_or(name)
}
