//! Dismissals. Each is a claim that a finding needs no action, and retiring it takes that back.

use std::collections::HashMap;

use crate::audit::{Finding, Registry};
use crate::catalog::{Catalog, Claim, Key, NewVerdict, Ruling};
use crate::error::{Code, Result};
use crate::ops::Workspace;
use crate::ops::evidence::unanchored;

/// On a claim: the id of the finding that it dismisses.
pub(super) const DISMISSES: Key<String> = Key::new("dismisses");

pub fn dismiss(ws: &Workspace, registry: &Registry, id: &str, reason: &str) -> Result<Claim> {
    let finding = find(registry, id)?;
    let statement = format!("This audit finding needs no action: {}", finding.title);
    let mut claim = Claim::draft(&statement);
    claim.tags = vec!["audit:dismissed".into()];
    claim.ext.set(DISMISSES, &finding.id);
    let evidence = unanchored(&format!("audit finding {}", finding.id), reason);
    let auditor = ws.auditor(None)?;

    let (catalog, id) = ws.write(|catalog| {
        let id = catalog.add_claims([claim])?[0];
        let verdict = NewVerdict {
            ruling: Ruling::Supported,
            rationale: reason.into(),
            auditor,
            cites: vec![catalog.attach(id, evidence)?.id],
        };
        catalog.judge(id, verdict)?;
        Ok(id)
    })?;
    catalog.claim(id).cloned()
}

fn find<'r>(registry: &'r Registry, id: &str) -> Result<&'r Finding> {
    let mut findings = registry.findings().into_iter();
    if let Some(finding) = findings.find(|finding| finding.id.eq_ignore_ascii_case(id)) {
        return Ok(finding);
    }
    let message = if registry.gap.dismissed.iter().any(|it| it.id == id) {
        format!("{id} is dismissed already")
    } else {
        format!("{id} is not a finding of this audit")
    };
    Err(Code::NotFound.error(message, "`git claims audit` shows each finding's id."))
}

/// Moves the findings that the catalog dismisses to a list of their own, each with its reason.
pub(super) fn set_aside(registry: &mut Registry, catalog: &Catalog) {
    let reasons = reasons(catalog);
    for findings in [&mut registry.gap.findings, &mut registry.plan.findings] {
        for mut finding in findings.extract_if(.., |it| reasons.contains_key(&it.id)) {
            finding.remark = Some(reasons[&finding.id].into());
            registry.gap.dismissed.push(finding);
        }
    }
    registry.coverage.dismissed = registry.gap.dismissed.len();
}

/// By the id of the finding.
fn reasons(catalog: &Catalog) -> HashMap<String, &str> {
    let mut reasons = HashMap::new();
    for claim in catalog.active_claims() {
        if let Some(finding) = claim.ext.get(DISMISSES) {
            let verdict = claim.verdicts.last();
            reasons.insert(finding, verdict.map_or("", |verdict| &verdict.rationale));
        }
    }
    reasons
}
