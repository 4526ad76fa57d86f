//! Writes a run's results, and the verdicts that follow from them, into the catalog.

use super::{LinkResult, Run};
use crate::catalog::{
    Catalog, Claim, Evidence, EvidenceId, EvidenceKind, Identities, NewEvidence, NewVerdict,
    RESULT, Ruling, Stance, TestRecord,
};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::evidence::unanchored;
use crate::ops::notice::VerdictNotice;
use crate::suite::TestResult;
use crate::text::{joined, short_id};

/// A rationale names this many tests. The verdict cites them all.
const MAX_NAMED: usize = 5;

/// Attaches each result, unless the same source had the same result last time.
pub fn results(catalog: &mut Catalog, run: &mut Run) -> Result<()> {
    let code = tested_code(run);
    for link in &mut run.links {
        let (result, stance) = match link.result {
            Some(result @ TestResult::Passed) => (result, Stance::Supports),
            Some(result @ TestResult::Failed) => (result, Stance::Refutes),
            Some(TestResult::Skipped) | None => continue,
        };
        let previous = latest_result(catalog.claim(link.claim)?, &link.test);
        if previous.is_some_and(|item| item.stance == stance && ran_same_source(item, link)) {
            continue;
        }
        let mut evidence = NewEvidence {
            kind: EvidenceKind::Test,
            stance,
            supersedes: previous.map(|item| item.id),
            ..unanchored(&link.test, &format!("The test {result} at {code}"))
        };
        let record = TestRecord {
            test: link.test.clone(),
            tokens: link.tokens.clone(),
            commit: run.commit.clone(),
            dirty: run.dirty,
        };
        evidence.ext.set(RESULT, &record);
        link.recorded = Some(catalog.attach(link.claim, evidence)?.id);
    }
    Ok(())
}

/// Judges each linked claim, unless its verdict says as much already.
pub fn verdicts(ws: &Workspace, catalog: &mut Catalog, run: &mut Run, auditor: &str) -> Result<()> {
    let code = tested_code(run);
    for links in run.links.chunk_by(|a, b| a.claim == b.claim) {
        let claim = catalog.claim(links[0].claim)?;
        let Some((ruling, result)) = decide(links) else {
            ws.notify(VerdictNotice::NotAllTestsRan(claim.id));
            continue;
        };
        let deciding = links.iter().filter(|link| link.result == Some(result));
        let tests: Vec<&str> = deciding.map(|link| link.test.as_str()).collect();
        let cited = tests.iter().filter_map(|test| latest_result(claim, test));
        let cites: Vec<EvidenceId> = cited.map(|item| item.id).collect();
        if is_judged(catalog, claim, ruling, &cites) {
            continue;
        }
        let named = joined(tests.iter().take(MAX_NAMED), ", ");
        let verdict = NewVerdict {
            ruling,
            rationale: format!("{named} {result} at {code}"),
            auditor: auditor.into(),
            cites,
        };
        run.verdicts.insert(claim.id, ruling);
        catalog.judge(claim.id, verdict)?;
    }
    Ok(())
}

/// The ruling, and the result that it rests on. One failure refutes. Support takes every test.
fn decide(links: &[LinkResult]) -> Option<(Ruling, TestResult)> {
    let results = || links.iter().map(|link| link.result);
    if results().any(|result| result == Some(TestResult::Failed)) {
        Some((Ruling::Refuted, TestResult::Failed))
    } else if results().all(|result| result == Some(TestResult::Passed)) {
        Some((Ruling::Supported, TestResult::Passed))
    } else {
        None
    }
}

/// Whether the claim's verdict has this ruling, cites all of this evidence, and is not stale.
fn is_judged(catalog: &Catalog, claim: &Claim, ruling: Ruling, cites: &[EvidenceId]) -> bool {
    let Some(last) = claim.verdicts.last() else {
        return false;
    };
    if last.verdict != ruling || !cites.iter().all(|id| last.evidence_ids.contains(id)) {
        return false;
    }
    let staleness = claim.staleness(&Identities::new(catalog), |_| false);
    staleness.is_empty()
}

fn tested_code(run: &Run) -> String {
    let commit = short_id(&run.commit);
    if run.dirty {
        format!("{commit} with uncommitted changes")
    } else {
        commit.into()
    }
}

fn latest_result<'c>(claim: &'c Claim, test: &str) -> Option<&'c Evidence> {
    let is_of_test = |item: &&Evidence| item.ext.get(RESULT).is_some_and(|ran| ran.test == test);
    claim.standing_evidence().filter(is_of_test).last()
}

fn ran_same_source(item: &Evidence, link: &LinkResult) -> bool {
    let record = item.ext.get(RESULT);
    record.is_some_and(|ran| ran.tokens == link.tokens)
}
