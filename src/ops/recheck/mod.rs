//! Whether anchors hold, and what that means for verdicts.

mod changes;
mod roll_ups;
mod survey;

pub use changes::by_change;
use serde::Serialize;
pub use survey::{Survey, every_anchor, select};

use crate::anchor::Item;
use crate::catalog::{Catalog, Claim, ClaimId, Label, Name, Staleness};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::notice::LookupNotice;
use crate::ops::remedy::{Remedy, remedies};
use crate::repo::{Scope, Target};

/// Explaining walks history, and nobody reads more than this many at once.
const MAX_EXPLAINED: usize = 10;

#[derive(Serialize)]
pub struct Recheck {
    pub holds: bool,
    pub items: Vec<AnchorReport>,
    pub stale: Vec<StaleVerdict>,
}

/// An item, with what a person needs in order to act on it.
#[derive(Clone, Serialize, schemars::JsonSchema)]
#[schemars(rename = "Finding")]
pub struct AnchorReport {
    #[serde(flatten)]
    pub item: Item,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub statement: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remedies: Vec<Remedy>,
}

impl AnchorReport {
    pub(super) fn new(ws: &Workspace, catalog: &Catalog, item: Item) -> Self {
        let claim = catalog.get(item.claim);
        Self {
            key: claim.and_then(Claim::key),
            statement: claim.map(|it| it.statement.clone()).unwrap_or_default(),
            remedies: remedies(ws, catalog, &item),
            item,
        }
    }

    pub fn label(&self) -> Label {
        Label::new(self.item.claim, self.key.as_deref())
    }
}

#[derive(Serialize, schemars::JsonSchema)]
pub struct StaleVerdict {
    pub claim: ClaimId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub reasons: Vec<Staleness>,
}

impl StaleVerdict {
    /// `None` if the claim has no verdict, or a fresh one.
    pub(super) fn of(claim: &Claim, survey: &Survey) -> Option<Self> {
        let reasons = survey.staleness(claim);
        if reasons.is_empty() {
            return None;
        }
        Some(Self {
            claim: claim.id,
            key: claim.key(),
            reasons,
        })
    }

    pub fn label(&self) -> Label {
        Label::new(self.claim, self.key.as_deref())
    }
}

/// Checks the anchors of the named claims and evidence items, or with no id all of them.
pub fn recheck(
    ws: &Workspace,
    names: &[Name],
    target: &Target,
    use_cache: bool,
) -> Result<Recheck> {
    let (catalog, snapshot) = rayon::join(
        || ws.read(),
        || ws.repo.snapshot(target, &Scope::everything()),
    );
    let catalog = catalog?;
    let snapshot = snapshot?;
    let ids = ws.find_all(&catalog, names)?;
    if !use_cache {
        ws.repo.bypass_caches();
    }
    let cache = ws.anchor_cache();
    let mut survey = Survey::at(ws, &cache, &catalog, select(ws, &catalog, &ids)?, snapshot);

    let checks_all = ids.is_empty();
    let most = if checks_all {
        MAX_EXPLAINED
    } else {
        usize::MAX
    };
    let unexplained = survey.explain(ws, ws.tip_of(target)?, most, |_| true);
    if unexplained > 0 {
        ws.notify(LookupNotice::OnlyFirstExplained(most));
    }

    let was_checked = |claim: &&Claim| checks_all || !survey.items_of(claim.id).is_empty();
    let checked = catalog.claims.iter().filter(was_checked);
    let stale = checked.filter_map(|claim| StaleVerdict::of(claim, &survey));
    let report = |item| AnchorReport::new(ws, &catalog, item);
    Ok(Recheck {
        holds: survey.items.iter().all(|item| item.status.holds()),
        stale: stale.collect(),
        items: survey.items.into_iter().map(report).collect(),
    })
}
