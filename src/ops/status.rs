//! The state of the whole catalog, and what to do about it first.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::Workspace;
use super::list::{Row, Standing};
use super::recheck::Survey;
use crate::anchor::Status;
use crate::catalog::*;
use crate::error::Result;

vocabulary! {
    /// Something that a claim lacks, most urgent first.
    Gap {
        Refuted = "refuted",
        AnchorFails = "anchor_fails",
        Stale = "stale",
        CriticalOpen = "critical_open",
        NoEvidence = "no_evidence",
        Unverified = "unverified",
        NotEnoughInfo = "not_enough_info",
        ChildNotSupported = "child_not_supported",
        RetiredParent = "retired_parent",
        CriticalByInspection = "critical_by_inspection",
        RefutedWithoutSource = "refuted_without_source",
    }
}

impl Gap {
    /// What the gap is, and the command that closes it for a claim.
    fn advice(self, id: ClaimId) -> (&'static str, String) {
        let (title, arguments) = match self {
            Self::Refuted => ("Refuted", format!("show {id}")),
            Self::AnchorFails => ("An anchor no longer holds", "recheck".into()),
            Self::Stale => ("The verdict is stale", format!("show {id}")),
            Self::CriticalOpen => (
                "Integrity level 3 or 4, and still open",
                format!("show {id}"),
            ),
            Self::NoEvidence => ("No evidence", format!("attach {id} PATH:A-B")),
            Self::Unverified => (
                "Evidence, but no verdict",
                format!("verdict {id} supported -m WHY"),
            ),
            Self::NotEnoughInfo => (
                "Not enough information",
                format!("attach {id} PATH:A-B --verdict"),
            ),
            Self::ChildNotSupported => ("Supported, but a child is not", format!("trace {id}")),
            Self::RetiredParent => ("A parent is retired", format!("edit {id} --unparent ID")),
            Self::CriticalByInspection => (
                "Integrity level 3 or 4, checked only by reading",
                format!("edit {id} --method test"),
            ),
            Self::RefutedWithoutSource => (
                "Refuted, and where it is said is unknown",
                format!("edit {id} --from PATH:LINE"),
            ),
        };
        (title, format!("git claims {arguments}"))
    }
}

#[derive(Serialize)]
pub struct Step {
    pub gap: Gap,
    pub title: &'static str,
    /// For the first of the claims.
    pub command: String,
    pub claims: Vec<Row>,
}

#[derive(Default, Serialize, schemars::JsonSchema)]
pub struct Totals {
    pub active: usize,
    pub retired: usize,
    pub by_verdict: BTreeMap<Standing, usize>,
    pub by_kind: BTreeMap<ClaimKind, usize>,
    pub by_level: BTreeMap<Level, usize>,
    pub by_integrity_level: BTreeMap<u8, usize>,
    pub anchors: BTreeMap<Status, usize>,
    /// Claims that are neither supported nor refuted, by their `area:` tag.
    pub open_by_area: BTreeMap<String, usize>,
}

#[derive(Serialize)]
pub struct Overview {
    pub totals: Totals,
    /// Broken seals, which come before every step.
    pub problems: Vec<String>,
    pub steps: Vec<Step>,
}

pub fn status(ws: &Workspace) -> Result<Overview> {
    let catalog = ws.load()?;
    let survey = Survey::of(ws, &catalog, &catalog.claims)?;
    let unsupported = catalog
        .active_claims()
        .filter(|claim| claim.ruling() != Some(Ruling::Supported));
    let has_unsupported_child: HashSet<ClaimId> = unsupported
        .flat_map(|child| child.derived_from.iter().copied())
        .collect();

    let mut totals = Totals::default();
    let mut gaps: BTreeMap<Gap, Vec<Row>> = BTreeMap::new();
    for claim in catalog.active_claims() {
        let row = Row::new(claim, &survey);
        let is_open = matches!(row.verdict, Standing::Unverified | Standing::NotEnoughInfo);
        totals.count(claim, is_open);
        let anchor_fails = survey
            .items_of(claim.id)
            .iter()
            .any(|item| !item.status.holds());
        let has_evidence = claim.standing_evidence().next().is_some();
        let has = |gap: &&Gap| match gap {
            Gap::Refuted => row.verdict == Standing::Refuted,
            Gap::AnchorFails => anchor_fails,
            Gap::Stale => row.stale && !anchor_fails,
            Gap::CriticalOpen => claim.is_critical() && is_open,
            Gap::NoEvidence => !has_evidence,
            Gap::Unverified => has_evidence && row.verdict == Standing::Unverified,
            Gap::NotEnoughInfo => row.verdict == Standing::NotEnoughInfo,
            Gap::ChildNotSupported => {
                row.verdict == Standing::Supported && has_unsupported_child.contains(&claim.id)
            }
            Gap::RetiredParent => claim.derived_from.iter().any(|&parent| {
                catalog
                    .get(parent)
                    .is_some_and(|parent| !parent.is_active())
            }),
            Gap::CriticalByInspection => {
                claim.is_critical() && claim.verification_method == Method::Inspection
            }
            Gap::RefutedWithoutSource => {
                row.verdict == Standing::Refuted && claim.source_anchor.is_none()
            }
        };
        Gap::ALL
            .iter()
            .filter(has)
            .for_each(|&gap| gaps.entry(gap).or_default().push(row.clone()));
    }
    totals.retired = catalog.claims.len() - totals.active;
    survey
        .items
        .iter()
        .for_each(|item| *totals.anchors.entry(item.status).or_default() += 1);

    let step = |(gap, mut claims): (Gap, Vec<Row>)| {
        claims.sort_by_key(|row| std::cmp::Reverse(row.integrity_level));
        let (title, command) = gap.advice(claims[0].id);
        Step {
            gap,
            title,
            command,
            claims,
        }
    };
    let problems = catalog.problems().iter().map(ToString::to_string).collect();
    Ok(Overview {
        totals,
        problems,
        steps: gaps.into_iter().map(step).collect(),
    })
}

impl Totals {
    fn count(&mut self, claim: &Claim, is_open: bool) {
        self.active += 1;
        *self
            .by_verdict
            .entry(Standing::of(claim.ruling()))
            .or_default() += 1;
        *self.by_kind.entry(claim.kind).or_default() += 1;
        *self.by_level.entry(claim.level).or_default() += 1;
        if let Some(level) = claim.integrity_level {
            *self.by_integrity_level.entry(level).or_default() += 1;
        }
        for area in claim
            .tags
            .iter()
            .filter_map(|tag| tag.strip_prefix("area:"))
            .filter(|_| is_open)
        {
            *self.open_by_area.entry(area.to_owned()).or_default() += 1;
        }
    }
}
