//! Signing verdicts, and requiring that they are signed.

use std::collections::{HashMap, HashSet};

use super::Workspace;
use super::history::Baseline;
use super::recheck::Survey;
use super::verify::Damage;
use crate::assertion::signed_verdict;
use crate::catalog::{Catalog, Claim, ClaimId, Identities, Stamp};
use crate::error::Result;
use crate::signing::{Purpose, SIGNATURE, Signers, SigningKey};

/// Signs the verdict that has just been recorded.
pub(super) fn sign_verdict(
    ws: &Workspace,
    key: &SigningKey,
    catalog: &mut Catalog,
    id: ClaimId,
) -> Result<()> {
    const JUST_ADDED: &str = "the claim has just been judged";
    let claim = catalog.claim(id)?;
    let content = signed_verdict(
        claim,
        claim.verdicts.last().expect(JUST_ADDED),
        &Identities::new(catalog),
    );
    let signature = key.sign(&ws.repo, Purpose::Verdict, content.as_bytes())?;
    let position = catalog.position(id).expect(JUST_ADDED);
    catalog.claims[position]
        .verdicts
        .last_mut()
        .expect(JUST_ADDED)
        .ext
        .set(SIGNATURE, &signature);
    Ok(())
}

/// A branch must not be able to add its own signer, so a file that git tracks is read from the base.
fn signers(ws: &Workspace, baseline: Option<&Baseline>) -> Result<Signers> {
    let path = Signers::path(&ws.repo)?;
    let Some((inside, baseline)) = ws.repo.path_from_root(&path).ok().zip(baseline) else {
        return crate::text::read_bytes(&path).map(Signers);
    };
    match ws.repo.file(baseline.published().snapshot, &inside)? {
        Some(blob) => ws.repo.blob(blob).map(Signers),
        None if ws
            .repo
            .entry(ws.repo.head_snapshot()?, &inside)?
            .or(ws.repo.entry(ws.present()?, &inside)?)
            .is_some() =>
        {
            ws.warn(format!(
                "{} has no {inside}, so nobody is an allowed signer yet.",
                baseline.name
            ));
            Ok(Signers(Vec::new()))
        }
        None => crate::text::read_bytes(&path).map(Signers),
    }
}

/// The claims at or above an integrity level that lack a fresh verdict from an allowed signer.
pub(super) fn unsigned(
    ws: &Workspace,
    catalog: &Catalog,
    survey: &Survey,
    baseline: Option<&Baseline>,
    level: u8,
) -> Result<Vec<Damage>> {
    // Lowering a level on the branch must not lift the requirement.
    let mut published: HashMap<Stamp, Option<u8>> = HashMap::new();
    let (mut retired_before, mut judged_before) = (HashSet::new(), HashSet::new());
    for commit in baseline
        .iter()
        .flat_map(|baseline| baseline.bases.iter().chain([baseline.published()]))
    {
        for claim in ws.past_catalog(commit)?.claims {
            retired_before.extend((!claim.is_active()).then_some(claim.created_at));
            judged_before.extend(claim.verdicts.iter().map(|verdict| verdict.recorded_at));
            published
                .entry(claim.created_at)
                .and_modify(|known| *known = claim.integrity_level.max(*known))
                .or_insert(claim.integrity_level);
        }
    }
    let (signers, identities) = (signers(ws, baseline)?, Identities::new(catalog));
    let lack = |claim: &Claim| -> Result<Option<&str>> {
        let Some(verdict) = claim.verdicts.last() else {
            return Ok(Some("it has no verdict"));
        };
        let Some(signature) = verdict.ext.get(SIGNATURE) else {
            return Ok(Some("its verdict is not signed"));
        };
        if !claim.is_active() && judged_before.contains(&verdict.recorded_at) {
            return Ok(Some("retiring it takes a new one, signed just before"));
        } else if claim.is_active() && !survey.staleness(claim).is_empty() {
            return Ok(Some("its verdict is stale"));
        }
        let signer = signers.verify(
            &ws.repo,
            Purpose::Verdict,
            signed_verdict(claim, verdict, &identities).as_bytes(),
            &signature,
        )?;
        Ok(signer
            .is_none()
            .then_some("its signature is not that of an allowed signer over this verdict"))
    };
    let mut problems = Vec::new();
    let is_newly_retired = |claim: &Claim| {
        published.contains_key(&claim.created_at) && !retired_before.contains(&claim.created_at)
    };
    for claim in (catalog.claims.iter())
        .filter(|claim| claim.is_active() || is_newly_retired(claim))
        .filter(|claim| {
            claim
                .integrity_level
                .max(published.get(&claim.created_at).copied().flatten())
                >= Some(level)
        })
    {
        problems.extend(lack(claim)?.map(|why| Damage {
            record: claim.id.to_string(),
            fault: "unsigned".into(),
            message: format!("{} needs a signed verdict, and {why}", claim.id),
            differences: Vec::new(),
            hint:
                "An allowed signer has to run: git claims verdict ID VERDICT -m WHY --sign".into(),
        }));
    }
    Ok(problems)
}
