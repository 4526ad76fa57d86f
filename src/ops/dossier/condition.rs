//! One word for how a claim stands, from its verdict and all that has happened since.

use crate::catalog::{Claim, Problem, Ruling, vocabulary};
use crate::ops::recheck::Survey;

vocabulary! {
    /// How a claim stands. Only `supported` is met.
    Condition {
        Tampered = "tampered",
        Refuted = "refuted",
        Disputed = "disputed",
        Stale = "stale",
        NotEnoughInfo = "not_enough_info",
        Unverified = "unverified",
        Supported = "supported",
        Retired = "retired",
    }
}

impl Condition {
    pub(super) fn of(claim: &Claim, broken_seals: &[Problem], survey: &Survey) -> Self {
        if !broken_seals.is_empty() {
            return Self::Tampered;
        }
        match claim.ruling() {
            _ if !claim.is_active() => Self::Retired,
            Some(Ruling::Supported) if survey.has_refutation_that_holds(claim) => Self::Disputed,
            Some(Ruling::Supported) if survey.is_stale(claim) => Self::Stale,
            Some(Ruling::Supported) => Self::Supported,
            Some(Ruling::Refuted) => Self::Refuted,
            Some(Ruling::NotEnoughInfo) => Self::NotEnoughInfo,
            None => Self::Unverified,
        }
    }
}
