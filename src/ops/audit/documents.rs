//! Gathers the plan's documents, each with its text, hash and date.

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;

use super::*;
use crate::audit::plan::{DocumentText, convert, is_document, select};

const MAX_COMMITS: usize = 1000;

/// The documents that were named: from the root if they are in the snapshot, and otherwise as typed.
pub fn named(ws: &Workspace, typed: &[String], snapshot: Snapshot) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for name in typed {
        let path = ws.repo.path_from_root(name).ok();
        let files = path
            .as_ref()
            .map(|path| ws.repo.files(snapshot, &Scope::of([path])))
            .transpose()?
            .unwrap_or_default();
        let known = paths.len();
        paths.extend(
            files
                .into_iter()
                .map(|(file, _)| file.to_string())
                .filter(|file| Some(file) == path.as_ref() || is_document(file)),
        );
        if paths.len() == known && !Path::new(name).is_file() {
            return Err(Code::NotFound.error(
                format!("there is no document at {name}"),
                "Paths are relative to the current directory.",
            ));
        }
        paths.extend((paths.len() == known).then(|| name.clone()));
    }
    crate::catalog::keep_first(&mut paths);
    Ok(paths)
}

pub fn read(ws: &Workspace, named: &[String], state: &State) -> Result<Vec<DocumentText>> {
    let documents: Vec<_> = match named {
        [] => ws
            .repo
            .files(state.snapshot, &Scope::everything())?
            .par_iter()
            .map(|(path, _)| path.to_string())
            .filter(|path| is_document(path))
            .filter_map(|path| select(&path, false))
            .collect(),
        named => named.iter().filter_map(|path| select(path, true)).collect(),
    };
    let dates = dates(
        ws,
        state,
        documents
            .iter()
            .map(|document| &document.path[..])
            .collect(),
    );
    let load = |document: &plan::Document| {
        let bytes = match ws.repo.file(state.snapshot, &document.path)? {
            Some(blob) => ws.repo.blob(blob),
            // A document that the earlier revision lacked promised nothing then.
            None if state.is_baseline && ws.repo.path_from_root(&document.path).is_ok() => {
                Ok(Vec::new())
            }
            None => crate::text::read_bytes(Path::new(&document.path)),
        };
        let date = dates
            .get(&document.path[..])
            .copied()
            .unwrap_or_else(Stamp::now)
            .date();
        let document = plan::Document {
            sha256: sha256(bytes.as_deref().unwrap_or_default()),
            date,
            ..document.clone()
        };
        Ok(convert(document, bytes))
    };
    documents.par_iter().map(load).collect()
}

/// When each was last changed by a commit.
fn dates<'p>(
    ws: &Workspace,
    state: &State,
    mut pending: HashSet<&'p str>,
) -> HashMap<&'p str, Stamp> {
    let (mut dates, mut newer) = (HashMap::new(), (state.snapshot, Stamp::now()));
    let commits = state
        .tip
        .clone()
        .into_iter()
        .flat_map(|tip| ws.repo.first_parents(tip))
        .take(MAX_COMMITS);
    let scope = if pending.len() < 20 {
        Scope::of(&pending)
    } else {
        Scope::everything()
    };
    for commit in commits {
        if pending.is_empty() {
            break;
        }
        let _ = ws
            .repo
            .diff(commit.snapshot, newer.0, &scope, &mut |path, _, _| {
                dates.extend(
                    pending
                        .take(&path.to_string()[..])
                        .map(|path| (path, newer.1)),
                )
            });
        newer = (commit.snapshot, Stamp::from_seconds(commit.time));
    }
    dates.extend(pending.into_iter().map(|path| (path, newer.1)));
    dates
}
