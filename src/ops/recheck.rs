//! Whether anchors hold, and what that means for verdicts.

use serde::Serialize;

use super::Workspace;
use super::remedy::{Remedy, remedies};
use crate::anchor::{self, Anchored, Explainer, Item, SYMBOL};
use crate::catalog::{
    Catalog, Claim, ClaimId, Evidence, Identities, RESULT, RecordId, Staleness, TEST,
};
use crate::error::Result;
use crate::repo::{Cache, Commit, Scope, Snapshot, Target};

/// Explaining walks history, and nobody reads more than this many at once.
const MAX_EXPLAINED: usize = 10;

/// The state of some claims' anchors in one snapshot.
pub struct Survey<'c> {
    pub target: Snapshot,
    /// `anchors` and `items` run in parallel, in order of claim.
    pub anchors: Vec<Anchored<'c>>,
    pub items: Vec<Item>,
    identities: Identities<'c>,
}

impl Workspace {
    pub(super) fn anchor_cache(&self) -> Cache {
        self.repo.cache("anchors")
    }

    /// The working tree, or in a bare repository `HEAD`.
    pub(super) fn present(&self) -> Result<Snapshot> {
        match self.repo.root() {
            Ok(_) => self
                .repo
                .snapshot(&Target::WorkingTree, &Scope::everything()),
            Err(_) => self.repo.head_snapshot(),
        }
    }
}

impl<'c> Survey<'c> {
    /// In the working tree. The claims come in order of id.
    pub fn of(
        ws: &Workspace,
        catalog: &'c Catalog,
        claims: impl IntoIterator<Item = &'c Claim>,
    ) -> Result<Self> {
        let anchors: Vec<_> = claims.into_iter().flat_map(Anchored::all).collect();
        if anchors.is_empty() {
            return Ok(Self::at(
                ws,
                &Cache::default(),
                catalog,
                anchors,
                ws.repo.empty_snapshot(),
            ));
        }
        Ok(Self::at(
            ws,
            &ws.anchor_cache(),
            catalog,
            anchors,
            ws.present()?,
        ))
    }

    pub fn at(
        ws: &Workspace,
        cache: &Cache,
        catalog: &'c Catalog,
        anchors: Vec<Anchored<'c>>,
        target: Snapshot,
    ) -> Self {
        let items = anchor::recheck(&ws.repo, cache, &anchors, target);
        Self {
            target,
            anchors,
            items,
            identities: Identities::new(catalog),
        }
    }

    pub fn items_of(&self, claim: ClaimId) -> &[Item] {
        let start = self.items.partition_point(|item| item.claim < claim);
        &self.items[start..self.items.partition_point(|item| item.claim <= claim)]
    }

    /// Whether its anchor fails or, for a test's result, the test is no longer the one that ran.
    pub fn fails(&self, claim: &Claim, item: &Evidence) -> bool {
        let anchor_fails = |item: &Evidence| {
            self.items_of(claim.id)
                .iter()
                .any(|checked| checked.evidence == Some(item.id) && !checked.status.holds())
        };
        let Some(result) = item.ext.get(RESULT) else {
            return anchor_fails(item);
        };
        let is_what_ran = |link: &Evidence| {
            link.ext.get(TEST).as_ref() == Some(&result.test)
                && link
                    .ext
                    .get(SYMBOL)
                    .is_some_and(|symbol| symbol.tokens == result.tokens)
        };
        !claim
            .standing_evidence()
            .any(|link| is_what_ran(link) && !anchor_fails(link))
    }

    pub fn staleness(&self, claim: &Claim) -> Vec<Staleness> {
        let fails = |id| claim.item(id).is_some_and(|item| self.fails(claim, item));
        if claim.is_active() {
            claim.staleness(&self.identities, fails)
        } else {
            Vec::new()
        }
    }

    /// Adds diffs, matching lines and culprits to the first failures that `wanted` picks. Returns how many went without.
    pub fn explain(
        &mut self,
        ws: &Workspace,
        tip: Option<Commit>,
        most: usize,
        wanted: impl Fn(&Item) -> bool,
    ) -> usize {
        let mut explainer = Explainer::new(&ws.repo, self.target, tip);
        let mut failures = self
            .anchors
            .iter()
            .zip(&mut self.items)
            .filter(|(_, item)| !item.status.holds() && wanted(item));
        failures
            .by_ref()
            .take(most)
            .for_each(|(anchored, item)| explainer.explain(anchored, item));
        failures.count()
    }
}

/// An item, with what a person needs in order to act on it.
#[derive(Clone, Serialize, schemars::JsonSchema)]
#[schemars(rename = "Finding")]
pub struct AnchorReport {
    #[serde(flatten)]
    pub item: Item,
    pub statement: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remedies: Vec<Remedy>,
}

pub type Finding = AnchorReport;

impl AnchorReport {
    pub(super) fn new(ws: &Workspace, catalog: &Catalog, item: Item) -> Self {
        let statement = catalog
            .get(item.claim)
            .map(|claim| claim.statement.clone())
            .unwrap_or_default();
        Self {
            remedies: remedies(ws, catalog, &item),
            statement,
            item,
        }
    }
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct StaleVerdict {
    pub claim: ClaimId,
    pub reasons: Vec<Staleness>,
}

#[derive(Serialize)]
pub struct Recheck {
    pub holds: bool,
    pub items: Vec<Finding>,
    pub stale: Vec<StaleVerdict>,
}

/// Every anchor, or those of the named claims and evidence items.
pub(super) fn select<'c>(
    ws: &Workspace,
    catalog: &'c Catalog,
    ids: &[RecordId],
) -> Result<Vec<Anchored<'c>>> {
    let is_named = |anchored: &Anchored, id: &RecordId| match *id {
        RecordId::Claim(id) => anchored.claim == id,
        RecordId::Evidence(id) => anchored.evidence == Some(id),
    };
    for id in ids {
        let claim = catalog.owner(*id)?;
        if !Anchored::all(claim).any(|anchored| is_named(&anchored, id)) {
            ws.warn(format!(
                "{id} has no anchor to check{}.",
                if claim.is_active() {
                    ""
                } else {
                    ", since it is retired"
                }
            ));
        }
    }
    let all = catalog.claims.iter().flat_map(Anchored::all);
    Ok(all
        .filter(|anchored| ids.is_empty() || ids.iter().any(|id| is_named(anchored, id)))
        .collect())
}

pub fn recheck(
    ws: &Workspace,
    ids: &[RecordId],
    target: &Target,
    use_cache: bool,
) -> Result<Recheck> {
    let (catalog, snapshot) = rayon::join(
        || ws.read(),
        || ws.repo.snapshot(target, &Scope::everything()),
    );
    let (catalog, snapshot) = (catalog?, snapshot?);
    let cache = if use_cache {
        ws.anchor_cache()
    } else {
        Cache::default()
    };
    let mut survey = Survey::at(ws, &cache, &catalog, select(ws, &catalog, ids)?, snapshot);
    let tip = if let Target::Revision(name) = target {
        Some(ws.repo.resolve(name)?)
    } else {
        ws.repo.head()?
    };
    let unexplained = survey.explain(
        ws,
        tip,
        if ids.is_empty() {
            MAX_EXPLAINED
        } else {
            usize::MAX
        },
        |_| true,
    );
    if unexplained > 0 {
        ws.hint(format!(
            "Only the first {MAX_EXPLAINED} failures are shown in full. For another, run `git claims recheck ID`."
        ));
    }
    let checked = catalog
        .claims
        .iter()
        .filter(|claim| ids.is_empty() || !survey.items_of(claim.id).is_empty());
    let stale = checked.map(|claim| StaleVerdict {
        claim: claim.id,
        reasons: survey.staleness(claim),
    });
    Ok(Recheck {
        holds: survey.items.iter().all(|item| item.status.holds()),
        stale: stale.filter(|stale| !stale.reasons.is_empty()).collect(),
        items: survey
            .items
            .into_iter()
            .map(|item| Finding::new(ws, &catalog, item))
            .collect(),
    })
}
