//! Version 1 of how weights add up to a conclusion. `docs/assertions.md` has the rules in order.

use super::weighing::Grade;
use super::{Conclusion, Weighed};
use crate::catalog::Stance;

/// Fitted by `benches/calibrate.py`: a constant, then a factor for each of [`Balance::features`].
const FIT: [f64; 4] = [-1.448, 2.933, -3.305, -0.427];

/// The unit: what a randomised trial of 100 to 999 people weighs.
const TRIAL: u32 = 100;
/// Just under one inspection or one case-control study.
const ENOUGH: u32 = 35;
const MODERATE: u32 = TRIAL;
const STRONG: u32 = 2 * TRIAL;
/// Any number of anecdotes weighs no more than one inspection.
const ANECDOTAL_CEILING: u32 = 36;
/// Observational studies can add up to moderate support, but not to strong.
const OBSERVATIONAL_CEILING: u32 = 150;
/// Reading code cannot add up even to moderate support. That takes a test or a proof.
const READING_CEILING: u32 = 96;

/// No evidence makes a claim certain.
const MOST_CONFIDENCE: f64 = 0.99;

/// The evidence that takes one stance.
struct Camp {
    /// From trials, tests and proofs.
    direct: u32,
    /// With the rest, as far as its ceilings allow.
    total: u32,
    /// The same, with direct evidence in whole trials.
    votes: u32,
}

impl Camp {
    fn of(counted: &[&Weighed], stance: Stance) -> Self {
        let mut direct = 0;
        let mut trials = 0;
        let mut indirect = 0;
        let mut anecdotal = 0;
        for item in counted.iter().filter(|item| item.source.stance == stance) {
            // Only a study can find no effect. Other neutral evidence is a remark.
            if stance == Stance::Neutral && item.tier.is_none() {
                continue;
            }
            let weight = item.source.weight;
            match item.grade {
                Grade::Direct => {
                    direct += weight;
                    // A significant trial foretells its review about as well whatever its size.
                    trials += (weight / TRIAL).max(1);
                }
                Grade::Indirect => indirect += weight,
                Grade::Anecdotal => anecdotal += weight,
            }
        }
        let has_studies = counted.iter().any(|item| item.tier.is_some());
        let ceiling = if has_studies {
            OBSERVATIONAL_CEILING
        } else {
            READING_CEILING
        };
        let weak = ceiling.min(indirect + ANECDOTAL_CEILING.min(anecdotal));
        Self {
            direct,
            total: direct + weak,
            votes: trials * TRIAL + weak,
        }
    }
}

/// The first rule that fits, and the words for it.
fn conclude(
    support: &Camp,
    refuting: u32,
    neutral: u32,
    test_fails: bool,
) -> (Conclusion, &'static str) {
    use Conclusion::{
        Against, Contested, InsufficientEvidence, ModerateSupport, StrongSupport, WeakSupport,
    };

    let supporting = support.total;
    let stronger = supporting.max(refuting);
    let weaker = supporting.min(refuting);
    // A study that found no effect counts a little against either side.
    let doubt = neutral / 4;
    let lead = supporting.saturating_sub(refuting + doubt);
    if stronger < ENOUGH {
        (InsufficientEvidence, "neither side weighs 35")
    } else if weaker * 2 > stronger {
        let because = "the weaker side has more than half the weight of the stronger";
        (Contested, because)
    } else if supporting > refuting && test_fails {
        (Contested, "a linked test fails")
    } else if neutral > stronger * 2 {
        let because = "studies that found no effect outweigh either side twice over";
        (InsufficientEvidence, because)
    } else if refuting >= supporting + doubt + ENOUGH {
        (Against, "refutation leads by at least 35")
    } else if refuting > supporting {
        (InsufficientEvidence, "refutation leads by less than 35")
    } else if lead >= STRONG && support.direct >= STRONG && refuting * 4 <= supporting {
        let because = "support leads by at least 200, from trials, tests or proofs, \
                       with little against it";
        (StrongSupport, because)
    } else if lead >= MODERATE {
        (ModerateSupport, "support leads by at least 100")
    } else {
        (WeakSupport, "support leads by less than 100")
    }
}

pub struct Balance {
    pub supporting: u32,
    pub refuting: u32,
    /// Studies that found no effect.
    pub neutral: u32,
    pub verdict: Conclusion,
    /// The rule that gave the verdict.
    pub because: &'static str,
    /// For and against, in hundredths of a trial.
    votes: [u32; 2],
    pub(super) most_confidence: f64,
}

impl Balance {
    pub fn of(weighed: &[Weighed]) -> Self {
        let counted: Vec<&Weighed> = weighed
            .iter()
            .filter(|item| item.left_out.is_none())
            .collect();
        let support = Camp::of(&counted, Stance::Supports);
        let refutation = Camp::of(&counted, Stance::Refutes);
        let neutral = Camp::of(&counted, Stance::Neutral).total;
        let test_fails = counted.iter().any(|item| item.is_failed_test);
        let (verdict, because) = conclude(&support, refutation.total, neutral, test_fails);
        Self {
            supporting: support.total,
            refuting: refutation.total,
            neutral,
            verdict,
            because,
            votes: [support.votes, refutation.votes],
            most_confidence: MOST_CONFIDENCE,
        }
    }

    /// Of the side that the answer takes, the other side, and the studies that took neither.
    fn features(&self) -> [f64; 4] {
        let [supporting, refuting] = self.votes;
        let (own, other) = if self.verdict == Conclusion::Against {
            (refuting, supporting)
        } else {
            (supporting, refuting)
        };
        let scaled = |weight: u32| (f64::from(weight) / f64::from(TRIAL)).ln_1p();
        [1.0, scaled(own), scaled(other), scaled(self.neutral)]
    }

    /// To two decimals, and never certain.
    pub fn confidence(&self) -> f64 {
        let odds: f64 = self
            .features()
            .iter()
            .zip(FIT)
            .map(|(feature, factor)| feature * factor)
            .sum();
        let percent = (100.0 / (1.0 + (-odds).exp())).round().max(1.0);
        (percent / 100.0).min(self.most_confidence)
    }
}
