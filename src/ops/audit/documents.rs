//! Gathers the plan's documents, each with its text, hash and date.

use std::collections::{HashMap, HashSet};

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::State;
use crate::audit::plan::{DocumentText, EnteredBy, is_document, is_in_plan, unread_plan_folders};
use crate::catalog::{Stamp, keep_first};
use crate::error::{Code, Result};
use crate::ops::Workspace;
use crate::repo::{CacheKey, Repo, Scope, Snapshot};
use crate::text::read_bytes;

/// Dating costs a diff for each commit. An older document gets the date of the last one looked at.
const MAX_COMMITS: usize = 1000;

/// The documents that were named: from the root if the snapshot has them, and otherwise as typed.
pub fn named(ws: &Workspace, typed: &[String], snapshot: Snapshot) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for name in typed {
        let tracked = documents_at(&ws.repo, snapshot, name)?;
        if !tracked.is_empty() {
            paths.extend(tracked);
        } else if !ws.on_disk(name).is_file() {
            let message = format!("there is no document at {name}");
            return Err(Code::NotFound.error(message, ws.path_hint()));
        } else if ws.repo.file(snapshot, name)?.is_some() {
            // As typed, it would be taken for the file that has this path from the root.
            paths.push(ws.on_disk(name).display().to_string());
        } else {
            paths.push(name.clone());
        }
    }
    keep_first(&mut paths);
    Ok(paths)
}

/// The file with this name, whatever it is, or the documents in the folder with this name.
fn documents_at(repo: &Repo, snapshot: Snapshot, typed: &str) -> Result<Vec<String>> {
    let Ok(path) = repo.path_from_root(typed) else {
        return Ok(Vec::new());
    };
    let files = repo.files(snapshot, &Scope::of([&path]))?;
    let files = files.iter().map(|(file, _)| file.to_string());
    Ok(files
        .filter(|file| *file == path || is_document(file))
        .collect())
}

/// Reads the named documents or, with none, those that are found by their layout.
pub fn read(ws: &Workspace, named: &[String], state: &State) -> Result<Vec<DocumentText>> {
    let repo = &ws.repo;
    let (paths, entered_by) = if named.is_empty() {
        (found_by_layout(repo, state)?, EnteredBy::Layout)
    } else {
        (named.to_vec(), EnteredBy::Named)
    };
    let dates = last_changes(repo, state, &paths);
    let cache = repo.cache("documents");
    let load = |path: &String| {
        let date = dates[path.as_str()];
        let convert = |bytes| DocumentText::convert(path, entered_by, date, bytes);
        let Some(blob) = repo.file(state.snapshot, path)? else {
            // A document that the earlier revision lacked promised nothing then.
            if state.is_baseline && repo.path_from_root(path).is_ok() {
                return Ok(convert(Ok(Vec::new())));
            }
            return Ok(convert(read_bytes(&ws.on_disk(path))));
        };
        let key = CacheKey::of(&(path, blob, entered_by, date.date()));
        Ok(cache.get_compact(key).unwrap_or_else(|| {
            let text = convert(repo.content(blob));
            // A missing program or download can be put right with no change to the document.
            if text.document.problem.is_none() {
                cache.put_compact(key, &text);
            }
            text
        }))
    };
    paths.par_iter().map(load).collect()
}

fn found_by_layout(repo: &Repo, state: &State) -> Result<Vec<String>> {
    let files = repo.files(state.snapshot, &Scope::everything())?;
    let paths = files.par_iter().map(|(path, _)| path.to_string());
    let settings = state.settings;
    Ok(paths
        .filter(|path| is_in_plan(path) && !settings.ignores(path))
        .collect())
}

/// Whoever names documents has chosen to leave the rest out.
pub fn unread_folders(repo: &Repo, named: &[String], state: &State) -> Result<Vec<String>> {
    if !named.is_empty() {
        return Ok(Vec::new());
    }
    let files = repo.files(state.snapshot, &Scope::everything())?;
    let paths = files.iter().map(|(path, _)| path.to_string());
    Ok(unread_plan_folders(
        paths.filter(|path| !state.settings.ignores(path)),
    ))
}

/// When each of the paths was last changed. For a change that is not committed, that is now.
fn last_changes<'p>(repo: &Repo, state: &State, paths: &'p [String]) -> HashMap<&'p str, Stamp> {
    let mut undated: HashSet<&str> = paths.iter().map(String::as_str).collect();
    let cache = repo.cache_of_changes();
    let mut dates = HashMap::new();
    let mut newer = state.snapshot;
    let mut date = Stamp::now();
    let tip = state.tip.clone().into_iter();
    let history = tip.flat_map(|tip| repo.first_parents(tip));
    for commit in history.take(MAX_COMMITS) {
        if undated.is_empty() {
            break;
        }
        for (changed, _, _) in repo.changed_paths(&cache, commit.snapshot, newer) {
            if let Some(path) = undated.take(changed.as_str()) {
                dates.insert(path, date);
            }
        }
        newer = commit.snapshot;
        date = Stamp::from_seconds(commit.time);
    }
    dates.extend(undated.into_iter().map(|path| (path, date)));
    dates
}
