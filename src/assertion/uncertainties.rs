//! What a reader of an assertion has to keep in mind. Each is named only where it is true.

use super::weighing::{Grade, LeftOut, SMALL_STUDY};
use super::*;
use crate::catalog::{Ruling, Tier};
use crate::text::counted;

pub fn list(
    claim: &Claim,
    contract: Contract,
    weighed: &[Weighed],
    balance: &Balance,
) -> Vec<String> {
    let all: Vec<&Weighed> = weighed
        .iter()
        .filter(|item| item.left_out.is_none())
        .collect();
    let count = |test: &dyn Fn(&Weighed) -> bool| all.iter().filter(|item| test(item)).count();
    let small = count(&|item| {
        item.source
            .sample_size
            .is_some_and(|size| size < SMALL_STUDY)
    });
    let sizeless = count(&|item| {
        item.tier.is_some() && item.grade != Grade::Anecdotal && item.source.sample_size.is_none()
    });
    let stale = weighed
        .iter()
        .filter(|item| item.left_out == Some(LeftOut::Stale))
        .count();
    let [direct, indirect] =
        [Grade::Direct, Grade::Indirect].map(|grade| count(&|item| item.grade == grade) > 0);
    let is_health = contract == Contract::Health || count(&|item| item.tier.is_some()) > 0;
    let weighed_as = match balance.verdict {
        Finding::StrongSupport | Finding::ModerateSupport | Finding::WeakSupport => {
            Ruling::Supported
        }
        Finding::Against => Ruling::Refuted,
        Finding::InsufficientEvidence | Finding::Contested => Ruling::NotEnoughInfo,
    };
    let recorded = claim.ruling().unwrap_or(weighed_as);
    let facts = [
        (all.is_empty(), "No evidence counts.".into()),
        (all.len() == 1, "It rests on one source.".into()),
        (small > 0, format!("Small n: {} had fewer than {SMALL_STUDY} participants.", counted(small, "source"))),
        (sizeless > 0, format!("No sample size is given for {}.", counted(sizeless, "source"))),
        (
            balance.supporting > 0 && balance.refuting > 0,
            "Disagreement: some sources support it and some refute it.".into(),
        ),
        (
            count(&|item| item.is_two_faced) > 0,
            "One source was recorded both for and against, and counts as neutral.".into(),
        ),
        (balance.neutral > 0, "Some studies found no effect.".into()),
        (
            is_health && indirect && !direct,
            "Observational only: no trial is among the sources, so confounding is possible.".into(),
        ),
        (!is_health && indirect && !direct, "No test or proof is among the sources.".into()),
        (!all.is_empty() && !indirect && !direct, "The sources are only mechanistic, opinion, or unrated.".into()),
        (stale > 0, format!("Stale anchors: {} no longer held, and got no weight.", counted(stale, "source"))),
        (recorded != weighed_as, format!("The recorded verdict, {recorded}, disagrees with this weighing.")),
        (
            all.is_empty() || count(&|item| item.tier != Some(Tier::Rct)) > 0,
            "The confidence is not calibrated for this evidence: it was fitted on randomised trials alone.".into(),
        ),
    ];
    facts
        .into_iter()
        .filter_map(|(holds, text)| holds.then_some(text))
        .collect()
}
