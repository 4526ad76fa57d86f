//! The state of some claims' anchors in one snapshot, which most operations start from.

use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

use super::roll_ups::RollUps;
use crate::anchor::{self, Anchored, Explainer, Item, OUTPUT_OF, SYMBOL, Status};
use crate::catalog::{
    Catalog, Claim, ClaimId, Evidence, EvidenceId, Identities, RESULT, RecordId, Ruling, Staleness,
    Stance, TEST, Verdict,
};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::notice::LookupNotice;
use crate::repo::{Cache, Commit, Snapshot};
use crate::suite::{Sought, are_in_skipped_groups};

pub struct Survey<'c> {
    pub target: Snapshot,
    /// `anchors` and `items` run in parallel, in order of claim.
    pub anchors: Vec<Anchored<'c>>,
    pub items: Vec<Item>,
    identities: Identities<'c>,
    /// The links to tests whose class, suite or module is skipped.
    skipped_links: HashSet<EvidenceId>,
    ws: &'c Workspace,
    /// Worked out when a roll-up is first asked about.
    roll_ups: OnceLock<RollUps>,
}

impl<'c> Survey<'c> {
    /// In the working tree. The claims come in order of id.
    pub fn of(
        ws: &'c Workspace,
        catalog: &'c Catalog,
        claims: impl IntoIterator<Item = &'c Claim>,
    ) -> Result<Self> {
        let mut anchors = Vec::new();
        let mut has_roll_up = false;
        for claim in claims {
            anchors.extend(Anchored::all(claim));
            has_roll_up |= claim.standing_roll_up().is_some();
        }
        // With nothing to check, neither the working tree nor the cache is worth reading.
        if anchors.is_empty() && !has_roll_up {
            let nothing = ws.repo.empty_snapshot();
            return Ok(Self::at(ws, &Cache::default(), catalog, anchors, nothing));
        }
        let cache = ws.anchor_cache();
        Ok(Self::at(ws, &cache, catalog, anchors, ws.present()?))
    }

    /// Every anchor of the catalog.
    pub fn all(ws: &'c Workspace, cache: &Cache, catalog: &'c Catalog, target: Snapshot) -> Self {
        Self::at(ws, cache, catalog, every_anchor(catalog).collect(), target)
    }

    pub fn at(
        ws: &'c Workspace,
        cache: &Cache,
        catalog: &'c Catalog,
        anchors: Vec<Anchored<'c>>,
        target: Snapshot,
    ) -> Self {
        let items = anchor::recheck(&ws.repo, cache, &anchors, target);
        Self {
            target,
            skipped_links: skipped_links(ws, target, &anchors, &items),
            items,
            anchors,
            identities: Identities::new(catalog),
            ws,
            roll_ups: OnceLock::new(),
        }
    }

    /// Of other claims, in the same snapshot.
    pub(super) fn of_others(&self, claims: &[&'c Claim]) -> Self {
        let anchors = claims.iter().flat_map(|claim| Anchored::all(claim));
        let (ws, catalog) = (self.ws, self.identities.catalog());
        Self::at(
            ws,
            &ws.anchor_cache(),
            catalog,
            anchors.collect(),
            self.target,
        )
    }

    pub fn identities(&self) -> &Identities<'c> {
        &self.identities
    }

    pub fn items_of(&self, claim: ClaimId) -> &[Item] {
        let start = self.items.partition_point(|item| item.claim < claim);
        let end = self.items.partition_point(|item| item.claim <= claim);
        &self.items[start..end]
    }

    pub fn count_by_status(&self) -> BTreeMap<Status, usize> {
        let mut counts = BTreeMap::new();
        for item in &self.items {
            *counts.entry(item.status).or_default() += 1;
        }
        counts
    }

    pub fn has_failing_anchor(&self, claim: ClaimId) -> bool {
        self.items_of(claim).iter().any(|item| !item.status.holds())
    }

    /// Whether its anchor fails or, for a test's result, the test is no longer the one that ran.
    /// A pass also fails once the test is skipped, and a roll-up with any of the children.
    pub fn fails(&self, claim: &Claim, evidence: &Evidence) -> bool {
        if evidence.is_a_roll_up() {
            return !self.faults_of_roll_up(claim, evidence).is_empty();
        }
        let Some(result) = evidence.ext.get(RESULT) else {
            return self.anchor_fails(claim.id, evidence.id);
        };
        if let Some(shown) = self.shown_for(claim, &result.test) {
            return shown != Some(&result.tokens);
        }
        let ends_with_a_skip = evidence.stance == Stance::Supports && !result.forced;
        let is_what_ran = |link: &Evidence| {
            link.ext.get(TEST).as_ref() == Some(&result.test)
                && !(ends_with_a_skip && self.skipped_links.contains(&link.id))
                && link
                    .ext
                    .get(SYMBOL)
                    .is_some_and(|symbol| symbol.tokens == result.tokens)
        };
        !claim
            .standing_evidence()
            .any(|link| is_what_ran(link) && !self.anchor_fails(claim.id, link.id))
    }

    fn faults_of_roll_up(&self, claim: &Claim, roll_up: &Evidence) -> Vec<Staleness> {
        let roll_ups = self.roll_ups.get_or_init(|| RollUps::of(self));
        roll_ups.faults(self, claim.id, roll_up)
    }

    /// If the claim has a block by this name, the digest of what that shows, unless it is gone.
    fn shown_for(&self, claim: &Claim, name: &str) -> Option<Option<&String>> {
        let is_its_own = |item: &&Item| {
            let link = item.evidence.and_then(|id| claim.item(id));
            let output = link.and_then(|link| link.ext.get(OUTPUT_OF));
            output.is_some_and(|output| output.name == name)
        };
        let item = self.items_of(claim.id).iter().find(is_its_own)?;
        Some(item.output().and_then(|output| output.shown.as_ref()))
    }

    fn anchor_fails(&self, claim: ClaimId, evidence: EvidenceId) -> bool {
        self.items_of(claim)
            .iter()
            .any(|item| item.evidence == Some(evidence) && !item.status.holds())
    }

    /// Why the claim's verdict can no longer be relied on. A retired claim is never stale.
    pub fn staleness(&self, claim: &Claim) -> Vec<Staleness> {
        match claim.verdicts.last() {
            Some(verdict) => self.staleness_of(claim, verdict),
            None => Vec::new(),
        }
    }

    /// Likewise for any of its verdicts.
    pub fn staleness_of(&self, claim: &Claim, verdict: &Verdict) -> Vec<Staleness> {
        if !claim.is_active() {
            return Vec::new();
        }
        let fails = |id| claim.item(id).is_some_and(|item| self.fails(claim, item));
        let mut reasons = Vec::new();
        for reason in claim.staleness_of(verdict, &self.identities, fails) {
            if let Staleness::EvidenceFails { evidence } = reason
                && let Some(roll_up) = claim.item(evidence).filter(|it| it.is_a_roll_up())
            {
                reasons.extend(self.faults_of_roll_up(claim, roll_up));
            } else {
                reasons.push(reason);
            }
        }
        reasons
    }

    /// One without an anchor holds until it is withdrawn or superseded.
    pub fn has_refutation_that_holds(&self, claim: &Claim) -> bool {
        let mut standing = claim.standing_evidence();
        standing.any(|item| item.stance == Stance::Refutes && !self.fails(claim, item))
    }

    /// Whether the claim needs a look: one of its anchors fails, or its verdict is stale.
    pub fn needs_a_look(&self, claim: &Claim) -> bool {
        self.has_failing_anchor(claim.id) || !self.staleness(claim).is_empty()
    }

    /// Likewise, but support that fails casts no doubt on a refutation: broken code causes both.
    pub fn is_stale(&self, claim: &Claim) -> bool {
        if claim.ruling() != Some(Ruling::Refuted) {
            return self.needs_a_look(claim);
        }
        let is_support = |item: &Item| {
            let evidence = item.evidence.and_then(|id| claim.item(id));
            evidence.is_some_and(|it| it.stance == Stance::Supports)
        };
        let mut items = self.items_of(claim.id).iter();
        items.any(|it| !it.status.holds() && !is_support(it)) || !self.staleness(claim).is_empty()
    }

    /// Adds diffs, matching lines and culprits to the first failures that `wanted` picks.
    ///
    /// Returns how many went without.
    pub fn explain(
        &mut self,
        ws: &Workspace,
        tip: Option<Commit>,
        most: usize,
        wanted: impl Fn(&Item) -> bool,
    ) -> usize {
        let mut explainer = Explainer::new(&ws.repo, self.target, tip);
        let mut failures: usize = 0;
        for (anchored, item) in self.anchors.iter().zip(&mut self.items) {
            if item.status.holds() || !wanted(item) {
                continue;
            }
            if failures < most {
                explainer.explain(anchored, item);
            }
            failures += 1;
        }
        failures.saturating_sub(most)
    }
}

fn skipped_links(
    ws: &Workspace,
    target: Snapshot,
    anchors: &[Anchored],
    items: &[Item],
) -> HashSet<EvidenceId> {
    let anchored = anchors.iter().zip(items);
    let links = anchored.filter(|(anchored, _)| anchored.ext.has(TEST));
    let placed = links.filter_map(|(link, item)| Some((item.evidence?, Sought::of(link, item)?)));
    let (ids, tests): (Vec<_>, Vec<_>) = placed.unzip();
    let skips = are_in_skipped_groups(&ws.repo, target, &tests);
    let links = ids.into_iter().zip(skips);
    links
        .filter_map(|(id, skips)| skips.then_some(id))
        .collect()
}

/// The anchors of the named claims and evidence items, or with no id all of them.
pub fn select<'c>(
    ws: &Workspace,
    catalog: &'c Catalog,
    ids: &[RecordId],
) -> Result<Vec<Anchored<'c>>> {
    for &id in ids {
        let claim = catalog.owner(id)?;
        if !claim.is_active() {
            ws.notify(LookupNotice::NoAnchorSinceRetired(id));
        } else if !Anchored::all(claim).any(|anchored| belongs_to(&anchored, id)) {
            ws.notify(LookupNotice::NoAnchor(id));
        }
    }
    let is_wanted =
        |anchored: &Anchored| ids.is_empty() || ids.iter().any(|&id| belongs_to(anchored, id));
    Ok(every_anchor(catalog).filter(is_wanted).collect())
}

pub fn every_anchor(catalog: &Catalog) -> impl Iterator<Item = Anchored<'_>> {
    catalog.claims.iter().flat_map(Anchored::all)
}

fn belongs_to(anchored: &Anchored, id: RecordId) -> bool {
    match id {
        RecordId::Claim(id) => anchored.claim == id,
        RecordId::Evidence(id) => anchored.evidence == Some(id),
    }
}
