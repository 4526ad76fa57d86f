//! Version 1 of the weighing. `docs/assertions.md` has these rules on one page.

use std::collections::HashMap;

use super::*;
use crate::catalog::{EvidenceId, EvidenceKind, RESULT, Study, TEST, Tier, Vocabulary, WITHDRAWAL};

/// Fitted by `benches/calibrate.py`: a constant, then a factor for each of [`Balance::features`].
const FIT: [f64; 4] = [-1.448, 2.933, -3.305, -0.427];

const ENOUGH: u32 = 35;
const MODERATE: u32 = 100;
const STRONG: u32 = 200;
pub const SMALL_STUDY: u64 = 100;

/// Kinds of evidence that can add up only so far, however much of them there is.
#[derive(Clone, Copy, PartialEq)]
pub enum Grade {
    /// Trials, executed tests and proofs.
    Direct,
    /// Observational studies, and code that was read or watched.
    Indirect,
    /// Mechanisms, opinions and whatever is unrated.
    Anecdotal,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LeftOut {
    Superseded,
    Stale,
    SameSourceAs(EvidenceId),
}

pub struct Weighed {
    pub id: EvidenceId,
    pub source: Source,
    pub grade: Grade,
    pub tier: Option<Tier>,
    pub left_out: Option<LeftOut>,
    /// The source was recorded both for and against, and so counts as neutral.
    pub is_two_faced: bool,
    pub is_failed_test: bool,
}

/// After GRADE: trials start high and observational studies low, and imprecision takes a study down.
fn study_weight(tier: Tier, size: Option<u64>) -> (Grade, u32) {
    let (grade, design) = match tier {
        Tier::MetaAnalysis => (Grade::Direct, 200),
        Tier::Rct => (Grade::Direct, 100),
        Tier::Cohort => (Grade::Indirect, 48),
        Tier::CaseControl => (Grade::Indirect, 36),
        Tier::Mechanistic | Tier::ExpertCurated => return (Grade::Anecdotal, 12),
    };
    let quarters = match size {
        None if tier == Tier::MetaAnalysis => 4,
        None => 3,
        Some(..30) => 1,
        Some(..SMALL_STUDY) => 2,
        Some(..1000) => 4,
        Some(_) => 6,
    };
    (grade, design * quarters / 4)
}

fn rate(item: &Evidence, contract: Contract) -> (&'static str, Grade, u32) {
    let Study { tier, sample_size } = Study::of(&item.ext);
    if let Some(tier) = tier {
        let (grade, weight) = study_weight(tier, sample_size);
        return (tier.word(), grade, weight);
    }
    let (grade, weight) = match item.kind {
        _ if contract == Contract::Health => return ("unrated", Grade::Anecdotal, 4),
        _ if item.ext.has(RESULT) => return ("executed-test", Grade::Direct, 100),
        EvidenceKind::Proof => (Grade::Direct, 150),
        EvidenceKind::Test => (Grade::Direct, 75),
        EvidenceKind::Demonstration => (Grade::Indirect, 48),
        EvidenceKind::Analysis | EvidenceKind::Inspection | EvidenceKind::Log => {
            (Grade::Indirect, 36)
        }
        EvidenceKind::Other => (Grade::Anecdotal, 12),
    };
    (item.kind.word(), grade, weight)
}

/// In order of time, which unlike the order of ids is the same after any merge.
pub fn weigh(claim: &Claim, contract: Contract, fails: impl Fn(&Evidence) -> bool) -> Vec<Weighed> {
    let successors = claim.successors();
    let mut items: Vec<&Evidence> = claim
        .evidence
        .iter()
        .filter(|item| !item.ext.has(WITHDRAWAL) && !item.ext.has(TEST))
        .collect();
    items.sort_by_key(|item| item.recorded_at);
    let (mut weighed, mut best) = (Vec::<Weighed>::new(), HashMap::<String, usize>::new());
    for item in items {
        let ((tier, grade, weight), study) = (rate(item, contract), Study::of(&item.ext));
        let (source, locator) = (item.summary.clone(), item.locator.clone());
        let source = Source {
            source,
            tier: tier.into(),
            url: sources::url(item),
            locator,
            stance: item.stance,
            sample_size: study.sample_size,
            weight,
        };
        let left_out = if successors.contains_key(&item.id) {
            Some(LeftOut::Superseded)
        } else {
            fails(item).then_some(LeftOut::Stale)
        };
        let is_failed_test =
            item.ext.has(RESULT) && item.stance == Stance::Refutes && contract == Contract::Claim;
        let mut new = Weighed {
            id: item.id,
            source,
            grade,
            tier: study.tier,
            left_out,
            is_two_faced: false,
            is_failed_test,
        };
        if left_out.is_none() {
            let rival = best.entry(sources::key(item)).or_insert(weighed.len());
            if let Some(old) = weighed.get_mut(*rival) {
                let is_two_faced = old.is_two_faced
                    || [
                        [Stance::Supports, Stance::Refutes],
                        [Stance::Refutes, Stance::Supports],
                    ]
                    .contains(&[old.source.stance, item.stance]);
                let wins = weight > old.source.weight;
                let (kept, dropped) = if wins {
                    (&mut new, old)
                } else {
                    (old, &mut new)
                };
                (kept.is_two_faced, dropped.left_out) =
                    (is_two_faced, Some(LeftOut::SameSourceAs(kept.id)));
                kept.source.stance = if is_two_faced {
                    Stance::Neutral
                } else {
                    kept.source.stance
                };
                *rival = if wins { weighed.len() } else { *rival };
            }
        }
        weighed.push(new);
    }
    weighed
}

pub struct Balance {
    pub supporting: u32,
    pub refuting: u32,
    /// Studies that found no effect.
    pub neutral: u32,
    pub verdict: Finding,
    /// The rule that gave the verdict.
    pub because: &'static str,
    /// For and against, in hundredths of a trial.
    votes: [u32; 2],
}

impl Balance {
    pub fn of(weighed: &[Weighed]) -> Self {
        let counted = || weighed.iter().filter(|item| item.left_out.is_none());
        let sum = |stance, grade| -> u32 {
            let side = counted().filter(|item| item.source.stance == stance && item.grade == grade);
            side.filter(|item| stance != Stance::Neutral || item.tier.is_some())
                .map(|item| item.source.weight)
                .sum()
        };
        let ceiling = if counted().any(|item| item.tier.is_some()) {
            150
        } else {
            96
        };
        let weak = |stance| {
            (sum(stance, Grade::Indirect) + sum(stance, Grade::Anecdotal).min(36)).min(ceiling)
        };
        let side = |stance| sum(stance, Grade::Direct) + weak(stance);
        // A trial that reached significance foretells its review's result about as well whatever its size.
        let votes = [Stance::Supports, Stance::Refutes].map(|stance| {
            let direct = counted()
                .filter(|item| item.source.stance == stance && item.grade == Grade::Direct);
            direct
                .map(|item| (item.source.weight / 100).max(1) * 100)
                .sum::<u32>()
                + weak(stance)
        });
        let (supporting, refuting, neutral) = (
            side(Stance::Supports),
            side(Stance::Refutes),
            side(Stance::Neutral),
        );
        let (stronger, weaker) = (supporting.max(refuting), supporting.min(refuting));
        let margin = supporting.saturating_sub(refuting + neutral / 4);
        let (verdict, because) = match () {
            () if stronger < ENOUGH => (Finding::InsufficientEvidence, "neither side weighs 35"),
            () if weaker * 2 > stronger => (
                Finding::Contested,
                "the weaker side has more than half the weight of the stronger",
            ),
            () if supporting > refuting && counted().any(|item| item.is_failed_test) => {
                (Finding::Contested, "a linked test fails")
            }
            () if neutral > stronger * 2 => (
                Finding::InsufficientEvidence,
                "studies that found no effect outweigh either side twice over",
            ),
            () if refuting >= supporting + neutral / 4 + ENOUGH => {
                (Finding::Against, "refutation leads by at least 35")
            }
            () if refuting > supporting => (
                Finding::InsufficientEvidence,
                "refutation leads by less than 35",
            ),
            () if margin >= STRONG
                && sum(Stance::Supports, Grade::Direct) >= STRONG
                && refuting * 4 <= supporting =>
            {
                (
                    Finding::StrongSupport,
                    "support leads by at least 200, from trials, tests or proofs, with little against it",
                )
            }
            () if margin >= MODERATE => (Finding::ModerateSupport, "support leads by at least 100"),
            () => (Finding::WeakSupport, "support leads by less than 100"),
        };
        Self {
            supporting,
            refuting,
            neutral,
            verdict,
            because,
            votes,
        }
    }

    /// Of the side that the answer takes, the other side, and the studies that took neither.
    fn features(&self) -> [f64; 4] {
        let [supporting, refuting] = self.votes;
        let (own, other) = if self.verdict == Finding::Against {
            (refuting, supporting)
        } else {
            (supporting, refuting)
        };
        let [own, other, neutral] =
            [own, other, self.neutral].map(|amount| (f64::from(amount) / 100.0).ln_1p());
        [1.0, own, other, neutral]
    }

    /// To two decimals, and never certain.
    pub fn confidence(&self) -> f64 {
        let odds: f64 = self
            .features()
            .iter()
            .zip(FIT)
            .map(|(feature, factor)| feature * factor)
            .sum();
        (100.0 / (1.0 + (-odds).exp())).round().clamp(1.0, 99.0) / 100.0
    }
}
