//! The exact JSON that each seal covers.
//!
//! The format sorts keys, so every struct here lists its fields in alphabetical order.

use std::ops::Not;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{
    Anchor, Claim, ClaimId, ClaimKind, Evidence, EvidenceId, EvidenceKind, Ext, FileAnchor, Level,
    Lines, Method, Ruling, Seal, Stamp, Stance, State, Verdict,
};

pub fn counter(name: &str, version: u32, value: u32) -> impl Serialize {
    (name, version, value)
}

pub fn evidence(owner: ClaimId, item: &Evidence) -> impl Serialize {
    #[derive(Serialize)]
    struct Fields<'a> {
        #[serde(skip_serializing_if = "Option::is_none")]
        anchor: Option<AnchorFields<'a>>,
        id: EvidenceId,
        kind: EvidenceKind,
        locator: &'a str,
        recorded_at: Stamp,
        stance: Stance,
        summary: &'a str,
    }
    let fields = Fields {
        anchor: item.anchor.as_ref().map(AnchorFields::of),
        id: item.id,
        kind: item.kind,
        locator: &item.locator,
        recorded_at: item.recorded_at,
        stance: item.stance,
        summary: &item.summary,
    };
    ("evidence", owner, fields)
}

pub fn verdict(claim: &Claim, index: usize) -> impl Serialize {
    #[derive(Serialize)]
    struct Fields<'a> {
        auditor: &'a str,
        evidence_ids: &'a [EvidenceId],
        rationale: &'a str,
        recorded_at: Stamp,
        verdict: Ruling,
    }
    let verdict = &claim.verdicts[index];
    let fields = Fields {
        auditor: &verdict.auditor,
        evidence_ids: &verdict.evidence_ids,
        rationale: &verdict.rationale,
        recorded_at: verdict.recorded_at,
        verdict: verdict.verdict,
    };
    (
        "verdict",
        claim.id,
        index,
        last_mac(&claim.verdicts[..index]),
        fields,
    )
}

#[derive(Serialize)]
struct StatusFields<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    retired_at: Option<Stamp>,
    state: State,
}

#[derive(Serialize)]
struct ClaimFields<'a> {
    artifacts: &'a [String],
    created_at: Stamp,
    derived_from: &'a [ClaimId],
    id: ClaimId,
    #[serde(skip_serializing_if = "Option::is_none")]
    integrity_level: Option<u8>,
    kind: ClaimKind,
    level: Level,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_anchor: Option<FileFields<'a>>,
    statement: &'a str,
    status: StatusFields<'a>,
    tags: &'a [String],
    updated_at: Stamp,
    verification_method: Method,
}

pub fn claim(claim: &Claim) -> impl Serialize {
    let retired = !claim.is_active();
    let fields = ClaimFields {
        artifacts: &claim.artifacts,
        created_at: claim.created_at,
        derived_from: &claim.derived_from,
        id: claim.id,
        integrity_level: claim.integrity_level,
        kind: claim.kind,
        level: claim.level,
        source: claim.source.as_deref(),
        source_anchor: claim.source_anchor.as_ref().map(FileFields::of),
        statement: &claim.statement,
        status: StatusFields {
            reason: claim.status.reason.as_deref().filter(|_| retired),
            retired_at: claim.status.retired_at.filter(|_| retired),
            state: claim.status.state,
        },
        tags: &claim.tags,
        updated_at: claim.updated_at,
        verification_method: claim.verification_method,
    };
    let evidence: Vec<EvidenceId> = claim.evidence.iter().map(|item| item.id).collect();
    ("claim", fields, evidence, last_mac(&claim.verdicts))
}

pub fn ext(seal: &Seal, ext: &Ext) -> impl Serialize {
    struct Content<'a>(&'a Ext);
    impl Serialize for Content<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(self.0.content().map(|(key, value)| (key, Sorted(value))))
        }
    }
    (seal.by, &seal.mac, Content(ext))
}

fn last_mac(verdicts: &[Verdict]) -> Option<&str> {
    Some(&verdicts.last()?.seal.as_ref()?.mac)
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum AnchorFields<'a> {
    File(FileFields<'a>),
    Search {
        #[serde(skip_serializing_if = "Not::not")]
        case_insensitive: bool,
        commit: &'a str,
        #[serde(skip_serializing_if = "Not::not")]
        dirty: bool,
        hits: u32,
        pattern: &'a str,
        scope: &'a [String],
    },
}

impl<'a> AnchorFields<'a> {
    fn of(anchor: &'a Anchor) -> Self {
        match anchor {
            Anchor::File(file) => Self::File(FileFields::of(file)),
            Anchor::Search(search) => Self::Search {
                case_insensitive: search.case_insensitive,
                commit: &search.commit,
                dirty: search.dirty,
                hits: search.hits,
                pattern: &search.pattern,
                scope: &search.scope,
            },
        }
    }
}

#[derive(Serialize)]
struct FileFields<'a> {
    commit: &'a str,
    #[serde(skip_serializing_if = "Not::not")]
    dirty: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<LineFields>,
    path: &'a str,
}

#[derive(Serialize)]
struct LineFields {
    end: u32,
    start: u32,
}

impl<'a> FileFields<'a> {
    fn of(file: &'a FileAnchor) -> Self {
        let lines = file
            .lines()
            .map(|Lines { start, end }| LineFields { end, start });
        Self {
            commit: &file.commit,
            dirty: file.dirty,
            lines,
            path: &file.path,
        }
    }
}

/// Sorts keys itself, because any dependency can switch serde_json's maps to insertion order.
pub struct Sorted<'a>(pub &'a Value);

impl Serialize for Sorted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Array(items) => serializer.collect_seq(items.iter().map(Sorted)),
            Value::Object(map) => {
                let mut entries: Vec<_> = map.iter().collect();
                entries.sort_unstable_by_key(|&(key, _)| key);
                serializer.collect_map(entries.into_iter().map(|(key, value)| (key, Sorted(value))))
            }
            plain => plain.serialize(serializer),
        }
    }
}
