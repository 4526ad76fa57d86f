//! Rechecks search anchors: each is counted at its pinned commit and at the target.

use super::*;
use crate::error::Result;
use crate::repo::{Kind, Scope};
use crate::search::{Batch, Pattern, Question, tally};
use crate::text::{counted, short_id};

pub fn scope_of(anchored: &Anchored, search: &SearchAnchor) -> Scope {
    anchored
        .ext
        .get(PATHSPEC)
        .and_then(|specs| Scope::of_pathspecs(&specs).ok())
        .unwrap_or_else(|| Scope::of(&search.scope))
}

/// Why some part of the scope has nothing to search, so that it would prove nothing.
pub fn why_unsearchable(repo: &Repo, snapshot: Snapshot, scope: &Scope) -> Result<Option<String>> {
    for path in scope.paths() {
        if let Some(why) = why_path_is_unsearchable(repo, snapshot, path)? {
            return Ok(Some(why));
        }
    }
    for (spec, part) in scope.inclusions() {
        if repo.files(snapshot, &part)?.is_empty() {
            return Ok(Some(format!("no file matches {spec}")));
        }
    }
    Ok(None)
}

fn why_path_is_unsearchable(repo: &Repo, snapshot: Snapshot, path: &str) -> Result<Option<String>> {
    if repo.has_searchable(snapshot, path.as_bytes())? {
        return Ok(None);
    }
    let why = match repo.entry(snapshot, path)?.map(|entry| entry.kind) {
        _ if repo.is_hidden(path.as_bytes()) => "is the catalog, which searches leave out",
        None => "does not exist, or git ignores it",
        Some(Kind::Submodule) => "is a submodule, which searches do not enter",
        Some(Kind::Symlink) => "is a symbolic link, which searches do not follow",
        Some(_) => "holds no file to search",
    };
    Ok(Some(format!(
        "{} {why}",
        if path == "." { "the repository" } else { path }
    )))
}

/// The positions of one search's questions.
#[derive(Clone, Copy)]
struct Asked {
    target: usize,
    /// In its own scope, then in the literal paths that `hits` is the count of.
    pin: Option<[usize; 2]>,
}

pub(super) fn recheck(check: &Check, anchors: &[(&Anchored, &SearchAnchor)]) -> Vec<Item> {
    let scopes: Vec<[Scope; 2]> = anchors
        .iter()
        .map(|(anchored, search)| [scope_of(anchored, search), Scope::of(&search.scope)])
        .collect();
    let (mut patterns, mut needles, mut questions) = (Vec::new(), HashMap::new(), Vec::new());
    let mut all_asked: Vec<Result<Asked, (Status, String)>> = Vec::new();
    for ((anchored, search), scopes) in anchors.iter().zip(&scopes) {
        let needle: &mut Result<usize> = needles
            .entry((&search.pattern, search.case_insensitive))
            .or_insert_with(|| {
                patterns.push(Pattern::new(&search.pattern, search.case_insensitive)?);
                Ok(patterns.len() - 1)
            });
        all_asked.push(match (unsupported(anchored), needle.clone()) {
            (Some(reason), _) => Err((Status::Unsupported, reason)),
            (_, Err(error)) => Err((Status::Unreadable, error.message)),
            (_, Ok(needle)) => {
                let mut ask = |scope, snapshot, pinned| {
                    questions.push(Question {
                        needle,
                        scope,
                        snapshot,
                        since: None,
                        pinned,
                    });
                    questions.len() - 1
                };
                let pin = check
                    .pinned_snapshot(&search.commit)
                    .map(|pin| scopes.each_ref().map(|scope| ask(scope, pin, true)));
                Ok(Asked {
                    pin,
                    target: ask(&scopes[0], check.target, false),
                })
            }
        });
    }
    let answers = tally(check.repo, check.cache, &Batch::new(&patterns), &questions);

    let item = |index: usize| {
        let ((anchored, search), [scope, _]) = (anchors[index], &scopes[index]);
        let recorded = anchored.ext.get(EXPECT);
        let (tallies, failure) = match all_asked[index].clone() {
            Err(failure) => ([None, None], Some(failure)),
            Ok(Asked { target, pin }) => {
                // In a partial clone the pin cannot be counted. As with a commit that is gone, the target decides.
                let [at_pin, literally] = [0, 1].map(|scope| answers[pin?[scope]].as_ref().ok());
                let failure = judge(check, search, scope, recorded, literally, &answers[target]);
                (
                    [at_pin.cloned(), answers[target].clone().ok()],
                    failure.unwrap_or_else(|error| Some((Status::Unreadable, error.message))),
                )
            }
        };
        let [pinned_hits, hits] = tallies
            .each_ref()
            .map(|tally| tally.as_ref().map(|tally| tally.hits));
        let found = Found::Search {
            hits,
            pinned_hits,
            pattern: search.pattern.clone(),
            case_insensitive: search.case_insensitive,
            scope: scope.paths().to_vec(),
            pathspec: scope.pathspecs(),
            expected: recorded.unwrap_or(Expect::exactly(search.hits.into())),
            tallies,
        };
        let (status, reason) = failure.map_or((Status::Current, None), |(status, reason)| {
            (status, Some(reason))
        });
        Item::new(anchored, status, found, reason)
    };
    (0..anchors.len()).map(item).collect()
}

/// The way in which the search fails, if it does.
fn judge(
    check: &Check,
    search: &SearchAnchor,
    scope: &Scope,
    recorded: Option<Expect>,
    at_pin: Option<&Tally>,
    at_target: &Result<Tally>,
) -> Result<Option<(Status, String)>> {
    let claimed = u64::from(search.hits);
    if let Some(Tally { hits, .. }) = at_pin.filter(|tally| tally.hits != claimed) {
        let reason = format!(
            "commit {} has {}, not {claimed}",
            short_id(&search.commit),
            counted(*hits, "hit")
        );
        return Ok(Some((Status::Misrecorded, reason)));
    }
    if let Some(reason) = why_unsearchable(check.repo, check.target, scope)? {
        return Ok(Some((Status::Missing, reason)));
    }
    let hits = at_target.as_ref().map_err(Clone::clone)?.hits;
    let range = recorded.unwrap_or(Expect::default_for(claimed));
    Ok(if !range.contains(hits) {
        Some((
            Status::Overturned,
            format!("{}, expected {}", counted(hits, "hit"), range.in_words()),
        ))
    } else if recorded.is_none() && hits != claimed {
        Some((
            Status::Changed,
            format!("{}, was {claimed}", counted(hits, "hit")),
        ))
    } else {
        None
    })
}
