//! The tests that claims link to, and what a run showed of each.

use std::collections::HashSet;

use serde::Serialize;

use crate::anchor::Anchored;
use crate::catalog::{Catalog, ClaimId, EvidenceId, TEST, vocabulary};
use crate::code::Outlines;
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::recheck::Survey;
use crate::repo::{Repo, Snapshot};
use crate::suite::{Sought, SuiteRun, Test, TestIndex, TestResult};
use crate::syntax::DigestVersion;

vocabulary! {
    /// Why a linked test proves nothing.
    Unproven {
        NotFound = "it was not found in the source",
        NotReported = "it was not run, or its result could not be told from another test's",
        Skipped = "it was skipped",
        Incomplete = "it did not pass, but the checkout is incomplete",
        OlderCode = "this code may be older than that of its last result",
    }
}

#[derive(Serialize)]
pub struct LinkResult {
    pub claim: ClaimId,
    pub test: String,
    /// Null when the test was not found or not run.
    pub result: Option<TestResult>,
    pub reason: Option<Unproven>,
    /// Null when nothing new was written.
    pub recorded: Option<EvidenceId>,
    #[serde(skip)]
    pub(super) source: LinkedSource,
}

/// What the source of a linked test was when it ran.
#[derive(Default)]
pub(super) struct LinkedSource {
    /// Its digest, of the version that the link has, since the two are compared.
    pub tokens: String,
    pub skips_itself: bool,
    pub is_in_skipped_group: bool,
}

pub(super) struct Links {
    /// The linked tests, and those that could be mistaken for them.
    index: TestIndex,
    links: Vec<Link>,
}

struct Link {
    claim: ClaimId,
    test: String,
    /// Its position in the index and its source, if the test is still there.
    found: Option<(usize, LinkedSource)>,
}

impl Links {
    pub fn find(ws: &Workspace, catalog: &Catalog, snapshot: Snapshot) -> Result<Self> {
        let anchors = catalog.claims.iter().flat_map(Anchored::all);
        let anchors = anchors.filter(|anchored| anchored.ext.has(TEST)).collect();
        let survey = Survey::at(ws, &ws.anchor_cache(), catalog, anchors, snapshot);
        let anchored = survey.anchors.iter().zip(&survey.items);
        let sought: Vec<_> = anchored
            .map(|(link, item)| Sought::of(link, item))
            .collect();
        let present: Vec<&Sought> = sought.iter().flatten().collect();
        let index = TestIndex::around(&ws.repo, snapshot, &present)?;

        let outlines = Outlines::new(&ws.repo);
        let find = |sought: &Sought| {
            let position = index.position(sought)?;
            let test = &index.tests()[position];
            let source = LinkedSource::read(&ws.repo, &outlines, snapshot, test, sought.digest)?;
            Some((position, source))
        };
        let mut links = Vec::new();
        for (anchored, sought) in survey.anchors.iter().zip(&sought) {
            links.push(Link {
                claim: anchored.claim,
                test: anchored.ext.get(TEST).unwrap_or_default(),
                found: sought.as_ref().and_then(find),
            });
        }
        let mut seen = HashSet::new();
        links.retain(|link| seen.insert((link.claim, link.test.clone(), link.position())));
        Ok(Self { index, links })
    }

    pub fn results(self, suites: &[SuiteRun]) -> Vec<LinkResult> {
        let reported = self.index.results(suites);
        let lacked_files = suites.iter().any(SuiteRun::failed_for_lack_of_files);
        let mut results = Vec::new();
        for link in self.links {
            let result = link.found.as_ref().and_then(|(position, source)| {
                // Some runners say nothing of the tests in a group that they skip.
                let unreported = source.is_in_skipped_group.then_some(TestResult::Skipped);
                reported.get(position).copied().or(unreported)
            });
            let reason = match result {
                None if link.found.is_none() => Some(Unproven::NotFound),
                None if lacked_files => Some(Unproven::Incomplete),
                None => Some(Unproven::NotReported),
                Some(TestResult::Skipped) => Some(Unproven::Skipped),
                Some(TestResult::Passed | TestResult::Failed) => None,
            };
            results.push(LinkResult {
                claim: link.claim,
                test: link.test,
                result,
                reason,
                recorded: None,
                source: link.found.map(|(_, source)| source).unwrap_or_default(),
            });
        }
        results
    }
}

impl Link {
    fn position(&self) -> Option<usize> {
        self.found.as_ref().map(|(position, _)| *position)
    }
}

impl LinkedSource {
    fn read(
        repo: &Repo,
        outlines: &Outlines,
        snapshot: Snapshot,
        test: &Test,
        version: DigestVersion,
    ) -> Option<Self> {
        let data = repo.blob(repo.file(snapshot, &test.file).ok()??).ok()?;
        let file = outlines.read(&test.file, &data)?;
        Some(Self {
            tokens: file.digests(&[test.definition_in(&file)], version).pop()?,
            skips_itself: test.skips_itself(),
            is_in_skipped_group: test.is_in_skipped_group(),
        })
    }
}
