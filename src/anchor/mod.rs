//! Anchors: pinning them, and finding out whether they still hold.

mod churn;
mod culprit;
mod elsewhere;
mod expect;
mod explain;
mod files;
mod fingerprint;
mod locate;
mod pin;
mod searches;
mod symbol;
mod text;

use std::collections::HashMap;

pub use churn::churn;
pub use expect::Expect;
pub use explain::{Explainer, Explanation, MatchingLine, matching_lines};
pub use fingerprint::FINGERPRINT;
pub use pin::{Pinned, Pinner, SearchSpec};
pub use searches::{scope_of, why_unsearchable};
use serde::Serialize;
pub use symbol::SYMBOL;
pub use text::excerpt;

use crate::catalog::{
    Anchor, Claim, ClaimId, EvidenceId, Ext, FileAnchor, Key, Lines, Place, SearchAnchor,
    vocabulary,
};
use crate::repo::{Cache, Commit, Repo, Snapshot};
use crate::search::Tally;

/// On a file anchor: only the path has to exist.
pub const EXISTS: Key<bool> = Key::new("exists");
/// On a search: the counts for which it holds.
pub const EXPECT: Key<Expect> = Key::new("expect");
/// On a search: its scope, where that has globs or exclusions.
pub const PATHSPEC: Key<Vec<String>> = Key::new("pathspec");
/// On a search: the count in the working tree when it was recorded.
pub const SEEN: Key<u64> = Key::new("seen");

vocabulary! {
    /// Whether an anchor holds, and if not, why.
    Status {
        Current = "current",
        Moved = "moved",
        Changed = "changed",
        Overturned = "overturned",
        Missing = "missing",
        Misrecorded = "misrecorded",
        CommitMissing = "commit_missing",
        Unpinned = "unpinned",
        Unsupported = "unsupported",
        Unreadable = "unreadable",
    }
}

impl Status {
    pub fn holds(self) -> bool {
        matches!(self, Self::Current | Self::Moved)
    }
}

#[derive(Clone, Copy)]
pub enum Pin<'c> {
    File(&'c FileAnchor),
    Search(&'c SearchAnchor),
}

/// An anchor, with the record that holds it.
#[derive(Clone, Copy)]
pub struct Anchored<'c> {
    pub claim: ClaimId,
    /// `None` for the claim's source anchor.
    pub evidence: Option<EvidenceId>,
    pub pin: Pin<'c>,
    pub ext: &'c Ext,
}

impl<'c> Anchored<'c> {
    /// The anchors that have to hold for a claim. A retired one has none.
    pub fn all(claim: &'c Claim) -> impl Iterator<Item = Self> {
        let evidence = claim.standing_evidence().filter_map(|item| {
            let pin = match item.anchor.as_ref()? {
                Anchor::File(file) => Pin::File(file),
                Anchor::Search(search) => Pin::Search(search),
            };
            Some(Self {
                claim: claim.id,
                evidence: Some(item.id),
                pin,
                ext: &item.ext,
            })
        });
        let source = claim.source_anchor.iter().map(|file| Self {
            claim: claim.id,
            evidence: None,
            pin: Pin::File(file),
            ext: &claim.ext,
        });
        evidence.chain(source).filter(|_| claim.is_active())
    }

    pub fn commit(&self) -> &'c str {
        match self.pin {
            Pin::File(file) => &file.commit,
            Pin::Search(search) => &search.commit,
        }
    }
}

/// The result of rechecking one anchor.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Item {
    pub claim: ClaimId,
    pub evidence: Option<EvidenceId>,
    pub status: Status,
    #[serde(flatten)]
    pub found: Found,
    /// What the status alone does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(flatten)]
    pub explanation: Explanation,
}

/// What the target has where the anchor points.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[serde(untagged)]
pub enum Found {
    File {
        path: Option<String>,
        lines: Option<Lines>,
        pinned: Place,
        #[serde(skip_serializing_if = "Option::is_none")]
        symbol: Option<String>,
    },
    Search {
        hits: Option<u64>,
        pinned_hits: Option<u64>,
        pattern: String,
        case_insensitive: bool,
        scope: Vec<String>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pathspec: Vec<String>,
        expected: Expect,
        /// At the pinned commit, then at the target.
        #[serde(skip)]
        tallies: [Option<Tally>; 2],
    },
}

impl Item {
    fn new(anchored: &Anchored, status: Status, found: Found, reason: Option<String>) -> Self {
        let Anchored {
            claim, evidence, ..
        } = *anchored;
        Self {
            claim,
            evidence,
            status,
            found,
            reason,
            explanation: Explanation::default(),
        }
    }

    /// Where a file anchor's text is now.
    pub fn place(&self) -> Option<Place> {
        match &self.found {
            Found::File {
                path: Some(path),
                lines,
                ..
            } => Some(Place {
                path: path.clone(),
                lines: *lines,
            }),
            _ => None,
        }
    }
}

/// What every part of a recheck shares.
struct Check<'a> {
    repo: &'a Repo,
    cache: &'a Cache,
    target: Snapshot,
    /// By the id as the anchors spell it.
    commits: HashMap<&'a str, Option<Commit>>,
}

impl Check<'_> {
    fn pinned_snapshot(&self, commit: &str) -> Option<Snapshot> {
        Some(self.commits.get(commit)?.as_ref()?.snapshot)
    }
}

fn unsupported(anchored: &Anchored) -> Option<String> {
    anchored
        .ext
        .unmet_need()
        .map(|need| format!("it needs a newer git-claims, one that knows '{need}'"))
}

/// One item for each anchor, in the same order.
pub fn recheck(repo: &Repo, cache: &Cache, anchors: &[Anchored], target: Snapshot) -> Vec<Item> {
    let mut commits = HashMap::new();
    let (mut files, mut searches) = (Vec::new(), Vec::new());
    for anchored in anchors {
        commits
            .entry(anchored.commit())
            .or_insert_with(|| repo.commit(repo.parse_id(anchored.commit())?));
        match anchored.pin {
            Pin::File(file) => files.push((anchored, file)),
            Pin::Search(search) => searches.push((anchored, search)),
        }
    }
    let check = Check {
        repo,
        cache,
        target,
        commits,
    };
    let (files, searches) = rayon::join(
        || files::recheck(&check, &files),
        || searches::recheck(&check, &searches),
    );
    let (mut files, mut searches) = (files.into_iter(), searches.into_iter());
    let next = |anchored: &Anchored| match anchored.pin {
        Pin::File(_) => files.next(),
        Pin::Search(_) => searches.next(),
    };
    anchors.iter().filter_map(next).collect()
}
