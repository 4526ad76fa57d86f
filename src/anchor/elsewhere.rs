//! Follows anchors into other files: a renamed file, or lines that were moved.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::fingerprint::{Fingerprint, Resemblance};
use super::locate::{Location, locate};
use super::text::{BLANK, Text};
use super::*;
use crate::repo::{CacheKey, ObjectId, Scope};
use crate::search::{Hits, Needles, Question, Wanted, tally};

/// An anchor that was not found at its own path.
pub struct Lost<'a> {
    pub file: &'a FileAnchor,
    pub print: &'a Fingerprint,
    pub file_is_gone: bool,
    pub exists_only: bool,
    pub symbol: Option<super::symbol::SymbolPrint>,
}

pub fn same_extension(a: &str, b: &str) -> bool {
    Path::new(a).extension() == Path::new(b).extension()
}

impl Lost<'_> {
    fn was(&self) -> Option<Range<usize>> {
        self.file.lines()?.within(usize::MAX)
    }

    /// Whether a copy is telling enough to be the anchor: by what it says, or by its neighbours.
    fn could_be(&self, text: &Text, copy: &Range<usize>) -> bool {
        text.is_distinctive(copy.clone()) || self.score(text, copy) > Resemblance::BEST / 2
    }

    fn score(&self, text: &Text, copy: &Range<usize>) -> u8 {
        self.print.span.as_ref().map_or(0, |span| {
            span.around.resemblance(text, copy.clone()).score()
        })
    }

    /// Each copy in a file, with its score. A whole file has no lines and no neighbours.
    fn copies(&self, data: &[u8]) -> Vec<(Option<Lines>, u8)> {
        if let Some(symbol) = &self.symbol {
            return symbol
                .copies(&self.file.path, data)
                .into_iter()
                .map(|lines| (Some(lines), 0))
                .collect();
        }
        let Some(was) = self.was() else {
            return Vec::from_iter(self.print.is_of_file(data).then_some((None, 0)));
        };
        let Ok(text) = Text::new(data) else {
            return Vec::new();
        };
        let copies = self
            .print
            .copies_in(&text, was.len())
            .into_iter()
            .filter(|copy| self.could_be(&text, copy));
        copies
            .map(|copy| (Some(Lines::of(copy.clone())), self.score(&text, &copy)))
            .collect()
    }
}

enum Clue<'a> {
    /// Counts copies of the anchored text.
    Copy(&'a Lost<'a>),
    /// Counts 1 for a file that shares most of its lines with this blob.
    Like(ObjectId, OnceLock<HashSet<u32>>),
}

struct Clues<'a> {
    repo: &'a Repo,
    all: Vec<Clue<'a>>,
    /// The sum of each wanted key line with its clue, sorted.
    keys: Vec<(u32, usize)>,
    /// A bit for the low half of each of those sums, which rules out nearly every line at once.
    key_filter: Wanted,
}

fn distinct_lines(text: &Text) -> HashSet<u32> {
    text.sums
        .iter()
        .copied()
        .filter(|&sum| sum != BLANK)
        .collect()
}

/// In percent, of the larger set.
fn likeness(old: &HashSet<u32>, new: &HashSet<u32>) -> usize {
    100 * old.intersection(new).count() / old.len().max(new.len()).max(1)
}

/// The likeness at which git calls it a rename.
const RENAME: usize = 50;

impl Needles for Clues<'_> {
    fn len(&self) -> usize {
        self.all.len()
    }

    fn key(&self, needle: usize) -> CacheKey {
        match &self.all[needle] {
            Clue::Copy(lost) => CacheKey::of(&(
                "copy",
                lost.print,
                lost.was(),
                &lost.symbol,
                Path::new(&lost.file.path).extension(),
            )),
            Clue::Like(blob, _) => CacheKey::of(&("like", blob)),
        }
    }

    fn scan(&self, data: &[u8], wanted: &Wanted) -> Hits {
        let Ok(text) = Text::new(data) else {
            return Hits::default();
        };
        let mut found = Wanted::with_capacity(self.all.len());
        for (index, &sum) in text
            .sums
            .iter()
            .enumerate()
            .filter(|&(_, &sum)| self.key_filter[usize::from(sum as u16)])
        {
            let keys = self.keys[self.keys.partition_point(|&(key, _)| key < sum)..]
                .iter()
                .take_while(|&&(key, _)| key == sum);
            for &(_, needle) in keys.filter(|&&(_, needle)| wanted[needle]) {
                if let (false, Clue::Copy(lost)) = (found[needle], &self.all[needle])
                    && let Some(copy) = lost
                        .was()
                        .and_then(|was| lost.print.copy_at(&text, index, was.len()))
                {
                    found.set(needle, lost.could_be(&text, &copy));
                }
            }
        }
        let lines = std::cell::LazyCell::new(|| distinct_lines(&text));
        for needle in wanted.ones() {
            match &self.all[needle] {
                Clue::Copy(lost) if lost.file.lines.is_none() || lost.symbol.is_some() => {
                    found.set(needle, !lost.copies(data).is_empty())
                }
                Clue::Copy(_) => {}
                Clue::Like(blob, old) => {
                    let read = || {
                        self.repo
                            .blob(*blob)
                            .ok()
                            .and_then(|data| Some(distinct_lines(&Text::new(&data).ok()?)))
                    };
                    let old = old.get_or_init(|| read().unwrap_or_default());
                    // Two files of very different length cannot be alike, and most differ that much.
                    let comparable =
                        text.len() * 2 >= old.len() && text.len() <= 8 * old.len() + 20;
                    found.set(needle, comparable && likeness(old, &lines) >= RENAME);
                }
            }
        }
        Hits::of(found.ones().map(|needle| (needle, Ok(1))))
    }
}

/// For each anchor, where it went and whether it holds there.
pub(super) fn trace(check: &Check, lost: &[Lost]) -> Vec<Option<(Status, Place)>> {
    let everything = Scope::everything();
    let mut clues = Clues {
        repo: check.repo,
        all: Vec::new(),
        keys: Vec::new(),
        key_filter: Wanted::with_capacity(1 << 16),
    };
    let mut questions = Vec::new();
    let mut ask = |clue, since| {
        let needle = questions.len();
        if let Clue::Copy(Lost {
            print: Fingerprint {
                span: Some(span), ..
            },
            ..
        }) = clue
        {
            clues.keys.push((span.key_sum, needle));
            clues.key_filter.insert(usize::from(span.key_sum as u16));
        }
        clues.all.push(clue);
        questions.push(Question {
            needle,
            scope: &everything,
            snapshot: check.target,
            since,
            pinned: false,
        });
        needle
    };
    let mut trails = Vec::new();
    for lost in lost {
        let pin = check.pinned_snapshot(&lost.file.commit);
        let old = check
            .repo
            .parse_id(&lost.print.blob)
            .filter(|&old| lost.file_is_gone && pin.is_some() && check.repo.stores(old));
        let like = old.map(|old| (old, ask(Clue::Like(old, OnceLock::new()), pin)));
        trails.push((Trail { check, lost, pin }, ask(Clue::Copy(lost), pin), like));
    }
    clues.keys.sort_unstable();
    let answers = tally(check.repo, check.cache, &clues, &questions);
    // Text that turns up in many files, or in a search that failed, leads nowhere for sure.
    let files = |needle: usize| {
        answers[needle]
            .as_ref()
            .ok()
            .filter(|tally| tally.names_all())
            .map_or(&[][..], |tally| &tally.named)
    };

    let follow = |(trail, copies, like): &(Trail, usize, Option<(ObjectId, usize)>)| {
        let renamed = like.and_then(|(old, like)| trail.renamed(old, files(like)));
        match renamed {
            Some((Status::Moved, _)) => renamed,
            _ => trail
                .moved(files(*copies))
                .map(|place| (Status::Moved, place))
                .or(renamed),
        }
    };
    trails.par_iter().map(follow).collect()
}

struct Trail<'a> {
    check: &'a Check<'a>,
    lost: &'a Lost<'a>,
    pin: Option<Snapshot>,
}

impl Trail<'_> {
    fn read(&self, snapshot: Snapshot, path: &str) -> Option<Vec<u8>> {
        self.check
            .repo
            .blob(self.check.repo.file(snapshot, path).ok()??)
            .ok()
    }

    /// Whether the pinned commit tells which copies are new. A dirty anchor's twin may be new as well.
    fn can_trust_pin(&self) -> bool {
        self.pin.is_some() && (!self.lost.file.dirty || self.lost.print.twin_elsewhere.is_none())
    }

    /// The anchor in the new file that is most like its old one.
    fn renamed(&self, old: ObjectId, similar: &[String]) -> Option<(Status, Place)> {
        let (
            Lost {
                file,
                print,
                exists_only,
                ..
            },
            pin,
        ) = (self.lost, self.pin.filter(|_| self.can_trust_pin())?);
        let old = self.check.repo.blob(old).ok()?;
        let old = Text::new(&old).ok()?;
        let old_lines = distinct_lines(&old);
        let added = similar.iter().filter(|path| {
            self.check
                .repo
                .entry(pin, path)
                .is_ok_and(|entry| entry.is_none())
        });
        let rank = |(path, data): &(&String, Vec<u8>)| {
            let same_name = Path::new(path).file_name() == Path::new(&file.path).file_name();
            (
                Text::new(data).map_or(0, |new| likeness(&old_lines, &distinct_lines(&new))),
                same_name,
            )
        };
        let (path, data) = added
            .filter_map(|path| Some((path, self.read(self.check.target, path)?)))
            .max_by_key(rank)?;
        let (holds, lines) = match self.lost.was() {
            None => (*exists_only || print.is_of_file(&data), None),
            Some(was) => {
                let location = match &self.lost.symbol {
                    Some(symbol) => symbol.locate(print, path, &data)?,
                    None => locate(
                        print,
                        was.clone(),
                        Some(&old).filter(|old| was.end <= old.len()),
                        &Text::new(&data).ok()?,
                    ),
                };
                match location {
                    Location::Same(lines) => (true, Some(lines)),
                    Location::Changed { now, .. } => (false, now),
                }
            }
        };
        Some((
            if holds {
                Status::Moved
            } else {
                Status::Changed
            },
            Place {
                path: path.clone(),
                lines,
            },
        ))
    }

    /// The one copy in these files that cannot be a twin which was there all along.
    fn moved(&self, holders: &[String]) -> Option<Place> {
        let Lost {
            file,
            print,
            file_is_gone,
            ..
        } = *self.lost;
        // Code that is quoted in a changelog has not moved there.
        let may_hold = |path: &&String| {
            **path != file.path
                && (same_extension(path, &file.path) || (file_is_gone && self.pin.is_some()))
        };
        let mut arrivals = Vec::new();
        for path in holders.iter().filter(may_hold) {
            let copies = self.lost.copies(&self.read(self.check.target, path)?);
            let before = self
                .pin
                .and_then(|pin| self.read(pin, path))
                .map_or(0, |old| self.lost.copies(&old).len());
            if copies.len() > before {
                arrivals.extend(copies.into_iter().map(|(lines, score)| {
                    (
                        score,
                        Place {
                            path: path.clone(),
                            lines,
                        },
                    )
                }));
            }
        }
        arrivals.sort();
        let (score, place) = arrivals.pop()?;
        let beats = |twin: Option<u8>| Some(score) > twin;
        let unrivalled = beats(arrivals.last().map(|(score, _)| *score))
            && beats(print.span.as_ref().and_then(|span| span.twin));
        let is_new = match self.pin {
            Some(pin) if self.can_trust_pin() => !self.twin_left_too(pin),
            _ => print.twin_elsewhere.is_none(),
        };
        (unrivalled && (is_new || (print.twin_elsewhere.is_some() && beats(print.twin_elsewhere))))
            .then_some(place)
    }

    /// Whether another file that held the text is gone, so that the new copy may be that file's.
    fn twin_left_too(&self, pin: Snapshot) -> bool {
        let (repo, mut left) = (self.check.repo, false);
        let walked = repo.diff(
            pin,
            self.check.target,
            &Scope::everything(),
            &mut |path, old, new| {
                if let (false, Some(old), None) = (left || *path == self.lost.file.path, old, new) {
                    left = repo
                        .blob(old)
                        .is_ok_and(|data| !self.lost.copies(&data).is_empty());
                }
            },
        );
        left || walked.is_err()
    }
}
