//! Everything that is known of each claim in one state of the repository, for pages and exports.

mod condition;
mod linked_tests;
mod since;
mod unclaimed;

use std::path::{Path, PathBuf};

pub use self::condition::Condition;
pub use self::linked_tests::{LinkedTest, TestOutcome};
pub use self::since::Since;
pub use self::unclaimed::SourceCoverage;
use super::Workspace;
use super::list::Filter;
use super::notice::LookupNotice;
use super::recheck::Survey;
use super::show::{Detail, Presenter, Shown};
use super::signatures::{SignatureState, still_stands};
use crate::catalog::{Catalog, Claim, ClaimId, EvidenceId, Place, Problem, Stance, TEST};
use crate::error::Result;
use crate::merge::Change;
use crate::repo::{BStr, Commit, Scope, Snapshot, Target};

/// Each explanation walks history. Later failures still give their status and reason.
const MAX_EXPLAINED: usize = 300;

#[derive(Default)]
pub struct DossierOptions {
    /// Take both the catalog and the code from this revision.
    pub at: Option<String>,
    /// Say what has changed since this one.
    pub since: Option<String>,
    pub filter: Filter,
    /// The file that is being written. An earlier version of it is no uncommitted work.
    pub output: Option<PathBuf>,
    /// With the code come the explanations of failures, and what no claim covers.
    pub detail: Detail,
}

pub struct Dossier {
    /// As it was typed. `None` for the working tree.
    pub revision: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<Commit>,
    /// The files or the catalog differ from that commit's. Only looked into with the code.
    pub is_uncommitted: bool,
    pub entries: Vec<Entry>,
    /// How many claims the filter left out.
    pub left_out: usize,
    pub broken_seals: Vec<Problem>,
    pub since: Option<Since>,
    pub source: Option<SourceCoverage>,
}

pub struct Entry {
    pub shown: Shown,
    pub condition: Condition,
    pub broken_seals: Vec<Problem>,
    /// The standing evidence that no longer holds, with or without an anchor.
    pub failing: Vec<EvidenceId>,
    pub tests: Vec<LinkedTest>,
    /// Nothing has happened since its current verdict that a signer would not have vouched for.
    pub signature_stands: bool,
    /// Empty unless an earlier revision was named.
    pub changes: Vec<EntryChange>,
}

pub enum EntryChange {
    Catalog(Change),
    Code(Place),
    /// It was in this other condition.
    Condition(Condition),
}

pub fn dossier(ws: &Workspace, options: &DossierOptions) -> Result<Dossier> {
    let (mut catalog, commit, snapshot) = state_at(ws, options.at.as_deref())?;
    let broken_seals = catalog.problems();
    let is_sound = broken_seals.is_empty();
    // Vetting checks each seal again, and has nothing to say of a sound catalog with claims.
    if !is_sound || catalog.claims.is_empty() {
        catalog = ws.vetted(catalog);
    }
    let mut survey = Survey::all(ws, &ws.anchor_cache(), &catalog, snapshot);
    let admits = |claim: &&Claim| options.filter.admits_in(claim, &survey);
    let claims: Vec<&Claim> = catalog.claims.iter().filter(admits).collect();
    let with_code = options.detail == Detail::Code;
    if with_code {
        let is_wanted = |id: ClaimId| claims.binary_search_by_key(&id, |it| it.id).is_ok();
        survey.explain(ws, commit.clone(), MAX_EXPLAINED, |it| is_wanted(it.claim));
    }
    if claims.is_empty() && !catalog.claims.is_empty() {
        ws.notify(LookupNotice::NoClaimMatches);
    }
    let mut entries = entries_of(ws, &survey, &claims, options.detail, is_sound);
    let since = match &options.since {
        Some(revision) => Some(since::compare(ws, revision, &survey, &mut entries)?),
        None => None,
    };
    let source = with_code.then(|| unclaimed::find(ws, &survey));
    Ok(Dossier {
        revision: options.at.clone(),
        is_uncommitted: with_code
            && options.at.is_none()
            && is_uncommitted(ws, &survey, options.output.as_deref())?,
        commit,
        left_out: catalog.claims.len() - entries.len(),
        entries,
        broken_seals,
        since,
        source: source.transpose()?,
    })
}

/// Today's claims against the code that was audited.
pub fn entries_at(ws: &Workspace, target: &Target) -> Result<Vec<Entry>> {
    let catalog = ws.load()?;
    let snapshot = ws.repo.snapshot(target, &Scope::everything())?;
    let mut survey = Survey::all(ws, &ws.anchor_cache(), &catalog, snapshot);
    survey.explain(ws, ws.tip_of(target)?, MAX_EXPLAINED, |_| true);
    let claims = Vec::from_iter(&catalog.claims);
    let is_sound = catalog.problems().is_empty();
    Ok(entries_of(ws, &survey, &claims, Detail::Code, is_sound))
}

fn state_at(ws: &Workspace, revision: Option<&str>) -> Result<(Catalog, Option<Commit>, Snapshot)> {
    let Some(name) = revision else {
        return Ok((ws.load()?, ws.repo.head()?, ws.present()?));
    };
    let commit = ws.repo.resolve(name)?;
    let snapshot = commit.snapshot;
    let catalog = ws.catalog_in(snapshot, name)?.unwrap_or_default();
    Ok((catalog, Some(commit), snapshot))
}

fn is_uncommitted(ws: &Workspace, survey: &Survey, output: Option<&Path>) -> Result<bool> {
    let head = ws.repo.head_snapshot()?;
    let output = output.and_then(|path| ws.repo.path_from_root(path).ok());
    let mut differs = false;
    let mut visit = |path: &BStr, _, _| differs |= output.as_ref().is_none_or(|it| path != it);
    ws.repo
        .diff(head, survey.target, &Scope::everything(), &mut visit)?;
    // A committed catalog that cannot be read is not the one that was just read.
    let committed = ws.catalog_in(head, "HEAD").map(Option::unwrap_or_default);
    Ok(differs || committed.as_ref() != Ok(survey.identities().catalog()))
}

/// If the whole catalog `is_sound`, no claim's seals need checking.
fn entries_of(
    ws: &Workspace,
    survey: &Survey,
    claims: &[&Claim],
    detail: Detail,
    is_sound: bool,
) -> Vec<Entry> {
    let mut presenter = Presenter::new(ws, survey, detail);
    let mut entries = Vec::new();
    for claim in claims {
        let standing = claim.standing_evidence().filter(|_| claim.is_active());
        let failing = standing.filter(|item| survey.fails(claim, item));
        let broken_seals = if is_sound {
            Vec::new()
        } else {
            claim.problems()
        };
        entries.push(Entry {
            shown: presenter.show(claim),
            condition: Condition::of(claim, &broken_seals, survey),
            broken_seals,
            failing: failing.map(|item| item.id).collect(),
            signature_stands: still_stands(claim, survey),
            tests: linked_tests::linked_to(claim, survey),
            changes: Vec::new(),
        });
    }
    entries
}

impl Entry {
    pub fn claim(&self) -> &Claim {
        &self.shown.claim
    }

    /// The file that makes the claim or, failing that, its source or the table that it came from.
    pub fn document(&self) -> Option<String> {
        let today = self.shown.anchor_of(None);
        let today = today.and_then(|anchor| anchor.report.item.place());
        let pinned = self.claim().source_anchor.as_ref().map(|it| it.place());
        let path = today.or(pinned).map(|place| place.path);
        let table = || self.claim().tables().first().map(ToString::to_string);
        path.or_else(|| self.claim().source.clone()).or_else(table)
    }

    /// Whether it has linked tests, and each passed as it is now.
    pub fn passes_its_tests(&self) -> bool {
        let has_passed = |test: &LinkedTest| test.outcome == TestOutcome::Passed;
        !self.tests.is_empty() && self.tests.iter().all(has_passed)
    }

    /// Whether an allowed signer signed its current verdict.
    pub fn has_good_signature(&self) -> bool {
        matches!(self.shown.signatures.last(), Some(SignatureState::Good(_)))
    }

    /// Whether it has a good signature, and all that the signer saw is as it was.
    pub fn is_signed(&self) -> bool {
        self.has_good_signature() && self.signature_stands
    }

    /// Where the code that supports it is today. Tests are not among that.
    pub fn code(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for anchor in &self.shown.anchors {
            let item = &anchor.report.item;
            let evidence = item.evidence.and_then(|id| self.claim().item(id));
            if evidence.is_some_and(|it| it.stance == Stance::Supports && !it.ext.has(TEST)) {
                places.extend(item.places());
            }
        }
        places
    }
}
