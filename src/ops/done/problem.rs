//! Why some work is not done. The words are in `wording`.

use super::Weakness;
use crate::audit::Finding;
use crate::catalog::{Claim, EvidenceId, Label, Place, Staleness};
use crate::ops::branch::{Concession, Tick};
use crate::ops::damage::Damage;
use crate::ops::list::Standing;
use crate::ops::recheck::AnchorReport;

pub struct Problem {
    pub claim: Option<Label>,
    /// Where to mend it, unless that is the catalog.
    pub place: Option<Place>,
    pub fault: Fault,
}

pub enum Fault {
    Damage(Damage),
    BuildFails {
        suite: String,
    },
    /// The test is `None` where the runner names none.
    TestFails {
        test: Option<String>,
    },
    Anchor(Box<AnchorReport>),
    Finding(Box<Finding>),
    RefutationHolds {
        evidence: EvidenceId,
        summary: String,
    },
    NotSupported {
        standing: Standing,
        statement: String,
    },
    Stale(Vec<Staleness>),
    /// Each item that the verdict cites, with why it shows nothing.
    Groundless(Vec<(EvidenceId, Weakness)>),
    NoTest,
    /// Its anchor fails, which may mean that the fault is mended.
    RefutationGone(EvidenceId),
    /// These three are of a claim that was handed out as work.
    PassesWithoutTheWork,
    Unchallenged,
    NeedsNewSetting {
        test: String,
    },
    TestNotRun {
        test: String,
        why: String,
    },
    BreakSurvived {
        test: String,
        unnoticed: String,
    },
    EmptyTick(Tick),
    Concession(Concession),
}

/// What the answer does not cover.
pub enum Unchecked {
    NoWork,
    /// With how many tests and outputs are linked.
    NothingRan(usize),
    NoSuite,
    Suite {
        name: String,
        why: String,
    },
    /// It did not fail, but nothing shows that a test ran. `why` is `None` if it only builds.
    SilentSuite {
        name: String,
        why: Option<String>,
    },
    FailedBefore(Vec<String>),
    NotChallenged(Vec<Label>),
    /// These claims are supported by code that someone read, and by no test.
    Reading(Vec<Label>),
    /// All the tests of these claims were linked by the branch itself.
    OwnTests(Vec<Label>),
}

impl Problem {
    pub(super) fn of_claim(claim: &Claim, fault: Fault) -> Self {
        Self {
            claim: Some(claim.label()),
            place: None,
            fault,
        }
    }

    pub(super) fn at(place: Option<Place>, fault: Fault) -> Self {
        Self {
            claim: None,
            place,
            fault,
        }
    }

    pub(super) fn of_damage(damage: Damage) -> Self {
        Self::at(None, Fault::Damage(damage))
    }

    pub(super) fn of_anchor(report: AnchorReport) -> Self {
        Self {
            claim: Some(report.label()),
            place: report.item.place(),
            fault: Fault::Anchor(Box::new(report)),
        }
    }

    pub(super) fn of_finding(finding: &Finding) -> Self {
        let place = finding.location.clone();
        Self::at(Some(place), Fault::Finding(Box::new(finding.clone())))
    }

    pub(super) fn of_tick(tick: Tick) -> Self {
        Self::at(Some(tick.place.clone()), Fault::EmptyTick(tick))
    }

    pub(super) fn of_concession(concession: Concession) -> Self {
        Self {
            claim: concession.claim.clone(),
            place: concession.place.clone(),
            fault: Fault::Concession(concession),
        }
    }

    /// What is broken comes first, then what is not shown, then what waits for a person.
    pub(super) fn rank(&self) -> u8 {
        match self.fault {
            Fault::Damage(_) => 0,
            Fault::BuildFails { .. } | Fault::TestFails { .. } => 1,
            Fault::Anchor(_) | Fault::Finding(_) | Fault::RefutationHolds { .. } => 2,
            Fault::Concession(_) => 4,
            _ => 3,
        }
    }

    /// The name by which a person may approve it. What is plainly false has none.
    pub fn subject(&self) -> Option<String> {
        match &self.fault {
            Fault::Concession(concession) => Some(concession.subject.clone()),
            Fault::EmptyTick(tick) => Some(tick.place.to_string()),
            Fault::Groundless(_)
            | Fault::PassesWithoutTheWork
            | Fault::Unchallenged
            | Fault::NeedsNewSetting { .. } => Some(self.claim.as_ref()?.id.to_string()),
            _ => None,
        }
    }
}
