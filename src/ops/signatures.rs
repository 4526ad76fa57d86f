//! Requiring that verdicts are signed.

use std::collections::{HashMap, HashSet};

use crate::assertion::signed_verdict;
use crate::catalog::{Catalog, Claim, Identities, Stamp};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::baseline::Baseline;
use crate::ops::damage::{Damage, SignatureLack};
use crate::ops::notice::SigningNotice;
use crate::ops::recheck::Survey;
use crate::signing::{Purpose, SIGNATURE, Signers};
use crate::text::read_bytes;

/// The claims at or above an integrity level that lack a fresh verdict from an allowed signer.
pub(super) fn unsigned(
    ws: &Workspace,
    catalog: &Catalog,
    survey: &Survey,
    baseline: Option<&Baseline>,
    level: u8,
) -> Result<Vec<Damage>> {
    let requirement = Requirement {
        ws,
        survey,
        published: PublishedClaims::read(ws, baseline)?,
        signers: allowed_signers(ws, baseline)?,
        identities: Identities::new(catalog),
    };
    let mut problems = Vec::new();
    for claim in &catalog.claims {
        if requirement.published.needs_signature(claim, level)
            && let Some(lack) = requirement.lack(claim)?
        {
            problems.push(Damage::unsigned(claim.id, lack));
        }
    }
    Ok(problems)
}

/// What the baseline says of the claims. Records go by their times, which a merge does not change.
#[derive(Default)]
struct PublishedClaims {
    /// The highest that each claim has had.
    levels: HashMap<Stamp, Option<u8>>,
    retired: HashSet<Stamp>,
    verdicts: HashSet<Stamp>,
}

impl PublishedClaims {
    fn read(ws: &Workspace, baseline: Option<&Baseline>) -> Result<Self> {
        let mut published = Self::default();
        let Some(baseline) = baseline else {
            return Ok(published);
        };
        for commit in baseline.bases.iter().chain([baseline.published()]) {
            for claim in &ws.past_catalog(commit)?.claims {
                published.add(claim);
            }
        }
        Ok(published)
    }

    fn add(&mut self, claim: &Claim) {
        let level = self.levels.entry(claim.created_at).or_default();
        *level = claim.integrity_level.max(*level);
        if !claim.is_active() {
            self.retired.insert(claim.created_at);
        }
        let times = claim.verdicts.iter().map(|verdict| verdict.recorded_at);
        self.verdicts.extend(times);
    }

    /// Neither lowering its level on the branch nor retiring it there lifts the requirement.
    fn needs_signature(&self, claim: &Claim, from_level: u8) -> bool {
        let published_level = self.levels.get(&claim.created_at).copied();
        let was_active = published_level.is_some() && !self.retired.contains(&claim.created_at);
        let level = claim.integrity_level.max(published_level.flatten());
        (claim.is_active() || was_active) && level >= Some(from_level)
    }
}

struct Requirement<'a> {
    ws: &'a Workspace,
    survey: &'a Survey<'a>,
    published: PublishedClaims,
    signers: Signers,
    identities: Identities<'a>,
}

impl Requirement<'_> {
    fn lack(&self, claim: &Claim) -> Result<Option<SignatureLack>> {
        let Some(verdict) = claim.verdicts.last() else {
            return Ok(Some(SignatureLack::NoVerdict));
        };
        let Some(signature) = verdict.ext.get(SIGNATURE) else {
            return Ok(Some(SignatureLack::NoSignature));
        };
        if !claim.is_active() && self.published.verdicts.contains(&verdict.recorded_at) {
            return Ok(Some(SignatureLack::NoVerdictForRetirement));
        }
        if !self.survey.staleness(claim).is_empty() {
            return Ok(Some(SignatureLack::StaleVerdict));
        }
        let content = signed_verdict(claim, verdict, &self.identities);
        let signer = self.signers.verify(
            &self.ws.repo,
            Purpose::Verdict,
            content.as_bytes(),
            &signature,
        )?;
        Ok(signer.is_none().then_some(SignatureLack::NoAllowedSigner))
    }
}

/// A branch must not be able to add its own signer, so a tracked file is read from the baseline.
fn allowed_signers(ws: &Workspace, baseline: Option<&Baseline>) -> Result<Signers> {
    let path = Signers::path(&ws.repo)?;
    if let Some(baseline) = baseline
        && let Ok(inside) = ws.repo.path_from_root(&path)
    {
        if let Some(blob) = ws.repo.file(baseline.published().snapshot, &inside)? {
            return ws.repo.blob(blob).map(Signers);
        }
        let committed = ws.repo.entry(ws.repo.head_snapshot()?, &inside)?;
        let present = ws.repo.entry(ws.present()?, &inside)?;
        if committed.is_some() || present.is_some() {
            ws.notify(SigningNotice::NoSignersFile {
                revision: baseline.name.clone(),
                path: inside,
            });
            return Ok(Signers(Vec::new()));
        }
    }
    read_bytes(&path).map(Signers)
}
