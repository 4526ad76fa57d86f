//! Rechecks file anchors: first in their own file, then, for those not found there, in all the others.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::elsewhere::{self, Lost};
use super::fingerprint::{FINGERPRINT, Fingerprint};
use super::locate::{Location, locate};
use super::symbol::SymbolPrint;
use super::text::Text;
use super::*;
use crate::error::Result;
use crate::progress::Progress;
use crate::repo::{CacheKey, ObjectId};
use crate::text::short_id;

/// What became of an anchor at its own path.
#[derive(Serialize, Deserialize)]
enum AtHome {
    Holds(Option<Lines>),
    /// The file is there, or with `None` gone, and the lines are not in it.
    Lost {
        print: Fingerprint,
        changed: Option<(Option<Lines>, bool)>,
    },
    Fails(Status, String),
}

pub(super) fn recheck(check: &Check, anchors: &[(&Anchored, &FileAnchor)]) -> Vec<Item> {
    // Anchors of one file go to one thread, which then finds that file's delta chain in its cache.
    let mut by_path: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, (_, file)) in anchors.iter().enumerate() {
        by_path.entry(&file.path).or_default().push(index);
    }
    let progress = Progress::new("Comparing", anchors.len());
    let look = |&index: &usize| {
        progress.step();
        let (anchored, file) = anchors[index];
        let outcome = at_home(check, anchored, file);
        (
            index,
            outcome.unwrap_or_else(|error| {
                AtHome::Fails(Status::Unreadable, error.within(&file.path).message)
            }),
        )
    };
    let mut outcomes: Vec<_> = by_path
        .par_iter()
        .flat_map_iter(|(_, indices)| indices.iter().map(look))
        .collect();
    outcomes.sort_unstable_by_key(|&(index, _)| index);
    drop(progress);

    let lost = outcomes
        .iter()
        .filter_map(|(index, outcome)| match outcome {
            AtHome::Lost {
                print,
                changed: changed @ (None | Some((_, false))),
            } => {
                let (anchored, file) = anchors[*index];
                Some((
                    *index,
                    Lost {
                        file,
                        print,
                        file_is_gone: changed.is_none(),
                        exists_only: anchored.ext.has(EXISTS),
                        symbol: anchored.ext.get(SYMBOL),
                    },
                ))
            }
            _ => None,
        });
    let (indices, lost): (Vec<usize>, Vec<Lost>) = lost.unzip();
    let mut traced: HashMap<usize, _> = indices
        .into_iter()
        .zip(elsewhere::trace(check, &lost))
        .collect();

    let item = |(index, outcome): (usize, AtHome)| {
        let (anchored, file) = anchors[index];
        let here = |lines| {
            Some(Place {
                path: file.path.clone(),
                lines,
            })
        };
        let (status, place, reason) = match (traced.remove(&index).flatten(), outcome) {
            (Some((status, place)), _) => (status, Some(place), None),
            (_, AtHome::Holds(lines)) if lines == file.lines() => {
                (Status::Current, here(lines), None)
            }
            (_, AtHome::Holds(lines)) => (Status::Moved, here(lines), None),
            (
                _,
                AtHome::Lost {
                    changed: Some((None, _)),
                    ..
                },
            ) if anchored.ext.has(SYMBOL) => (
                Status::Missing,
                here(None),
                Some("nothing there has that name now".into()),
            ),
            (
                _,
                AtHome::Lost {
                    changed: Some((now, _)),
                    ..
                },
            ) => (Status::Changed, here(now), None),
            (_, AtHome::Lost { changed: None, .. }) => (Status::Missing, None, None),
            (_, AtHome::Fails(status, reason)) => {
                let is_there = check
                    .repo
                    .entry(check.target, &file.path)
                    .is_ok_and(|entry| entry.is_some());
                (status, here(None).filter(|_| is_there), Some(reason))
            }
        };
        let (path, lines) = place.map_or((None, None), |place| (Some(place.path), place.lines));
        Item::new(
            anchored,
            status,
            Found::File {
                path,
                lines,
                pinned: file.place(),
                symbol: anchored
                    .ext
                    .get(SYMBOL)
                    .map(|symbol| symbol.path.join("::")),
            },
            reason,
        )
    };
    outcomes.into_iter().map(item).collect()
}

fn at_home(check: &Check, anchored: &Anchored, file: &FileAnchor) -> Result<AtHome> {
    if let Some(reason) = unsupported(anchored) {
        return Ok(AtHome::Fails(Status::Unsupported, reason));
    }
    let entry = check.repo.entry(check.target, &file.path)?;
    let print = anchored.ext.get(FINGERPRINT);
    if anchored.ext.has(EXISTS) {
        return Ok(match (entry, print) {
            (Some(_), _) => AtHome::Holds(None),
            (None, Some(print)) => AtHome::Lost {
                print,
                changed: None,
            },
            (None, None) => AtHome::Fails(Status::Missing, "the path is gone".into()),
        });
    }
    let now = entry.and_then(|entry| entry.blob());
    let pin = check.pinned_snapshot(&file.commit).filter(|_| !file.dirty);
    let seen = print
        .as_ref()
        .and_then(|print| check.repo.parse_id(&print.blob));
    let has_seen = pin.is_none() && seen.is_some_and(|seen| check.repo.stores(seen));
    let symbol = anchored.ext.get(SYMBOL);
    let key = CacheKey::of(&(
        "file",
        file.place(),
        file.dirty,
        &print,
        &symbol,
        pin,
        has_seen,
        now,
    ));
    if let Some(outcome) = check.cache.get(key) {
        return Ok(outcome);
    }

    let (old, complete) = match pinned_file(check, file, pin, seen) {
        Ok(Some(old)) => (Some(old), true),
        Ok(None) if pin.is_some() => return Ok(misrecorded(file, "has no such file")),
        Ok(None) => (None, true),
        // A partial clone has the commit and not the file. It may get the file later.
        Err(_) => (None, false),
    };
    let outcome = compare(check, file, print, symbol, old, pin.is_some(), now)?;
    if complete && !matches!(outcome, AtHome::Fails(..)) {
        check.cache.put(key, &outcome);
    }
    Ok(outcome)
}

type Blob = (ObjectId, Vec<u8>);

/// The file as it was pinned: from the commit, or else from the blob that was seen.
fn pinned_file(
    check: &Check,
    file: &FileAnchor,
    pin: Option<Snapshot>,
    seen: Option<ObjectId>,
) -> Result<Option<Blob>> {
    let blob = match pin {
        Some(pin) => check.repo.file(pin, &file.path)?,
        None => seen.filter(|&seen| check.repo.stores(seen)),
    };
    blob.map(|blob| Ok((blob, check.repo.blob(blob)?)))
        .transpose()
}

fn misrecorded(file: &FileAnchor, what: &str) -> AtHome {
    AtHome::Fails(
        Status::Misrecorded,
        format!("commit {} {what}", short_id(&file.commit)),
    )
}

fn compare(
    check: &Check,
    file: &FileAnchor,
    print: Option<Fingerprint>,
    symbol: Option<SymbolPrint>,
    old: Option<Blob>,
    from_commit: bool,
    now: Option<ObjectId>,
) -> Result<AtHome> {
    let old_text = old
        .as_ref()
        .filter(|_| file.lines.is_some())
        .map(|(_, data)| Text::new(data))
        .transpose()?;
    let actual = old
        .as_ref()
        .and_then(|(blob, data)| match (file.lines(), &old_text) {
            (Some(lines), Some(text)) => Some(Fingerprint::of_lines(
                text,
                lines.within(text.len())?,
                *blob,
            )),
            _ => Some(Fingerprint::of_file(data, *blob)),
        });
    let agrees = actual.as_ref().is_some_and(|actual| {
        print
            .as_ref()
            .is_none_or(|print| print.sha256 == actual.sha256)
    });
    if from_commit && old.is_some() && !agrees {
        return Ok(misrecorded(
            file,
            if actual.is_some() {
                "has other lines there"
            } else {
                "has no such lines"
            },
        ));
    }
    let Some(print) = print.or(actual) else {
        return Ok(match now {
            None => AtHome::Fails(Status::Missing, "the file is gone".into()),
            Some(_) if file.dirty => AtHome::Fails(
                Status::Unpinned,
                "it was recorded from uncommitted changes, with no fingerprint".into(),
            ),
            Some(_) => AtHome::Fails(
                Status::CommitMissing,
                format!(
                    "this clone lacks commit {} or its files",
                    short_id(&file.commit)
                ),
            ),
        });
    };

    let Some(now) = now else {
        return Ok(AtHome::Lost {
            print,
            changed: None,
        });
    };
    if agrees && old.as_ref().is_some_and(|(blob, _)| *blob == now) {
        return Ok(AtHome::Holds(file.lines()));
    }
    let data = check.repo.blob(now)?;
    let Some(lines) = file.lines() else {
        return Ok(if print.is_of_file(&data) {
            AtHome::Holds(None)
        } else {
            AtHome::Lost {
                print,
                changed: Some((None, true)),
            }
        });
    };
    let Some(was) = lines.within(usize::MAX) else {
        return Ok(misrecorded(file, "has no such lines"));
    };
    let by_name = symbol
        .as_ref()
        .and_then(|symbol| symbol.locate(&print, &file.path, &data));
    let by_text = || {
        Text::new(&data).map(|new| locate(&print, was, old_text.as_ref().filter(|_| agrees), &new))
    };
    Ok(match by_name.map_or_else(by_text, Ok)? {
        // The name is gone. If its lines are mostly there it was renamed, and otherwise it has left.
        Location::Same(lines) if symbol.is_some() && by_name.is_none() => AtHome::Lost {
            print,
            changed: Some((Some(lines), true)),
        },
        Location::Changed { now, in_place } if symbol.is_some() && by_name.is_none() => {
            AtHome::Lost {
                print,
                changed: Some((now.filter(|_| in_place), false)),
            }
        }
        Location::Same(lines) => AtHome::Holds(Some(lines)),
        Location::Changed { now, in_place } => AtHome::Lost {
            print,
            changed: Some((now, in_place)),
        },
    })
}
