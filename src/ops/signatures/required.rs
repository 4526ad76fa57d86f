//! Requiring that verdicts are signed, and that what was signed still stands.

use crate::anchor::Anchored;
use crate::catalog::{Catalog, Claim, EDITS, Identity, State, Verdict};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::baseline::{BaseCatalogs, Baseline};
use crate::ops::damage::{Damage, SignatureLack};
use crate::ops::notice::SigningNotice;
use crate::ops::recheck::Survey;
use crate::ops::signatures::published::PublishedClaims;
use crate::ops::signatures::seen::{
    failing_anchors, has_new_children, seen_by_signer, source_digest,
};
use crate::ops::signatures::signer::Verifier;
use crate::ops::signatures::{SignatureState, SignedBy, signers};
use crate::repo::Snapshot;
use crate::signing::{Rejection, SIGNATURE};

/// Which claims have to be signed, and by how many.
#[derive(Clone, Copy)]
pub struct SigningRule {
    /// The lowest integrity level that it applies to.
    pub level: u8,
    pub signers: u8,
}

#[derive(Default)]
pub struct Signatures {
    pub good: Vec<SignedBy>,
    pub lacking: Vec<Damage>,
}

/// Looks for fresh verdicts from allowed signers on each claim at or above an integrity level.
pub fn require(
    ws: &Workspace,
    survey: &Survey,
    baseline: Option<&Baseline>,
    published: &BaseCatalogs,
    rule: SigningRule,
) -> Result<Signatures> {
    let level = rule.level;
    let identities = survey.identities();
    let catalog = identities.catalog();
    let last_change = baseline.and_then(Baseline::last_change);
    let requirement = Requirement {
        ws,
        catalog,
        survey,
        published: PublishedClaims::read(published),
        changed_in: last_change.map_or(survey.target, |commit| commit.snapshot),
        rule,
    };
    let history = baseline.map(|baseline| baseline.agreed()[0].clone());
    let signers = signers(ws, baseline)?;
    let has_no_list = signers.allowed.is_empty();
    let mut verifier = Verifier::new(ws, signers, history);

    let mut signatures = Signatures::default();
    let (mut asked, mut without_level) = (0, 0);
    for (claim, &identity) in catalog.claims.iter().zip(identities.claims()) {
        if !requirement
            .published
            .needs_signature(claim, identity, level)
        {
            if claim.is_active() && claim.integrity_level.is_none() {
                without_level += 1;
            }
            continue;
        }
        asked += 1;
        match requirement.signers(&mut verifier, claim, identity)? {
            Ok(signed) => signatures.good.extend(signed),
            Err(SignatureLack::Rejected(Rejection::NoAllowedSigner)) if has_no_list => {
                let lack = SignatureLack::NoSignersYet;
                signatures.lacking.push(Damage::unsigned(claim.id, lack));
            }
            Err(lack) => signatures.lacking.push(Damage::unsigned(claim.id, lack)),
        }
    }
    // Whoever names the lowest level means every claim.
    if without_level > 0 && (asked == 0 || level == 1) {
        ws.notify(SigningNotice::NotAskedWithoutLevel(without_level));
    }
    Ok(signatures)
}

struct Requirement<'a> {
    ws: &'a Workspace,
    catalog: &'a Catalog,
    survey: &'a Survey<'a>,
    published: PublishedClaims,
    /// The code that came with a retirement or a lower level. Once that is published, the code is
    /// free to change.
    changed_in: Snapshot,
    rule: SigningRule,
}

impl Requirement<'_> {
    /// The current verdict has to be signed. Those before it count while they agree with it.
    fn signers(
        &self,
        verifier: &mut Verifier,
        claim: &Claim,
        identity: Identity,
    ) -> Result<Result<Vec<SignedBy>, SignatureLack>> {
        let Some((current, earlier)) = claim.verdicts.split_last() else {
            return Ok(Err(SignatureLack::NoVerdict));
        };
        let mut found = match self.signer(verifier, claim, identity, current)? {
            Ok(signed) => vec![signed],
            Err(lack) => return Ok(Err(lack)),
        };
        let wanted = usize::from(self.rule.signers);
        for verdict in earlier.iter().rev() {
            if found.len() == wanted || verdict.verdict != current.verdict {
                break;
            }
            if let Ok(signed) = self.signer(verifier, claim, identity, verdict)?
                && !found.iter().any(|other| other.is_same_signer(&signed))
            {
                found.push(signed);
            }
        }
        if found.len() < wanted {
            let signers = found.into_iter().map(|signed| signed.signer).collect();
            return Ok(Err(SignatureLack::TooFewSigners { signers, wanted }));
        }
        Ok(Ok(found))
    }

    fn signer(
        &self,
        verifier: &mut Verifier,
        claim: &Claim,
        identity: Identity,
        verdict: &Verdict,
    ) -> Result<Result<SignedBy, SignatureLack>> {
        if verdict.ext.has(SIGNATURE)
            && let Some(lack) = self.outlived(claim, identity, verdict)
        {
            return Ok(Err(lack));
        }
        match verifier.verify(claim, verdict, self.survey.identities())? {
            SignatureState::Good(signed) => Ok(Ok(signed)),
            SignatureState::Absent => Ok(Err(SignatureLack::NoSignature)),
            SignatureState::Rejected(why) => Ok(Err(SignatureLack::Rejected(why))),
            SignatureState::NotChecked(error) => Err(error),
        }
    }

    /// What has happened since that the signer did not vouch for.
    fn outlived(&self, claim: &Claim, id: Identity, verdict: &Verdict) -> Option<SignatureLack> {
        if !claim.is_active() && self.published.has_verdict(id, verdict) {
            Some(SignatureLack::NoVerdictForRetirement)
        } else if !claim.is_active() && self.broke_since(claim, verdict) {
            Some(SignatureLack::BrokenBeforeRetirement)
        } else if claim.is_active() && claim.integrity_level < Some(self.rule.level) {
            self.outdated(&self.survey_at_change(claim), claim, id, verdict)
        } else {
            self.outdated(self.survey, claim, id, verdict)
        }
    }

    fn outdated(
        &self,
        survey: &Survey,
        claim: &Claim,
        id: Identity,
        verdict: &Verdict,
    ) -> Option<SignatureLack> {
        let mut items = survey.items_of(claim.id).iter();
        let source_fails = items.any(|item| item.evidence.is_none() && !item.status.holds());
        if !survey.staleness_of(claim, verdict).is_empty() {
            Some(SignatureLack::StaleVerdict)
        } else if source_fails || self.source_was_replaced(claim, id, verdict) {
            Some(SignatureLack::SourceChanged)
        } else if claim.is_active() && has_new_children(claim, verdict, survey.identities()) {
            Some(SignatureLack::ChildrenJudgedSince)
        } else {
            None
        }
    }

    fn survey_at_change<'c>(&'c self, claim: &'c Claim) -> Survey<'c> {
        let anchors = Anchored::all(claim).collect();
        let cache = self.ws.anchor_cache();
        Survey::at(self.ws, &cache, self.catalog, anchors, self.changed_in)
    }

    fn source_was_replaced(&self, claim: &Claim, id: Identity, verdict: &Verdict) -> bool {
        let at = verdict.recorded_at;
        let now = source_digest(claim, self.survey.identities(), at);
        if let Some(seen) = seen_by_signer(verdict) {
            return seen.source != now;
        }
        // An older signature does not cover the source. Nor the log, so the baseline is asked too.
        let log = claim.ext.get(EDITS).unwrap_or_default();
        let is_edited = |field: &str| log.get(field).is_some_and(|times| times.last() > Some(&at));
        let published = self.published.source_beside(id, verdict);
        is_edited("source") || is_edited("source_anchor") || published.is_some_and(|it| *it != now)
    }

    /// Nothing checks a retired claim's anchors, so this looks at them as if it were active.
    fn broke_since(&self, retired: &Claim, verdict: &Verdict) -> bool {
        let mut claim = retired.clone();
        claim.status.state = State::Active;
        let survey = self.survey_at_change(&claim);
        let Some(seen) = seen_by_signer(verdict) else {
            return !survey.staleness_of(&claim, verdict).is_empty();
        };
        let edits = claim.staleness_of(verdict, survey.identities(), |_| false);
        let failing = failing_anchors(&claim, &survey);
        !edits.is_empty() || failing.iter().any(|name| !seen.failing.contains(name))
    }
}
