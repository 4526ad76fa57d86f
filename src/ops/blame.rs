//! Which claims rest on a file, a line, or the uncommitted changes.

use super::Workspace;
use super::recheck::{Finding, Survey};
use crate::anchor::{self, Anchored, Found, Item, Pin, scope_of};
use crate::catalog::Place;
use crate::error::{Code, Result};
use crate::repo::{Cache, Scope, Snapshot};
use crate::search::{Batch, Pattern, Question, tally};

/// With no place, the anchors on what differs from `HEAD`.
pub fn blame(ws: &Workspace, place: Option<&Place>) -> Result<Vec<Finding>> {
    let catalog = ws.read()?;
    let (cache, present) = (ws.anchor_cache(), ws.present()?);
    let survey = Survey::at(
        ws,
        &cache,
        &catalog,
        catalog.claims.iter().flat_map(Anchored::all).collect(),
        present,
    );
    let picked: Vec<bool> = match place {
        Some(place) => survey
            .anchors
            .iter()
            .zip(&survey.items)
            .map(|(anchored, item)| rests_on(ws, present, anchored, item, place))
            .collect(),
        None => touched(ws, &cache, &survey)?,
    };
    let findings: Vec<Finding> = (survey.items.into_iter().zip(picked))
        .filter(|(_, picked)| *picked)
        .map(|(item, _)| Finding::new(ws, &catalog, item))
        .collect();
    match place {
        _ if !findings.is_empty() => {}
        Some(place) if ws.repo.entry(present, &place.path)?.is_none() => {
            let message = format!("{} is not in the repository", ws.typed_here(place));
            return Err(
                Code::NotFound.error(message, "Paths are relative to the current directory.")
            );
        }
        Some(place) => ws.hint(format!("No claim rests on {}", ws.typed_here(place))),
        None => ws.hint("No claim rests on what you have changed."),
    }
    Ok(findings)
}

fn rests_on(
    ws: &Workspace,
    present: Snapshot,
    anchored: &Anchored,
    item: &Item,
    asked: &Place,
) -> bool {
    let within = Scope::of([&asked.path]);
    match anchored.pin {
        Pin::File(file) => {
            let now = item
                .place()
                .filter(|now| now.lines.is_some() || file.lines.is_none());
            let Place { path, lines } = now.unwrap_or_else(|| file.place());
            within.contains(path.as_bytes())
                && asked
                    .lines
                    .zip(lines)
                    .is_none_or(|(asked, lines)| asked.overlaps(lines))
        }
        Pin::Search(search) => {
            let scope = scope_of(anchored, search);
            // An absence rests on every file in its scope, but on no one line.
            let Found::Search {
                hits: Some(1..), ..
            } = item.found
            else {
                return asked.lines.is_none() && scope.enters(asked.path.as_bytes());
            };
            let Ok(pattern) = Pattern::new(&search.pattern, search.case_insensitive) else {
                return false;
            };
            let files = ws.repo.files(present, &within).unwrap_or_default();
            let has_hit = |data: Vec<u8>| {
                let lines = asked.lines.map_or(1..=usize::MAX, |lines| {
                    lines.start as usize..=lines.end as usize
                });
                let mut hit = false;
                let _ = pattern.find_numbered(&data, |number, _| {
                    hit = lines.contains(&number);
                    !hit
                });
                hit
            };
            files
                .iter()
                .filter(|(path, _)| scope.contains(path))
                .any(|&(_, blob)| ws.repo.blob(blob).is_ok_and(has_hit))
        }
    }
}

/// For each anchor: whether it is in a changed file, or is a search with hits in one.
fn touched(ws: &Workspace, cache: &Cache, survey: &Survey) -> Result<Vec<bool>> {
    let (head, present) = (ws.repo.head_snapshot()?, survey.target);
    let before = anchor::recheck(&ws.repo, cache, &survey.anchors, head);
    let is_touched = |((anchored, now), before): ((&Anchored, &Item), &Item)| match anchored.pin {
        Pin::File(_) => {
            let mut paths = [now, before].into_iter().filter_map(Item::place);
            paths.any(|place| {
                ws.repo.entry(head, &place.path).map(blob)
                    != ws.repo.entry(present, &place.path).map(blob)
            })
        }
        Pin::Search(search) => {
            let (scope, pattern) = (
                &scope_of(anchored, search),
                Pattern::new(&search.pattern, search.case_insensitive),
            );
            let sides = [(head, present), (present, head)];
            let questions = sides.map(|(snapshot, other)| Question {
                needle: 0,
                scope,
                snapshot,
                since: Some(other),
                pinned: false,
            });
            let answers = pattern.map(|pattern| {
                tally(
                    &ws.repo,
                    &Cache::default(),
                    &Batch::new(&[pattern]),
                    &questions,
                )
            });
            now.status != before.status
                || answers
                    .iter()
                    .flatten()
                    .flatten()
                    .any(|tally| tally.hits > 0)
        }
    };
    Ok(survey
        .anchors
        .iter()
        .zip(&survey.items)
        .zip(&before)
        .map(is_touched)
        .collect())
}

fn blob(entry: Option<crate::repo::Entry>) -> Option<crate::repo::ObjectId> {
    entry?.blob()
}
