//! Writes a run's results, and the verdicts that follow from them, into the catalog.

use std::collections::BTreeSet;
use std::time::Duration;

use super::links::Unproven;
use super::{Challenge, LinkResult, Run, Tested};
use crate::anchor::link_name;
use crate::catalog::{
    Catalog, Claim, Evidence, EvidenceId, EvidenceKind, Identities, NewEvidence, NewVerdict,
    RESULT, Ruling, Stamp, Stance, TEST, TestRecord,
};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::evidence::{latest_version, unanchored, withdrawal};
use crate::ops::notice::VerdictNotice;
use crate::ops::verdict::with_verdicts;
use crate::repo::Repo;
use crate::suite::TestResult;
use crate::text::{joined, short_id};

/// A rationale names this many tests. The verdict cites them all.
const MAX_NAMED: usize = 5;
/// A file's time comes from a clock that may lag ours by one tick of the kernel.
const FILE_CLOCK_LAG: Duration = Duration::from_millis(10);

/// Whether the catalog has to be opened for writing.
pub fn may_change(catalog: &Catalog, link: &LinkResult) -> bool {
    let ends_a_pass = |claim| pass_ended_by(link, claim).is_some();
    link.reason.is_none() || catalog.get(link.claim).is_some_and(ends_a_pass)
}

/// Attaches each result that is news, and withdraws the pass of each test that no longer runs.
pub fn results(
    ws: &Workspace,
    catalog: &mut Catalog,
    run: &mut Run,
    tested: &Tested,
) -> Result<()> {
    let code = tested_code(run);
    for link in &mut run.links {
        let claim = catalog.claim(link.claim)?;
        let last_record = last_record(claim, &link.test);
        let is_older = last_record.is_some_and(|it| tested.may_predate(&ws.repo, &it));
        let previous = latest_result(claim, &link.test);
        let was_passing = previous.is_some_and(|item| item.stance == Stance::Supports);
        let evidence = match link.result.filter(|_| link.reason.is_none()) {
            None => pass_ended_by(link, claim)
                .filter(|_| !is_older)
                .map(|pass| withdrawal(pass, &why_withdrawn(link, &code))),
            Some(TestResult::Passed) if is_older && !was_passing => {
                link.reason = Some(Unproven::OlderCode);
                None
            }
            Some(TestResult::Passed) if is_reported_before_failure(link, previous) => {
                link.reason = Some(Unproven::ReportBeforeFailure);
                None
            }
            Some(TestResult::Passed) if !failing_rows(link, previous).is_empty() => {
                link.reason = Some(Unproven::FailureNotRetried);
                None
            }
            Some(result) => news(&ws.repo, claim, link, result, previous, tested, &code),
        };
        if let Some(evidence) = evidence {
            link.recorded = Some(catalog.attach(link.claim, evidence)?.id);
        }
    }
    Ok(())
}

fn is_reported_before_failure(link: &LinkResult, previous: Option<&Evidence>) -> bool {
    let failure = previous.filter(|item| item.stance == Stance::Refutes);
    let written = link
        .reported_at
        .and_then(|time| Stamp::of(time.checked_add(FILE_CLOCK_LAG)?));
    failure
        .zip(written)
        .is_some_and(|(failure, written)| written < failure.recorded_at)
}

/// The evidence for a pass or a failure, unless the same source had the same result last time.
///
/// A failure of other code is news, or a pass from between the two could take its place.
fn news(
    repo: &Repo,
    claim: &Claim,
    link: &LinkResult,
    result: TestResult,
    previous: Option<&Evidence>,
    tested: &Tested,
    code: &str,
) -> Option<NewEvidence> {
    let stance = match result {
        TestResult::Passed => Stance::Supports,
        TestResult::Failed => Stance::Refutes,
        TestResult::Skipped => return None,
    };
    let failing = failing_rows(link, previous);
    let is_failure = stance == Stance::Refutes;
    let is_same = |item: &Evidence| {
        let is_same_code = || {
            item.ext
                .get(RESULT)
                .is_some_and(|ran| tested.is_unchanged_since(repo, &ran))
        };
        item.stance == stance && ran_same_source(item, link) && (!is_failure || is_same_code())
    };
    let catches = link.challenge == Some(Challenge::Caught);
    let caught_before = previous.is_some_and(|item| claim.has_caught_a_break(item));
    let is_challenge_news = match link.challenge {
        Some(Challenge::Caught | Challenge::Survived) => catches != caught_before,
        Some(Challenge::Untried) | None => false,
    };
    if previous.is_some_and(is_same)
        && !is_challenge_news
        && failing.is_subset(&known_failing_rows(link, previous))
    {
        return None;
    }
    let mut evidence = NewEvidence {
        kind: EvidenceKind::Test,
        stance,
        supersedes: previous.map(|item| item.id),
        ..unanchored(&link.test, &format!("The test {result} at {code}"))
    };
    let record = TestRecord {
        test: link.test.clone(),
        tokens: link.source.tokens.clone(),
        commit: tested.commit.to_string(),
        dirty: tested.dirty,
        forced: link.source.is_in_skipped_group,
        failing,
        code: is_failure.then(|| tested.digest.clone()),
        caught: catches.then(|| joined(&link.breaks, "")),
    };
    evidence.ext.set(RESULT, &record);
    Some(evidence)
}

/// The rows that the last result left failing, unless the test has changed since.
fn known_failing_rows(link: &LinkResult, previous: Option<&Evidence>) -> BTreeSet<String> {
    let record = previous.and_then(|item| item.ext.get(RESULT));
    let record = record.filter(|ran| ran.tokens == link.source.tokens);
    record.map(|ran| ran.failing).unwrap_or_default()
}

fn failing_rows(link: &LinkResult, previous: Option<&Evidence>) -> BTreeSet<String> {
    let before = known_failing_rows(link, previous);
    link.rows.failing(&before, link.is_of_whole_run)
}

/// The standing pass of a test that was skipped, is in doubt, or had no result in a whole run.
fn pass_ended_by(link: &LinkResult, claim: &Claim) -> Option<EvidenceId> {
    let pass = latest_result(claim, &link.test).filter(|item| item.stance == Stance::Supports)?;
    // It passed with the same mark, as `#[ignore]` allows with a flag. So the skip is no news.
    let is_marked = link.source.skips_itself || link.source.is_in_skipped_group;
    let is_ended = match link.reason {
        Some(Unproven::Skipped) => !(is_marked && ran_same_source(pass, link)),
        Some(Unproven::NotReported | Unproven::OnlyExitStatus) => link.is_of_whole_run,
        Some(Unproven::BesideError) => true,
        _ => false,
    };
    is_ended.then_some(pass.id)
}

fn why_withdrawn(link: &LinkResult, code: &str) -> String {
    match link.result {
        Some(TestResult::Passed) => format!("An error outside any test arose at {code}"),
        Some(_) => format!("The test was skipped at {code}"),
        None => format!("A whole run gave the test no result at {code}"),
    }
}

/// A new result is new evidence, even if it only adds that a break was caught.
pub fn warn_of_stale_verdicts(ws: &Workspace, catalog: &Catalog, run: &Run) {
    let recorded = run.links.iter().filter(|link| link.recorded.is_some());
    let claims = with_verdicts(catalog, recorded.map(|link| link.claim));
    if !claims.is_empty() {
        ws.notify(VerdictNotice::PredatesResults(claims));
    }
}

/// Judges each linked claim, unless its verdict says as much already.
pub fn verdicts(ws: &Workspace, catalog: &mut Catalog, run: &mut Run, auditor: &str) -> Result<()> {
    let code = tested_code(run);
    for links in run.links.chunk_by(|a, b| a.claim == b.claim) {
        let claim = catalog.claim(links[0].claim)?;
        let Some((ruling, result)) = decide(links) else {
            if links
                .iter()
                .any(|link| link.result != Some(TestResult::Passed))
            {
                ws.notify(VerdictNotice::NotAllTestsRan(claim.id));
            }
            continue;
        };
        // A run may leave out the tests, or the commands.
        let was_run = |name: String| links.iter().any(|link| link.test == name);
        let all_ran = claim.standing_evidence().filter_map(link_name).all(was_run);
        if ruling == Ruling::Supported && !all_ran {
            ws.notify(VerdictNotice::NotAllTestsRan(claim.id));
            continue;
        }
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
    let results = || {
        links
            .iter()
            .map(|it| it.result.filter(|_| it.reason.is_none()))
    };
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
    let names = names_of(claim, test);
    let is_of_test = |item: &&Evidence| {
        item.ext
            .get(RESULT)
            .is_some_and(|ran| names.contains(&ran.test))
    };
    claim.standing_evidence().filter(is_of_test).last()
}

/// The test's name, and those that its link had before and that no other link has now.
fn names_of(claim: &Claim, test: &str) -> BTreeSet<String> {
    let successors = claim.successors();
    let mut names = BTreeSet::new();
    for link in claim.evidence.iter().filter(|item| item.ext.has(TEST)) {
        let latest = latest_version(link, &successors);
        if latest.ext.get(TEST).as_deref() == Some(test) {
            names.extend(link.ext.get(TEST));
        }
    }
    for taken in claim.standing_evidence().filter_map(|it| it.ext.get(TEST)) {
        names.remove(&taken);
    }
    names.insert(test.into());
    names
}

/// Of the test's last result, even if that was withdrawn.
fn last_record(claim: &Claim, test: &str) -> Option<TestRecord> {
    let names = names_of(claim, test);
    let mut records = claim
        .evidence
        .iter()
        .filter_map(|item| item.ext.get(RESULT));
    records.rfind(|ran| names.contains(&ran.test))
}

fn ran_same_source(item: &Evidence, link: &LinkResult) -> bool {
    let Some(ran) = item.ext.get(RESULT) else {
        return false;
    };
    let source = &link.source;
    ran.test == link.test && ran.tokens == source.tokens && ran.forced == source.is_in_skipped_group
}
