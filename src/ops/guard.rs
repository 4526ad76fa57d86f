//! The policy on what blocks, as the hook and `check` apply it.

use std::collections::HashSet;

use serde::Serialize;

use super::Workspace;
use super::recheck::{Finding, StaleVerdict, Survey, select};
use super::verify::{Damage, damage};
use crate::anchor::{self, Anchored, Item, Pin, Status};
use crate::catalog::{Catalog, ClaimId, Ruling, Stamp};
use crate::error::Result;
use crate::merge::{self, Change, Index, Loss};
use crate::repo::{Cache, CacheKey, Commit, Scope, Target};
use crate::text::shell_word;

/// More than a recheck explains, since each hit becomes a note in a pull request.
const MAX_EXPLAINED: usize = 100;

#[derive(Default, Serialize)]
pub struct Report {
    pub ok: bool,
    /// Bad seals and lost records.
    pub problems: Vec<Damage>,
    /// Anchors that block, and those that only warn.
    pub failures: Vec<Finding>,
    pub warnings: Vec<Finding>,
    /// Claims whose anchors failed before the change that is being judged.
    pub failing_before: Vec<ClaimId>,
    /// Verdicts block only in strict mode.
    pub strict: bool,
    pub refuted: Vec<ClaimId>,
    pub stale: Vec<StaleVerdict>,
    pub anchors: std::collections::BTreeMap<Status, usize>,
    /// The revision that `changes` are since.
    pub against: Option<String>,
    pub changes: Vec<Change>,
}

/// An earlier state, and its catalog if that differs from the one being judged.
struct Earlier {
    commit: Commit,
    catalog: Option<Catalog>,
}

/// Names an anchor across renumbering.
fn anchor_name<'c>(
    catalog: &'c Catalog,
    anchored: &Anchored<'c>,
) -> Option<(Stamp, Option<Stamp>, Option<String>)> {
    let claim = catalog.get(anchored.claim)?;
    let source = match anchored.pin {
        Pin::File(file) if anchored.evidence.is_none() => Some(format!(
            "{} {} {:?}",
            file.place(),
            file.commit,
            anchored.ext.get(anchor::FINGERPRINT)
        )),
        _ => None,
    };
    Some((
        claim.created_at,
        anchored
            .evidence
            .and_then(|id| claim.item(id))
            .map(|item| item.recorded_at),
        source,
    ))
}

impl Report {
    /// Sorts the anchors that fail. Those that already failed in one of `earlier` are only counted.
    fn judge_anchors(
        &mut self,
        ws: &Workspace,
        cache: &Cache,
        catalog: &Catalog,
        survey: &mut Survey,
        earlier: &[Earlier],
    ) -> Result<()> {
        let mut caused: Vec<Anchored> = survey
            .anchors
            .iter()
            .zip(&survey.items)
            .filter(|(_, item)| !item.status.holds())
            .map(|(anchored, _)| *anchored)
            .collect();
        for Earlier {
            commit,
            catalog: old,
        } in earlier
        {
            let known: Option<HashSet<_>> = old.as_ref().map(|old| {
                old.claims
                    .iter()
                    .flat_map(Anchored::all)
                    .map(|anchored| anchor_name(old, &anchored))
                    .collect()
            });
            let (existed, new): (Vec<_>, Vec<_>) = caused.iter().partition(|anchored| {
                known
                    .as_ref()
                    .is_none_or(|known| known.contains(&anchor_name(catalog, anchored)))
            });
            let then = anchor::recheck(&ws.repo, cache, &existed, commit.snapshot);
            self.failing_before.extend(
                then.iter()
                    .filter(|item| !item.status.holds())
                    .map(|item| item.claim),
            );
            caused = existed
                .into_iter()
                .zip(then)
                .filter(|(_, item)| item.status.holds())
                .map(|(anchored, _)| anchored)
                .chain(new)
                .collect();
        }
        self.failing_before.sort();
        self.failing_before.dedup();

        let caused: HashSet<_> = caused
            .iter()
            .map(|anchored| (anchored.claim, anchored.evidence))
            .collect();
        let is_caused = |item: &Item| caused.contains(&(item.claim, item.evidence));
        survey.explain(ws, ws.repo.head()?, MAX_EXPLAINED, is_caused);
        for item in &survey.items {
            *self.anchors.entry(item.status).or_default() += 1;
            if is_caused(item) {
                // Lines change far more often than the promises about them, so that alone only warns.
                let blocks = item.status != Status::Changed
                    || self.strict
                    || catalog.claim(item.claim)?.is_critical();
                if blocks {
                    &mut self.failures
                } else {
                    &mut self.warnings
                }
                .push(Finding::new(ws, catalog, item.clone()));
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct CheckOptions {
    pub against: Option<String>,
    pub strict: bool,
    pub no_history: bool,
    /// Count only the anchors and verdicts that were sound where the branch left this revision.
    pub changed: Option<String>,
    /// The integrity level from which a verdict has to be signed.
    pub require_signed: Option<u8>,
}

pub fn check(ws: &Workspace, options: &CheckOptions) -> Result<Report> {
    let baseline = match options.against.as_ref().or(options.changed.as_ref()) {
        _ if options.no_history => None,
        Some(name) => Some(ws.baseline(name)?),
        None => ws.default_baseline()?,
    };
    let catalog = if baseline.is_some() {
        ws.load_or_empty()?
    } else {
        ws.load()?
    };
    let mut report = Report {
        problems: damage(ws, &catalog),
        strict: options.strict || ws.repo.settings()?.strict,
        ..Report::default()
    };
    if let Some(baseline) = &baseline {
        let (lost, changes) = baseline.compare(ws, &catalog)?;
        report.problems.extend(lost);
        (report.against, report.changes) = (Some(baseline.name.clone()), changes);
    }
    if catalog.claims.is_empty() {
        ws.warn(format!(
            "{} has no claims, so there is nothing to check.",
            ws.file.name
        ));
    }

    let bases = options
        .changed
        .as_ref()
        .map(|name| ws.baseline(name))
        .transpose()?
        .map(|baseline| baseline.bases)
        .unwrap_or_default();
    let earlier = bases
        .into_iter()
        .map(|commit| {
            Ok(Earlier {
                catalog: Some(ws.past_catalog(&commit)?),
                commit,
            })
        })
        .collect::<Result<Vec<_>>>()?;
    let cache = ws.anchor_cache();
    let mut survey = Survey::at(
        ws,
        &cache,
        &catalog,
        select(ws, &catalog, &[])?,
        ws.present()?,
    );
    report.judge_anchors(ws, &cache, &catalog, &mut survey, &earlier)?;

    if let Some(level) = options.require_signed {
        report.problems.extend(super::signatures::unsigned(
            ws,
            &catalog,
            &survey,
            baseline.as_ref(),
            level,
        )?);
    }

    let (mut refuted_before, mut stale_before) = (HashSet::new(), HashSet::new());
    for (old, commit) in earlier
        .iter()
        .filter_map(|earlier| Some((earlier.catalog.as_ref()?, &earlier.commit)))
    {
        let then = Survey::at(ws, &cache, old, select(ws, old, &[])?, commit.snapshot);
        refuted_before.extend(
            old.claims
                .iter()
                .filter(|claim| claim.ruling() == Some(Ruling::Refuted))
                .map(|claim| claim.created_at),
        );
        stale_before.extend(
            old.claims
                .iter()
                .filter(|claim| !then.staleness(claim).is_empty())
                .map(|claim| claim.created_at),
        );
    }
    for claim in catalog.active_claims() {
        report.refuted.extend(
            (claim.ruling() == Some(Ruling::Refuted)
                && !refuted_before.contains(&claim.created_at))
            .then_some(claim.id),
        );
        let reasons = survey.staleness(claim);
        report.stale.extend(
            (!reasons.is_empty() && !stale_before.contains(&claim.created_at)).then_some(
                StaleVerdict {
                    claim: claim.id,
                    reasons,
                },
            ),
        );
    }
    let verdicts_block = report.strict && !(report.refuted.is_empty() && report.stale.is_empty());
    report.ok = report.problems.is_empty() && report.failures.is_empty() && !verdicts_block;
    Ok(report)
}

/// Judges what is staged, and counts only what this commit causes.
pub fn hook(ws: &Workspace) -> Result<Report> {
    let staged = ws.repo.snapshot(&Target::Staged, &Scope::everything())?;
    let parents: Vec<Commit> = ws
        .repo
        .head()?
        .into_iter()
        .chain(ws.repo.merge_heads())
        .chain(ws.repo.merging_now())
        .collect();
    let blob = ws.catalog_blob(staged)?;
    let is_same = |parent: &Commit| ws.catalog_blob(parent.snapshot) == Ok(blob);
    let untouched = parents.first().is_some_and(is_same);
    let mut report = Report {
        ok: true,
        strict: ws.repo.settings()?.strict,
        ..Report::default()
    };
    let name = shell_word(&ws.file.name);

    let (catalog, cache) = rayon::join(|| ws.catalog_in(staged, "staged"), || ws.anchor_cache());
    let catalog = match catalog {
        Ok(Some(catalog)) => catalog,
        Ok(None) if untouched || parents.is_empty() => return Ok(report),
        Err(error) if untouched => {
            ws.warn(format!("Claims were not checked, because the catalog was broken before this commit: {error}"));
            return Ok(report);
        }
        failure => {
            let (fault, message, hint) = match failure {
                Err(error) => ("unreadable", error.message, error.hint),
                Ok(_) => (
                    "deleted",
                    format!("this commit deletes {name}"),
                    format!("Get it back: git restore --source=HEAD --staged --worktree -- {name}"),
                ),
            };
            let problem = Damage {
                record: ws.file.name.clone(),
                fault: fault.into(),
                message,
                differences: Vec::new(),
                hint,
            };
            return Ok(Report {
                ok: false,
                problems: vec![problem],
                ..report
            });
        }
    };

    let survey = || {
        select(ws, &catalog, &[]).map(|anchors| Survey::at(ws, &cache, &catalog, anchors, staged))
    };
    // Most commits leave the catalog alone, and its seals were good the last time.
    let sealed = CacheKey::of(&("sealed", blob));
    let (problems, survey) = rayon::join(
        || {
            if cache.get(sealed) == Some(true) {
                Vec::new()
            } else {
                catalog.problems()
            }
        },
        survey,
    );
    cache.put(sealed, &problems.is_empty());
    match problems.first() {
        Some(problem) if untouched => ws.warn(format!(
            "Since before this commit, {problem}. Run `git claims verify`."
        )),
        Some(_) => report.problems = damage(ws, &catalog),
        None => {}
    }
    let with_catalog = |commit: Commit| Earlier {
        catalog: (!is_same(&commit)).then(|| ws.past_catalog(&commit).unwrap_or_default()),
        commit,
    };
    let earlier: Vec<Earlier> = parents.into_iter().map(with_catalog).collect();
    for (number, parent) in earlier.iter().enumerate().filter(|_| problems.is_empty()) {
        let since = if number == 0 {
            "HEAD".into()
        } else {
            crate::text::short_id(&parent.commit.id.to_string()).to_owned()
        };
        let losses = parent
            .catalog
            .as_ref()
            .map(|old| merge::losses(old, &catalog))
            .unwrap_or_default();
        report.problems.extend(
            published_losses(ws, &catalog, losses)?
                .iter()
                .map(|loss| Damage::of_loss(loss, &since)),
        );
    }
    report.judge_anchors(ws, &cache, &catalog, &mut survey?, &earlier)?;
    report.ok = report.problems.is_empty() && report.failures.is_empty();
    Ok(report)
}

/// Keeps the losses that the default branch would suffer too, and warns of the others.
fn published_losses(ws: &Workspace, staged: &Catalog, losses: Vec<Loss>) -> Result<Vec<Loss>> {
    if losses.is_empty() {
        return Ok(losses);
    }
    let mut tips: Vec<Commit> = ws
        .repo
        .default_branches()?
        .into_iter()
        .map(|(_, tip)| tip)
        .collect();
    tips.dedup_by_key(|tip| tip.id);
    let published: Vec<Catalog> = tips
        .iter()
        .filter_map(|tip| ws.past_catalog(tip).ok())
        .collect();
    let suffered: Vec<Vec<Loss>> = published
        .iter()
        .map(|catalog| merge::losses(catalog, staged))
        .collect();
    let indexes: Vec<Index> = published.iter().map(Index::new).collect();
    let is_published = |loss: &Loss| match loss.kind {
        merge::LossKind::Deleted => {
            published.is_empty()
                || published
                    .iter()
                    .zip(&indexes)
                    .any(|(catalog, index)| loss.is_in(catalog, index))
        }
        // Only the likeliest default branch counts here: a pull rightly renumbers the local one.
        merge::LossKind::Moved => published
            .first()
            .is_some_and(|catalog| loss.is_in(catalog, &indexes[0])),
        _ if loss.is_retirement() => suffered
            .first()
            .is_none_or(|suffered| suffered.iter().any(|other| other.is_of_same_record(loss))),
        _ => {
            published.is_empty()
                || suffered
                    .iter()
                    .flatten()
                    .any(|other| other.is_of_same_record(loss))
        }
    };
    let (blocking, private): (Vec<Loss>, Vec<Loss>) = losses.into_iter().partition(is_published);
    for loss in private
        .iter()
        .filter(|loss| loss.kind != merge::LossKind::Moved)
    {
        ws.warn(format!(
            "In this commit {loss}. It was never on the default branch."
        ));
    }
    Ok(blocking)
}
