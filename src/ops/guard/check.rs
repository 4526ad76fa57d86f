//! Judging a branch, as CI does.

use std::collections::HashSet;

use crate::catalog::{Catalog, Claim, Ruling, Stamp};
use crate::error::Result;
use crate::ops::Workspace;
use crate::ops::baseline::Baseline;
use crate::ops::guard::{Earlier, Report, drift};
use crate::ops::notice::CatalogNotice;
use crate::ops::recheck::{StaleVerdict, Survey};
use crate::ops::signatures::unsigned;
use crate::ops::verify::broken_seals;
use crate::repo::Cache;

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
    let baseline = options.baseline(ws)?;
    let catalog = match baseline {
        Some(_) => ws.load_or_empty()?,
        None => ws.load()?,
    };
    let mut report = Report::new(options.strict || ws.repo.settings()?.strict);
    report.problems = broken_seals(ws, &catalog);
    if let Some(baseline) = &baseline {
        let comparison = baseline.compare(ws, &catalog)?;
        report.problems.extend(comparison.losses);
        report.against = Some(baseline.name.clone());
        report.changes = comparison.changes;
    }
    if catalog.claims.is_empty() {
        ws.notify(CatalogNotice::NothingToCheck {
            catalog: ws.file.name.clone(),
        });
    }

    let earlier = options.earlier_states(ws)?;
    let cache = ws.anchor_cache();
    let present = ws.present()?;
    if let Some(baseline) = &baseline {
        report.drift = drift::between(ws, baseline.bases[0].snapshot, present);
    }
    let mut survey = Survey::all(ws, &cache, &catalog, present);
    report.judge_anchors(ws, &cache, &catalog, &mut survey, &earlier)?;
    if let Some(level) = options.require_signed {
        let unsigned = unsigned(ws, &catalog, &survey, baseline.as_ref(), level)?;
        report.problems.extend(unsigned);
    }
    report.judge_verdicts(&catalog, &survey, &BadVerdicts::of(ws, &cache, &earlier));
    Ok(report.concluded())
}

impl CheckOptions {
    fn baseline(&self, ws: &Workspace) -> Result<Option<Baseline>> {
        if self.no_history {
            return Ok(None);
        }
        match self.against.as_ref().or(self.changed.as_ref()) {
            Some(name) => Baseline::named(ws, name).map(Some),
            None => Baseline::default_branch(ws),
        }
    }

    fn earlier_states(&self, ws: &Workspace) -> Result<Vec<Earlier>> {
        let Some(name) = &self.changed else {
            return Ok(Vec::new());
        };
        let mut states = Vec::new();
        for commit in Baseline::named(ws, name)?.bases {
            let catalog = Some(ws.past_catalog(&commit)?);
            states.push(Earlier { commit, catalog });
        }
        Ok(states)
    }
}

/// The claims that were refuted or stale before the change, by the times that they were made.
#[derive(Default)]
struct BadVerdicts {
    refuted: HashSet<Stamp>,
    stale: HashSet<Stamp>,
}

impl BadVerdicts {
    fn of(ws: &Workspace, cache: &Cache, earlier: &[Earlier]) -> Self {
        let mut bad = Self::default();
        for Earlier { commit, catalog } in earlier {
            let Some(catalog) = catalog else { continue };
            let survey = Survey::all(ws, cache, catalog, commit.snapshot);
            for claim in &catalog.claims {
                if is_refuted(claim) {
                    bad.refuted.insert(claim.created_at);
                }
                if !survey.staleness(claim).is_empty() {
                    bad.stale.insert(claim.created_at);
                }
            }
        }
        bad
    }
}

impl Report {
    fn judge_verdicts(&mut self, catalog: &Catalog, survey: &Survey, before: &BadVerdicts) {
        for claim in catalog.active_claims() {
            if is_refuted(claim) && !before.refuted.contains(&claim.created_at) {
                self.refuted.push(claim.id);
            }
            if !before.stale.contains(&claim.created_at)
                && let Some(stale) = StaleVerdict::of(claim, survey)
            {
                self.stale.push(stale);
            }
        }
    }
}

fn is_refuted(claim: &Claim) -> bool {
    claim.ruling() == Some(Ruling::Refuted)
}
