//! Turns an audit's statements into claims, so that `recheck` and the hook keep them true.

mod evidence;
mod faults;
mod searches;
mod verdict;

use std::collections::HashMap;

use self::evidence::EvidenceDrafter;
use self::faults::Faults;
use crate::anchor::Pinner;
use crate::audit::plan::{Class, Genre, Requirement, Role, Statement};
use crate::audit::{Assessment, Registry};
use crate::catalog::{Catalog, Claim, ClaimId, DISMISSES, Key, Ruling};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::claims::set_source;
use crate::text::clipped;

/// On a claim: the id of the statement that it was recorded from.
const STATEMENT: Key<String> = Key::new("audit_statement");
const AUDITOR: &str = "git claims audit";
/// Well within what the catalog takes, even at four bytes to a character.
const MAX_STATEMENT_CHARS: usize = 4000;

pub struct Recorded {
    pub added: Vec<ClaimId>,
    /// Recorded before, and since then broken or mended.
    pub updated: Vec<ClaimId>,
    pub refuted: usize,
}

struct Recorder<'a> {
    registry: &'a Registry,
    pinner: &'a Pinner<'a>,
    faults: &'a Faults<'a>,
    drafter: EvidenceDrafter<'a>,
}

/// What an audit recorded is no evidence for the next one, until a person has judged it.
pub(super) fn is_the_audits_own(claim: &Claim) -> bool {
    let verdict = claim.verdicts.last();
    let is_unjudged = verdict.is_none_or(|verdict| verdict.auditor == AUDITOR);
    claim.ext.has(DISMISSES) || (claim.ext.has(STATEMENT) && is_unjudged)
}

/// Makes a claim of each statement that is promised or done. Reading never makes one supported.
pub fn record(ws: &Workspace, registry: &Registry) -> Result<Recorded> {
    let pinner = ws.pinner()?;
    let faults = Faults::of(registry);
    let recorder = Recorder {
        registry,
        pinner: &pinner,
        faults: &faults,
        drafter: EvidenceDrafter::new(ws, &pinner, &faults, registry),
    };
    let (_, recorded) = ws.write(|catalog| recorder.write(catalog))?;
    Ok(recorded)
}

impl Recorder<'_> {
    fn write(&self, catalog: &mut Catalog) -> Result<Recorded> {
        let known = claims_by_statement(catalog);
        let mut new_claims = Vec::new();
        let mut new_evidence = Vec::new();
        let mut updates = Vec::new();
        let Registry { plan, gap, .. } = self.registry;
        for (statement, assessment) in plan.statements.iter().zip(&gap.assessments) {
            if !is_worth_a_claim(statement, assessment) {
                continue;
            }
            match known.get(&statement.id) {
                None => {
                    new_claims.push(self.claim_for(statement));
                    new_evidence.push(self.drafter.draft_all(assessment));
                }
                Some(&id) if self.is_outdated(catalog.claim(id)?, assessment) => {
                    updates.push((id, self.drafter.draft_all(assessment)));
                }
                Some(_) => {}
            }
        }

        let added = catalog.add_claims(new_claims)?;
        let updated = updates.iter().map(|&(id, _)| id).collect();
        let mut refuted = 0;
        for (id, evidence) in added.iter().copied().zip(new_evidence).chain(updates) {
            if verdict::settle(catalog, id, evidence)? == Some(Ruling::Refuted) {
                refuted += 1;
            }
        }
        Ok(Recorded {
            added,
            updated,
            refuted,
        })
    }

    fn claim_for(&self, statement: &Statement) -> Claim {
        let mut place = statement.place();
        let mut claim = Claim::draft(&clipped(&statement.text, MAX_STATEMENT_CHARS));
        claim.source = Some(place.to_string());
        claim.tags = vec!["audit".into()];
        claim.ext.set(STATEMENT, &statement.id);
        if self.registry.coverage.is_converted(&place.path) {
            place.lines = None;
        }
        // A document outside the repository cannot be pinned, and is still worth its claims.
        set_source(&mut claim, self.pinner.file(&place).ok());
        claim
    }

    /// Whether a claim that an earlier audit recorded has broken since, or been mended.
    fn is_outdated(&self, claim: &Claim, assessment: &Assessment) -> bool {
        if !claim.is_active() || !is_the_audits_own(claim) {
            return false;
        }
        if claim.ruling() != Some(Ruling::Refuted) {
            return !self.faults.refuting(assessment).is_empty();
        }
        // A narrower scope or a setting hides faults, which is not the same as mending them.
        !self.faults.doubts(assessment)
    }
}

fn claims_by_statement(catalog: &Catalog) -> HashMap<String, ClaimId> {
    let mut claims = HashMap::new();
    for claim in &catalog.claims {
        if let Some(statement) = claim.ext.get(STATEMENT) {
            claims.insert(statement, claim.id);
        }
    }
    claims
}

fn is_worth_a_claim(statement: &Statement, assessment: &Assessment) -> bool {
    let is_wanted = matches!(
        statement.requirement,
        Requirement::Required | Requirement::Optional
    );
    let removes_something = statement.names.iter().any(|it| it.role == Role::Unwanted);
    if statement.archived || !is_wanted || removes_something {
        return false;
    }
    match statement.class {
        Class::Task => statement.is_ticked(),
        // A guide's sentence that names nothing of the project's is most likely about other tools.
        Class::Checkable => statement.genre != Genre::Guide || !assessment.evidence.is_empty(),
    }
}
