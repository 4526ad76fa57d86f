//! The records of a catalog. Fields stand in the order that the file has them.

use std::fmt::{self, Display};
use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::unknown::keep_unknown;
use super::{
    ClaimId, ClaimKind, EvidenceId, EvidenceKind, Ext, Level, Method, Origin, Ruling, Stamp,
    Stance, State, Unknown,
};

keep_unknown!(
    Catalog,
    Claim,
    Status,
    Evidence,
    Verdict,
    FileAnchor,
    SearchAnchor,
    StoredLines,
    Seal
);

/// Claims about a repository, with their evidence and verdicts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(!remote, title = "git-claims catalog")]
pub struct Catalog {
    #[schemars(range(min = 2, max = 2))]
    pub schema_version: u32,
    /// The number that the next claim gets.
    pub next_claim_seq: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_claim_seq_seal: Option<Seal>,
    /// The number that the next evidence item gets, whichever claim it is for.
    pub next_evidence_seq: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_evidence_seq_seal: Option<Seal>,
    /// In rising order of id.
    pub claims: Vec<Claim>,
    #[serde(flatten, skip_deserializing)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

/// One sentence that could be shown false.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(!remote)]
pub struct Claim {
    pub id: ClaimId,
    pub statement: String,
    pub kind: ClaimKind,
    pub level: Level,
    /// From 1 to 4: how much harm it does if the claim is false.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 4))]
    pub integrity_level: Option<u8>,
    pub verification_method: Method,
    /// Who or what made the claim, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The lines that make the claim.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_anchor: Option<FileAnchor>,
    /// The broader claims that this one is a part of.
    #[serde(default)]
    pub derived_from: Vec<ClaimId>,
    #[serde(default)]
    pub artifacts: Vec<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    pub status: Status,
    #[serde(default)]
    pub evidence: Vec<Evidence>,
    /// Oldest first, so the last one counts.
    #[serde(default)]
    pub verdicts: Vec<Verdict>,
    pub created_at: Stamp,
    pub updated_at: Stamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seal: Option<Seal>,
    #[serde(default, skip_serializing_if = "Ext::is_empty")]
    pub ext: Ext,
    #[serde(flatten, skip_deserializing)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

/// A retired claim also has its reason and time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(!remote)]
pub struct Status {
    pub state: State,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retired_at: Option<Stamp>,
    #[serde(flatten, skip_deserializing)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

/// Something that speaks for or against a claim. It never changes once written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(!remote)]
pub struct Evidence {
    pub id: EvidenceId,
    pub kind: EvidenceKind,
    /// Where a person can look it up.
    pub locator: String,
    pub summary: String,
    pub stance: Stance,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Anchor>,
    pub recorded_at: Stamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seal: Option<Seal>,
    #[serde(default, skip_serializing_if = "Ext::is_empty")]
    pub ext: Ext,
    #[serde(flatten, skip_deserializing)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

/// An auditor's conclusion, with the evidence that it rests on. It never changes once written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(!remote)]
pub struct Verdict {
    pub verdict: Ruling,
    pub rationale: String,
    pub auditor: String,
    pub evidence_ids: Vec<EvidenceId>,
    pub recorded_at: Stamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seal: Option<Seal>,
    #[serde(default, skip_serializing_if = "Ext::is_empty")]
    pub ext: Ext,
    #[serde(flatten, skip_deserializing)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

/// The part of the evidence that a machine can check again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Anchor {
    File(FileAnchor),
    Search(SearchAnchor),
}

/// Lines of a file, or without `lines` all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(!remote)]
pub struct FileAnchor {
    /// From the root of the repository.
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<StoredLines>,
    /// `HEAD` at the time, or all zeros before the first commit.
    pub commit: String,
    /// The file differed from `commit` at the time.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub dirty: bool,
    #[serde(flatten, skip_deserializing)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

/// A search, counted as `git grep -c -E` counts it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(!remote)]
pub struct SearchAnchor {
    pub pattern: String,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub case_insensitive: bool,
    /// Files and folders, from the root of the repository, which is `.`.
    pub scope: Vec<String>,
    /// The number of lines that match at `commit`.
    pub hits: u32,
    /// `HEAD` at the time, or all zeros before the first commit.
    pub commit: String,
    /// Something in the scope differed from `commit` at the time.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub dirty: bool,
    #[serde(flatten, skip_deserializing)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

/// The first and the last line, counting from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(!remote)]
pub struct StoredLines {
    pub start: u32,
    pub end: u32,
    #[serde(flatten, skip_deserializing)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

/// A checksum that shows whether a record was edited by hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(!remote)]
pub struct Seal {
    pub by: Origin,
    pub mac: String,
    #[serde(flatten, skip_deserializing)]
    #[schemars(skip)]
    pub unknown: Unknown,
}

/// The first and the last line, counting from 1.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Lines {
    pub start: u32,
    pub end: u32,
}

impl Lines {
    pub fn only(line: u32) -> Self {
        Self {
            start: line,
            end: line,
        }
    }

    /// From the indices of the lines, which count from 0.
    pub fn of(indices: std::ops::Range<usize>) -> Self {
        Self {
            start: indices.start as u32 + 1,
            end: indices.end as u32,
        }
    }

    /// The indices of the lines, if a text of `total` lines has them all.
    pub fn within(self, total: usize) -> Option<std::ops::Range<usize>> {
        let (start, end) = (self.start as usize, self.end as usize);
        (1 <= start && start <= end && end <= total).then(|| start - 1..end)
    }

    pub fn contains(self, line: u32) -> bool {
        (self.start..=self.end).contains(&line)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

impl From<Lines> for StoredLines {
    fn from(Lines { start, end }: Lines) -> Self {
        Self {
            start,
            end,
            unknown: Unknown::default(),
        }
    }
}

/// A file, or lines of it.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Place {
    pub path: String,
    #[serde(default)]
    pub lines: Option<Lines>,
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lines {
            None => f.write_str(&self.path),
            Some(Lines { start, end }) if start == end => write!(f, "{}:{start}", self.path),
            Some(Lines { start, end }) => write!(f, "{}:{start}-{end}", self.path),
        }
    }
}

impl FileAnchor {
    pub fn lines(&self) -> Option<Lines> {
        self.lines
            .as_ref()
            .map(|&StoredLines { start, end, .. }| Lines { start, end })
    }

    pub fn place(&self) -> Place {
        Place {
            path: self.path.clone(),
            lines: self.lines(),
        }
    }
}
