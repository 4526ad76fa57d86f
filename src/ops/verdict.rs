//! Recording verdicts, and signing them.

use std::collections::BTreeSet;

use crate::assertion::signed_verdict;
use crate::catalog::{
    Catalog, Claim, ClaimId, EvidenceId, Identities, JUDGED, Label, Name, NewVerdict, Ruling,
    Verdict,
};
use crate::error::{Code, Result};
use crate::ops::Workspace;
use crate::ops::notice::VerdictNotice;
use crate::ops::recheck::Survey;
use crate::ops::signatures::seen;
use crate::signing::{Purpose, SIGNATURE, SigningKey};

const JUST_JUDGED: &str = "the claim has just been given a verdict";

pub struct Judgement {
    pub ruling: Ruling,
    pub rationale: String,
    /// By default, git's user.
    pub auditor: Option<String>,
    /// Empty for the default.
    pub cites: Vec<EvidenceId>,
    /// Rest it on the claim's children, even if the claim has evidence of its own.
    pub on_children: bool,
    pub sign: bool,
}

pub fn judge(ws: &Workspace, name: &Name, judgement: Judgement) -> Result<(Label, Verdict)> {
    let key = if judgement.sign {
        Some(SigningKey::of(&ws.repo)?)
    } else {
        None
    };
    let mut verdict = NewVerdict {
        ruling: judgement.ruling,
        rationale: judgement.rationale,
        auditor: ws.auditor(judgement.auditor)?,
        cites: judgement.cites,
    };
    let (catalog, id) = ws.write(|catalog| {
        let id = ws.find_claim(catalog, name)?;
        if judgement.on_children {
            roll_up_for(catalog, id, verdict.ruling)?;
        }
        if verdict.cites.is_empty() {
            verdict.cites = grounds(catalog, id, verdict.ruling)?;
        }
        catalog.judge(id, verdict)?;
        if let Some(key) = &key {
            sign_last_verdict(ws, key, catalog, id)?;
        }
        Ok(id)
    })?;
    let claim = catalog.claim(id)?;
    warn_if_stale(ws, &catalog, claim);
    let verdict = claim.verdicts.last().expect(JUST_JUDGED);
    Ok((claim.label(), verdict.clone()))
}

/// For a verdict that has just been given.
pub(super) fn warn_if_stale(ws: &Workspace, catalog: &Catalog, claim: &Claim) {
    // The verdict is saved, so a survey that fails is no reason to report an error.
    if let Ok(survey) = Survey::of(ws, catalog, [claim]) {
        for reason in survey.staleness(claim) {
            ws.notify(VerdictNotice::StartsStale {
                claim: claim.id,
                reason,
            });
        }
    }
}

/// Those of the claims that have a verdict, each once and in order.
pub(super) fn with_verdicts(
    catalog: &Catalog,
    claims: impl Iterator<Item = ClaimId>,
) -> Vec<ClaimId> {
    let is_judged = |&id: &ClaimId| catalog.get(id).is_some_and(|it| it.ruling().is_some());
    let judged: BTreeSet<ClaimId> = claims.filter(is_judged).collect();
    judged.into_iter().collect()
}

fn roll_up_for(catalog: &mut Catalog, id: ClaimId, ruling: Ruling) -> Result<()> {
    if ruling != Ruling::Supported {
        return Err(Code::Usage
            .error(
                format!("children can only support a claim, and this verdict is {ruling}"),
                "Leave out --children.",
            )
            .with_tool_hint("Leave out `children`."));
    }
    catalog.roll_up(id)
}

/// The default citations. A parent that has no support of its own rests on its children, and one
/// that did so before does again.
pub(super) fn grounds(
    catalog: &mut Catalog,
    id: ClaimId,
    ruling: Ruling,
) -> Result<Vec<EvidenceId>> {
    let claim = catalog.claim(id)?;
    let has_only_children =
        || default_citations(claim, ruling).is_empty() && !catalog.active_children(id).is_empty();
    if ruling == Ruling::Supported && (claim.standing_roll_up().is_some() || has_only_children()) {
        catalog.roll_up(id)?;
    }
    Ok(default_citations(catalog.claim(id)?, ruling))
}

/// The standing evidence whose stance matches the ruling.
pub(super) fn default_citations(claim: &Claim, ruling: Ruling) -> Vec<EvidenceId> {
    claim
        .standing_evidence()
        .filter(|item| item.stance.ruling() == ruling)
        .map(|item| item.id)
        .collect()
}

fn sign_last_verdict(
    ws: &Workspace,
    key: &SigningKey,
    catalog: &mut Catalog,
    id: ClaimId,
) -> Result<()> {
    let position = catalog.position(id).expect(JUST_JUDGED);
    let claim = &catalog.claims[position];
    let mut verdict = claim.verdicts.last().expect(JUST_JUDGED).clone();
    let mut judged = verdict.ext.get(JUDGED).expect(JUST_JUDGED);
    let survey = Survey::of(ws, catalog, [claim])?;
    judged.seen = Some(seen(claim, &survey, verdict.recorded_at));
    verdict.ext.set(JUDGED, &judged);

    let content = signed_verdict(claim, &verdict, &Identities::new(catalog));
    let signature = key.sign(&ws.repo, Purpose::Verdict, content.as_bytes())?;
    verdict.ext.set(SIGNATURE, &signature);
    let last = catalog.claims[position].verdicts.last_mut();
    *last.expect(JUST_JUDGED) = verdict;
    Ok(())
}
