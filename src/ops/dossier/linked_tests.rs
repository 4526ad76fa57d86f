//! The tests that a claim links to, each with what came of its last run.

use crate::anchor::link_name;
use crate::catalog::{Claim, EvidenceId, Place, RESULT, Stamp, Stance, vocabulary};
use crate::ops::recheck::Survey;

vocabulary! {
    /// `outdated` is a result of a test that has changed since.
    TestOutcome {
        Passed = "passed",
        Failed = "failed",
        Outdated = "outdated",
        NotRun = "not_run",
    }
}

pub struct LinkedTest {
    pub name: String,
    pub link: EvidenceId,
    /// Where it is today.
    pub place: Option<Place>,
    pub outcome: TestOutcome,
    pub run: Option<TestRun>,
}

pub struct TestRun {
    pub evidence: EvidenceId,
    pub commit: String,
    /// The code that ran had uncommitted changes.
    pub dirty: bool,
    pub at: Stamp,
}

pub(super) fn linked_to(claim: &Claim, survey: &Survey) -> Vec<LinkedTest> {
    let mut tests = Vec::new();
    for link in claim.standing_evidence() {
        let Some(name) = link_name(link) else {
            continue;
        };
        let results = claim.standing_evidence();
        let mut results = results.filter_map(|item| Some((item, item.ext.get(RESULT)?)));
        let result = results.find(|(_, record)| record.test == name);
        let outcome = match &result {
            None => TestOutcome::NotRun,
            Some((item, _)) if claim.is_active() && survey.fails(claim, item) => {
                TestOutcome::Outdated
            }
            Some((item, _)) if item.stance == Stance::Supports => TestOutcome::Passed,
            Some(_) => TestOutcome::Failed,
        };
        let mut items = survey.items_of(claim.id).iter();
        let item = items.find(|item| item.evidence == Some(link.id));
        tests.push(LinkedTest {
            name,
            link: link.id,
            place: item.and_then(|item| item.place()),
            outcome,
            run: result.map(|(item, record)| TestRun {
                evidence: item.id,
                commit: record.commit,
                dirty: record.dirty,
                at: item.recorded_at,
            }),
        });
    }
    tests
}
