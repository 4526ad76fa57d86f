//! Which claims rest on a file, a line, or the uncommitted changes.

use crate::anchor::{self, Anchored, Found, Item, Pin, Reading, scope_of};
use crate::catalog::{FileAnchor, Lines, Place, SearchAnchor};
use crate::error::{Code, Result};
use crate::ops::Workspace;
use crate::ops::count::search;
use crate::ops::notice::LookupNotice;
use crate::ops::recheck::{AnchorReport, Survey};
use crate::repo::{Cache, Scope, Snapshot};
use crate::search::Pattern;

/// With no place, the anchors on what differs from `HEAD`.
pub fn blame(ws: &Workspace, place: Option<&Place>) -> Result<Vec<AnchorReport>> {
    let catalog = ws.read()?;
    let cache = ws.anchor_cache();
    let survey = Survey::all(ws, &cache, &catalog, ws.present()?);
    let items = match place {
        Some(place) => on_place(ws, survey, place)?,
        None => on_changes(ws, &cache, survey)?,
    };
    let report = |item| AnchorReport::new(ws, &catalog, item);
    Ok(items.into_iter().map(report).collect())
}

fn on_place(ws: &Workspace, survey: Survey, asked: &Place) -> Result<Vec<Item>> {
    if asked
        .lines
        .is_some_and(|lines| lines.within(usize::MAX).is_none())
    {
        return Err(Code::BadInput.error(
            format!("{} names no line", ws.typed_here(asked)),
            "Lines count from 1, and a range runs from its first line to its last.",
        ));
    }
    let present = survey.target;
    let mut resting = Vec::new();
    for (anchored, item) in survey.anchors.iter().zip(survey.items) {
        let rests_on_it = match anchored.pin {
            Pin::File(file) => file_rests_on(file, &item, asked),
            Pin::Search(search) => search_rests_on(ws, present, anchored, search, &item, asked),
        };
        if rests_on_it {
            resting.push(item);
        }
    }
    if resting.is_empty() {
        let place = ws.typed_here(asked);
        if ws.repo.entry(present, &asked.path)?.is_none() {
            let message = format!("{place} is not in the repository");
            return Err(Code::NotFound.error(message, ws.path_hint()));
        }
        ws.notify(LookupNotice::NothingRestsOn { place });
    }
    Ok(resting)
}

fn file_rests_on(file: &FileAnchor, item: &Item, asked: &Place) -> bool {
    if !item.values().is_empty() {
        return item.values().iter().any(|it| overlap(asked, &it.place()));
    }
    // Lines that are gone count where they were pinned.
    let anchored = match item.place() {
        Some(now) if now.lines.is_some() || file.lines.is_none() => now,
        _ => file.place(),
    };
    overlap(asked, &anchored)
}

fn overlap(asked: &Place, anchored: &Place) -> bool {
    let lines_overlap = match (asked.lines, anchored.lines) {
        (Some(asked), Some(anchored)) => asked.overlaps(anchored),
        _ => true,
    };
    lines_overlap && Scope::of([&asked.path]).contains(anchored.path.as_bytes())
}

fn search_rests_on(
    ws: &Workspace,
    present: Snapshot,
    anchored: &Anchored,
    search: &SearchAnchor,
    item: &Item,
    asked: &Place,
) -> bool {
    let scope = scope_of(anchored, search);
    let has_hits = matches!(item.found, Found::Search { hits, .. } if hits > Some(0));
    // An absence rests on every file in its scope, but on no one line.
    if !has_hits {
        return asked.lines.is_none() && scope.enters(asked.path.as_bytes());
    }
    let Ok(pattern) = Pattern::new(&search.pattern, search.case_insensitive) else {
        return false;
    };
    let files = ws.repo.files(present, &Scope::of([&asked.path]));
    for (path, blob) in files.unwrap_or_default() {
        if scope.contains(&path)
            && let Ok(data) = ws.repo.content(blob)
            && has_hit(&pattern, &data, asked.lines)
        {
            return true;
        }
    }
    false
}

pub(super) fn has_hit(pattern: &Pattern, data: &[u8], within: Option<Lines>) -> bool {
    let mut found = false;
    // A search that gives up part of the way has still found what it found.
    let _ = pattern.find_numbered(data, |number, _| {
        found = within
            .is_none_or(|lines| (lines.start as usize..=lines.end as usize).contains(&number));
        !found
    });
    found
}

/// The anchors in a changed file, and the searches that have or had hits in one.
fn on_changes(ws: &Workspace, cache: &Cache, survey: Survey) -> Result<Vec<Item>> {
    let changes = Difference {
        ws,
        old: ws.repo.head_snapshot()?,
        new: survey.target,
    };
    let at_head = anchor::recheck(&ws.repo, cache, &survey.anchors, changes.old);
    let mut touched = Vec::new();
    for ((anchored, now), before) in survey.anchors.iter().zip(survey.items).zip(at_head) {
        let is_touched = match anchored.pin {
            Pin::File(_) => changes.touch_file_of(&now) || changes.touch_file_of(&before),
            Pin::Search(search) => {
                now.status != before.status || changes.touch_hits_of(anchored, search)
            }
        };
        if is_touched {
            touched.push(now);
        }
    }
    if touched.is_empty() {
        ws.notify(LookupNotice::NothingRestsOnChanges);
    }
    Ok(touched)
}

/// What has changed between two snapshots.
pub(super) struct Difference<'w> {
    pub ws: &'w Workspace,
    pub old: Snapshot,
    pub new: Snapshot,
}

impl Difference<'_> {
    fn touch_file_of(&self, item: &Item) -> bool {
        let is_changed = |place: Place| {
            let blob_in = |snapshot| self.ws.repo.entry(snapshot, &place.path);
            blob_in(self.old).map(|it| it?.blob()) != blob_in(self.new).map(|it| it?.blob())
        };
        let values = item.values().iter().map(Reading::place);
        values.chain(item.place()).any(is_changed)
    }

    pub fn touch_hits_of(&self, anchored: &Anchored, anchor: &SearchAnchor) -> bool {
        let Ok(pattern) = Pattern::new(&anchor.pattern, anchor.case_insensitive) else {
            return false;
        };
        let patterns = [pattern];
        let scope = scope_of(anchored, anchor);
        let has_hits = |snapshot, since| {
            let tallies = search(self.ws, &patterns, &scope, snapshot, Some(since));
            tallies.iter().flatten().any(|tally| tally.hits > 0)
        };
        has_hits(self.old, self.new) || has_hits(self.new, self.old)
    }
}
