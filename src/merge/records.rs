//! Joins the parts of a claim that are only ever appended to: its evidence and its verdicts.

use super::index::{Mark, verdict_marks};
use super::joiner::Joiner;
use super::renaming::is_phantom;
use super::versions::changed_side;
use super::{Dispute, Mode};
use crate::catalog::{Claim, Evidence, Ext, JUDGED, RecordId, Verdict};

/// A verdict, with the mark that it is known by on both sides.
type Marked = (Mark, Verdict);

/// claims-mcp drops `ext` when it writes. The other side's copy then brings it back.
fn was_dropped(base: Option<&Ext>, kept: &Ext) -> bool {
    kept.is_empty() && base.is_none_or(|base| !base.is_empty())
}

fn is_picked(item: &Evidence) -> bool {
    !is_phantom(RecordId::Evidence(item.id))
}

fn marked_verdicts(claim: &Claim) -> Vec<Marked> {
    verdict_marks(claim)
        .into_iter()
        .zip(claim.verdicts.clone())
        .collect()
}

fn position(verdicts: &[Marked], mark: &Mark) -> Option<usize> {
    verdicts.iter().position(|(other, _)| other == mark)
}

fn has(verdicts: &[Marked], mark: &Mark) -> bool {
    position(verdicts, mark).is_some()
}

/// The last verdict of each side, if they disagree and each was given without sight of the other.
fn rivals<'v>(
    old: &[Marked],
    ours: &'v [Marked],
    theirs: &'v [Marked],
) -> Option<[&'v Verdict; 2]> {
    let (our_mark, our) = ours.last()?;
    let (their_mark, their) = theirs.last()?;
    let is_unseen = |mark, other| !has(other, mark) && !has(old, mark);
    let are_rivals =
        our.verdict != their.verdict && is_unseen(our_mark, theirs) && is_unseen(their_mark, ours);
    are_rivals.then_some([our, their])
}

pub fn show_verdict(verdict: &Verdict) -> String {
    format!(
        "{} by {}: {}",
        verdict.verdict,
        verdict.auditor_and_client(),
        verdict.rationale
    )
}

impl Joiner<'_> {
    /// The keeper's items, then those that only the other side has.
    pub fn evidence(
        &mut self,
        base: Option<&Claim>,
        ours: &Claim,
        theirs: &Claim,
    ) -> Vec<Evidence> {
        // An item names the one that it supersedes by identity, so no id shows that it needs it.
        for (old, newer) in theirs.successors() {
            let old = RecordId::Evidence(old);
            if is_phantom(old) && is_picked(newer) && ours.item(newer.id).is_none() {
                self.not_picked(ours, old);
            }
        }
        let (kept, other) = self.numbering.keeper.first(ours, theirs);
        let arrivals = other
            .evidence
            .iter()
            .filter(|item| is_picked(item) && kept.item(item.id).is_none());
        let mut joined = Vec::new();
        for item in kept.evidence.iter().chain(arrivals) {
            let old = base.and_then(|base| base.item(item.id));
            joined.push(match (ours.item(item.id), theirs.item(item.id)) {
                (Some(our), Some(their)) => self.shared_item(ours, old, our, their),
                _ => item.clone(),
            });
        }
        joined
    }

    /// Evidence never changes, so the two copies differ only in what other tools added or dropped.
    fn shared_item(
        &mut self,
        owner: &Claim,
        old: Option<&Evidence>,
        ours: &Evidence,
        theirs: &Evidence,
    ) -> Evidence {
        let keeper = self.numbering.keeper;
        let (kept, other) = keeper.first(ours, theirs);
        let mut item = kept.clone();
        let anchored = changed_side(old.map(|old| &old.anchor), &ours.anchor, &theirs.anchor);
        item.anchor = anchored.unwrap_or(keeper).pick(ours, theirs).anchor.clone();
        if was_dropped(old.map(|old| &old.ext), &kept.ext) {
            item.ext = other.ext.clone();
        }
        let old = old.map(|old| &old.unknown);
        item.unknown = self.properties(Some(owner), old, &ours.unknown, &theirs.unknown);
        item
    }

    pub fn verdicts(&mut self, base: Option<&Claim>, ours: &Claim, theirs: &Claim) -> Vec<Verdict> {
        let old = base.map(marked_verdicts).unwrap_or_default();
        let our = marked_verdicts(ours);
        let mut their = marked_verdicts(theirs);
        let winner = rivals(&old, &our, &their).map(|[our, their]| {
            let side = self.settle(Some(ours), Dispute::Verdict, [our, their].map(show_verdict));
            side.pick(our, their).clone()
        });
        if self.mode == Mode::Replay {
            their.retain(|(mark, _)| has(&our, mark) || !has(&old, mark));
        }
        let mut verdicts = self.interleave(ours, &old, our, their);

        // Published verdicts keep their order, so whoever chose an earlier one says it again.
        if let Some(mut winner) = winner
            && let Some((auditor, recorded_at)) = self.choices.settler.clone()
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

    /// The keeper's verdicts in their order, with the other side's fitted in.
    fn interleave(
        &mut self,
        owner: &Claim,
        old: &[Marked],
        ours: Vec<Marked>,
        theirs: Vec<Marked>,
    ) -> Vec<Verdict> {
        let keeper = self.numbering.keeper;
        let (mut joined, other) = keeper.first(ours, theirs);
        // Going backwards, each arrival lands before the verdict that replaced it on its own side.
        let mut before = joined.len();
        for (mark, verdict) in other.into_iter().rev() {
            let Some(shared) = position(&joined, &mark) else {
                joined.insert(before, (mark, verdict));
                continue;
            };
            before = before.min(shared);
            let (_, kept) = &mut joined[shared];
            let old = position(old, &mark).map(|index| &old[index].1);
            let (our, their) = keeper.first(&kept.unknown, &verdict.unknown);
            kept.unknown = self.properties(Some(owner), old.map(|old| &old.unknown), our, their);
            if was_dropped(old.map(|old| &old.ext), &kept.ext) {
                kept.ext = verdict.ext;
            }
        }
        joined.into_iter().map(|(_, verdict)| verdict).collect()
    }
}
