//! An anchor on a search, which holds for as long as its count stays within a range.

use std::collections::HashMap;

use crate::anchor::anchored::Anchored;
use crate::anchor::expect::Expect;
use crate::anchor::explain::{Explainer, Explanation, matching_lines};
use crate::anchor::item::{Found, Item, Status};
use crate::anchor::pin::{NEEDS_LFS, Pinned, Pinner, Replacement};
use crate::anchor::reason::{Mismatch, Reason};
use crate::anchor::recheck::RecheckContext;
use crate::anchor::unsearchable::why_unsearchable;
use crate::catalog::{Anchor, Ext, Key, SearchAnchor, Unknown};
use crate::error::{Code, Error, Result};
use crate::repo::{Cache, Form, ObjectId, Repo, Scope, Snapshot};
use crate::search::{Batch, Pattern, Question, Tally, tally};
use crate::text::{counted, shell_word};

/// The counts for which the search holds.
const EXPECT: Key<Expect> = Key::new("expect");
/// Its scope, where that has globs or exclusions.
const PATHSPEC: Key<Vec<String>> = Key::new("pathspec");
/// Its count in the working tree when it was recorded.
pub const SEEN: Key<u64> = Key::new("seen");

/// A search to be pinned.
pub struct SearchSpec {
    pub pattern: Pattern,
    pub scope: Scope,
    pub expect: Option<Expect>,
}

impl SearchSpec {
    /// The locator of its evidence: a command that shows the hits.
    pub fn locator(&self) -> String {
        let (pattern, ignore_case) = self.pattern.definition();
        let flags = if ignore_case { "-niE" } else { "-nE" };
        let pattern = shell_word(pattern);
        format!("git grep {flags} -e {pattern} -- {}", self.scope)
    }
}

impl Pinner<'_> {
    pub fn search(&self, spec: &SearchSpec) -> Result<Pinned<SearchAnchor>> {
        let SearchSpec { pattern, scope, .. } = spec;
        if let Some(why) = why_unsearchable(self.repo, self.working, scope)? {
            return Err(Code::Refused.error(
                format!("cannot search there: {why}"),
                "A search that reads nothing would prove a false absence. \
                 Name files that git tracks or would add.",
            ));
        }
        // The format knows only literal paths, and its `hits` is the count in those.
        let literal = scope.widened();
        let asked = [
            (self.head, &literal, Form::Stored),
            (self.working, scope, Form::Content),
            (self.working, scope, Form::Stored),
        ];
        let [committed, seen, seen_without_lfs] = count_afresh(self.repo, pattern, asked)?;
        let expect = spec.expect.unwrap_or(Expect::default_for(seen));
        if !expect.contains(seen) {
            return Err(fails_already(seen, expect));
        }
        let (pattern, case_insensitive) = pattern.definition();
        let anchor = SearchAnchor {
            pattern: pattern.to_owned(),
            case_insensitive,
            scope: scope.paths().to_vec(),
            hits: committed.try_into().map_err(|_| too_many_hits())?,
            commit: self.commit.clone(),
            dirty: self.is_dirty(scope)?,
            unknown: Unknown::default(),
        };
        let mut ext = Ext::default();
        ext.set(SEEN, &seen);
        ext.set(EXPECT, &expect);
        if literal != *scope {
            ext.set(PATHSPEC, &scope.pathspecs());
            ext.need(PATHSPEC.name);
        }
        if seen != seen_without_lfs {
            ext.need(NEEDS_LFS);
        }
        Ok(Pinned { anchor, ext })
    }
}

/// All counts in one pass, since the snapshots share most of their files.
fn count_afresh(
    repo: &Repo,
    pattern: &Pattern,
    asked: [(Snapshot, &Scope, Form); 3],
) -> Result<[u64; 3]> {
    let questions = asked.map(|(snapshot, scope, form)| Question {
        needle: 0,
        scope,
        snapshot,
        since: None,
        form,
        pinned: false,
    });
    let batch = Batch::new(std::slice::from_ref(pattern));
    let answers = tally(repo, &Cache::default(), &batch, &questions);
    let hits = |index: usize| answers[index].clone().map(|tally| tally.hits);
    Ok([hits(0)?, hits(1)?, hits(2)?])
}

fn fails_already(hits: u64, expect: Expect) -> Error {
    let hits = counted(hits, "hit");
    let allowed = expect.in_words();
    Code::Refused.error(
        format!("the search has {hits}, and is expected to have {allowed}"),
        "Evidence has to hold when it is recorded. See the hits with `git grep -nE`.",
    )
}

fn too_many_hits() -> Error {
    Code::Limit.error(
        "the search has more hits than the format can hold",
        "Narrow its scope.",
    )
}

/// What a recorded search reads.
pub fn scope_of(anchored: &Anchored, search: &SearchAnchor) -> Scope {
    if let Some(specs) = anchored.ext.get(PATHSPEC)
        && let Ok(scope) = Scope::of_pathspecs(&specs)
    {
        return scope;
    }
    Scope::of(&search.scope)
}

/// A recorded search.
pub struct CountedSearch<'c> {
    pub anchored: Anchored<'c>,
    pub anchor: &'c SearchAnchor,
    pub scope: Scope,
    /// The scope without its globs and exclusions, in which the anchor's `hits` were counted.
    pub literal_scope: Scope,
    /// Absent from a record that another tool wrote.
    expect: Option<Expect>,
}

/// A search's tallies. In a partial clone, as without the commit, the pin cannot be counted.
pub struct Counts<'a> {
    pub at_pin: Option<&'a Tally>,
    pub literally_at_pin: Option<&'a Tally>,
    pub at_target: &'a Result<Tally>,
}

impl<'c> CountedSearch<'c> {
    pub fn new(anchored: Anchored<'c>, anchor: &'c SearchAnchor) -> Self {
        Self {
            anchored,
            anchor,
            scope: scope_of(&anchored, anchor),
            literal_scope: Scope::of(&anchor.scope),
            expect: anchored.ext.get(EXPECT),
        }
    }

    pub fn pattern(&self) -> Result<Pattern> {
        Pattern::new(&self.anchor.pattern, self.anchor.case_insensitive)
    }

    /// The counts outside which it is overturned.
    fn range(&self) -> Expect {
        let recorded = self.anchor.hits.into();
        self.expect.unwrap_or(Expect::default_for(recorded))
    }

    /// The counts at which it is current.
    fn expected(&self) -> Expect {
        let recorded = self.anchor.hits.into();
        self.expect.unwrap_or(Expect::exactly(recorded))
    }

    pub fn judge(&self, context: &RecheckContext, counts: &Counts) -> Item {
        let at_target = counts.at_target.as_ref().ok();
        let found = self.found(counts.at_pin, at_target);
        match self.failure(context, counts) {
            Ok(None) => Item::new(&self.anchored, Status::Current, found),
            Ok(Some(reason)) => Item::failing(&self.anchored, reason, found),
            Err(error) => Item::failing(&self.anchored, Reason::Unreadable(error), found),
        }
    }

    fn failure(&self, context: &RecheckContext, counts: &Counts) -> Result<Option<Reason>> {
        let recorded = u64::from(self.anchor.hits);
        if let Some(&Tally { hits, .. }) = counts.literally_at_pin
            && hits != recorded
        {
            return Ok(Some(Reason::Misrecorded {
                commit: self.anchor.commit.clone(),
                mismatch: Mismatch::OtherCount { hits, recorded },
            }));
        }
        if let Some(why) = why_unsearchable(context.repo, context.target, &self.scope)? {
            return Ok(Some(Reason::Unsearchable(why)));
        }
        let hits = counts.at_target.as_ref().map_err(Error::clone)?.hits;
        let expected = self.range();
        if !expected.contains(hits) {
            return Ok(Some(Reason::OutOfRange { hits, expected }));
        }
        if !self.expected().contains(hits) {
            return Ok(Some(Reason::CountChanged { hits, recorded }));
        }
        Ok(None)
    }

    pub fn found(&self, at_pin: Option<&Tally>, at_target: Option<&Tally>) -> Found {
        Found::Search {
            hits: at_target.map(|tally| tally.hits),
            pinned_hits: at_pin.map(|tally| tally.hits),
            pattern: self.anchor.pattern.clone(),
            case_insensitive: self.anchor.case_insensitive,
            scope: self.scope.paths().to_vec(),
            pathspec: self.scope.pathspecs(),
            expected: self.expected(),
            tallies: [at_pin.cloned(), at_target.cloned()],
        }
    }

    pub fn explain(&self, explainer: &mut Explainer, item: &Item) -> Option<Explanation> {
        let Found::Search { tallies, .. } = &item.found else {
            return None;
        };
        let [at_pin, Some(at_target)] = tallies else {
            return None;
        };
        if item.status == Status::Missing {
            return self.explain_lost_scope(explainer);
        }
        let repo = explainer.repo;
        let pattern = self.pattern().ok()?;
        let mut explanation = Explanation::default();
        if self.expected().is_exceeded_by(at_target.hits) {
            explanation.matches =
                matching_lines(repo, explainer.target, &pattern, &at_target.named);
        }
        let range = match item.status {
            Status::Overturned => self.range(),
            _ => self.expected(),
        };
        // Only the files known to have hits are counted in the commits between. That is enough
        // when they are all known, or when any hit is one too many.
        let all_known = at_target.names_all() && at_pin.as_ref().is_some_and(Tally::names_all);
        if all_known || range.is_exceeded_by(1) {
            let files = Scope::of(tallies.iter().flatten().flat_map(|tally| &tally.named));
            let mut counter = BlobCounter::new(repo, &pattern);
            let mut holds = |snapshot| Some(range.contains(counter.hits(snapshot, files.paths())?));
            let found = explainer.find_break(&self.anchored, &mut holds);
            explanation.culprit = found.and_then(|found| found.culprit);
        }
        Some(explanation)
    }

    fn explain_lost_scope(&self, explainer: &mut Explainer) -> Option<Explanation> {
        let repo = explainer.repo;
        let is_searchable =
            |snapshot, path: &str| repo.has_searchable(snapshot, path.as_bytes()).ok();
        let mut paths = self.scope.paths().iter();
        let gone = paths.find(|path| is_searchable(explainer.target, path) == Some(false))?;
        let mut holds = |snapshot| is_searchable(snapshot, gone);
        let found = explainer.find_break(&self.anchored, &mut holds)?;
        Some(Explanation {
            renamed: explainer.find_rename(found.last_good, gone),
            culprit: found.culprit,
            ..Explanation::default()
        })
    }

    /// Only a search without a range can have merely changed, so the new one gets the default.
    pub fn pin_again(&self, pinner: &Pinner) -> Result<Replacement> {
        let spec = SearchSpec {
            pattern: self.pattern()?,
            scope: Scope::of(self.scope.paths()),
            expect: None,
        };
        let Pinned { anchor, ext } = pinner.search(&spec)?;
        Ok(Replacement {
            anchor: Anchor::Search(anchor),
            ext,
            locator: spec.locator(),
        })
    }
}

/// Counts one pattern in a few files of many commits, which share most of their blobs.
struct BlobCounter<'a> {
    repo: &'a Repo,
    pattern: &'a Pattern,
    counts: HashMap<ObjectId, Option<u32>>,
}

impl<'a> BlobCounter<'a> {
    fn new(repo: &'a Repo, pattern: &'a Pattern) -> Self {
        Self {
            repo,
            pattern,
            counts: HashMap::new(),
        }
    }

    fn hits(&mut self, snapshot: Snapshot, paths: &[String]) -> Option<u64> {
        let mut hits = 0;
        for path in paths {
            if let Some(blob) = self.repo.file(snapshot, path).ok()? {
                let count = || self.pattern.count(&self.repo.content(blob).ok()?).ok();
                hits += u64::from((*self.counts.entry(blob).or_insert_with(count))?);
            }
        }
        Some(hits)
    }
}
