//! Shows why an anchor fails: the diff, the lines that match, and the commit that did it.

use std::ops::Range;

use similar::DiffTag;

use super::culprit::Ancestry;
use super::fingerprint::Fingerprint;
use super::locate::{Location, diff, locate};
use super::searches::scope_of;
use super::text::{Text, shown};
use super::*;
use crate::repo::{ByteSlice, ObjectId, Scope};
use crate::search::Pattern;

const MAX_MATCHES: usize = 10;
const MAX_DIFF_LINES: usize = 200;

#[derive(Clone, Debug, Default, Serialize, schemars::JsonSchema)]
pub struct Explanation {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffLine>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub matches: Vec<MatchingLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub culprit: Option<Culprit>,
    /// What a scope path that is gone seems to be called now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed: Option<Rename>,
}

#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct DiffLine {
    /// `-`, `+`, a space, or `…` where lines are left out.
    pub sign: char,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct MatchingLine {
    pub path: String,
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Culprit {
    pub commit: String,
    pub author: String,
    pub subject: String,
}

#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Rename {
    pub from: String,
    pub to: String,
}

pub struct Explainer<'r> {
    repo: &'r Repo,
    target: Snapshot,
    ancestry: Ancestry<'r>,
}

impl<'r> Explainer<'r> {
    /// `tip` is the commit that the target is, or that it builds on.
    pub fn new(repo: &'r Repo, target: Snapshot, tip: Option<Commit>) -> Self {
        Self {
            repo,
            target,
            ancestry: Ancestry::new(repo, tip),
        }
    }

    pub fn explain(&mut self, anchored: &Anchored, item: &mut Item) {
        if !matches!(
            item.status,
            Status::Changed | Status::Overturned | Status::Missing
        ) {
            return;
        }
        let pin = self
            .repo
            .parse_id(anchored.commit())
            .and_then(|id| self.repo.commit(id));
        let explanation = match anchored.pin {
            Pin::File(file) => self.file(anchored, file, item, pin.as_ref()),
            Pin::Search(search) => self.search(anchored, search, item, pin.as_ref()),
        };
        item.explanation = explanation.unwrap_or_default();
    }

    fn read(&self, snapshot: Snapshot, path: &str) -> Option<(ObjectId, Vec<u8>)> {
        let blob = self.repo.file(snapshot, path).ok()??;
        Some((blob, self.repo.blob(blob).ok()?))
    }

    fn file(
        &mut self,
        anchored: &Anchored,
        file: &FileAnchor,
        item: &Item,
        pin: Option<&Commit>,
    ) -> Option<Explanation> {
        let (repo, now) = (self.repo, item.place());
        let was = file.lines().and_then(|lines| lines.within(usize::MAX));
        let print = anchored.ext.get(FINGERPRINT).or_else(|| {
            let (blob, data) = self.read(pin?.snapshot, &file.path)?;
            let Some(lines) = file.lines() else {
                return Some(Fingerprint::of_file(&data, blob));
            };
            let text = Text::new(&data).ok()?;
            Some(Fingerprint::of_lines(
                &text,
                lines.within(text.len())?,
                blob,
            ))
        });

        // The anchored lines in a blob, if it has them.
        let mut known: HashMap<ObjectId, Option<Range<usize>>> = HashMap::new();
        let mut find = |blob: ObjectId| {
            if let Some(found) = known.get(&blob) {
                return Some(found.clone());
            }
            let (print, data) = (print.as_ref()?, repo.blob(blob).ok()?);
            let text = Text::new(&data).ok()?;
            let found = match was.clone().map(|was| locate(print, was, None, &text)) {
                Some(Location::Same(lines)) => lines.within(text.len()),
                Some(Location::Changed { .. }) => None,
                None => print.is_of_file(&data).then(|| 0..text.len()),
            };
            Some(known.entry(blob).or_insert(found).clone())
        };
        let paths = [Some(&file.path), now.as_ref().map(|now| &now.path)];
        let blobs = |snapshot| {
            paths
                .into_iter()
                .flatten()
                .filter_map(move |path| repo.file(snapshot, path).ok().flatten())
        };
        let found = self
            .ancestry
            .find_break(pin, &mut |snapshot| match item.status {
                Status::Missing => Some(repo.entry(snapshot, &file.path).ok()?.is_some()),
                _ => blobs(snapshot)
                    .try_fold(false, |holds, blob| Some(holds || find(blob)?.is_some())),
            });

        let mut diff = Vec::new();
        if let Some(now) = &now {
            let seen = print.as_ref().and_then(|print| repo.parse_id(&print.blob));
            let mut versions = seen
                .into_iter()
                .chain(found.iter().flat_map(|found| blobs(found.last_good)));
            let old = versions.find_map(|blob| Some((find(blob)??, repo.blob(blob).ok()?)));
            let new = self.read(self.target, &now.path)?.1;
            let new = Text::new(&new).ok()?;
            let after = if was.is_some() {
                now.lines
                    .and_then(|lines| lines.within(new.len()))
                    .unwrap_or(0..0)
            } else {
                0..new.len()
            };
            diff = match old {
                Some((before, old)) => {
                    diff_lines(&Text::new(&old).ok()?.lines[before], &new.lines[after])
                }
                None => Vec::new(),
            };
        }
        Some(Explanation {
            diff,
            culprit: found.and_then(|found| found.culprit).map(Culprit::from),
            ..Default::default()
        })
    }

    fn search(
        &mut self,
        anchored: &Anchored,
        search: &SearchAnchor,
        item: &Item,
        pin: Option<&Commit>,
    ) -> Option<Explanation> {
        let repo = self.repo;
        let Found::Search {
            expected,
            tallies: [then, Some(now)],
            ..
        } = &item.found
        else {
            return None;
        };
        let mut explanation = Explanation::default();
        let found = if item.status == Status::Missing {
            let scope = scope_of(anchored, search);
            let gone = scope
                .paths()
                .iter()
                .find(|path| repo.has_searchable(self.target, path.as_bytes()) == Ok(false))?;
            let found = self.ancestry.find_break(pin, &mut |snapshot| {
                repo.has_searchable(snapshot, gone.as_bytes()).ok()
            });
            explanation.renamed = found
                .as_ref()
                .and_then(|found| self.new_name(found.last_good, gone));
            found
        } else {
            let pattern = Pattern::new(&search.pattern, search.case_insensitive).ok()?;
            if expected.is_exceeded_by(now.hits) {
                explanation.matches = matching_lines(repo, self.target, &pattern, &now.named);
            }
            // Counting only the files known to have hits is enough when they are all known, or any hit is one too many.
            let known = now.names_all() && then.as_ref().is_some_and(Tally::names_all);
            let paths = Scope::of(
                now.named
                    .iter()
                    .chain(then.iter().flat_map(|then| &then.named)),
            );
            let expected = if item.status == Status::Overturned && !anchored.ext.has(EXPECT) {
                Expect::default_for(search.hits.into())
            } else {
                *expected
            };
            let mut counts = HashMap::new();
            let mut holds = |snapshot| {
                let mut hits = 0;
                for blob in paths
                    .paths()
                    .iter()
                    .filter_map(|path| repo.file(snapshot, path).transpose())
                {
                    let blob = blob.ok()?;
                    hits += u64::from(
                        (*counts
                            .entry(blob)
                            .or_insert_with(|| pattern.count(&repo.blob(blob).ok()?).ok()))?,
                    );
                }
                Some(expected.contains(hits))
            };
            (known || expected.is_exceeded_by(1))
                .then(|| self.ancestry.find_break(pin, &mut holds))
                .flatten()
        };
        explanation.culprit = found.and_then(|found| found.culprit).map(Culprit::from);
        Some(explanation)
    }

    /// Where the files of a path that is gone have turned up unchanged.
    fn new_name(&self, before: Snapshot, gone: &str) -> Option<Rename> {
        let old: HashMap<ObjectId, _> = self
            .repo
            .files(before, &Scope::of([gone]))
            .ok()?
            .into_iter()
            .map(|(path, blob)| (blob, path))
            .collect();
        let mut to = None;
        let mut visit = |path: &crate::repo::BStr,
                         was: Option<ObjectId>,
                         blob: Option<ObjectId>| {
            if let (None, None, Some(old_path)) = (&to, was, blob.and_then(|blob| old.get(&blob))) {
                to = path
                    .strip_suffix(&old_path[gone.len().min(old_path.len())..])
                    .map(|folder| folder.to_str_lossy().into_owned());
            }
        };
        self.repo
            .diff(before, self.target, &Scope::everything(), &mut visit)
            .ok()?;
        Some(Rename {
            from: gone.to_owned(),
            to: to?,
        })
    }
}

impl From<Commit> for Culprit {
    fn from(commit: Commit) -> Self {
        Self {
            commit: commit.id.to_string(),
            author: commit.author,
            subject: commit.subject,
        }
    }
}

/// The first few lines that match in these files.
pub fn matching_lines(
    repo: &Repo,
    snapshot: Snapshot,
    pattern: &Pattern,
    paths: &[String],
) -> Vec<MatchingLine> {
    let mut matches = Vec::new();
    for path in paths {
        if matches.len() < MAX_MATCHES
            && let Ok(Some(blob)) = repo.file(snapshot, path)
            && let Ok(data) = repo.blob(blob)
        {
            // The count has been made, so a failure here only shortens the sample.
            let _ = pattern.find_numbered(&data, |number, line| {
                matches.push(MatchingLine {
                    path: path.clone(),
                    line: number,
                    text: shown(line.trim_ascii()),
                });
                matches.len() < MAX_MATCHES
            });
        }
    }
    matches
}

fn diff_lines(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffLine> {
    let gap = || DiffLine {
        sign: '…',
        text: String::new(),
    };
    let mut lines = Vec::new();
    for hunk in similar::group_diff_ops(diff(old, new), 2) {
        lines.extend((!lines.is_empty()).then(gap));
        for edit in hunk {
            let (removed, added) = (&old[edit.old_range()], &new[edit.new_range()]);
            let sides = if edit.tag() == DiffTag::Equal {
                [(' ', removed), (' ', &[])]
            } else {
                [('-', removed), ('+', added)]
            };
            for (sign, side) in sides {
                lines.extend(side.iter().take(MAX_DIFF_LINES).map(|line| DiffLine {
                    sign,
                    text: shown(line),
                }));
            }
        }
    }
    if lines.len() > MAX_DIFF_LINES {
        lines.truncate(MAX_DIFF_LINES);
        lines.push(gap());
    }
    lines
}
