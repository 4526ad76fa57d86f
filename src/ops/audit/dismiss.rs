//! Dismissals. Each is a claim that a finding needs no action, and retiring it takes that back.

use std::collections::HashMap;

use crate::audit::{Finding, Registry, Severity};
use crate::catalog::{
    Catalog, Claim, ClaimId, DISMISSED_SEVERITY, DISMISSES, NewVerdict, Ruling, Vocabulary,
};
use crate::error::{Code, Result};
use crate::ops::Workspace;
use crate::ops::evidence::unanchored;

struct Dismissal<'c> {
    claim: ClaimId,
    /// It covers the finding up to this severity.
    severity: Severity,
    reason: &'c str,
}

pub fn dismiss(ws: &Workspace, registry: &Registry, id: &str, reason: &str) -> Result<Claim> {
    let finding = find(registry, id)?;
    let statement = format!("This audit finding needs no action: {}", finding.title);
    let mut claim = Claim::draft(&statement);
    claim.tags = vec!["audit:dismissed".into()];
    claim.ext.set(DISMISSES, &finding.id);
    claim
        .ext
        .set(DISMISSED_SEVERITY, &finding.own_severity().to_string());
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
    let has_id = |finding: &Finding| finding.id.eq_ignore_ascii_case(id);
    if let Some(finding) = registry.findings().into_iter().find(|it| has_id(it)) {
        return Ok(finding);
    }
    let message = if registry.gap.dismissed.iter().any(has_id) {
        format!("{id} is dismissed already")
    } else {
        format!("{id} is not a finding of this audit")
    };
    Err(Code::NotFound
        .error(message, "`git claims audit` shows each finding's id.")
        .with_tool_hint("audit shows each finding's id."))
}

/// Moves the findings that the catalog dismisses to a list of their own, each with its reason.
pub(super) fn set_aside(registry: &mut Registry, catalog: &Catalog) {
    let dismissals = dismissals(catalog);
    for findings in [&mut registry.gap.findings, &mut registry.plan.findings] {
        for mut finding in std::mem::take(findings) {
            match dismissals.get(&finding.id) {
                None => findings.push(finding),
                Some(dismissal) if finding.own_severity().exceeds(dismissal.severity) => {
                    let claim = dismissal.claim;
                    finding.add_remark(&format!("{claim} dismissed it when it was less severe."));
                    findings.push(finding);
                }
                Some(dismissal) => {
                    finding.remark = Some(dismissal.reason.into());
                    registry.gap.dismissed.push(finding);
                }
            }
        }
    }
    registry.coverage.dismissed = registry.gap.dismissed.len();
}

/// By the id of the finding. Of several, the one that covers most.
fn dismissals(catalog: &Catalog) -> HashMap<String, Dismissal<'_>> {
    let mut dismissals: HashMap<String, Dismissal> = HashMap::new();
    for claim in catalog.active_claims() {
        let Some(finding) = claim.ext.get(DISMISSES) else {
            continue;
        };
        let stored = claim.ext.get(DISMISSED_SEVERITY);
        let stored = stored.and_then(|word| Severity::read(&word).ok());
        let severity = stored.unwrap_or_else(|| worst_in_first_release(&claim.statement));
        let known = dismissals.get(&finding);
        if known.is_some_and(|known| known.severity.exceeds(severity)) {
            continue;
        }
        let dismissal = Dismissal {
            claim: claim.id,
            severity,
            reason: claim.verdicts.last().map_or("", |it| &it.rationale),
        };
        dismissals.insert(finding, dismissal);
    }
    dismissals
}

/// The first release stored no severity, only the finding's title. This is the worst that it ever
/// gave a finding with such a title. The words are that release's, and so never change.
fn worst_in_first_release(statement: &str) -> Severity {
    let is_stub = statement.contains("` is a stub");
    let is_called = statement.contains("` is a stub, and other code calls it");
    if is_stub && !statement.contains(", but `") {
        Severity::Low
    } else if is_called
        || statement.contains("; it breaks the journey \"")
        || statement.contains(" is refuted: ")
    {
        Severity::High
    } else {
        Severity::Medium
    }
}

#[cfg(test)]
mod tests {
    use super::worst_in_first_release;
    use crate::audit::Severity;

    #[test]
    fn an_old_dismissal_covers_what_its_title_could_have_been() {
        for (title, worst) in [
            ("`pack` is a stub, and other code calls it", Severity::Low),
            ("A task is ticked, but `pack` is a stub", Severity::Medium),
            (
                "The flag `--fast` is documented, but does not exist",
                Severity::Medium,
            ),
            (
                "Task T1 is ticked, but `pack` is a stub, and other code calls it",
                Severity::High,
            ),
            (
                "The flag `--fast` was removed; it breaks the journey \"Start\"",
                Severity::High,
            ),
            ("CLM-0003 is refuted: It is safe", Severity::High),
        ] {
            let statement = format!("This audit finding needs no action: {title}");
            assert_eq!(worst_in_first_release(&statement), worst, "{title}");
        }
    }
}
