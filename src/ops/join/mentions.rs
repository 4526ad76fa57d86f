//! Ids in other files are never rewritten, so the user hears of those that a join has changed.

use crate::merge::Renumbered;
use crate::ops::Workspace;
use crate::ops::count::search;
use crate::ops::notice::HistoryNotice;
use crate::repo::{Scope, Snapshot};
use crate::search::Pattern;

/// Searches the side that was renumbered, in the files where it differs from the other.
pub(super) fn report_mentions(
    ws: &Workspace,
    renumbered: &[Renumbered],
    ours: Option<Snapshot>,
    theirs: Option<Snapshot>,
) {
    let Some(first) = renumbered.first() else {
        return;
    };
    let (Some(snapshot), other) = first.side.pick((ours, theirs), (theirs, ours)) else {
        ws.notify(HistoryNotice::MentionsNotSearched);
        return;
    };
    let patterns: Vec<Pattern> = renumbered.iter().map(mention_of_old_id).collect();
    let tallies = search(ws, &patterns, &Scope::everything(), snapshot, other);
    for (record, tally) in renumbered.iter().zip(tallies) {
        if let Ok(tally) = tally
            && tally.hits > 0
        {
            ws.notify(HistoryNotice::OldIdMentioned {
                old: record.old,
                new: record.new,
                files: tally.named,
            });
        }
    }
}

fn mention_of_old_id(record: &Renumbered) -> Pattern {
    Pattern::new(&format!(r"\b{}\b", record.old), true)
        .expect("an id is letters, digits and a hyphen")
}
