//! Joins the parts of a claim that are only ever appended to: its evidence and its verdicts.

use super::claim::{Joiner, changed_side};
use super::index::{Mark, verdict_marks};
use super::numbering::is_phantom;
use super::*;
use crate::catalog::{Evidence, Ext, JUDGED, Verdict};

/// claims-mcp drops `ext` when it writes. The other side's copy then brings it back.
fn was_dropped(base: Option<&Ext>, kept: &Ext) -> bool {
    kept.is_empty() && base.is_none_or(|base| !base.is_empty())
}

impl Joiner<'_> {
    pub fn evidence(
        &mut self,
        base: Option<&Claim>,
        ours: &Claim,
        theirs: &Claim,
    ) -> Vec<Evidence> {
        let keeper = self.numbering.keeper;
        let (kept, other) = keeper.pick((ours, theirs), (theirs, ours));
        let is_picked = |item: &Evidence| !is_phantom(RecordId::Evidence(item.id));
        for (old, _) in theirs
            .successors()
            .into_iter()
            .filter(|(_, newer)| is_picked(newer) && ours.item(newer.id).is_none())
        {
            if is_phantom(RecordId::Evidence(old)) {
                self.not_picked(ours, RecordId::Evidence(old));
            }
        }
        let mut join = |item: &Evidence| {
            let (Some(our), Some(their)) = (ours.item(item.id), theirs.item(item.id)) else {
                return item.clone();
            };
            let old = base.and_then(|base| base.item(item.id));
            let anchored = changed_side(old.map(|old| &old.anchor), &our.anchor, &their.anchor)
                .unwrap_or(keeper);
            Evidence {
                anchor: anchored.pick(our, their).anchor.clone(),
                ext: if was_dropped(old.map(|old| &old.ext), &item.ext) {
                    keeper.pick(their, our)
                } else {
                    item
                }
                .ext
                .clone(),
                unknown: self.properties(
                    Some(ours),
                    old.map(|old| &old.unknown),
                    &our.unknown,
                    &their.unknown,
                ),
                ..item.clone()
            }
        };
        let arrivals = other
            .evidence
            .iter()
            .filter(|item| is_picked(item) && kept.item(item.id).is_none());
        kept.evidence
            .iter()
            .chain(arrivals)
            .map(&mut join)
            .collect()
    }

    pub fn verdicts(&mut self, base: Option<&Claim>, ours: &Claim, theirs: &Claim) -> Vec<Verdict> {
        let marked = |claim: &'_ Claim| -> Vec<(Mark, Verdict)> {
            verdict_marks(claim)
                .into_iter()
                .zip(claim.verdicts.clone())
                .collect()
        };
        let (old, our, mut their) = (
            base.map(marked).unwrap_or_default(),
            marked(ours),
            marked(theirs),
        );
        let position = |list: &[(Mark, Verdict)], mark: &Mark| {
            list.iter().position(|(other, _)| other == mark)
        };
        let is_unseen =
            |mark, other: &[_]| position(other, mark).is_none() && position(&old, mark).is_none();

        let winner = match (our.last(), their.last()) {
            (Some((a, ours_last)), Some((b, theirs_last)))
                if ours_last.verdict != theirs_last.verdict
                    && is_unseen(a, &their)
                    && is_unseen(b, &our) =>
            {
                let show = |verdict: &Verdict| {
                    format!(
                        "{} by {}: {}",
                        verdict.verdict, verdict.auditor, verdict.rationale
                    )
                };
                Some(
                    self.settle(
                        Some(ours),
                        Dispute::Verdict,
                        [ours_last, theirs_last].map(show),
                    )
                    .pick(ours_last, theirs_last)
                    .clone(),
                )
            }
            _ => None,
        };
        if self.mode == Mode::Replay {
            their.retain(|(mark, _)| {
                position(&our, mark).is_some() || position(&old, mark).is_none()
            });
        }

        let keeper = self.numbering.keeper;
        let (mut joined, other) = if keeper == Side::Ours {
            (our, their)
        } else {
            (their, our)
        };
        // Going backwards, each arrival lands before the verdict that replaced it on its own side.
        let mut before = joined.len();
        for (mark, verdict) in other.into_iter().rev() {
            let Some(shared) = position(&joined, &mark) else {
                joined.insert(before, (mark, verdict));
                continue;
            };
            before = before.min(shared);
            let kept = &mut joined[shared].1;
            let (our, their) = keeper.pick((&*kept, &verdict), (&verdict, &*kept));
            let old = position(&old, &mark).map(|index| &old[index].1);
            kept.unknown = self.properties(
                Some(ours),
                old.map(|old| &old.unknown),
                &our.unknown,
                &their.unknown,
            );
            if was_dropped(old.map(|old| &old.ext), &kept.ext) {
                kept.ext = verdict.ext;
            }
        }

        let mut verdicts: Vec<Verdict> = joined.into_iter().map(|(_, verdict)| verdict).collect();
        // Published verdicts keep their order, so a winner that is not last is said again by whoever chose it.
        if let (Some(mut winner), Some((auditor, recorded_at))) =
            (winner, self.choices.settler.clone())
            && verdicts
                .last()
                .is_some_and(|last| last.verdict != winner.verdict)
        {
            winner.ext.0.retain(|key, _| key == JUDGED.name);
            verdicts.push(Verdict {
                auditor,
                recorded_at,
                seal: None,
                ..winner
            });
        }
        verdicts
    }
}
