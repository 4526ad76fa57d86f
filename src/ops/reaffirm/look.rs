//! One person's look at the working tree: pinning what they saw, and repeating the verdict.

use super::{Reaffirmed, Repinned};
use crate::anchor::{
    Anchored, Heir, Item, Pinned, Pinner, Replacement, SYMBOL, link_name, new_wording,
};
use crate::catalog::{
    Anchor, Catalog, Claim, ClaimId, Evidence, EvidenceId, FileAnchor, Identities, NewEvidence,
    NewVerdict, REAFFIRMS, RESULT, Ruling, Staleness, Stance, Study, TEST, WITHDRAWAL,
};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::claims::set_source;
use crate::ops::evidence::{Pointer, draft, latest_version};
use crate::ops::notice::{AnchorNotice, RecordNotice, VerdictNotice};
use crate::ops::place::Designation;
use crate::ops::recheck::Survey;
use crate::ops::verdict::default_citations;
use crate::suite::find_test;

pub struct Look<'a> {
    pub ws: &'a Workspace,
    pub pinner: Pinner<'a>,
    pub note: &'a str,
    auditor: Option<String>,
}

fn anchored<'c>(catalog: &'c Catalog, item: &Item) -> Result<Anchored<'c>> {
    let mut anchors = Anchored::all(catalog.claim(item.claim)?);
    let found = anchors.find(|anchored| anchored.evidence == item.evidence);
    Ok(found.expect("the item came from this catalog, and each is replaced once"))
}

impl<'a> Look<'a> {
    pub fn new(ws: &'a Workspace, note: &'a str, auditor: Option<String>) -> Result<Self> {
        let pinner = ws.pinner()?;
        Ok(Self {
            ws,
            pinner,
            note,
            auditor,
        })
    }

    /// What makes the verdict stale, besides its anchors and its parents.
    pub fn overlooked(&self, catalog: &Catalog, id: ClaimId) -> Result<Vec<Staleness>> {
        let mut reasons = catalog
            .claim(id)?
            .staleness(&Identities::new(catalog), |_| false);
        reasons.retain(|reason| !matches!(reason, Staleness::ParentReworded { .. }));
        Ok(reasons)
    }

    /// With `reword`, a source that was reworded gives the claim its new wording.
    pub fn pin_again(
        &self,
        catalog: &mut Catalog,
        item: &Item,
        reword: bool,
        entry: &mut Reaffirmed,
    ) -> Result<()> {
        let Some(old) = item.evidence else {
            return self.pin_source_again(catalog, item, reword, entry);
        };
        let (_, evidence) = catalog.evidence(old)?;
        let new = self.successor(catalog, item, evidence)?;
        let (stance, heirs) = (evidence.stance, self.heirs(catalog, item, evidence, &new)?);
        let new = catalog.attach(item.claim, new)?;
        entry.anchors.push(Repinned {
            superseded: Some(old),
            evidence: Some(new.id),
            locator: new.locator.clone(),
        });
        for heir in heirs {
            entry
                .followed
                .extend(self.follow(catalog, item.claim, heir, stance)?);
        }
        Ok(())
    }

    fn pin_source_again(
        &self,
        catalog: &mut Catalog,
        item: &Item,
        reword: bool,
        entry: &mut Reaffirmed,
    ) -> Result<()> {
        let source = anchored(catalog, item)?;
        let wording = new_wording(&self.ws.repo, self.pinner.working, &source, item);
        let Replacement { anchor, ext, .. } = self.pinner.pin_again(&source, item)?;
        let Anchor::File(anchor) = anchor else {
            unreachable!("a source anchor is a file anchor, and is pinned again as the same kind");
        };
        let claim = item.claim;
        entry.anchors.push(replace_source(
            catalog,
            claim,
            Some(Pinned { anchor, ext }),
        )?);
        match wording {
            Some(statement) if reword => {
                entry.statement = Some(statement.clone());
                let old = catalog.claim(claim)?.clone();
                catalog.edit(Claim { statement, ..old })?;
            }
            Some(wording) => self
                .ws
                .notify(RecordNotice::SourceReworded { claim, wording }),
            None => {}
        }
        Ok(())
    }

    /// Where the anchor's code has gone. Gives notice if the new anchor watches less than it did.
    fn heirs(
        &self,
        catalog: &Catalog,
        item: &Item,
        old: &Evidence,
        new: &NewEvidence,
    ) -> Result<Vec<Heir>> {
        let mut legacy = self.pinner.legacy(&anchored(catalog, item)?, item);
        // It is a run that shows what a test's helpers do.
        if old.ext.has(TEST) {
            legacy.heirs.clear();
        }
        let (claim, locator) = (item.claim, new.locator.clone());
        if let Some(reason) = item.reason.clone().filter(|it| it.is_dead_place()) {
            self.ws.notify(AnchorNotice::PinnedDeadCode {
                claim,
                locator,
                reason,
            });
        } else if let Some((before, after)) = legacy.shrinkage.filter(|_| legacy.heirs.is_empty()) {
            self.ws.notify(AnchorNotice::AnchorShrank {
                claim,
                locator,
                before,
                after,
            });
        }
        if !legacy.lost_values.is_empty() && !old.ext.has(TEST) {
            self.ws.notify(AnchorNotice::ValuesLeft {
                claim,
                locator: new.locator.clone(),
                values: legacy.lost_values,
            });
        }
        Ok(legacy.heirs)
    }

    /// `None` if the claim has an anchor on it already.
    fn follow(
        &self,
        catalog: &mut Catalog,
        id: ClaimId,
        heir: Heir,
        stance: Stance,
    ) -> Result<Option<Repinned>> {
        let place = Designation::from(heir);
        let is_on_it = |item: &Evidence| place.is_pinned_in(&self.pinner, item);
        if catalog.claim(id)?.standing_evidence().any(is_on_it) {
            return Ok(None);
        }
        let new = NewEvidence {
            summary: self.note.into(),
            stance,
            ..draft(self.ws, &self.pinner, &Pointer::from(place))?
        };
        let new = catalog.attach(id, new)?;
        Ok(Some(Repinned {
            superseded: None,
            evidence: Some(new.id),
            locator: new.locator.clone(),
        }))
    }

    /// Evidence that says what the old did, of what stands in its place.
    pub fn successor(&self, catalog: &Catalog, item: &Item, old: &Evidence) -> Result<NewEvidence> {
        let replacement = self.pinner.pin_again(&anchored(catalog, item)?, item)?;
        let test = old
            .ext
            .get(TEST)
            .map(|name| self.test_name(&replacement).unwrap_or(name));
        let mut ext = replacement.ext;
        ext.set(REAFFIRMS, &true);
        if let Some(test) = test {
            ext.set(TEST, &test);
        }
        Study::of(&old.ext).store(&mut ext);
        Ok(NewEvidence {
            kind: old.kind,
            locator: replacement.locator,
            summary: self.note.into(),
            stance: old.stance,
            anchor: Some(replacement.anchor),
            ext,
            supersedes: Some(old.id),
        })
    }

    /// What the test in the new anchor is called, since it may have been renamed.
    fn test_name(&self, replacement: &Replacement) -> Option<String> {
        let name = replacement.locator.replacen('#', "::", 1);
        let test = find_test(&self.ws.repo, self.pinner.working, &name).ok()?;
        Some(test.to_string())
    }

    /// Repeats the current verdict, citing whatever now stands in for the evidence that it cited.
    pub fn judge_again(&self, catalog: &mut Catalog, entry: &mut Reaffirmed) -> Result<()> {
        let followed = entry.followed.iter().filter_map(|it| it.evidence).collect();
        entry.verdict = self.repeat_verdict(catalog, entry.claim, followed)?;
        Ok(())
    }

    /// Likewise, and also citing what has been added since and points the same way.
    pub fn judge_afresh(&self, catalog: &mut Catalog, entry: &mut Reaffirmed) -> Result<()> {
        if catalog.claim(entry.claim)?.standing_roll_up().is_some() {
            // If the children no longer bear it out, the old roll-up is cited and is seen to fail.
            let _ = catalog.roll_up(entry.claim);
        }
        let claim = catalog.claim(entry.claim)?;
        let standing = claim
            .ruling()
            .map(|ruling| default_citations(claim, ruling));
        entry.verdict = self.repeat_verdict(catalog, entry.claim, standing.unwrap_or_default())?;
        Ok(())
    }

    fn repeat_verdict(
        &self,
        catalog: &mut Catalog,
        id: ClaimId,
        more: Vec<EvidenceId>,
    ) -> Result<Option<Ruling>> {
        let claim = catalog.claim(id)?;
        let Some(old) = claim.verdicts.last() else {
            return Ok(None);
        };
        let ruling = old.verdict;
        let cited = latest_versions(claim, &[old.evidence_ids.clone(), more].concat());
        let anchors = Anchored::all(claim).collect();
        let cache = self.ws.anchor_cache();
        let survey = Survey::at(self.ws, &cache, catalog, anchors, self.pinner.working);
        if let Some(test) = awaited_test(&survey, claim) {
            self.ws
                .notify(VerdictNotice::AwaitsTest { claim: id, test });
            return Ok(None);
        }
        let is_founded = cited.iter().any(|item| item.stance.ruling() == ruling);
        if !is_founded && ruling != Ruling::NotEnoughInfo {
            self.ws.notify(VerdictNotice::Unfounded(id));
            return Ok(None);
        }
        if let Some(item) = cited.iter().find(|item| survey.fails(claim, item)) {
            let reason = Staleness::EvidenceFails { evidence: item.id };
            self.ws
                .notify(VerdictNotice::StartsStale { claim: id, reason });
        }
        let verdict = NewVerdict {
            ruling,
            rationale: self.note.into(),
            auditor: self.ws.auditor(self.auditor.clone())?,
            cites: cited.iter().map(|item| item.id).collect(),
        };
        catalog.judge(id, verdict)?;
        Ok(Some(ruling))
    }
}

/// A test that keeps the verdict from being repeated, since a look is no run: its cited result is
/// stale or, for support, it has no pass that holds.
pub fn awaited_test(survey: &Survey, claim: &Claim) -> Option<String> {
    let verdict = claim.verdicts.last()?;
    let cited = latest_versions(claim, &verdict.evidence_ids);
    let test_of = |item: &Evidence| item.ext.get(RESULT).map(|result| result.test);
    let mut stale = cited.iter().filter(|item| survey.fails(claim, item));
    if let Some(test) = stale.find_map(|item| test_of(item)) {
        return Some(test);
    }
    if verdict.verdict != Ruling::Supported {
        return None;
    }
    let holds = |item: &&Evidence| item.stance == Stance::Supports && !survey.fails(claim, item);
    let passes = claim.standing_evidence().filter(holds);
    let passed: Vec<String> = passes.filter_map(test_of).collect();
    let mut linked = claim.standing_evidence().filter_map(link_name);
    linked.find(|test| !passed.contains(test))
}

/// A source anchor is a field of its claim, so it is edited where evidence is superseded.
pub fn replace_source(
    catalog: &mut Catalog,
    id: ClaimId,
    new: Option<Pinned<FileAnchor>>,
) -> Result<Repinned> {
    let locator = new.as_ref().map_or("none".into(), |new| {
        let name = new.ext.get(SYMBOL).map(|symbol| symbol.name());
        name.map_or_else(
            || new.anchor.place().to_string(),
            |name| format!("{}#{name}", new.anchor.path),
        )
    });
    let mut claim = catalog.active(id)?.clone();
    set_source(&mut claim, new);
    catalog.edit(claim)?;
    Ok(Repinned {
        superseded: None,
        evidence: None,
        locator,
    })
}

/// Each item, or the last that superseded it. Those that were withdrawn are left out.
fn latest_versions<'c>(claim: &'c Claim, ids: &[EvidenceId]) -> Vec<&'c Evidence> {
    let successors = claim.successors();
    let items = ids.iter().filter_map(|&id| claim.item(id));
    let latest = items.map(|item| latest_version(item, &successors));
    latest.filter(|item| !item.ext.has(WITHDRAWAL)).collect()
}
