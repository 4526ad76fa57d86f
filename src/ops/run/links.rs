//! The tests that claims link to, and what a run showed of each.

use serde::Serialize;

use crate::anchor::{Anchored, Item, SYMBOL};
use crate::catalog::{Catalog, ClaimId, EvidenceId, TEST, keep_first, vocabulary};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::recheck::Survey;
use crate::repo::Snapshot;
use crate::suite::{SuiteRun, TestIndex, TestResult};

vocabulary! {
    /// Why a linked test proves nothing.
    Unproven {
        NotFound = "it was not found in the source",
        NotReported = "it was not run, or its result could not be told from another test's",
        Skipped = "it was skipped",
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
    /// The digest of the test's source.
    #[serde(skip)]
    pub(super) tokens: String,
}

pub(super) struct Links {
    /// The linked tests, and those that could be mistaken for them.
    index: TestIndex,
    links: Vec<Link>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Link {
    claim: ClaimId,
    test: String,
    /// In the index, if the test is still there.
    position: Option<usize>,
}

impl Links {
    pub fn find(ws: &Workspace, catalog: &Catalog, snapshot: Snapshot) -> Result<Self> {
        let anchors = catalog.claims.iter().flat_map(Anchored::all);
        let anchors = anchors.filter(|anchored| anchored.ext.has(TEST)).collect();
        let survey = Survey::at(ws, &ws.anchor_cache(), catalog, anchors, snapshot);

        let names: Vec<String> = survey.anchors.iter().filter_map(own_name).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let index = TestIndex::named(&ws.repo, snapshot, &names)?;

        let mut links = Vec::new();
        for (anchored, item) in survey.anchors.iter().zip(&survey.items) {
            links.push(Link {
                claim: anchored.claim,
                test: anchored.ext.get(TEST).unwrap_or_default(),
                position: position(&index, anchored, item),
            });
        }
        keep_first(&mut links);
        Ok(Self { index, links })
    }

    pub fn results(self, suites: &[SuiteRun]) -> Vec<LinkResult> {
        let reported = self.index.results(suites);
        let mut results = Vec::new();
        for link in self.links {
            let symbol = link
                .position
                .and_then(|at| self.index.tests()[at].symbol.as_ref());
            let result = link.position.and_then(|at| reported.get(&at).copied());
            let reason = match result {
                None if symbol.is_none() => Some(Unproven::NotFound),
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
                tokens: symbol.map_or_else(String::new, |symbol| symbol.tokens.clone()),
            });
        }
        results
    }
}

fn own_name(anchored: &Anchored) -> Option<String> {
    anchored.ext.get(SYMBOL)?.path.pop()
}

/// The test that stands where the anchor is now.
fn position(index: &TestIndex, anchored: &Anchored, item: &Item) -> Option<usize> {
    let now = item.place()?;
    let name = own_name(anchored)?;
    index.tests().iter().position(|test| {
        test.file == now.path && now.lines == Some(test.lines()) && test.own_name() == name
    })
}
